"""deep-gnn: residual networks of a few shapes, which also read the training labels around a node."""

from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor, nn

from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Norm
from graphduel.algorithms.neural.models.masked_labels import Region, TrainingData
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import DeepSettings
from graphduel.algorithms.neural.models.subgraphs import batch_count, is_large
from graphduel.algorithms.neural.models.targets import Targets, targets_of
from graphduel.algorithms.neural.models.training import Stopping, infer, one_cycle, train
from graphduel.algorithms.ops.mixing import mixing_weights
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

CHECKS, LARGE_CHECKS = 10, 3
LEAST_PASSES = 3
"""Over a large graph, whose epochs are one batch each."""
RESTART = 0.2
CLEAR_LEAD = 0.7
"""A share of the mix."""
LEAST_LEAD = 0.01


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
        Shape(1, wide, brief, reads_labels=False, smoothing=4),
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
    def __init__(self, n_features: int, width: int, shape: Shape, dropout: float, batch: SeedBatch) -> None:
        super().__init__()
        self.shape = shape
        self.of_features = batch.xavier(n_features, shape.width)
        self.of_degrees = batch.xavier(1, shape.width)
        self.of_labels = batch.xavier(3 * (width + 1), shape.width)
        self.blocks = nn.ModuleList(Block(shape.width, dropout, batch) for _ in range(shape.blocks))
        self.activate = _activation(shape.width, dropout, batch)
        self.output, self.bias = batch.xavier(shape.width, width), batch.constant(0, 1, width)

    def forward(self, region: Region, labels_around: Tensor | None) -> Tensor:
        x = region.word_dropout(region.features) if self.training else region.features
        h = (x @ self.of_features).addcmul(region.degrees, self.of_degrees)
        if self.shape.reads_labels and labels_around is not None:
            h.baddbmm_(labels_around, self.of_labels)
        for block in self.blocks:
            h = block(h, region.neighbours)
        outputs = own = self.activate(h) @ self.output
        for _ in range(self.shape.smoothing):
            outputs = (region.neighbours @ outputs).lerp(own, RESTART)
        return outputs + self.bias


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
    data = TrainingData(graph, features, training, k or 1, run.settings.word_dropout, batch)
    n_held_out = int(held_out.is_known.sum()) if held_out else 0
    tried: dict[Shape, Tensor] = {}
    merits: list[float] = []
    for shape in shapes(run.settings):
        if merits[1:] and not _leads_clearly(merits, n_held_out):
            break
        network = DeepNetwork(features.shape[1], k or 1, shape, run.settings.dropout, batch)
        tried[shape] = _fit(network, run, data, held_out)
        merits.append(float(held_out.merit(tried[shape])) if held_out else 0.0)
    weights = mixing_weights(merits, n_held_out)
    for shape, weight in zip(tried, weights, strict=True):
        run.record.value(f"weight of {shape}", round(weight, 2))
    outputs = np.stack([each[0].cpu().numpy() for each in tried.values()])
    if k:
        run.record.embedding(outputs[weights.argmax()])
    return np.average([training.answers(each[None])[0] for each in outputs], axis=0, weights=weights)


def _leads_clearly(merits: list[float], n_held_out: int) -> bool:
    """On many nodes even a tiny lead is clear, so it must also be worth a deeper network's time."""
    return (
        mixing_weights(merits, n_held_out)[-1] >= CLEAR_LEAD and merits[-1] - max(merits[:-1]) >= LEAST_LEAD
    )


def _fit(
    network: DeepNetwork, run: NetworkRun[DeepSettings], data: TrainingData, held_out: Targets | None
) -> Tensor:
    steps = data.steps(network.shape.reads_labels)
    epochs, is_whole = network.shape.epochs, not is_large(data.graph)
    least = 0 if is_whole else LEAST_PASSES * batch_count(data.graph)
    # So few passes overfit nothing, and a check on the whole graph would cost more than they do.
    is_brief, epochs = 0 < epochs <= 2 * least, max(epochs, least)

    def objective() -> tuple[Tensor, Tensor]:
        step = next(steps)
        outputs = network(step.region, step.labels_around)
        return step.targets.loss(step.targets.pick(outputs.mT), step.asked), outputs

    def answer() -> Tensor:
        return infer(network, data.whole, data.all_labels)

    stopping = None
    if held_out and not is_brief:
        every = max(epochs // (CHECKS if is_whole else LARGE_CHECKS), 1)
        stopping = Stopping(score=lambda _: held_out.merit(answer()), every=every)
    shortened = replace(run, settings=replace(run.settings, epochs=epochs))
    train(
        network,
        objective,
        data.batch,
        shortened,
        stopping,
        replay=is_whole,
        schedule=one_cycle,
        decoupled=True,
    )
    return answer()
