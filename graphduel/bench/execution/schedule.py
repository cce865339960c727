"""Hands the pending runs to executors, the cheap ones first, and commits each as it ends."""

import math
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from graphduel.bench.execution.actions import score
from graphduel.bench.execution.executor import Action, Executor, Finished, Stopped
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.planning.job import Job
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.plan import PlannedRun
from graphduel.results.records import AnswerArrays, Names, Outcome

RunGroup = list[PlannedRun]
"""The runs of one job: a single one, unless a method trains many seeds at once."""
Execute = Callable[[Action[AnswerArrays], Job], list[Finished[AnswerArrays]]]
Tuner = Callable[[PlannedRun, Execute], Finished[AnswerArrays]]

QUICK_SECONDS, TIER_RATIO = 2.0, 4.0
MAX_BATCH = 64


class Place(NamedTuple):
    """Orders the queues. Runs on one graph and seed stay together, since they share splits and shared steps.

    So do a plugin's, since each change of plugin starts a new worker.
    """

    tier: int
    """0 for quick runs, then one more for each factor of `TIER_RATIO`. An interrupt then leaves whole rows."""
    plugins: int
    dataset: int
    seed: int
    needs_gpu: bool = False


class Scheduler:
    def __init__(
        self,
        pending: Sequence[PlannedRun],
        payloads: Payloads,
        cache: RunCache,
        tune: Tuner | None,
        on_finish: Callable[[PlannedRun, Outcome], None],
    ) -> None:
        self._payloads, self._cache, self._tune, self._on_finish = payloads, cache, tune, on_finish
        self._waiting: dict[Place, deque[RunGroup]] = defaultdict(deque)
        self._started: list[tuple[Place, deque[RunGroup]]] = []
        self._measured: dict[Names, float] = {}
        self._over_limit: dict[Names, Outcome] = {}
        self._lock = threading.Lock()
        self._stop = threading.Event()
        plugins: dict[tuple[str, ...], int] = {}
        datasets: dict[str, int] = {}
        for first, *rest in _batches(pending, may_batch=tune is None):
            place = Place(
                _tier(first.cost),
                plugins.setdefault(first.job.plugins, len(plugins)),
                datasets.setdefault(first.experiment.dataset.label, len(datasets)),
                first.seed,
                first.job.device == "cuda",
            )
            self._waiting[place].append([first, *rest])

    def run(
        self, executors: Sequence[Executor], meanwhile: Callable[[], object], on_gpus: int | None = None
    ) -> None:
        """Returns when all have ended. On an error or an interrupt, it first stops every job.

        With `on_gpus`, only that many executors take the jobs that need a GPU.
        """
        with ThreadPoolExecutor(len(executors)) as threads:
            try:
                working = [
                    threads.submit(self._work, executor, on_gpus is None or number < on_gpus)
                    for number, executor in enumerate(executors)
                ]
                meanwhile()
                while working:
                    # With a timeout, as Windows delivers Ctrl-C only between waits.
                    done, left = wait(working, timeout=0.5, return_when=FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    working = list(left)
            finally:
                self._stop.set()

    def _work(self, executor: Executor, has_gpu: bool) -> None:
        place, queue = Place(0, 0, 0, 0), deque[RunGroup]()
        with suppress(Stopped):
            while not self._stop.is_set():
                with self._lock:
                    if not queue:
                        if not (taken := self._next_queue(has_gpu)):
                            return
                        place, queue = taken
                    batch = queue.popleft()
                    names = batch[0].experiment.labels
                    # A method that turned out to be slow waits for the quicker ones.
                    if (tier := _tier(self._measured.get(names, 0))) > place.tier:
                        self._waiting[place._replace(tier=tier)].append(batch)
                        continue
                for run, finished in zip(batch, self._execute(batch, executor), strict=True):
                    self._measured[names] = finished.outcome.cost
                    self._cache.add(run.key, finished)
                    self._on_finish(run, finished.outcome)

    def _next_queue(self, has_gpu: bool) -> tuple[Place, deque[RunGroup]] | None:
        """A queue that no executor has begun. When there is none, the last job of the longest one in progress."""
        self._started = [(place, queue) for place, queue in self._started if queue]
        if waiting := [place for place in self._waiting if has_gpu or not place.needs_gpu]:
            place = min(waiting)
            self._started.append((place, self._waiting.pop(place)))
            return self._started[-1]
        if not (started := [each for each in self._started if has_gpu or not each[0].needs_gpu]):
            return None
        place, longest = max(started, key=lambda each: len(each[1]))
        return place, deque([longest.pop()])

    def _execute(self, batch: RunGroup, executor: Executor) -> list[Finished[AnswerArrays]]:
        first = batch[0]
        if first.skip_reason:
            return [Finished(Outcome("skipped", first.skip_reason))] * len(batch)
        if first.experiment.labels in self._over_limit:
            return [Finished(self._over_limit[first.experiment.labels])] * len(batch)

        execute = partial(executor.run, fetch=self._payloads.fetch, stopping=self._stop.is_set)
        if self._tune and first.experiment.algorithm.component.space:
            finished = [self._tune(first, execute)]
        else:
            finished = execute(score, replace(first.job, seeds=tuple(planned.seed for planned in batch)))
        outcome = finished[0].outcome
        if outcome.status == "memory" and (half := len(batch) // 2):
            return self._execute(batch[:half], executor) + self._execute(batch[half:], executor)
        if outcome.status in ("timeout", "memory"):
            message = f"Not run, since seed {first.seed} was over the limit. {outcome.message}"
            self._over_limit[first.experiment.labels] = Outcome(outcome.status, message)
        return finished


def _batches(pending: Sequence[PlannedRun], may_batch: bool) -> Iterable[RunGroup]:
    batches: dict[object, RunGroup] = defaultdict(list)
    for run in pending:
        takes_many = "seeds" in run.experiment.algorithm.component.inputs and run.job.device == "cuda"
        # Seeds share a graph unless it is drawn anew or, as for links, the task splits it.
        is_batched = takes_many and may_batch and not run.experiment.task.component.splits_graph
        batches[(run.experiment.labels, run.job.dataset) if is_batched else run.key].append(run)
    return (
        runs[start : start + MAX_BATCH]
        for runs in batches.values()
        for start in range(0, len(runs), MAX_BATCH)
    )


def _tier(seconds: float) -> int:
    return math.ceil(math.log(max(seconds / QUICK_SECONDS, 1), TIER_RATIO))
