import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

from graphduel.results.migrations import FORMAT_VERSION
from graphduel.results.store import Store

RELEASED = Path(__file__).with_name("released")
pytestmark = pytest.mark.usefixtures("no_figures")
RUN = ["run", "--task", "community", "--dataset", "karate", "--algorithm", "louvain", "--seeds", "1"]


@pytest.fixture
def store(tmp_path):
    """A store as the first release wrote it."""
    (tmp_path / "results").mkdir()
    return Path(shutil.copy(RELEASED / "format-1.sqlite", tmp_path / "results/results.sqlite"))


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_released_store_and_baseline_open_whole(call, store, name):
    shutil.copy(RELEASED / f"{name}.sqlite", store)
    call("report", "results")
    columns = [
        "task",
        "dataset",
        "algorithm",
        "family",
        "given",
        "seed",
        "status",
        "metric",
        "value",
        "seconds",
    ]
    pd.testing.assert_frame_equal(
        pd.read_csv("results/results.csv")[columns], pd.read_csv(RELEASED / f"{name}.csv")[columns]
    )
    with Store.open(store.parent) as opened:
        results = opened.results()
        assert len(results.answer_arrays(results.runs[0]).assignment) == 34
        assert len(results.graph_arrays("karate").edges) == 78
    assert "passed" in call("check", "results", "--baseline", RELEASED / f"{name}.json")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b"my notes" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
            "damaged",
        ),
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer graphduel"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "not a graphduel store"),
    ],
)
def test_a_store_that_cannot_be_used_is_explained_and_left_alone(call, store, spoil, message):
    spoil(store)
    before = store.read_bytes()
    for words in (RUN, ["report", "results"], ["check", "results", "--baseline", "b.json", "--update"]):
        assert message in call(*words, status=2)
    assert store.read_bytes() == before


@pytest.mark.parametrize("name", ["results.csv", "leaderboard.md", "leaderboard.html"])
def test_a_file_that_is_not_ours_is_never_replaced(call, write, name):
    theirs = write(f"results/{name}", "a week of work")
    assert "not written by graphduel" in call(*RUN, status=2)
    assert theirs.read_text(encoding="utf-8") == "a week of work"


def test_our_files_are_known_without_the_store_but_not_once_edited(call, store):
    call("report", "results")
    store.unlink()
    call(*RUN)
    with Path("results/leaderboard.md").open("a", encoding="utf-8") as page:
        page.write("My remarks")
    assert "has been edited" in call("report", "results", status=2)


def test_every_record_of_format_1_survives_the_migration(store):
    with closing(sqlite3.connect(store)) as database:
        before = {key: json.loads(text) for key, text in database.execute("SELECT key, outcome FROM runs")}
        about = {name: json.loads(text) for name, text in database.execute("SELECT * FROM about")}
        sizes = sorted(database.execute("SELECT owner, npy FROM arrays"))
    content = store.read_bytes()
    with Store.open(store.parent) as opened:
        read = opened.results()
    assert store.read_bytes() == content
    with Store.open(store.parent, migrates_file=True) as opened:
        assert opened.results().runs == read.runs
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
        assert sorted(database.execute("SELECT owner, npy FROM arrays")) == sizes
    assert {label: task.directions for label, task in read.tasks.items()} == {
        label: task["metrics"] for label, task in about["tasks"].items()
    }
    for run in read.runs:
        now, old = asdict(run.outcome), before[run.key]
        assert old.pop("facts").items() <= (now["facts"] | {"ranked_by": now["ranked_by"]}).items()
        if search := old.pop("tuning"):
            assert search.items() <= (now["tuning"] | {"seconds": run.outcome.tuning.seconds}).items()
        assert old.items() <= now.items()
