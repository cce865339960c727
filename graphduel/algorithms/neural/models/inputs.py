"""What a network reads in place of node features, or beside them."""

import numpy as np
from scipy import sparse

from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import EmbeddingSettings
from graphduel.algorithms.neural.models.subgraphs import is_large
from graphduel.algorithms.ops.centralities import centralities
from graphduel.algorithms.ops.features import reduced_features
from graphduel.algorithms.ops.graphlets import orbits
from graphduel.algorithms.ops.propagation import with_loops
from graphduel.algorithms.ops.scaling import scaled_features
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.datasets.graph import Graph

BINS_PER_DOUBLING = 2
FEW_FEATURES = 128
POSITION_COLUMNS = 64

Run = NetworkRun[EmbeddingSettings]


def identities(graph: Graph) -> sparse.csr_array:
    """A column for each node and for each band of degrees, so that both get a learned vector."""
    bands = (BINS_PER_DOUBLING * np.log2(1 + graph.degrees)).astype(np.int64)
    ids = sparse.eye_array(graph.n_nodes, format="csr", dtype=np.float32) * np.float32(0.5**0.5)
    one_hot = sparse.csr_array((ids.data, bands, ids.indptr), shape=(graph.n_nodes, bands.max() + 1))
    return sparse.hstack([ids, one_hot], format="csr")


def features_or_identities(run: Run, graph: Graph, features: Matrix | None) -> Matrix:
    if features is not None:
        return scaled_features(features, run.settings.normalize)
    run.record.stand_in("one-hot ids and degrees")
    return identities(graph)


def features_or_positions(run: Run, graph: Graph, features: Matrix | None) -> Matrix:
    """For a network that may train on batches of nodes, where most of them would never learn a vector of their own."""
    if features is not None or not is_large(graph):
        return features_or_identities(run, graph, features)
    run.record.stand_in("rows of the adjacency")
    return reduced_features(adjacency_rows(graph), POSITION_COLUMNS, run.seeds[0], False)


def features_for_links(run: Run, graph: Graph, features: Matrix | None) -> Matrix:
    """A few columns cannot say where in the graph a node lies, so they are joined by the identities."""
    inputs = features_or_identities(run, graph, features)
    if features is None or features.shape[1] >= FEW_FEATURES:
        return inputs
    run.record.note("The features are few, so the network also learned a vector for each node and degree.")
    return _joined(sparse.csr_array(inputs), identities(graph), 0.7)


def centrality_features(run: Run, graph: Graph) -> Matrix:
    """Standardised, after a logarithm: a few hubs would otherwise flatten everyone else."""
    values = centralities(graph, run.seeds[0], run.record)
    means = values.mean(axis=0)
    return scaled_features(standardise(np.log1p(values / np.where(means > 0, means, 1))))


def features_without_labels(run: Run, graph: Graph, features: Matrix | None, by_role: bool = False) -> Matrix:
    """Roles need a stand-in that tells what kind of place a node has, and the other tasks one that tells where."""
    if features is not None:
        return scaled_features(features, run.settings.normalize)
    run.record.stand_in("centralities" if by_role else "rows of the adjacency")
    return centrality_features(run, graph) if by_role else adjacency_rows(graph)


def adjacency_rows(graph: Graph) -> sparse.csr_array:
    """A node and its neighbours as a bag of words."""
    return scaled_features(with_loops(graph.adjacency), "length")


def graphlet_features(graph: Graph) -> Matrix:
    return scaled_features(_orbit_counts(graph))


def with_graphlets(run: Run, graph: Graph, features: Matrix | None) -> Matrix:
    """The orbit counts after the features, or alone."""
    if features is None:
        run.record.stand_in("graphlet counts")
        return graphlet_features(graph)
    if isinstance(features, np.ndarray):
        return scaled_features(np.hstack([features, _orbit_counts(graph)]), run.settings.normalize)
    return _joined(
        scaled_features(features, run.settings.normalize), sparse.csr_array(_orbit_counts(graph)), 0.25
    )


def _orbit_counts(graph: Graph) -> Array:
    return standardise(np.log1p(orbits(graph)))


def _joined(features: sparse.csr_array, extra: sparse.csr_array, share: float) -> sparse.csr_array:
    """Side by side in rows of the features' usual length, with those of `extra` `share` times as long as theirs."""
    own, other = (np.linalg.norm(part.data) or 1.0 for part in (features, extra))
    return sparse.hstack([features, extra * (share * own / other)], format="csr") / np.hypot(1, share)
