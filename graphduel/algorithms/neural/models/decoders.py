"""From the vectors of a single seed, (1, nodes, width), to a logit for each pair of nodes."""

from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.pair_scores import row_dots, row_perceptron
from graphduel.algorithms.ops.kernels.pairs import common_neighbour_matrix
from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

VECTOR_LENGTH = 2.5
CONTEXT_UNITS = 16


class Decoder(nn.Module):
    anchored_share = 0.5
    """The share of training negatives that keep an end of a positive, so that degrees alone cannot tell."""
    nearby_share = 0.0
    """The share of training negatives whose other end is a short random walk from such an end."""

    def __init__(self, width: int, batch: SeedBatch) -> None:
        super().__init__()
        self.batch = batch
        self.bias = batch.constant(0)

    def symmetric_scores(self, z: Tensor, pairs: Array, graph: Graph) -> Tensor:
        """The final score, which does not depend on the order within a pair."""
        return self(z, pairs, graph)


class Dot(Decoder):
    """`zᵤ · zᵥ`."""

    anchored_share = 0.0

    def forward(self, z: Tensor, pairs: Array, graph: Graph) -> Tensor:
        vectors = z.squeeze(0)
        return row_dots(vectors, vectors, *self.batch.tensor(pairs.T)) + self.bias


class Perceptron(Decoder):
    """One hidden layer on `[zᵤ, zᵥ]`. Each half of it is applied once for each node, not for each pair."""

    def __init__(self, width: int, batch: SeedBatch) -> None:
        super().__init__(width, batch)
        self.first, self.second = batch.xavier(width, width), batch.xavier(width, width)
        self.hidden_bias = batch.constant(0, 1, width)
        self.output = batch.xavier(1, width)

    def forward(self, z: Tensor, pairs: Array, graph: Graph) -> Tensor:
        left, right = (z @ self.first + self.hidden_bias).squeeze(0), (z @ self.second).squeeze(0)
        return row_perceptron(left, right, self.output.flatten(), *self.batch.tensor(pairs.T)) + self.bias

    def symmetric_scores(self, z: Tensor, pairs: Array, graph: Graph) -> Tensor:
        return (self(z, pairs, graph) + self(z, pairs[:, ::-1], graph)) / 2


class CommonNeighbours(Decoder):
    """`zᵤ · zᵥ`, plus one hidden layer on `zᵤ ⊙ zᵥ` and the sum of `z` over the common neighbours.

    All vectors are first given one length: otherwise a hub near one end outranks the true neighbour.
    """

    nearby_share = 0.25

    def __init__(self, width: int, batch: SeedBatch) -> None:
        super().__init__(width, batch)
        self.ends, self.between = batch.xavier(width, width), batch.xavier(width, width)
        self.node_bias, self.hidden_bias = batch.constant(0, 1, width), batch.constant(0, 1, width)
        self.output = batch.xavier(1, width)

    def forward(self, z: Tensor, pairs: Array, graph: Graph) -> Tensor:
        z = functional.normalize(z, dim=2) * VECTOR_LENGTH
        first, second = (z.squeeze(0).index_select(0, end) for end in self.batch.tensor(pairs.T))
        common = SparseMatrix.of(common_neighbour_matrix(graph, pairs), self.batch)
        product = first * second
        hidden = (common @ (z @ self.between + self.node_bias)).baddbmm(product[None], self.ends)
        correction = (hidden + self.hidden_bias).relu_().squeeze(0) @ self.output.flatten()
        return product.sum(1) + correction + self.bias


class ContextScore(nn.Module):
    """Adds to a decoder's score a linear map and one hidden layer on a pair's directions and times."""

    def __init__(self, examples: Array, batch: SeedBatch) -> None:
        super().__init__()
        self.batch, self.centre, self.spread = (
            batch,
            examples.mean(axis=0),
            examples.std(axis=0).clip(min=0.5),
        )
        width = examples.shape[1]
        self.linear, self.output = batch.constant(0, width), batch.constant(0, CONTEXT_UNITS)
        self.hidden, self.bias = batch.xavier(width, CONTEXT_UNITS), batch.constant(0, CONTEXT_UNITS)

    def forward(self, scores: Tensor, columns: Array) -> Tensor:
        x = self.batch.tensor((columns - self.centre) / self.spread)
        return scores + x @ self.linear[0] + (x @ self.hidden[0] + self.bias).relu() @ self.output[0]


DECODERS = {"dot": Dot, "mlp": Perceptron, "ncn": CommonNeighbours}
