"""link-stack: every cheap sign of a link, weighed by a model that learns from edges hidden in folds."""

from collections.abc import Callable

import numpy as np

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.ops.edge_folds import Fold, hidden_folds
from graphduel.algorithms.ops.features import cosines, reduced_features
from graphduel.algorithms.ops.kernels.pairs import PREFERENTIAL_ATTACHMENT, heuristics, row_dots
from graphduel.algorithms.ops.kernels.walks import walks_between
from graphduel.algorithms.ops.link_context import LinkContext
from graphduel.algorithms.ops.propagation import powers, with_loops
from graphduel.algorithms.ops.scaling import SCALINGS, Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix, Scorer, unit_rows
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

MAX_POSITIVES = 8000
NEAREST = 20
WALK_LENGTH, WALK_TOLERANCE, DAMPING = 6, 1e-3, 0.85
FEATURE_HOPS = (1, 2, 8)
NOISE_HOPS, NOISE_WIDTH = (4, 16), 64


@link_scorer(
    max_edges=2_000_000,
    space={
        "trees": (0, 200),
        "near": (0.01, 2.0, "log"),
        "c": (0.01, 10.0, "log"),
        "dimensions": [64, 128, 256],
        "normalize": SCALINGS,
    },
)
def link_stack(
    graph: Graph,
    seed: int,
    features: Matrix | None = None,
    links: Links | None = None,
    *,
    trees: int = 100,
    near: float = 0.2,
    c: float = 1.0,
    dimensions: int = 256,
    normalize: Scaling = True,
) -> Scorer:
    """A linear and a boosted model of the heuristics, longer walks, degrees, features, directions and times."""
    require(
        trees >= 0 and near >= 0 and c > 0 and dimensions >= 1,
        "link-stack needs trees and near of at least 0, c above 0 and at least 1 dimension.",
    )
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((graph.n_nodes, NOISE_WIDTH), np.float32)
    if features is not None:
        exact, reduced = (
            scaled_features(features, normalize),
            reduced_features(features, dimensions, seed, normalize),
        )

    def describe(known: Links, pairs: Array) -> Array:
        ends, plain = np.sort(pairs, axis=1), known.graph.unweighted()
        alike = [] if features is None else _feature_columns(plain, exact, reduced, ends)
        by_kind = [np.log1p(plain.degrees[ends])] if known.n_first else []
        return np.column_stack(
            [*_structure_columns(plain, noise, ends), *alike, *by_kind, LinkContext(known)(pairs)]
        )

    links, tables, linked, weights = links or Links(graph), [], [], []
    for fold in hidden_folds(links, rng, MAX_POSITIVES):
        kinds = [fold.positives, *_negatives(fold, rng)]
        counts = [len(pairs) for pairs in kinds]
        tables.append(describe(fold.rest, np.concatenate(kinds)))
        linked.append(np.repeat([True, False, False, False], counts))
        # Near non-edges teach the top of a ranking, but at full weight they would make nearness look bad.
        weights.append(np.repeat([1.0, 2.0, 2.0, near], counts))
    model = _fit(np.concatenate(tables), np.concatenate(linked), np.concatenate(weights), trees, c, seed)
    return lambda pairs: model(describe(links, pairs))


def _negatives(fold: Fold, rng: np.random.Generator) -> list[Array]:
    """Non-edges of three kinds: uniform, keeping an end of a positive, and from such an end to a node near it."""
    ends = fold.positives.ravel()
    one_end = rng.permuted(fold.positives, axis=1)[:, 0]
    anywhere = fold.space.around(ends, np.arange(len(ends)) % 2, 1, rng)[:, 0]
    nearest = fold.space.around(one_end, one_end != fold.positives[:, 0], NEAREST, rng, fold.rest.graph)
    drawn = rng.permuted(np.broadcast_to(np.arange(NEAREST), nearest.shape[:2]), axis=1)[:, 0]
    nearby = nearest[np.arange(len(nearest)), drawn]
    return [fold.negatives, *(pairs[pairs[:, 1] >= 0] for pairs in (anywhere, nearby))]


def _structure_columns(graph: Graph, noise: Array, pairs: Array) -> list[Array]:
    shared = heuristics(graph, pairs)[:, :PREFERENTIAL_ATTACHMENT]
    log_degrees = np.log1p(np.sort(graph.degrees[pairs], axis=1))
    counts, chances = walks_between(graph, pairs, WALK_LENGTH, WALK_TOLERANCE)
    smoothed = enumerate(powers(with_loops(graph.adjacency), noise, max(NOISE_HOPS)), 1)
    return [
        np.log1p(shared),
        shared[:, 0] > 0,
        log_degrees,
        log_degrees == 0,
        log_degrees.prod(axis=1),
        np.log1p(counts[:, 2]),
        np.log(chances[:, 2] + 1e-4),
        np.log((chances * DAMPING ** np.arange(WALK_LENGTH)).sum(axis=1) + 1e-5),
        # Smoothed noise is alike where long walks from the two nodes end in the same places.
        *(cosines(points, pairs) for hop, points in smoothed if hop in NOISE_HOPS),
    ]


def _feature_columns(graph: Graph, exact: Matrix, reduced: Array, pairs: Array) -> list[Array]:
    """Cosines of the two nodes' features, of their surroundings', and of each node's with the other's."""
    own = unit_rows(reduced)
    columns = [cosines(exact, pairs), row_dots(own, own, pairs)]
    for hop, points in enumerate(powers(with_loops(graph.adjacency), reduced, max(FEATURE_HOPS)), 1):
        if hop in FEATURE_HOPS:
            around = unit_rows(points)
            columns += [
                row_dots(around, around, pairs),
                row_dots(own, around, pairs) + row_dots(around, own, pairs),
                # A node that resembles everyone needs a higher cosine to stand out.
                (around @ around.mean(axis=0))[pairs].sum(axis=1),
            ]
    return columns


def _fit(
    table: Array, linked: Array, weights: Array, trees: int, c: float, seed: int
) -> Callable[[Array], Array]:
    """The logit of a logistic regression, plus that of boosted trees that see it as one more column."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(table)
    regression = LogisticRegression(C=c, solver="newton-cholesky").fit(
        scaler.transform(table), linked, weights
    )

    def linear(rows: Array) -> Array:
        return regression.decision_function(scaler.transform(rows))

    if not trees:
        return linear
    boosted = HistGradientBoostingClassifier(
        max_iter=trees,
        max_leaf_nodes=12,
        min_samples_leaf=40,
        l2_regularization=10,
        max_bins=127,
        early_stopping=False,
        random_state=seed,
    ).fit(np.column_stack([table, linear(table)]), linked, weights)

    def both(rows: Array) -> Array:
        logits = linear(rows)
        return logits + boosted.decision_function(np.column_stack([rows, logits]))

    return both
