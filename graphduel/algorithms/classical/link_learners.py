"""Four standard classifiers on six numbers for each pair: the five heuristics and a same-community flag."""

from typing import Any, Literal

import numpy as np

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.ops.edge_folds import hidden_folds
from graphduel.algorithms.ops.kernels.pairs import heuristics
from graphduel.core.arrays import Array, Scorer
from graphduel.core.communities import raise_modularity
from graphduel.core.settings import require
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

Estimator = Any
"""A classifier of scikit-learn, which has no annotations."""
MAX_POSITIVES = 10_000
MAX_EDGES = 3_000_000
TREES = {"depth": (3, 25), "min_leaf": (1, 100, "log")}


@link_scorer(max_edges=MAX_EDGES, space=TREES)
def decision_tree(
    graph: Graph, seed: int, links: Links | None = None, *, depth: int = 8, min_leaf: int = 20
) -> Scorer:
    """A decision tree on the five heuristics and whether two nodes share a community."""
    from sklearn.tree import DecisionTreeClassifier

    require(min(depth, min_leaf) >= 1, "decision-tree needs a depth and min_leaf of at least 1.")
    return _fit(
        DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf, random_state=seed),
        graph,
        training_examples(links or Links(graph), seed),
    )


@link_scorer(max_edges=MAX_EDGES, space=TREES | {"trees": (50, 400)})
def random_forest(
    graph: Graph,
    seed: int,
    links: Links | None = None,
    *,
    trees: int = 100,
    depth: int = 10,
    min_leaf: int = 10,
) -> Scorer:
    """A random forest on the five heuristics and whether two nodes share a community."""
    from sklearn.ensemble import RandomForestClassifier

    require(min(trees, depth, min_leaf) >= 1, "random-forest needs trees, depth and min_leaf of at least 1.")
    forest = RandomForestClassifier(trees, max_depth=depth, min_samples_leaf=min_leaf, random_state=seed)
    return _fit(forest, graph, training_examples(links or Links(graph), seed))


@link_scorer(max_edges=MAX_EDGES, space={"neighbours": (3, 200, "log"), "weights": ["uniform", "distance"]})
def knn(
    graph: Graph,
    seed: int,
    links: Links | None = None,
    *,
    neighbours: int = 50,
    weights: Literal["uniform", "distance"] = "uniform",
) -> Scorer:
    """The share of links among the training pairs with the nearest heuristics and community flag."""
    from sklearn.neighbors import KNeighborsClassifier

    require(neighbours >= 1, "knn:neighbours must be at least 1.")
    examples = training_examples(links or Links(graph), seed)
    nearest = KNeighborsClassifier(min(neighbours, len(examples[0]) // 2), weights=weights)
    return _fit(_on_log_scale(nearest), graph, examples)


@link_scorer(max_edges=MAX_EDGES, space={"c": (1e-4, 100.0, "log")})
def logistic_regression(graph: Graph, seed: int, links: Links | None = None, *, c: float = 1.0) -> Scorer:
    """Logistic regression on the five heuristics and whether two nodes share a community."""
    from sklearn.linear_model import LogisticRegression

    require(c > 0, "logistic-regression:c must be above 0.")
    return _fit(
        _on_log_scale(LogisticRegression(C=c, max_iter=1000)),
        graph,
        training_examples(links or Links(graph), seed),
    )


@shared
def training_examples(links: Links, seed: int) -> tuple[Array, Array, Array]:
    """The descriptions of hidden edges and as many non-edges, which is which, and the whole graph's communities."""
    rng = np.random.default_rng(seed)
    tables, linked = [], []
    for fold in hidden_folds(links, rng, MAX_POSITIVES):
        communities = raise_modularity(fold.rest.graph.unweighted().adjacency, rng)
        tables.append(
            _describe(fold.rest.graph, communities, np.concatenate([fold.positives, fold.negatives]))
        )
        linked.append(np.repeat([True, False], [len(fold.positives), len(fold.negatives)]))
    # Shuffled, or k-NN would break its many ties in favour of whichever kind comes first.
    order = rng.permutation(sum(map(len, linked)))
    communities = raise_modularity(links.graph.unweighted().adjacency, rng)
    return np.concatenate(tables)[order], np.concatenate(linked)[order], communities


def _describe(graph: Graph, communities: Array, pairs: Array) -> Array:
    return np.column_stack([heuristics(graph, pairs), communities[pairs[:, 0]] == communities[pairs[:, 1]]])


def _on_log_scale(model: Estimator) -> Estimator:
    """Counts have long tails, which would leave most pairs crowded at zero."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    return make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), model)


def _fit(model: Estimator, graph: Graph, examples: tuple[Array, Array, Array]) -> Scorer:
    table, linked, communities = examples
    model.fit(table, linked)

    def score(pairs: Array) -> Array:
        # Most pairs share no neighbour and so look alike: each distinct description is scored once.
        rows = _describe(graph, communities, pairs)
        _, first, kind = np.unique(rows.view(f"V{rows.strides[0]}"), return_index=True, return_inverse=True)
        return model.predict_proba(rows[first])[kind.ravel(), 1]

    return score
