import json
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors

from graphduel.core.errors import UsageError
from graphduel.datasets.catalogue import builtin_sources, fetch, public_names
from graphduel.datasets.public.entries import entries
from graphduel.datasets.public.pickles import unpickle
from graphduel.tasks.splits.labels import split_labels

# Components, and the share of edges inside a class: a wrong order of nodes or labels changes the second.
MEASURED = {
    "acm": (717, 0.8208),
    "actor": (1, 0.2167),
    "adjnoun": (1, 0.28),
    "bat": (1, 0.4307),
    "celegans": (1, 0.446),
    "chameleon": (1, 0.2299),
    "chameleon-filtered": (1, 0.2361),
    "citeseer": (438, 0.7355),
    "bitcoin-alpha": (5, 0),
    "college-messages": (4, 0),
    "enron": (3, 0),
    "filmtrust": (3, 0),
    "gowalla": (1, 0),
    "lastfm-artists": (8, 0),
    "coauthor-cs": (1, 0.8081),
    "computers": (314, 0.7772),
    "crocodile": (1, 0),
    "photo": (136, 0.8272),
    "tolokers-table": (1, 0.5945),
    "twitch-partners": (1, 0.5582),
    "twitch-views": (1, 0),
    "cora": (78, 0.81),
    "cora-subset": (1, 0.862),
    "dblp": (1804, 0.7988),
    "dolphins": (1, 0.9623),
    "eat": (1, 0.4046),
    "email": (20, 0.3357),
    "facebook": (1, 0.8853),
    "football": (1, 0.6427),
    "gene": (96, 0.8325),
    "github": (1, 0.8453),
    "industry": (1, 0.7095),
    "lastfm": (1, 0.8739),
    "minesweeper": (1, 0.6828),
    "polblogs": (2, 0.9058),
    "polbooks": (1, 0.8413),
    "power": (1, 0),
    "router": (1, 0),
    "yeast": (1, 0),
    "pubmed": (1, 0.8024),
    "squirrel-filtered": (1, 0.2072),
    "terroristrel": (11, 0.9166),
    "tolokers": (1, 0.5945),
    "twitch-de": (1, 0.6322),
    "twitch-en": (1, 0.556),
    "uat": (3, 0.6978),
    "wiki": (45, 0.6097),
}


def test_every_source_has_its_own_name_and_a_summary():
    sources = builtin_sources()
    assert len({source.name for source in sources if source.summary}) == len(sources)


@pytest.mark.parametrize("name", public_names())
def test_a_public_graph_has_its_published_counts(make, mirror, name):
    dataset, entry = make(name), entries()[name]
    graph = dataset.graph
    assert (graph.n_nodes, graph.n_edges) == (entry.nodes, entry.edges)
    assert (dataset.n_labelled, dataset.n_classes, dataset.n_features) == (
        entry.nodes if entry.classes or entry.layout.get("is_quantity") else 0,
        entry.classes,
        entry.features,
    )
    homophily = np.equal(*dataset.labels[graph.edges()].T).mean() if entry.classes else 0
    assert (connected_components(graph.adjacency.copy())[0], round(homophily, 4)) == MEASURED[name]
    assert dataset.credit and dataset.licence and not graph.is_weighted


@pytest.mark.parametrize("name", ["cora", "citeseer", "pubmed"])
def test_planetoid_features_line_up_with_the_labels(make, mirror, name):
    dataset = make(name)
    split, words, labels = dataset.public_split, dataset.features, dataset.labels
    assert np.bincount(labels[split.train]).tolist() == [20] * dataset.n_classes
    assert (len(split.validation), len(split.test)) == (500, 1000)
    centres = np.stack(
        [words[split.train[labels[split.train] == label]].mean(axis=0) for label in range(dataset.n_classes)]
    )
    assert ((words[split.test] @ centres.T).argmax(axis=1) == labels[split.test]).mean() > 0.45


def test_citeseer_says_what_was_changed(make, mirror):
    cleaning = make("citeseer").cleaning.counts()
    assert cleaning["self-loops dropped"] == 124
    assert cleaning["unlabelled nodes put in class 0, as is customary"] == 15


def test_the_cora_subset_is_the_one_of_the_study(make, mirror):
    subset = make("cora-subset")
    assert sorted(np.bincount(subset.labels), reverse=True) == [127, 7, 6, 5, 4, 1]
    assert (subset.features != make("cora").features[subset.ids]).nnz == 0


@pytest.mark.parametrize(("name", "sizes"), [("citeseer", [3870, 227, 455]), ("pubmed", [37676, 2216, 4432])])
def test_fixed_links_partition_the_edges(make, mirror, name, sizes):
    dataset = make(name)
    links = pickle.loads(pickle.dumps(dataset.fixed_links))()
    parts = [links.train, links.validation, links.test]
    assert list(map(len, parts)) == sizes
    assert sorted(np.sort(np.vstack(parts)).tolist()) == dataset.graph.edges().tolist()
    assert links.test_hard.shape == (455, 500, 2) if name == "citeseer" else links.test_hard is None


def test_fetch_includes_the_link_split(mirror):
    assert {"ind.citeseer.graph", "heart_test_samples.npy"} <= {path.name for path in fetch("citeseer")}
    with pytest.raises(UsageError, match="Did you mean cora"):
        fetch("corra")


def test_planetoid_pickles_may_use_only_the_listed_names(write):
    with pytest.raises(UsageError, match=r"json\.loads"):
        unpickle(write("ind.cora.x", pickle.dumps(json.loads)))


def test_karate_is_unweighted_and_its_four_classes_are_marked(make):
    two, four = make("karate"), make("karate-4")
    assert (two.graph.n_edges, two.graph.is_weighted, np.bincount(two.labels).tolist()) == (
        78,
        False,
        [17, 17],
    )
    assert np.bincount(four.labels).tolist() == [13, 12, 4, 5]
    assert four.public_split.train.tolist() == [0, 4, 8, 24]
    assert four.labels_from_algorithm and not two.labels_from_algorithm


def test_les_miserables_keeps_its_names_and_weights(make, named_edges):
    expected = {
        tuple(sorted(ends)): weight for *ends, weight in nx.les_miserables_graph().edges(data="weight")
    }
    assert named_edges(make("les-miserables")) == expected


def test_digits_are_linked_to_their_nearest_neighbours(make):
    dataset, pixels = make("digits:neighbours=5"), load_digits().data
    reach = NearestNeighbors(n_neighbors=5).fit(pixels).kneighbors()[0][:, -1]
    edges = dataset.graph.edges()
    lengths = np.linalg.norm(pixels[edges[:, 0]] - pixels[edges[:, 1]], axis=1)
    assert (lengths <= reach[edges].max(axis=1) + 1e-9).all()
    assert dataset.graph.degrees.min() == 5 and dataset.edges_from_features


@pytest.mark.parametrize(
    "name", ["chameleon", "chameleon-filtered", "squirrel-filtered", "minesweeper", "tolokers"]
)
def test_each_seed_gets_the_next_of_ten_published_splits(make, mirror, name):
    dataset = make(name)
    tests = [tuple(split_labels(dataset, None, 0.2, 0.5, None, "public", seed).test) for seed in range(12)]
    assert (len(set(tests)), tests[10:]) == (10, tests[:2])


@pytest.mark.parametrize(
    ("name", "arcs"), [("college-messages", 20296), ("enron", 3007), ("bitcoin-alpha", 24186)]
)
def test_timed_graphs_have_their_published_ordered_pairs(make, mirror, name, arcs):
    rows = make(name).edges
    assert (rows.arcs.nnz, (np.diff(rows.events.time) >= 0).all()) == (arcs, True)


def test_gowalla_has_the_published_split(make, mirror):
    dataset = make("gowalla")
    split = dataset.fixed_links()
    assert (dataset.edges.n_first, len(split.train), len(split.test)) == (29858, 810128, 217242)
