"""The last step for every source: join labels and features by id, order the nodes, clean the edges."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from graphduel.core.arrays import Array, Matrix
from graphduel.core.errors import UsageError
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.edge_table import Cleaning, EdgeTable
from graphduel.datasets.io.classes import read_classes
from graphduel.datasets.io.names import as_array, count_lookalikes, loosely, positions, sorting_order
from graphduel.datasets.io.node_data import NodeData, feature_data, label_data
from graphduel.datasets.io.options import means_none
from graphduel.datasets.io.raw_graph import RawGraph
from graphduel.datasets.io.table import Column, joined, quoted


def assemble(network: RawGraph, labels: Any, features: Any) -> Dataset:
    """Labels and features that are None come from the network, if it has its own."""
    labels, features = _given(labels, network.labels), _given(features, network.features)
    labelled = None if labels is None else label_data(labels, network)
    measured = None if features is None else feature_data(features, network, labelled)
    added = [
        _other_nodes(data, what, network)
        for data, what in ((labelled, "a label"), (measured, "features"))
        if data
    ]
    ids = joined([network.ids, pc.unique(joined(added))] if added else [network.ids]).combine_chunks()
    order = np.arange(len(ids)) if network.is_matrix else sorting_order(ids)
    ids = ids.take(order)
    number = np.empty(len(ids), dtype=np.int32)
    number[order] = np.arange(len(ids))
    edges = EdgeTable(number[network.pairs], len(ids), network.weights)
    graph, cleaning = edges.simplified()
    if not graph.n_edges:
        raise UsageError(f"{network.origin} has no edges between two different nodes.")
    if network.is_matrix:
        cleaning = replace(cleaning, both_ways=0)
    cleaning |= Cleaning(added_nodes=len(ids) - len(network.ids), lookalike_names=count_lookalikes(ids))
    classes, class_names, matrix, columns = None, tuple[str, ...](), None, {}
    if labelled:
        class_of_row, class_names, taken_as_unknown = read_classes(labelled.origin, labelled.values)
        rows = _row_of_each_node(labelled, class_of_row, ids, "labels")
        classes = np.where(rows >= 0, class_of_row[rows], -1)
        cleaning |= Cleaning(unknown_labels=taken_as_unknown)
    if measured:
        matrix = _feature_rows(measured, ids)
        cleaning |= measured.cleaning
        columns = dict(zip(measured.names, matrix.T, strict=False)) if measured.names else {}
    return Dataset(
        graph,
        classes,
        matrix,
        ids=as_array(ids),
        class_names=class_names,
        title=network.title or "Your graph",
        cleaning=cleaning,
        public_split=network.split if labelled else None,
        edge_table=edges,
        node_columns=columns,
    )


def _given(option: Any, default: Any) -> Any:
    return None if means_none(option) else default if option is None else option


def _other_nodes(data: NodeData, what: str, network: RawGraph) -> Column:
    """The ids that the graph lacks. They are isolated nodes, unless there are signs of a mismatch."""
    if not len(data.ids):
        raise UsageError(f"{data.origin} is empty.")
    others = data.ids.filter(positions(data.ids, network.ids) < 0)
    if len(others) == len(data.ids):
        raise UsageError(
            f"No node with {what} is in the graph. {data.origin} has ids such as {quoted(others[0])}, "
            f"and {network.origin} has ids such as {quoted(network.ids[0])}."
        )
    if not len(others):
        return others
    if network.is_matrix:
        raise UsageError(
            f"{data.origin} has the node {quoted(others[0])}, but the nodes of {network.origin} "
            f"run from {quoted(network.ids[0])} to {quoted(network.ids[-1])}."
        )
    left_out = {
        loosely(name): name for name in network.ids.filter(positions(network.ids, data.ids) < 0).to_pylist()
    }
    for name in others.to_pylist() if left_out else []:
        if loosely(name) in left_out:
            raise UsageError(
                f"{data.origin} has the node {quoted(name)}, where {network.origin} has "
                f"{quoted(left_out[loosely(name)])}. Ids must be spelt alike."
            )
    return others


def _row_of_each_node(data: NodeData, values: Any, ids: Column, what: str) -> Array:
    """The row that is about each node, or -1. A node may have several rows if they agree."""
    rows = positions(ids, data.ids)
    first_row = rows[positions(data.ids, ids)]
    repeats = np.flatnonzero(first_row != np.arange(len(first_row)))
    if len(repeats):
        differs = (values[repeats] != values[first_row[repeats]]).reshape(len(repeats), -1).any(axis=1)
        if differs.any():
            node = data.ids[int(repeats[differs.argmax()])]
            raise UsageError(f"{data.origin} lists the node {quoted(node)} twice, with different {what}.")
    return rows


def _feature_rows(data: NodeData, ids: Column) -> Matrix:
    rows = _row_of_each_node(data, data.values, ids, "features")
    if (rows < 0).any():
        raise UsageError(
            f"{data.origin} has no features for {(rows < 0).sum():,} of the {len(ids):,} nodes, "
            f"such as {quoted(ids[int(rows.argmin())])}. Every node needs a row."
        )
    return data.values[rows] if sparse.issparse(data.values) else np.ascontiguousarray(data.values[rows])
