"""Networks from the graphs of other libraries."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError, unknown
from graphduel.datasets import limits
from graphduel.datasets.io.edge_lists import table_network
from graphduel.datasets.io.names import encode, numbered
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph, matrix_network, read_weights
from graphduel.datasets.io.table import Column, column_of, frame_table, quoted, table_of


def networkx_network(origin: str, graph: Any, options: ReadOptions) -> RawGraph:
    _check_size(origin, len(graph), graph.number_of_edges())
    position = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    pairs = np.array([(position[first], position[second]) for first, second, _ in edges]).reshape(-1, 2)
    # NetworkX keeps the defaults of a GraphML or GEXF file apart from the nodes and edges that take them.
    of_nodes = _by_attribute(
        [data for _, data in graph.nodes(data=True)], graph.graph.get("node_default", {})
    )
    of_edges = _by_attribute([data for *_, data in edges], graph.graph.get("edge_default", {}))
    return replace(
        _listed_network(origin, list(graph), pairs, of_nodes, of_edges, options), title=str(graph.name)
    )


def igraph_network(origin: str, graph: Any, options: ReadOptions) -> RawGraph:
    _check_size(origin, graph.vcount(), graph.ecount())
    of_nodes, of_edges = (
        {name: items[name] for name in items.attributes()} for items in (graph.vs, graph.es)
    )
    pairs = np.array(graph.get_edgelist()).reshape(-1, 2)
    return _listed_network(
        origin, of_nodes.get("name", np.arange(graph.vcount())), pairs, of_nodes, of_edges, options
    )


def pyg_network(origin: str, data: Any, options: ReadOptions) -> RawGraph:
    if data.edge_index is None:
        raise UsageError(f"{origin} has no edge_index.")
    n_nodes = data.num_nodes
    _check_size(origin, n_nodes, data.num_edges / 2)
    arrays = {name: from_tensor(value) for name, value in data.items() if hasattr(value, "detach")}
    pairs = arrays.pop("edge_index").T
    if len(pairs) and not 0 <= pairs.min() <= pairs.max() < n_nodes:
        raise UsageError(
            f"{origin} has {n_nodes} nodes, but its edge_index runs from {pairs.min()} to {pairs.max()}."
        )
    of_nodes = {name: array for name, array in arrays.items() if array.shape[:1] == (n_nodes,)}
    of_edges = {
        name: array.ravel()
        for name, array in arrays.items()
        if array.shape in ((len(pairs),), (len(pairs), 1))
    }
    ids = numbered(n_nodes)
    return RawGraph(
        origin,
        ids,
        pairs,
        _weights(origin, ids, pairs, of_edges, options),
        lists_nodes=True,
        is_matrix=True,
        attributes=of_nodes,
        labels=of_nodes.get("y"),
        features=of_nodes.get("x"),
    )


def array_network(origin: str, array: Array, options: ReadOptions) -> RawGraph:
    """From edges as rows (m, 2) or (m, 3), edges as columns (2, m), or an adjacency matrix."""
    if array.ndim != 2 or not array.size:
        raise UsageError(
            f"{origin} must hold edges, in the shape (m, 2), or an adjacency matrix, not {array.shape}."
        )
    n_rows, n_columns = array.shape
    if n_rows == n_columns and (n_rows > 3 or (array == array.T).all()):
        return matrix_network(origin, array, options)
    is_edge_index = (
        n_rows == 2 and n_columns > 2 and (n_columns > 3 or not options.weight or options.ignores_weights)
    )
    if not is_edge_index and n_columns > 3 and not options.source:
        raise UsageError(
            f"{origin} has the shape {array.shape}: it is neither a list of edges nor a square matrix."
        )
    return table_network(table_of(origin, list(array if is_edge_index else array.T), None), options)


def frame_network(origin: str, frame: Any, options: ReadOptions) -> RawGraph:
    """From a table of edges, or from an adjacency matrix with the same names on both axes."""
    if len(frame) > 3 and frame.index.equals(frame.columns):
        network = matrix_network(origin, frame.to_numpy(), options)
        return replace(network, ids=distinct_ids(origin, list(frame.index)), is_matrix=False)
    return table_network(frame_table(origin, frame), options)


def from_tensor(tensor: Any) -> Any:
    """A NumPy array, or a SciPy one if the tensor is sparse."""
    tensor = tensor.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    if "sparse" not in str(tensor.layout):
        return tensor.numpy()
    entries = tensor.to_sparse_coo().coalesce()
    return sparse.coo_array((entries.values().numpy(), tuple(entries.indices().numpy())), shape=entries.shape)


def distinct_ids(origin: str, nodes: Any) -> Column:
    codes, names = encode(column_of(nodes))
    if len(names) < len(codes):
        twice = names[int(np.bincount(codes).argmax())]
        raise UsageError(f"{origin} has more than one node with the name {quoted(twice)}.")
    return names.take(codes)


def _check_size(origin: str, n_nodes: int, n_edges: float) -> None:
    limits.NODES.check(n_nodes, origin)
    limits.EDGES.check(n_edges, origin)
    if not n_edges:
        raise UsageError(f"{origin} has no edges.")


def _by_attribute(items: list[dict[Any, Any]], defaults: dict[Any, Any]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for item in (defaults, *items) for name in item)
    return {str(name): [item.get(name, defaults.get(name)) for item in items] for name in names}


def _listed_network(
    origin: str,
    nodes: Any,
    pairs: Array,
    of_nodes: dict[str, Any],
    of_edges: dict[str, Any],
    options: ReadOptions,
) -> RawGraph:
    ids = distinct_ids(origin, nodes)
    weights = _weights(origin, ids, pairs, of_edges, options)
    return RawGraph(origin, ids, pairs, weights, lists_nodes=True, attributes=of_nodes)


def _weights(
    origin: str, ids: Column, pairs: Array, of_edges: dict[str, Any], options: ReadOptions
) -> Array | None:
    if options.ignores_weights:
        return None
    if options.weight and options.weight not in of_edges:
        raise unknown("edge attribute", options.weight, of_edges)
    name = options.weight or next(
        (name for name in of_edges if name.lower() in ("weight", "edge_weight")), None
    )
    if name is None:
        return None
    values: Sequence[Any] = of_edges[name]
    if isinstance(values, list):
        values = [1 if value is None else value for value in values]

    def where(edge: int) -> str:
        return "{}, edge from {} to {}".format(origin, *map(quoted, ids.take(pairs[edge])))

    return read_weights(column_of(values), where)
