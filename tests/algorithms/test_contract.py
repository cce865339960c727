"""Every built-in, found through the registry, passes the checks of `graphduel plugin test`."""

import pytest

from graphduel.bench.plugins.contract import Examiner
from graphduel.bench.registry import Registry
from graphduel.bench.suite import load_suite
from graphduel.bench.workers.job import Limits

REGISTRY = Registry()
FORMS = [
    entry
    for name in REGISTRY.names("algorithm")
    for entry in REGISTRY.forms("algorithm", name).values()
    if not entry.is_plugin
]
# Less of the same work: these settings change how long a method runs, not what it can see.
SHORTENED = {"epochs": 10, "trees": 10, "walks": 1, "steps": 20, "hidden": 16}


@pytest.fixture(scope="module")
def examiner():
    with Examiner.open(REGISTRY, {}, Limits(300, None)) as opened:
        yield opened


@pytest.mark.parametrize("entry", FORMS, ids=lambda entry: f"{entry.component.name}-{entry.component.kind}")
def test_it_copes_repeats_and_does_not_leak(examiner, entry):
    shortened = {name: value for name, value in SHORTENED.items() if name in entry.component.settings}
    assert [fault for check in examiner.examine(entry, shortened) for fault in check.faults] == []


def test_the_ci_suite_has_every_built_in():
    listed = {name.partition(":")[0] for board in load_suite("ci").boards for name in board.algorithms}
    assert listed == {entry.component.name for entry in FORMS}
