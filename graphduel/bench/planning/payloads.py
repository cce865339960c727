"""The graphs and the code that jobs name, in one file that the workers map into memory."""

import mmap
import os
import pickle
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import cloudpickle

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.planning.experiments import Choice
from graphduel.bench.planning.job import Job
from graphduel.core.digest import digest
from graphduel.datasets.dataset import Dataset
from graphduel.tasks.declare import Task

ALIGNMENT = 64
LEAST_MAPPED_BYTES = 2**22
"""Each map holds a file descriptor, so small payloads are read."""


@dataclass(frozen=True)
class Region:
    """Where a payload lies, for a process on this machine."""

    path: Path
    start: int
    size: int

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        return bytes(self.mapped())

    def mapped(self) -> memoryview:
        """Processes share its pages until one writes, and that one alone sees the change."""
        before = self.start % mmap.ALLOCATIONGRANULARITY
        with self.path.open("rb") as file:
            pages = mmap.mmap(
                file.fileno(), before + self.size, access=mmap.ACCESS_COPY, offset=self.start - before
            )
        return memoryview(pages)[before:]


Payload = bytes | Region
Fetch = Callable[[str], Payload]


class Payloads:
    """The file has no name: a plan's graphs need not fit in memory, and a kill leaves nothing."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        # Only Linux lets another process open such a file. Elsewhere a worker is sent the bytes.
        self._path = Path(f"/proc/{os.getpid()}/fd/{self._file.fileno()}")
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
            self.put(key, *_packed(value))
        return key

    def put(self, key: str, *parts: bytes | memoryview) -> None:
        with self._lock:
            start = self._file.seek(_aligned(self._file.seek(0, os.SEEK_END)))
            self._places[key] = start, sum(map(self._file.write, parts))
            self._file.flush()

    def fetch(self, key: str) -> Payload:
        start, size = self._places[key]
        if size >= LEAST_MAPPED_BYTES and os.access(self._path, os.R_OK):
            return Region(self._path, start, size)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def close(self) -> None:
        self._file.close()


def unpacked(payload: Payload) -> Any:
    """Its arrays are views of the payload, not copies."""
    content = payload.mapped() if isinstance(payload, Region) else memoryview(bytearray(payload))
    header_size = int.from_bytes(content[:ALIGNMENT], "little")
    skeleton, sizes = pickle.loads(content[ALIGNMENT:][:header_size])
    starts = accumulate(map(_aligned, sizes), initial=ALIGNMENT + _aligned(header_size))
    return pickle.loads(
        skeleton, buffers=[content[start : start + size] for start, size in zip(starts, sizes, strict=False)]
    )


def _packed(value: object) -> list[bytes | memoryview]:
    """The length of a header, the header with all but the arrays, and then each array, padded to stay aligned."""
    buffers: list[pickle.PickleBuffer] = []
    skeleton = cloudpickle.dumps(value, pickle.HIGHEST_PROTOCOL, buffers.append)
    arrays = [buffer.raw() for buffer in buffers]
    header = pickle.dumps((skeleton, list(map(len, arrays))))
    parts: list[bytes | memoryview] = [len(header).to_bytes(ALIGNMENT, "little"), header, *arrays]
    return [piece for part in parts for piece in (part, bytes(-len(part) % ALIGNMENT))]


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT
