import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from graphduel.core.errors import UsageError
from graphduel.datasets.generators.bernoulli import Blocks
from graphduel.datasets.generators.stubs import match_stubs

GENERATORS = ["sbm", "dcsbm", "dcsbm:exponent=2.5", "csbm", "cluster", "lfr", "planted-roles"]


def share_within(dataset):
    return np.equal(*dataset.labels[dataset.graph.edges()].T).mean()


@pytest.mark.parametrize(("within", "between"), [(0.6, 0.2), (0.05, 0.9), (3.0, 0.0)])
def test_each_pair_is_an_edge_with_its_own_chance(within, between):
    rng = np.random.default_rng(0)
    blocks = Blocks(np.array([1, 4, 7]), rng.uniform(0, 1.5, 12))
    same = np.equal.outer(blocks.labels, blocks.labels)
    chance = np.triu(
        np.minimum(1, np.outer(blocks.propensities, blocks.propensities) * np.where(same, within, between)), 1
    )
    draws = 1000
    counts = np.zeros((12, 12))
    for _ in range(draws):
        np.add.at(counts, tuple(np.sort(blocks.draw(within, between, rng)).T), 1)
    assert (np.abs(counts / draws - chance) <= 4 * np.sqrt(chance * (1 - chance) / draws)).all()
    assert blocks.expected_edges(within, between) == pytest.approx(chance.sum())


@pytest.mark.parametrize("spec", GENERATORS)
def test_a_seed_gives_one_graph_and_numbers_say_nothing(make, spec):
    dataset = make(spec, 1)
    assert dataset.fingerprint == make(spec, 1).fingerprint != make(spec, 2).fingerprint
    numbers = np.arange(dataset.graph.n_nodes)
    for trait in (dataset.labels, dataset.graph.degrees):
        assert abs(np.corrcoef(numbers, trait)[0, 1]) < 4 / np.sqrt(len(numbers))


def test_the_defaults_are_those_of_the_encoder_embedding_paper(make):
    plain, corrected = make("sbm:r=0"), make("dcsbm:r=0.3")
    assert np.bincount(plain.labels).tolist() == [80, 160, 240, 320]
    assert plain.graph.n_edges == pytest.approx(0.15 * 95_600, rel=0.03)
    assert share_within(plain) == 1
    assert np.bincount(corrected.labels).tolist() == [200, 400, 600, 800]
    assert corrected.graph.n_edges == pytest.approx(0.3 * 0.2**2 * 1_999_000, rel=0.12)


@pytest.mark.parametrize("spec", ["sbm:k=1", "dcsbm:k=50", "dcsbm:exponent=2.05", "csbm:k=3", "lfr:mu=0.2"])
def test_the_mean_degree_can_be_set(make, spec):
    assert make(f"{spec},n=5000,degree=12").graph.degrees.mean() == pytest.approx(12, rel=0.04)


def test_a_power_law_has_hubs(make):
    even, skewed = (
        make(f"dcsbm:n=5000,degree=10{more}").graph.degrees.max() for more in ("", ",exponent=2.2")
    )
    assert skewed > 10 * even


def test_graph_and_features_both_help_in_csbm(make):
    def accuracy(points, dataset):
        return cross_val_score(LogisticRegression(), points, dataset.labels, cv=3).mean()

    dataset, blind = make("csbm"), make("csbm:signal=0")
    alone = accuracy(dataset.features, dataset)
    with_neighbours = accuracy(
        np.hstack([dataset.features, dataset.graph.adjacency @ dataset.features]), dataset
    )
    assert accuracy(blind.features, blind) < 0.42 < 0.65 < alone < with_neighbours - 0.05


@pytest.mark.parametrize("mu", [0, 0.1, 0.5, 0.9])
def test_lfr_keeps_its_mixing_and_its_bounds(make, mu):
    dataset = make(f"lfr:n=3000,mu={mu},max_degree=40,min_size=30,max_size=90")
    sizes = np.bincount(dataset.labels)
    assert 1 - share_within(dataset) == pytest.approx(mu, abs=0.02)
    assert dataset.graph.degrees.max() <= 40 and sizes.min() >= 30 and sizes.max() <= 90


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2), st.integers(0, 5)), min_size=1, max_size=40))
def test_matched_stubs_keep_every_rule(nodes):
    degrees, pools, kinds = np.array(nodes).T
    pairs = match_stubs(degrees, pools, kinds, np.random.default_rng(0))
    assert len({frozenset(pair) for pair in pairs.tolist()}) == len(pairs)
    assert np.equal(*pools[pairs].T).all() and np.not_equal(*kinds[pairs].T).all()
    assert (np.bincount(pairs.ravel(), minlength=len(nodes)) <= degrees).all()


@pytest.mark.parametrize("motif", ["house", "star", "clique"])
def test_planted_roles_are_the_classes_of_colour_refinement(make, motif):
    dataset = make(f"planted-roles:n=70,motif={motif},noise=0")
    graph = dataset.graph.to_networkx()
    nx.set_node_attributes(graph, 0, "start")
    colours = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="start", iterations=4)
    pairs = {(colours[node][-1], label) for node, label in enumerate(dataset.labels)}
    assert len(pairs) == len({colour for colour, _ in pairs}) == len(dataset.class_names)
    assert dataset.labels_are_roles and nx.is_connected(graph)


@pytest.mark.parametrize(
    ("spec", "phrase"),
    [
        ("sbm:n=1", "n must"),
        ("sbm:k=0", "k must"),
        ("sbm:n=20,k=10", "balanced"),
        ("sbm:p=1.5", "p must"),
        ("sbm:p=0,r=0", "no edges"),
        ("sbm:r=0,degree=700", "out of reach"),
        ("sbm:n=100000", "too many edges"),
        ("sbm:n=1e12,degree=2", "too many nodes"),
        ("dcsbm:degree=0", "degree must"),
        ("dcsbm:exponent=1", "exponent must"),
        ("csbm:features=2", "features must"),
        ("csbm:features=1e9", "too many feature cells"),
        ("cluster:k=0", "k must"),
        ("lfr:mu=2", "mu must"),
        ("lfr:max_degree=500", "max_size"),
        ("lfr:n=1e7,degree=100", "too many edges"),
        ("planted-roles:n=5", "n must"),
    ],
)
def test_bad_settings_are_refused(make, spec, phrase):
    with pytest.raises(UsageError, match=phrase):
        make(spec)
