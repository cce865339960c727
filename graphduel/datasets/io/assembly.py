"""The last step for every source: join labels and features by id, order the nodes, clean the edges."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from graphduel.core.arrays import Array, Matrix
from graphduel.core.errors import UsageError
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.columns import NodeColumns, encoded
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.datasets.edge_table import Cleaning, EdgeTable
from graphduel.datasets.io.array_files import read_arrays
from graphduel.datasets.io.names import as_array, count_lookalikes, loosely, positions, sorting_order
from graphduel.datasets.io.node_data import NodeData, column_data, feature_data, node_order
from graphduel.datasets.io.opening import format_of
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.raw_graph import SECOND, RawGraph
from graphduel.datasets.io.splits import PARTS, checked_splits, masks_among, read_parts
from graphduel.datasets.io.table import Column, joined, mask, quoted
from graphduel.datasets.io.targets import read_target

MANY_UNMATCHED = 0.1


def assemble(network: RawGraph, options: ReadOptions) -> Dataset:
    """Labels and features that the options do not give come from the network, if it has its own."""
    network = replace(network, encoding=options.encoding)
    labels, features = _given(options.labels, network.labels), _given(options.features, network.features)
    require(
        labels is not None or _given(options.split, None) is None, "--split needs labels: give --labels too."
    )
    require(
        features is not None or not options.exclude,
        "--exclude needs a table of features: give --features too.",
    )
    labelled = None if labels is None else column_data("labels", labels, network)
    answers = {"labels": labelled} if labelled else {}
    if _given(options.split, None) is not None and not _is_archive(options.split):
        answers["split"] = column_data("split", options.split, network)
    measured = (
        None if features is None else feature_data(features, network, answers, str(options.exclude or ""))
    )
    joins = [(data, what) for data, what in ((labelled, "a label"), (measured, "features")) if data]
    added = [_other_nodes(data, what, network) for data, what in joins]
    notes = [_unmatched(data, others, network) for (data, _), others in zip(joins, added, strict=True)]
    ids = joined([network.ids, pc.unique(joined(added))] if added else [network.ids]).combine_chunks()
    order, n_first = _node_order(network, ids)
    ids = ids.take(order)
    number = np.empty(len(ids), dtype=np.int32)
    number[order] = np.arange(len(ids))
    edges = EdgeTable(number[network.pairs], len(ids), network.weights, network.times, n_first=n_first)
    require(
        not (n_first and options.directed),
        "A graph with two kinds of node has no directions: leave out --directed.",
    )
    is_stated = options.directed is None and network.directed and not n_first and not edges.is_symmetric
    edges = replace(edges, directed=bool(options.directed or is_stated))
    graph, cleaning = edges.simplified()
    if not graph.n_edges:
        raise UsageError(f"{network.origin} has no edges between two different nodes.")
    if network.is_matrix:
        cleaning = replace(cleaning, both_ways=0)
    cleaning |= Cleaning(
        added_nodes=len(ids) - len(network.ids),
        lookalike_names=count_lookalikes(ids),
        low_weights=network.low_weights,
    )
    parts: dict[str, Any] = {}
    if labelled:
        target = read_target(labelled.origin, labelled.values, options.target_kind)
        rows, is_classes = _row_of_each_node(labelled, target.values, ids, "labels"), target.kind == "classes"
        of_nodes = np.where(rows >= 0, target.values[rows], -1 if is_classes else np.nan)
        is_labelled = of_nodes >= 0 if is_classes else np.isfinite(of_nodes)
        splits = _splits(network, options, answers.get("split"), ids, is_labelled)
        parts = {"labels" if is_classes else "values": of_nodes, "class_names": target.class_names}
        parts |= {"public_split": next(iter(splits), None), "more_splits": tuple(splits[1:])}
        cleaning |= Cleaning(unknown_labels=target.unknown)
        notes += target.notes
    if measured:
        parts["features"], parts["columns"], lacking = _features(measured, ids)
        cleaning |= Cleaning(nodes_without_row=lacking)
        if lacking > MANY_UNMATCHED * len(ids):
            notes.append(
                f"{measured.origin} has no row for {lacking:,} of the {len(ids):,} nodes. "
                "Their features are taken as missing."
            )
    return Dataset(
        graph,
        ids=as_array(pc.utf8_ltrim(ids, SECOND) if n_first else ids),
        title=network.title or "Your graph",
        cleaning=cleaning,
        edge_table=edges,
        notes=tuple(dict.fromkeys(filter(None, [*network.notes, *notes]))),
        **parts,
    )


def _node_order(network: RawGraph, ids: Column) -> tuple[Array, int]:
    """With two kinds, the first kind comes first. Also how many it has."""
    if network.is_second is None:
        return np.arange(len(ids)) if network.is_matrix else sorting_order(ids), 0
    is_second = np.append(network.is_second, mask(pc.starts_with(ids[len(network.ids) :], SECOND)))
    first, second = (
        nodes[sorting_order(pc.utf8_ltrim(ids.take(nodes), SECOND))]
        for nodes in map(np.flatnonzero, (~is_second, is_second))
    )
    return np.concatenate([first, second]), len(first)


def _given(option: Any, default: Any) -> Any:
    return None if means_none(option) else default if option is None else option


def _other_nodes(data: NodeData, what: str, network: RawGraph) -> Column:
    """The ids that the graph lacks. They are isolated nodes, unless there are signs of a mismatch."""
    if not len(data.ids):
        raise UsageError(f"{data.origin} is empty.")
    others = data.ids.filter(positions(data.ids, network.ids) < 0)
    if not len(others):
        return others
    left_out = {
        _loose_id(name): name for name in network.ids.filter(positions(network.ids, data.ids) < 0).to_pylist()
    }
    for name in others.to_pylist() if left_out else []:
        if _loose_id(name) in left_out:
            raise UsageError(
                f"{data.origin} has the node {quoted(name)}, where {network.origin} has "
                f"{quoted(left_out[_loose_id(name)])}. Ids must be spelt alike, in letter case and leading zeros too."
            )
    if len(others) == len(data.ids):
        raise UsageError(
            f"No node with {what} is in the graph. {data.origin} has ids such as {quoted(others[0])}, "
            f"and {network.origin} has ids such as {quoted(network.ids[0])}."
        )
    if network.is_matrix:
        raise UsageError(
            f"{data.origin} has the node {quoted(others[0])}, but the nodes of {network.origin} "
            f"run from {quoted(network.ids[0])} to {quoted(network.ids[-1])}."
        )
    return others


def _loose_id(name: str) -> str:
    return loosely(name).lstrip("0")


def _unmatched(data: NodeData, others: Column, network: RawGraph) -> str:
    if len(others) <= MANY_UNMATCHED * len(data.ids):
        return ""
    absent = int((positions(network.ids, data.ids) < 0).sum())
    return (
        f"{len(others):,} of the {len(data.ids):,} nodes in {data.origin}, such as {quoted(others[0])}, are not in the "
        f"graph, and were added without edges. {absent:,} of the graph's {len(network.ids):,} nodes "
        "are not in that file."
    )


def _is_archive(given: object) -> bool:
    return isinstance(given, str | Path) and format_of(Path(given)) == ".npz" and Path(given).exists()


def _splits(
    network: RawGraph, options: ReadOptions, parts: NodeData | None, ids: Column, is_labelled: Array
) -> list[LabelSplit]:
    """The user's, or else those in the graph's own masks."""
    if parts:
        part_of_row, others = (
            read_parts(parts.origin, parts.values),
            parts.ids.filter(positions(parts.ids, ids) < 0),
        )
        if len(others):
            raise UsageError(
                f"{parts.origin} has the node {quoted(others[0])}, which the graph does not have."
            )
        rows = _row_of_each_node(parts, part_of_row, ids, "parts")
        masks = np.where(rows >= 0, part_of_row[rows], -1) == np.arange(len(PARTS))[:, None, None]
        return checked_splits(parts.origin, masks, is_labelled)
    is_asked = _is_archive(options.split)
    origin = str(options.split) if is_asked else network.origin
    arrays = read_arrays(Path(origin), limits.FEATURE_CELLS) if is_asked else network.attributes
    try:
        if (found := masks_among(origin, arrays, len(network.ids if network.lists_nodes else ids))) is None:
            raise UsageError(f"{origin} has no arrays such as train_mask and test_mask.")
        in_order = node_order(origin, network, found.shape[2])
        rows = positions(ids, in_order)
        return checked_splits(origin, found[:, :, rows] & (rows >= 0), is_labelled)
    except UsageError:
        if is_asked:
            raise
        return []  # nobody asked for them, and `split=public` says that there are none


def _row_of_each_node(data: NodeData, values: Any, ids: Column, what: str) -> Array:
    """The row that is about each node, or -1. A node may have several rows if they agree."""
    rows = positions(ids, data.ids)
    first_row = rows[positions(data.ids, ids)]
    repeats = np.flatnonzero(first_row != np.arange(len(first_row)))
    if len(repeats):
        differs = _differ(values[repeats], values[first_row[repeats]]).reshape(len(repeats), -1).any(axis=1)
        if differs.any():
            node = data.ids[int(repeats[differs.argmax()])]
            raise UsageError(f"{data.origin} lists the node {quoted(node)} twice, with different {what}.")
    return rows


def _differ(one: Any, other: Any) -> Any:
    """Two NaNs do not."""
    return (one != other) > ((one != one) * (other != other))


def _features(data: NodeData, ids: Column) -> tuple[Matrix, NodeColumns | None, int]:
    """In the order of the nodes, with the number of nodes that have no row."""
    is_table = isinstance(data.values, pd.DataFrame)
    content = pd.util.hash_pandas_object(data.values, index=False).to_numpy() if is_table else data.values
    rows = _row_of_each_node(data, content, ids, "features")
    if is_table:
        matrix, columns = encoded(data.values.reindex(rows))
        taken_as = {
            name: "; ".join(filter(None, [how, data.remarks[name]])) for name, how in columns.taken_as.items()
        }
        return matrix, replace(columns, taken_as=taken_as, left_out=data.left_out), int((rows < 0).sum())
    if (rows < 0).any():
        raise UsageError(
            f"{data.origin} has no features for {(rows < 0).sum():,} of the {len(ids):,} nodes, "
            f"such as {quoted(ids[int(rows.argmin())])}. Every node needs a row."
        )
    return (
        data.values[rows] if sparse.issparse(data.values) else np.ascontiguousarray(data.values[rows]),
        None,
        0,
    )
