"""pair-gnn: a perceptron on a pair's structure, joined to a score from its two nodes' vectors."""

from dataclasses import replace

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import LinkSettings, TrainingSettings
from graphduel.algorithms.neural.models.training import infer, one_cycle, train
from graphduel.algorithms.ops.mixing import mixing_weights
from graphduel.algorithms.ops.pair_columns import PairColumns, described_examples
from graphduel.core.arrays import Array, Scorer
from graphduel.tasks.known_links import Links
from graphduel.tasks.scoring.metrics import validation_auc

UNITS, BATCH = 64, 1024
TRAINING = TrainingSettings(epochs=300, lr=0.01, weight_decay=0.3)
PASSES, LEAST_STEPS = 20, 30
VECTOR_SHARES = (0.0, 0.1, 0.2, 0.35, 0.6)


class StructureScore(nn.Module):
    """A linear map of the standardised columns, plus two hidden layers."""

    def __init__(self, examples: Array, batch: SeedBatch) -> None:
        super().__init__()
        spreads = examples.std(axis=0)
        self.centre, self.spread = map(
            batch.tensor, (examples.mean(axis=0), np.where(spreads > 1e-6, spreads, 1))
        )
        self.first, self.second = batch.xavier(examples.shape[1], UNITS), batch.xavier(UNITS, UNITS)
        self.biases, self.offset = batch.constant(0, 2, UNITS), batch.constant(0)
        self.linear, self.output = batch.constant(0, examples.shape[1]), batch.constant(0, UNITS)

    def forward(self, columns: Tensor) -> Tensor:
        x = (columns - self.centre) / self.spread
        h = self.biases[0, 0].addmm(x, self.first[0]).relu_()
        h = self.biases[0, 1].addmm(h, self.second[0]).relu_()
        return x @ self.linear[0] + h @ self.output[0] + self.offset


def structure_scorer(run: NetworkRun[LinkSettings], links: Links, describe: PairColumns) -> Scorer:
    """It learns apart from the vectors, which come to remember the training edges and would crowd it out."""
    batch = SeedBatch(run.seeds, run.device)
    examples, is_link, weights = described_examples(links, describe, run.seeds[0])
    network = StructureScore(examples, batch)
    table, targets, shares = map(batch.tensor, (examples, is_link * 1.0, weights))

    def objective() -> tuple[Tensor, Tensor]:
        rows = batch.tensor(batch.streams[0].integers(len(table), size=min(BATCH, len(table))))
        scores = network(table.index_select(0, rows))
        return functional.binary_cross_entropy_with_logits(scores, targets[rows], shares[rows])[None], scores

    steps = replace(TRAINING, epochs=min(TRAINING.epochs, LEAST_STEPS + PASSES * len(table) // BATCH))
    train(network, objective, batch, NetworkRun(steps), None, schedule=one_cycle, decoupled=True)
    return lambda pairs: infer(network, batch.tensor(describe(links, pairs))).cpu().numpy()


def vector_share(structure: Scorer, vectors: Scorer, validation: tuple[Array, Array] | None) -> float:
    """What the vectors' logit weighs beside the structure's."""
    if validation is None or not all(map(len, validation)):
        return float(np.mean(VECTOR_SHARES))
    pairs, n_links = np.concatenate(validation), len(validation[0])
    first, second = structure(pairs), vectors(pairs)
    scores = [
        validation_auc(*np.split(first + share * (second - first), [n_links])) for share in VECTOR_SHARES
    ]
    return float(mixing_weights(scores, n_links) @ VECTOR_SHARES)
