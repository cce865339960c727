"""Other systems, other file systems, and other ways to call graphduel."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import graphduel
from graphduel.results import store

SMALL = {"tasks": "clustering", "datasets": "karate", "seeds": 2, "quiet": True, "jobs": 1}
RUN = ("run", "--task", "clustering", "--dataset", "karate", "--seeds", 2, "--jobs", 1)
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch, no_figures):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("kind", "options", "has_log"),
    [("ext4", "rw", True), ("nfs4", "rw", False), ("NTFS", "rw,remote", False)],
)
def test_the_store_keeps_a_write_ahead_log_only_on_a_local_disk(
    tmp_path, monkeypatch, kind, options, has_log
):
    mounts = [
        (tmp_path.anchor, "xfs", "rw"),
        (str(tmp_path.resolve()), kind, options),
        (f"{tmp_path}-2", "xfs", "rw"),
    ]
    partitions = [
        SimpleNamespace(mountpoint=place, fstype=kind, opts=options) for place, kind, options in mounts
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: partitions)
    with store.Store.open(tmp_path, create=True) as opened, opened.writing_often():
        assert opened.written_hashes(["a"]) == {"a"}
        assert (tmp_path / "results.sqlite-shm").exists() == has_log


@pytest.mark.parametrize("name", ["SQLITE_PROTOCOL", "SQLITE_IOERR_LOCK"])
def test_a_file_system_without_locks_is_not_taken_for_damage(tmp_path, monkeypatch, name):
    def refuse(*_, **__):
        error = sqlite3.OperationalError("locking protocol")
        error.sqlite_errorname = name
        raise error

    monkeypatch.setattr(sqlite3, "connect", refuse)
    with (
        pytest.raises(graphduel.UsageError, match="cannot lock files"),
        store.Store.open(tmp_path, create=True),
    ):
        pass


@on_posix
def test_a_worker_behind_a_launcher_is_kept(write, monkeypatch):
    launcher = write("python", f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    plugin = write(
        "plugin.py",
        """
        import os, time, graphduel

        @graphduel.partition
        def own_process(graph, seed, record):
            time.sleep(0.6)
            open(f"worker-{os.getpid()}", "w").close()
            return graph.degrees
        """,
    )
    monkeypatch.setattr(sys, "executable", str(launcher))
    graphduel.run(**SMALL | {"seeds": 4}, algorithms="own-process", plugins=plugin)
    assert len(list(Path().glob("worker-*"))) == 1


def test_a_narrow_code_page_keeps_the_minus_sign():
    code = "from graphduel.bench.console import *; spell_out_what_streams_lack(); console().print('−0.022 ± é ≥ α')"
    shown = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert shown.decode("cp1252").strip() == "-0.022 ± é >= \\u03b1"


@on_posix
def test_kernels_run_where_nothing_can_be_cached(tmp_path, cli):
    """A file where Numba wants a folder stops even root from writing."""
    shutil.copytree(
        Path(graphduel.__file__).parent, "site/graphduel", ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in Path("site").rglob("__init__.py"):
        folder.with_name("__pycache__").touch()
    Path("home").touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))}
    environment |= {"PYTHONPATH": str(tmp_path / "site"), "HOME": str(tmp_path / "home")}
    assert "leiden" in cli("list", env=environment)
    words = (
        "run",
        "--task",
        "link",
        "--dataset",
        "karate",
        "--algorithm",
        "jaccard",
        "--seeds",
        1,
        "--jobs",
        1,
    )
    assert "Use jaccard" in " ".join(cli(*words, env=environment).split())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_need_not_be_utf8(cli):
    name = os.fsdecode(b"caf\xe9")
    Path(f"{name}.csv").write_text("a,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n", encoding="utf-8")
    words = "--task", "community", "--algorithm", "leiden"
    assert "caf\\xe9" in cli("run", *words, "--dataset", f"{name}.csv", "--seeds", 1, "--out", name)
    cli("report", name, "--latex")
    cli("check", name, "--baseline", "scores.json", "--update")
    cli("check", name, "--baseline", "scores.json", "--markdown", "gate.md", "--junit", "gate.xml")
    assert "Wrote 6 rows" in cli("export", name, *words)


def test_a_plugin_can_call_its_helpers_in_spawned_processes(write):
    plugin = write(
        "my-pools.py",
        """
        import multiprocessing
        import joblib
        import graphduel

        def parity(number):
            return number % 2

        @graphduel.partition
        def with_joblib(graph):
            return joblib.Parallel(2)(map(joblib.delayed(parity), graph.degrees))

        @graphduel.partition
        def with_spawn(graph):
            with multiprocessing.get_context("spawn").Pool(2) as pool:
                return pool.map(parity, graph.degrees)

        @graphduel.partition
        def alone(graph):
            return graph.degrees % 2
        """,
    )
    names = ["with-joblib", "with-spawn", "alone"]
    results = graphduel.run(**SMALL | {"seeds": 1}, algorithms=names, plugins=plugin, timeout=90).results
    assert set(results.status) == {"ok"}
    assert results.query("metric == 'ari'").value.round(9).value_counts().tolist() == [3]


def test_a_call_leaves_the_callers_settings_alone(write):
    script = write(
        "script.py",
        """
        import random, matplotlib, numpy, optuna, graphduel

        def state():
            return dict(dict.items(matplotlib.rcParams)), optuna.logging.get_verbosity(), random.getstate()

        matplotlib.rcParams["font.size"] = 31
        before = state()
        graphduel.run(
            tasks="clustering", datasets="karate", algorithms="leiden", plugins="plugin.py", seeds=2, tune=2, jobs=1
        )
        assert state() == before
        """,
    )
    write(
        "plugin.py",
        "import seaborn, graphduel\nseaborn.set_theme()\ngraphduel.partition(lambda graph: 0, name='own')",
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "Trial" not in done.stderr


def test_a_closed_pipe_does_not_end_the_run(command):
    with subprocess.Popen(
        [*command, *map(str, RUN), "--algorithm", "leiden"], stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"karate")
        process.stdout.close()
    assert process.returncode == 0
    assert "leiden" in Path("results/leaderboard.md").read_text(encoding="utf-8")


def test_a_second_command_says_what_it_replaces_and_export_says_how_to_get_it_back(call):
    assert "replaces" not in call(*RUN, "--algorithm", "leiden")
    assert "replaces" not in call(*RUN, "--algorithm", "leiden", "--algorithm", "degree")
    said = call("run", "--task", "roles", "--dataset", "karate", "--algorithm", "degree", "--seeds", 1)
    assert "replaces the earlier report" in said
    hint = call("export", "results", "--task", "clustering", "--algorithm", "leiden", status=2)
    earlier = hint.partition("graphduel ")[2].split()
    assert " ".join(earlier) in said
    assert "0 to compute" in call(*earlier)
    call(*RUN, "--algorithm", "degree")
    exported = call("export", "results", "--task", "clustering", "--algorithm", "leiden")
    assert "an earlier command" in exported
    assert "rows from leiden" in exported


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return graphduel.run(**SMALL, algorithms="leiden", out=tmp_path_factory.mktemp("board"))


@pytest.fixture
def baseline(board):
    graphduel.check(board, "baseline.json", update=True, tolerance={"ari": 0.02})
    return Path("baseline.json")


def test_one_metric_may_be_given_as_a_string(board, baseline):
    assert graphduel.check(board, baseline, metrics="nmi") == graphduel.check(
        board, baseline, metrics=["nmi"]
    )


@on_posix
def test_summaries_go_through_links_and_pipes_and_spare_other_files(board, baseline):
    os.mkfifo("pipe")
    Path("link.md").symlink_to("real.md")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_bytes()))
    reader.start()
    graphduel.check(board, baseline, markdown="link.md", junit="pipe")
    reader.join()
    Path("gate.xml").write_bytes(received[0])
    graphduel.check(board, baseline, markdown="link.md", junit="gate.xml")
    assert Path("link.md").is_symlink()
    assert Path("pipe").is_fifo()
    assert Path("real.md").read_text(encoding="utf-8").count("graphduel gate") == 1
    Path("notes.md").write_bytes(b"mine")
    with pytest.raises(graphduel.UsageError, match="did not write"):
        graphduel.check(board, baseline, markdown="new.md", junit="notes.md")
    assert (Path("notes.md").read_bytes(), Path("new.md").exists()) == (b"mine", False)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"ari": 0.02', '"ari": "0.02"', "got `str`"),
        ('"graphduel_baseline": 2', '"graphduel_baseline": "2"', "got `str`"),
        ('"ari": 0.02', '"ari": NaN', "NaN is not a finite"),
        ('"ari": [', '"ari": [1e999, ', "1e999 is not a finite"),
        ('"ari": 0.02', '"arri": 0.02', "Did you mean ari"),
        ('"ari": 0.02', '"ari": -0.02', "at least 0"),
        ('"tolerances"', '"tolerance"', "Did you mean tolerances"),
        ('"time_factor": null', '"time_factor": 0.5', "above 1"),
    ],
)
def test_a_slip_in_a_baseline_is_named(board, baseline, old, new, cause):
    baseline.write_text(baseline.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(graphduel.UsageError, match=cause):
        graphduel.check(board, baseline)


def test_format_1_may_hold_the_tolerance_of_a_row_that_is_gone(board, baseline):
    table = json.loads(baseline.read_bytes()) | {"graphduel_baseline": 1, "tolerances": {"gone": 0.1}}
    baseline.write_text(json.dumps(table), encoding="utf-8")
    graphduel.check(board, baseline)
    graphduel.check(board, baseline, update=True)
    assert json.loads(baseline.read_bytes())["tolerances"] == {}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX, with booktabs and adjustbox")
def test_the_latex_export_compiles_whatever_the_names(call):
    import networkx as nx

    name = "α ≥ Ω λ² é ß ő 图 Ж 🙂 & 5% {_}"
    graphduel.run(
        **SMALL | {"datasets": {name: nx.karate_club_graph()}}, labels="club", algorithms=["leiden", "dmon"]
    )
    call("report", "results", "--latex")
    body = r"\begin{document}\input{results/latex/leaderboard}\end{document}"
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,adjustbox}" + body, encoding="utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], input=b"", capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
