"""The cores and the memory that this process may use, which a container or a batch queue sets below the machine's."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
MEMORY_SHARE = 0.8
LEAST_JOB_BYTES = 2**30
"""A worker needs nearly half of this for its libraries."""


def cores() -> int:
    from joblib import cpu_count

    # joblib reads the topmost cgroup alone, and a batch queue sets its limit further down.
    quotas = [
        *_cgroup_numbers("", "cpu.max"),
        *_cgroup_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    granted = _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE")
    return min(
        [cpu_count(), *(math.ceil(time / period) for time, period in quotas), *filter(None, [granted])]
    )


def memory_bytes() -> int:
    limits = [*_cgroup_numbers("", "memory.max"), *_cgroup_numbers("memory", "memory.limit_in_bytes")]
    granted = 2**20 * (_slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * cores())
    return min([psutil.virtual_memory().total, *(limit for (limit,) in limits), *filter(None, [granted])])


def default_jobs(threads: int, job_bytes: float = 0) -> int:
    """One for each core, as far as the memory goes."""
    return max(
        min(cores() // threads, int(MEMORY_SHARE * memory_bytes() // max(job_bytes, LEAST_JOB_BYTES))), 1
    )


def _slurm(name: str) -> int:
    """Zero where it sets no limit."""
    text = os.environ.get(f"SLURM_{name}", "")
    return int(text) if text.isdecimal() else 0


def _cgroup_numbers(controller: str, *files: str) -> Iterator[list[int]]:
    """The limits that these files hold, in our cgroup and in each above it. Version 2 names no controller."""
    with suppress(OSError):
        for line in OWN_CGROUPS.read_text(encoding="utf-8").splitlines():
            _, controllers, own = line.split(":", 2)
            if controller not in controllers.split(","):
                continue
            for group in (Path(own.lstrip("/")), *Path(own.lstrip("/")).parents):
                with suppress(OSError, ValueError):
                    texts = [
                        (CGROUP_ROOT / controller / group / name).read_text(encoding="utf-8")
                        for name in files
                    ]
                    if min(numbers := list(map(int, " ".join(texts).split()))) > 0:
                        yield numbers
