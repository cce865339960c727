"""How runs are handed to GPUs, with stand-ins for the devices."""

import time
from contextlib import closing
from dataclasses import replace

import pytest
import torch

from graphduel.bench.execution import gpu, schedule, solve
from graphduel.bench.execution.actions import score
from graphduel.bench.execution.executor import Finished, LoadedJob
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.request import Request, prepare
from graphduel.core.seeds import seeded
from graphduel.datasets.embedded import karate
from graphduel.results.records import Outcome
from graphduel.results.store import Store

LIMITS = Limits(60, None)


@pytest.fixture
def planned():
    with closing(Payloads()) as payloads:

        def planned(algorithms, seeds, **options):
            request = Request(
                LIMITS, "ci", ["classification"], ["karate"], algorithms, seeds=seeds, **options
            )
            return prepare(request, payloads).plan.runs, payloads

        yield planned


class Device:
    """An executor that holds at most 20 seeds."""

    def __init__(self):
        self.jobs = []

    def run(self, action, job, fetch, stopping):
        self.jobs.append(job)
        time.sleep(0.002)
        return [Finished(Outcome("ok" if len(job.seeds) <= 20 else "memory"))] * len(job.seeds)


def test_batches_are_capped_and_halved_and_one_executor_has_the_gpu(planned, tmp_path):
    runs, payloads = planned(["gcn", "gee"], 100, device="cuda")
    with_gpu, without, statuses = Device(), Device(), []
    with Store.open(tmp_path, create=True) as store:
        scheduler = schedule.Scheduler(
            runs, payloads, RunCache(store), None, lambda _, ended: statuses.append(ended.status)
        )
        scheduler.run([with_gpu, without], bool, on_gpus=1)
    assert statuses == ["ok"] * 200
    assert [len(job.seeds) for job in with_gpu.jobs if job.device == "cuda"] == [
        64,
        32,
        16,
        16,
        32,
        16,
        16,
        36,
        18,
        18,
    ]
    assert {job.device for job in without.jobs} == {"cpu"}


def test_a_worker_sees_its_own_gpu_and_ends_after_an_error_there(planned, write):
    plugin = write(
        "plugin.py",
        """
        import os, graphduel

        @graphduel.classifier
        def fails(graph):
            raise RuntimeError(f"{os.getpid()} on {os.environ['CUDA_VISIBLE_DEVICES']}")
        """,
    )
    (run,), payloads = planned(["fails"], 1, plugins=[plugin])
    with closing(Supervisor(LIMITS, 1, gpu="7")) as supervisor:

        def message(device):
            return supervisor.run(score, replace(run.job, device=device), payloads.fetch)[0].outcome.message

        first, second, _, third = map(message, ["cpu", "cpu", "cuda", "cpu"])
    assert " on 7" in first
    assert first == second != third


def test_gpus_keep_the_names_that_the_batch_queue_gave(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert gpu.require_gpus() == ["0", "1"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,3")
    assert gpu.require_gpus() == ["5", "3"]


def test_cuda_starts_before_the_stopwatch(planned, monkeypatch):
    (run,), _ = planned(["majority"], 1)
    events, (task, algorithm) = (
        [],
        (side.component for side in (run.experiment.task, run.experiment.algorithm)),
    )
    monkeypatch.setattr(solve, "start_cuda", lambda: events.append("CUDA"))
    score(LoadedJob(replace(run.job, device="cuda"), karate.make({}, 0), task, algorithm, events.append))
    assert events[:2] == ["CUDA", True]


@pytest.mark.parametrize("has_started", [False, True])
def test_a_block_inside_a_run_leaves_the_cuda_generator_as_it_was(monkeypatch, has_started):
    """The stand-in is the generator's seed, and how much was drawn since."""
    generator = [None, 0]
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: has_started)
    monkeypatch.setattr(
        torch.cuda, "manual_seed_all", lambda seed: generator.__setitem__(slice(None), [seed, 0])
    )
    monkeypatch.setattr(torch.cuda, "get_rng_state_all", lambda: list(generator))
    monkeypatch.setattr(
        torch.cuda, "set_rng_state_all", lambda state: generator.__setitem__(slice(None), state)
    )
    with seeded(7):
        generator[1] += has_started
        with seeded(0):
            assert generator == [0, 0]
        assert generator == [7, has_started]
