from types import SimpleNamespace

import numpy as np
import pytest

from graphduel.algorithms.neural import link_scorers
from graphduel.algorithms.neural.link_scorers import gcn_dot, sage_dot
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


@pytest.mark.parametrize("name", ["gcn_dot", "gcn_mlp", "sage_dot", "sage_mlp", "ncn", "gcn_structure"])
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
