import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from sklearn.preprocessing import scale

from graphduel.core.errors import UsageError
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

EDGES = "source,target\na,b\nb,c\nc,d\n"
NUMBERED = "0 1\n1 2\n2 3\n"


def label_names(dataset):
    return [dataset.class_names[label] if label >= 0 else None for label in dataset.labels]


def test_a_folder_joins_labels_by_id(write, tmp_path):
    write("edges.csv", "source,target\nn0,n3\nn0,n1\nn3,n4\nn1,n2\nn4,n5\nn0,n2\nn3,n5\n")
    write("Labels.tsv", "node\tlabel\nn5\tblue\nn0\tred\nn4\tblue\nn1\tred\nn3\tblue\nn2\tred\n")
    dataset = as_dataset(tmp_path, ReadOptions())
    assert (dataset.title, dataset.graph.n_nodes, dataset.graph.n_edges) == (tmp_path.name, 6, 7)
    assert label_names(dataset) == ["red"] * 3 + ["blue"] * 3
    groups = [np.flatnonzero(dataset.labels == label).tolist() for label in (0, 1)]
    assert nx.community.modularity(dataset.graph.to_networkx(), groups) == pytest.approx(5 / 14)
    assert as_dataset(tmp_path, ReadOptions(labels="none")).labels is None


def test_a_folder_needs_one_file_of_edges(write, tmp_path):
    with pytest.raises(UsageError, match=r"no file named edges"):
        as_dataset(tmp_path, ReadOptions())
    write("edges.csv", EDGES)
    write("edges.txt", NUMBERED)
    with pytest.raises(UsageError, match=r"edges\.csv, edges\.txt"):
        as_dataset(tmp_path, ReadOptions())


@pytest.mark.parametrize(
    "text",
    [
        "node,label\nd,y\na,x\nb,x\n",
        "d y\na x\nb x\n",
        "person,team\nd,y\na,x\nb,x\n",
        "team,person\ny,d\nx,a\nx,b\n",
        "Teams,\n,\nperson,team\nd,y\na,x\nb,x\n",
        "Teams of 2024\nCLASS;Note;Id\ny;new;d\nx;;a\n x ;;b\n;;c\n",
        ",node,team\n0,d,y\n1,a,x\n2,b,x\n3,c,NaN\n4,a,x\n",
    ],
)
def test_labels_may_cover_some_nodes_however_they_were_saved(read, text):
    assert label_names(read(EDGES, labels=text)) == ["x", "x", None, "y"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("10 9 10 9", ["10", "9", "10", "9"]),
        ("1.0 2.0 NA 1", ["1", "2", None, "1"]),
        ("0 1 -1 1", ["0", "1", None, "1"]),
        ("1 -1 -1 1", ["1", "-1", "-1", "1"]),
        ("NA EU NA null", ["NA", "EU", "NA", "null"]),
        ("</script><i>x $y_1$&co A a", ["</script><i>x", "$y_1$&co", "A", "a"]),
    ],
)
def test_what_counts_as_a_class(read, labels, expected):
    text = "".join(f"{node},{label}\n" for node, label in enumerate(labels.split()))
    dataset = read(NUMBERED, labels=text)
    assert label_names(dataset) == expected
    assert sum(dataset.cleaning.counts().values()) == expected.count(None)


@pytest.mark.parametrize("header", ["id,label,new_id", ",team,user_id"])
def test_the_ids_are_in_the_column_that_names_the_nodes(read, header):
    dataset = read(NUMBERED, labels=f"{header}\n0,y,3\n1,y,2\n700,x,1\n800,x,0\n")
    assert label_names(dataset) == ["x", "x", "y", "y"]


def test_a_node_that_only_the_labels_have_is_isolated(read):
    dataset = read(EDGES, labels="aa,x\na,x\nd,y\n")
    assert dataset.ids.tolist() == ["a", "aa", "b", "c", "d"]
    assert dataset.graph.degrees.tolist() == [1, 0, 2, 2, 1]
    assert label_names(dataset) == ["x", "x", None, None, "y"]
    assert dataset.cleaning.counts() == {"isolated nodes added from the labels or features": 1}


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("node,label\n0,x\n1,x\n2,y\n", ["No node with a label is in the graph", "'0'", "'a'"]),
        ("node,label\na,x\nb,y\na,y\n", ["'a' twice"]),
        ("node,label\nA,x\nb,y\n", ["'A'", "'a'"]),
        ("node,label\na,red\nb,Red\n", ["'Red'", "'red'"]),
        ("node,team,town\na,x,y\n", ["FILE:COLUMN"]),
        ("node,label\na,x\n,y\n", ["line 3"]),
        ("node,label\na,\n", ["no node a label"]),
        ("node,label\n", ["no rows"]),
        ("x\ny\nx\ny\n", ["one column"]),
        ("node,label\na,x\n" + "".join(f"n{i},x{i}\n" for i in range(12)), ["classes that nodes share"]),
        (
            "node,label\na,lots\n" + "".join(f"n{i},{i}.5\n" for i in range(30)),
            ["'lots'", "must be a number"],
        ),
    ],
)
def test_doubtful_labels_are_refused(refusal, text, phrases):
    message = refusal(EDGES, labels=text)
    assert all(phrase in message for phrase in phrases), message


@pytest.mark.parametrize(
    "text",
    [
        "id,age,share\nd,40,0.5\nb,20,0\na,10,1\nc,30,-2.5\n",
        "d 40 0.5\nb 20 0\na 10 1\nc 30 -2.5\n",
        "who;age;share\nd;40;0,5\nb;20;FALSE\na;10;true\nc;30;−2,5\nc;30;-2,5\n",
        ",0,1\nd,40,0.5\nb,20,0\na,10,1\nc,30,-2.5\n",
        "who,0,1\nd,40,0.5\nb,20,0\na,10,1\nc,30,-2.5\n",
        "age,share,node\n40,0.5,d\n20,0,b\n10,1,a\n30,-2.5,c\n",
    ],
)
def test_features_join_by_id(read, text):
    expected = scale([[10, 1], [20, 0], [30, -2.5], [40, 0.5]])
    np.testing.assert_allclose(read(EDGES, features=text).features, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("rows", "phrases"),
    [
        ("c,1,2\nd,1,2\nd,1,3\n", ["'d' twice"]),
        ("c,1,2\nd,1,2\nTotal,4,8\n", ["line 6", "'Total'"]),
    ],
)
def test_doubtful_features_are_refused(refusal, rows, phrases):
    message = refusal(EDGES, features=f"id,size,age\na,1,2\nb,1,2\n{rows}")
    assert all(phrase in message for phrase in phrases), message


def test_numbers_in_a_header_make_no_node(read, refusal):
    rows = "{},1,5\n{},2,6\n{},3,7\n{},4,8\n"
    assert read(NUMBERED, features="who,2020,2021\n" + rows.format(*range(4))).graph.n_nodes == 4
    assert "'who'" in refusal(EDGES, features="who,2020,2021\n" + rows.format(*"abcd"))


def test_one_table_may_hold_both_and_the_label_is_no_feature(write):
    edges = write("edges.csv", EDGES)
    nodes = write("nodes.csv", "id,age,won,size\na,1,0,5\nb,2,0,5\nc,3,1,6\nd,4,1,7\n")
    dataset = as_dataset(edges, ReadOptions(labels=f"{nodes}:won", features=str(nodes)))
    assert dataset.labels.tolist() == [0, 0, 1, 1]
    np.testing.assert_allclose(dataset.features, scale([[1, 5], [2, 5], [3, 6], [4, 7]]), rtol=1e-6)
    assert dataset.columns.left_out == {"won": "it holds the labels"}
    assert as_dataset(edges, ReadOptions(features=f"{nodes}:size,age")).n_features == 2


def test_rows_without_ids_need_numbered_nodes(write, tmp_path):
    np.save(tmp_path / "labels.npy", [1, 1, 0, 0, 1])
    options = ReadOptions(labels=str(tmp_path / "labels.npy"))
    assert as_dataset(write("numbered.txt", NUMBERED), options).labels.tolist() == [1, 1, 0, 0, 1]
    with pytest.raises(UsageError, match="numbered from 0 to 4"):
        as_dataset(write("named.csv", EDGES), options)


def test_a_missing_file_is_named(write, tmp_path):
    with pytest.raises(UsageError, match=r"absent\.csv"):
        as_dataset(tmp_path / "absent.csv", ReadOptions())
    with pytest.raises(UsageError, match=r"absent\.csv"):
        as_dataset(write("edges.csv", EDGES), ReadOptions(labels="absent.csv"))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.sampled_from(["labels", "features"]),
    st.lists(
        st.lists(
            st.sampled_from(["a", "b", "c", "d", "1", "2.5", "", "id", "label", "#"]), min_size=2, max_size=3
        ),
        max_size=5,
    ),
)
def test_any_table_gives_a_dataset_or_a_message_of_our_own(read, part, rows):
    try:
        assert getattr(read(EDGES, **{part: "\n".join(map(",".join, rows))}), part) is not None
    except UsageError as error:
        assert error.__cause__ is None
