import shlex

import pytest

from graphduel.reports.caveats import WORDS
from graphduel.reports.report import Report
from graphduel.results.records import Search, Trial
from graphduel.verdicts.caveats import data, evidence, fairness, scoring
from graphduel.verdicts.caveats.rule import BOARD_RULES, POOL_RULES

RULES = {rule.__name__: rule for rule in (*BOARD_RULES, *POOL_RULES)}
LABELS = ["graph", "labels"]


def search(trials):
    return Search(["ari"], [Trial({"lr": index}, [0.5], 1) for index in range(trials)], 0)


def pair(sheet, classical=0.6, neural=0.4, **more):
    """A duel that raises no caveat, unless `more` gives its neural row a fault."""
    where = {key: more.pop(key) for key in ("task", "dataset") if key in more}
    return sheet.add("old", "classical", classical, **where).add("net", "neural", neural, **where, **more)


def on_graph(sheet, **traits):
    sheet.datasets["g"] = traits
    return pair(sheet, facts={"majority_share": 0.4})


def tunable(sheet, **more):
    sheet.algorithms["net"] = {"tunable": True}
    return pair(sheet, **more)


# For each rule: a run built from one value, the value that fires it, one that does not, and what it must say.
CASES = {
    fairness.unequal_inputs: (lambda s, x: pair(s, given=x), LABELS, ["graph", "k"], "net (0.400 ARI)"),
    fairness.scored_on_training: (
        lambda s, x: pair(s, given=x, facts={"scored_on_training": 0.2}),
        LABELS,
        ["graph"],
        "net had the labels of 20%",
    ),
    fairness.saw_truth: (
        lambda s, x: pair(s, given=x),
        ["graph", "truth"],
        LABELS,
        "did not is old (0.600 ARI)",
    ),
    fairness.unequal_tuning: (
        lambda s, x: s.add("old", tuning=x, scores=0.6).add("net", "neural", 0.4, tuning=search(8)),
        None,
        search(8),
        "net had 8 trials; old had none",
    ),
    fairness.untuned: (lambda s, x: tunable(s, tuning=x), None, search(3), "settings to search"),
    fairness.stand_ins: (lambda s, x: pair(s, stand_in=x), "one-hot ids", "", "net ran on one-hot ids"),
    fairness.different_machines: (lambda s, x: pair(s, machine=x), "an abacus", "", "net on an abacus"),
    data.links_left_out: (
        lambda s, x: pair(s, facts={"links_left_out": x, "test_items": 300}),
        100,
        0,
        "25% of",
    ),
    fairness.batched_times: (lambda s, x: pair(s, batch=x), 5, 1, "net trained 5 seeds at once"),
    scoring.degenerate: (
        lambda s, x: pair(s, facts={"largest_share": x}),
        0.995,
        0.8,
        "net, one group holds 99.5%",
    ),
    scoring.silhouette: (
        lambda s, x: s.add("old", scores={"silhouette": 0.9}, task="roles", facts={"k_chosen_by": x}),
        "silhouette",
        "",
        "also chose the number of roles",
    ),
    scoring.modularity_against_labels: (
        lambda s, x: pair(s, {"ari": 0.2, "modularity": 0.8}, {"ari": x, "modularity": 0.6}),
        0.6,
        0.22,
        "old has modularity 0.800 and ARI 0.200",
    ),
    scoring.metrics_disagree: (
        lambda s, x: pair(s, {"auc": 0.8, "mrr": 0.3}, {"auc": 0.9, "mrr": x}, task="link"),
        0.1,
        0.4,
        "net leads old on AUC by 0.100; old leads net on MRR by 0.200",
    ),
    scoring.tied_scores: (
        lambda s, x: pair(s, task="link", facts={"tied_share": x}),
        0.6,
        0.05,
        "net, 60% of the test links",
    ),
    evidence.undecided: (
        lambda s, x: pair(s, [0.9, 0.3, 0.8, 0.5, 0.7], x),
        0.6,
        -0.5,
        "seeds would settle it",
    ),
    evidence.collapses: (
        lambda s, x: pair(s, neural=[0.4, 0.41, x, 0.39, 0.4]),
        0.02,
        0.38,
        "fell to 0.020 on one of 5 seeds",
    ),
    evidence.few_test_items: (lambda s, x: pair(s, facts={"test_items": x}), 22, 500, "22 test items"),
    evidence.dataset_matters_more: (
        lambda s, x: pair(pair(s), x + 0.1, x - 0.1, dataset="h"),
        0.85,
        0.55,
        "0.500 here and 0.850 on h",
    ),
    evidence.failures: (
        lambda s, x: pair(s).lose("big", x, "Took 9 GB"),
        "memory",
        "skipped",
        "big: out of memory",
    ),
    evidence.skips: (lambda s, x: pair(s).lose("big", x, "too large"), "skipped", "failed", "big: too large"),
    evidence.sampled_measures: (
        lambda s, x: pair(s, sampled=x),
        ["closeness from 9 sources"],
        [],
        "from 9 sources",
    ),
    data.dominant_class: (lambda s, x: pair(s, facts={"majority_share": x}), 0.85, 0.5, "85%"),
    data.one_column_suffices: (
        lambda s, x: s.add("old", scores=0.9, column_scores={"refunded": x, "age": 0.5}),
        0.895,
        0.87,
        "The column 'refunded' alone has 0.895. The best",
    ),
    data.logarithmic_scale: (lambda s, x: pair(s, facts={"log_unit": x}), 0.01, 0, "log(1 + value / 0.01)"),
    data.reading_notes: (lambda s, x: on_graph(s, notes=x), ["Half are absent."], [], "Half are absent."),
    data.columns_left_out: (
        lambda s, x: on_graph(s, left_out=x).add("rich", scores=0.5, given=["graph", "features"]),
        {"bio": "free text"},
        {},
        "bio (free text)",
    ),
    data.time_ignored: (
        lambda s, x: on_graph(s, timed=True).add(
            "old", scores=0.9, task="link:test=1,split=1", facts={"split_by_time": x}
        ),
        False,
        True,
        "from every period",
    ),
    data.plain_view: (lambda s, x: on_graph(s, directed=x), True, False, "Not used here: directions."),
    data.few_items_recommended: (
        lambda s, x: pair(s, facts={"items_recommended": x}),
        0.03,
        0.5,
        "3% of the items",
    ),
    data.classes_left_out: (lambda s, x: pair(s, facts={"classes_left_out": x}), 1, 0, "1 of 3 classes is"),
    data.labels_from_algorithm: (
        lambda s, x: on_graph(s, labels_from_algorithm=x),
        True,
        False,
        "an algorithm's",
    ),
    data.cleaning: (lambda s, x: on_graph(s, cleaning=x), {"self-loops dropped": 1200}, {}, "dropped: 1,200"),
}
each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


def caveats(sheet):
    return {RULES[caveat.name]: caveat for caveat in Report(sheet.results).caveats}


@each_rule
def test_a_rule_fires_with_its_figures_and_is_marked(sheet, rule):
    build, faulty, _, words = CASES[rule]
    report = Report(build(sheet, faulty).results)
    (caveat,) = [caveat for caveat in report.caveats if RULES[caveat.name] is rule]
    assert words in caveat.points[0].text
    assert caveat.points[0].anchor in [
        target.anchor
        for target, marks in report.marks.items()
        if caveat.points[0] in [mark.point for mark in marks]
    ]


@each_rule
def test_a_rule_is_silent_on_a_run_that_differs_only_in_the_fault(sheet, rule):
    build, _, sound, _ = CASES[rule]
    assert rule not in caveats(build(sheet, sound))


def test_a_sound_run_has_no_caveat(sheet):
    assert caveats(pair(sheet).add("coin", "baseline", 0.0)) == {}


def test_silhouettes_from_different_spaces_do_not_compare(sheet):
    pair(sheet, {"silhouette": 0.9}, {"silhouette": 0.4}, task="roles")
    assert "2 different spaces" in caveats(sheet)[scoring.silhouette].points[0].text


def test_an_undecided_duel_gives_the_command_with_the_seeds_that_it_needs(sheet):
    caveat = caveats(pair(sheet, [0.9, 0.3, 0.8, 0.5, 0.7], 0.6))[evidence.undecided]
    needed = caveat.findings[0].duel.missing_evidence.seeds
    assert needed > 10
    assert f"--seeds {needed} " in caveat.points[0].command


def test_repeats_are_merged_and_the_weightiest_comes_first(sheet):
    for dataset in "abc":
        pair(sheet, dataset=dataset, stand_in="degrees")
    first, second = caveats(sheet.lose("late", dataset="c")).values()
    assert (first.name, second.name) == ("failures", "stand_ins")
    assert [point.where for point in second.points] == ["community detection on a, b and c"]


def test_the_command_changes_only_the_setting_at_fault_and_quotes_names(sheet):
    sheet.add("a b;$x", scores=0.9, task="roles:starts=2,max_share=1", facts={"degenerate": True})
    assert shlex.split(caveats(sheet)[scoring.degenerate].points[0].command) == [
        *["graphduel", "run", "--dataset", "g", "--task", "roles:starts=2,max_share=0.9"],
        *["--algorithm", "a b;$x", "--seeds", "5", "--out", "recheck"],
    ]


def test_a_graph_passed_in_python_gets_advice_but_no_command(sheet):
    sheet.datasets["g"] = {"argument": ""}
    caveat = caveats(pair(sheet, [0.6], [0.4]))[evidence.undecided]
    assert caveat.advice
    assert not caveat.has_commands


def test_a_command_that_would_change_nothing_is_not_offered(sheet):
    sheet.add("a", scores=0.9, task="roles:max_share=0.9", facts={"degenerate": True})
    sheet.add("a", scores=0.9, facts={"largest_share": 0.99})
    assert not caveats(sheet)[scoring.degenerate].has_commands


def test_a_limit_that_was_passed_is_raised_and_a_batch_goes_to_the_cpu(sheet):
    sheet.provenance = {"timeout": 5.0, "memory": 2.0, "device": "cuda"}
    found = caveats(pair(sheet, batch=5).lose("slow", "timeout").lose("big", "memory"))
    slow, big = (point.command for point in found[evidence.failures].points)
    assert "--timeout 50.0" in slow
    assert "--memory" not in big
    assert big.endswith("--jobs 1")
    assert "cuda" not in found[fairness.batched_times].points[0].command


def test_the_manual_lists_every_caveat(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "report.md").read_text(encoding="utf-8")
    assert [name for name in RULES if f"| {WORDS[name]['title']} |" not in manual] == []
