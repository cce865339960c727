"""What a call asks for, from the command line or from Python, and the plan that follows from it."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from graphduel.bench.cells import check_size, list_cells
from graphduel.bench.data import Named, Reading, choose_datasets
from graphduel.bench.dependencies import content_hash
from graphduel.bench.environment import hardware, versions
from graphduel.bench.plan import Plan, make_plan
from graphduel.bench.registry import Registry
from graphduel.bench.suite import Suite, load_suite
from graphduel.bench.workers.job import Cargo, Limits
from graphduel.core.component import Component
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import parse, require
from graphduel.reports.results import Provenance

DEVICES = ("cpu", "cuda")


@dataclass(frozen=True)
class Request:
    limits: Limits
    suite: str | Path = "quick"
    tasks: list[Any] = field(default_factory=list)
    datasets: list[Any] = field(default_factory=list)
    algorithms: list[Any] = field(default_factory=list)
    plugins: list[Any] = field(default_factory=list)
    seeds: int | None = None
    reading: Reading = field(default_factory=Reading)
    tune: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        counts = {"seeds": 1 if self.seeds is None else self.seeds, "threads": self.limits.threads}
        for name, count in counts.items():
            require(
                isinstance(count, int) and count >= 1,
                f"--{name} must be a whole number of at least 1, not {count}.",
            )
        require(
            isinstance(self.tune, int) and self.tune >= 0, f"--tune is a number of trials, not {self.tune}."
        )
        for name, limit in (("timeout", self.limits.seconds), ("memory", self.limits.gigabytes)):
            require(
                limit is None or (limit > 0 and not math.isnan(limit)),
                f"--{name} must be above 0, not {limit}.",
            )
        require(
            isinstance(self.suite, str | Path), "The first argument is a suite. Give a graph as datasets=."
        )
        if self.device not in DEVICES:
            raise unknown("device", self.device, DEVICES)

    def origin(self) -> dict[str, Any]:
        """Where its data is, as plain values."""
        tables = {"labels": self.reading.labels, "features": self.reading.features}
        named = [*self.tasks, *self.datasets, *self.algorithms, *self.plugins, *tables.values()]
        if not all(isinstance(item, str | Path | None) for item in named):
            return {"has_objects": True}
        return {name: table and str(table) for name, table in tables.items()} | {
            "has_objects": False,
            "folder": str(Path.cwd()),
            "suite": str(self.suite),
            "datasets": list(map(str, self.datasets)),
            "options": asdict(self.reading.options),
        }


@dataclass(frozen=True)
class Prepared:
    suite: Suite
    plan: Plan
    provenance: Provenance
    left_out: list[str]
    """Algorithms that were asked for and fit none of the tasks."""


def prepare(request: Request, cargo: Cargo, only_dataset: str | None = None) -> Prepared:
    """Check every name and setting, and only then load the data."""
    suite = load_suite(request.suite)
    registry = Registry(request.plugins)
    tasks, algorithms = (
        _names(request.tasks, "task", registry),
        _names(request.algorithms, "algorithm", registry),
    )
    if tasks:
        suite = suite.with_tasks(tasks)
    if request.datasets:
        suite = suite.with_each_board(datasets=tuple(_named_datasets(request.datasets, registry)))
    brought = [entry.component.name for entry in registry.brought if entry.component.axis == "algorithm"]
    suite = (
        suite.with_each_board(algorithms=tuple(algorithms), max_edges={})
        if algorithms
        else suite.joined_by(brought)
    )
    folder = None if request.datasets else suite.folder
    cells = list_cells(suite, registry, lambda item: choose_datasets(item, registry, request.reading, folder))
    request.reading.require_use(cell.dataset for cell in cells)
    cells = [cell for cell in cells if only_dataset in (None, cell.dataset.label)]
    seeds = request.seeds or suite.seeds
    check_size(len(cells) * seeds * (1 + request.tune))
    plan = make_plan(cells, seeds, request.device, request.limits.threads, request.tune, cargo)
    parcels = {side.entry: side.entry.parcel for cell in cells for side in (cell.task, cell.algorithm)}
    sources = {path for entry, parcel in parcels.items() if entry.is_plugin for path in parcel.paths}
    provenance = Provenance(
        command=_command(request, tasks, algorithms, seeds),
        suite=suite.name,
        seeds=seeds,
        tune=request.tune,
        device=request.device,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions(),
        hardware=hardware(),
        plugins=[str(plugin) for plugin in request.plugins if isinstance(plugin, str | Path)],
        code=sorted({parcel.code for parcel in parcels.values()}),
        plugin_sources={str(path): content_hash(path) for path in sorted({*sources, *registry.files})},
    )
    asked = [str(spec) for text in algorithms or brought for spec in parse(text)]
    return Prepared(suite, plan, provenance, [label for label in asked if label not in plan.algorithms])


def _names(items: list[Any], axis: str, registry: Registry) -> list[str]:
    for item in items:
        if isinstance(item, Component) and item.axis == axis:
            registry.adopt(item)
        elif not isinstance(item, str):
            raise UsageError(f"{item!r} is not a name or a decorated {axis}. See graphduel's decorators.")
    return [item if isinstance(item, str) else item.name for item in items]


def _named_datasets(items: list[Any], registry: Registry) -> list[Any]:
    named: list[Any] = []
    unnamed = 0
    for item in items:
        if isinstance(item, Component):
            named += _names([item], "dataset", registry)
        elif isinstance(item, str | Path):
            named.append(item)
        elif isinstance(item, Mapping):
            named += [Named(str(name), data) for name, data in item.items()]
        else:
            unnamed += 1
            named.append(Named("graph" if unnamed == 1 else f"graph-{unnamed}", item))
    return named


def _command(request: Request, tasks: list[str], algorithms: list[str], seeds: int) -> str:
    """The command that asks for the same. Objects passed in Python have no place in it."""
    words = ["graphduel", "run", str(request.suite)]
    lists = {"task": tasks, "dataset": request.datasets, "algorithm": algorithms, "plugin": request.plugins}
    for option, items in lists.items():
        words += [
            word for item in items if isinstance(item, str | Path) for word in (f"--{option}", str(item))
        ]
    words += [*request.reading.arguments(), "--seeds", str(seeds)]
    for option, value, default in (
        ("tune", request.tune, 0),
        ("device", request.device, "cpu"),
        ("threads", request.limits.threads, 1),
    ):
        if value != default:
            words += [f"--{option}", str(value)]
    return shlex.join(words)
