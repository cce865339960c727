"""What is sent to a worker: a small job, and the graphs and code that it names."""

import pickle
import tempfile
import threading
from dataclasses import dataclass
from typing import Any

import cloudpickle

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.planning.experiments import Choice
from graphduel.core.digest import digest
from graphduel.datasets.dataset import Dataset
from graphduel.tasks.declare import Task


@dataclass(frozen=True)
class Job:
    """`dataset`, `task` and `algorithm` are keys of `Payloads`: each travels to a worker only once."""

    dataset: str
    task: str
    task_settings: dict[str, Any]
    algorithm: str
    settings: dict[str, Any]
    plugins: tuple[str, ...]
    """Those of `task` and `algorithm` that a user brought. A worker serves only one such combination."""
    seeds: tuple[int, ...] = (0,)
    """Several only for a method that trains them at once."""
    device: str = "cpu"
    context: str = ""
    """A hash of the folders in which its plugins look for files."""

    @property
    def payload_keys(self) -> tuple[str, str, str]:
        return self.dataset, self.task, self.algorithm


@dataclass(frozen=True)
class Limits:
    seconds: float
    gigabytes: float | None
    """None stands for an equal share of most of the machine's memory."""
    threads: int = 1


class Payloads:
    """Pickles by key, in a file without a name: a plan's graphs need not fit in memory, and a kill leaves nothing."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def job(self, dataset: str, task: Choice[Task], algorithm: Choice[Algorithm]) -> Job:
        """`dataset` is a key from `add_dataset`."""
        keys = {
            side: self._add(side.entry.packed.fingerprint, side.entry.packed) for side in (task, algorithm)
        }
        plugins = tuple(key for side, key in keys.items() if side.entry.is_plugin)
        return Job(dataset, keys[task], task.settings, keys[algorithm], algorithm.settings, plugins)

    def add_dataset(self, dataset: Dataset) -> str:
        return self._add(digest(dataset, dataset.edge_table, dataset.columns), dataset)

    def _add(self, key: str, value: object) -> str:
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
