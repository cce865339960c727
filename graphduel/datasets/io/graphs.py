"""A network from a file or a folder, by the reader that the file's suffix calls for."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.array_files import ARRAY_FORMATS, read_arrays
from graphduel.datasets.io.edge_lists import read_edge_list, table_network
from graphduel.datasets.io.objects import array_network, networkx_network
from graphduel.datasets.io.opening import format_of, plain_name, read_bytes, read_text, reading
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph, matrix_network
from graphduel.datasets.io.table import listed, table_of

_EDGE_ARRAYS = ("edges", "edge_index", "edge_list")
_MATRICES = ("adjacency", "adj", "adj_matrix", "a", "matrix", "arr_0")
_WEIGHT_ARRAYS = ("weights", "weight", "edge_weight", "edge_weights")
_TIME_ARRAYS = ("time", "times", "timestamp", "timestamps", "edge_time")
LABEL_ARRAYS = ("labels", "label", "node_labels", "y")
FEATURE_ARRAYS = ("features", "node_features", "x", "attr", "attr_matrix")


def read_network(path: Path, options: ReadOptions) -> RawGraph:
    if not path.is_dir():
        return replace(_read_file(path, options), title=plain_name(path).stem)
    edges = _member(path, "edges") or _member(path, "graph")
    if edges is None:
        raise UsageError(f"The folder {path} has no file named edges.*, such as edges.csv.")
    network = _read_file(edges, options)
    beside = {part: _member(path, part) for part in ("labels", "features") if getattr(options, part) is None}
    files: dict[str, Any] = {part: file for part, file in beside.items() if file}
    return replace(network, title=path.resolve().name, **files)


def _member(folder: Path, stem: str) -> Path | None:
    with reading(folder):
        files = sorted(file for file in folder.iterdir() if plain_name(file).stem.lower() == stem)
    if len(files) > 1:
        raise UsageError(
            f"The folder {folder} has {listed([file.name for file in files])}. Keep one of them."
        )
    return files[0] if files else None


def _read_file(path: Path, options: ReadOptions) -> RawGraph:
    if format_of(path) in ARRAY_FORMATS:
        return _read_array_file(path, options)
    if format_of(path) not in _MARKUP_READERS:
        return read_edge_list(path, options)
    import networkx

    with reading(path):
        graph = _MARKUP_READERS[format_of(path)](networkx, path)
    return networkx_network(str(path), graph, options)


def _read_array_file(path: Path, options: ReadOptions) -> RawGraph:
    arrays = read_arrays(path, limits.EDGES)
    edges, matrix = first_of(arrays, _EDGE_ARRAYS), first_of(arrays, _MATRICES)
    if edges is not None:
        network = _edge_arrays(str(path), np.asarray(edges), arrays, options)
    elif matrix is None:
        raise UsageError(
            f"{path} has no array named edges or adjacency, only {listed(list(arrays)) or 'none'}."
        )
    elif sparse.issparse(matrix) or format_of(path) == ".mtx":
        network = matrix_network(str(path), matrix, options, first_id=int(format_of(path) == ".mtx"))
    else:
        network = array_network(str(path), np.asarray(matrix), options)
    labels, features = first_of(arrays, LABEL_ARRAYS), first_of(arrays, FEATURE_ARRAYS)
    return replace(network, attributes=arrays, labels=labels, features=features)


def _edge_arrays(origin: str, edges: Any, arrays: dict[str, Any], options: ReadOptions) -> RawGraph:
    if edges.ndim == 2 and "edge_index" in arrays:
        edges = edges.T if len(edges) == 2 else edges
    weights = arrays.get(options.weight) if options.weight else first_of(arrays, _WEIGHT_ARRAYS)
    if edges.ndim == 2 and edges.shape[1] != 2 and len(edges) == 2:
        edges = edges.T
    if edges.ndim != 2 or edges.shape[1] not in (2, 3):
        raise UsageError(f"{origin}: its edges must have the shape (m, 2) or (2, m), not {edges.shape}.")
    times = arrays.get(options.time) if options.time else first_of(arrays, _TIME_ARRAYS)
    beside = {
        name: np.asarray(array) for name, array in (("weight", weights), ("time", times)) if array is not None
    }
    if not beside:
        return table_network(table_of(origin, list(edges.T), None), options)
    for name, array in beside.items():
        if array.shape != (len(edges),):
            raise UsageError(f"{origin} has {len(edges)} edges, but {name}s of the shape {array.shape}.")
    table = table_of(origin, [edges[:, 0], edges[:, 1], *beside.values()], ["source", "target", *beside])
    return table_network(table, replace(options, source=None, target=None, weight=None, time=None))


def first_of(arrays: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((array for name, array in arrays.items() if name.lower() in names), None)


def _read_gml(networkx: Any, path: Path) -> Any:
    """Nodes go by their `label` where each has its own, and else by their `id`."""
    # NetworkX refuses a repeated edge unless the file calls itself a multigraph.
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", read_text(path, limits.MARKUP_BYTES), count=1)
    graph = networkx.parse_gml(text, label=None)
    labels = dict(graph.nodes(data="label"))
    are_names = None not in labels.values() and len(set(map(str, labels.values()))) == len(graph)
    return networkx.relabel_nodes(graph, labels) if are_names else graph


def _xml(path: Path) -> io.BytesIO:
    return io.BytesIO(read_bytes(path, limits.MARKUP_BYTES))


_MARKUP_READERS: dict[str, Callable[[Any, Path], Any]] = {
    ".gml": _read_gml,
    ".graphml": lambda networkx, path: networkx.read_graphml(_xml(path)),
    ".gexf": lambda networkx, path: networkx.read_gexf(_xml(path)),
    ".net": lambda networkx, path: networkx.parse_pajek(read_text(path, limits.MARKUP_BYTES).splitlines()),
}
