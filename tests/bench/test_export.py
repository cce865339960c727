"""From a table as users have it to an answer to take away."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import graphduel
from graphduel.datasets.generators.spillover import spillover

pytestmark = pytest.mark.usefixtures("no_figures")
N = 600
OWN = ["--dataset", "edges.csv", "--features", "nodes.csv", "--seeds", "3", "--jobs", "1"]


@pytest.fixture
def nodes(tmp_path):
    drawn, rng = spillover(0, n=N), np.random.default_rng(0)
    ids = np.array([f"u{node}" for node in range(N)])
    pd.DataFrame(ids[drawn.graph.edges()], columns=["source", "target"]).to_csv(
        tmp_path / "edges.csv", index=False
    )
    table = pd.DataFrame(drawn.features, columns=list("abcdef")).assign(
        node=ids, plan=rng.choice(["free", "paid", ""], N), spend=np.exp(drawn.values + 5).round(2)
    )
    table["churned"] = np.where(table.a + rng.normal(size=N) > 2, "yes", "no")
    table["use"] = rng.choice(["train", "validation", "test"], N)
    table.to_csv(tmp_path / "nodes.csv", index=False)
    return table


def stored(metric, algorithm):
    return (
        pd.read_csv("results/results.csv")
        .query("metric == @metric and algorithm == @algorithm and seed == 0")
        .value.item()
    )


def test_a_rare_class_from_run_to_probabilities_held_out_scores_and_newer_data(call, nodes, tmp_path):
    methods = ["--algorithm", "logistic-features", "--algorithm", "label-spreading"]
    output = call("run", *OWN, "--labels", "nodes.csv:churned", "--task", "classification", *methods)
    assert "churned (it holds the labels)" in output
    assert "from logistic-features" in call(
        "export", "results", "--task", "classification", "--to", "all.csv"
    )
    answer = pd.read_csv("all.csv")
    assert list(answer) == ["node", "class", "label", "p_no", "p_yes"]
    assert (answer.p_no + answer.p_yes).to_numpy() == pytest.approx(1)
    assert (answer["class"] == "yes").sum() >= 0.9 * (answer.label == "yes").sum()

    call("export", "results", "--task", "classification", "--held-out", "--to", "test.csv")
    test = pd.read_csv("test.csv")
    assert metrics.average_precision_score(test.label == "yes", test.p_yes) == pytest.approx(
        stored("ap", "logistic-features")
    )

    newer, joined = tmp_path / "newer", [f"new{at}" for at in range(10)]
    newer.mkdir()
    pd.concat([nodes, nodes[:10].assign(node=joined, churned="")]).to_csv(newer / "nodes.csv", index=False)
    (newer / "edges.csv").write_text(
        (tmp_path / "edges.csv").read_text("utf-8") + "".join(f"{node},u1\n" for node in joined), "utf-8"
    )
    call("export", "results", "--task", "classification", "--dataset", "newer", "--to", "new.csv")
    added = pd.read_csv("new.csv").set_index("node").loc[joined]
    assert added.label.isna().all()
    assert added.p_yes.to_numpy() == pytest.approx(
        answer.set_index("node").p_yes[nodes.node[:10]].to_numpy(), abs=0.1
    )

    for name in ("nodes.csv", "edges.csv"):
        (newer / name).replace(tmp_path / name)
    assert "give its path in --dataset" in call("export", "results", "--task", "classification", status=2)
    assert "610 rows" in call("export", "results", "--task", "classification", "--dataset", "edges.csv")
    assert "held-out" in call(
        "export", "results", "--task", "classification", "--dataset", "edges.csv", "--held-out", status=2
    )


def test_a_quantity_under_the_users_own_split(call, nodes):
    own = ["--labels", "nodes.csv:spend", "--split", "nodes.csv:use", "--exclude", "churned"]
    call("run", *OWN, *own, "--task", "regression", "--algorithm", "gee-hops-features", "--algorithm", "mlp")
    assert pd.read_csv("results/verdicts.csv")[["verdict", "fixed_test_set"]].values.tolist() == [
        ["classical", True]
    ]
    call("export", "results", "--task", "regression", "--held-out", "--to", "test.csv")
    test = pd.read_csv("test.csv")
    assert set(test.node) == set(nodes.node[nodes.use == "test"])
    assert metrics.r2_score(np.log1p(test.value), np.log1p(test.prediction)) == pytest.approx(
        stored("r2", "gee-hops-features")
    )
    call("export", "results", "--task", "regression", "--to", "all.csv")
    assert list(pd.read_csv("all.csv")) == ["node", "prediction", "value"]


def test_a_column_that_gives_the_label_away_is_named(call, nodes):
    nodes.assign(refund=np.where(nodes.churned == "yes", "sent", "")).to_csv("nodes.csv", index=False)
    output = call(
        "run",
        *OWN,
        "--labels",
        "nodes.csv:churned",
        "--task",
        "classification",
        "--algorithm",
        "logistic-features",
        "--algorithm",
        "mlp",
    )
    assert "The column 'refund' alone has 1.000" in " ".join(output.split())


def test_a_run_in_which_everything_was_skipped_says_why(call, nodes):
    words = ["--labels", "nodes.csv:churned", "--task", "classification:split=public", "--algorithm", "gee"]
    assert "every run was skipped: the graph has no public split" in call("run", *OWN, *words, status=2)


def test_held_out_links_and_groups_give_the_stored_scores(tmp_path):
    board = graphduel.run(
        tasks=["link", "community"], datasets="csbm", algorithms=["jaccard", "leiden"], seeds=1, out=tmp_path
    )
    score = board.results.set_index("metric").value
    links, groups = board.export("link", held_out=True), board.export("community", held_out=True)
    assert metrics.roc_auc_score(links.linked, links.score) == pytest.approx(score["auc"])
    assert metrics.adjusted_rand_score(groups.label.astype(int), groups.community) == pytest.approx(
        score["ari"]
    )


def test_a_plugin_gets_the_table_as_it_is_and_its_own_task_still_gets_classes(nodes, tmp_path):
    @graphduel.classifier
    def by_plan(table, labels):
        assert (table.plan.dtype, table.plan.isna().any()) == ("category", True)
        return (table.a > 1).to_numpy()

    @graphduel.task(kinds=["classifier"], metrics={"dimensions": 1})
    def shapes(dataset):
        return graphduel.Problem(
            {"graph": dataset.graph, "labels": dataset.labels, "k": 2},
            lambda answer: {"dimensions": answer.ndim},
        )

    data = {
        "datasets": tmp_path / "edges.csv",
        "labels": f"{tmp_path}/nodes.csv:churned",
        "features": tmp_path / "nodes.csv",
    }
    board = graphduel.run(
        tasks=["classification", shapes], algorithms=[by_plan, "gee"], seeds=1, out=tmp_path / "out", **data
    )
    rows = board.results.set_index(["task", "algorithm"]).sort_index()
    assert set(rows.given["classification", "by-plan"]) == {"features+labels"}
    assert rows.value["shapes", "gee"] == 1
