import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import graphduel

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
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each in a folder of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, processes = f"tcp://127.0.0.1:{port}", []
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    for name, words in {
        "scheduler": ["scheduler", "--port", str(port)],
        "one": worker,
        "two": worker,
    }.items():
        (tmp_path / name).mkdir()
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *local], cwd=tmp_path / name, stderr=subprocess.DEVNULL
            )
        )
    try:
        with distributed.Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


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
