import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

import graphduel
from graphduel.datasets.catalogue import builtin_sources
from graphduel.datasets.dataset import FixedLinks, LabelSplit
from graphduel.results.store import Store
from graphduel.tasks.known_links import Links
from graphduel.tasks.splits.edges import split_edges


@graphduel.classifier(space={"hops": (0, 6), "keep": (0.01, 1.0, "log"), "way": ["sum", "mean"]})
def spreading(graph, labels, k, validation, *, hops: int = 0, keep: float = 0.5, way: str = "sum"):
    votes = known = (labels[:, None] == np.arange(k)) * 1.0
    for _ in range(hops):
        votes = known + keep * (graph.adjacency @ votes) / (1 + graph.degrees[:, None]) ** (way == "mean")
    # It knows its validation labels by heart, which must not win it a trial.
    return np.where(validation >= 0, validation, votes.argmax(axis=1))


@graphduel.link_scorer(space={"hubs": (-1.0, 1.0), "hops": [2, 3]})
def walks(graph, *, hubs: float = 0.0, hops: int = 2):
    paths = np.linalg.matrix_power(graph.adjacency.toarray(), hops) * np.outer(
        *[(1.0 + graph.degrees) ** hubs] * 2
    )
    return lambda pairs: paths[pairs[:, 0], pairs[:, 1]]


@pytest.fixture(scope="module")
def blocks():
    source = next(source for source in builtin_sources() if source.name == "sbm")
    return source.make(
        {name: setting.default for name, setting in source.settings.items()} | {"n": 300, "r": 0.02}, 0
    )


def tune(out, **plan):
    graphduel.run(**{"tune": 8, "seeds": 2, "jobs": 1, "out": out} | plan)
    with Store.open(out) as store:
        return [run.outcome for run in store.results().runs]


def without_times(outcome):
    return [(trial.settings, trial.scores) for trial in outcome.tuning.trials], outcome.tuning.chosen


def test_scrambling_the_test_answers_changes_no_chosen_setting(blocks, tmp_path):
    rng = np.random.default_rng(0)
    split = LabelSplit(*np.split(rng.permutation(300), [40, 140]))
    scrambled = blocks.labels.copy()
    scrambled[split.test] = rng.permutation(scrambled[split.test])
    node_sets = {
        "true": replace(blocks, public_split=split),
        "scrambled": replace(blocks, public_split=split, labels=scrambled),
    }
    edges = split_edges(Links(blocks.graph), 0.1, 0.1, rng)
    known = edges.train.graph.edges(), edges.validation.positives
    for name, answers in (
        ("true", (edges.test.positives, edges.test.negatives)),
        ("scrambled", (edges.test.negatives, edges.test.positives)),
    ):
        links = FixedLinks(*known, answers[0], edges.validation.negatives, answers[1])
        graph = graphduel.Graph.from_edges(np.concatenate([*known, answers[0]]), 300)
        node_sets[f"{name} links"] = graphduel.Dataset(graph, fixed_links=lambda links=links: links)
    outcomes = tune(
        tmp_path,
        tasks=["classification:split=public", "clustering", "link:split=heart"],
        datasets=node_sets,
        algorithms=[spreading, "louvain", walks],
        seeds=1,
    )
    tuned = [outcome for outcome in outcomes if outcome.tuning]
    assert [outcome.tuning.objectives for outcome in tuned[::2]] == [
        ["accuracy"],
        ["modularity"],
        ["auc", "mrr"],
    ]
    for true, wrong in zip(tuned[::2], tuned[1::2], strict=True):
        assert without_times(true) == without_times(wrong)
        assert next(iter(true.metrics.values())) > next(iter(wrong.metrics.values())) + 0.1
    assert tuned[-1].tuning.chosen in tuned[-1].tuning.front


def test_every_search_has_the_same_trials_starts_from_the_defaults_and_resumes(blocks, tmp_path):
    plan = {"tasks": "classification", "datasets": blocks, "plugins": spreading}
    plan["algorithms"] = ["spreading", "spreading:hops=2", "majority"]
    first, second, fixed, _, untunable, _ = outcomes = tune(tmp_path, **plan)
    trials = first.tuning.trials
    assert (len(trials), trials[0].settings) == (8, {"hops": 0, "keep": 0.5, "way": "sum"})
    assert trials[0].scores[0] < 0.5 < trials[first.tuning.chosen].scores[0]
    assert first.metrics["accuracy"] > 0.6
    assert trials[1].settings != second.tuning.trials[1].settings
    assert all("hops" not in trial.settings for trial in fixed.tuning.trials)
    assert untunable.tuning is None
    # As if it had been stopped just before its final runs: the same trials, to their times, must come back.
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("DELETE FROM runs WHERE key IN (SELECT key FROM plan)")
    assert [outcome.tuning for outcome in tune(tmp_path, **plan)] == [outcome.tuning for outcome in outcomes]
