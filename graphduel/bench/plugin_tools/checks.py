"""`graphduel plugin test`: does a method cope with awkward graphs, repeat under a seed, and not leak?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.execution import actions
from graphduel.bench.execution.actions import Probe
from graphduel.bench.execution.executor import Finished
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.experiments import Choice, choose_task
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.plugin_tools.leaks import LeakCheck
from graphduel.bench.plugin_tools.probes import awkward_datasets, noise_dataset, noise_of_other_kinds
from graphduel.bench.plugins.registry import Registration, Registry
from graphduel.core.arrays import Array
from graphduel.core.settings import Spec, parse
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import Outcome

EMBEDDED = ("karate", "karate-4", "les-miserables", "digits")


@dataclass(frozen=True)
class Check:
    name: str
    faults: list[str]
    remark: str = ""


class _Broken(Exception):
    """A run failed, which ends the check that it belongs to."""


class PluginChecker:
    """Runs every probe in a worker, just as a leaderboard would."""

    def __init__(self, registry: Registry, named: Mapping[str, Dataset], limits: Limits) -> None:
        self._registry, self._payloads, self._supervisors = (
            registry,
            Payloads(),
            [Supervisor(limits, 2) for _ in range(2)],
        )
        sources = [registry.datasets.only(name).component for name in EMBEDDED]
        self._known = {
            source.name: source.make(source.resolve(Spec(source.name)), 0) for source in sources
        } | dict(named)
        self._awkward = awkward_datasets()
        # A leak needs many nodes to stand out. A repeat needs few, so that slow methods are tried too.
        self._noise, self._small_noise = (
            noise_dataset(400),
            [noise_dataset(60), *noise_of_other_kinds(60).values()],
        )
        self._other_noise = noise_of_other_kinds(400)

    def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.close()
        self._payloads.close()

    def check(
        self, entry: Registration[Algorithm], overrides: Mapping[str, Any] | None = None
    ) -> Iterator[Check]:
        algorithm = entry.component
        choice = Choice(
            algorithm.name, entry, algorithm.resolve(Spec(algorithm.name)) | dict(overrides or {})
        )
        tasks = [
            task.component.name
            for task in self._registry.tasks.all()
            if algorithm.kind in task.component.kinds
        ]
        yield self._check_awkward_graphs(tasks, choice)
        yield self._check_repeats(tasks, choice)
        yield self._check_leaks(tasks, choice)

    def _check_awkward_graphs(self, tasks: list[str], choice: Choice[Algorithm]) -> Check:
        faults: dict[str, str] = {}
        for name, dataset in self._awkward.items():
            for task in tasks:
                outcome = self._probe(choice, task, dataset).outcome
                if outcome.status not in ("ok", "skipped"):
                    faults.setdefault(outcome.message, f"{task} on a graph with {name}: {outcome.message}")
                if outcome.status in ("timeout", "memory"):
                    return Check("awkward graphs", list(faults.values()))
        return Check("awkward graphs", list(faults.values()))

    def _check_repeats(self, tasks: list[str], choice: Choice[Algorithm]) -> Check:
        name = "a seed repeats"
        for noise, task in product(self._small_noise, tasks):
            first = self._probe(choice, task, noise, 1)
            if first.outcome.status != "skipped":
                break
        else:
            return Check(name, [], f"not tried: {first.outcome.message}")
        if first.outcome.status != "ok":
            return Check(name, [f"it gives no answer on a plain random graph: {first.outcome.message}"])
        for worker, where in enumerate(("the same process", "another process")):
            again, before = self._probe(choice, task, noise, 1, worker).output, first.output
            if not (
                again
                and before
                and _same(again.answer, before.answer)
                and _same(again.prediction, before.prediction)
            ):
                advice = "Name `seed`, and draw from np.random.default_rng(seed) inside the function."
                return Check(name, [f"the same seed gave another answer in {where}. {advice}"])
        return Check(name, [])

    def _check_leaks(self, tasks: list[str], choice: Choice[Algorithm]) -> Check:
        if "truth" in choice.component.inputs:
            return Check("no leaks", [], "not tried: it names truth, so it is never ranked")

        def probe(task: str, dataset: Dataset, seed: int) -> Finished[Probe]:
            finished = self._probe(choice, task, dataset, seed)
            if finished.outcome.status not in ("ok", "skipped"):
                raise _Broken(
                    f"{task} on a graph of {dataset.graph.n_nodes:,} nodes: {finished.outcome.message}"
                )
            return finished

        try:
            leaks = LeakCheck(probe, tasks, choice.component.kind)
            faults = [*leaks.search(self._noise, self._known), *leaks.search_links(self._other_noise)]
        except _Broken as error:
            faults = [f"could not be tried. {error}"]
        return Check("no leaks", faults)

    def _probe(
        self, choice: Choice[Algorithm], task: str, dataset: Dataset, seed: int = 0, worker: int = 0
    ) -> Finished[Probe]:
        if choice.component.max_edges is not None and dataset.graph.n_edges > choice.component.max_edges:
            return Finished(Outcome("skipped", "the graph is above its limit"))
        posed = choose_task(self._registry, parse(task)[0])
        job = replace(self._payloads.job(self._payloads.add_dataset(dataset), posed, choice), seeds=(seed,))
        return self._supervisors[worker].run(actions.probe, job, self._payloads.fetch)[0]


def _same(one: Array | None, other: Array | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-6, atol=0)
