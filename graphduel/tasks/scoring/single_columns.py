"""How well one node column does alone. One that matches the winner may give the label away."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset

MAX_TRIED, MAX_KEPT, MAX_ROWS = 20, 3, 20_000


def single_column_scores(
    dataset: Dataset, target: Array, train: Array, score: Callable[[Array], float], direction: int = 1
) -> dict[str, float]:
    """The best few, each by the better of a tree and a linear model. `score` takes an answer for every node.

    `target` holds classes as integers, or quantities as floats.
    """
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    if dataset.columns is None or dataset.features is None:
        return {}
    train, has_classes = np.random.default_rng(0).permutation(train)[:MAX_ROWS], target.dtype.kind == "i"
    features = sparse.csc_array(dataset.features)
    leaf = max(round(np.sqrt(len(train)) / 3), 1)
    tree = (DecisionTreeClassifier if has_classes else DecisionTreeRegressor)(
        min_samples_leaf=leaf, random_state=0
    )
    scores = {}
    for position in _likeliest_columns(features[train], dataset.columns.owners, target[train]):
        points, each = features[:, dataset.columns.owners == position].toarray(), []
        for model in (tree, LogisticRegression(C=100, max_iter=300) if has_classes else Ridge(1e-3)):
            model.fit(points[train], target[train])
            each.append(
                direction * score(model.predict_proba(points) if has_classes else model.predict(points))
            )
        scores[str(dataset.columns.table.columns[position])] = max(each)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_KEPT]
    return {name: direction * scores[name] for name in best}


def _likeliest_columns(features: sparse.csc_array, owners: Array, target: Array) -> Array:
    """All of a narrow table. Of a wide one, those that an F-test ties most closely to the target."""
    from sklearn.feature_selection import f_classif, f_regression

    if owners[-1] < MAX_TRIED:
        return np.unique(owners)
    with np.errstate(all="ignore"):
        strengths = np.nan_to_num(
            (f_classif if target.dtype.kind == "i" else f_regression)(features, target)[0]
        )
    return np.argsort(-np.bincount(owners, strengths.clip(max=1e12)), kind="stable")[:MAX_TRIED]
