"""`graphduel plugin test`: does a method cope with awkward graphs, repeat under a seed, and not leak?"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphduel.bench.plugins.leaks import LeakHunt, Probe
from graphduel.bench.plugins.probes import awkward_datasets, noise_dataset
from graphduel.bench.registry import Entry, Registry
from graphduel.bench.workers.job import Cargo, Finished, Job, Limits
from graphduel.bench.workers.sandbox import Sandbox
from graphduel.core.settings import Spec, parse
from graphduel.datasets.dataset import Dataset
from graphduel.reports.results import Outcome

EMBEDDED = ("karate", "karate-4", "les-miserables", "digits")


@dataclass(frozen=True)
class Check:
    name: str
    faults: list[str]
    remark: str = ""


class _Broken(Exception):
    """A run failed, which ends the check that it belongs to."""


class Examiner:
    """Runs every probe in a worker, just as a leaderboard would."""

    def __init__(
        self,
        registry: Registry,
        named: Mapping[str, Dataset],
        cargo: Cargo,
        sandboxes: tuple[Sandbox, Sandbox],
    ) -> None:
        self._registry, self._cargo, self._sandboxes = registry, cargo, sandboxes
        sources = [registry.entry("dataset", name).component for name in EMBEDDED]
        self._known = {
            source.name: source.make(source.resolve(Spec(source.name)), 0) for source in sources
        } | dict(named)
        self._awkward = awkward_datasets()
        # A leak needs many nodes to stand out. A repeat needs few, so that slow methods are tried too.
        self._noise, self._small_noise = noise_dataset(400), noise_dataset(60)

    @classmethod
    @contextmanager
    def open(cls, registry: Registry, named: Mapping[str, Dataset], limits: Limits) -> Iterator["Examiner"]:
        with (
            closing(Cargo()) as cargo,
            closing(Sandbox(limits, 2)) as one,
            closing(Sandbox(limits, 2)) as other,
        ):
            yield cls(registry, named, cargo, (one, other))

    def examine(self, entry: Entry, overrides: Mapping[str, Any] | None = None) -> Iterator[Check]:
        algorithm = entry.component
        settings = algorithm.resolve(Spec(algorithm.name)) | dict(overrides or {})
        tasks = [self._registry.entry("task", name).component for name in self._registry.names("task")]
        fitting = [task.name for task in tasks if algorithm.kind in task.kinds]

        def probe(task: str, dataset: Dataset, seed: int = 0, sandbox: int = 0) -> Finished:
            return self._run(entry, settings, task, dataset, seed, self._sandboxes[sandbox])

        def strict(task: str, dataset: Dataset, seed: int) -> Finished:
            finished = probe(task, dataset, seed)
            if finished.outcome.status not in ("ok", "skipped"):
                raise _Broken(
                    f"{task} on a graph of {dataset.graph.n_nodes:,} nodes: {finished.outcome.message}"
                )
            return finished

        yield self._copes(fitting, probe)
        yield self._repeats(fitting, probe)
        yield self._keeps_honest(fitting, strict, algorithm)

    def _copes(self, tasks: list[str], probe: Any) -> Check:
        faults: dict[str, str] = {}
        for name, dataset in self._awkward.items():
            for task in tasks:
                outcome = probe(task, dataset).outcome
                if outcome.status not in ("ok", "skipped"):
                    faults.setdefault(outcome.message, f"{task} on a graph with {name}: {outcome.message}")
                if outcome.status in ("timeout", "memory"):
                    return Check("awkward graphs", list(faults.values()))
        return Check("awkward graphs", list(faults.values()))

    def _repeats(self, tasks: list[str], probe: Any) -> Check:
        name = "a seed repeats"
        for task in tasks:
            first = probe(task, self._small_noise, 1)
            if first.outcome.status != "skipped":
                break
        else:
            return Check(name, [], f"not tried: {first.outcome.message}")
        if first.outcome.status != "ok":
            return Check(name, [f"it gives no answer on a plain random graph: {first.outcome.message}"])
        for sandbox, where in enumerate(("the same process", "another process")):
            again = probe(task, self._small_noise, 1, sandbox).arrays
            if again.keys() != first.arrays.keys() or not all(
                _same(again[key], first.arrays[key]) for key in again
            ):
                advice = "Name `seed`, and draw from np.random.default_rng(seed) inside the function."
                return Check(name, [f"the same seed gave another answer in {where}. {advice}"])
        return Check(name, [])

    def _keeps_honest(self, tasks: list[str], probe: Probe, algorithm: Any) -> Check:
        if "truth" in algorithm.inputs:
            return Check("no leaks", [], "not tried: it names truth, so it is never ranked")
        try:
            return Check(
                "no leaks", list(LeakHunt(probe, tasks, algorithm.kind).search(self._noise, self._known))
            )
        except _Broken as error:
            return Check("no leaks", [f"could not be tried. {error}"])

    def _run(
        self, entry: Entry, settings: dict[str, Any], task: str, dataset: Dataset, seed: int, sandbox: Sandbox
    ) -> Finished:
        if entry.component.max_edges is not None and dataset.graph.n_edges > entry.component.max_edges:
            return Finished(Outcome("skipped", "the graph is above its limit"))
        (spec,) = parse(task)
        posed = self._registry.entry("task", spec.name)
        task_key, algorithm_key = (
            self._cargo.add(side.parcel.fingerprint, side.parcel) for side in (posed, entry)
        )
        graph_key = self._cargo.add(dataset.fingerprint, dataset)
        job = Job(
            graph_key,
            task_key,
            posed.component.resolve(spec),
            algorithm_key,
            settings,
            (seed,),
            "cpu",
            "probe",
            tuple(side.parcel.fingerprint for side in (posed, entry) if side.is_plugin),
        )
        return sandbox.run(job, self._cargo.fetch, stopping=bool)[0]


def _same(one: Any, other: Any) -> bool:
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-6, atol=0)
