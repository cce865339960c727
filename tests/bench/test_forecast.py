"""Costs that are known before a run: what is said of them, and what is skipped for them."""

import re

import numpy as np
import pandas as pd
import pytest

from graphduel.algorithms import costs
from graphduel.bench import allocation, forecast
from graphduel.bench.planning.suite import load_suite
from graphduel.bench.plugins.registry import Registry

MANY_CLASSES = "dcsbm:n=10000,k=2000,degree=10,r=0.0001,balanced=true"
GEE_HOPS = ["run", "--task", "classification", "--algorithm", "gee-hops", "--dataset"]
UNITS = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600, "MB": 1e6, "GB": 1e9}


def foreseen(text):
    found = re.search(r"take about (\S+) (\w+) with (\d+) jobs?, and (\S+) (\w+) of memory", text)
    return float(found[1]) * UNITS[found[2]], int(found[3]), float(found[4]) * UNITS[found[5]]


@pytest.fixture(autouse=True)
def reference_pace(monkeypatch):
    monkeypatch.setattr(forecast, "machine_pace", lambda: 1.0)


def test_a_law_on_a_worked_example():
    assert (
        costs.evaluate([1, 2, 1, 0.5, 0.1, 0.01, 2], np.array([3, 4, 10, 50])) == 1 + 2 * 3 * 2 * 2**2 * 1.5
    )


def test_every_method_of_the_default_run_has_a_measured_cost():
    measured = set(pd.read_csv(costs.TABLE)[["task", "algorithm"]].itertuples(index=False, name=None))
    wanted = {(board.tasks[0], name) for board in load_suite("quick").boards for name in board.algorithms}
    assert wanted <= measured
    assert {name for _, name in measured} <= set(Registry().algorithms)


def test_the_forecast_follows_the_classes_the_jobs_and_the_machines_pace(call, monkeypatch):
    few, many = (
        foreseen(call(*GEE_HOPS, graph, "--dry-run", "--jobs", 1))
        for graph in ("dcsbm:n=10000,degree=10", MANY_CLASSES)
    )
    assert many[0] > 20 * few[0]
    assert many[2] > 4e9 > 4 * few[2]
    monkeypatch.setattr(forecast, "machine_pace", lambda: 3.0)
    slower = foreseen(call(*GEE_HOPS, MANY_CLASSES, "--dry-run", "--jobs", 5))
    assert slower[0] == pytest.approx(3 / 5 * many[0], rel=0.1)


def test_there_are_no_more_jobs_than_the_memory_holds(call, monkeypatch):
    monkeypatch.setattr(allocation, "cores", lambda: 4)
    monkeypatch.setattr(allocation, "memory_bytes", lambda: 8 * 2**30)
    assert [foreseen(call(*GEE_HOPS, graph, "--dry-run"))[1] for graph in ("karate", MANY_CLASSES)] == [4, 1]


@pytest.mark.parametrize("limit", ["--memory", "--timeout"])
def test_a_run_far_past_a_limit_is_skipped_unless_its_settings_differ(call, limit):
    assert f"and {limit} allows 1" in call(*GEE_HOPS, MANY_CLASSES, limit, 1, "--seeds", 1, status=2)
    changed = [word.replace("gee-hops", "gee-hops:hops=3") for word in GEE_HOPS]
    assert "Will skip" not in call(*changed, MANY_CLASSES, limit, 1, "--dry-run")


def test_a_board_leaves_out_what_would_be_slow(call, write):
    board = f'seeds = 1\n[[board]]\ntasks = "classification"\ndatasets = ["karate", "{MANY_CLASSES}"]\n'
    suite = write("suite.toml", board + 'algorithms = "gee-hops"\nmax_seconds = { gee-hops = 5 }')
    (skip,) = re.findall("Will skip.*", call("run", suite, "--dry-run"))
    assert MANY_CLASSES in skip
    assert "Will skip" not in call("run", suite, "--dry-run", "--algorithm", "gee-hops")


def test_a_task_that_does_not_apply_costs_nothing(call):
    said = call("run", "--task", "recommendation", "--task", "regression", "--dataset", "karate", "--dry-run")
    assert "the graph has one kind of node" in said
    assert "should take" not in said
