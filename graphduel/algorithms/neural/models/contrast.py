"""NS4GC's loss on two thinned views of a graph, with sampled pairs in place of all n × n."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy import sparse
from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import feature_matrix
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import ContrastSettings, Convolution
from graphduel.algorithms.neural.models.subgraphs import is_large, node_batches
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
    offset, whole = batch.tensor(np.array([-settings.threshold / TEMPERATURE])), encoder.features

    def steps(part: Graph, n_views: int) -> Iterator[tuple[SparseMatrix, ...]]:
        """What each node is drawn to, and two views."""
        views = [aggregator(convolution, _thinned(part, rng).adjacency, batch) for _ in range(n_views)]
        pull = part.adjacency / (part.adjacency.sum() or 1) + sparse.eye_array(part.n_nodes) / part.n_nodes
        shares = SparseMatrix.of(pull, batch, symmetric=True)
        while True:
            yield shares, *(views[at] for at in rng.permutation(n_views)[:2])

    def steps_on_batches() -> Iterator[tuple[SparseMatrix, ...]]:
        while True:
            for nodes in node_batches(graph, rng):
                encoder.features = feature_matrix(inputs[nodes], batch)
                yield next(steps(Graph(graph.adjacency[nodes][:, nodes]), 2))

    # A user's module may hold something for each node, and so always gets the whole graph.
    coming = steps_on_batches() if is_large(graph) and not run.module else steps(graph, VIEWS)

    @lru_cache(maxsize=2)
    def equal_shares(count: int) -> Tensor:
        """A product with these is a mean whose gradient is contiguous, and so several times quicker."""
        return offset.new_full([count], 1 / count)

    def objective() -> tuple[Tensor, Tensor]:
        shares, *views = next(coming)
        # The views differ in their edges alone: dropout masks of their own gave no better groups.
        first, second = (_unit(encoder(view)) for view in views)
        aligned = first.flatten() @ (shares @ second).flatten()
        rivals = second.squeeze(0).index_select(0, batch.tensor(rng.integers(second.shape[1], size=RIVALS)))
        near = offset.addmm(first.squeeze(0), rivals.T / TEMPERATURE).sigmoid_().flatten()
        crowded = near @ equal_shares(len(near))
        return (crowded - aligned)[None], first

    train(encoder, objective, batch, run, None)
    encoder.features = whole
    vectors = infer(encoder, aggregator(convolution, graph.adjacency, batch))
    return _unit(vectors)[0].cpu().numpy()


def _unit(vectors: Tensor) -> Tensor:
    return vectors * (vectors * vectors).sum(2, keepdim=True).add(1e-20).rsqrt()


def _thinned(graph: Graph, rng: np.random.Generator) -> Graph:
    """A denser graph loses a larger share of its edges, or its views would hardly differ."""
    kept = rng.random(graph.n_edges) < min(MOST_KEPT, np.sqrt(graph.n_nodes / max(graph.n_edges, 1)))
    return Graph.from_edges(graph.edges()[kept], graph.n_nodes, graph.weights()[kept])
