"""Rounds of seeds, through the real runner."""

import threading
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import graphduel
from graphduel.algorithms.classical.label_spreading import label_spreading
from graphduel.bench.execution.executor import Finished
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.execution.schedule import Scheduler
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.request import Request, prepare
from graphduel.datasets.dataset import LabelSplit
from graphduel.datasets.generators.block_models import csbm
from graphduel.results.records import Outcome
from graphduel.results.store import Store
from graphduel.verdicts.rounds import budget_left

SCORES = """
    import numpy as np
    import graphduel

    @graphduel.task(kinds=[graphduel.Kind("score", lambda answer, n: answer)], metrics={"value": 1})
    def telling(dataset):
        return graphduel.Problem({"graph": dataset.graph}, lambda answer: {"value": answer})

    def declare(name, family):
        @graphduel.algorithm(kind="score", name=name, family=family)
        def method(graph, seed, *, mean: float = 0.6, noise: float = 0.002):
            return np.random.default_rng([seed, len(name), int(1000 * mean)]).normal(mean, noise)
        return method

    old, network = declare("old", "classical"), declare("network", "neural")
"""
CLOSE_CALL = ["old:mean=0.63,noise=0.03", "old:mean=0.2", "network"]


@pytest.fixture
def run(write, tmp_path):
    plugin = write("scores.py", SCORES)

    def run(algorithms, out="results", **options):
        options = {"tasks": "telling", "datasets": "karate", "jobs": 1, "quiet": True} | options
        return graphduel.run(algorithms=algorithms, plugins=plugin, out=tmp_path / out, **options)

    return run


def seeds(board):
    return board.results.groupby("algorithm").seed.nunique().to_dict()


def test_only_the_rows_of_an_open_duel_get_more_seeds_and_a_second_call_computes_nothing(run):
    board = run(CLOSE_CALL)
    (verdict,) = board.verdicts.itertuples()
    assert (verdict.verdict, verdict.classical, verdict.recommended) == ("classical", *[CLOSE_CALL[0]] * 2)
    assert 0 < verdict.low < verdict.gap < verdict.high
    assert seeds(board) == {CLOSE_CALL[0]: verdict.seeds, "network": verdict.seeds, "old:mean=0.2": 5}
    assert verdict.seeds in (10, 20, 40, 80)
    stored = pd.read_csv(board.out / "verdicts.csv")
    assert (list(stored), stored.gap[0]) == (list(board.verdicts), pytest.approx(verdict.gap))
    again = run(CLOSE_CALL, jobs=2)
    assert again.computed == 0
    assert again.verdicts.equals(board.verdicts)


def test_the_budget_bounds_the_later_rounds_and_the_report_says_what_is_missing(run):
    board = run(["old:noise=0.15", "network"], budget=0.02)
    later = board.results.query("seed >= 5")
    assert 0 < later.seconds.sum() + 0.01 * len(later) <= 60 * 0.02
    assert board.verdicts.verdict[0] == "undecided"
    assert board.verdicts.seeds_needed[0] > board.verdicts.seeds[0]
    assert "seeds would settle it" in repr(board).replace("\n", "")
    assert run(["old:noise=0.15", "network"], budget=0.02).computed == 0
    assert set(seeds(run(["old:noise=0.15", "network"], budget=0)).values()) == {5}


def test_a_wider_margin_needs_fewer_seeds_and_a_number_is_exact(run):
    assert set(seeds(run(CLOSE_CALL, margin=0.2)).values()) == {5}
    assert set(seeds(run(CLOSE_CALL, seeds=3)).values()) == {3}


def test_the_gate_compares_the_seeds_that_both_sides_have(run, tmp_path):
    many, few = run(CLOSE_CALL), run(CLOSE_CALL, budget=0)
    for earlier, later in ((many, few), (few, many), (many, run(CLOSE_CALL, seeds=4))):
        graphduel.check(earlier, tmp_path / "baseline.json", update=True)
        assert "passed (3 held)" in graphduel.check(later, tmp_path / "baseline.json")
    plugin = tmp_path / "scores.py"
    plugin.write_text(plugin.read_text("utf-8").replace("normal(mean,", "normal(mean - 0.03,"), "utf-8")
    with pytest.raises(AssertionError, match="3 dropped"):
        graphduel.check(run(CLOSE_CALL, budget=0), tmp_path / "baseline.json")


def test_a_method_that_turns_out_slow_waits_for_the_quick_ones(tmp_path):
    order, lock = [], threading.Lock()

    class Timed:
        def run(self, action, job, fetch, stopping):
            is_slow = "resolution" in job.settings
            with lock:
                order.append(is_slow)
            return [Finished(Outcome("ok", seconds=100.0 if is_slow else 0.1))]

    request = Request(
        Limits(60, None), tasks=["community"], datasets=["karate"], algorithms=["leiden", "random"]
    )
    with closing(Payloads()) as payloads, Store.open(tmp_path, create=True) as store:
        runs = prepare(request, payloads).plan.runs
        Scheduler(runs, payloads, RunCache(store), None, lambda *_: None).run([Timed()], meanwhile=bool)
    assert order == [True] + [False] * 5 + [True] * 4


def copy_of_label_spreading(name, family):
    @graphduel.classifier(name=name, family=family)
    def copy(graph, labels, k, seed):
        """With a random tenth of the labels left out, so that copies differ by luck alone."""
        rng = np.random.default_rng([seed, *name.encode()])
        return label_spreading(graph, np.where(rng.random(len(labels)) < 0.1, -1, labels), k)

    return copy


def with_fixed_split(seed):
    drawn, nodes = csbm(seed, n=300, p=0.06, r=0.008), np.random.default_rng(seed).permutation(300)
    return graphduel.Dataset(drawn.graph, drawn.labels, public_split=LabelSplit(*np.split(nodes, [60, 90])))


@pytest.mark.parametrize("task", ["classification", "classification:split=public"])
def test_copies_of_one_method_in_both_families_seldom_have_a_winner(task, tmp_path):
    copies = [
        copy_of_label_spreading(*names) for names in (("a", "classical"), ("b", "classical"), ("c", "neural"))
    ]
    graphs = {f"g{seed}": with_fixed_split(seed) for seed in range(20)}
    options = {"margin": 0.03, "budget": 100, "out": tmp_path, "quiet": True}
    verdicts = graphduel.run(tasks=task, datasets=graphs, algorithms=copies, **options).verdicts
    assert verdicts.verdict.isin(["classical", "neural"]).sum() <= 1
    assert verdicts.fixed_test_set.all() == ("public" in task)
    assert (verdicts.verdict == "draw").sum() + verdicts.items_needed.notna().sum() >= 18


def test_an_answer_that_two_boards_share_is_charged_to_both_and_spent_once(tmp_path, no_figures):
    options = {"datasets": "karate", "algorithms": "leiden", "seeds": 1, "jobs": 1, "quiet": True}
    graphduel.run(tasks=["community", "clustering"], out=tmp_path, **options)
    with Store.open(tmp_path) as store:
        results = store.results()
    first, second = (run.outcome for run in results.runs)
    assert first.spared_seconds == 0 < second.spared_seconds <= second.seconds
    later = replace(results, provenance=replace(results.provenance, seeds=0, budget=1))
    assert budget_left(later) == pytest.approx(
        60 - 0.02 - first.seconds - second.seconds + second.spared_seconds
    )
