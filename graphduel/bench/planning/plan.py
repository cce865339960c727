"""From experiments to runs: one for each seed, with the key that it is stored under."""

import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from graphduel.algorithms.costs import Cost, guessed_cost, measured_cost
from graphduel.bench.environment import versions
from graphduel.bench.planning.data import DatasetChoice, describe, graph_arrays
from graphduel.bench.planning.experiments import Experiment
from graphduel.bench.planning.job import Job, Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.skips import skip_reason, too_costly, unsuited
from graphduel.bench.plugins.sources import collect
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.core.grouping import grouped
from graphduel.results.records import AlgorithmInfo, DatasetInfo, GraphArrays, Names, RunSpec, TaskInfo

LEAST_SECONDS = 0.005


@dataclass(frozen=True)
class PlannedRun:
    experiment: Experiment
    job: Job
    key: str
    untuned_key: str
    cost: float
    """The seconds that it is expected to take, tuning included."""
    megabytes: float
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


class Plan:
    """The runs of the experiments so far. Each graph is loaded once, and put in the payloads."""

    def __init__(
        self, experiments: list[Experiment], device: str, limits: Limits, trials: int, payloads: Payloads
    ) -> None:
        self.runs: list[PlannedRun] = []
        self.tasks: dict[str, TaskInfo] = {}
        self.datasets: dict[str, DatasetInfo] = {}
        self.algorithms: dict[str, AlgorithmInfo] = {}
        self.graph_arrays: dict[str, GraphArrays] = {}
        self._experiments = {experiment.labels: experiment for experiment in experiments}
        self._device, self._limits, self._trials, self._payloads = device, limits, trials, payloads
        self._tasks_on = {
            label: {each.task for each in own}
            for label, own in grouped(experiments, lambda each: each.dataset.label).items()
        }
        self._unsuited: dict[tuple[str, str], str] = {}
        self._seeds: Counter[Names] = Counter()
        self._graphs: dict[tuple[str, int], tuple[str, int]] = {}
        self._harness = digest(versions(), limits.threads, collect(["graphduel.bench.execution.actions"]))
        self._search = digest(trials, (Path(__file__).parents[1] / "tuning.py").read_bytes())
        self._search_path = [str(Path.cwd()), *sys.path]

    def extend(self, names: Names, seeds: int, seconds: float | None = None) -> list[PlannedRun]:
        """Bring one experiment up to this many seeds, and return the new runs. `seconds` is what a seed has cost."""
        experiment = self._experiments[names]
        task, choice, algorithm = experiment.task, experiment.algorithm, experiment.algorithm.component
        graphs = {seed: self._graph(experiment.dataset, seed) for seed in range(self._seeds[names], seeds)}
        self._describe(experiment)
        common = replace(
            self._payloads.job("", task, choice),
            device=self._device if "device" in algorithm.inputs else "cpu",
        )
        context = digest(
            self._search_path, [side.component.location for side in (task, choice) if side.entry.is_plugin]
        )
        experiment_key, is_tuned = digest(self._harness, common), bool(self._trials and algorithm.space)
        info, runs = self.datasets[experiment.dataset.label], []
        expected, past_limit = self._cost(experiment, info, common.device)
        cost = seconds or max(expected.seconds, LEAST_SECONDS) * (1 + self._trials if is_tuned else 1)
        for seed, (graph_key, edges) in graphs.items():
            reason = self._unsuited[names[:2]] or skip_reason(experiment, info, edges) or past_limit
            untuned_key = digest(experiment_key, graph_key, seed, reason)
            # A setting that was typed is not searched, so the label tells tuned runs apart.
            key = digest(untuned_key, self._search, choice.label) if is_tuned else untuned_key
            job = replace(common, dataset=graph_key, seeds=(seed,), context=context)
            runs.append(PlannedRun(experiment, job, key, untuned_key, cost, expected.megabytes, reason))
        self._seeds[names] += len(runs)
        self.runs += runs
        return runs

    def _cost(self, experiment: Experiment, info: DatasetInfo, device: str) -> tuple[Cost, str]:
        """And why that is too much, if it is. A guess skips nothing, and nor does a cost under other settings."""
        choice = experiment.algorithm
        names = experiment.task.component.name, choice.component.name
        if info.classes > (choice.component.max_classes or info.classes):
            return Cost(0, 0), ""
        if choice.entry.is_plugin or not (cost := measured_cost(*names, info)):
            return guessed_cost(*names, choice.component.family, info), ""
        is_as_measured = choice.label == choice.component.name and device == "cpu"
        return cost, too_costly(experiment, cost, self._limits) if is_as_measured else ""

    def _describe(self, experiment: Experiment) -> None:
        task, algorithm = experiment.task.component, experiment.algorithm.component
        self.tasks[experiment.task.label] = TaskInfo(
            task.name, task.summary, experiment.task.settings, task.metrics, task.recommend_without
        )
        is_plugin = experiment.algorithm.entry.is_plugin
        about = AlgorithmInfo(
            algorithm.name, algorithm.summary, algorithm.source, is_plugin, bool(algorithm.space)
        )
        self.algorithms.setdefault(experiment.algorithm.label, about)

    def _graph(self, choice: DatasetChoice, seed: int) -> tuple[str, int]:
        """The key of the seed's graph, and its number of edges."""
        seed = seed if choice.varies else 0
        if (choice.label, seed) not in self._graphs:
            dataset = choice.load(seed)
            if not dataset.graph.n_edges:
                raise UsageError(f"The dataset {choice.label} has no edges.")
            if seed == 0:
                self.datasets[choice.label] = describe(choice, dataset)
                self.graph_arrays[choice.label] = graph_arrays(dataset)
                for task in self._tasks_on[choice.label]:
                    self._unsuited[task.label, choice.label] = unsuited(task, dataset)
            else:
                self.datasets[choice.label].hashes.append(dataset.fingerprint)
            self._graphs[choice.label, seed] = self._payloads.add_dataset(dataset), dataset.graph.n_edges
        return self._graphs[choice.label, seed]
