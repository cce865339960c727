import numpy as np
from sklearn.semi_supervised import LabelSpreading

from graphduel.algorithms.classical.label_spreading import label_spreading
from graphduel.datasets.graph import Graph


def test_agrees_with_scikit_learn(load, reveal):
    blocks = load("sbm:n=200,degree=8")
    shown = reveal(blocks.labels, 4)
    model = LabelSpreading(lambda *_: blocks.graph.adjacency.toarray(), alpha=0.6, max_iter=200, tol=1e-9)
    theirs = model.fit(np.zeros((200, 1)), shown).transduction_
    free = (shown < 0) & (blocks.graph.degrees > 0)
    assert (
        label_spreading(blocks.graph, shown, 4, alpha=0.6).argmax(axis=1)[free].tolist()
        == theirs[free].tolist()
    )


def test_nodes_out_of_reach_get_the_commonest_class():
    graph = Graph.from_edges([(0, 1), (2, 3)], 5)
    assert label_spreading(graph, np.array([0, -1, 1, 1, -1]), 2).argmax(axis=1).tolist() == [0, 0, 1, 1, 1]
