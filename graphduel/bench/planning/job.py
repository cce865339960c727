"""What is sent to a worker: a small job, which names its graph and its code."""

from dataclasses import dataclass
from typing import Any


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
