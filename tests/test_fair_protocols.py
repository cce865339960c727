"""Whole runs on data with a known right answer, which is mostly that there is nothing to learn."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import graphduel
from graphduel.bench.plugins.registry import Registry
from graphduel.core.seeds import seeded

pytestmark = pytest.mark.usefixtures("no_figures")

REGISTRY = Registry()
FORMS = {name: REGISTRY.algorithms[name] for name in REGISTRY.algorithms}


def shortened(name, kind):
    """Fewer epochs and trees are enough to find a leak."""
    shorter = {"epochs": 30, "trees": 20}.items()
    settings = [f"{key}={value}" for key, value in shorter if key in FORMS[name][kind].component.settings]
    return f"{name}:{','.join(settings)}".removesuffix(":")


def means(board, metric):
    assert set(board.results.status) <= {"ok", "skipped"}
    return board.results.query("metric == @metric").groupby("algorithm").value.mean()


def power_law_graph(n):
    degrees = np.minimum(2 + 2 * np.random.default_rng(0).pareto(1.5, n), 200).astype(int)
    degrees[0] += degrees.sum() % 2
    return nx.configuration_model(degrees, seed=0)


@pytest.mark.parametrize(
    ("task", "draw"),
    [
        ("link:test=0.3", lambda: nx.gnm_random_graph(8000, 10000, seed=0)),
        ("link:test=0.3,negatives=matched", lambda: nx.random_regular_graph(4, 4000, seed=0)),
        ("link:test=0.3,negatives=matched", lambda: power_law_graph(4000)),
    ],
    ids=["erdos-renyi", "regular", "power-law"],
)
def test_every_link_method_is_at_chance_on_a_random_edge_list(task, draw, tmp_path):
    scorers = [shortened(name, "link_scorer") for name, forms in FORMS.items() if "link_scorer" in forms]
    edges = pd.DataFrame(list(draw().edges()), columns=["source", "target"])
    board = graphduel.run(
        tasks=task,
        datasets=edges,
        algorithms=[*scorers, "degree", "gae:epochs=30"],
        seeds=1,
        jobs=1,
        out=tmp_path,
    )
    aucs = means(board, "auc")
    assert len(aucs) == len(scorers)  # feature-cosine has no features, and recency no times
    assert aucs[abs(aucs - 0.5) > 0.03].to_dict() == {}


def test_degrees_only_finds_what_holding_out_an_edge_gives_away(tmp_path):
    plan = {
        "tasks": "link",
        "datasets": nx.random_regular_graph(4, 2000, seed=0),
        "seeds": 1,
        "out": tmp_path,
    }
    assert means(graphduel.run(**plan, algorithms="degrees-only"), "auc").item() > 0.75


def test_community_tells_k_only_on_request_or_with_the_labels(tmp_path):
    @graphduel.partition
    def cuts(graph, k):
        return np.arange(graph.n_nodes) % k

    @graphduel.classifier
    def taught(labels, k):
        return np.arange(len(labels)) % k

    @graphduel.embedding
    def vectors(graph, seed):
        return np.random.default_rng(seed).normal(size=(graph.n_nodes, 4))

    # Five cliques, whatever the labels say. One class is too small to be among the training labels.
    labels = np.r_[7, np.arange(99) % 7]
    board = graphduel.run(
        tasks=["community", "community:k=known", "community:k=3"],
        datasets=nx.connected_caveman_graph(5, 20),
        labels=labels,
        algorithms=[cuts, taught, vectors],
        seeds=1,
        out=tmp_path,
    )
    rows = board.results.query("metric == 'communities'").set_index(["task", "algorithm"])
    assert rows.value["community"].to_dict() == {"cuts": 5, "taught": 7, "vectors": 5}
    assert rows.given["community"].to_dict() == {"cuts": "graph", "taught": "labels+k", "vectors": "graph"}
    assert set(rows.value["community:k=known"]) == {8}
    assert set(rows.value["community:k=3"]) == {3}


@pytest.mark.parametrize("name", ["gee", "gee-hops", "gee-hops-features", "gg-c", "smoothed-features", "gcn"])
def test_no_classifier_learns_a_class_that_only_validation_labels_have(name):
    method = FORMS[name]["classifier"].component
    blocks = REGISTRY.datasets.only("csbm").component.function(0, n=300, p=0.2, r=0.01, signal=5)
    part = np.arange(300) % 3
    labels = np.where((part == 0) & (blocks.labels < 2), blocks.labels, -1)
    validation = np.where(part == 1, blocks.labels, -1)
    if "seeds" in method.inputs:
        labels, validation = labels[None], validation[None]
    offered = {"graph": blocks.graph, "features": blocks.features, "labels": labels, "validation": validation}
    offered |= {"k": 3, "seed": 0, "seeds": [0], "record": graphduel.Record()}
    inputs = {key: value for key, value in offered.items() if key in method.inputs}

    def share_found(**settings):
        with seeded(0):
            classes = np.reshape(method(**inputs, **settings), (300, -1)).argmax(axis=1)
        return np.mean(classes[blocks.labels == 2] == 2)

    assert share_found() < 0.1
    if "fit_on" in method.settings:
        assert share_found(fit_on="train+validation") > 0.3


def test_a_tables_score_depends_on_neither_its_number_of_dummies_nor_its_units(tmp_path):
    rng = np.random.default_rng(0)
    age, income = rng.normal(40, 10, 1000), rng.normal(50_000, 15_000, 1000)
    plain = graphduel.Dataset(graphduel.Graph.from_edges(rng.integers(1000, size=(300, 2)), 1000), age > 40)
    tables = {
        str(dummies): replace(
            plain, features=np.c_[age, income, np.eye(dummies)[rng.integers(dummies, size=1000)]]
        )
        for dummies in (20, 30, 150)
    }
    board = graphduel.run(
        tasks="classification:labelled=0.6",
        datasets=tables,
        algorithms=["logistic-features", "mlp"],
        seeds=1,
        out=tmp_path,
    )
    assert board.results.query("metric == 'accuracy'").value.min() > 0.9


def test_huge_sparse_features_score_as_ordinary_ones(tmp_path):
    words = np.random.default_rng(0).random((34, 40)) < 0.05
    club = graphduel.Dataset(graphduel.Graph.from_edges(list(nx.karate_club_graph().edges), 34))
    sets = {str(scale): replace(club, features=words * scale) for scale in (1, 1e30, 1e-60, 1e200)}
    board = graphduel.run(tasks="link", datasets=sets, algorithms="gcn-dot:epochs=10", seeds=1, out=tmp_path)
    scores = board.results.query("metric == 'mrr'").value
    assert (len(scores), scores.nunique()) == (4, 1)
