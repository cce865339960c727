import shlex
from dataclasses import replace

import pytest
from scipy import stats

from graphduel.bench.plugins.registry import Registry
from graphduel.reports import files, glossary, protocols, summaries
from graphduel.reports.report import Report
from graphduel.results.records import Origin

LABELS = ["graph", "features", "labels"]


def answer(sheet):
    report = Report(sheet.results)
    return report.answer(report.boards[0])


@pytest.mark.parametrize(
    ("classical", "neural", "headline"),
    [
        ((0.7, 0.3), (0.9, 0.5), "Yes."),
        ((0.7, 0.3), (0.701, 0.5), "Yes, if you go by MRR."),
        ((0.9, 0.3), (0.7, 0.5), "It depends on the metric."),
        ((0.9, 0.3), (0.7, 0.301), "No. A classical method is better."),
        ((0.9, 0.3), (0.901, 0.301), "No. A classical method does as well."),
        ((0.501, 0.101), (0.502, 0.102), "No. Nothing beats a trivial baseline."),
        ((0.9, 0.3), (0.901, [0.15, 0.5, 0.2, 0.45, 0.3]), "Not known yet."),
    ],
)
def test_the_answer_follows_the_verdicts_under_both_metrics(sheet, classical, neural, headline):
    rows = [
        ("old", "classical", classical, 1),
        ("net", "neural", neural, 50),
        ("coin", "baseline", (0.5, 0.1), 1),
    ]
    for name, family, (auc, mrr), seconds in rows:
        sheet.add(name, family, {"auc": auc, "mrr": mrr}, task="link", seconds=seconds)
    assert answer(sheet).headline == headline


@pytest.mark.parametrize(
    ("winner", "loser", "headline"),
    [
        ("neural", "classical", "No. A classical method does as well without the features."),
        ("classical", "neural", "Only to do without the features."),
    ],
)
def test_a_win_with_features_counts_for_little_if_the_other_family_needs_none(sheet, winner, loser, headline):
    sheet.add("rich", winner, 0.8, given=LABELS[:2]).add("distracted", loser, 0.6, given=LABELS[:2])
    assert answer(sheet.add("plain", loser, 0.801)).headline == headline


def test_it_says_what_the_method_gains_and_costs(sheet):
    sheet.add("old", scores=0.6, seconds=0.5).add("net", "neural", 0.8, seconds=300).add(
        "coin", "baseline", 0.1
    )
    assert answer(sheet).gain_and_cost == (
        "It scores 0.800 ARI in 5.0 min. The best classical method, old, scores 0.600 ARI in 500 ms. "
        "The baseline coin scores 0.100 ARI."
    )
    assert (
        Report(sheet.results).title[0]
        == "On this graph, a graph neural network is worth it for community detection."
    )


def test_it_says_why_the_method_to_use_is_not_the_leader(sheet):
    sheet.add("slow", scores=0.802, seconds=9).add("quick", scores=0.8).add("net", "neural", 0.5)
    assert answer(sheet).gain_and_cost.startswith(
        "It is as good as slow within the margin, and quicker. It scores 0.800"
    )


def test_the_export_names_the_folder_and_among_several_graphs_the_graph(sheet):
    for dataset in ("a b", "c"):
        sheet.add("old", scores=0.6, dataset=dataset)
    report = Report(replace(sheet.results, origin=Origin(False)), "my results")
    words = ["graphduel", "export", "my results", "--task", "community", "--dataset", "a b"]
    assert shlex.split(report.answer(report.boards[0]).export) == words
    assert answer(sheet).export == "board.export('community', dataset='a b')"


def test_the_export_that_a_run_prints_works(call, no_figures, tmp_path):
    said = call("run", "--dataset", "karate", "--task", "community", "--algorithm", "leiden", "--out", "mine")
    (line,) = [line for line in said.splitlines() if line.startswith("To get its answer: ")]
    call(*shlex.split(line.partition(": ")[2])[1:])
    assert (tmp_path / "mine/community-leiden.csv").exists()


def rising(sheet, leads):
    for place, lead in enumerate(leads):
        sheet.datasets[f"g{place}"] = {"homophily": place / 10}
        rows = [("old", "classical", 0.6, LABELS), ("net", "neural", 0.6 + lead, LABELS)]
        for name, family, score, given in [
            *rows,
            ("table", "classical", 0.3, LABELS[1:]),
            ("coin", "baseline", 0.2, []),
        ]:
            sheet.add(name, family, score, dataset=f"g{place}", task="classification", given=given)
    return {trend.trait: trend for trend in Report(sheet.results).trends}


def test_a_trait_is_set_against_the_gap_with_each_graph_counted_once(sheet):
    leads = [-0.2, -0.1, 0.0, -0.05, 0.1, 0.2, 0.15, 0.3]
    trends = rising(sheet, leads)
    assert trends["homophily"].correlation[0] == pytest.approx(stats.spearmanr(range(8), leads).statistic)
    assert summaries.trend(trends["homophily"]) == (
        "Its median is 0.10 where classical methods win and 0.55 where neural networks win. "
        "The higher it is, the better the networks do (rank correlation +0.95 over 8 graphs)."
    )
    assert trends["mean_degree"].correlation is None
    assert trends["features_alone"].observations[5].value == pytest.approx(0.1 / 0.6)


def test_a_weak_trend_is_not_claimed(sheet):
    assert "does not clearly follow" in summaries.trend(
        rising(sheet, [0.1, -0.1, 0.2, -0.05, 0.15])["homophily"]
    )


def test_the_summary_names_each_familys_graphs_and_has_a_line_for_each_board(sheet):
    rising(sheet, [-0.2, 0.001, 0.1])
    text = files.summary(sheet.results, sheet.cache)["summary.md"].decode()
    assert "## Where graph neural networks win\n\n- **Node classification:** g2." in text
    assert [line.split(" | ")[1] for line in text.splitlines() if line.startswith("| g")] == [
        "Classical wins",
        "A draw",
        "Neural wins",
    ]


@pytest.mark.parametrize("name", list(Registry().tasks))
def test_every_built_in_task_has_words_for_its_name_its_metrics_and_its_protocol(sheet, name):
    task = Registry().tasks.only(name).component
    assert {metric.name for metric in task.metrics} <= glossary.METRICS.keys()
    sheet.metrics[name] = {"ari": 1}
    (board,) = Report(sheet.add("old", scores=0.5, task=name).results).boards
    settings = {key: setting.default for key, setting in task.settings.items()}
    text = protocols.protocol(replace(board, task_info=replace(board.task_info, settings=settings)))
    assert name in glossary.TASKS
    assert text.endswith(".")
    assert "=" not in text


def test_typed_settings_are_given_in_words(sheet):
    (board,) = Report(sheet.add("old", scores=0.5, task="classification:labelled=0.05,odd=2").results).boards
    assert protocols.task_title(board) == "Node classification (with 5% of the labels, odd=2)"
