"""consensus: several ways to cut a graph into k groups, and a vote among them that needs no labels.

Leiden runs are reliable about who belongs together but not about how many groups there are. So each is merged
down to k, and their agreement is also smoothed over near and far and cut to k. Eigenvectors offer two more cuts,
one of which finds groups that avoid themselves. A cut's say grows with how well a block model on it explains
the edges.
"""

from functools import partial

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from graphduel.algorithms.declare import partition
from graphduel.algorithms.ops.blockmodel import block_likelihood, refine
from graphduel.algorithms.ops.kernels.kmeans import kmeans
from graphduel.algorithms.ops.propagation import normalised_adjacency, with_loops
from graphduel.algorithms.ops.spectral import leading_vectors, spectral_vectors
from graphduel.algorithms.ops.voting import memberships, merge_down, refine_by_ari
from graphduel.core.arrays import Array, unit_rows
from graphduel.core.communities import raise_modularity
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

RESOLUTIONS = (0.3, 1.2)
RESOLUTION_SCALES = 1.5 ** np.arange(8)
SMOOTHING_HOPS = (2, 6, 12)


@partition(weighted=True, max_edges=1_000_000, space={"runs": (6, 24), "sharpness": (0.0, 16.0)})
def consensus(
    graph: Graph, k: int, seed: int, record: Record, *, runs: int = 12, sharpness: float = 4.0
) -> Array:
    """A vote among cuts from Leiden runs and eigenvectors, weighed by a block model's likelihood."""
    require(runs >= 1 and sharpness >= 0, "consensus needs at least 1 run and a sharpness of at least 0.")
    if not graph.n_edges:
        return np.zeros(graph.n_nodes, np.int64)
    rng = np.random.default_rng(seed)

    def cut(points: Array) -> Array:
        return kmeans(unit_rows(points), k, rng, starts=10)

    found = _leiden_runs(graph, k, rng, runs)
    members = aslinearoperator(memberships(found, np.ones(runs)))
    step = aslinearoperator(with_loops(graph.adjacency).astype(np.float64))
    cuts = [cut(leading_vectors(step**h @ members @ members.T @ step**h, k, seed)) for h in SMOOTHING_HOPS]
    either_sign = leading_vectors(normalised_adjacency(graph, regulariser=1.0), k, seed, negative_too=True)
    cuts += [
        cut(spectral_vectors(graph, k, seed)),
        refine(graph, cuts[0], k),
        refine(graph, cut(either_sign), k),
    ]
    # The merged runs together have as many votes as the other cuts.
    vote_weights = np.repeat([1, len(cuts) / runs], [len(cuts), runs])
    cuts += [merge_down(graph, groups, k) for groups in found]

    likelihoods = np.array([block_likelihood(graph, groups, k) for groups in cuts]).clip(1e-12)
    votes = memberships(cuts, vote_weights * (likelihoods / likelihoods.max()) ** sharpness)
    agreement = leading_vectors(aslinearoperator(votes) @ aslinearoperator(votes.T), k, seed)
    record.embedding(agreement)
    return refine_by_ari(votes, cut(agreement), k, rng)


def _leiden_runs(graph: Graph, k: int, rng: np.random.Generator, runs: int) -> list[Array]:
    """Over a range of resolutions, raised until Leiden finds k groups that are not mere fragments."""
    leiden, degrees = partial(raise_modularity, graph.adjacency, rng), graph.degrees
    for scale in RESOLUTION_SCALES:
        if (np.bincount(leiden(scale), degrees) > degrees.sum() / k / 10).sum() >= k:
            break
    return [leiden(scale * resolution) for resolution in np.geomspace(*RESOLUTIONS, runs)]
