"""Cora, Citeseer and PubMed as the Planetoid paper stores them: in Python 2 pickles."""

from pathlib import Path

import numpy as np
from scipy import sparse

from graphduel.datasets.dataset import LabelSplit
from graphduel.datasets.edge_table import Cleaning
from graphduel.datasets.graph import Graph
from graphduel.datasets.public.formats import Contents
from graphduel.datasets.public.pickles import unpickle

_VALIDATION_NODES = 500


def read_planetoid(graph: Path, allx: Path, ally: Path, tx: Path, ty: Path, y: Path, index: Path) -> Contents:
    neighbours = unpickle(graph)
    n_nodes = len(neighbours)
    pairs = np.array([(node, other) for node, others in neighbours.items() for other in others])
    test = np.loadtxt(index, dtype=np.int64)
    one_hot = np.vstack([unpickle(ally), unpickle(ty)])
    # The rows of `allx` are the first nodes, in order. Those of `tx` follow the index, which is not sorted.
    node_of_row = np.concatenate([np.arange(len(one_hot) - len(test)), test])
    labels = np.zeros(n_nodes, dtype=np.int64)
    labels[node_of_row] = one_hot.argmax(axis=1)
    words = sparse.vstack([unpickle(allx).rebuilt(), unpickle(tx).rebuilt()], format="coo")
    features = sparse.csr_array((words.data, (node_of_row[words.row], words.col)), (n_nodes, words.shape[1]))
    n_train = len(unpickle(y))
    return Contents(
        pairs,
        labels,
        features,
        splits=[LabelSplit(np.arange(n_train), n_train + np.arange(_VALIDATION_NODES), np.sort(test))],
        cleaning=Cleaning(assumed_labels=n_nodes - len(one_hot)),
    )


def read_subset(*, start: int, size: int, **files: Path) -> Contents:
    """The first nodes that a breadth-first search reaches, taking neighbours in ascending order."""
    from scipy.sparse.csgraph import breadth_first_order

    whole = read_planetoid(**files)
    labels = np.asarray(whole.labels)
    adjacency = Graph.from_edges(whole.pairs, len(labels)).adjacency.copy()
    nodes = np.sort(breadth_first_order(adjacency, start, return_predecessors=False)[:size])
    pairs = np.column_stack(sparse.triu(adjacency[nodes][:, nodes]).coords)
    return Contents(pairs, labels[nodes], sparse.csr_array(whole.features)[nodes], ids=nodes)
