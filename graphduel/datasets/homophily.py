"""How alike the targets of neighbours are."""

import numpy as np
from scipy import sparse

from graphduel.datasets.dataset import Dataset

MAX_ENDS = 1_000_000


def homophily(dataset: Dataset) -> float | None:
    """Newman's assortativity: 0 by chance, 1 if neighbours always agree, and negative if they tend to differ.

    For classes it is also called adjusted homophily. For a quantity it is the correlation of its ranks.
    None if no edge joins two nodes with a target, or if all those have the same.
    """
    rows: sparse.csr_array = dataset.graph.adjacency
    entries = np.arange(0, rows.nnz, rows.nnz // MAX_ENDS + 1)
    ends = np.stack([np.searchsorted(rows.indptr, entries, side="right") - 1, rows.indices[entries]])
    if dataset.labels is not None:
        classes = dataset.labels[ends]
        classes = classes[:, (classes >= 0).all(axis=0)]
        if not classes.size or not np.ptp(classes):
            return None
        by_chance = np.square(np.bincount(classes.ravel()) / classes.size).sum()
        return float(((classes[0] == classes[1]).mean() - by_chance) / (1 - by_chance))
    if dataset.values is None:
        return None
    values = dataset.values[ends]
    values = values[:, np.isfinite(values).all(axis=0)]
    if not values.size or not np.ptp(values, axis=1).all():
        return None
    ordered = np.sort(values, axis=None)
    return float(
        np.corrcoef(np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right"))[0, 1]
    )
