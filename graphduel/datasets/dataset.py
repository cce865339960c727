"""A graph with everything that is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.datasets.graph import Graph

# Just above a tenth, where PubMed's word weights lie: standardising those would make them ten times larger.
SPARSE_BELOW = 1 / 8


@dataclass(frozen=True)
class LabelSplit:
    """Three disjoint arrays of nodes."""

    train: Array
    validation: Array
    test: Array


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
    graph: Graph
    labels: Array | None = None
    """A class `0..k-1` for each node, and -1 where it is unknown. Every class has a node."""
    features: Matrix | None = None
    """A row for each node. Kept as float32: sparse and unscaled if mostly zero, else dense and standardised."""
    ids: Array | None = None
    """The user's name for each node."""
    class_names: tuple[str, ...] = ()
    title: str = ""
    description: str = ""
    credit: tuple[str, ...] = ()
    licence: str = ""
    cleaning: dict[str, int] = field(default_factory=dict)
    """What was changed on the way in, as counts by phrase: {"self-loops dropped": 3}. No zero counts."""
    labels_are_roles: bool = False
    labels_from_algorithm: bool = False
    edges_from_features: bool = False
    public_split: LabelSplit | None = None
    fixed_links: Callable[[], FixedLinks] | None = None
    """Fetches the published link split, if there is one. It is pickled to reach the workers."""

    def __post_init__(self) -> None:
        n_nodes = self.graph.n_nodes
        if self.labels is not None:
            object.__setattr__(self, "labels", _checked_labels(self.labels, n_nodes))
        if self.features is not None:
            object.__setattr__(self, "features", _prepared_features(self.features, n_nodes))

    @property
    def n_classes(self) -> int:
        return 0 if self.labels is None else int(self.labels.max()) + 1

    @property
    def n_labelled(self) -> int:
        return 0 if self.labels is None else int((self.labels >= 0).sum())

    @property
    def n_features(self) -> int:
        return 0 if self.features is None else int(self.features.shape[1])

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that can change a score."""
        traits = (self.labels_are_roles, self.edges_from_features, self.fixed_links is not None)
        return digest(self.graph, self.labels, self.features, self.public_split, traits)


def _checked_labels(labels: Any, n_nodes: int) -> Array:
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


def _prepared_features(features: Any, n_nodes: int) -> Matrix:
    matrix = sparse.csr_array(features) if sparse.issparse(features) else np.asarray(features)
    if matrix.ndim != 2 or matrix.shape[0] != n_nodes or not matrix.shape[1]:
        raise UsageError(
            f"Features must have a row for each of the {n_nodes} nodes, not shape {matrix.shape}."
        )
    values = matrix.data if sparse.issparse(matrix) else matrix
    if not np.isfinite(values).all():
        raise UsageError("Features must be finite numbers.")
    if np.count_nonzero(values) >= SPARSE_BELOW * n_nodes * matrix.shape[1]:
        dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        return np.ascontiguousarray(standardise(dense), dtype=np.float32)
    rows = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows
