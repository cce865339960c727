"""What runs a job, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.planning.job import Job
from graphduel.bench.planning.payloads import Fetch
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import Dependencies, Outcome
from graphduel.tasks.declare import Task

T = TypeVar("T")


@dataclass(frozen=True)
class LoadedJob:
    """A job inside its worker."""

    job: Job
    dataset: Dataset
    task: Task
    algorithm: Algorithm
    announce: Callable[[bool], None]
    """Is told each time that timing starts or stops, so that the time limit can follow it."""


@dataclass(frozen=True)
class Finished(Generic[T]):
    outcome: Outcome
    output: T | None = None
    """What the action gives besides. None unless the outcome is `ok`."""
    answer_key: str = ""
    """Equal for runs that shared one answer."""
    read: Dependencies | None = None
    """What a plugin read."""
    lost_trials: int = 0
    """How many tuning trials failed or passed a limit."""

    @property
    def is_reusable(self) -> bool:
        """Another attempt may get past a failure or a limit."""
        return self.outcome.status in ("ok", "skipped") and not self.lost_trials


Action = Callable[[LoadedJob], list[Finished[T]]]
"""One of `execution.actions`. It gives a result for each seed."""


class Stopped(Exception):
    """The job was abandoned, because the whole run is stopping."""


class Executor(Protocol):
    """Runs one job at a time, within its limits."""

    def run(
        self, action: Action[T], job: Job, fetch: Fetch, stopping: Callable[[], bool] = bool
    ) -> list[Finished[T]]: ...

    def close(self) -> None: ...
