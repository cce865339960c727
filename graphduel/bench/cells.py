"""The cells of a suite: every name and setting checked, and algorithms paired with the tasks they fit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from graphduel.bench.data import DatasetChoice
from graphduel.bench.registry import Entry, Registry
from graphduel.bench.suite import Board, Suite
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import Spec, parse

MAX_RUNS = 1_000_000


@dataclass(frozen=True, eq=False)
class Choice:
    """A task or an algorithm under one set of settings."""

    label: str
    entry: Entry
    settings: dict[str, Any]


@dataclass(frozen=True)
class Cell:
    task: Choice
    dataset: DatasetChoice
    algorithm: Choice
    max_edges: int | None
    """The board's limit, beside the algorithm's own."""

    @property
    def labels(self) -> tuple[str, str, str]:
        return self.task.label, self.dataset.label, self.algorithm.label


def list_cells(
    suite: Suite, registry: Registry, choose_datasets: Callable[[Any], list[DatasetChoice]]
) -> list[Cell]:
    """Check every name and setting, and pair algorithms with the tasks they fit. No data is loaded yet."""
    datasets = _distinct_datasets(suite, choose_datasets)
    cells: dict[tuple[str, str, str], Cell] = {}
    tasks, forms = cache(lambda spec: _task(registry, spec)), cache(lambda spec: _forms(registry, spec))
    for board in suite.boards:
        graphs = [choice for item in board.datasets for choice in datasets[id(item)]]
        for task in map(tasks, _specs(board, "tasks")):
            fitting = [_fitting(forms(spec), task) for spec in _specs(board, "algorithms")]
            check_size(len(cells) + len(graphs) * len(fitting))
            for dataset, algorithm in product(graphs, filter(None, fitting)):
                cell = Cell(task, dataset, algorithm, board.max_edges.get(algorithm.entry.component.name))
                cells.setdefault(cell.labels, cell)
    if not cells:
        kinds = {str(spec): forms(spec) for board in suite.boards for spec in _specs(board, "algorithms")}
        names = {spec.name for board in suite.boards for spec in _specs(board, "tasks")}
        raise UsageError(
            f"There is nothing to run: {', '.join(sorted(names))} takes none of "
            + ", ".join(f"{name} ({' and '.join(found)})" for name, found in kinds.items())
        )
    return list(cells.values())


def check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise UsageError(f"The plan has {runs:,} runs or more, and the limit is {MAX_RUNS:,}. Divide it.")


def _specs(board: Board, axis: str) -> list[Spec]:
    return [spec for text in getattr(board, axis) for spec in parse(text)]


def _task(registry: Registry, spec: Spec) -> Choice:
    entry = registry.entry("task", spec.name)
    settings = entry.component.resolve(spec)
    if entry.component.check:
        try:
            entry.component.check(**settings)
        except UsageError as error:
            raise UsageError(f"{spec}: {error}") from error
    return Choice(str(spec), entry, settings)


def _forms(registry: Registry, spec: Spec) -> dict[str, Choice]:
    """The forms of an algorithm that have all the settings given."""
    entries = registry.forms("algorithm", spec.name)
    valid = {name for entry in entries.values() for name in entry.component.settings}
    for key in (key for key, _ in spec.settings if key not in valid):
        raise unknown(f"setting of {spec.name},", key, valid)
    able = {
        kind: entry
        for kind, entry in entries.items()
        if all(key in entry.component.settings for key, _ in spec.settings)
    }
    return {
        kind: Choice(str(spec), entry, entry.component.resolve(spec))
        for kind, entry in (able or entries).items()
    }


def _fitting(forms: dict[str, Choice], task: Choice) -> Choice | None:
    return next((forms[kind] for kind in task.entry.component.kinds if kind in forms), None)


def _distinct_datasets(
    suite: Suite, choose: Callable[[Any], list[DatasetChoice]]
) -> dict[int, list[DatasetChoice]]:
    """The choices of each item in the boards, by the item's identity. Two files of one name go by their paths."""
    chosen = {id(item): choose(item) for board in suite.boards for item in board.datasets}
    arguments = {(choice.label, choice.argument) for choices in chosen.values() for choice in choices}
    uses = Counter(label for label, _ in arguments)
    return {
        item: [
            replace(choice, label=str(choice.path)) if uses[choice.label] > 1 and choice.path else choice
            for choice in choices
        ]
        for item, choices in chosen.items()
    }
