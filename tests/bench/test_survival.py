"""Real processes and real signals."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pandas as pd
import psutil
import pytest

import graphduel
from graphduel.results.store import Store

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

UNRULY = """
    import ctypes, os, pathlib, subprocess, sys, time
    import numpy as np
    import graphduel

    HERE = pathlib.Path(__file__).parent

    def start_child(code="import time; time.sleep(600)"):
        child = subprocess.Popen([sys.executable, "-S", "-c", code], start_new_session=True)
        for pid in (child.pid, os.getpid()):
            (HERE / f"{pid}.pid").touch()

    @graphduel.partition
    def hangs_in_c(graph):
        start_child()
        ctypes.PyDLL(None).sleep(600)

    @graphduel.partition
    def eats_memory(graph):
        meals = []
        while len(meals) < 200:
            meals.append(np.ones(2**21))
        time.sleep(600)

    @graphduel.partition
    def child_eats_memory(graph):
        start_child("import time; meal = b'x' * 2**30; time.sleep(600)")
        time.sleep(600)

    @graphduel.partition
    def segfaults(graph):
        start_child()
        ctypes.string_at(0)

    @graphduel.partition
    def exits(graph):
        sys.exit(3)

    @graphduel.partition
    def exits_hard(graph):
        os._exit(0)

    @graphduel.partition
    def raises(graph):
        return np.zeros(3).reshape(2)

    @graphduel.partition
    def floods(graph):
        for _ in range(100):
            os.write(1, b"x" * 2**20)
        return graph.degrees

    @graphduel.partition
    def leaves_a_child(graph):
        start_child()
        return graph.degrees

    @graphduel.partition
    def fine(graph, seed, *, pause: float = 0.0):
        (HERE / f"{os.getpid()}.pid").touch()
        time.sleep(pause)
        return np.random.default_rng(seed).integers(3, size=graph.n_nodes)
"""
BOARD = ["run", "--plugin", "unruly.py", "--task", "clustering", "--dataset", "karate"]


@pytest.fixture(autouse=True)
def plugin(write):
    return write("unruly.py", UNRULY)


@pytest.fixture
def start(command, tmp_path):
    started = []

    def start(*words):
        started.append(
            subprocess.Popen(
                [*command, *words], cwd=tmp_path, stdout=subprocess.DEVNULL, start_new_session=True
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def survivors(folder):
    return [path.stem for path in folder.glob("*.pid") if is_alive(int(path.stem))]


def committed(out):
    if not (out / "results.sqlite").exists():
        return {}
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(out / "results.sqlite")) as database:
        return dict(database.execute("SELECT key, outcome FROM runs"))
    return {}


def algorithms(*names):
    return [word for name in names for word in ("--algorithm", name)]


def test_an_unruly_algorithm_costs_only_its_own_runs(call, tmp_path):
    expected = {
        "eats-memory": ("memory", "more than 0.8 GB"),
        "child-eats-memory": ("memory", "more than 0.8 GB"),
        "segfaults": ("failed", "signal 11"),
        "exits": ("failed", "exit(3)"),
        "exits-hard": ("failed", "exited with status 0"),
        "raises": ("failed", "ValueError: cannot reshape array of size 3 into shape (2,) (unruly.py:"),
        "floods": ("ok", ""),
        "leaves-a-child": ("ok", ""),
        "fine": ("ok", ""),
    }
    words = [*BOARD, "--seeds", "1", "--jobs", "1", "--memory", "0.8", *algorithms(*expected)]
    assert len(call(*words, status=1)) < 10_000
    rows = pd.read_csv("results/results.csv", keep_default_na=False).groupby("algorithm").first()
    for name, (status, cause) in expected.items():
        assert (name, rows.status[name]) == (name, status)
        assert cause in rows.message[name]
    assert len(list(tmp_path.glob("*.pid"))) >= 6
    assert not survivors(tmp_path)
    assert "3 reused, 6 to compute" in call(*words, "--dry-run")


def test_after_a_time_out_the_cells_other_seeds_are_not_waited_for(call, tmp_path):
    call(*BOARD, "--seeds", "50", "--jobs", "1", "--timeout", "1", *algorithms("hangs-in-c", "fine"))
    rows = pd.read_csv("results/results.csv").drop_duplicates(["algorithm", "seed"])
    assert rows.groupby("algorithm").status.agg(list).to_dict() == {
        "hangs-in-c": ["timeout"] * 50,
        "fine": ["ok"] * 50,
    }
    assert rows.message.str.startswith("Not run").sum() == 49
    assert not survivors(tmp_path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_graphduel_ends_a_hung_worker_and_keeps_what_finished(
    start, call, wait_until, tmp_path, stop
):
    process = start(*BOARD, "--seeds", "1", "--jobs", "1", *algorithms("fine", "hangs-in-c"))
    wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 3)
    assert "Another graphduel is running" in call(*BOARD, *algorithms("fine"), status=2)
    os.killpg(process.pid, stop)
    assert process.wait(60) == {signal.SIGINT: 130, signal.SIGKILL: -9}[stop]
    wait_until(lambda: not survivors(tmp_path), 30)
    if stop == signal.SIGKILL:
        call("report", "results")
    assert set(pd.read_csv("results/results.csv").algorithm) == {"fine"}


def test_twenty_kills_lose_no_committed_run(start, call, wait_until, tmp_path):
    words = [*BOARD, "--seeds", "600", "--jobs", "1", *algorithms("fine:pause=0.002")]
    chance, kept, workers = random.Random(0), {}, []
    for kill in range(20):
        process = start(*words)
        if kill % 2:
            wait_until(lambda: len(committed(tmp_path / "results")) > len(kept))  # noqa: B023
        # Half of the kills land while runs are being committed, and half anywhere in the start-up.
        time.sleep(chance.uniform(0, 0.05 if kill % 2 else 1.5))
        kept |= committed(tmp_path / "results")
        workers += psutil.Process(process.pid).children()
        process.kill()
        process.wait()
        assert kept.items() <= committed(tmp_path / "results").items()
    wait_until(lambda: not any(is_alive(worker.pid) for worker in workers), 30)
    call(*words)
    call(*words, "--out", "unbroken")
    assert kept.items() <= committed(tmp_path / "results").items()
    resumed, unbroken = (
        pd.read_csv(f"{out}/results.csv")[["seed", "metric", "value"]] for out in ("results", "unbroken")
    )
    pd.testing.assert_frame_equal(resumed, unbroken, check_exact=True)


def test_a_full_disk_is_explained_and_loses_nothing(cli, call, tmp_path):
    import resource

    words = [*BOARD, *algorithms("fine"), "--jobs", "1", "--seeds"]
    call(*words, "2")
    before = {path.name: path.read_bytes() for path in (tmp_path / "results").glob("l*")}
    output = cli(
        *words, "300", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000,) * 2)
    )
    assert "disk may be full" in output
    assert before == {path.name: path.read_bytes() for path in (tmp_path / "results").glob("l*")}
    with Store.open(tmp_path / "results") as store:
        finished = len(store.reusable_runs())
    assert 2 < finished < 300
    assert f"{finished} reused" in call(*words, "300")


def test_a_read_only_folder_is_explained(cli, tmp_path):
    import ctypes

    def as_a_plain_user():
        if os.geteuid() == 0:  # root writes anywhere, unless it gives up CAP_DAC_OVERRIDE
            ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)

    (tmp_path / "results").mkdir(mode=0o555)
    assert "Cannot write to results" in cli(*BOARD, *algorithms("fine"), status=2, preexec_fn=as_a_plain_user)
    assert not list((tmp_path / "results").iterdir())


def test_a_failed_write_leaves_no_file_half_written(tmp_path):
    from graphduel.bench.folder import write_whole

    (tmp_path / "out").mkdir()
    (tmp_path / "out/first").write_bytes(b"old")
    with pytest.raises(graphduel.UsageError, match="Cannot write"):
        write_whole({tmp_path / "out/first": b"new", tmp_path / "out/first/second": b"new"})
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == {"first": b"old"}
