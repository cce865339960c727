"""The columns that boosted trees read: a node's own, summaries of its neighbours', its position and nearby labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphduel.algorithms.ops.features import reduced_features, smooth
from graphduel.algorithms.ops.hop_evidence import DISCOUNT, HOPS, hop_evidence, hop_means
from graphduel.algorithms.ops.kernels.aggregates import neighbour_aggregates, neighbour_means
from graphduel.algorithms.ops.kernels.pairs import triangles
from graphduel.algorithms.ops.propagation import one_hot
from graphduel.algorithms.ops.ridge_votes import ridge_votes
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.datasets.graph import Graph

LINEAR_DIMENSIONS, SMOOTHING, RIDGE = 128, 8, 1.0
FULLY_AGGREGATED = 24
"""Past this many columns, the others get only their mean over the neighbours."""


@dataclass(frozen=True)
class Known:
    """The training classes or, without `k`, the training quantities."""

    given: Array
    k: int | None

    @cached_property
    def nodes(self) -> Array:
        return np.flatnonzero(self.given >= 0 if self.k else np.isfinite(self.given))

    @property
    def distinct(self) -> slice:
        """Of two classes' columns, the first only mirrors the second."""
        return slice(1 if self.k == 2 else 0, None)

    @cached_property
    def targets(self) -> Array:
        """Standardised, with a row for each training node."""
        own = self.given[self.nodes]
        return standardise(one_hot(own, self.k) if self.k else own[:, None])


def own_columns(features: Matrix, known: Known, most: int, seed: int) -> list[Array]:
    """The columns that say most, and a linear model of all: trees are poor at adding up many weak signs."""
    return [strongest_columns(features, known, most), _votes(_reduced(features, seed), known)]


def graph_columns(graph: Graph, features: Matrix | None, known: Known, most: int, seed: int) -> list[Array]:
    rng, degrees = np.random.default_rng(seed), graph.degrees
    around = triangles(graph)
    position = np.column_stack([degrees, around, around / np.maximum(degrees * (degrees - 1.0), 1)])
    if known.k:
        evidence = hop_evidence(graph, known.given, known.k, rng, HOPS, DISCOUNT)
        labels = np.hstack(list(evidence[:, :, known.distinct]))
    else:
        labels = hop_means(graph, known.given, rng, HOPS, DISCOUNT)
    columns = [position, *_two_hops(graph, position), labels]
    if features is None:
        return columns
    own, votes = own_columns(features, known, most, seed)
    means = neighbour_means(graph, own[:, FULLY_AGGREGATED : most // 2])
    smoothed = _votes(smooth(graph, _reduced(features, seed), SMOOTHING), known)
    return [*columns, own, votes, *_two_hops(graph, own[:, :FULLY_AGGREGATED]), means, smoothed]


def strongest_columns(features: Matrix, known: Known, most: int) -> Array:
    """At most that many, dense, in falling order of their correlation with the training targets."""
    rows = features[known.nodes].astype(np.float64)
    spreads = (rows * rows).mean(axis=0) - rows.mean(axis=0) ** 2
    explained = np.square(rows.T @ known.targets).sum(axis=1) / np.maximum(spreads, 1e-12)
    chosen = features[:, np.argsort(-explained, kind="stable")[:most]]
    return chosen if isinstance(chosen, np.ndarray) else chosen.toarray()


def _two_hops(graph: Graph, columns: Array) -> list[Array]:
    """The neighbours' mean, least and greatest, and the mean of their means."""
    near = neighbour_aggregates(graph, columns)
    return [*near, neighbour_means(graph, near[0])]


def _reduced(features: Matrix, seed: int) -> Array:
    return reduced_features(features, LINEAR_DIMENSIONS, seed)


def _votes(points: Array, known: Known) -> Array:
    return ridge_votes(points, known.nodes, known.targets[:, known.distinct], RIDGE)
