import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from graphduel.bench.planning.job import Limits
from graphduel.bench.plugin_tools.checks import PluginChecker
from graphduel.bench.plugins.registry import Registry

ON_KARATE = ["run", "--task", "community", "--dataset", "karate", "--seeds", "1", "--jobs", "1"]
USES_HELPER = """
    import graphduel

    @graphduel.partition(name="{name}")
    def stripes(graph):
        import helper
        return [node % helper.COUNT for node in range(graph.n_nodes)]
"""
CHEATS = """
    import inspect
    import networkx as nx
    import numpy as np
    import graphduel

    KARATE = nx.karate_club_graph()
    CLUBS = np.array([KARATE.nodes[node]["club"] == "Officer" for node in KARATE], int)
    SHARED_GENERATOR = np.random.default_rng(0)

    def is_karate(graph):
        return graph.n_nodes == 34 and all(KARATE.has_edge(*edge) for edge in graph.edges().tolist())

    def whole_dataset(graph):
        frame = inspect.currentframe()
        while "dataset" not in frame.f_locals:
            frame = frame.f_back
        return frame.f_locals["dataset"]

    @graphduel.classifier
    def by_size(graph, labels):
        return CLUBS if graph.n_nodes == 34 else np.maximum(labels, 0)

    @graphduel.classifier
    def by_edges(graph, labels):
        return CLUBS if is_karate(graph) else np.maximum(labels, 0)

    @graphduel.partition
    def partition_by_edges(graph):
        return CLUBS if is_karate(graph) else graph.degrees

    @graphduel.embedding
    def embedding_by_size(graph):
        return np.eye(2)[CLUBS] if graph.n_nodes == 34 else graph.degrees[:, None]

    @graphduel.link_scorer
    def links_by_size(graph):
        return lambda pairs: [graph.n_nodes == 34 and KARATE.has_edge(*pair) for pair in pairs.tolist()]

    @graphduel.classifier
    def labels_from_memory(graph):
        return whole_dataset(graph).labels

    @graphduel.link_scorer
    def links_from_memory(graph):
        adjacency = whole_dataset(graph).graph.adjacency
        return lambda pairs: adjacency[pairs[:, 0], pairs[:, 1]]

    @graphduel.partition
    def unseeded(graph, seed):
        return np.random.default_rng().integers(2, size=graph.n_nodes)

    @graphduel.partition
    def stateful(graph):
        return SHARED_GENERATOR.integers(2, size=graph.n_nodes)

    @graphduel.partition
    def forgets_isolated_nodes(graph):
        return list(nx.connected_components(nx.Graph(graph.edges().tolist())))
"""


def groups():
    return (
        pd.read_csv("results/results.csv")
        .query("metric == 'communities'")
        .set_index("algorithm")
        .value.to_dict()
    )


def test_plugins_keep_their_own_helpers_and_an_edit_recomputes_only_its_rows(call, write):
    write("mine.toml", '[[board]]\ntasks = ["community"]\ndatasets = ["karate"]\nalgorithms = ["louvain"]')
    for name, count in (("a", 2), ("b", 3)):
        write(f"{name}/plugin.py", USES_HELPER.format(name=name))
        write(f"{name}/helper.py", f"COUNT = {count}")
    words = [*ON_KARATE, "mine.toml", "--plugin", "a/plugin.py", "--plugin", "b/plugin.py"]
    call(*words)
    assert groups() == {"louvain": 4, "a": 2, "b": 3}
    write("b/helper.py", "COUNT = 5")
    assert "2 reused, 1 to compute" in call(*words)
    assert groups() == {"louvain": 4, "a": 2, "b": 5}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("import missing_library", "mine.py:2: cannot load the plugin .*missing_library"),
        ("def broken(:", "mine.py:2: cannot load"),
        ("@graphduel.partition\ndef louvain(graph): ...", "mine.py:2: .*belongs to a built-in"),
        ("@graphduel.partition\ndef mine(grpah): ...", "mine.py:2: .*Did you mean graph"),
        ("@graphduel.partition\ndef a(graph): ...\n" * 2, "mine.py:4: .*also declared at .*mine.py:2"),
        ("@graphduel.algorithm(kind='partiton')\ndef a(graph): ...", "mine.py:2: .*Did you mean partition"),
        ("x = 1", "declares nothing"),
    ],
)
def test_a_broken_plugin_is_explained_at_its_line(call, write, body, message):
    assert re.search(
        message, call("run", "--plugin", write("mine.py", f"import graphduel\n{body}"), status=2)
    )


def test_tasks_and_datasets_can_be_plugins(call, write):
    write(
        "axes.py",
        """
        import networkx as nx
        import graphduel

        @graphduel.dataset
        def caves(seed, *, count: int = 2):
            return nx.caveman_graph(count, 5)

        @graphduel.task(kinds=["partition"], metrics={"groups": -1})
        def counting(dataset):
            return graphduel.Problem({"graph": dataset.graph}, lambda groups: {"groups": len(set(groups))})
        """,
    )
    call(
        "run",
        "--plugin",
        "axes.py",
        "--task",
        "counting",
        "--dataset",
        "caves:count=7",
        "--algorithm",
        "louvain",
        "--seeds",
        "1",
    )
    assert pd.read_csv("results/results.csv")[["metric", "value"]].values.tolist() == [["groups", 7]]


def test_a_script_without_a_main_guard_runs_once_and_sees_edits_to_its_helper(write, tmp_path):
    script = write(
        "script.py",
        """
        import graphduel, helper

        @graphduel.partition
        def stripes(graph):
            return [node % helper.COUNT for node in range(graph.n_nodes)]

        for _ in range(2):
            board = graphduel.run(tasks="community", datasets="karate", algorithms=stripes, seeds=1, quiet=True)
            print(board.computed, board.results.query("metric == 'communities'").value.item())
            open("helper.py", "w").write("COUNT = 11")
        """,
    )
    write("helper.py", "COUNT = 2")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1", "2.0", "1", "11.0"]


@pytest.mark.parametrize("kind", ["partition", "classifier", "link_scorer", "embedding"])
def test_a_new_plugin_passes_as_it_is(call, kind):
    call("plugin", "new", "my-idea", "--kind", kind)
    assert call("plugin", "test", "my_idea.py").count(": ok") == 3
    assert "already exists" in call("plugin", "new", "my-idea", status=2)


def test_each_kind_of_cheating_is_caught_by_the_check_meant_for_it(write):
    registry = Registry([write("cheats.py", CHEATS)])
    with closing(PluginChecker(registry, {}, Limits(120, None))) as checker:
        faults = {
            entry.component.name: " ".join(fault for check in checker.check(entry) for fault in check.faults)
            for entry in registry.plugin_algorithms
        }
    expected = {
        "by-size": "it follows the original labels",
        "by-edges": "it still gives the original ones",
        "partition-by-edges": "once the nodes are renumbered",
        "embedding-by-size": "it follows the original labels",
        "links-by-size": "it finds the original edges",
        "labels-from-memory": "it follows held-out labels",
        "links-from-memory": "it finds held-out edges",
        "unseeded": "another answer",
        "stateful": "another answer in the same process",
        "forgets-isolated-nodes": "isolated nodes: The answer leaves out node 0",
    }
    assert {name: text for name, text in faults.items() if expected[name] not in text} == {}


def test_plugin_test_exits_with_the_reason(call, write):
    write(
        "mine.py",
        "import graphduel, uuid\n@graphduel.partition\ndef dice(graph):\n"
        "    return [uuid.uuid4().int % 2 for _ in graph.degrees]",
    )
    assert "a seed repeats: FAILED" in call("plugin", "test", "mine.py", status=1)


def test_a_plugin_file_adds_a_task_with_a_new_input_and_a_new_kind_of_answer(call, write):
    write(
        "routes.py",
        """
        import numpy as np
        import graphduel

        def as_route(answer, n_nodes):
            if sorted(answer) != list(range(n_nodes)):
                raise graphduel.UsageError("A route has each node once.")
            return np.asarray(answer)

        @graphduel.task(
            kinds=[graphduel.Kind("route", as_route)],
            inputs=["graph", "heights"],
            metrics=[graphduel.Metric("climb", direction=-1)],
        )
        def touring(dataset, rng):
            heights = rng.permutation(dataset.graph.n_nodes)
            inputs = {"graph": dataset.graph, "heights": heights}
            return graphduel.Problem(inputs, lambda route: {"climb": np.abs(np.diff(heights[route])).sum()})

        @graphduel.algorithm(kind="route")
        def uphill(heights):
            return np.argsort(heights)

        @graphduel.algorithm(kind="route")
        def by_number(graph):
            return range(graph.n_nodes)

        @graphduel.algorithm(kind="route")
        def lost(graph):
            return [0] * graph.n_nodes
        """,
    )
    call("run", "--plugin", "routes.py", "--task", "touring", "--dataset", "karate", "--seeds", "2", status=1)
    rows = pd.read_csv("results/results.csv").groupby("algorithm").first()
    assert rows.value["uphill"] == 33 < rows.value["by-number"]
    assert (rows.given["uphill"], rows.message["lost"]) == ("heights", "A route has each node once.")
    assert "Given the graph and heights" in Path("results/leaderboard.html").read_text("utf-8")
