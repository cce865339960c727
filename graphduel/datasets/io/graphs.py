"""A network from a file or a folder, by the reader that the file's suffix calls for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.array_files import ARRAY_FORMATS, read_arrays
from graphduel.datasets.io.edge_lists import read_edge_list, table_network
from graphduel.datasets.io.graph_files.gml import read_gml, unless_utf8
from graphduel.datasets.io.graph_files.neighbour_lists import read_adjacency_list, read_lgl, read_sif
from graphduel.datasets.io.graph_files.node_link import read_node_link
from graphduel.datasets.io.graph_files.pajek import read_pajek
from graphduel.datasets.io.graph_files.xml_graphs import read_xml
from graphduel.datasets.io.objects import array_network
from graphduel.datasets.io.opening import format_of, plain_name, read_bytes, read_text, reading
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph, matrix_network
from graphduel.datasets.io.table import listed, table_of

_XML_FORMATS = (".graphml", ".graphmlz", ".gexf", ".xml")
_TEXT_READERS = {
    ".gml": read_gml,
    ".net": read_pajek,
    ".paj": read_pajek,
    ".pajek": read_pajek,
    ".json": read_node_link,
    ".cyjs": read_node_link,
    ".adjlist": read_adjacency_list,
    ".sif": read_sif,
    ".lgl": read_lgl,
}
_EDGE_ARRAYS = ("edges", "edge_index", "edge_list")
_MATRICES = ("adjacency", "adj", "adj_matrix", "a", "matrix", "arr_0", "net", "network")
_WEIGHT_ARRAYS = ("weights", "weight", "edge_weight", "edge_weights")
_TIME_ARRAYS = ("time", "times", "timestamp", "timestamps", "edge_time")
LABEL_ARRAYS = ("labels", "label", "node_labels", "y", "gnd")
FEATURE_ARRAYS = ("features", "node_features", "x", "attr", "attr_matrix", "fea", "attributes")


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
    suffix, size = format_of(path), limits.MARKUP_BYTES
    if suffix not in (*_XML_FORMATS, *_TEXT_READERS):
        return read_edge_list(path, options)
    with reading(path):
        if suffix == ".gml" and not options.encoding:
            listing = read_gml(str(path), unless_utf8(str(path), read_text(path, "latin-1", size)))
        elif suffix in _TEXT_READERS:
            listing = _TEXT_READERS[suffix](str(path), read_text(path, options.encoding, size))
        else:  # XML declares its own encoding
            listing = read_xml(str(path), read_bytes(path, size))
    return listing.network(options)


def _read_array_file(path: Path, options: ReadOptions) -> RawGraph:
    arrays = read_arrays(path, limits.EDGES)
    edges, matrix = first_of(arrays, _EDGE_ARRAYS), first_of(arrays, _MATRICES)
    squares = [array for array in arrays.values() if _is_square(array)]
    matrix = squares[0] if matrix is None and len(squares) == 1 else matrix
    counts_from_one = format_of(path) in (".mtx", ".mat")
    if edges is not None and not (counts_from_one and matrix is not None):
        network = _edge_arrays(str(path), np.asarray(edges), arrays, options)
    elif matrix is None:
        raise UsageError(
            f"{path} has no array named edges or adjacency, only {listed(list(arrays)) or 'none'}."
        )
    elif sparse.issparse(matrix) or counts_from_one:
        network = matrix_network(str(path), matrix, options, first_id=int(counts_from_one))
    else:
        network = array_network(str(path), np.asarray(matrix), options)
    labels, features = first_of(arrays, LABEL_ARRAYS), first_of(arrays, FEATURE_ARRAYS)
    return replace(network, attributes=arrays, labels=labels, features=features)


def _is_square(array: Any) -> bool:
    shape: tuple[int, ...] = getattr(array, "shape", ())
    return len(shape) == 2 and shape[0] == shape[1] > 3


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
