"""A dataset from whatever a user has in Python: a library's graph, a matrix, a table or a path."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from graphduel.core.errors import UsageError
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.datasets.io.options import ReadOptions, means_none

if TYPE_CHECKING:
    from graphduel.datasets.io.raw_graph import RawGraph

_NO_OPTIONS = ReadOptions()


def as_dataset(data: Any, options: ReadOptions = _NO_OPTIONS) -> Dataset:
    labels, features = options.labels, options.features
    if isinstance(data, Graph):
        data = Dataset(data, title="Your graph")
    if isinstance(data, Dataset) and options.ignores_weights and data.graph.is_weighted:
        data = replace(data, graph=data.graph.unweighted(), edge_table=replace(data.edges, weights=None))
    if isinstance(data, Dataset) and (options.directed is not None or means_none(options.time)):
        times = None if means_none(options.time) else data.edges.times
        directed = data.edges.directed if options.directed is None else options.directed
        data = replace(data, edge_table=replace(data.edges, times=times, directed=directed))
    if isinstance(data, Dataset) and labels is None and features is None and options.split is None:
        return data
    from graphduel.datasets.io.assembly import assemble

    if not isinstance(data, Dataset):
        return assemble(_network(data, options), options)
    own = data.values if data.labels is None else data.labels
    if labels is None and options.split is not None and own is not None:
        joined = assemble(
            _dataset_network(data), replace(options, labels=_known(own), target_kind=data.target)
        )
    else:
        joined = assemble(_dataset_network(data), options)
    taken = ["features", "columns"] if features is not None else []
    taken += ["public_split", "more_splits"] if labels is not None or options.split is not None else []
    if labels is not None:
        taken += ["labels", "values", "class_names", "labels_are_roles", "labels_from_algorithm"]
    changes = {name: getattr(joined, name) for name in taken}
    return replace(data, cleaning=data.cleaning | joined.cleaning, notes=data.notes + joined.notes, **changes)


def _known(target: np.ndarray) -> np.ndarray:
    return np.where(target < 0, np.nan, target) if target.dtype.kind == "i" else target


def _network(data: Any, options: ReadOptions) -> RawGraph:
    from graphduel.datasets.io import graphs, objects, raw_graph

    if isinstance(data, str | os.PathLike):
        return graphs.read_network(Path(data), options)
    if _is_a(data, "networkx", "Graph"):
        return objects.networkx_network("The NetworkX graph", data, options)
    if _is_a(data, "igraph", "Graph"):
        return objects.igraph_network("The igraph graph", data, options)
    if _is_a(data, "torch_geometric.data", "Data"):
        return objects.pyg_network("The PyG graph", data, options)
    if _is_a(data, "pandas", "DataFrame"):
        return objects.frame_network("The DataFrame", data, options)
    if _is_a(data, "torch", "Tensor"):
        data = objects.from_tensor(data)
    if sparse.issparse(data):
        return raw_graph.matrix_network("The matrix", data, options)
    if isinstance(data, np.ndarray):
        return objects.array_network("The array", np.asarray(data), options)
    raise UsageError(
        f"Cannot use a {type(data).__name__} as a graph. Give a NetworkX, igraph or PyG graph, "
        "a SciPy matrix, an array or a DataFrame of edges, or a path."
    )


def _dataset_network(dataset: Dataset) -> RawGraph:
    from graphduel.datasets.io.names import distinct_ids
    from graphduel.datasets.io.raw_graph import RawGraph

    origin = dataset.title or "The dataset"
    ids = distinct_ids(origin, np.arange(dataset.graph.n_nodes) if dataset.ids is None else dataset.ids)
    return RawGraph(origin, ids, dataset.graph.edges(), lists_nodes=True, is_matrix=True)


def _is_a(data: Any, module: str, name: str) -> bool:
    """Without importing the module: if nobody has, the data is not from it."""
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], name))
