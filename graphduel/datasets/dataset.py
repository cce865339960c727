"""A graph with everything that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from graphduel.core.arrays import Array, Matrix
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.datasets.columns import NodeColumns, encoded
from graphduel.datasets.edge_table import Cleaning, EdgeTable
from graphduel.datasets.features import prepared_features
from graphduel.datasets.graph import Graph

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LabelSplit:
    """Three disjoint arrays of nodes."""

    train: Array
    validation: Array
    test: Array

    @classmethod
    def from_masks(cls, train: Array, validation: Array, test: Array) -> "list[LabelSplit]":
        """Each has a row for each split, and a column for each node."""
        return [cls(*map(np.flatnonzero, masks)) for masks in zip(train, validation, test, strict=True)]


@dataclass(frozen=True)
class FixedLinks:
    """A published split of the edges. Pairs are (m, 2) arrays; hard negatives are (m, count, 2)."""

    train: Array
    validation: Array
    test: Array
    validation_negatives: Array
    test_negatives: Array
    validation_hard: Array | None = None
    test_hard: Array | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """A graph with everything that is known about it.

    `graph` and `features` are what algorithms see: the simple undirected view of the edges, and the numeric view
    of the nodes' columns. A task may also use `edges` and `table`, which keep both as they were read.

    Parameters
    ----------
    graph : Graph
    labels : array of int, optional
        A class for each node, and a negative number where it is unknown.
    features : array, sparse array or DataFrame, optional
        A row for each node. A DataFrame may hold categories, dates and missing values.
    values : array of float, optional
        In place of labels, a quantity for each node, and NaN where it is unknown.

    Examples
    --------
    >>> dataset = Dataset(Graph.from_edges([(0, 1), (1, 2)], 3), labels=[0, 1, -1])
    >>> dataset.n_classes
    2
    """

    graph: Graph
    labels: Array | None = None
    """A class `0..k-1` for each node, and -1 where it is unknown. Every class has a node."""
    features: Matrix | None = None
    """A row for each node. Kept as float32, with each column on one scale, and sparse if mostly zero."""
    ids: Array | None = None
    """The user's name for each node. Two nodes of different kinds may have the same."""
    class_names: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    """By default, a declared dataset has its function's summary."""
    credit: tuple[str, ...] = ()
    licence: str = ""
    cleaning: Cleaning = field(default_factory=Cleaning)
    labels_are_roles: bool = False
    labels_from_algorithm: bool = False
    edges_from_features: bool = False
    public_split: LabelSplit | None = None
    fixed_links: Callable[[], FixedLinks] | None = None
    """Fetches the published link split, if there is one. It is pickled to reach the workers."""
    edge_table: EdgeTable | None = None
    """The table that `graph` was made from, if it was read from one."""
    columns: NodeColumns | None = None
    """The table that `features` was made from, if it was made from one."""
    values: Array | None = None
    """A quantity to predict for each node, and NaN where it is unknown."""
    more_splits: tuple[LabelSplit, ...] = ()
    """Where several splits are published, those after `public_split`."""
    notes: tuple[str, ...] = ()
    """Sentences about how it was read, which the user should see."""

    def __post_init__(self) -> None:
        n_nodes = self.graph.n_nodes
        if self.labels is not None:
            object.__setattr__(self, "labels", _checked_labels(self.labels, n_nodes))
        if self.values is not None:
            object.__setattr__(self, "values", _checked_values(self.values, n_nodes))
        if hasattr(self.features, "iloc"):
            for name, value in zip(("features", "columns"), encoded(self.features), strict=True):
                object.__setattr__(self, name, value)
        if self.features is not None:
            object.__setattr__(self, "features", prepared_features(self.features, n_nodes))

    @cached_property
    def edges(self) -> EdgeTable:
        """The table as it was read, or else that of the graph."""
        graph = self.graph
        return self.edge_table or EdgeTable(
            graph.edges(), graph.n_nodes, graph.weights() if graph.is_weighted else None
        )

    @classmethod
    def from_table(cls, edges: EdgeTable, **fields: Any) -> "Dataset":
        """For edges with times, directions or two kinds of node. `fields` are those of a dataset."""
        return cls(edges.simplified()[0], edge_table=edges, **fields)

    @property
    def table(self) -> "pd.DataFrame | None":
        """The nodes' columns with their own types or, for a plain matrix, the features."""
        import pandas as pd

        if self.columns or self.features is None:
            return self.columns and self.columns.table
        return pd.DataFrame(
            self.features if isinstance(self.features, np.ndarray) else self.features.toarray()
        )

    @property
    def target(self) -> Literal["classes", "quantity"] | None:
        return "classes" if self.labels is not None else None if self.values is None else "quantity"

    @property
    def n_classes(self) -> int:
        return 0 if self.labels is None else int(self.labels.max()) + 1

    @property
    def n_labelled(self) -> int:
        if self.labels is not None:
            return int((self.labels >= 0).sum())
        return 0 if self.values is None else int(np.isfinite(self.values).sum())

    @property
    def n_features(self) -> int:
        return 0 if self.features is None else int(self.features.shape[1])

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what algorithms see and are scored on, whatever the order and form of the rows."""
        # A published split is known by its files' hashes, which spares the download.
        links = self.fixed_links and (getattr(self.fixed_links, "fingerprint", None) or self.fixed_links())
        traits = (self.labels_are_roles, self.edges_from_features, links or False)
        # Last, and only if there are any, so that other datasets keep the hashes that baselines hold.
        rarer: tuple[object, ...] = (
            (self.values, self.more_splits) if self.values is not None or self.more_splits else ()
        )
        if (rows := self.edge_table) and (rows.directed or rows.n_first or rows.times is not None):
            rarer += (rows.arcs, rows.events, rows.n_first)
        return digest(self.graph, self.labels, self.features, self.public_split, traits, *rarer)


def _checked_labels(labels: ArrayLike, n_nodes: int) -> Array:
    given = np.asarray(labels)
    if given.shape != (n_nodes,) or given.dtype.kind not in "iub":
        raise UsageError(
            f"Labels must be {n_nodes} integers, one for each node, not {given.dtype} {given.shape}."
        )
    known = given >= 0
    if not known.any():
        raise UsageError("No node has a label.")
    classes = np.full(n_nodes, -1, dtype=np.int64)
    classes[known] = np.unique(given[known], return_inverse=True)[1]
    return classes


def _checked_values(values: ArrayLike, n_nodes: int) -> Array:
    given = np.asarray(values)
    if given.shape != (n_nodes,) or given.dtype.kind not in "iuf" or np.isinf(given).any():
        raise UsageError(f"Values must be {n_nodes} finite numbers or NaN, one for each node.")
    if np.isnan(given).all():
        raise UsageError("No node has a value.")
    return given.astype(np.float64)
