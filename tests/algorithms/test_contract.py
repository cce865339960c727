"""Every built-in, found through the registry, passes the checks of `graphduel plugin test`."""

from contextlib import closing

import pytest

from graphduel.bench.execution.executor import LoadedJob
from graphduel.bench.execution.solve import solve
from graphduel.bench.planning.job import Job, Limits
from graphduel.bench.planning.suite import load_suite
from graphduel.bench.plugin_tools.checks import PluginChecker
from graphduel.bench.plugins.registry import Registry
from graphduel.core.digest import digest
from graphduel.core.record import Record
from graphduel.core.settings import Spec
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.generators.block_models import csbm

REGISTRY = Registry()
FORMS = [
    entry
    for name in REGISTRY.algorithms
    for entry in REGISTRY.algorithms[name].values()
    if not entry.is_plugin
]
# Less of the same work: these settings change how long a method runs, not what it can see.
SHORTENED = {"epochs": 10, "trees": 10, "walks": 1, "steps": 20, "hidden": 16}
TASK_OF_KIND = {
    "classifier": "classification",
    "regressor": "regression",
    "link_scorer": "link",
    "partition": "clustering",
    "embedding": "clustering",
}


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


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize(
    "entry",
    [
        entry
        for entry in FORMS
        if "features" in entry.component.inputs and entry.component.kind in TASK_OF_KIND
    ],
    ids=lambda entry: f"{entry.component.name}-{entry.component.kind}",
)
def test_it_leaves_the_features_as_they_were_since_it_gets_no_copy(entry, is_sparse):
    algorithm, drawn = entry.component, csbm(0, n=90, p=0.2, r=0.05, features=120 if is_sparse else 8)
    features = drawn.features * (drawn.features > 1.5) if is_sparse else drawn.features
    dataset = Dataset(drawn.graph, drawn.labels, features, values=drawn.features[:, 0])
    task = REGISTRY.tasks.only(TASK_OF_KIND[algorithm.kind]).component
    changes = SHORTENED | {"normalize": False}
    settings = {name: changes.get(name, setting.default) for name, setting in algorithm.settings.items()}
    loaded = LoadedJob(Job("", "", {}, algorithm.name, settings, ()), dataset, task, algorithm, bool)
    before = digest(dataset.features)
    solve(loaded, [task.pose(dataset, task.resolve(Spec(task.name)), 0)], Record())
    assert digest(dataset.features) == before
