import pytest
from hypothesis import given, settings, strategies as st

from graphduel.reports import sentences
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


def test_a_headline_never_averages_over_different_graphs(sheet):
    sheet.add("fragile", "neural", 0.91, dataset="g0").lose("fragile", dataset="g1", family="neural")
    (headline,) = duels(sheet, (0.9, 0.8), (0.2, 0.1)).headlines
    assert (headline.duel.right.algorithm, headline.duel.right.mean) == ("net", pytest.approx(0.45))


def test_where_no_pair_met_everywhere_the_headline_says_on_how_many_graphs(sheet):
    sheet.add("old", scores=0.9, dataset="odd").add("other", "neural", 0.1, dataset="odd")
    (headline,) = duels(sheet, (0.2, 0.8), (0.3, 0.7)).headlines
    assert (headline.outcome, sentences.scope(headline.scope)) == ("neural", "2 of 3 graphs")


@pytest.mark.parametrize(
    ("pairs", "sentence"),
    [
        ([(0.9, 0.8)], "Classical wins by 0.100 ARI."),
        ([(0.5, 0.8), (0.3, 0.7)], "Neural wins on average, and on both graphs."),
        ([(0.5, 0.8), (0.3, 0.7), (0.4, 0.401)], "Neural wins on average, and on 2 of 3 graphs."),
        ([(0.9, 0.1), (0.3, 0.4)], "Depends on the graph: classical wins on 1 and neural on 1 of 2 graphs."),
        ([(0.5, 0.502)], "No clear difference: they are within 0.01."),
        ([([0.9, 0.2], [0.3, 0.6])], "No clear difference: the gap may be noise."),
        ([([0.9], [0.1])], "No verdict: one seed allows no test."),
    ],
)
def test_the_verdict_as_a_sentence(sheet, pairs, sentence):
    (headline,) = duels(sheet, *pairs).headlines
    assert sentences.verdict(headline) + sentences.reason(headline) == sentence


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
    assert sentences.outsider(rich) == "old reaches 0.600 given graph only."
    assert report.title[0] == "Classical methods win 1 of 2 comparisons; neural networks win 1."


def test_the_title_counts_only_duels_of_equal_inputs(sheet):
    sheet.add("old", scores=0.2, task="classification").add(
        "net", "neural", 0.9, task="classification", given=["graph", "features"]
    )
    sheet.add("old", scores={"auc": 0.9, "mrr": 0.3}, task="link", seconds=0.1)
    sheet.add("net", "neural", {"auc": 0.7, "mrr": 0.301}, task="link", seconds=5.0)
    assert Report(sheet.results).title == (
        "Classical methods win 1 of 2 comparisons; neural networks win none.",
        "In 1, there is no clear difference. Not counted: 1 with unequal inputs."
        " The classical method is typically 50× faster.",
    )


def test_a_verdict_carries_only_the_caveats_that_can_change_it(sheet):
    sheet.add("old", scores={"auc": 0.9, "mrr": 0.3}, task="link")
    sheet.add("net", "neural", {"auc": 0.7, "mrr": 0.2}, task="link")
    report = Report(sheet.add("coin", "baseline", {"auc": 0.5, "mrr": 0.31}, task="link").results)
    doubts = [[caveat.name for caveat in report.doubts(line.each)] for line in report.headlines]
    assert doubts == [[], ["baseline_matches"]]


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
        ("4 graphs", ["a", "b"]),
        ("2 graphs without features", ["net", "a", "b"]),
    ]
