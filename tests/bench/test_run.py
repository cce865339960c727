import json
import subprocess
import sys
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import graphduel

LOUVAIN = ["run", "--task", "community", "--algorithm", "louvain", "--seeds", "2", "--jobs", "1"]
TRIANGLES = "source,target\nn0,n3\nn0,n1\nn3,n4\nn1,n2\nn4,n5\nn0,n2\nn3,n5\n"
COLOURS = "node,label\nn5,blue\nn0,red\nn4,blue\nn1,red\nn3,blue\nn2,red\n"


def scores(frame):
    return frame.set_index(["task", "dataset", "algorithm", "seed", "metric"]).value.sort_index()


def value(metric):
    return pd.read_csv("results/results.csv").query("metric == @metric").value.mean()


def test_a_users_graph_is_run_reused_and_run_anew_when_it_changes(call, write, tmp_path):
    edges = write("mine/edges.csv", TRIANGLES)
    write("mine/labels.csv", COLOURS)
    assert "0 reused, 2 to compute" in call(*LOUVAIN, "--dataset", "mine")
    assert (value("ari"), value("modularity")) == (1, pytest.approx(5 / 14))
    files = {path.name for path in (tmp_path / "results").glob("[!.]*")}
    assert files == {"leaderboard.html", "leaderboard.md", "results.csv", "verdicts.csv", "results.sqlite"}
    assert "2 reused, 0 to compute" in call(*LOUVAIN, "--dataset", "mine")
    edges.write_text(TRIANGLES + "n1,n4\n", encoding="utf-8")
    assert "0 reused, 2 to compute" in call(*LOUVAIN, "--dataset", "mine")
    assert value("modularity") == pytest.approx(1 / 4)
    before = (tmp_path / "results/results.csv").read_bytes()
    (tmp_path / "results/results.csv").unlink()
    edges.unlink()
    call("report", "results")
    assert (tmp_path / "results/results.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run qiuck", "Did you mean quick"),
        ("run --algorithm luvain", "Did you mean louvain"),
        ("run --algorithm gcn:hiden=3", "Did you mean hidden"),
        ("run --task lnk", "Did you mean link"),
        ("run --task link:test=2", "shares of the edges"),
        ("run --task link:negatives=hrad", "Did you mean hard"),
        ("run --dataset corra", "Did you mean cora"),
        ("run --dataset gone.csv", "does not exist"),
        ("run --task link --algorithm louvain", "link takes none of louvain (partition)"),
        ("run --labels x.csv", "your own graph"),
        ("run --seeds 0", "at least 1"),
        ("run --seeds many", "auto or a whole number"),
        ("run --margin 0", "above 0"),
        ("run --budget -1", "at least 0"),
        ("run --seeds 3 --budget 1", "needs --seeds auto"),
        ("run --seeds 9999999", "the limit is"),
        ("run --device gpu", "Unknown device"),
        ("run --plugin gone.py", "not a Python file"),
        ("report gone", "does not exist"),
        ("list algoritms", "Did you mean algorithms"),
        ("data fetch", "--all"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(call, tmp_path, words, message):
    assert message in call(*words.split(), status=2)
    assert not list(tmp_path.iterdir())


def test_cuda_without_a_gpu_is_refused_at_once(call):
    import torch

    if torch.cuda.is_available():
        pytest.skip("there is a GPU")
    assert "needs a GPU" in call("run", "--device", "cuda", status=2)


def test_a_dry_run_counts_a_suites_sweeps_and_writes_nothing(call, write, tmp_path):
    write("suites/graph.csv", TRIANGLES)
    write(
        "suites/mine.toml",
        """
        seeds = 3
        [[board]]
        tasks = ["classification:labelled=[0.05,0.5]", "link"]
        datasets = ["graph.csv", "sbm:n=50,r=[0.05,0.1]"]
        algorithms = ["gg:layers=[2,3]", "jaccard", "mlp"]
        """,
    )
    output = call("run", "suites/mine.toml", "--dry-run")
    assert f"{(2 * 3 + 1) * 3 * 3} runs" in output
    assert "Will skip mlp (classification:labelled=0.05 and classification:labelled=0.5 on sbm" in output
    assert "9 runs" in call("run", "suites/mine.toml", "--dry-run", "--task", "link:test=0.3")
    assert [path.name for path in tmp_path.iterdir()] == ["suites"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = ", "mine.toml"),
        ("sedes = 2", "Did you mean seeds"),
        ("[[board]]\ntasks = ['link']", "needs datasets"),
    ],
)
def test_a_wrong_suite_is_explained(call, write, text, message):
    assert message in call("run", write("mine.toml", text), status=2)


def test_a_suites_size_limit_yields_to_naming_the_method(call, write):
    board = '[[board]]\ntasks = "community"\ndatasets = "karate"\nalgorithms = "louvain"\n'
    words = ["run", write("mine.toml", board + "max_edges = { louvain = 77 }"), "--seeds", "1"]
    assert "slow above 77 edges" in call(*words, status=2)
    assert "0 reused" in call(*words, "--algorithm", "louvain")
    assert value("modularity") > 0.3


def test_data_show_and_list(call, write):
    facts = json.loads(call("data", "show", write("e.csv", TRIANGLES + "n0,n0\n"), "--json"))
    assert [facts[key] for key in ("nodes", "edges", "classes", "labelled", "features")] == [6, 7, 0, 0, 0]
    assert sum(facts["cleaning"].values()) == 1
    assert "Zachary" in call("data", "show", "karate")
    listed = call("list")
    assert all(name in listed for name in ("roles", "adamic-adar", "cora", "quick", "weights: yes"))


def test_a_method_is_handed_what_it_names_and_is_listed_with_that(tmp_path):
    @graphduel.classifier
    def optional(graph, labels, features=None):
        return np.zeros(graph.n_nodes, int)

    @graphduel.partition
    def demanding(features, k):
        return np.arange(len(features)) % k

    @graphduel.embedding
    def vectors(graph):
        return graph.degrees[:, None]

    board = graphduel.run(
        tasks=["community", "classification"],
        datasets=["karate", "csbm:n=100"],
        algorithms=[optional, demanding, vectors],
        seeds=1,
        jobs=1,
        out=tmp_path,
    )
    rows = board.results.drop_duplicates(["task", "dataset", "algorithm"]).set_index(
        ["task", "dataset", "algorithm"]
    )
    assert rows.given["community"].to_dict() == {
        ("karate", "optional"): "graph+labels",
        ("karate", "demanding"): "",
        ("karate", "vectors"): "graph",
        ("csbm:n=100", "optional"): "graph+features+labels",
        ("csbm:n=100", "demanding"): "features",
        ("csbm:n=100", "vectors"): "graph",
    }
    assert rows.given["classification", "karate", "vectors"] == "graph+labels"
    assert "needs features" in rows.message["community", "karate", "demanding"]
    assert "optional" in board._repr_html_()


def test_scores_depend_on_neither_jobs_nor_order_nor_company(tmp_path):
    @graphduel.classifier
    def vandal(graph, labels, features):
        import torch

        graph.adjacency.data = graph.adjacency.data * 0
        labels[:], features[:] = 0, 0
        torch.set_default_dtype(torch.float64)
        torch.set_grad_enabled(False)
        np.seterr(all="raise")
        return labels

    @graphduel.embedding
    def global_generators(graph):
        import random

        import torch

        return torch.rand(graph.n_nodes, 3).numpy() + np.random.random((graph.n_nodes, 3)) * random.random()

    methods = [global_generators, "gcn:epochs=10", "gg:epochs=10", "gg-c:epochs=10", "louvain"]
    plan = {"tasks": ["community", "classification"], "datasets": "csbm:n=120", "seeds": 2}
    alone = graphduel.run(**plan, algorithms=methods, jobs=1, out=tmp_path / "a").results
    crowded = graphduel.run(**plan, algorithms=[vandal, *methods[::-1]], jobs=2, out=tmp_path / "b").results
    assert set(crowded.status) == {"ok"}
    pd.testing.assert_series_equal(
        scores(alone), scores(crowded.query("algorithm != 'vandal'")), check_exact=True
    )
    assert alone.query("algorithm == 'global-generators' and metric == 'ari'").value.nunique() == 2


def test_seconds_leave_out_imports_and_charge_shared_steps(write, tmp_path):
    write("slow_import.py", "from graphduel.core.clock import clock\nclock.charge(1000)")
    plugin = write(
        "timed.py",
        """
        import graphduel
        from graphduel.core.clock import clock

        @graphduel.shared
        def step(graph):
            clock.charge(100)

        @graphduel.partition
        def timed(graph):
            import slow_import
            step(graph)
            return graph.degrees
        """,
    )
    options = {"tasks": "community", "datasets": "karate", "algorithms": "timed", "seeds": 2, "jobs": 1}
    assert (
        graphduel.run(**options, plugins=plugin, out=tmp_path / "out").results.seconds.between(100, 200).all()
    )


def test_a_graph_object_is_exported_under_its_own_ids(tmp_path):
    network = nx.relabel_nodes(nx.barbell_graph(10, 0), lambda node: f"n{node}")
    network.remove_edge("n0", "n1")
    labels = {f"n{node}": "left" if node < 10 else "right" for node in range(20) if node % 10}
    board = graphduel.run(
        datasets={"mine": network},
        labels=labels,
        algorithms=["louvain", "gee", "jaccard"],
        seeds=1,
        jobs=1,
        out=tmp_path,
    )
    classes = board.export("classification", "gee").set_index("node")
    assert list(classes.loc[["n0", "n10"], "class"]) == ["left", "right"]
    assert classes.label.isna().sum() == 2
    links = board.export("link", "jaccard", top=3)
    assert (len(links), {links.source[0], links.target[0]}) == (3, {"n0", "n1"})


def test_export_from_the_command_line(call, write, tmp_path):
    edges = write("edges.csv", TRIANGLES.replace("n5", "=1+1"))
    call(*LOUVAIN, "--dataset", "edges.csv")
    export = ["export", "results", "--task", "community", "--algorithm", "louvain"]
    call(*export)
    table = pd.read_csv("results/community-louvain.csv")
    assert set(table.groupby("community").node.agg(frozenset)) == {
        frozenset({"n0", "n1", "n2"}),
        frozenset({"n3", "n4", "'=1+1"}),
    }
    assert "not written by graphduel" in call(*export, "--to", "edges.csv", status=2)
    edges.write_text(TRIANGLES + "n1,n4\n", encoding="utf-8")
    assert "has changed" in call(*export, status=2)


def test_help_lists_and_classical_runs_never_import_pytorch(cli, write, tmp_path, monkeypatch):
    write("trap/torch.py", "raise SystemExit('PyTorch was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "trap"))
    assert "graphduel 0." in cli("--version")
    assert "gcn" in cli("list", "algorithms")
    assert "\x1b" not in cli(*LOUVAIN, "--dataset", "karate")
    cli("check", "results", "--baseline", "baseline.json", "--update")
    helped = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "graphduel", "run", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "numpy" not in helped.stderr


def test_peak_memory_is_each_runs_own(tmp_path):
    @graphduel.partition
    def holding(graph, *, megabytes: int = 0):
        # Small blocks, which the allocator keeps for the next run, held for several polls.
        blocks = [np.ones(2**13) for _ in range(16 * megabytes)]
        time.sleep(0.3)
        del blocks
        return graph.degrees

    plan = {"tasks": "community", "datasets": "karate", "seeds": 1, "jobs": 1, "out": tmp_path}
    results = graphduel.run(**plan, plugins=holding, algorithms="holding:megabytes=[200,100,0]").results
    assert list(results.drop_duplicates("algorithm").memory_bytes / 2**20) == pytest.approx(
        [200, 100, 0], abs=15
    )


def test_a_board_can_keep_a_method_to_graphs_with_features(write, call):
    board = (
        '[[board]]\ntasks = "clustering"\ndatasets = ["karate", "csbm"]\nalgorithms = ["ns4gc", "leiden"]\n'
    )
    write("suite.toml", board + 'only_with_features = ["ns4gc"]')
    said = call("run", "suite.toml", "--dry-run")
    assert "Will skip ns4gc (clustering on karate)" in said
    assert "on csbm" not in said
    assert "Will skip" not in call("run", "suite.toml", "--dry-run", "--algorithm", "ns4gc")
    write("suite.toml", board + 'only_with_features = ["ns4g"]')
    assert "Did you mean ns4gc" in call("run", "suite.toml", "--dry-run", status=2)
