import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from graphduel.algorithms.classical.walk_scores import katz, personalized_pagerank


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.data())
def test_katz_is_the_sum_of_matrix_powers(graphs, data):
    graph = data.draw(graphs)
    apart = ~np.eye(graph.n_nodes, dtype=bool)
    expected = sum(np.linalg.matrix_power(0.1 * graph.adjacency.toarray(), steps) for steps in range(1, 6))
    np.testing.assert_allclose(
        katz(graph, beta=0.1, length=5, tolerance=0)(np.argwhere(apart)), expected[apart]
    )


def test_personalized_pagerank_agrees_with_networkx(load):
    graph = load("karate").graph.unweighted()
    visits = {u: nx.pagerank(graph.to_networkx(), 0.5, {u: 1}, tol=1e-12) for u in (0, 16, 33)}
    pairs = [(0, 16), (33, 0), (16, 33)]
    scores = personalized_pagerank(graph, damping=0.5, length=32, tolerance=0)(np.array(pairs))
    assert scores == pytest.approx([visits[u][v] + visits[v][u] for u, v in pairs], rel=1e-6)


def test_a_pruned_score_is_a_lower_bound_that_does_not_depend_on_the_batch(load):
    graph = load("les-miserables").graph
    pairs = np.column_stack(np.triu_indices(graph.n_nodes, 1))
    pruned, exact = personalized_pagerank(graph, tolerance=1e-3), personalized_pagerank(graph, tolerance=0)
    assert (pruned(pairs) <= exact(pairs) + 1e-12).all()
    assert 0.5 < pruned(pairs).sum() / exact(pairs).sum() < 1
    np.testing.assert_array_equal(pruned(pairs[::7, ::-1]), pruned(pairs)[::7])
