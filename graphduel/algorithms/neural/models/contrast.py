"""NS4GC's loss on two thinned views of a graph, with sampled pairs in place of all n × n."""

import numpy as np
from scipy import sparse
from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import ContrastSettings, Convolution
from graphduel.algorithms.neural.models.training import infer, train
from graphduel.algorithms.neural.models.user_encoder import encoder_for
from graphduel.algorithms.ops.features import reduced_features
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

VIEWS, RIVALS, TEMPERATURE = 8, 128, 0.1
MOST_KEPT = 0.7


def contrast(
    run: NetworkRun[ContrastSettings], graph: Graph, features: Matrix, convolution: Convolution
) -> Array:
    """Vectors of unit length. A node is drawn to its other view and to its neighbours, and away from the rest."""
    batch, settings = SeedBatch(run.seeds, run.device), run.settings
    is_wide, rng = features.shape[1] > settings.directions, batch.streams[0]
    # With a weight for every word, the network would tell all nodes apart, and form no groups.
    inputs = reduced_features(features, settings.directions, run.seeds[0], False)
    encoder = encoder_for(run, inputs, convolution, settings.dimensions, batch)
    encoder.drop_inputs(Dropout(settings.word_dropout * is_wide, batch))
    views = [aggregator(convolution, _thinned(graph, rng).adjacency, batch) for _ in range(VIEWS)]
    pull = graph.adjacency / (graph.adjacency.sum() or 1)
    shares = SparseMatrix.of(pull + sparse.eye_array(graph.n_nodes) / graph.n_nodes, batch, symmetric=True)
    offset = batch.tensor(np.array([-settings.threshold / TEMPERATURE]))

    def objective() -> tuple[Tensor, Tensor]:
        first, second = (_unit(encoder(views[at])) for at in rng.permutation(VIEWS)[:2])
        aligned = first.flatten() @ (shares @ second).flatten()
        rivals = second.squeeze(0).index_select(0, batch.tensor(rng.integers(graph.n_nodes, size=RIVALS)))
        crowded = offset.addmm(first.squeeze(0), rivals.T / TEMPERATURE).sigmoid_().mean()
        return (crowded - aligned)[None], first

    train(encoder, objective, batch, run, None)
    vectors = infer(encoder, aggregator(convolution, graph.adjacency, batch))
    return _unit(vectors)[0].cpu().numpy()


def _unit(vectors: Tensor) -> Tensor:
    return vectors * (vectors * vectors).sum(2, keepdim=True).add(1e-20).rsqrt()


def _thinned(graph: Graph, rng: np.random.Generator) -> Graph:
    """A denser graph loses a larger share of its edges, or its views would hardly differ."""
    kept = rng.random(graph.n_edges) < min(MOST_KEPT, np.sqrt(graph.n_nodes / max(graph.n_edges, 1)))
    return Graph.from_edges(graph.edges()[kept], graph.n_nodes, graph.weights()[kept])
