"""Runs jobs in a kept worker process, and enforces their limits from outside it."""

import time
from collections.abc import Callable
from dataclasses import replace

from graphduel.bench.allocation import MEMORY_SHARE, memory_bytes
from graphduel.bench.execution.executor import Action, Finished, Stopped, T
from graphduel.bench.execution.memory import Memory
from graphduel.bench.execution.process import WorkerProcess
from graphduel.bench.planning.job import Job, Limits
from graphduel.bench.planning.payloads import Fetch
from graphduel.results.records import Outcome, Status

POLL_SECONDS = 0.05
CHILD_POLL_SECONDS, CHILD_POLL_SHARE = 1.0, 0.02
"""How often to look for a worker's children, and the most of a core that all supervisors spend on it."""
SETUP_SECONDS = 120
"""What imports, compilation, the split and scoring may take beyond the time limit."""
IDLE_SHARE = 0.15
"""Of the memory limit: the most that the built-ins' worker may hold while it waits for a plugin's to end."""


class _Meter:
    """Follows one job: its time on and off the stopwatch, and how far memory rose while on it."""

    def __init__(self) -> None:
        self.seconds = {True: 0.0, False: 0.0}
        self.peak = self.resident = 0
        self._is_timing = False
        self._since = time.monotonic()
        self._floor = 0

    def switch(self, is_timing: bool, memory: Memory) -> None:
        self.observe(memory)
        # While off, the floor is held relative to the memory in use, so that it rises with what imports add.
        self._floor += memory.private if is_timing else -memory.private
        self._is_timing = is_timing

    def observe(self, memory: Memory, of_children: int = 0) -> None:
        now = time.monotonic()
        self.seconds[self._is_timing] += now - self._since
        self._since, self.resident = now, memory.resident + of_children
        if self._is_timing:
            self.peak = max(self.peak, memory.private + of_children - self._floor)


class Supervisor:
    def __init__(
        self, limits: Limits, n_jobs: int, memory: float | None = None, gpu: str | None = None
    ) -> None:
        """`n_jobs` supervisors share `memory` bytes, by default all that we may use. `gpu` is the one that it sees."""
        self._limits, self._n_jobs, self._gpu = limits, n_jobs, gpu
        fair_share = MEMORY_SHARE * (memory or memory_bytes()) / n_jobs
        self._max_bytes = limits.gigabytes * 2**30 if limits.gigabytes else fair_share
        self._worker: WorkerProcess | None = None
        self._plugins: tuple[str, ...] = ()
        self._idle_builtin_worker: WorkerProcess | None = None
        self._descendants_bytes = 0
        self._next_child_poll = 0.0
        self._answer_peaks: dict[str, int] = {}

    def run(
        self, action: Action[T], job: Job, fetch: Fetch, stopping: Callable[[], bool] = bool
    ) -> list[Finished[T]]:
        self._switch_to(job.plugins)
        worker, meter = self._ready_worker(), _Meter()
        worker.send((action, job))
        while not stopping():
            subject, content = worker.receive(POLL_SECONDS)
            if subject == "finished":
                # After an error, a process's CUDA context may refuse all further work.
                if job.device == "cuda" and any(
                    each.outcome.status in ("failed", "memory") for each in content
                ):
                    self._end_worker()
                return [replace(self._with_memory(each, meter.peak), read=worker.read) for each in content]
            if subject == "fetch":
                worker.send(fetch(content))
            elif subject == "read":
                worker.read = content
            elif subject == "timing":
                meter.switch(*content)
            if fault := self._fault(worker, meter, len(job.seeds), is_quiet=not subject):
                self._worker = None
                return [Finished(Outcome(*fault, log=worker.kill()))] * len(job.seeds)
        self.close()
        raise Stopped

    def call(self, function: Callable[[], T]) -> T | None:
        """Work of graphduel's own, with no limit. None if it raised an error, which ends the worker."""
        self._switch_to(())
        worker = self._ready_worker()
        worker.send((function, None))
        while not worker.cause_of_death():
            subject, content = worker.receive(POLL_SECONDS)
            if subject == "returned":
                return content
        return None

    def close(self) -> None:
        self._end_worker()
        self._worker, self._idle_builtin_worker = self._idle_builtin_worker, None
        self._end_worker()

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None

    def _switch_to(self, plugins: tuple[str, ...]) -> None:
        """A plugin can change anything in its process, so no other method runs there."""
        if plugins == self._plugins:
            return
        if (
            not self._plugins
            and self._worker
            and self._worker.memory().resident < IDLE_SHARE * self._max_bytes
        ):
            self._idle_builtin_worker, self._worker = self._worker, None
        self._end_worker()
        if not plugins:
            self._worker, self._idle_builtin_worker = self._idle_builtin_worker, None
        self._plugins, self._descendants_bytes = plugins, 0

    def _ready_worker(self) -> WorkerProcess:
        """What earlier runs left in a worker, or started from it, must not count against the next."""
        worker = self._worker
        if worker and (
            worker.cause_of_death()
            or self._child_memory(worker)
            or worker.memory().resident > self._max_bytes / 2
        ):
            self._end_worker()
        if self._worker is None:
            self._worker, self._descendants_bytes = WorkerProcess(self._limits.threads, self._gpu), 0
        return self._worker

    def _child_memory(self, worker: WorkerProcess) -> int:
        if time.monotonic() > self._next_child_poll:
            start = time.thread_time()
            self._descendants_bytes = worker.descendants_bytes()
            cost = (time.thread_time() - start) * self._n_jobs
            self._next_child_poll = time.monotonic() + max(CHILD_POLL_SECONDS, cost / CHILD_POLL_SHARE)
        return self._descendants_bytes

    def _fault(
        self, worker: WorkerProcess, meter: _Meter, runs: int, is_quiet: bool
    ) -> tuple[Status, str] | None:
        # While messages come, the worker lives, and its own readings are the ones in step with them.
        if is_quiet:
            meter.observe(worker.memory(), self._child_memory(worker))
        allowed = self._limits.seconds * runs
        if meter.resident > self._max_bytes:
            return "memory", f"It used more than {self._max_bytes / 2**30:.3g} GB. --memory sets the limit."
        if meter.seconds[True] > allowed or meter.seconds[False] > allowed + SETUP_SECONDS:
            return "timeout", f"It took more than {self._limits.seconds:g} s. --timeout sets the limit."
        if is_quiet and (cause := worker.cause_of_death()):
            return "failed", cause
        return None

    def _with_memory(self, finished: Finished[T], peak: int) -> Finished[T]:
        if finished.outcome.status != "ok":
            return finished
        if key := finished.answer_key:
            peak = self._answer_peaks[key] = max(peak, self._answer_peaks.get(key, 0))
        return replace(finished, outcome=replace(finished.outcome, memory=peak))
