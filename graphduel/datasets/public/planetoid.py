"""Cora, Citeseer and PubMed as the Planetoid paper stores them: in Python 2 pickles."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.errors import UsageError
from graphduel.datasets.dataset import LabelSplit
from graphduel.datasets.edge_table import Cleaning
from graphduel.datasets.graph import Graph
from graphduel.datasets.public.formats import Contents

_VALIDATION_NODES = 500


class _PickledMatrix:
    """Receives the attributes of a SciPy matrix of 2016."""

    data: Any
    indices: Any
    indptr: Any
    _shape: tuple[int, int]

    def rebuilt(self) -> sparse.csr_array:
        return sparse.csr_array((self.data, self.indices, self.indptr), shape=self._shape)


_ALLOWED = {
    "scipy.sparse.csr.csr_matrix": _PickledMatrix,
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "numpy.ndarray": np.ndarray,
    "numpy.dtype": np.dtype,
    "collections.defaultdict": defaultdict,
    "__builtin__.list": list,
}


class _AllowListUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in _ALLOWED:
            raise UsageError(f"A Planetoid file may not use {module}.{name}.")
        return _ALLOWED[f"{module}.{name}"]


def unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _AllowListUnpickler(file, encoding="latin1").load()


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
        public_split=LabelSplit(np.arange(n_train), n_train + np.arange(_VALIDATION_NODES), np.sort(test)),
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
