"""A stored score is reused, gated and exported only while it is the score of the present code."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graphduel
from graphduel.datasets.dataset import FixedLinks

PLAN = {"tasks": "community", "datasets": "karate", "seeds": 2, "jobs": 1, "quiet": True}
RUN = ["run", "--task", "community", "--dataset", "karate", "--seeds", "1", "--jobs", "1"]
MINE = [*RUN, "--plugin", "mine.py", "--algorithm", "stripes"]
GATE = ["check", "results", "--baseline", "baseline.json"]
STRIPES = """
    import functools, importlib, pathlib
    import graphduel

    HERE = pathlib.Path(__file__).parent

    @functools.cache
    def count():
        return {count}

    @graphduel.partition
    def stripes(graph):
        return [node % count() for node in range(graph.n_nodes)]
"""


def groups(board):
    return set(board.results.query("metric == 'communities'").value)


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("count", "file", "text"),
    [
        ("importlib.import_module('hel' + 'per').COUNT", "code/helper.py", "COUNT = {}"),
        ("int((HERE / 'count.txt').read_text())", "code/count.txt", "{}"),
        ("int(open('count.txt').read())", "count.txt", "{}"),
        ("__import__('installed').COUNT", "lib/site-packages/installed.py", "COUNT = {}"),
    ],
    ids=["import_module", "beside", "relative", "installed"],
)
def test_an_edit_to_anything_that_a_plugin_read_recomputes_its_rows(write, monkeypatch, count, file, text):
    plugin = write("code/mine.py", STRIPES.format(count=count))
    edited = write(file, text.format(2))
    monkeypatch.syspath_prepend(Path("lib/site-packages").resolve())
    plan = PLAN | {"plugins": plugin, "algorithms": ["stripes", "majority"]}
    assert groups(graphduel.run(**plan)) == {1, 2}
    assert graphduel.run(**plan).computed == 0
    edited.write_text(text.format(11), encoding="utf-8")
    board = graphduel.run(**plan)
    assert (board.computed, groups(board)) == (2, {1, 11})


def test_a_new_file_in_a_listed_folder_recomputes_too(write):
    plan = PLAN | {"algorithms": "stripes"}
    plan["plugins"] = write("mine.py", STRIPES.format(count="len(list(HERE.glob('parts/*')))"))
    for count in (1, 2):
        write(f"parts/{count}", "")
        assert groups(graphduel.run(**plan)) == {count}


def test_the_same_code_beside_other_data_is_not_reused(write):
    for count in (2, 3):
        write(f"{count}/count.txt", str(count))
        plugin = write(f"{count}/mine.py", STRIPES.format(count="int((HERE / 'count.txt').read_text())"))
        assert groups(graphduel.run(**PLAN, plugins=plugin, algorithms="stripes")) == {count}


def test_no_plugin_affects_another_row(write):
    plugin = write(
        "vandals.py",
        """
        import random, sys
        import igraph, numpy as np
        import graphduel

        @graphduel.partition
        def vandal(graph):
            print("It can still print in its own later runs.")
            igraph.set_random_number_generator(random.Random(1))
            igraph.Graph.community_leiden = None
            sys.stdout.close()
            return graph.degrees

        @graphduel.partition
        def neighbour(graph):
            print("So can the next one.")
            return graph.to_igraph().community_leiden("modularity").membership
        """,
    )
    plan = PLAN | {"datasets": "lfr:n=200,mu=0.6", "plugins": plugin}
    others = ["neighbour", "louvain", "leiden"]
    alone = graphduel.run(**plan, algorithms=others, out="alone").results
    crowded = graphduel.run(**plan, algorithms=["vandal", *others]).results
    assert set(crowded.status) == {"ok"}
    assert list(crowded.query("algorithm != 'vandal'").value) == list(alone.value)


def test_a_search_that_lost_trials_is_run_again():
    @graphduel.partition(space={"careful": [False, True]})
    def slow_when_good(graph, *, careful: bool = False):
        import time

        time.sleep(careful)
        return (
            graph.to_igraph().community_fastgreedy().as_clustering().membership if careful else graph.degrees
        )

    plan = PLAN | {"algorithms": slow_when_good, "seeds": 1, "tune": 3}
    hurried = graphduel.run(**plan, timeout=0.5).results
    assert "trials gave no score" in hurried.notes[0]
    assert graphduel.run(**plan).results.tuned_settings[0] == "careful=true"
    assert graphduel.run(**plan).computed == 0


def test_two_fixed_link_splits_of_one_graph_are_different_data():
    graph = graphduel.Graph.from_edges([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4)], 5)
    links = FixedLinks(*map(np.array, ([[0, 1], [1, 2], [2, 3]], [[3, 4]], [[0, 2]], [[0, 4]], [[1, 4]])))
    other = replace(links, validation=links.test, test=links.validation)
    sets = {
        str(i): graphduel.Dataset(graph, fixed_links=lambda own=own: own)
        for i, own in enumerate((links, other))
    }
    board = graphduel.run(
        **PLAN | {"tasks": "link:split=heart", "datasets": sets, "seeds": 1}, algorithms="jaccard"
    )
    assert list(board.results.query("metric == 'auc'").value) == [1, 0.5]


def test_times_from_another_machine_are_credited_to_it_and_give_no_ratio(call):
    classical, both = [*RUN, "--algorithm", "louvain"], ["--algorithm", "gnn:epochs=5"]
    call(*classical)
    call(*GATE, "--update", "--time", "1.5")
    with closing(sqlite3.connect("results/results.sqlite")) as database, database:
        database.execute(
            "UPDATE runs SET outcome = json_set(outcome, '$.machine', 'an abacus', '$.seconds', 99)"
        )
    call(*classical, *both)
    machines = pd.read_csv("results/results.csv").groupby("algorithm").machine.first()
    assert machines["louvain"] == "an abacus" != machines["gnn:epochs=5"]
    page = Path("results/leaderboard.md").read_text(encoding="utf-8")
    assert "louvain on an abacus" in page
    assert "faster" not in page
    assert "untimed: louvain" in call(*GATE)


def test_a_board_is_checked_and_exported_as_itself_after_another_run_in_its_folder():
    def run(good):
        @graphduel.partition
        def mine(graph):
            return (
                graph.to_igraph().community_fastgreedy().as_clustering().membership if good else graph.degrees
            )

        return graphduel.run(**PLAN, algorithms=mine)

    bad, good = run(False), run(True)
    graphduel.check(good, "baseline.json", update=True)
    with pytest.raises(AssertionError, match="DROPPED: mine"):
        graphduel.check(bad, "baseline.json")
    graphduel.run(**PLAN | {"tasks": "link"}, algorithms="jaccard")
    assert "passed" in graphduel.check(good, "baseline.json")
    assert good.export("community", "mine").community.nunique() == 3


def test_old_results_are_neither_gated_nor_exported_once_the_plugin_has_changed(call, write):
    export = ["export", "results", "--task", "community", "--algorithm", "stripes"]
    good = STRIPES.format(count="int(open('count.txt').read())")
    write("mine.py", good), write("count.txt", "2")
    call(*MINE)
    call(*GATE, "--update")
    for file, text, restored in (("mine.py", STRIPES.format(count=3), good), ("count.txt", "3", "2")):
        write(file, text)
        assert f"{file} has changed" in call(*GATE, status=2)
        assert "has changed since the run" in call(*export, status=2)
        write(file, restored)
    call(*GATE)
    call(*export)
    assert "no score for the present code of leiden" in call(*export, "--algorithm", "leiden")
    Path("mine.py").unlink()
    call(*MINE, status=2)
    assert "stopped before it began" in call(*GATE, status=2)


def test_a_new_row_that_failed_fails_the_gate(call, write):
    call(*RUN, "--algorithm", "louvain")
    call(*GATE, "--update")
    write("mine.py", STRIPES.format(count="1 / 0"))
    call(*MINE, "--algorithm", "louvain", status=1)
    assert "BROKEN: stripes" in call(*GATE, status=1)
