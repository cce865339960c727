import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse
from sklearn.metrics import ndcg_score

import graphduel
from graphduel.bench.plugins.registry import Registry
from graphduel.datasets.generators.interactions import tastes
from graphduel.tasks.known_links import Links
from graphduel.tasks.scoring import top_items as module
from graphduel.tasks.scoring.top_items import list_metrics, top_items
from graphduel.tasks.splits.interactions import split_each_user

RECOMMENDERS = [name for name, forms in Registry().algorithms.items() if "recommender" in forms]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from([3, 1000]))
def test_the_top_items_are_those_of_a_full_sort(seed, count, levels):
    rng = np.random.default_rng(seed)
    scores, known, offered = (
        rng.integers(levels, size=(7, 10)) * 1.0,
        rng.random((7, 10)) < 0.3,
        rng.random(10) < 0.8,
    )
    items, found = top_items(scores.__getitem__, np.arange(7), sparse.csr_array(known), count, offered)
    for user in range(7):
        listed = items[user][items[user] >= 0]
        assert (offered & ~known[user])[listed].all() and len(set(listed)) == len(listed)
        assert (
            scores[user, listed].tolist()
            == sorted(scores[user, offered & ~known[user]], reverse=True)[:count]
        )
        assert found[user, : len(listed)].tolist() == scores[user, listed].tolist()


def test_users_are_ranked_in_blocks(monkeypatch):
    monkeypatch.setattr(module, "BLOCK_CELLS", 30)
    sizes = []
    top_items(
        lambda users: sizes.append(len(users)) or np.zeros((len(users), 10)),
        np.arange(7),
        sparse.csr_array((7, 10)),
        2,
    )
    assert sizes == [3, 3, 1]


def test_the_metrics_are_scikit_learns_and_a_count():
    rng, users = np.random.default_rng(0), np.arange(30)
    scores, relevant = (
        rng.random((30, 90)),
        (rng.random((30, 90)) < rng.random((30, 1)) / 2) | np.eye(30, 90, dtype=bool),
    )
    items, _ = top_items(scores.__getitem__, users, sparse.csr_array((30, 90)), 20)
    found = list_metrics(items, users, sparse.csr_array(relevant))
    assert found["ndcg@20"].mean() == pytest.approx(ndcg_score(relevant, scores, k=20))
    assert found["recall@20"] == pytest.approx(
        np.take_along_axis(relevant, np.argsort(-scores)[:, :20], 1).sum(1) / relevant.sum(1)
    )


def test_each_user_keeps_an_item_and_the_shares_hold():
    links = Links.of(tastes(0, users=2000, rows=30_000))
    parts = split_each_user(links, 0.1, 0.1, np.random.default_rng(0))
    assert (parts.train.among[:2000] == links.among[:2000]).all()
    assert [len(part) / links.graph.n_edges for part in (parts.validation, parts.test)] == pytest.approx(
        [0.1, 0.1], abs=0.005
    )
    assert parts.train.graph.n_edges + len(parts.validation) + len(parts.test) == links.graph.n_edges


def test_every_recommender_learns_tastes_and_none_learns_from_noise(tmp_path):
    @graphduel.recommender
    def least_popular(interactions):
        return lambda users: np.tile(-interactions.sum(axis=0), (len(users), 1))

    # So sparse that many items occur once, which must not give them away.
    noise = tastes(0, users=1500, items=3000, rows=7000, signal=0)
    methods = [
        *(f"{name}:epochs=60" if name == "lightgcn" else name for name in RECOMMENDERS),
        "spectral",
        least_popular,
    ]
    board = graphduel.run(
        tasks="recommendation:test=0.3",
        datasets={"real": tastes(0), "noise": noise},
        algorithms=methods,
        seeds=1,
        out=tmp_path,
    )
    recall = board.results.query("metric == 'recall@20'").set_index(["dataset", "algorithm"]).value
    assert len(recall["noise"]) == len(methods)
    assert recall["noise"].max() < 0.025
    assert (
        recall["real"].drop(["popularity", "random", "least-popular", "spectral"]).min()
        > 1.5 * recall["real"]["popularity"]
    )


@pytest.mark.usefixtures("no_figures")
def test_a_file_of_ratings_gets_recommendation_in_place_of_link_and_exports_own_ids(call, tmp_path):
    drawn = tastes(0, users=80, items=60, rows=1200)
    rows = pd.DataFrame(drawn.ids[drawn.edges.ends] + 1, columns=["userId", "movieId"])
    rows.to_csv("ratings.csv", index=False)
    call(
        "run",
        "--dataset",
        "ratings.csv",
        "--algorithm",
        "ease",
        "--algorithm",
        "jaccard",
        "--seeds",
        "2",
        "--jobs",
        "1",
    )
    results = pd.read_csv("results/results.csv").set_index("task")
    assert set(results.status["recommendation"]) == {"ok"}
    assert set(results.status["link"]) == {"skipped"}
    call("export", "results", "--task", "recommendation", "--top", "3", "--to", "top.csv")
    top = pd.read_csv("top.csv")
    assert top.source.value_counts().to_dict() == dict.fromkeys(set(rows.userId), 3)
    assert set(top.target) <= set(rows.movieId)
    assert not set(zip(top.source, top.target, strict=True)) & set(map(tuple, rows.to_numpy()))
    call("export", "results", "--task", "recommendation", "--held-out", "--to", "test.csv")
    users = pd.read_csv("test.csv").groupby("source")
    stored = results.query("metric == 'recall@20' and seed == 0").value.item()
    assert (users.relevant.sum() / users.test_items.first()).mean() == pytest.approx(stored)
