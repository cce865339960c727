"""Gradient-boosted trees for classes and quantities: on the table alone, and beside what the graph adds to it.

They are scikit-learn's, since LightGBM crashes in one process with PyTorch on macOS.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from graphduel.algorithms.declare import with_settings
from graphduel.algorithms.ops.node_columns import Known, graph_columns, own_columns
from graphduel.core.arrays import Array, Matrix
from graphduel.core.errors import Skip
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

MAX_CLASSES = 100
MAX_ROWS = 20_000
"""Of the validation nodes that stop the boosting, and of those that are predicted at once."""
PATIENCE = 10
UNCHECKED_TREES = 60
"""Without validation nodes, boosting stops here."""
SPACE = {
    "lr": (0.004, 0.3, "log"),
    "leaves": (2, 600, "log"),
    "min_leaf": (1, 100, "log"),
    "column_share": (0.05, 1.0),
    "penalty": (0.01, 100.0, "log"),
    "columns": [64, 200, 500, 1000],
    "trees": [1000, 4000],
}


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    trees: int = 1000
    """At most this many rounds."""
    lr: float = 0.1
    leaves: int = 16
    min_leaf: int = 20
    column_share: float = 0.2
    """The share of the columns that each split may choose from."""
    penalty: float = 3.0
    columns: int = 200
    """How many of the features' columns the trees read."""

    def __post_init__(self) -> None:
        require(
            min(self.trees, self.leaves - 1, self.min_leaf, self.columns) >= 1,
            "Boosted trees need at least 2 leaves, and trees, min_leaf and columns of at least 1.",
        )
        require(
            self.lr > 0 and 0 < self.column_share <= 1 and self.penalty >= 0,
            "Boosted trees need an lr above 0, a column_share above 0 and up to 1, and a penalty of at least 0.",
        )


_declare = partial(with_settings, defaults=TreeSettings(), space=SPACE)
_on_table = partial(
    _declare,
    name="boosted-trees",
    summary="Gradient-boosted trees on the features, with no graph at all.",
    source="Friedman, Greedy function approximation: a gradient boosting machine, 2001",
)
_on_graph = partial(
    _declare,
    name="boosted-graph",
    summary="Boosted trees on the features, summaries of the neighbours', degrees, triangles and nearby labels.",
    source="After Bazhenov, Platonov and Prokhorenkova, GraphLand, 2025",
    weighted=True,
    max_edges=20_000_000,
)


@_on_table(kind="classifier", max_classes=MAX_CLASSES)
def boosted_trees(
    settings: TreeSettings,
    features: Matrix,
    labels: Array,
    k: int,
    seed: int,
    record: Record,
    validation: Array | None = None,
) -> Array:
    known = _classes(labels, k)
    return _boost(
        own_columns(features, known, settings.columns, seed), known, validation, "", settings, seed, record
    )


@_on_table(kind="regressor")
def boosted_trees_regression(
    settings: TreeSettings,
    features: Matrix,
    values: Array,
    seed: int,
    record: Record,
    validation: Array | None = None,
    metric: str = "r2",
) -> Array:
    known = Known(values, None)
    columns = own_columns(features, known, settings.columns, seed)
    return _boost(columns, known, validation, metric, settings, seed, record)


@_on_graph(kind="classifier", max_classes=MAX_CLASSES)
def boosted_graph(
    settings: TreeSettings,
    graph: Graph,
    labels: Array,
    k: int,
    seed: int,
    record: Record,
    features: Matrix | None = None,
    validation: Array | None = None,
) -> Array:
    known = _classes(labels, k)
    columns = graph_columns(graph, features, known, settings.columns, seed)
    return _boost(columns, known, validation, "", settings, seed, record)


@_on_graph(kind="regressor")
def boosted_graph_regression(
    settings: TreeSettings,
    graph: Graph,
    values: Array,
    seed: int,
    record: Record,
    features: Matrix | None = None,
    validation: Array | None = None,
    metric: str = "r2",
) -> Array:
    known = Known(values, None)
    columns = graph_columns(graph, features, known, settings.columns, seed)
    return _boost(columns, known, validation, metric, settings, seed, record)


def _classes(labels: Array, k: int) -> Known:
    if not 2 <= k <= MAX_CLASSES:
        raise Skip(
            f"it grows a tree for each class in each round, and takes 2 to {MAX_CLASSES} classes, not {k:,}"
        )
    return Known(labels, k)


def _boost(
    columns: list[Array],
    known: Known,
    validation: Array | None,
    metric: str,
    settings: TreeSettings,
    seed: int,
    record: Record,
) -> Array:
    """Rounds are added until the loss on the validation nodes has stopped falling."""
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    train, n_nodes = known.nodes, len(known.given)
    # A column of one value cannot be split, and one of none cannot even be binned.
    taught = (part[train].astype(np.float32) for part in columns)
    varies = np.concatenate([np.fmax.reduce(part) > np.fmin.reduce(part) for part in taught])

    def rows(nodes: Array) -> Array:
        table = np.hstack([part[nodes] for part in columns], dtype=np.float32)
        return table.compress(varies, axis=1) if varies.any() else np.zeros((len(nodes), 1), np.float32)

    centre, scale = (0, 1) if known.k else (known.given[train].mean(), known.given[train].std() or 1)
    held = train[:0] if validation is None else Known(validation, known.k).nodes
    if len(held) > MAX_ROWS:
        held = np.random.default_rng(seed).choice(held, MAX_ROWS, replace=False)
    stopping: dict[str, Any] = {}
    if validation is not None and len(held):
        stopping = {"X_val": rows(held), "y_val": (validation[held] - centre) / scale}
    booster = (
        HistGradientBoostingClassifier
        if known.k
        else partial(
            HistGradientBoostingRegressor, loss="absolute_error" if metric == "mae" else "squared_error"
        )
    )
    model = booster(
        max_iter=settings.trees if stopping else min(settings.trees, UNCHECKED_TREES),
        learning_rate=settings.lr,
        max_leaf_nodes=settings.leaves,
        # A leaf must be able to hold one class alone, however few the labels are.
        min_samples_leaf=min(settings.min_leaf, max(len(train) // (4 * (known.k or 4)), 1)),
        max_features=float(settings.column_share),
        l2_regularization=settings.penalty,
        max_bins=63,
        early_stopping=bool(stopping),
        n_iter_no_change=PATIENCE,
        tol=0.1 / np.sqrt(max(len(held), 1)),  # about a tenth of the noise in the validation loss
        random_state=seed,
    ).fit(rows(train), (known.given[train] - centre) / scale, **stopping)
    record.value("trees", model.n_iter_)
    predict = model.predict_proba if known.k else model.predict
    parts = np.array_split(np.arange(n_nodes), n_nodes // MAX_ROWS + 1)
    answers = np.concatenate([predict(rows(nodes)) for nodes in parts])
    return answers @ np.eye(known.k)[model.classes_.astype(int)] if known.k else centre + scale * answers
