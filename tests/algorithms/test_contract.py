"""Every built-in, found through the registry, passes the checks of `graphduel plugin test`."""

from contextlib import closing

import pytest

from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.suite import load_suite
from graphduel.bench.plugin_tools.checks import PluginChecker
from graphduel.bench.plugins.registry import Registry

REGISTRY = Registry()
FORMS = [
    entry
    for name in REGISTRY.algorithms
    for entry in REGISTRY.algorithms[name].values()
    if not entry.is_plugin
]
# Less of the same work: these settings change how long a method runs, not what it can see.
SHORTENED = {"epochs": 10, "trees": 10, "walks": 1, "steps": 20, "hidden": 16}


@pytest.fixture(scope="module")
def checker():
    with closing(PluginChecker(REGISTRY, {}, Limits(300, None))) as opened:
        yield opened


@pytest.mark.parametrize("entry", FORMS, ids=lambda entry: f"{entry.component.name}-{entry.component.kind}")
def test_it_copes_repeats_and_does_not_leak(checker, entry):
    shortened = {name: value for name, value in SHORTENED.items() if name in entry.component.settings}
    assert [fault for check in checker.check(entry, shortened) for fault in check.faults] == []


def test_the_ci_suite_has_every_built_in():
    listed = {name.partition(":")[0] for board in load_suite("ci").boards for name in board.algorithms}
    assert listed == {entry.component.name for entry in FORMS}
