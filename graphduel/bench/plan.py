"""From cells to runs: one for each seed, with the key that it is stored under."""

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
    for cell in cells:
        task, algorithm = cell.task.entry.component, cell.algorithm.entry.component
        if cell.dataset.label not in graphs:
            graphs[cell.dataset.label] = _load(cell.dataset, seeds, plan, cargo)
        protocol = digest(task.name, cell.task.settings)
        plan.tasks[cell.task.label] = TaskInfo(
            task.name, task.summary, cell.task.settings, task.metrics, protocol
        )
        about = (
            algorithm.name,
            algorithm.summary,
            algorithm.source,
            cell.algorithm.entry.is_plugin,
            bool(algorithm.space),
        )
        plan.algorithms.setdefault(cell.algorithm.label, AlgorithmInfo(*about))
        task_key, algorithm_key = (
            cargo.add(side.entry.parcel.fingerprint, side.entry.parcel)
            for side in (cell.task, cell.algorithm)
        )
        own_device = device if "device" in algorithm.inputs else "cpu"
        cell_key = digest(harness, task_key, protocol, algorithm_key, cell.algorithm.settings, own_device)
        info = plan.datasets[cell.dataset.label]
        is_tuned = bool(trials and algorithm.space)
        cost = _guess_seconds(algorithm.family, info) * (1 + trials * is_tuned)
        for seed, (graph_key, edges) in enumerate(graphs[cell.dataset.label]):
            job = Job(
                graph_key,
                task_key,
                cell.task.settings,
                algorithm_key,
                cell.algorithm.settings,
                (seed,),
                own_device,
            )
            untuned_key = digest(cell_key, graph_key, seed)
            # A setting that was typed is not searched, so the label tells tuned runs apart.
            key = digest(untuned_key, search, cell.algorithm.label) if is_tuned else untuned_key
            plan.runs.append(Planned(cell, job, key, untuned_key, cost, _objection(algorithm, info, edges)))
    return plan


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


def _objection(algorithm: Any, info: DatasetInfo, edges: int) -> str:
    if algorithm.max_edges is not None and edges > algorithm.max_edges:
        return f"the graph has {edges:,} edges, above this method's limit of {algorithm.max_edges:,}"
    return (
        "needs features, and the graph has none"
        if algorithm.inputs.get("features") and not info.features
        else ""
    )


def _guess_seconds(family: str, info: DatasetInfo) -> float:
    size = info.nodes + info.edges
    return 0.3 + size * 1e-4 if family == "neural" else 0.02 + size * 1e-5
