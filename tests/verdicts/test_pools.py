import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from graphduel.reports import sentences, summaries
from graphduel.reports.report import Report


def standings(sheet):
    (table,) = Report(sheet.results).sections[0].standings
    return {row.competitor.algorithm: row for row in table.rows}


def duels(sheet, *pairs, **more):
    for index, (classical, neural) in enumerate(pairs):
        sheet.add("old", "classical", classical, dataset=f"g{index}", **more)
        sheet.add("net", "neural", neural, dataset=f"g{index}", **more)
    return Report(sheet.results)


def test_mean_rank_wins_and_mean_on_a_worked_example(sheet):
    duels(sheet, (0.9, 0.8), (0.5, 0.7), (0.4, 0.1))
    old = standings(sheet)["old"]
    assert (old.mean_rank, old.wins, old.mean) == (pytest.approx(4 / 3), 2, pytest.approx(0.6))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(0, 4), min_size=3, max_size=3), min_size=2, max_size=4))
def test_failing_on_a_graph_never_raises_a_methods_place(new_sheet, table):
    whole, broken = new_sheet(), new_sheet()
    for graph, row in enumerate(table):
        for method, score in zip("abc", row, strict=True):
            whole.add(method, scores=[score / 4] * 2, dataset=f"g{graph}")
            if (graph, method) == (0, "a"):
                broken.lose(method, dataset="g0")
            else:
                broken.add(method, scores=[score / 4] * 2, dataset=f"g{graph}")
    before, after = standings(whole)["a"], standings(broken)["a"]
    assert after.mean_rank >= before.mean_rank
    assert after.wins <= before.wins
    assert after.mean is None


def test_a_headline_takes_each_graphs_own_leaders_and_an_interval_over_graphs(sheet):
    sheet.add("fragile", "neural", 0.95, dataset="g0").lose("fragile", dataset="g1", family="neural")
    (headline,) = duels(sheet, (0.9, 0.8), (0.2, 0.1), (0.5, 0.3)).headlines
    assert (summaries.leaders(headline.neural), headline.neural.mean) == (
        "net and 1 other",
        pytest.approx(0.45),
    )
    expected = stats.ttest_1samp([-0.05, 0.1, 0.2], 0).confidence_interval()
    assert (headline.gap.low, headline.gap.high) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("pairs", "sentence"),
    [
        ([(0.9, 0.8)], "Classical wins by 0.100 ARI."),
        ([(0.5, 0.8)] * 6, "Neural wins on all 6 graphs."),
        ([(0.5, 0.8)] * 2, "Neural is ahead on both graphs. That is too few to speak for other graphs."),
        (
            [(0.5, 0.8)] * 9 + [(0.8, 0.5)],
            "Neural wins: of 10 graphs, classical wins on 1 and neural wins on 9.",
        ),
        (
            [(0.9, 0.1), (0.3, 0.4)],
            "Depends on the graph: of 2 graphs, classical wins on 1 and neural wins on 1.",
        ),
        (
            [(0.9, 0.1), (0.3, 0.301)],
            "No overall winner: of 2 graphs, classical wins on 1 and it is a draw on 1.",
        ),
        ([(0.5, 0.502)], "A draw: they are within 0.01 ARI."),
        ([(0.5, 0.502)] * 3, "A draw on all 3 graphs."),
        ([([0.9], [0.1])], "Undecided. One seed allows no test."),
    ],
)
def test_the_verdict_as_a_sentence(sheet, pairs, sentence):
    (headline,) = duels(sheet, *pairs).headlines
    assert sentences.verdict(headline) + summaries.reason(headline) == sentence


def test_graphs_with_features_get_their_own_verdict_only_if_features_were_used(sheet):
    sheet.datasets["rich"] = {"features": 10}
    sheet.add("old", scores=0.6, dataset="rich").add("net", "neural", 0.2, dataset="rich")
    assert len(duels(sheet, (0.9, 0.1)).headlines) == 1
    sheet.add("smooth", scores=0.3, dataset="rich", given=["graph", "features"])
    sheet.add("conv", "neural", 0.5, dataset="rich", given=["graph", "features"])
    report = Report(sheet.results)
    bare, rich = report.headlines
    assert (sentences.scope(bare.scope), bare.outcome) == ("g0, without features", "classical")
    assert (sentences.scope(rich.scope), rich.outcome) == ("rich, with features", "neural")
    assert summaries.recommendations(rich.each) == "Use old."
    assert report.title[0] == "Graph neural networks win 1 of 2 duels, and classical methods win 1."


def test_the_title_counts_only_duels_of_equal_inputs(sheet):
    sheet.add("old", scores=0.2, dataset="h").add(
        "net", "neural", 0.9, dataset="h", given=["graph", "features"]
    )
    sheet.add("old", scores={"auc": 0.9, "mrr": 0.3}, task="link", seconds=0.1)
    sheet.add("net", "neural", {"auc": 0.7, "mrr": 0.301}, task="link", seconds=5.0)
    assert Report(sheet.results).title == (
        "Graph neural networks win none of 2 duels, and classical methods win 1.",
        "A duel is between the best method of each family, on one task and one graph. In one, the two do equally well. "
        "Duels with unequal inputs (1) are not counted. The classical method is typically 50 times as fast.",
    )


def test_a_verdict_carries_only_the_caveats_that_can_change_it(sheet):
    report = duels(sheet.lose("big", dataset="g0"), (0.9, 0.5), stand_in="degrees")
    assert [caveat.name for caveat in report.caveats] == ["failures", "stand_ins"]
    assert [mark.caveat.name for mark in report.doubts(report.headlines[0].each)] == ["failures"]


def test_on_one_graph_not_needing_it_is_the_title(sheet):
    for name, family, graph in (("old", "classical", []), ("net", "neural", ["graph"])):
        sheet.add(name, family, 0.8, task="classification", given=[*graph, "features", "labels"])
    assert Report(sheet.results).title[0] == "You do not need the graph: use old."


def test_a_method_whose_inputs_follow_the_graph_is_ranked_within_each_kind_of_graph(sheet):
    for name in ("bare", "plain", "rich", "full"):
        featured = name in ("rich", "full")
        sheet.datasets[name] = {"features": 5 * featured}
        sheet.add("a", scores=0.5, dataset=name).add("b", scores=0.4, dataset=name)
        sheet.add("net", "neural", 0.9, dataset=name, given=["graph"] + ["features"] * featured)
    tables = Report(sheet.results).sections[0].standings
    assert [
        (sentences.scope(table.scope), [row.competitor.algorithm for row in table.rows]) for table in tables
    ] == [
        ("2 graphs without features", ["net", "a", "b"]),
        ("2 graphs with features", ["a", "b"]),
        ("2 graphs with features", ["net"]),
    ]
