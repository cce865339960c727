import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.neural import embeddings
from graphduel.algorithms.neural.dmon import dmon
from graphduel.core.arrays import unit_rows
from graphduel.datasets.graph import Graph


@pytest.mark.parametrize("name", ["gae", "dgi", "ns4gc"])
@pytest.mark.parametrize("given", [{}, {"features": None}])
def test_embeddings_hold_the_blocks(name, given, call, blocks):
    vectors, _ = call(getattr(embeddings, name), **given)
    groups = KMeans(3, n_init=5, random_state=0).fit_predict(unit_rows(vectors))
    assert adjusted_rand_score(blocks.truth, groups) > 0.85


@pytest.mark.parametrize("name", ["gae_centrality", "gae_graphlets", "dgi_centrality", "dgi_graphlets"])
def test_structural_inputs_give_nodes_in_the_same_position_the_same_vector(name, call):
    two_stars = Graph.from_edges([(hub, hub + leaf) for hub in (0, 5) for leaf in range(1, 5)], 10)
    vectors, _ = call(getattr(embeddings, name), graph=two_stars, epochs=10)
    np.testing.assert_allclose(vectors[:5], vectors[5:], atol=1e-4)
    assert not np.allclose(vectors[0], vectors[1], atol=0.01)


@pytest.mark.parametrize("name", ["gae", "dgi"])
def test_centralities_stand_in_for_features_among_roles(name, call):
    vectors, record = call(getattr(embeddings, name), features=None, by_role=True, epochs=3)
    assert record.stand_in_for_features == "centralities"
    assert np.array_equal(vectors, call(getattr(embeddings, f"{name}_centrality"), epochs=3)[0])


@pytest.mark.parametrize("given", [{}, {"features": None}])
def test_dmon_finds_the_blocks(given, call, blocks):
    assert adjusted_rand_score(blocks.truth, call(dmon, **given)[0]) > 0.9
