"""One graph in every file format and as every kind of Python object."""

import gzip
import io
import pickle
import subprocess
import sys
import zipfile

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io, sparse

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.opening import read_bytes
from graphduel.datasets.io.options import ReadOptions

N = 12
PAIRS = np.array([(node, (node + step) % (N - 1)) for node in range(N - 1) for step in (1, 3)])
WEIGHTS = np.arange(1, len(PAIRS) + 1) / 4
LABELS = np.arange(N) % 3
FEATURES = np.column_stack([np.arange(N) ** 2, np.arange(N) / 8])
GRAPH = Graph.from_edges(PAIRS, N, WEIGHTS)
EXPECTED = Dataset(GRAPH, LABELS, FEATURES).fingerprint
EDGE_FRAME = pd.DataFrame({"target": PAIRS[:, 1], "source": PAIRS[:, 0], "weight": WEIGHTS})
NODE_FRAME = pd.DataFrame({"team": LABELS, "age": FEATURES[:, 0], "size": FEATURES[:, 1]})[::-1]


def networkx_graph(kind=nx.Graph):
    graph = kind()
    graph.add_nodes_from(NODE_FRAME.to_dict("index").items())
    graph.add_weighted_edges_from(zip(*PAIRS.T.tolist(), WEIGHTS.tolist(), strict=True))
    return graph


@pytest.mark.parametrize("suffix", ["graphml", "gml", "gexf", "graphml.gz"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_graph_files_with_attributes(tmp_path, suffix, kind):
    path = tmp_path / f"graph.{suffix}"
    getattr(nx, f"write_{suffix.removesuffix('.gz')}")(networkx_graph(kind), path)
    assert as_dataset(path).edges.directed == (kind is nx.MultiDiGraph)
    dataset = as_dataset(path, ReadOptions(labels="team", features="age, size", directed=False))
    assert (dataset.fingerprint, dataset.ids.tolist()) == (EXPECTED, list(range(N)))
    assert not as_dataset(path, ReadOptions(weight="none")).graph.is_weighted
    with pytest.raises(UsageError, match="'team'"):
        as_dataset(path, ReadOptions(labels="teem"))


def test_pajek(tmp_path):
    nx.write_pajek(GRAPH.to_networkx(), tmp_path / "graph.net")
    assert as_dataset(tmp_path / "graph.net", ReadOptions()).graph.fingerprint == GRAPH.fingerprint


def test_gml_with_repeated_edges_and_labels_that_are_classes(write):
    nodes = "".join(f'node [ id {node} label "{team}" ]\n' for node, team in enumerate("éxx"))
    edges = "".join(f"edge [ source {a} target {b} ]\n" for a, b in ("01", "01", "12"))
    dataset = as_dataset(
        write("graph.gml", f"graph [\n{nodes}{edges}]"), ReadOptions("label", encoding="utf-8")
    )
    assert (dataset.ids.tolist(), dataset.class_names) == ([0, 1, 2], ("x", "é"))
    assert dataset.cleaning.counts() == {"repeated edges merged": 1}


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_tables_as_pandas_writes_them(tmp_path, suffix):
    frames = {
        "edges": EDGE_FRAME[::-1],
        "labels": NODE_FRAME[["team"]],
        "features": NODE_FRAME[["age", "size"]],
    }
    for name, frame in frames.items():
        frame = frame if name == "edges" else frame.rename_axis("node")
        getattr(frame, f"to_{suffix}")(tmp_path / f"{name}.{suffix}")
    assert as_dataset(tmp_path, ReadOptions()).fingerprint == EXPECTED


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_matrix_market_counts_from_one(tmp_path, write, symmetry):
    scipy_io.mmwrite(tmp_path / "edges.mtx", GRAPH.adjacency.copy(), symmetry=symmetry)
    np.save(tmp_path / "features.npy", FEATURES)
    write("labels.txt", "".join(f"{node + 1} {label}\n" for node, label in enumerate(LABELS)))
    dataset = as_dataset(tmp_path, ReadOptions())
    assert (dataset.fingerprint, dataset.cleaning.counts()) == (EXPECTED, {})
    write("labels.txt", "".join(f"{node} {label}\n" for node, label in enumerate(LABELS)))
    with pytest.raises(UsageError, match="from '1' to '12'"):
        as_dataset(tmp_path, ReadOptions())


@pytest.mark.parametrize(
    "arrays",
    [
        {"edges": PAIRS, "weights": WEIGHTS},
        {"edge_index": PAIRS.T, "edge_weight": WEIGHTS},
        {"adjacency": GRAPH.adjacency.toarray()},
        {f"adj_{part}": getattr(GRAPH.adjacency, part) for part in ("data", "indices", "indptr", "shape")},
    ],
)
def test_npz_of_named_arrays(tmp_path, arrays):
    np.savez(tmp_path / "graph.npz", y=LABELS, features=FEATURES, notes=np.array([{}]), **arrays)
    assert as_dataset(tmp_path / "graph.npz", ReadOptions()).fingerprint == EXPECTED


def test_npz_of_scipy(tmp_path):
    sparse.save_npz(tmp_path / "edges.npz", sparse.triu(GRAPH.adjacency, format="csc"))
    sparse.save_npz(tmp_path / "features.npz", sparse.csr_array(FEATURES))
    np.save(tmp_path / "labels.npy", np.eye(3)[LABELS])
    assert as_dataset(tmp_path, ReadOptions()).fingerprint == EXPECTED


class Tripwire:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["graph.npz", "graph.npy", "graph.pkl", "disguised.npz"])
def test_nothing_is_unpickled(tmp_path, write, name):
    objects = np.array([Tripwire(tmp_path / "tripped")])
    np.savez(tmp_path / "graph.npz", edges=objects)
    np.save(tmp_path / "graph.npy", objects)
    for other in ("graph.pkl", "disguised.npz"):
        write(other, pickle.dumps(objects))
    with pytest.raises(UsageError):
        as_dataset(tmp_path / name, ReadOptions())
    assert not (tmp_path / "tripped").exists()


@pytest.mark.parametrize(
    "suffix", ["graphml", "gml", "gexf", "mtx", "npz", "npy", "parquet", "csv.gz", "xlsx"]
)
def test_a_damaged_file_is_named(write, suffix):
    with pytest.raises(UsageError, match=f"broken.{suffix}"):
        as_dataset(write(f"broken.{suffix}", "<no graph ["), ReadOptions())


def test_a_sparse_matrix_with_wrong_indices_is_refused(tmp_path):
    np.savez(tmp_path / "bad.npz", format="csr", shape=[2, 2], data=[1.0], indices=[10**9], indptr=[0, 1, 1])
    with pytest.raises(UsageError, match=r"bad\.npz"):
        as_dataset(tmp_path / "bad.npz", ReadOptions())


@pytest.mark.parametrize(
    ("size", "unit"), [("3000000000 3000000000 1", "nodes"), ("9 9 5000000000", "edges")]
)
def test_a_matrix_market_header_past_the_limits(write, size, unit):
    path = write("huge.mtx", f"%%MatrixMarket matrix coordinate pattern general\n{size}\n1 2\n")
    with pytest.raises(UsageError, match=f"too many {unit}"):
        as_dataset(path, ReadOptions())


def test_numpy_headers_past_the_limits(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<i8", "fortran_order": False, "shape": (10**11, 2)}
    )
    with zipfile.ZipFile(tmp_path / "long.npz", "w") as archive:
        archive.writestr("edges.npy", header.getvalue())
    sparse.save_npz(tmp_path / "wide.npz", sparse.coo_array(([1], ([0], [1])), shape=(10**10, 10**10)))
    for name in ("long.npz", "wide.npz"):
        with pytest.raises(UsageError, match="too many"):
            as_dataset(tmp_path / name, ReadOptions())


def test_a_file_may_unpack_only_so_far(write, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED", 1000)
    honest = "".join(f"{node} {node + 1}\n" for node in range(1000))
    assert (
        as_dataset(write("path.txt.gz", gzip.compress(honest.encode())), ReadOptions()).graph.n_edges == 1000
    )
    with pytest.raises(UsageError, match="unpacks to more than"):
        as_dataset(write("bomb.txt.gz", gzip.compress(b"1 2\n" * 10**6)), ReadOptions())


def test_a_long_file_is_refused_before_it_is_held(write, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED", 10)
    path = write("long.txt", "1 2\n" * 100)
    assert len(read_bytes(path, rows=limits.Limit(100, "edges"))) == 400
    with pytest.raises(UsageError, match="too many edges: at least 99"):
        read_bytes(path, rows=limits.Limit(50, "edges"))
    with pytest.raises(UsageError, match="too many bytes"):
        read_bytes(path, limits.Limit(399, "bytes"))


@pytest.mark.parametrize("limit", ["NODES", "EDGES", "FEATURE_CELLS", "COLUMNS"])
def test_a_text_file_past_a_limit(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(1, "things"))
    assert "too many things" in refusal("1 2\n2 3\n3 4\n")


@pytest.mark.parametrize(
    "data",
    [
        GRAPH,
        Dataset(GRAPH),
        GRAPH.adjacency,
        sparse.coo_matrix(GRAPH.adjacency),
        GRAPH.adjacency.toarray(),
        GRAPH.to_networkx(),
        GRAPH.to_igraph(),
        EDGE_FRAME,
        nx.to_pandas_adjacency(GRAPH.to_networkx()),
    ],
    ids=lambda data: type(data).__name__,
)
@pytest.mark.parametrize(
    ("labels", "features"),
    [
        (LABELS, FEATURES),
        (LABELS.tolist(), FEATURES.tolist()),
        (LABELS[:, None].astype(float), sparse.csr_matrix(FEATURES)),
        (dict(reversed(list(enumerate("abc" * 4)))), dict(enumerate(FEATURES))),
        (NODE_FRAME["team"].astype("category"), NODE_FRAME[["age", "size"]]),
        (NODE_FRAME[["team"]], NODE_FRAME.rename_axis("id").reset_index()),
        (
            NODE_FRAME[["team"]].reset_index(names="user"),
            NODE_FRAME[["age", "size"]].reset_index(names="user"),
        ),
    ],
    ids=["arrays", "lists", "sparse", "dicts", "series", "frames", "frames with ids"],
)
def test_python_objects(data, labels, features):
    assert as_dataset(data, ReadOptions(labels=labels, features=features)).fingerprint == EXPECTED


def test_a_parquet_column_may_hold_vectors(tmp_path):
    pd.DataFrame({"node": range(N), "embedding": list(FEATURES)})[::-1].to_parquet(tmp_path / "nodes.parquet")
    assert (
        as_dataset(GRAPH, ReadOptions(labels=LABELS, features=tmp_path / "nodes.parquet")).fingerprint
        == EXPECTED
    )


def test_a_feature_of_small_integers_is_no_id():
    assert (
        as_dataset(
            GRAPH, ReadOptions(features=pd.DataFrame({"rank": range(1, N + 1), "size": LABELS}))
        ).n_features
        == 2
    )


def test_a_column_may_be_given_as_a_number():
    edges = np.column_stack([PAIRS, WEIGHTS])
    assert as_dataset(edges, ReadOptions(LABELS, weight=3)).graph.fingerprint == GRAPH.fingerprint


def test_attributes_of_python_graphs():
    graph = networkx_graph()
    nx.set_node_attributes(graph, dict(enumerate(FEATURES)), "x")
    assert as_dataset(graph, ReadOptions(labels="team", features="x")).fingerprint == EXPECTED
    copy = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    assert as_dataset(copy, ReadOptions(labels="team", features="age,size")).fingerprint == EXPECTED
    del graph.nodes[3]["age"], graph.nodes[3]["team"]
    assert as_dataset(graph, ReadOptions(labels="team")).labels[3] == -1
    table = as_dataset(graph, ReadOptions(labels="team", features="size,age,team")).table
    assert (list(table), table.age.isna().sum()) == (["size", "age"], 1)


def test_a_pyg_graph_brings_its_labels_features_and_split():
    import torch

    data = GRAPH.to_pyg()
    data.x, data.y = torch.tensor(FEATURES, dtype=torch.float32), torch.tensor(LABELS)[:, None]
    assert as_dataset(data).fingerprint == EXPECTED
    data.train_mask, data.test_mask = torch.arange(N) < 3, torch.arange(N) > 9
    split = as_dataset(data).public_split
    assert (split.train.tolist(), split.validation.tolist(), split.test.tolist()) == ([0, 1, 2], [], [10, 11])


@pytest.mark.parametrize(
    "edges", [PAIRS, PAIRS.T, PAIRS.astype(float), PAIRS.astype(str), pd.DataFrame(PAIRS)]
)
def test_arrays_of_edges(edges):
    assert as_dataset(edges, ReadOptions(labels=LABELS)).graph.fingerprint == GRAPH.unweighted().fingerprint


def test_a_directed_matrix_of_ones_has_no_weights():
    assert not as_dataset(sparse.csr_array([[0, 1, 1], [1, 0, 0], [0, 0, 0]])).graph.is_weighted


def test_any_networkx_node_has_a_name():
    assert as_dataset(nx.grid_2d_graph(1, 2)).ids.tolist() == ["(0, 0)", "(0, 1)"]


def test_a_dataset_keeps_what_is_not_replaced(make):
    club = make("karate-4")
    assert as_dataset(club) is club
    relabelled = as_dataset(club, ReadOptions(labels={0: "x", 33: "y"}))
    assert (relabelled.credit, relabelled.n_labelled) == (club.credit, 2)
    assert not relabelled.labels_from_algorithm and relabelled.public_split is None


@pytest.mark.parametrize(
    ("data", "given", "phrase"),
    [
        (object(), {}, "Cannot use"),
        (nx.empty_graph(3), {}, "no edges"),
        (nx.Graph([(1, "1")]), {}, "more than one node"),
        (nx.Graph([(0, 1, {"weight": -1})]), {}, "negative"),
        (nx.Graph([(2, 0), (0, 1)]), {"labels": [0, 0, 1]}, "out of order"),
        (sparse.eye_array(3, 4), {}, "square"),
        (np.zeros((5, 7)), {}, "neither"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), {}, "row 2"),
        (pd.DataFrame({"source": [1, np.nan], "target": [2, 3]}), {}, "row 2"),
        (GRAPH, {"labels": [0, 1]}, "2 rows"),
        (GRAPH, {"labels": {}}, "empty"),
        (GRAPH, {"labels": np.ones((N, 2))}, "only one class"),
        (GRAPH, {"features": np.full((N, 2), np.nan)}, "1: empty"),
        (GRAPH, {"features": sparse.eye_array(N, 10**9)}, "too many"),
        (GRAPH, {"features": {0: [1, 2], 1: [1]}}, "node '1'"),
    ],
)
def test_wrong_objects_are_refused(data, given, phrase):
    with pytest.raises(UsageError, match=phrase):
        as_dataset(data, ReadOptions(**given))


def test_the_catalogue_and_a_matrix_need_no_heavy_import():
    script = """
import sys, scipy.sparse, graphduel.datasets.catalogue, graphduel.datasets.io.convert as convert
assert not {"pandas", "pyarrow", "networkx", "sklearn", "requests"} & set(sys.modules)
convert.as_dataset(scipy.sparse.eye_array(3, k=1))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_dataset_keeps_its_tables_beside_the_simple_graph():
    rows = pd.DataFrame({"source": list("cabb"), "target": list("abab"), "weight": [1, 2, 3, 4]})
    nodes = pd.DataFrame({"node": list("bca"), "age": [30, 40, 20]})
    dataset = as_dataset(rows, ReadOptions(features=nodes))
    assert dataset.ids[dataset.edges.ends].tolist() == rows[["source", "target"]].values.tolist()
    assert (list(dataset.edges.weights), list(dataset.graph.weights())) == ([1, 2, 3, 4], [5, 1])
    assert list(dataset.table["age"]) == [20, 30, 40]
