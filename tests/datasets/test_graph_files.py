"""Files as other programs write them: each is read whole, or refused with its cause."""

import gzip
import io
import json
import warnings
import zipfile

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from scipy import io as scipy_io, sparse

from graphduel.core.errors import UsageError
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=12,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
VERTICES = '*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n'
GML_NODES = 'node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ]'
XML_NODES = '<node id="a"/><node id="b"/><node id="c"/>'
XML_EDGES = '<edge source="a" target="b"/><edge source="b" target="c"/>'


def graphml(body, keys="", about='edgedefault="undirected"'):
    return f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}<graph {about}>{body}</graph></graphml>'


def gexf(namespace, edges=f"<edges>{XML_EDGES}</edges>"):
    return f'<gexf xmlns="{namespace}"><graph><nodes>{XML_NODES}</nodes>{edges}</graph></gexf>'


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def matlab(**arrays):
    data = io.BytesIO()
    scipy_io.savemat(data, arrays)
    return data.getvalue()


PATH_MATRIX = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
GEXF_NAMESPACES = [
    "gexf.net/1.3",
    "www.gexf.net/1.3",
    "www.gexf.net/1.2draft",
    "www.gexf.net/1.1draft",
    "www.gephi.org/gexf",
]

# By file name: the content, then the edges as `ab` or `ab=WEIGHT` with any isolated nodes, then the options.
READ = {
    "lists.net": (VERTICES + "*Edgeslist\n1 2 3\n3 4\n", "ab ac cd"),
    "same-label.net": ('*Vertices 3\n1 "x"\n2 "y"\n3 "x"\n*Edges\n1 2\n2 3\n', "12 23"),
    "relations.net": (VERTICES + '*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n2 3\n*Arcs\n3: 3 4\n', "ab bc cd"),
    "comment.net": (VERTICES + "*Arcs\n*Edges\n1 2 2 c Red\n% later\n\n2 3 [1-5]\n", "ab=2 bc d"),
    "project.paj": (
        "*Network n\n" + VERTICES + "*Edges\n1 2\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n",
        "ab c d",
    ),
    "no-vertex-lines.net": ("*vertices 4\r\n*edges\r\n1 2\r\n2 3\r\n", "12 23 4"),
    "matrix.net": ("*Vertices 3\n*Matrix\n0 0.5 0\n0.5 0\n2.5\n0 2.5 0\n", "12=0.5 23=2.5"),
    "exponent.gml": (f"graph [ {GML_NODES} edge [ source 1 target 2 weight 2e-05 ] ]", "ab=2e-05 c"),
    "value.gml": (
        f"# note\ngraph[{GML_NODES} edge [ source 1 target 2 value 5 graphics [ w 1 ] ]]",
        "ab=5 c",
    ),
    "latin.gml": (
        'graph [ node [ id "x" label "é" ] node [ id "y" label "&#246;" ] edge [ source "x" target "y" ] ]'.encode(
            "latin-1"
        ),
        "éö",
    ),
    "nested.graphml": (
        graphml(
            f'<node id="g"><graph>{XML_NODES}{XML_EDGES}</graph></node><node id="d"/><edge source="c" target="d"/>'
        ),
        "ab bc cd",
    ),
    "undeclared.graphml": (
        graphml('<node id="d"><data key="labels">:Tree</data></node>' + XML_NODES + XML_EDGES),
        "ab bc d",
    ),
    "unnamed.graphml": (
        graphml(XML_EDGES, '<key id="weight" for="edge"><default>3</default></key>'),
        "ab=3 bc=3",
    ),
    "padded.graphml": (
        graphml(
            '<node id="d"><data key="k"> true </data></node>' + XML_EDGES, '<key id="k" attr.type="boolean"/>'
        ),
        "ab bc d",
    ),
    "graphml.xml": (graphml(XML_NODES + XML_EDGES), "ab bc"),
    "packed.graphmlz": (gzip.compress(graphml(XML_EDGES).encode()), "ab bc"),
    **{f"{index}.gexf": (gexf(f"http://{name}"), "ab bc") for index, name in enumerate(GEXF_NAMESPACES)},
    "mixed.gexf": (
        gexf(
            "any",
            '<edges><edge source="a" target="b" type="directed" weight="2"/><edge source="b" target="c"/></edges>',
        ),
        "ab=2 bc",
    ),
    "out.friends": ("% sym positive\n% 2 3 3\n1 2 4\n2 3 1\n", "12=4 23"),
    "neo4j.csv": (":START_ID,role,:END_ID,weight:float\na,x,b,2\nb,y,c,1\n", "ab=2 bc"),
    "pairs.sif": ("a pp b c\nc pd b\nd\n", "ab ac bc d"),
    "lists.adjlist": ("# made by hand\na b c\nb c\nc\nd\n", "ab ac bc d"),
    "lists.lgl": ("# a\nb 2\n# b\nc 3\n# d\n", "ab=2 bc=3 d"),
    "named.csv": (",c,a,b\na,,,2\nb,1,2,\nc,,,1\n", "ab=2 bc"),
    "columns-named.csv": ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "ab bc"),
    "bare.txt": ("0 2 0\n2 0 1\n0 1 0\n", "01=2 12"),
    "dense.mat": (matlab(A=PATH_MATRIX), "12 23"),
    "struct.mat": (matlab(Problem={"A": sparse.csc_array(PATH_MATRIX), "title": "path"}), "12 23"),
    "links.json": (
        '{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "links": [{"source": "a", "target": "b"}]}',
        "ab c",
    ),
    "positions.json": (
        '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1, "value": 2}]}',
        "ab=2",
    ),
    "edges.zip": (zipped(**{"x/edges.csv": "source,target\na,b\n", "__MACOSX/x": "", "README": ""}), "ab"),
    "book.xlsx": (
        workbook(Notes=[["hello"]], Edges=[["Ties"], [], [None, "From", "To", "Weight"], [None, 1, 2, 0.5]]),
        "12=0.5",
    ),
    "windows.csv": ("source,target\né,ö\n".encode("cp1252"), "éö", {"encoding": "cp1252"}),
    "unicode.txt": ("source\ttarget\r\né\tö\r\n".encode("utf-16"), "éö", {"encoding": "utf-16"}),
    "tree.txt": ("1 2 0.5\n2 5 1.5\n3 4 2\n", "12 25 34", {"weight": "none"}),
    "marked.gml": (f"\ufeffgraph [ {GML_NODES} edge [ source 1 target 2 ] ]", "ab c"),
    "counts.txt": ("3 2\n5 6\n6 7\n", "56 67", {"header": True}),
    "kinds.txt": ("a pp b\nb pp c\n", "ab bc", {"source": 1, "target": 3, "weight": "none"}),
}
REFUSED = {
    "by-gephi.gml": ('graph [ node [ id 1 label "Zoë" ] ]'.encode(), "line 1: .* Pass --encoding utf-8"),
    "windows.csv": (READ["windows.csv"][0], "--encoding"),
    "unicode.txt": (READ["unicode.txt"][0], "--encoding"),
    "long-ids.csv": ("source,target\n1.23457E+17,42\n42,43\n", "line 2: a spreadsheet has rounded"),
    "shorter-ids.csv": ("source;target\n41;42\n42;1,23457E+11\n", "line 3: a spreadsheet has rounded"),
    "counts.txt": (READ["counts.txt"][0], "--header if it gives the counts"),
    "kinds.txt": (READ["kinds.txt"][0], "--source 1 --target 3"),
    "row-numbers.txt": ("0 7 8\n1 8 9\n2 7 9\n", "--source 2 --target 3"),
    "incidence.csv": (",u,v,w\np,1,1,0\nq,0,1,1\nr,1,0,1\ns,0,1,0\n", "--bipartite"),
    "spaces.edgelist": ("(0, 0) (1, 0) {}\n", "names hold the separator"),
    "tuples.adjlist": ("(0, 0) (1, 0)\n", "names hold the separator"),
    "ring.graph": ("3 3\n2 3\n1 3\n1 2\n", "METIS"),
    "ring.dot": ("graph G {\na -- b;\n}\n", "DOT"),
    "dot.txt": ("digraph G {\na -> b;\n}\n", "DOT"),
    "ucinet.txt": ("DL n=3\ndata:\n", "UCINET"),
    "pajek.txt": (VERTICES, r"\.net file"),
    "past-the-end.net": (VERTICES + "*Edges\n1 5\n", "line 7: '5' is no vertex"),
    "short-matrix.net": (VERTICES + "*Matrix\n0 1 1 0\n", "4 rows of 4"),
    "huge.net": ("*Vertices 99999999999\n", "too many nodes"),
    "two.paj": (f"*Network a\n{VERTICES}*Network b\n{VERTICES}", "second network"),
    "cut.gml": (f"graph [ {GML_NODES} edge [ source 1 target 2 ]", "cut short"),
    "unknown-end.gml": (f"graph [ {GML_NODES} edge [ source 1 target 9 ] ]", "'9', which is not among"),
    "count.graphml": (graphml(XML_EDGES, about='parse.edges="3"'), "has 3 edges, but it lists 2"),
    "hyper.graphml": (graphml(XML_EDGES + "<hyperedge/>"), "hyperedges"),
    "count.gexf": (gexf("any", f'<edges count="3">{XML_EDGES}</edges>'), "has 3 edges, but it lists 2"),
    "out.short": ("% sym unweighted\n% 3 3 3\n1 2\n2 3\n", "has 3 edges, but it lists 2"),
    "two.zip": (zipped(a="1 2", b="2 3"), "holds 2 files"),
    "sheets.xlsx": (workbook(a=[[1, 2]], b=[[2, 3]]), "has the sheets 'a', 'b'"),
    "other.json": ("[1, 2]", "not node-link"),
}


def contents(dataset):
    names = dataset.ids.astype(str)
    ends = map(frozenset, names[dataset.graph.edges()].tolist())
    return set(names), dict(zip(ends, dataset.graph.weights().tolist(), strict=True))


@pytest.mark.parametrize("name", READ)
def test_a_file_is_read_whole(write, name):
    content, expected, *options = READ[name]
    with warnings.catch_warnings(action="error"):
        nodes, edges = contents(as_dataset(write(name, content), ReadOptions(**dict(*options))))
    parts = [part.partition("=") for part in expected.split()]
    assert nodes == {node for ends, *_ in parts for node in ends}
    assert edges == pytest.approx(
        {frozenset(ends): float(weight or 1) for ends, _, weight in parts if ends[1:]}
    )


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_with_its_cause(write, name):
    content, cause = REFUSED[name]
    with pytest.raises(UsageError, match=cause):
        as_dataset(write(name, content), ReadOptions(weight="none"))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("modes.net", "*Vertices 5 2\n*Edges\n1 3\n4 1\n2 4\n2 5\n", {}),
        ("matrix.net", "*Vertices 5 2\n*Matrix\n1 1 0\n0 1 1\n", {}),
        ("out.shop", "% bip unweighted\n% 4 2 3\n1 1\n1 2\n2 2\n2 3\n", {}),
        ("neo4j.csv", ":START_ID(Person),:END_ID(Film)\n1,1\n1,2\n2,2\n2,3\n", {}),
        ("ratings.csv", "userId,movieId\n1,1\n1,2\n2,2\n2,3\n", {}),
        ("incidence.csv", ",u,v,w\np,1,1,0\nq,0,1,1\n", {"bipartite": True}),
    ],
)
def test_two_kinds_of_node(write, name, content, options):
    dataset = as_dataset(write(name, content), ReadOptions(**options))
    assert (dataset.edges.n_first, dataset.graph.edges().tolist()) == (2, [[0, 2], [0, 3], [1, 3], [1, 4]])


def test_konect_states_the_direction_and_the_times(write):
    edges = as_dataset(write("out.mail", "% asym positive\n1 2  1 50\n2 3  1 70\n")).edges
    assert (edges.directed, edges.weights, edges.times.tolist()) == (True, None, [50, 70])


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.net", READ["relations.net"][0], "'relation'"),
        ("a.sif", READ["pairs.sif"][0], "'interaction'"),
        ("a.gexf", READ["mixed.gexf"][0], "Only 1 of the 2 edges have a direction"),
        ("a.txt", "a b {'colour': 'dark red', 'weight': 2}\nb c {}\n", "'colour'"),
    ],
)
def test_what_is_not_used_is_named(write, name, content, phrase):
    assert phrase in " ".join(as_dataset(write(name, content)).notes)


def test_labels_in_a_project_or_in_another_programs_table(write):
    assert as_dataset(write("a.paj", READ["project.paj"][0]), ReadOptions(labels="p")).labels.tolist() == [
        0,
        0,
        1,
        1,
    ]
    edges = write("edges.csv", "Source,Target\n0,1\n1,2\n2,3\n")
    gephi = write("gephi.csv", "Id,Label,modularity_class\n0,Åsa,0\n1,b,0\n2,c,1\n3,d,1\n".encode("cp1252"))
    typed = write("typed.csv", "key:ID,team:string,age:int\n0,x,3\n1,x,4\n2,y,5\n3,y,6\n")
    for labels in (str(gephi), f"{typed}:team:string", f"{typed}:team"):
        assert as_dataset(edges, ReadOptions(labels=labels, encoding="cp1252")).labels.tolist() == [
            0,
            0,
            1,
            1,
        ]


def test_a_header_longer_than_pythons_largest_field(read):
    names = ",".join(f"{'measurement' * 200}{column}" for column in range(70))
    rows = "".join(f"{node}" + f",{node + 0.5}" * 70 + "\n" for node in range(3))
    assert read("0 1\n1 2\n", features=f"node,{names}\n{rows}").n_features == 70


def test_objects_of_other_libraries():
    import torch
    from torch_geometric.data import Data

    path = nx.path_graph("abc")
    assert contents(as_dataset(nx.to_pandas_adjacency(path))) == contents(as_dataset(path))
    labelled = as_dataset(
        igraph.Graph.from_networkx(path), ReadOptions(labels={"c": "y", "a": "x", "b": "x"})
    )
    assert labelled.labels.tolist() == [0, 0, 1]
    transposed = torch.tensor([[0.0, 0, 0], [2, 0, 3], [0, 0, 0]]).to_sparse()
    edges = as_dataset(Data(adj_t=transposed, num_nodes=3)).edges
    assert (edges.ends.tolist(), edges.weights.tolist()) == ([[0, 1], [2, 1]], [2, 3])
    for width in (1, 4):
        data = Data(edge_index=torch.tensor([[0, 1], [1, 2]]), edge_attr=torch.rand(2, width), num_nodes=3)
        assert "'edge_attr'" in as_dataset(data).notes[0]


@st.composite
def graphs(draw, alphabet):
    names = draw(
        st.lists(st.text(alphabet, max_size=4).map("v{}w".format), min_size=3, max_size=7, unique=True)
    )
    graph = nx.DiGraph() if draw(st.booleans()) else nx.Graph()
    graph.add_nodes_from(names)
    pairs = st.tuples(*[st.integers(0, len(names) - 1)] * 2).filter(lambda pair: pair[0] != pair[1])
    for source, target in draw(st.lists(pairs, min_size=1, max_size=9, unique_by=frozenset)):
        graph.add_edge(
            names[source], names[target], weight=draw(st.sampled_from([2e-05, 1e-20, 0.5, 3, 1e15, 7e30]))
        )
    return graph


def by_igraph(kind, **options):
    def save(graph, path):
        copy = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
        with warnings.catch_warnings(action="ignore"):
            copy.write(str(path), kind, **options)

    return save


def as_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))


ODD, PLAIN = "aé中 ,;#%&<>'\"[]\\", "aé中-_."
# By file name: the writer, the letters that its names may have, and what it cannot store.
WRITERS = {
    "nx.graphml": (nx.write_graphml, ODD, ""),
    "nx.gexf": (nx.write_gexf, ODD, ""),
    "nx.gml": (nx.write_gml, ODD, ""),
    "nx.json": (as_json, ODD, ""),
    "nx.net": (nx.write_pajek, ODD.replace('"', ""), ""),
    "nx.adjlist": (nx.write_adjlist, PLAIN, "weights direction"),
    "nx.edgelist": (nx.write_edgelist, PLAIN, "isolated direction"),
    "nx.tsv": (
        lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t"),
        PLAIN + " ,",
        "isolated direction",
    ),
    "nx.csv": (lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path), ODD, "direction"),
    "igraph.graphml": (by_igraph("graphml"), ODD, ""),
    "igraph.graphmlz": (by_igraph("graphmlz"), ODD, ""),
    "igraph.gml": (by_igraph("gml"), ODD, ""),
    "igraph.net": (by_igraph("pajek"), ODD.replace("\\", ""), ""),
    "igraph.lgl": (by_igraph("lgl"), "a-_.", "direction"),
    "igraph.ncol": (by_igraph("ncol"), "a-_.", "isolated direction"),
}


@pytest.mark.parametrize("name", WRITERS)
@quick
@given(data=st.data())
def test_a_written_graph_is_read_back(tmp_path, name, data):
    save, alphabet, lost = WRITERS[name]
    graph = data.draw(graphs(alphabet))
    save(graph, tmp_path / name)
    options = {"igraph.ncol": {"weight": 3, "header": False}, "igraph.gml": {"encoding": "utf-8"}}.get(
        name, {}
    )
    dataset = as_dataset(tmp_path / name, ReadOptions(**options))
    nodes, edges = contents(dataset)
    assert nodes == set(graph) - set(nx.isolates(graph) if "isolated" in lost else ())
    weights = {
        frozenset(ends): 1 if "weights" in lost else weight for *ends, weight in graph.edges(data="weight")
    }
    assert edges == pytest.approx(weights, rel=1e-6, abs=0)
    if "direction" not in lost:
        assert dataset.edges.directed == graph.is_directed()
    if dataset.edges.directed:
        assert set(map(tuple, dataset.ids[dataset.edges.ends].tolist())) == set(graph.edges)


@pytest.mark.parametrize("name", [name for name, (content, *_) in READ.items() if isinstance(content, str)])
def test_a_damaged_file_is_read_or_refused_in_our_own_words(write, name):
    text, rng = READ[name][0], np.random.default_rng(0)
    insertions = [
        "",
        "",
        "\n",
        " ",
        '"',
        "[",
        "]",
        "*",
        ",",
        "-1",
        "0",
        "nan",
        "1e999",
        "²",
        "null",
        "{}",
        "\n*Arcs\n",
    ]
    for _ in range(30):
        at, length = rng.integers(len(text)), rng.integers(6)
        path = write(name, text[:at] + rng.choice(insertions) + text[at + length :])
        try:
            assert as_dataset(path).graph.n_edges
        except UsageError as error:
            assert name in str(error)
            assert not isinstance(error.__cause__, LookupError | TypeError | AttributeError), path.read_text()


def test_a_networkx_graph_keeps_the_defaults_of_the_file_that_it_came_from():
    network = nx.Graph(
        [(0, 1, {"weight": 5}), (1, 2)], edge_default={"weight": 2}, node_default={"team": "red"}
    )
    network.nodes[2]["team"] = "blue"
    dataset = as_dataset(network, ReadOptions(labels="team"))
    assert dataset.graph.weights().tolist() == [5, 2]
    assert [dataset.class_names[label] for label in dataset.labels] == ["red", "red", "blue"]
