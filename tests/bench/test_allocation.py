"""Limits of containers and batch queues, on a stand-in for a host of 64 cores and 256 GB."""

import os
from types import SimpleNamespace

import joblib
import psutil
import pytest

from graphduel.bench import allocation

GB = 2**30


@pytest.fixture
def host(tmp_path, monkeypatch, write):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 64)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=256 * GB))
    monkeypatch.setattr(allocation, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(allocation, "CGROUP_ROOT", tmp_path)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)

    def limits(files, environment):
        for name, text in files.items():
            write(name, text)
        for name, value in environment.items():
            monkeypatch.setenv(f"SLURM_{name}", value)
        return allocation.cores(), allocation.memory_bytes() / GB, allocation.default_jobs(1)

    return limits


V2_JOB = {
    "own": "0::/slurm/job/step",
    "slurm/job/step/memory.max": "max",
    "slurm/job/step/cpu.max": "max 100000",
}
V1 = {"own": "4:memory:/docker/abc\n1:cpu,cpuacct:/docker/abc\n0::/", "cpu/cpu.cfs_period_us": "100000"}
CASES = {
    "no cgroups": ({}, {}, (64, 256, 64)),
    "a container": ({"own": "0::/", "cpu.max": "150000 100000", "memory.max": f"{4 * GB}"}, {}, (2, 4, 2)),
    "no limit": (V2_JOB, {}, (64, 256, 64)),
    "a limit further up": (V2_JOB | {"slurm/job/memory.max": f"{8 * GB}"}, {}, (64, 8, 6)),
    "version 1": (
        V1 | {"cpu/cpu.cfs_quota_us": "300000", "memory/memory.limit_in_bytes": f"{GB}"},
        {},
        (3, 1, 1),
    ),
    "version 1 with no limit": (
        V1 | {"cpu/cpu.cfs_quota_us": "-1", "memory/memory.limit_in_bytes": f"{2**63 - 4096}"},
        {},
        (64, 256, 64),
    ),
    "SLURM by core": ({}, {"CPUS_PER_TASK": "2", "CPUS_ON_NODE": "8", "MEM_PER_CPU": "3072"}, (2, 6, 2)),
    "SLURM by node": ({}, {"CPUS_ON_NODE": "8", "MEM_PER_NODE": "16384"}, (8, 16, 8)),
    "SLURM with all memory": ({}, {"CPUS_ON_NODE": "8", "MEM_PER_NODE": "0"}, (8, 256, 8)),
}


@pytest.mark.parametrize(("files", "environment", "expected"), CASES.values(), ids=CASES)
def test_cores_memory_and_jobs_follow_the_limits(host, files, environment, expected):
    assert host(files, environment) == expected
