"""deep-gnn: residual networks of a few shapes, which also read the training labels around a node."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Norm, feature_matrix, word_dropout
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import DeepSettings
from graphduel.algorithms.neural.models.targets import Targets, targets_of
from graphduel.algorithms.neural.models.training import Stopping, infer, one_cycle, train
from graphduel.algorithms.ops.hop_evidence import PRIOR_WEIGHT
from graphduel.algorithms.ops.mixing import mixing_weights
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.datasets.graph import Graph

CHECKS = 10
HIDDEN_LABELS = 0.5
LABEL_HOPS = 8
RESTART = 0.2
CLEAR_LEAD = 0.7
"""A share of the mix."""


@dataclass(frozen=True)
class Shape:
    blocks: int
    width: int
    epochs: int
    reads_labels: bool = True
    smoothing: int = 0
    """Steps of personalised PageRank on the output."""

    def __str__(self) -> str:
        return f"{self.blocks} × {self.width}"


def shapes(settings: DeepSettings) -> list[Shape]:
    """From the simplest to the deepest. The first suits few labels on a graph whose neighbours are alike."""
    deepest = Shape(settings.layers, settings.hidden, settings.epochs)
    if not settings.choose:
        return [deepest]
    wide, brief = 2 * settings.hidden, settings.epochs // 3
    ladder = [Shape(2, wide, brief), Shape(6, settings.hidden, 2 * brief)]
    return [
        Shape(1, wide, brief, False, 4),
        *(shape for shape in ladder if shape.blocks < deepest.blocks),
        deepest,
    ]


class Block(nn.Module):
    """Adds to each node one linear map of its own activations beside its neighbours'."""

    def __init__(self, width: int, dropout: float, batch: SeedBatch) -> None:
        super().__init__()
        self.activate = _activation(width, dropout, batch)
        self.own, self.others = (nn.Parameter(batch.xavier(width, width).detach() / 2) for _ in range(2))

    def forward(self, h: Tensor, neighbours: SparseMatrix) -> Tensor:
        active = self.activate(h)
        return h.baddbmm(active, self.own).baddbmm_(neighbours @ active, self.others)


class DeepNetwork(nn.Module):
    def __init__(
        self,
        graph: Graph,
        features: Matrix,
        width: int,
        shape: Shape,
        settings: DeepSettings,
        batch: SeedBatch,
    ) -> None:
        super().__init__()
        self.shape, self.neighbours = shape, aggregator("gcn", graph.adjacency, batch)
        self.features = feature_matrix(features, batch)
        self.word_dropout = word_dropout(features, settings.word_dropout, batch)
        self.degrees = batch.tensor(standardise(np.log1p(graph.degrees)[:, None]))
        self.of_features, self.of_degrees = (
            batch.xavier(features.shape[1], shape.width),
            batch.xavier(1, shape.width),
        )
        self.of_labels = batch.xavier(3 * (width + 1), shape.width)
        self.blocks = nn.ModuleList(Block(shape.width, settings.dropout, batch) for _ in range(shape.blocks))
        self.activate = _activation(shape.width, settings.dropout, batch)
        self.output, self.bias = batch.xavier(shape.width, width), batch.constant(0, 1, width)

    def forward(self, known: Tensor) -> Tensor:
        h = (self.word_dropout(self.features) @ self.of_features).addcmul(self.degrees, self.of_degrees)
        if self.shape.reads_labels:
            h.baddbmm_(self._labels_around(known), self.of_labels)
        for block in self.blocks:
            h = block(h, self.neighbours)
        outputs = own = self.activate(h) @ self.output
        for _ in range(self.shape.smoothing):
            outputs = (self.neighbours @ outputs).lerp(own, RESTART)
        return outputs + self.bias

    def _labels_around(self, known: Tensor) -> Tensor:
        """The mean of the labels that arrive in one hop, in two, and in more, and how much arrives."""
        hops = [known]
        for _ in range(LABEL_HOPS):
            hops.append(self.neighbours.multiply(hops[-1]))
        arrived = torch.stack([hops[1], hops[2], sum(hops[4:], hops[3])], 2)
        amounts = arrived[..., -1:]
        return (arrived / (amounts + PRIOR_WEIGHT * amounts.mean(1, keepdim=True) + 1e-30)).flatten(2)


def _activation(width: int, dropout: float, batch: SeedBatch) -> nn.Module:
    return nn.Sequential(Norm("batch", width, batch), nn.ReLU(), Dropout(dropout, batch))


def fit_shapes(
    run: NetworkRun[DeepSettings],
    graph: Graph,
    features: Matrix,
    known: Array,
    validation: Array | None,
    k: int | None,
    metric: str,
) -> Array:
    """The probabilities of `k` classes or, without `k`, quantities, from a mix of the shapes.

    After the first two, a deeper shape is tried only while the last one clearly leads on the validation nodes.
    """
    batch = SeedBatch(run.seeds, run.device)
    training, held_out = targets_of(
        known[None], None if validation is None else validation[None], k, metric, batch
    )
    n_held_out = int(held_out.is_known.sum()) if held_out else 0
    tried: dict[Shape, Tensor] = {}
    merits: list[float] = []
    for shape in shapes(run.settings):
        if merits[1:] and mixing_weights(merits, n_held_out)[-1] < CLEAR_LEAD:
            break
        network = DeepNetwork(graph, features, k or 1, shape, run.settings, batch)
        tried[shape] = _fit(network, run, training, held_out, batch)
        merits.append(float(held_out.merit(tried[shape])) if held_out else 0.0)
    weights = mixing_weights(merits, n_held_out)
    for shape, weight in zip(tried, weights, strict=True):
        run.record.value(f"weight of {shape}", round(weight, 2))
    outputs = np.stack([each[0].cpu().numpy() for each in tried.values()])
    if k:
        run.record.embedding(outputs[weights.argmax()])
    return np.average([training.answers(each[None])[0] for each in outputs], axis=0, weights=weights)


def _fit(
    network: DeepNetwork,
    run: NetworkRun[DeepSettings],
    training: Targets,
    held_out: Targets | None,
    batch: SeedBatch,
) -> Tensor:
    """Each epoch hides some training labels from the network, and asks for those alone."""
    known = training.as_input(network.features.shape[1], network.bias.shape[2])
    hide, epochs = Dropout(HIDDEN_LABELS, batch), network.shape.epochs

    def objective() -> tuple[Tensor, Tensor]:
        shown = hide(known[:, :, -1:])
        outputs = network(known * shown)
        asked = shown[:, :, 0] == 0 if network.shape.reads_labels else None
        return training.loss(training.pick(outputs.mT), asked), outputs

    stopping = None
    if held_out:
        stopping = Stopping(
            score=lambda _: held_out.merit(infer(network, known)), every=max(epochs // CHECKS, 1)
        )
    shortened = replace(run, settings=replace(run.settings, epochs=epochs))
    train(network, objective, batch, shortened, stopping, replay=True, schedule=one_cycle)
    return infer(network, known)
