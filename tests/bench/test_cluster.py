import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pandas as pd
import pytest

import graphduel
from graphduel.bench.environment import versions

distributed = pytest.importorskip("distributed")

PLUGIN = """
    import os, pathlib, time
    import numpy as np
    import graphduel

    @graphduel.partition
    def travelled(graph, seed):
        import helper
        pathlib.Path(f"ran-{seed}").touch()
        time.sleep(0.1)
        return np.random.default_rng(seed).integers(helper.COUNT, size=graph.n_nodes)

    @graphduel.partition
    def hangs(graph):
        time.sleep(600)

    @graphduel.partition
    def hoards(graph):
        held = np.ones(2**27)
        time.sleep(600)
"""


@pytest.fixture
def start(tmp_path):
    """Starts a scheduler, and gives its address and a function that starts a worker in a folder of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, processes = f"tcp://127.0.0.1:{port}", []
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def dask(name, *words):
        (tmp_path / name).mkdir()
        command = [sys.executable, "-m", "dask", *words, *local]
        processes.append(subprocess.Popen(command, cwd=tmp_path / name, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        dask("scheduler", "scheduler", "--port", str(port))
        distributed.Client(address, timeout=120).close()
        yield (
            address,
            lambda name, *words: dask(name, "worker", address, "--nthreads", "1", "--no-nanny", *words),
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(start):
    address, worker = start
    first, _ = worker("one"), worker("two")
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    return address, first


def test_a_cluster_that_loses_a_worker_gives_the_scores_of_a_local_run(
    cluster, write, wait_until, tmp_path, monkeypatch
):
    address, victim = cluster
    monkeypatch.chdir(tmp_path)
    plugin, helper = write("code/plugin.py", PLUGIN), write("code/helper.py", "COUNT = 3")
    plan = {
        "tasks": "clustering",
        "datasets": "karate",
        "algorithms": ["travelled", "louvain", "hangs"],
        "seeds": 30,
    }
    plan |= {"plugins": plugin, "timeout": 1.5}
    local = graphduel.run(**plan, jobs=1, out="local").results
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(graphduel.run, **plan, scheduler=address, out="remote")
        # Once the plan is made, the plugin's files are nowhere but in its packed.
        wait_until((tmp_path / "remote/results.sqlite").exists)
        plugin.unlink(), helper.unlink()
        wait_until(lambda: list(tmp_path.glob("one/ran-*")) or running.done())
        victim.kill()
        remote = running.result().results
    columns = ["algorithm", "seed", "status", "metric", "value"]
    pd.testing.assert_frame_equal(remote[columns], local[columns], check_exact=True)
    assert set(remote.query("algorithm == 'hangs'").status) == {"timeout"}
    assert 0 < len(list(tmp_path.glob("one/ran-*"))) < len(list(tmp_path.glob("two/ran-*")))


def test_a_run_waits_aloud_for_a_new_worker_and_keeps_to_its_memory(
    start, write, wait_until, tmp_path, monkeypatch, capsys, no_figures
):
    address, worker = start
    monkeypatch.chdir(tmp_path)
    plugin, _ = write("code/plugin.py", PLUGIN), write("code/helper.py", "COUNT = 3")
    plan = {"tasks": "clustering", "datasets": "karate", "algorithms": ["travelled", "hoards"], "seeds": 20}
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(graphduel.run, **plan, plugins=plugin, scheduler=address, timeout=60)
        wait_until(lambda: "Waiting for one" in capsys.readouterr().out or running.done())
        only = worker("first", "--memory-limit", "1GiB")
        wait_until(lambda: list(tmp_path.glob("first/ran-*")) or running.done())
        only.kill()
        wait_until(lambda: "Waiting for one" in capsys.readouterr().out or running.done())
        worker("second", "--memory-limit", "1GiB")
        results = running.result(timeout=200).results
    assert set(results.query("algorithm == 'travelled'").status) == {"ok"}
    assert all("more than 0.8 GB" in message for message in results.query("algorithm == 'hoards'").message)


def test_builds_and_patch_releases_may_differ_and_anything_else_is_named(monkeypatch):
    from graphduel.bench.execution import cluster

    def installation(**changes):
        monkeypatch.setattr(cluster, "versions", lambda: versions() | {"python": "3.12.1"} | changes)
        cluster._installation.cache_clear()
        return cluster._installation()

    monkeypatch.setattr(distributed, "get_worker", lambda: SimpleNamespace(address="tcp://gpu"))
    client = installation(torch="2.9.0+cpu", python="3.12.9")
    try:
        installation(torch="2.9.0+cu128")
        cluster._check_installation(client)
        installation(torch="2.8.0+cu128")
        with pytest.raises(graphduel.UsageError, match=r": torch is 2\.8\.0 there and 2\.9\.0 here\.$"):
            cluster._check_installation(client)
    finally:
        cluster._installation.cache_clear()
