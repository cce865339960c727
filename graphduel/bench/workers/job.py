"""What is sent to a worker, and what comes back."""

import pickle
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import cloudpickle

from graphduel.core.arrays import Array
from graphduel.reports.results import Outcome


@dataclass(frozen=True)
class Job:
    """`dataset`, `task` and `algorithm` are keys in a `Cargo`: each travels to a worker only once."""

    dataset: str
    task: str
    task_settings: dict[str, Any]
    algorithm: str
    settings: dict[str, Any]
    seeds: tuple[int, ...]
    """Several only for a method that trains them at once."""
    device: str
    purpose: Literal["score", "tune", "export", "probe"] = "score"
    plugins: tuple[str, ...] = ()
    """Those of `task` and `algorithm` that a user brought. A worker serves only one such combination."""

    @property
    def cargo_keys(self) -> tuple[str, str, str]:
        return self.dataset, self.task, self.algorithm


@dataclass(frozen=True)
class Finished:
    outcome: Outcome
    arrays: dict[str, Array] = field(default_factory=dict)
    """What figures need; from an export, its columns; from a probe, the answer and the labels handed over."""
    answer_key: str = ""
    """Equal for runs that shared one answer."""
    files: dict[str, str] = field(default_factory=dict)
    """The hashes of what a plugin read."""
    lost_trials: int = 0
    """How many tuning trials failed or passed a limit."""

    @property
    def is_reusable(self) -> bool:
        """Another attempt may get past a failure or a limit."""
        return self.outcome.status in ("ok", "skipped") and not self.lost_trials


@dataclass(frozen=True)
class Limits:
    seconds: float
    gigabytes: float | None
    """None stands for an equal share of most of the machine's memory."""
    threads: int = 1


class Stopped(Exception):
    """The job was abandoned, because the whole run is stopping."""


class Executor(Protocol):
    """Runs one job at a time, within its limits."""

    def run(
        self, job: Job, fetch: Callable[[str], bytes], stopping: Callable[[], bool]
    ) -> list[Finished]: ...

    def close(self) -> None: ...


class Cargo:
    """Pickles by key, in a file without a name: a plan's graphs need not fit in memory, and a kill leaves nothing."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def add(self, key: str, value: Any) -> str:
        if key not in self:
            self.put(key, cloudpickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        return key

    def put(self, key: str, content: bytes) -> None:
        with self._lock:
            self._places[key] = self._file.seek(0, 2), self._file.write(content)

    def fetch(self, key: str) -> bytes:
        start, size = self._places[key]
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def close(self) -> None:
        self._file.close()
