"""From experiments to runs: one for each seed, with the key that it is stored under."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from graphduel.bench.environment import versions
from graphduel.bench.planning.data import DatasetChoice, describe, graph_arrays
from graphduel.bench.planning.experiments import Experiment
from graphduel.bench.planning.job import Job, Payloads
from graphduel.bench.plugins.sources import collect
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.results.records import AlgorithmInfo, DatasetInfo, GraphArrays, RunSpec, TaskInfo


@dataclass(frozen=True)
class PlannedRun:
    experiment: Experiment
    job: Job
    key: str
    untuned_key: str
    cost: float
    """A rough guess in seconds, to start long runs first and to weigh progress."""
    skip_reason: str
    """Why it is skipped, where that is known without a split."""

    @property
    def seed(self) -> int:
        return self.job.seeds[0]

    @property
    def spec(self) -> RunSpec:
        algorithm = self.experiment.algorithm.component
        return RunSpec(
            *self.experiment.labels, self.seed, algorithm.family, algorithm.kind, self.job.settings, self.key
        )


@dataclass
class Plan:
    runs: list[PlannedRun] = field(default_factory=list)
    tasks: dict[str, TaskInfo] = field(default_factory=dict)
    datasets: dict[str, DatasetInfo] = field(default_factory=dict)
    algorithms: dict[str, AlgorithmInfo] = field(default_factory=dict)
    graph_arrays: dict[str, GraphArrays] = field(default_factory=dict)


def make_plan(
    experiments: list[Experiment], seeds: int, device: str, threads: int, trials: int, payloads: Payloads
) -> Plan:
    """Load each graph once and put it in the payloads."""
    plan, graphs = Plan(), {}
    harness = digest(versions(), threads, collect(["graphduel.bench.execution.actions"]))
    search = digest(trials, (Path(__file__).parents[1] / "tuning.py").read_bytes())
    search_path = [str(Path.cwd()), *sys.path]
    for experiment in experiments:
        task, dataset, choice = experiment.task, experiment.dataset, experiment.algorithm
        if dataset.label not in graphs:
            graphs[dataset.label] = _load(dataset, seeds, plan, payloads)
        algorithm, info = choice.component, plan.datasets[dataset.label]
        plan.tasks[task.label] = TaskInfo(
            task.component.name, task.component.summary, task.settings, task.component.metrics
        )
        about = AlgorithmInfo(
            algorithm.name, algorithm.summary, algorithm.source, choice.entry.is_plugin, bool(algorithm.space)
        )
        plan.algorithms.setdefault(choice.label, about)
        common = replace(
            payloads.job("", task, choice), device=device if "device" in algorithm.inputs else "cpu"
        )
        context = digest(
            search_path, [side.component.location for side in (task, choice) if side.entry.is_plugin]
        )
        experiment_key, is_tuned = digest(harness, common), bool(trials and algorithm.space)
        cost = _guess_seconds(algorithm.family, info) * (1 + trials if is_tuned else 1)
        for seed, (graph_key, edges) in enumerate(graphs[dataset.label]):
            skip_reason = _skip_reason(experiment, info, edges)
            untuned_key = digest(experiment_key, graph_key, seed, skip_reason)
            # A setting that was typed is not searched, so the label tells tuned runs apart.
            key = digest(untuned_key, search, choice.label) if is_tuned else untuned_key
            job = replace(common, dataset=graph_key, seeds=(seed,), context=context)
            plan.runs.append(PlannedRun(experiment, job, key, untuned_key, cost, skip_reason))
    return plan


def _load(choice: DatasetChoice, seeds: int, plan: Plan, payloads: Payloads) -> list[tuple[str, int]]:
    """For each seed, its graph's key and number of edges."""
    graphs = []
    for seed in range(seeds if choice.varies else 1):
        dataset = choice.load(seed)
        if not dataset.graph.n_edges:
            raise UsageError(f"The dataset {choice.label} has no edges.")
        if seed == 0:
            plan.datasets[choice.label] = describe(choice, dataset)
            plan.graph_arrays[choice.label] = graph_arrays(dataset)
        else:
            plan.datasets[choice.label].hashes.append(dataset.fingerprint)
        graphs.append((payloads.add_dataset(dataset), dataset.graph.n_edges))
    return graphs if choice.varies else graphs * seeds


def _skip_reason(experiment: Experiment, info: DatasetInfo, edges: int) -> str:
    algorithm = experiment.algorithm.component
    if algorithm.inputs.get("features") and not info.features:
        return "needs features, and the graph has none"
    if algorithm.max_edges is not None and edges > algorithm.max_edges:
        return f"the graph has {edges:,} edges, above this method's limit of {algorithm.max_edges:,}"
    if experiment.max_edges is not None and edges > experiment.max_edges:
        return f"it is slow above {experiment.max_edges:,} edges; name it with --algorithm to run it anyway"
    return ""


def _guess_seconds(family: str, info: DatasetInfo) -> float:
    size = info.nodes + info.edges
    return 0.3 + size * 1e-4 if family == "neural" else 0.02 + size * 1e-5
