"""Times, directions, two kinds of node, ratings and signs."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

RATINGS = "userId,movieId,rating,timestamp\n1,1,5,30\n1,2,2,10\n2,1,4,20\n2,3,1,40\n3,3,4.5,50\n"
SIGNED = "source,target,{}\na,b,3\nb,c,-4\nc,d,1\n"


def named(dataset, ends):
    return dataset.ids[ends].tolist()


def test_users_and_items_keep_their_own_ids(read):
    dataset = read(RATINGS)
    assert (dataset.graph.n_nodes, dataset.graph.n_edges, dataset.edges.n_first) == (6, 5, 3)
    assert named(dataset, dataset.edges.events.ends) == [[1, 2], [2, 1], [1, 1], [2, 3], [3, 3]]
    assert not dataset.graph.is_weighted
    assert "whatever its 'rating'" in dataset.notes[0]
    assert read(RATINGS, bipartite=False).graph.n_nodes == 3


def test_a_threshold_keeps_the_high_ratings_and_a_rating_is_a_weight_only_on_request(read):
    assert read(RATINGS, above=3.5).graph.weights().tolist() == [1, 1, 1]
    assert read(RATINGS, above=3.5, weight="rating").graph.weights().tolist() == [5, 4, 4.5]


@pytest.mark.parametrize(
    ("header", "n_first"),
    [("userID,friendID", 0), ("source,target", 0), ("Customer,Product", 2), ("item_id,user_id", 3)],
)
def test_headings_say_whether_there_are_two_kinds(read, header, n_first):
    assert read(f"{header}\n1,2\n2,3\n1,4\n").edges.n_first == n_first


def test_other_headings_beside_a_rating_are_asked_about(read, refusal):
    text = "critic,wine,rating\n1,2,3\n2,1,4\n"
    assert "--bipartite" in refusal(text)
    assert [read(text, bipartite=answer).graph.n_edges for answer in (True, False)] == [2, 1]


def test_ends_that_share_no_id_raise_the_suggestion(read):
    assert (
        "--bipartite" in read("source,target\n" + "".join(f"u{n % 7},i{n % 5}\n" for n in range(30))).notes[0]
    )


def test_a_nameless_third_column_could_be_anything(read, refusal):
    text = "1 2 100\n2 3 50\n"
    assert all(option in refusal(text) for option in ("--weight 3", "--time 3", "--bipartite", "--directed"))
    assert read(text, time="3").edges.events.time.tolist() == [50, 100]


@pytest.mark.parametrize("column", ["weight", "rating"])
def test_negative_rows_need_one_of_two_choices(read, refusal, column):
    text = SIGNED.format(column)
    assert all(advice in refusal(text) for advice in ("line 3", "--above 0", "--weight none"))
    assert [read(text, **choice).graph.n_edges for choice in ({"above": 0}, {"weight": "none"})] == [2, 3]


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%d/%m/%Y", "%b %d, %Y", None])
def test_times_are_dates_or_numbers_in_any_row_order(form):
    days = pd.Series(pd.to_datetime(["2021-03-25", "2019-12-01", "2020-07-14"]))
    rows = pd.DataFrame(
        {"source": list("abc"), "target": list("bcd"), "Date": days.dt.strftime(form) if form else days}
    )
    dataset = as_dataset(rows)
    assert dataset.edges.events.time.tolist() == [day.timestamp() for day in sorted(days)]
    assert (
        as_dataset(rows[::-1]).fingerprint
        == dataset.fingerprint
        != as_dataset(rows, ReadOptions(time="none")).fingerprint
    )


def test_a_missing_time_is_refused_and_unused_columns_are_named(read, refusal):
    text = "source,target,time,channel\na,b,5,mail\nb,c,,phone\n"
    assert all(phrase in refusal(text) for phrase in ("line 3", "--time none"))
    assert read(text, time="none").notes == ("Not used from the edges: 'time', 'channel'.",)


@pytest.mark.parametrize(
    ("data", "options", "directed"),
    [
        (nx.DiGraph([(0, 1), (1, 2)]), {}, True),
        (nx.DiGraph([(0, 1), (1, 2)]), {"directed": False}, False),
        (nx.path_graph(3).to_directed(), {}, False),
        (pd.DataFrame({"source": [0, 2], "target": [1, 1]}), {}, False),
        (pd.DataFrame({"source": [0, 2], "target": [1, 1]}), {"directed": True}, True),
        (sparse.coo_array(([1, 1], ([0, 2], [1, 1])), shape=(3, 3)), {}, True),
        (sparse.eye_array(3, k=1), {}, False),
    ],
)
def test_directions_are_as_the_source_states(data, options, directed):
    assert as_dataset(data, ReadOptions(**options)).edges.directed == directed


def test_graph_objects_bring_their_times_and_kinds():
    graph = nx.MultiDiGraph(
        [("a", "b", {"timestamp": 9}), ("a", "b", {"timestamp": 2}), ("c", "a", {"timestamp": 5})]
    )
    dataset = as_dataset(graph)
    assert named(dataset, dataset.edges.events.ends) == [["a", "b"], ["c", "a"], ["a", "b"]]
    southern = as_dataset(nx.davis_southern_women_graph())
    assert southern.edges.n_first == 18
    assert (southern.edges.ends[:, 0] < 18).all()
    assert as_dataset(sparse.csr_array(np.eye(3, 5)), ReadOptions(bipartite=True)).ids.tolist() == [
        0,
        1,
        2,
        0,
        1,
        2,
        3,
        4,
    ]


def test_a_node_table_must_say_which_kind_it_is_about_if_they_share_ids(read, refusal):
    assert read(RATINGS, labels="movieId,genre\n1,a\n2,b\n3,a\n").labels.tolist() == [-1, -1, -1, 0, 1, 0]
    assert "'userid' or 'movieid'" in refusal(RATINGS, labels="node,genre\n1,a\n2,b\n")
