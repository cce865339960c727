import gzip

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from graphduel.core.errors import UsageError
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
PATH = {("a", "b"): 1, ("b", "c"): 1}
NUMBERED_PATH = {(1, 2): 1, (2, 3): 1}
WEIGHTED = {("Ann Lee", "Bob"): 1.5, ("Bob", "Zoë"): 2, ("Ann Lee", "Zoë"): 0.25}
CLEAN = "source,target,weight\nAnn Lee,Bob,1.5\nBob,Zoë,2\nZoë,Ann Lee,0.25\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("source,target\nNA,EU\nnull,EU\nNA,null\n", {("EU", "NA"): 1, ("EU", "null"): 1, ("NA", "null"): 1}),
        ("source,target\n007,7\n7,8\n", {("007", "7"): 1, ("7", "8"): 1}),
        ("1 2\n2 3000000000000\n", {(1, 2): 1, (2, 3000000000000): 1}),
        ("1 2\n2 99999999999999999999\n", {("1", "2"): 1, ("2", "99999999999999999999"): 1}),
        ("1 2\n2 3\n3 1\n", {(1, 2): 1, (2, 3): 1, (1, 3): 1}),
        ("10 9\n9 -1\n", {(9, 10): 1, (-1, 9): 1}),
        ("1.1 1.10\n1.1 1\n", {("1.1", "1.10"): 1, ("1", "1.1"): 1}),
        ("1.0 2.000000000000000000e+00\n2 3E+00\n", NUMBERED_PATH),
        ("source,target\n0x10,16\n", {("0x10", "16"): 1}),
        ("source,target\n#python,#rust\n#rust,@bob\n", {("#python", "#rust"): 1, ("#rust", "@bob"): 1}),
        ("source,target\n#python,ann\n#rust,ann\n", {("#python", "ann"): 1, ("#rust", "ann"): 1}),
        ('source,target\n"# 1 fan",a\n', {("# 1 fan", "a"): 1}),
        ("source,target\nsource,a\na,target\n", {("a", "source"): 1, ("a", "target"): 1}),
        ("source,target\n<b>a</b>,=1+1\n=1+1,c|d\n", {("<b>a</b>", "=1+1"): 1, ("=1+1", "c|d"): 1}),
    ],
)
def test_an_id_is_a_name(read, named_edges, text, expected):
    dataset = read(text)
    assert named_edges(dataset) == expected
    assert dataset.graph.n_nodes == len({node for edge in expected for node in edge})


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffSource;Target;Weight\r\nAnn Lee;Bob;1,5\r\nBob;Zoë;2\r\n;;\r\nZoë;Ann Lee;0,25\r\n",
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n").replace("weight,", "weight"),
        CLEAN.replace("\n", "\n  \n\n"),
        CLEAN.replace("\n", "\n# a remark, with, commas\n"),
        CLEAN.replace("Zoë", "Zoe\N{COMBINING DIAERESIS}", 1).replace(" ", "\N{NO-BREAK SPACE}", 1),
        CLEAN.rstrip(),
        CLEAN + "source,target,weight\n",
        CLEAN + "#Bob,Ann Lee,9\n",
        "# " + CLEAN,
        "#" + CLEAN,
        "\n\n" + CLEAN,
        "Friends, 2024\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "Friends,,\n,,\n" + CLEAN,
        "Exported,today,noon\n\n" + CLEAN,
        '"source", "target", "weight"\n"Ann Lee", "Bob", "1.5"\n"Bob", "Zoë", "2"\n'
        '"Zoë", "Ann Lee", "0.25"\n',
        '  source target\tweight\n"Ann Lee"   Bob 1.5 \n Bob Zoë 2\nZoë "Ann Lee" 2.5e-1\n',
        "Weight,Note,TO,From\n1.5,x;y,Ann Lee,Bob\n2,x;y,Bob,Zoë\n0.25,x;y,Zoë,Ann Lee\n",
        ",one,other,weight\n0,Ann Lee,Bob,1.5\n1,Bob,Zoë,2\n2,Zoë,Ann Lee,0.25\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, named_edges, text):
    assert named_edges(read(text)) == WEIGHTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nb c\n", PATH),
        ("node_1,node_2\na,b\nb,c\n", PATH),
        ("u v\na b\nb c\n", PATH),
        ("id,node_1,node_2\n0,a,b\n1,b,c\n", PATH),
        ("node1,node2\nnode2,node3\n", {("node1", "node2"): 1, ("node2", "node3"): 1}),
        ("weight,b\nb,c\n", {("b", "weight"): 1, ("b", "c"): 1}),
        ("left right\n1 2\n2 3\n", NUMBERED_PATH),
        ("who,whom,when\n1,2,2020\n2,3,2021\n", NUMBERED_PATH),
        ("Friends\n\nleft right\n1 2\n2 3\n", NUMBERED_PATH),
        ("% sym unweighted\n%2 3\n1 2 1\n2 3 1\n", NUMBERED_PATH),
        ("1 2\n#3 4\n2\t3\n", NUMBERED_PATH),
    ],
)
def test_the_first_row_is_a_header_or_an_edge(read, named_edges, text, expected):
    assert named_edges(read(text)) == expected


def test_gephi_export_uses_the_named_columns(read, named_edges):
    text = (
        'Id,Source,Target,Type,Weight\n0,a,b,Undirected,1\n1,b,c,Undirected,3\n2,"d, inc.",a,Undirected,1\n'
    )
    assert named_edges(read(text)) == {("a", "b"): 1, ("b", "c"): 3, ("a", "d, inc."): 1}


def test_what_cleaning_changed_is_counted(read):
    dataset = read("# Nodes: 4\n# FromNodeId\tToNodeId\n10\t20\n20\t10\n20\t30\n30\t30\n30\t40\n40\t10\n")
    assert (dataset.graph.n_nodes, dataset.graph.n_edges) == (4, 4)
    assert dataset.cleaning.counts() == {"self-loops dropped": 1, "repeated edges merged": 1}
    assert read("from,to\nAnn,Bob\nann,Bob\n").cleaning.counts() == {
        "names that differ only in letter case kept apart": 1
    }


@pytest.mark.parametrize(
    ("rows", "expected", "cleaning"),
    [
        ("a,b,1\nb,a,2\na,b,4\nb,c,1", {("a", "b"): 7, ("b", "c"): 1}, {"repeated edges merged": 2}),
        (
            "a,b,2\nb,a,2\nb,c,3\nc,b,3",
            {("a", "b"): 2, ("b", "c"): 3},
            {"edges listed both ways kept once": 2},
        ),
        ("a,b,2\nb,a,2\nb,c,3\nc,b,4", {("a", "b"): 4, ("b", "c"): 7}, {"repeated edges merged": 2}),
        ("a,b,2\nb,c,0", {("a", "b"): 2}, {"edges of weight zero dropped": 1}),
    ],
)
def test_the_merge_rule(read, named_edges, rows, expected, cleaning):
    dataset = read(f"source,target,weight\n{rows}")
    assert (named_edges(dataset), dataset.cleaning.counts(), dataset.graph.n_nodes) == (expected, cleaning, 3)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1 2 5\n2 3 0,5\n", {"weight": "3"}, {(1, 2): 5, (2, 3): 0.5}),
        ("1 2 5\n2 3 -7\n", {"weight": "none"}, NUMBERED_PATH),
        ("x,y\na,b\nb,c\n", {"header": True}, PATH),
        ("a,b\nc,d\n", {"header": False}, {("a", "b"): 1, ("c", "d"): 1}),
        ("from,to\nto,be\n", {"header": False}, {("from", "to"): 1, ("be", "to"): 1}),
        ("n,x,y\n0,a,b\n1,b,c\n", {"source": "X", "target": "y"}, PATH),
        ("x,y,calls\na,b,2\nc,d,3\n", {"weight": "calls"}, {("a", "b"): 2, ("c", "d"): 3}),
        ("a knows b\nb knows c\n", {"source": "1", "target": "3", "weight": "none"}, PATH),
    ],
)
def test_options_settle_what_a_file_leaves_open(read, named_edges, text, options, expected):
    assert named_edges(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("1 2 1082040961\n2 3 1082155839\n", ["--weight 3", "--weight none"]),
        ("source,target\na,b\nc\nb,d\n", ["edges.csv, line 3"]),
        ("# remark\n\nsource,target\n# more\na,b\n\nb,c,d\n", ["line 7", "found 3"]),
        ("source,target\na,b,1\nb,c,2\n", ["line 2"]),
        ("source,target,weight\na,b,1\nb,c,-4\n", ["line 3", "--weight none"]),
        ('Title\n\nfrom,to,weight\n#no\n"a\nb",b,1\n\nb,c,heavy\n', ["line 8", "'heavy'"]),
        ("source,target,weight\na,b,\n", ["line 2", "missing"]),
        ("source,target,weight\na,b,inf\n", ["line 2", "'inf'"]),
        ("source;target;weight\na;b;1,234\nb;c;2\n", ["line 2", "'1,234'", "thousands"]),
        ("source;target;weight\na;b;1,5\nb;c;1.200\n", ["line 3", "'1.200'", "thousands"]),
        ("source,target\n", ["no edges"]),
        ("source,target", ["no edges"]),
        ("source,target\na,a\n", ["no edges"]),
        ("", ["empty"]),
        ("a\nb\n", ["one column"]),
        ("a,b\nc,d\n", ["--header", "--no-header"]),
        ("a,b\nfrom,to\nc,d\n", ["line 2", "--no-header"]),
        ("source,target\na,b\nc,\n", ["line 3", "'target' is empty"]),
        ("\t2\n2\t3\n1\t3\n", ["line 1"]),
        ("1,2\n#N/A,3\n", ["line 2", "#N/A"]),
        ('source,target\na,b\nb,"c\nc,d\nd,e\n', ["line 3", "quote"]),
        ("id,who,whom\n0,1,2\n1,2,0\n", ["--source"]),
        (",a,b,c,x\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n", ["adjacency matrix"]),
        ("source,target\nZoë,b\n".encode("cp1252"), ["line 2", "UTF-8"]),
        ("source,target\na,b\n".encode("utf-16"), ["UTF-8"]),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(refusal, text, phrases):
    message = refusal(text)
    assert all(phrase in message for phrase in phrases), message


def test_a_wrong_column_lists_the_right_ones(refusal):
    assert "'source', 'target'" in refusal("source,target\na,b\n", weight="strength")


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.petersen_graph()])
def test_the_default_edge_list_of_networkx(tmp_path, named_edges, graph):
    nx.write_edgelist(graph, tmp_path / "graph.edgelist")
    dataset = as_dataset(tmp_path / "graph.edgelist", ReadOptions())
    assert named_edges(dataset) == {(a, b): weight for a, b, weight in graph.edges(data="weight", default=1)}


def test_a_gzipped_file_goes_by_its_stem(write, named_edges):
    dataset = as_dataset(write("friends.CSV.gz", gzip.compress(CLEAN.encode())), ReadOptions())
    assert (dataset.title, named_edges(dataset)) == ("friends", WEIGHTED)


def test_an_appended_edge_changes_the_fingerprint(read):
    assert read("1 2\n2 3\n").fingerprint != read("1 2\n2 3\n1 3\n").fingerprint


@quick
@given(st.data(), st.sampled_from(["{}", "n{}"]))
def test_the_order_and_direction_of_rows_do_not_matter(read, data, spelling):
    node = st.integers(0, 4).map(spelling.format)
    rows = data.draw(st.lists(st.tuples(node, node, st.floats(0.001, 1000)), max_size=60))
    rows.append((spelling.format(0), spelling.format(11), 1.0))
    turned = [
        (b, a, w) if data.draw(st.booleans()) else (a, b, w) for a, b, w in data.draw(st.permutations(rows))
    ]
    first, second = (
        read("from,to,weight\n" + "".join(f"{a},{b},{w!r}\n" for a, b, w in each)) for each in (rows, turned)
    )
    assert first.fingerprint == second.fingerprint
    assert first.ids.tolist() == second.ids.tolist()
    assert first.graph.weights().sum() == pytest.approx(sum(w for a, b, w in rows if a != b))


@settings(quick, max_examples=300)
@given(st.lists(st.sampled_from([*'ab12,,;\t  "#%\n\n\n.-é', "source", "target", "weight"]), max_size=25))
def test_any_text_gives_a_graph_or_a_message_of_our_own(read, pieces):
    try:
        assert read("".join(pieces)).graph.n_edges > 0
    except UsageError as error:
        assert error.__cause__ is None
