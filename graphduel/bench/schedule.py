"""Hands the pending runs to executors, the longest first, and commits each as it ends."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace

from graphduel.bench.plan import Planned
from graphduel.bench.reuse import RunCache
from graphduel.bench.tuning import tuned
from graphduel.bench.workers.job import Cargo, Executor, Finished, Job, Stopped
from graphduel.reports.results import Outcome

Batch = list[Planned]
"""The runs of one job: a single one, unless a method trains many seeds at once."""


class Scheduler:
    def __init__(
        self,
        pending: Sequence[Planned],
        cargo: Cargo,
        cache: RunCache,
        trials: int,
        on_finish: Callable[[Planned, Outcome], None],
    ) -> None:
        self._cargo, self._cache, self._trials, self._on_finish = cargo, cache, trials, on_finish
        self._waiting = _lanes(pending, trials)
        self._started: list[deque[Batch]] = []
        self._over_limit: dict[tuple[str, str, str], Outcome] = {}
        self._lock = threading.Lock()
        self._stop = threading.Event()

    def run(self, executors: Sequence[Executor], meanwhile: Callable[[], object]) -> None:
        """Returns when all have ended. On an error or an interrupt, it first ends every executor."""
        with ThreadPoolExecutor(len(executors)) as threads:
            try:
                working = [threads.submit(self._work, executor) for executor in executors]
                meanwhile()
                while working:
                    # With a timeout, as Windows delivers Ctrl-C only between waits.
                    done, left = wait(working, timeout=0.5, return_when=FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    working = list(left)
            finally:
                self._stop.set()

    def _work(self, executor: Executor) -> None:
        lane: deque[Batch] = deque()
        with closing(executor), suppress(Stopped):
            while not self._stop.is_set():
                with self._lock:
                    lane = lane or self._next_lane()
                    if not lane:
                        return
                    batch = lane.popleft()
                for run, finished in zip(batch, self._execute(batch, executor), strict=True):
                    self._cache.add(run.key, run, finished)
                    self._on_finish(run, finished.outcome)

    def _next_lane(self) -> deque[Batch]:
        """A lane that nobody has or, towards the end, the last job of the longest."""
        self._started = [lane for lane in self._started if lane]
        if self._waiting:
            self._started.append(self._waiting.pop())
            return self._started[-1]
        return deque([max(self._started, key=len).pop()] if self._started else [])

    def _execute(self, batch: Batch, executor: Executor) -> list[Finished]:
        first = batch[0]
        if first.objection:
            return [Finished(Outcome("skipped", first.objection))] * len(batch)
        if first.cell.labels in self._over_limit:
            return [Finished(self._over_limit[first.cell.labels])] * len(batch)

        def run(job: Job) -> list[Finished]:
            return executor.run(job, self._cargo.fetch, self._stop.is_set)

        if self._trials and first.cell.algorithm.entry.component.space:
            finished = [tuned(first, self._trials, lambda job: run(job)[0], self._cache)]
        else:
            finished = run(replace(first.job, seeds=tuple(planned.seed for planned in batch)))
        outcome = finished[0].outcome
        if outcome.status in ("timeout", "memory"):
            message = f"Not run, since seed {first.seed} was over the limit. {outcome.message}"
            self._over_limit[first.cell.labels] = Outcome(outcome.status, message)
        return finished


def _lanes(pending: Sequence[Planned], trials: int) -> list[deque[Batch]]:
    """The costliest last. Runs on one graph and seed form a lane, since they share splits and shared steps.

    A plugin's lanes stay together, since each change of plugin starts a new worker.
    """
    batches: dict[object, Batch] = defaultdict(list)
    for run in pending:
        takes_many = "seeds" in run.cell.algorithm.entry.component.inputs and run.job.device == "cuda"
        # Seeds share a graph unless it is drawn anew or, as for links, the task splits it.
        is_batched = takes_many and not trials and not run.cell.task.entry.component.splits_graph
        batches[(run.cell.labels, run.job.dataset) if is_batched else run.key].append(run)
    lanes: dict[object, deque[Batch]] = defaultdict(deque)
    for batch in batches.values():
        lanes[batch[0].job.plugins, batch[0].job.dataset, batch[0].seed].append(batch)
    position = {
        plugins: -index for index, plugins in enumerate(dict.fromkeys(run.job.plugins for run in pending))
    }

    def priority(lane: deque[Batch]) -> tuple[int, float, int]:
        first = lane[0][0]
        return position[first.job.plugins], sum(run.cost for batch in lane for run in batch), -first.seed

    return sorted(lanes.values(), key=priority)
