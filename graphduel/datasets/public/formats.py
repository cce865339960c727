"""A reader for each layout in which public graphs are published.

Plain parameters are files, whose hashes have been checked. Keyword-only ones come from the entry's `layout`.
"""

import csv
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import io, sparse

from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.dataset import FixedLinks, LabelSplit
from graphduel.datasets.edge_table import Cleaning
from graphduel.datasets.public.pickles import unpickle_array


@dataclass(frozen=True)
class Contents:
    pairs: Array
    """The edges as stored, between nodes numbered from 0."""
    labels: Array | None
    """A number or a name for each node."""
    features: Matrix | pd.DataFrame | None = None
    ids: Array | None = None
    splits: Sequence[LabelSplit] = ()
    cleaning: Cleaning = field(default_factory=Cleaning)
    values: Array | None = None
    times: Array | None = None
    n_first: int = 0
    links: FixedLinks | None = None


def read_musae(
    edges: Path, labels: Path, features: Path | None = None, *, node: str, label: str, width: int = 0
) -> Contents:
    with labels.open(encoding="utf-8", newline="") as file:
        classes = {int(row[node]): row[label] for row in csv.DictReader(file)}
    words = None
    if features:
        words = _indicators({int(key): row for key, row in json.loads(features.read_bytes()).items()}, width)
    pairs = np.loadtxt(edges, dtype=np.int64, delimiter=",", skiprows=1)
    names = np.array([classes[index] for index in range(len(classes))])
    return Contents(pairs, _numbers_if_digits(names), words)


def read_geom_gcn(edges: Path, nodes: Path) -> Contents:
    rows = np.loadtxt(nodes, dtype=object, skiprows=1)
    words = {int(node): list(map(int, listed.split(","))) for node, listed, _ in rows}
    labels = rows[np.argsort(rows[:, 0].astype(int)), 2].astype(int)
    width = 1 + max(map(max, words.values()))
    return Contents(np.loadtxt(edges, dtype=np.int64, skiprows=1), labels, _indicators(words, width))


def read_heterophilous(graph: Path) -> Contents:
    with np.load(graph) as arrays:
        splits = LabelSplit.from_masks(*(arrays[f"{part}_masks"] for part in ("train", "val", "test")))
        return Contents(arrays["edges"], arrays["node_labels"], arrays["node_features"], splits=splits)


def read_node_table(
    edges: Path,
    nodes: Path,
    *,
    node: str,
    target: str,
    features: Sequence[str] = (),
    is_quantity: bool = False,
) -> Contents:
    """The edges are a CSV file, or those of a heterophilous graph, whose splits then come along."""
    if edges.suffix == ".npz":
        graph = read_heterophilous(edges)
    else:
        graph = Contents(np.loadtxt(edges, dtype=np.int64, delimiter=",", skiprows=1), None)
    separator = "\t" if nodes.suffix == ".tsv" else ","
    table = pd.read_csv(nodes, sep=separator, index_col=node, keep_default_na=False).sort_index()
    columns = table[list(features)].apply(
        lambda column: column if column.dtype.kind in "iufb" else column.astype("category")
    )
    answers = table[target].to_numpy()
    return replace(
        graph,
        labels=None if is_quantity else answers,
        values=answers if is_quantity else None,
        features=columns if features else None,
    )


def read_graph_data(graph: Path, split: Path) -> Contents:
    with zipfile.ZipFile(graph) as archive:
        adjacency, words = (
            unpickle_array(archive.open(f"{name}.npy")).rebuilt() for name in ("adj_matrix", "node_attr")
        )
    with np.load(graph) as arrays, np.load(split) as parts:
        splits = [LabelSplit(*(np.sort(parts[part]) for part in ("train", "valid", "test")))]
        return Contents(np.column_stack(adjacency.nonzero()), arrays["node_label"], words, splits=splits)


def read_rows(
    edges: Path,
    *,
    ends: Sequence[int],
    time: int | None = None,
    separator: str = ",",
    header: bool = True,
    two_kinds: bool = False,
) -> Contents:
    """A table of whole numbers that name the ends. Each kind of node is numbered in the order of its ids."""
    table = pd.read_csv(edges, sep=separator, header=0 if header else None).to_numpy()
    names, times = table[:, ends].astype(np.int64), None if time is None else table[:, time]
    if not two_kinds:
        ids, pairs = np.unique(names, return_inverse=True)
        return Contents(pairs.reshape(-1, 2), None, ids=ids, times=times)
    (users, first), (items, second) = (np.unique(column, return_inverse=True) for column in names.T)
    pairs = np.column_stack([first, second + len(users)])
    return Contents(pairs, None, ids=np.concatenate([users, items]), times=times, n_first=len(users))


def read_lightgcn(train: Path, test: Path, *, users: int) -> Contents:
    matrix = sparse.load_npz(train)
    known = np.column_stack(sparse.triu(matrix).nonzero()).astype(np.int64)
    lines = [list(map(int, line.split())) for line in test.read_text("ascii").splitlines()]
    held = np.array([(user, users + item) for user, *items in lines for item in items])
    ids, none = np.concatenate([np.arange(users), np.arange(matrix.shape[0] - users)]), known[:0]
    return Contents(
        np.concatenate([known, held]),
        None,
        ids=ids,
        n_first=users,
        links=FixedLinks(known, none, held, none, none),
    )


def read_sdcn(edges: Path, labels: Path, features: Path, *, member: str) -> Contents:
    with zipfile.ZipFile(features) as archive, archive.open(member) as file:
        words = np.load(file) if member.endswith(".npy") else np.loadtxt(file, dtype=np.float32)
    return Contents(np.loadtxt(edges, dtype=np.int64), np.loadtxt(labels, dtype=np.int64), words)


def read_pairs(edges: Path, labels: Path, features: Path | None = None, *, header: bool = False) -> Contents:
    """Nodes are numbered in the order of the label file, as PyTorch Geometric numbers them."""
    ids, classes = np.loadtxt(labels, dtype=np.int64, skiprows=int(header), unpack=True)
    order = np.argsort(ids)
    pairs = order[np.searchsorted(ids, np.loadtxt(edges, dtype=np.int64), sorter=order)]
    words = io.loadmat(features, variable_names=["fea"], spmatrix=False)["fea"] if features else None
    return Contents(pairs, classes, words, ids)


def read_matlab(graph: Path, *, label: str = "Y", first_id: int = 1) -> Contents:
    arrays = io.loadmat(graph, variable_names=["Edge", label])
    return Contents(arrays["Edge"][:, :2].astype(np.int64) - first_id, arrays[label].ravel().astype(np.int64))


def read_adjacency(graph: Path) -> Contents:
    return Contents(np.column_stack(io.loadmat(graph, spmatrix=False)["net"].nonzero()), None)


def read_connectome(graph: Path) -> Contents:
    arrays = io.loadmat(graph, variable_names=["Ac", "vcols"])
    return Contents(np.argwhere(arrays["Ac"] > 0), arrays["vcols"].ravel().astype(np.int64))


def read_gml(graph: Path) -> Contents:
    import networkx

    parsed = networkx.read_gml(graph, label="id")
    nodes = [parsed.nodes[index] for index in range(len(parsed))]
    labels, names = (np.array([node[key] for node in nodes]) for key in ("gt", "label"))
    return Contents(np.array(parsed.edges()), labels, ids=names)


def _indicators(rows: Mapping[int, Sequence[int]], width: int) -> sparse.csr_array:
    """A 0/1 matrix from each node's columns, some of which are listed twice."""
    nodes = np.repeat(list(rows), [len(columns) for columns in rows.values()])
    columns = np.fromiter(chain.from_iterable(rows.values()), dtype=np.int64)
    return sparse.csr_array((np.ones(len(nodes), dtype=bool), (nodes, columns)), shape=(len(rows), width))


def _numbers_if_digits(names: Array) -> Array:
    return names.astype(np.int64) if np.strings.isdigit(names).all() else names
