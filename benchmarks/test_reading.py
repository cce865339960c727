"""Ten million edges become a graph in at most twice the time that pandas takes to read its text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import csv

from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

N_NODES, N_EDGES = 10**6, 10**7


def distinct_edges(first, second):
    keys = np.sort((np.minimum(first, second) * N_NODES + np.maximum(first, second))[first != second])
    return keys[np.diff(keys, prepend=-1) > 0]


@pytest.mark.parametrize(("ids", "spelling"), [("numeric ids", "{}"), ("text ids", "user_{:x}")])
def test_reading_an_edge_list(duel, tmp_path, ids, spelling):
    path = tmp_path / "edges.csv"
    names = pa.array([spelling.format(node) for node in range(N_NODES)])
    source, target = map(names.take, np.random.default_rng(0).integers(N_NODES, size=(2, N_EDGES)))
    csv.write_csv(
        pa.table({"source": source, "target": target}), path, csv.WriteOptions(quoting_style="none")
    )

    def ours():
        return as_dataset(path, ReadOptions())

    def peer():
        return pd.read_csv(path, dtype=str)

    dataset = ours()
    nodes = pd.Index(dataset.ids.astype(str))
    expected = distinct_edges(*(nodes.get_indexer(column) for _, column in peer().items()))
    assert np.array_equal(distinct_edges(*dataset.graph.edges().T), expected)
    del dataset, nodes, expected, source, target
    duel("read an edge list", f"10⁷ edges, {ids}", ours, peer, "pandas, as text", 0.5)
    path.unlink()
