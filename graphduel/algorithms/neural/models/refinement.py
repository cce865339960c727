"""The network of GNN and GG: a trainable n × k input, refined by k × k convolutions that are summed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.modularity import ModularityLoss
from graphduel.algorithms.neural.models.settings import ClassifierSettings, ClusterSettings
from graphduel.algorithms.neural.models.supervised import CHECK_EVERY
from graphduel.algorithms.neural.models.targets import Classes
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph
from graphduel.tasks.scoring.metrics import ari

SNAPSHOT_EPOCHS = (0, 50, 200, 1000)


class Refiner(nn.Module):
    """`Z₀ + Σ Zₗ` with `Zₗ = Â relu(Zₗ₋₁) Wₗ + bₗ` (no relu on `Z₀`), as (seeds, k, nodes).

    `starts` is each seed's n × k input. Without it, the input is random.
    """

    def __init__(self, graph: Graph, k: int, starts: Array | None, layers: int, batch: SeedBatch) -> None:
        super().__init__()
        self.neighbours = aggregator("gcn", graph.adjacency, batch)
        self.weights = [batch.xavier(k, k) for _ in range(layers)]
        self.biases = [batch.constant(0, k, 1) for _ in range(layers)]
        self.layers = nn.ParameterList(self.weights + self.biases)
        self.start = (
            batch.xavier(k, graph.n_nodes) if starts is None else nn.Parameter(batch.tensor(starts.mT))
        )

    def forward(self) -> Tensor:
        total: Tensor = self.start
        z = total
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            gathered = self.neighbours @ (z.relu() if depth else z).mT
            z = torch.baddbmm(bias, weight, gathered.mT)
            total = total + z
        return total


class _UnitColumns(torch.autograd.Function):
    """`functional.normalize` along the second axis, in half the passes."""

    @staticmethod
    def forward(context: Any, z: Tensor) -> Tensor:
        scale = (z * z).sum(1, keepdim=True).clamp_(min=1e-24).rsqrt_()
        unit = z * scale
        context.save_for_backward(unit, scale)
        return unit

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        unit, scale = context.saved_tensors
        along = (gradient * unit).sum(1, keepdim=True)
        return torch.addcmul(gradient, unit, along, value=-1).mul_(scale)


unit_columns = _UnitColumns.apply


def refine_groups(
    run: NetworkRun[ClusterSettings], graph: Graph, k: int, starts: Array | None, truth: Array | None
) -> list[Array]:
    """Train on DMoN's loss until it levels off or, given `truth`, keep the epoch that agrees best with it."""
    batch = SeedBatch(run.seeds, run.device)
    network = Refiner(graph, k, starts, run.settings.layers, batch)
    collapse = math.sqrt(graph.n_nodes) if run.settings.collapse == "code" else 1.0
    loss = ModularityLoss(graph, k, collapse, batch)

    def objective() -> tuple[Tensor, Tensor]:
        z = unit_columns(network())
        return loss(z.softmax(1)), z

    def snapshot(epoch: int, z: Tensor) -> None:
        if epoch in SNAPSHOT_EPOCHS:
            run.record.embedding(z[0].T, epoch)

    if truth is None:
        # A softmax of unit vectors is flatter the more groups there are, and the loss shrinks as 1 / k².
        stopping = Stopping(every=10, tolerance=1e-4 * min(1, (10 / k) ** 2))
    else:
        stopping = Stopping(score=_by_truth(truth), every=20, start=980, ceiling=1)
    train(network, objective, batch, run, stopping, replay=True, watch=snapshot)
    return list(_embeddings(network, run.record).argmax(axis=2))


def refine_classes(
    run: NetworkRun[ClassifierSettings],
    graph: Graph,
    k: int,
    starts: Array | None,
    labels: Array,
    validation: Array | None,
    metric: str,
) -> tuple[Array, list[Array]]:
    """Train on cross-entropy until the metric stops rising on validation. Gives the outputs, and the probabilities."""
    batch = SeedBatch(run.seeds, run.device)
    network = Refiner(graph, k, starts, run.settings.layers, batch)
    # Without class weights: each node has its own trainable input, which would only memorise the rare ones.
    known = Classes(labels, batch)
    watched = Classes(labels if validation is None else validation, batch, metric)

    def objective() -> tuple[Tensor, Tensor]:
        z = network()
        return known.loss(unit_columns(known.pick(z))), z

    def score(z: Tensor) -> Tensor:
        return watched.score(watched.pick(z) if metric == "accuracy" else unit_columns(watched.pick(z)))

    stopping = Stopping(score=score, every=1 if metric == "accuracy" else CHECK_EVERY, keep=run.settings.keep)
    train(network, objective, batch, run, stopping, replay=True)
    outputs = _embeddings(network, run.record)
    return outputs, known.answers(outputs)


def _by_truth(truth: Array) -> Callable[[Tensor], Array]:
    known = truth >= 0

    def score(z: Tensor) -> Array:
        groups = z.max(1).indices.cpu().numpy()
        return np.array([ari(truth[known], found[known]) for found in groups])

    return score


def _embeddings(network: Refiner, record: Record) -> Array:
    z = unit_columns(infer(network)).mT.contiguous().cpu().numpy()
    record.embedding(z[0])
    return z
