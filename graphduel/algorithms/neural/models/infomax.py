"""Deep Graph Infomax: tell each node's vector from those of a graph whose features are shuffled."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import feature_matrix
from graphduel.algorithms.neural.models.settings import EmbeddingSettings
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph


class Infomax(nn.Module):
    """Layers of `prelu(Â x W + b)`, and the discriminator `zᵀ M sigmoid(mean z)`."""

    def __init__(self, graph: Graph, features: Matrix, settings: EmbeddingSettings, batch: SeedBatch) -> None:
        super().__init__()
        self.batch = batch
        self.neighbours = aggregator("gcn", graph.adjacency, batch)
        self.features = feature_matrix(features, batch)
        inputs = [features.shape[1], *[settings.hidden] * (settings.layers - 1)]
        self.weights = nn.ParameterList(batch.xavier(width, settings.hidden) for width in inputs)
        self.biases = nn.ParameterList(batch.constant(0, 1, settings.hidden) for _ in inputs)
        self.slopes = nn.ParameterList(batch.constant(0.25) for _ in inputs)
        self.discriminator = batch.xavier(settings.hidden, settings.hidden)

    def forward(self) -> Tensor:
        return self._encode(self.features @ self.weights[0])

    def objective(self) -> tuple[Tensor, Tensor]:
        # Shuffling rows commutes with the first weights, so the two views share the costliest product.
        projected = self.features @ self.weights[0]
        order = self.batch.tensor(self.batch.streams[0].permutation(projected.shape[1]))
        real, fake = self._encode(projected), self._encode(projected.squeeze(0).index_select(0, order)[None])
        summary = self.discriminator.squeeze(0) @ real.mean(1).sigmoid().squeeze(0)
        margins = torch.cat([real.squeeze(0) @ summary, -(fake.squeeze(0) @ summary)])
        return -2 * functional.logsigmoid(margins).mean()[None], real

    def _encode(self, h: Tensor) -> Tensor:
        for depth, (weight, bias, slope) in enumerate(
            zip(self.weights, self.biases, self.slopes, strict=True)
        ):
            h = functional.prelu(self.neighbours @ (h @ weight if depth else h) + bias, slope)
        return h


def embed(run: NetworkRun[EmbeddingSettings], graph: Graph, features: Matrix) -> Array:
    batch = SeedBatch(run.seeds, run.device)
    network = Infomax(graph, features, run.settings, batch)
    train(network, network.objective, batch, run, Stopping(tolerance=1e-3, keep="last"))
    return infer(network)[0].cpu().numpy()
