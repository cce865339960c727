from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from graphduel.algorithms.neural import link_scorers
from graphduel.algorithms.neural.link_scorers import gcn_dot, sage_dot
from graphduel.algorithms.neural.models.pair_structure import vector_share
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges
from graphduel.tasks.scoring.metrics import auc


@pytest.fixture(scope="module")
def split(blocks):
    rng = np.random.default_rng(0)
    edges, non_edges = rng.permutation(blocks.graph.edges()), sample_non_edges(blocks.graph, 200, rng)
    return SimpleNamespace(
        given={"graph": Graph.from_edges(edges[200:], 150), "validation": (edges[:100], non_edges[:100])},
        test=(edges[100:200], non_edges[100:]),
    )


@pytest.mark.parametrize(
    "name", ["gcn_dot", "gcn_mlp", "sage_dot", "sage_mlp", "ncn", "gcn_structure", "pair_gnn"]
)
def test_held_out_edges_score_above_non_edges(name, call, split):
    scorer, _ = call(getattr(link_scorers, name), **split.given, epochs=60)
    # Knowing the blocks gives about 0.8, and nothing can give much more.
    assert 0.68 < auc(*map(scorer, split.test)) < 0.9


@pytest.mark.parametrize("stop", ["auc", "mrr", "loss"])
def test_training_stops_when_validation_gets_worse(stop, call, split):
    swapped = split.given["validation"][::-1]
    _, record = call(gcn_dot, graph=split.given["graph"], validation=swapped, stop=stop, patience=20)
    assert record.values["epochs"] <= 50


def test_sampling_neighbours_changes_training_only_where_there_are_too_many(call, split):
    every, few, plenty = (
        call(sage_dot, **split.given | {"validation": None}, epochs=5, neighbours=count)[0](split.test[0])
        for count in (0, 2, 150)
    )
    assert np.allclose(every, plenty)
    assert not np.allclose(every, few, atol=0.01)


def test_a_graph_without_edges_is_skipped(call):
    with pytest.raises(Skip, match="has none"):
        call(gcn_dot, graph=Graph.from_edges([], 150), validation=None)


def test_pair_gnn_learns_the_structure_that_vectors_cannot_tell(call):
    """In a lattice, a missing edge closes two squares, and a pair that shares a neighbour is never linked."""
    lattice, rng = (
        nx.convert_node_labels_to_integers(nx.grid_2d_graph(20, 20, periodic=True)),
        np.random.default_rng(0),
    )
    hidden, kept = np.split(rng.permutation(list(lattice.edges)), [60])
    two_apart = np.array(list(nx.difference(nx.power(lattice, 2), lattice).edges))
    given = {"graph": Graph.from_edges(kept, 400), "validation": None}
    pair, _ = call(link_scorers.pair_gnn, features=None, **given)
    plain, _ = call(link_scorers.gcn_structure, **given)
    assert auc(pair(hidden), pair(two_apart)) > 0.95
    assert auc(plain(hidden), plain(two_apart)) < 0.6


def test_validation_pairs_move_the_share_towards_the_better_score():
    validation = np.zeros((2000, 2), int), np.ones((2000, 2), int)
    noise = np.random.default_rng(0).normal(size=4000)

    def right(pairs):
        return 1.0 - pairs[:, 0]

    assert vector_share(right, lambda _: 10 * noise, validation) < 0.01
    assert vector_share(lambda _: noise, right, validation) > 0.59
    assert vector_share(right, right, None) == pytest.approx(0.25)
