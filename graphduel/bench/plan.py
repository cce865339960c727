"""From cells to runs: one for each seed, with the key that it is stored under."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphduel.bench.cells import Cell
from graphduel.bench.data import DatasetChoice, describe, figure_arrays
from graphduel.bench.environment import versions
from graphduel.bench.sources import collect
from graphduel.bench.workers.job import Cargo, Job
from graphduel.core.arrays import Array
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.reports.results import AlgorithmInfo, DatasetInfo, TaskInfo


@dataclass(frozen=True)
class Planned:
    cell: Cell
    job: Job
    key: str
    untuned_key: str
    cost: float
    """A rough guess in seconds, to start long runs first and to weigh progress."""
    objection: str
    """Why it is skipped, where that is known without a split."""
    context: str
    """A hash of the folders in which its plugins look for files."""

    @property
    def seed(self) -> int:
        return self.job.seeds[0]


@dataclass
class Plan:
    runs: list[Planned] = field(default_factory=list)
    tasks: dict[str, TaskInfo] = field(default_factory=dict)
    datasets: dict[str, DatasetInfo] = field(default_factory=dict)
    algorithms: dict[str, AlgorithmInfo] = field(default_factory=dict)
    dataset_arrays: dict[str, dict[str, Array]] = field(default_factory=dict)


def make_plan(cells: list[Cell], seeds: int, device: str, threads: int, trials: int, cargo: Cargo) -> Plan:
    """Load each graph once and put it in the cargo."""
    plan, graphs = Plan(), {}
    harness = digest(versions(), threads, collect(["graphduel.bench.workers.execute"]))
    search = digest(trials, Path(__file__).with_name("tuning.py").read_bytes())
    search_path = [str(Path.cwd()), *sys.path]
    for cell in cells:
        if cell.dataset.label not in graphs:
            graphs[cell.dataset.label] = _load(cell.dataset, seeds, plan, cargo)
        _describe_sides(cell, plan)
        algorithm, info = cell.algorithm.entry.component, plan.datasets[cell.dataset.label]
        common: dict[str, Any] = {
            "task": cargo.add(cell.task.entry.parcel.fingerprint, cell.task.entry.parcel),
            "task_settings": cell.task.settings,
            "algorithm": cargo.add(cell.algorithm.entry.parcel.fingerprint, cell.algorithm.entry.parcel),
            "settings": cell.algorithm.settings,
            "device": device if "device" in algorithm.inputs else "cpu",
        }
        plugins = [side.entry for side in (cell.task, cell.algorithm) if side.entry.is_plugin]
        context = digest(search_path, [entry.component.location for entry in plugins])
        common["plugins"] = tuple(entry.parcel.fingerprint for entry in plugins)
        cell_key, is_tuned = digest(harness, common), bool(trials and algorithm.space)
        cost = _guess_seconds(algorithm.family, info) * (1 + trials * is_tuned)
        for seed, (graph_key, edges) in enumerate(graphs[cell.dataset.label]):
            objection = _objection(cell, info, edges)
            untuned_key = digest(cell_key, graph_key, seed, objection)
            # A setting that was typed is not searched, so the label tells tuned runs apart.
            key = digest(untuned_key, search, cell.algorithm.label) if is_tuned else untuned_key
            job = Job(dataset=graph_key, seeds=(seed,), **common)
            plan.runs.append(Planned(cell, job, key, untuned_key, cost, objection, context))
    return plan


def _describe_sides(cell: Cell, plan: Plan) -> None:
    task, algorithm = cell.task.entry.component, cell.algorithm.entry.component
    plan.tasks[cell.task.label] = TaskInfo(task.name, task.summary, cell.task.settings, task.metrics)
    is_plugin, is_tunable = cell.algorithm.entry.is_plugin, bool(algorithm.space)
    about = AlgorithmInfo(algorithm.name, algorithm.summary, algorithm.source, is_plugin, is_tunable)
    plan.algorithms.setdefault(cell.algorithm.label, about)


def _load(choice: DatasetChoice, seeds: int, plan: Plan, cargo: Cargo) -> list[tuple[str, int]]:
    """For each seed, its graph's key and number of edges."""
    graphs = []
    for seed in range(seeds if choice.varies else 1):
        dataset = choice.load(seed)
        if not dataset.graph.n_edges:
            raise UsageError(f"The dataset {choice.label} has no edges.")
        if seed == 0:
            plan.datasets[choice.label] = describe(choice, dataset)
            plan.dataset_arrays[choice.label] = figure_arrays(dataset)
        graphs.append((cargo.add(dataset.fingerprint, dataset), dataset.graph.n_edges))
    plan.datasets[choice.label].hashes[:] = [key for key, _ in graphs]
    return graphs if choice.varies else graphs * seeds


def _objection(cell: Cell, info: DatasetInfo, edges: int) -> str:
    algorithm = cell.algorithm.entry.component
    if algorithm.inputs.get("features") and not info.features:
        return "needs features, and the graph has none"
    if algorithm.max_edges is not None and edges > algorithm.max_edges:
        return f"the graph has {edges:,} edges, above this method's limit of {algorithm.max_edges:,}"
    if cell.max_edges is not None and edges > cell.max_edges:
        return f"it is slow above {cell.max_edges:,} edges; name it with --algorithm to run it anyway"
    return ""


def _guess_seconds(family: str, info: DatasetInfo) -> float:
    size = info.nodes + info.edges
    return 0.3 + size * 1e-4 if family == "neural" else 0.02 + size * 1e-5
