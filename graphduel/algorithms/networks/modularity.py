"""DMoN's loss, and the network that it was published with."""

import math

import torch
from torch import Tensor

from graphduel.algorithms.networks.aggregation import aggregator
from graphduel.algorithms.networks.batch import Batch
from graphduel.algorithms.networks.encoder import Encoder
from graphduel.algorithms.networks.matrices import SparseMatrix
from graphduel.algorithms.networks.training import Stopping, infer, train
from graphduel.algorithms.neural.settings import Encoding
from graphduel.algorithms.record import Record
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph


class ModularityLoss:
    """`−tr(CᵀBC) / 2m + collapse · (√k / n · ‖Σᵢ Cᵢ‖ − 1)`, for assignments of shape (seeds, k, nodes).

    `B = A − ddᵀ / 2m` is never formed: its two terms are `tr(CᵀAC)` and `‖Cᵀd‖² / 2m`.
    """

    def __init__(self, graph: Graph, collapse: float, batch: Batch) -> None:
        shares = graph.adjacency / (graph.adjacency.sum() or 1)
        self.adjacency = SparseMatrix.of(shares, batch, symmetric=True)
        self.degrees = batch.tensor(shares.sum(axis=1))
        self.collapse = collapse

    def __call__(self, assignments: Tensor) -> Tensor:
        _, k, nodes = assignments.shape
        with torch.no_grad():
            volumes = (assignments * self.degrees).sum(2, keepdim=True)
            pull = (self.adjacency @ assignments.mT).mT.contiguous().addcmul_(volumes, self.degrees, value=-1)
        # B is symmetric, so the gradient is twice that with BC held still, and needs no second product.
        modularity = (assignments * pull).sum((1, 2))
        imbalance = torch.linalg.vector_norm(assignments.sum(2), dim=1) * (math.sqrt(k) / nodes) - 1
        return self.collapse * imbalance - 2 * modularity + modularity.detach()


def pool(
    graph: Graph, features: Matrix, k: int, seed: int, device: str, record: Record, settings: Encoding
) -> Array:
    """Each node's likeliest group, from a GCN trained on the loss."""
    batch = Batch([seed], device)
    neighbours = aggregator("gcn", graph.adjacency, batch)
    network = Encoder(features, "gcn", k, settings, batch)
    loss = ModularityLoss(graph, 1.0, batch)

    def objective() -> tuple[Tensor, Tensor]:
        scores = network(neighbours)
        return loss(scores.mT.contiguous().softmax(1)), scores

    def score(_: Tensor) -> Tensor:
        return -loss(infer(network, neighbours).mT.contiguous().softmax(1))

    train(network, objective, batch, settings, Stopping(score=score, every=10, tolerance=1e-3), record)
    scores = infer(network, neighbours)[0].cpu().numpy()
    record.embedding(scores)
    return scores.argmax(axis=1)
