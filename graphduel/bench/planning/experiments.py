"""A suite's experiments: every name and setting checked, and algorithms paired with the tasks that they fit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Generic, get_args

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.planning.data import DatasetChoice, Named, printable_name
from graphduel.bench.planning.suite import BoardSpec, Suite
from graphduel.bench.plugins.registry import C, Registration, Registry
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import Spec, parse
from graphduel.tasks.declare import Task

MAX_RUNS = 1_000_000

Chooser = Callable[[str | Path | Named], list[DatasetChoice]]


@dataclass(frozen=True, eq=False)
class Choice(Generic[C]):
    """A task or an algorithm under one set of settings."""

    label: str
    entry: Registration[C]
    settings: dict[str, Any]

    @property
    def component(self) -> C:
        return self.entry.component


@dataclass(frozen=True)
class Experiment:
    """One algorithm on one task and dataset, under any seed."""

    task: Choice[Task]
    dataset: DatasetChoice
    algorithm: Choice[Algorithm]
    board: BoardSpec

    @property
    def labels(self) -> tuple[str, str, str]:
        return self.task.label, self.dataset.label, self.algorithm.label


def list_experiments(
    suite: Suite, registry: Registry, choose_datasets: Chooser, has_own_split: bool = False
) -> list[Experiment]:
    """No data is loaded yet."""
    datasets = _distinct_datasets(suite, choose_datasets)
    experiments: dict[tuple[str, str, str], Experiment] = {}
    tasks, forms = (
        cache(lambda spec: choose_task(registry, spec, has_own_split)),
        cache(lambda spec: _forms(registry, spec)),
    )
    for board in suite.boards:
        graphs = [choice for item in board.datasets for choice in datasets[item]]
        for task in map(tasks, _specs(board.tasks)):
            fitting = [_fitting(forms(spec), task.component) for spec in _specs(board.algorithms)]
            check_size(len(experiments) + len(graphs) * len(fitting))
            for dataset, algorithm in product(graphs, filter(None, fitting)):
                experiment = Experiment(task, dataset, algorithm, board)
                experiments.setdefault(experiment.labels, experiment)
    if not experiments:
        kinds = {str(spec): forms(spec) for board in suite.boards for spec in _specs(board.algorithms)}
        names = {spec.name for board in suite.boards for spec in _specs(board.tasks)}
        raise UsageError(
            f"There is nothing to run: {', '.join(sorted(names))} takes none of "
            + ", ".join(f"{name} ({' and '.join(found)})" for name, found in kinds.items())
        )
    return list(experiments.values())


def check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise UsageError(f"The plan has {runs:,} runs or more, and the limit is {MAX_RUNS:,}. Divide it.")


def choose_task(registry: Registry, spec: Spec, has_own_split: bool = False) -> Choice[Task]:
    """The user's own split takes the place of a published one, and is then the default."""
    entry = registry.tasks.only(spec.name)
    settings, split = entry.component.resolve(spec), entry.component.settings.get("split")
    if (
        has_own_split
        and split
        and "public" in get_args(split.annotation)
        and "split" not in dict(spec.settings)
    ):
        settings["split"] = "public"
    if entry.component.check:
        try:
            entry.component.check(**settings)
        except UsageError as error:
            raise UsageError(f"{spec}: {error}") from error
    return Choice(str(spec), entry, settings)


def _specs(texts: tuple[str, ...]) -> list[Spec]:
    return [spec for text in texts for spec in parse(text)]


def _forms(registry: Registry, spec: Spec) -> dict[str, Choice[Algorithm]]:
    """The forms of an algorithm that have all the settings given."""
    forms, typed = registry.algorithms[spec.name], dict(spec.settings).keys()
    valid = {name for entry in forms.values() for name in entry.component.settings}
    for key in sorted(typed - valid):
        raise unknown(f"setting of {spec.name},", key, valid)
    able = {kind: entry for kind, entry in forms.items() if typed <= entry.component.settings.keys()}
    return {
        kind: Choice(str(spec), entry, entry.component.resolve(spec))
        for kind, entry in (able or forms).items()
    }


def _fitting(forms: dict[str, Choice[Algorithm]], task: Task) -> Choice[Algorithm] | None:
    return next((forms[kind] for kind in task.kinds if kind in forms), None)


def _distinct_datasets(suite: Suite, choose: Chooser) -> dict[object, list[DatasetChoice]]:
    """The choices of each item in the boards. Two files of one name go by their paths."""
    chosen = {
        item: choose(item)
        for item in dict.fromkeys(item for board in suite.boards for item in board.datasets)
    }
    arguments = {(choice.label, choice.argument) for choices in chosen.values() for choice in choices}
    uses = Counter(label for label, _ in arguments)
    return {
        item: [
            replace(choice, label=printable_name(choice.path))
            if uses[choice.label] > 1 and choice.path
            else choice
            for choice in choices
        ]
        for item, choices in chosen.items()
    }
