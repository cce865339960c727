"""DMoN's loss, and the network that it was published with."""

import math
from typing import Any

import torch
from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Encoder
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import EncoderSettings
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

START_SCALE, START_EPOCHS = 0.1, 70


class ModularityLoss:
    """`−tr(CᵀBC) / 2m + collapse · (√k / n · ‖Σᵢ Cᵢ‖ − 1)`, for assignments of shape (seeds, k, nodes).

    `B = A − ddᵀ / 2m` is never formed: its two terms are `tr(CᵀAC)` and `‖Cᵀd‖² / 2m`.
    """

    def __init__(self, graph: Graph, k: int, collapse: float, batch: SeedBatch) -> None:
        shares = graph.adjacency / (graph.adjacency.sum() or 1)
        self.adjacency = SparseMatrix.of(shares, batch, symmetric=True)
        self.degrees = batch.tensor(shares.sum(axis=1))
        self.size_weight = collapse * math.sqrt(k) / graph.n_nodes
        self.collapse = collapse

    def __call__(self, assignments: Tensor) -> Tensor:
        return _Modularity.apply(assignments, self)


class _Modularity(torch.autograd.Function):
    """B is symmetric, so `BC` is both a factor of the loss and half of its gradient."""

    @staticmethod
    def forward(context: Any, assignments: Tensor, loss: ModularityLoss) -> Tensor:
        volumes, sizes = (assignments * loss.degrees).sum(2, keepdim=True), assignments.sum(2, keepdim=True)
        pull = loss.adjacency.multiply(assignments.mT).mT.contiguous()
        pull.addcmul_(volumes, loss.degrees, value=-1)
        length = torch.linalg.vector_norm(sizes, dim=1, keepdim=True)
        context.gradient = torch.add(sizes / length * loss.size_weight, pull, alpha=-2)
        return length.flatten() * loss.size_weight - loss.collapse - pull.mul_(assignments).sum((1, 2))

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor, None]:
        return context.gradient * slopes.view(-1, 1, 1), None


def pool(run: NetworkRun[EncoderSettings], graph: Graph, features: Matrix, k: int) -> Array:
    """Each node's likeliest group, from a GCN trained on the loss."""
    batch = SeedBatch(run.seeds, run.device)
    neighbours = aggregator("gcn", graph.adjacency, batch)
    network = Encoder(features, "gcn", k, run.settings, batch)
    # From near the saddle, the strongest groups grow first. From a full-sized start, the random ones stay.
    for layer in network.layers:
        layer.get_parameter("weight").detach().mul_(START_SCALE)
    loss = ModularityLoss(graph, k, 1.0, batch)

    def objective() -> tuple[Tensor, Tensor]:
        scores = network(neighbours)
        return loss(scores.mT.contiguous().softmax(1)), scores

    def score(_: Tensor) -> Tensor:
        return -loss(infer(network, neighbours).mT.contiguous().softmax(1))

    # Training begins at a saddle, where every node is equally in all groups and the loss hardly moves.
    stopping = Stopping(score=score, every=10, tolerance=1e-3, start=START_EPOCHS)
    train(network, objective, batch, run, stopping)
    scores = infer(network, neighbours)[0].cpu().numpy()
    run.record.embedding(scores)
    return scores.argmax(axis=1)
