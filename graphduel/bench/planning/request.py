"""What a call asks for, from the command line or from Python, and the plan that follows from it."""

import math
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from graphduel.bench.environment import hardware, versions
from graphduel.bench.planning.data import Named, choose_datasets, require_use
from graphduel.bench.planning.experiments import check_size, list_experiments
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.plan import Plan
from graphduel.bench.planning.suite import load_suite
from graphduel.bench.plugins.dependencies import content_hash
from graphduel.bench.plugins.registry import Registry
from graphduel.core.component import Component
from graphduel.core.defaults import AUTO, MARGIN
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of, parse, require
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.results.records import Origin, PlanInfo, Provenance
from graphduel.verdicts.matchups import ROUNDS

DEVICES = ("cpu", "cuda")


@dataclass(frozen=True)
class Request:
    limits: Limits
    suite: str | Path = "quick"
    tasks: Sequence[object] = ()
    datasets: Sequence[object] = ()
    algorithms: Sequence[object] = ()
    plugins: Sequence[object] = ()
    seeds: int | str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    tune: int = 0
    device: str = "cpu"
    margin: float = MARGIN
    budget: float | None = None

    def __post_init__(self) -> None:
        require(
            self.seeds in (None, AUTO) or _is_count(self.seeds),
            f"--seeds must be auto or a whole number of at least 1, not {self.seeds}.",
        )
        require(
            _is_count(self.limits.threads),
            f"--threads must be a whole number of at least 1, not {self.limits.threads}.",
        )
        require(
            isinstance(self.margin, int | float) and 0 < self.margin < math.inf,
            f"--margin is the least gap that matters, above 0, not {self.margin}.",
        )
        require(
            self.budget is None or (isinstance(self.budget, int | float) and self.budget >= 0),
            f"--budget is a number of minutes, of at least 0, not {self.budget}.",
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
        names = (name_of(task) for task in self.tasks if isinstance(task, str))
        object.__setattr__(self, "options", self.options.for_tasks(names))

    def origin(self) -> Origin:
        options = {
            name: str(value) if isinstance(value, Path) else value
            for name, value in vars(self.options).items()
            if value is not None
        }
        named = [*self.tasks, *self.datasets, *self.algorithms, *self.plugins, *options.values()]
        if not all(isinstance(item, str | Path | int | float) for item in named):
            return Origin(has_objects=True)
        return Origin(False, str(Path.cwd()), str(self.suite), list(map(str, self.datasets)), options)


@dataclass(frozen=True)
class Prepared:
    plan: Plan
    info: PlanInfo
    left_out: list[str]
    """Algorithms that were asked for and fit none of the tasks."""


def prepare(request: Request, payloads: Payloads, only_dataset: str | None = None) -> Prepared:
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
    registry.check_algorithms()
    from_plugins = [entry.component.name for entry in registry.plugin_algorithms]
    suite = (
        suite.with_each_board(
            algorithms=tuple(algorithms), max_edges={}, max_seconds={}, only_with_features=()
        )
        if algorithms
        else suite.joined_by(from_plugins)
    )
    folder = None if request.datasets else suite.folder
    experiments = list_experiments(
        suite,
        registry,
        lambda item: choose_datasets(item, registry, request.options, folder),
        has_own_split=request.options.split is not None and not means_none(request.options.split),
    )
    require_use(request.options, (each.dataset for each in experiments))
    experiments = [each for each in experiments if only_dataset in (None, each.dataset.label)]
    is_auto = (request.seeds or suite.seeds) == AUTO
    require(
        is_auto or request.budget is None,
        "--budget bounds the later rounds of seeds, so it needs --seeds auto.",
    )
    seeds = ROUNDS[0] if is_auto else int(request.seeds or suite.seeds)
    check_size(len(experiments) * seeds * (1 + request.tune))
    plan = Plan(experiments, request.device, request.limits, request.tune, payloads)
    for experiment in experiments:
        plan.extend(experiment.labels, seeds)
    used = {side.entry for each in experiments for side in (each.task, each.algorithm)}
    sources = {path for entry in used if entry.is_plugin for path in entry.packed.paths}
    provenance = Provenance(
        command="",
        suite=str(request.suite),
        seeds=seeds,
        tune=request.tune,
        device=request.device,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions(),
        hardware=hardware(),
        plugins=_paths(request.plugins),
        code=sorted({entry.packed.code for entry in used}),
        plugin_sources={str(path): content_hash(path) for path in sorted({*sources, *registry.files})},
        threads=request.limits.threads,
        auto_seeds=is_auto,
        margin=request.margin,
        budget=request.budget,
        timeout=request.limits.seconds,
        memory=request.limits.gigabytes,
    )
    data = [
        word for name in _paths(request.datasets) for word in ("--dataset", name)
    ] + request.options.arguments()
    provenance = replace(
        provenance, command=provenance.command_for(tasks, shlex.join(data), algorithms), suite=suite.name
    )
    info = PlanInfo(
        plan.tasks, plan.datasets, plan.algorithms, list(suite.published), provenance, request.origin()
    )
    asked = [str(spec) for text in algorithms or from_plugins for spec in parse(text)]
    return Prepared(plan, info, [label for label in asked if label not in plan.algorithms])


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value >= 1


def _paths(items: Sequence[object]) -> list[str]:
    """Names and paths. Objects passed in Python have no place in a command."""
    return [str(item) for item in items if isinstance(item, str | Path)]


def _names(items: Sequence[object], axis: str, registry: Registry) -> list[str]:
    for item in items:
        if isinstance(item, Component) and item.axis == axis:
            registry.adopt(item)
        elif not isinstance(item, str):
            raise UsageError(f"{item!r} is not a name or a decorated {axis}. See graphduel's decorators.")
    return [item.name if isinstance(item, Component) else str(item) for item in items]


def _named_datasets(items: Sequence[object], registry: Registry) -> list[str | Path | Named]:
    named: list[str | Path | Named] = []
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
