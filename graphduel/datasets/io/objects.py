"""Networks from the graphs of other libraries."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.edge_lists import table_network
from graphduel.datasets.io.edge_values import WEIGHT, EdgeColumns
from graphduel.datasets.io.names import distinct_ids
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph, matrix_network, points_both_ways, with_edge_columns
from graphduel.datasets.io.table import column_of, frame_table, quoted, table_of, word


def networkx_network(origin: str, graph: Any, options: ReadOptions) -> RawGraph:
    check_size(origin, len(graph), graph.number_of_edges())
    position = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    pairs = np.array([(position[first], position[second]) for first, second, _ in edges]).reshape(-1, 2)
    # NetworkX keeps the defaults of a GraphML or GEXF file apart from the nodes and edges that take them.
    of_nodes = by_attribute([data for _, data in graph.nodes(data=True)], graph.graph.get("node_default", {}))
    of_edges = by_attribute([data for *_, data in edges], graph.graph.get("edge_default", {}))
    return replace(
        listed_network(origin, list(graph), pairs, of_nodes, of_edges, options),
        title=str(graph.name),
        directed=graph.is_directed(),
    )


def igraph_network(origin: str, graph: Any, options: ReadOptions) -> RawGraph:
    check_size(origin, graph.vcount(), graph.ecount())
    of_nodes, of_edges = (
        {name: items[name] for name in items.attributes()} for items in (graph.vs, graph.es)
    )
    pairs = np.array(graph.get_edgelist()).reshape(-1, 2)
    nodes = of_nodes.get("_nx_name", of_nodes.get("name", np.arange(graph.vcount())))
    return replace(
        listed_network(origin, nodes, pairs, of_nodes, of_edges, options), directed=graph.is_directed()
    )


def pyg_network(origin: str, data: Any, options: ReadOptions) -> RawGraph:
    arrays = {name: from_tensor(value) for name, value in data.items() if _is_tensor(value)}
    if "edge_index" not in arrays and "adj_t" in data:
        transposed = arrays.pop("adj_t") if "adj_t" in arrays else data.adj_t.to_scipy()
        entries = sparse.coo_array(transposed.T)
        arrays["edge_index"] = np.array(entries.coords)
        arrays |= {"edge_weight": entries.data} if (entries.data != 1).any() else {}
    if "edge_index" not in arrays:
        raise UsageError(f"{origin} has no edge_index or adj_t.")
    n_nodes, pairs = data.num_nodes, arrays.pop("edge_index").T
    check_size(origin, n_nodes, len(pairs) / 2)
    if len(pairs) and not 0 <= pairs.min() <= pairs.max() < n_nodes:
        raise UsageError(
            f"{origin} has {n_nodes} nodes, but its edge_index runs from {pairs.min()} to {pairs.max()}."
        )
    of_nodes = {name: array for name, array in arrays.items() if array.shape[:1] == (n_nodes,)}
    of_edges = {
        name: array.ravel()
        for name, array in arrays.items()
        if array.shape in ((len(pairs),), (len(pairs), 1))
        and (name.startswith("edge") or name not in of_nodes)
    }
    network = listed_network(origin, np.arange(n_nodes), pairs, of_nodes, of_edges, options)
    directed = points_both_ways(pairs)
    if "edge_attr" in arrays and "edge_attr" not in of_edges:
        network = replace(network, notes=(*network.notes, "Not used from the edges: 'edge_attr'."))
    return replace(
        network, is_matrix=True, labels=of_nodes.get("y"), features=of_nodes.get("x"), directed=directed
    )


def _is_tensor(value: Any) -> bool:
    return hasattr(value, "detach") and hasattr(value, "layout")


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
    if options.bipartite and min(array.shape) > 4 and not options.source:
        return matrix_network(origin, array, options)
    if not is_edge_index and n_columns > 3 and not options.source:
        raise UsageError(
            f"{origin} has the shape {array.shape}: it is neither a list of edges nor a square matrix."
        )
    return table_network(table_of(origin, list(array if is_edge_index else array.T), None), options)


def frame_network(origin: str, frame: Any, options: ReadOptions) -> RawGraph:
    """From a table of edges, or from an adjacency matrix with the same names on both axes."""
    is_square = frame.index.equals(frame.columns)
    if is_square and (len(frame) > 3 or frame.index.dtype.kind != "i" or frame.equals(frame.T)):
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


def check_size(origin: str, n_nodes: int, n_edges: float) -> None:
    limits.NODES.check(n_nodes, origin)
    limits.EDGES.check(n_edges, origin)
    if not n_edges:
        raise UsageError(f"{origin} has no edges.")


def by_attribute(items: list[dict[Any, Any]], defaults: dict[Any, Any] | None = None) -> dict[str, list[Any]]:
    defaults = defaults or {}
    names = dict.fromkeys(name for item in (defaults, *items) for name in item)
    return {str(name): [item.get(name, defaults.get(name)) for item in items] for name in names}


def listed_network(
    origin: str,
    nodes: Any,
    pairs: Array,
    of_nodes: dict[str, Any],
    of_edges: dict[str, Any],
    options: ReadOptions,
) -> RawGraph:
    network = RawGraph(origin, distinct_ids(origin, nodes), pairs, lists_nodes=True, attributes=of_nodes)
    if (
        options.bipartite is not False
        and (is_second := _second_kind(network, bool(options.bipartite))) is not None
    ):
        in_order = np.where(is_second[pairs[:, :1]], pairs[:, ::-1], pairs)
        network = replace(network, pairs=in_order, is_second=is_second)

    def where(edge: int) -> str:
        return "{}, edge from {} to {}".format(origin, *map(quoted, network.ids.take(pairs[edge])))

    columns = {}
    for name, values in of_edges.items():
        is_weight = name == options.weight or re.fullmatch(WEIGHT, word(name))
        has_gaps = is_weight and isinstance(values, list)
        columns[name] = column_of([1 if value is None else value for value in values] if has_gaps else values)
    return with_edge_columns(network, EdgeColumns(origin, columns, where), options)


def _second_kind(network: RawGraph, is_asked: bool) -> Array | None:
    """By NetworkX's attribute or igraph's. If asked for and there is none, the second ends of the edges."""
    pairs, attributes = network.pairs, network.attributes
    stated = [attributes[name] for name in ("bipartite", "type") if name in attributes]
    masks = [np.array(values, dtype=bool) for values in stated if all(value in (0, 1) for value in values)]
    masks += [np.isin(np.arange(len(network.ids)), pairs[:, 1])] if is_asked else []
    found = next((own for own in masks if (own[pairs[:, 0]] != own[pairs[:, 1]]).all()), None)
    if found is None and is_asked:
        raise UsageError(
            f"{network.origin} does not say which nodes are of which kind. Give each the attribute bipartite, "
            "as 0 or 1, so that every edge joins the two."
        )
    return found
