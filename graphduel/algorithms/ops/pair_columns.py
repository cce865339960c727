"""Every cheap sign of a link, and examples to learn from. link-stack and pair-gnn read the same columns."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphduel.algorithms.ops.edge_folds import Fold, hidden_folds
from graphduel.algorithms.ops.features import cosines, cross_cosines, reduced_features
from graphduel.algorithms.ops.kernels.pairs import PREFERENTIAL_ATTACHMENT, heuristics
from graphduel.algorithms.ops.kernels.walks import walks_between
from graphduel.algorithms.ops.link_context import LinkContext
from graphduel.algorithms.ops.propagation import powers, with_loops
from graphduel.algorithms.ops.scaling import Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix, row_lengths
from graphduel.core.seeds import stream
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

MAX_POSITIVES = 8000
NEAREST = 20
NEAR_WEIGHT, DIMENSIONS = 0.2, 256
WALK_LENGTH, WALK_TOLERANCE, DAMPING = 6, 1e-3, 0.85
FEATURE_HOPS = (1, 2, 8)
NOISE_HOPS, NOISE_WIDTH = (4, 16), 64


@dataclass(frozen=True)
class PairColumns:
    seed: int
    exact: Matrix | None = None
    """The scaled features, if they had to be reduced."""
    reduced: Array | None = None

    @classmethod
    def of(
        cls,
        features: Matrix | None,
        seed: int,
        normalize: Scaling,
        dimensions: int = DIMENSIONS,
    ) -> "PairColumns":
        if features is None:
            return cls(seed)
        exact = scaled_features(features, normalize) if features.shape[1] > dimensions else None
        return cls(seed, exact, reduced_features(features, dimensions, seed, normalize))

    @shared
    def __call__(self, known: Links, pairs: Array) -> Array:
        """A row for each pair, from these links alone."""
        ends, plain = np.sort(pairs, axis=1), known.graph.unweighted()
        operator = with_loops(plain.adjacency)
        noise = stream(self.seed, "noise").standard_normal((plain.n_nodes, NOISE_WIDTH), np.float32)
        columns = _structure_columns(plain, ends) + _noise_columns(operator, noise, ends)
        del noise
        if self.reduced is not None:
            columns += _feature_columns(operator, self.exact, self.reduced, ends)
        by_kind = [np.log1p(plain.degrees[ends])] if known.n_first else []
        return np.column_stack([*columns, *by_kind, LinkContext(known)(pairs)])


@shared
def described_examples(
    links: Links, describe: PairColumns, seed: int, near: float = NEAR_WEIGHT
) -> tuple[Array, Array, Array]:
    """The columns of hidden edges and of non-edges, which is which, and what each weighs."""
    rng, tables, linked, weights = np.random.default_rng(seed), [], [], []
    for fold in hidden_folds(links, rng, MAX_POSITIVES):
        kinds = [fold.positives, *_negatives(fold, rng)]
        counts = [len(pairs) for pairs in kinds]
        tables.append(describe(fold.rest, np.concatenate(kinds)))
        linked.append(np.repeat([True, False, False, False], counts))
        # Near non-edges teach the top of a ranking, but at full weight they would make nearness look bad.
        weights.append(np.repeat([1.0, 2.0, 2.0, near], counts))
    return np.concatenate(tables), np.concatenate(linked), np.concatenate(weights)


def _negatives(fold: Fold, rng: np.random.Generator) -> list[Array]:
    """Non-edges of three kinds: uniform, keeping an end of a positive, and from such an end to a node near it."""
    ends = fold.positives.ravel()
    one_end = rng.permuted(fold.positives, axis=1)[:, 0]
    anywhere = fold.space.around(ends, np.arange(len(ends)) % 2, 1, rng)[:, 0]
    nearest = fold.space.around(one_end, one_end != fold.positives[:, 0], NEAREST, rng, fold.rest.graph)
    drawn = rng.permuted(np.broadcast_to(np.arange(NEAREST), nearest.shape[:2]), axis=1)[:, 0]
    nearby = nearest[np.arange(len(nearest)), drawn]
    return [fold.negatives, *(pairs[pairs[:, 1] >= 0] for pairs in (anywhere, nearby))]


def _structure_columns(graph: Graph, pairs: Array) -> list[Array]:
    shared = heuristics(graph, pairs)[:, :PREFERENTIAL_ATTACHMENT]
    log_degrees = np.log1p(np.sort(graph.degrees[pairs], axis=1))
    counts, chances = walks_between(graph, pairs, WALK_LENGTH, WALK_TOLERANCE)
    return [
        np.log1p(shared),
        shared[:, 0] > 0,
        log_degrees,
        log_degrees == 0,
        log_degrees.prod(axis=1),
        np.log1p(counts[:, 2]),
        np.log(chances[:, 2] + 1e-4),
        np.log((chances * DAMPING ** np.arange(WALK_LENGTH)).sum(axis=1) + 1e-5),
    ]


def _noise_columns(operator: sparse.csr_array, noise: Array, pairs: Array) -> list[Array]:
    """Smoothed noise is alike where long walks from the two nodes end in the same places."""
    smoothed = enumerate(powers(operator, noise, max(NOISE_HOPS)), 1)
    return [cosines(points, pairs) for hop, points in smoothed if hop in NOISE_HOPS]


def _feature_columns(
    operator: sparse.csr_array, exact: Matrix | None, reduced: Array, pairs: Array
) -> list[Array]:
    """Cosines of the two nodes' features, of their surroundings', and of each node's with the other's."""
    own = cosines(reduced, pairs)
    columns = [own if exact is None else cosines(exact, pairs), own]
    for hop, around in enumerate(powers(operator, reduced, max(FEATURE_HOPS)), 1):
        if hop in FEATURE_HOPS:
            scales = 1 / row_lengths(around)
            columns += [
                cosines(around, pairs),
                cross_cosines(reduced, around, pairs) + cross_cosines(around, reduced, pairs),
                # A node that resembles everyone needs a higher cosine to stand out.
                (around @ (scales @ around / len(around)) * scales)[pairs].sum(axis=1),
            ]
    return columns
