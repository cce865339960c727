import numpy as np
import pytest

from graphduel.algorithms.classical.link_learners import (
    decision_tree,
    knn,
    logistic_regression,
    random_forest,
)
from graphduel.algorithms.classical.link_stack import link_stack
from graphduel.algorithms.ops.edge_folds import hidden_folds
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links
from graphduel.tasks.pairs import is_edge
from graphduel.tasks.scoring.metrics import auc
from graphduel.tasks.splits.edges import split_edges

MODELS = [decision_tree, random_forest, knn, logistic_regression, link_stack]


def held_out_auc(model, graph, *inputs):
    split = split_edges(Links(graph), 0.2, 0, np.random.default_rng(0))
    score = model(split.train.graph, 0, *inputs)
    return auc(score(split.test.positives), score(split.test.negatives))


@pytest.mark.parametrize(("limit", "expected"), [(1000, 78), (20, 20), (3, 3)])
def test_each_positive_is_absent_from_the_graph_that_describes_it(load, limit, expected):
    graph = load("karate").graph
    folds = list(hidden_folds(Links(graph, scores_unseen=True), np.random.default_rng(0), limit))
    for fold in folds:
        assert is_edge(graph, fold.positives).all() and not is_edge(fold.rest.graph, fold.positives).any()
        assert fold.rest.graph.n_edges + len(fold.positives) == 78
    assert len(np.unique(np.concatenate([fold.positives for fold in folds]), axis=0)) == expected


def test_both_ends_of_every_pair_in_a_fold_keep_an_edge(load):
    for fold in hidden_folds(Links(load("sbm:degree=2").graph), np.random.default_rng(0), 1000):
        assert fold.rest.graph.degrees[np.concatenate([fold.positives, fold.negatives])].all()


@pytest.mark.parametrize("model", MODELS)
def test_finds_held_out_edges(load, model):
    assert held_out_auc(model, load("lfr:n=300,mu=0.1,degree=10").graph) > 0.85


@pytest.mark.parametrize("model", MODELS)
def test_a_score_depends_on_the_pair_alone(load, model):
    score, pairs = model(load("karate").graph, 0), np.column_stack(np.triu_indices(34, 1))
    np.testing.assert_allclose(score(pairs[::5, ::-1]), score(pairs)[::5], atol=1e-9)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("edges", [[(0, 1)], [(0, 1), (1, 2), (0, 2)]])
def test_a_graph_with_nothing_to_learn_from_is_skipped(model, edges):
    with pytest.raises(Skip, match="to learn from"):
        model(Graph.from_edges(edges, 3), 0)


def test_link_stack_uses_features_where_the_graph_is_too_sparse(load):
    blocks = load("csbm:n=600,k=8,r=0,degree=2,signal=6")
    alone, helped = (held_out_auc(link_stack, blocks.graph, given) for given in (None, blocks.features))
    assert helped > max(alone + 0.05, 0.85)


def test_the_forest_on_cora(mirror, load):
    assert held_out_auc(random_forest, load("cora").graph) > 0.83
