"""link-stack: every cheap sign of a link, weighed by a model that learns from edges hidden in folds."""

from collections.abc import Callable

import numpy as np

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.ops.pair_columns import DIMENSIONS, NEAR_WEIGHT, PairColumns, described_examples
from graphduel.algorithms.ops.scaling import SCALINGS, Scaling
from graphduel.core.arrays import Array, Matrix, Scorer
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

BINS = 127


@link_scorer(
    max_edges=20_000_000,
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
    near: float = NEAR_WEIGHT,
    c: float = 1.0,
    dimensions: int = DIMENSIONS,
    normalize: Scaling = True,
) -> Scorer:
    """A linear and a boosted model of the heuristics, longer walks, degrees, features, directions and times."""
    require(
        trees >= 0 and near >= 0 and c > 0 and dimensions >= 1,
        "link-stack needs trees and near of at least 0, c above 0 and at least 1 dimension.",
    )
    links, describe = links or Links(graph), PairColumns.of(features, seed, normalize, dimensions)
    model = _fit(*described_examples(links, describe, seed, near), trees, c, seed)
    return lambda pairs: model(describe(links, pairs))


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
    # scikit-learn's own weighted quantiles would take most of the time.
    columns = np.column_stack([table, linear(table)])
    cuts = np.quantile(columns, np.arange(1, BINS) / BINS, axis=0).T

    def binned(rows: Array) -> Array:
        return np.column_stack([np.searchsorted(*each) for each in zip(cuts, rows.T, strict=True)])

    boosted = HistGradientBoostingClassifier(
        max_iter=trees,
        max_leaf_nodes=12,
        min_samples_leaf=40,
        l2_regularization=10,
        max_bins=BINS,
        early_stopping=False,
        random_state=seed,
    ).fit(binned(columns), linked, weights)

    def both(rows: Array) -> Array:
        logits = linear(rows)
        return logits + boosted.decision_function(binned(np.column_stack([rows, logits])))

    return both
