"""Hands the pending runs to executors, the longest first, and commits each as it ends."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from graphduel.bench.execution.actions import score
from graphduel.bench.execution.executor import Action, Executor, Finished, Stopped
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.planning.job import Job, Payloads
from graphduel.bench.planning.plan import PlannedRun
from graphduel.results.records import AnswerArrays, Outcome

RunGroup = list[PlannedRun]
"""The runs of one job: a single one, unless a method trains many seeds at once."""
Execute = Callable[[Action[AnswerArrays], Job], list[Finished[AnswerArrays]]]
Tuner = Callable[[PlannedRun, Execute], Finished[AnswerArrays]]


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
        self._waiting = _queues(pending, may_batch=tune is None)
        self._started: list[deque[RunGroup]] = []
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
        queue: deque[RunGroup] = deque()
        with closing(executor), suppress(Stopped):
            while not self._stop.is_set():
                with self._lock:
                    queue = queue or self._next_queue()
                    if not queue:
                        return
                    batch = queue.popleft()
                for run, finished in zip(batch, self._execute(batch, executor), strict=True):
                    self._cache.add(run.key, finished)
                    self._on_finish(run, finished.outcome)

    def _next_queue(self) -> deque[RunGroup]:
        """A queue that no executor has begun. When there is none, the last job of the longest one in progress."""
        self._started = [queue for queue in self._started if queue]
        if self._waiting:
            self._started.append(self._waiting.pop())
            return self._started[-1]
        return deque([max(self._started, key=len).pop()] if self._started else [])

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
        if outcome.status in ("timeout", "memory"):
            message = f"Not run, since seed {first.seed} was over the limit. {outcome.message}"
            self._over_limit[first.experiment.labels] = Outcome(outcome.status, message)
        return finished


def _queues(pending: Sequence[PlannedRun], may_batch: bool) -> list[deque[RunGroup]]:
    """The costliest last. Runs on one graph and seed form a queue, since they share splits and shared steps.

    A plugin's queues stay together, since each change of plugin starts a new worker.
    """
    batches: dict[object, RunGroup] = defaultdict(list)
    for run in pending:
        takes_many = "seeds" in run.experiment.algorithm.component.inputs and run.job.device == "cuda"
        # Seeds share a graph unless it is drawn anew or, as for links, the task splits it.
        is_batched = takes_many and may_batch and not run.experiment.task.component.splits_graph
        batches[(run.experiment.labels, run.job.dataset) if is_batched else run.key].append(run)
    queues: dict[object, deque[RunGroup]] = defaultdict(deque)
    for batch in batches.values():
        queues[batch[0].job.plugins, batch[0].job.dataset, batch[0].seed].append(batch)
    position = {
        plugins: -index for index, plugins in enumerate(dict.fromkeys(run.job.plugins for run in pending))
    }

    def priority(queue: deque[RunGroup]) -> tuple[int, float, int]:
        first = queue[0][0]
        return position[first.job.plugins], sum(run.cost for batch in queue for run in batch), -first.seed

    return sorted(queues.values(), key=priority)
