import networkx as nx
import numpy as np
import pytest
from scipy import stats

from graphduel.datasets.dataset import Dataset
from graphduel.datasets.generators.block_models import dcsbm
from graphduel.datasets.graph import Graph
from graphduel.datasets.homophily import homophily


@pytest.mark.parametrize("between", [0.02, 0.6])
def test_it_is_networkxs_assortativity_among_the_labelled_nodes(between):
    drawn = dcsbm(0, n=300, r=between)
    labels, network = np.where(np.arange(300) % 3, drawn.labels, -1), drawn.graph.to_networkx()
    nx.set_node_attributes(network, dict(enumerate(labels)), "label")
    expected = nx.attribute_assortativity_coefficient(network.subgraph(np.flatnonzero(labels >= 0)), "label")
    assert homophily(Dataset(drawn.graph, labels)) == pytest.approx(expected)


def test_for_a_quantity_it_is_the_rank_correlation_along_the_edges():
    drawn = dcsbm(0, n=300)
    values = np.exp(drawn.labels + np.arange(300) % 3)
    expected = stats.spearmanr(*values[np.stack(drawn.graph.adjacency.tocoo().coords)]).statistic
    assert homophily(Dataset(drawn.graph, values=values)) == pytest.approx(expected)


@pytest.mark.parametrize("labels", [None, [0, 0, 0], [0, -1, 1]])
def test_it_is_undefined_without_labels_that_differ_along_edges(labels):
    assert homophily(Dataset(Graph.from_edges([(0, 1), (1, 2)], 3), labels)) is None
