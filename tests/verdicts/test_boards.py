import numpy as np
import pytest

from graphduel.reports import sentences, wording
from graphduel.results.records import Metric, Search, Trial
from graphduel.verdicts.boards import boards_of
from graphduel.verdicts.rows import Inputs

FEATURES, LABELS = ["graph", "features"], ["graph", "features", "labels"]


def board(sheet):
    (only,) = boards_of(sheet.results)
    return only


def ranks(sheet):
    return {row.algorithm: rank for row, rank in board(sheet).ranking.ranks.items()}


def test_ranks_and_verdicts_stay_within_a_group_and_k_is_only_a_mark(sheet):
    sheet.add("plain", "classical", 0.4).add("told-k", "neural", 0.3, given=["graph", "k"])
    sheet.add("taught", "neural", 0.9, given=LABELS)
    assert ranks(sheet) == {"plain": 1, "told-k": 2, "taught": 1}
    (like,) = board(sheet).ranking.duels
    assert (like.outcome, like.unequal) == ("classical", False)
    assert sentences.duel(like).endswith("; only told-k was told the number of groups.")


def test_only_a_row_that_is_shown_to_be_close_shares_the_first_rank(sheet):
    sheet.add("top", scores=0.8).add("twin", scores=0.799).add("steady", scores=0.6)
    ranked = board(sheet.add("wild", scores=[0.0, 0.9, 0.0, 0.0, 0.1]))
    assert [sentences.ranks(ranked)[row] for row in ranked.best_first] == ["1=", "1=", "3", "4"]


def test_a_stand_in_is_not_features(sheet):
    sheet.add("net", "neural", 0.3, stand_in="one-hot ids")
    assert list(board(sheet).groups) == [Inputs()]


def test_a_win_across_unequal_inputs_says_so(sheet):
    sheet.add("plain", "classical", 0.4).add("net", "neural", 0.6, given=FEATURES)
    assert "with unequal inputs: only net had features" in sentences.duel(board(sheet).duels[0])


def test_the_gap_between_groups_is_what_the_extra_input_gains(sheet):
    sheet.add("a", scores=0.3).add("b", scores=0.45, given=FEATURES).add("c", scores=0.7, given=LABELS)
    gains = [
        (sentences.gain(gain).split()[1], round(gain.gap.mean, 6))
        for gain in board(sheet).ranking.gains.values()
    ]
    assert gains == [("features,", 0.15), ("labels,", 0.25)]


def test_oracles_degenerate_and_partly_lost_rows_are_shown_but_not_ranked(sheet):
    sheet.add("fair", scores=0.2).add("oracle", "neural", 0.9, given=["graph", "truth"])
    sheet.add("lump", "neural", 0.8, facts={"degenerate": True})
    sheet.add("lucky", "neural", [0.9, 0.91]).lose("lucky", "timeout", seeds=[2, 3, 4], family="neural")
    assert ranks(sheet) == {"fair": 1}
    reasons = [wording.unranked(row) for row in board(sheet).groups[Inputs()]]
    assert reasons == ["", "saw the true labels", "degenerate", "timed out on 3 of 5 seeds"]
    assert (board(sheet).duels, sentences.no_duel(board(sheet))) == ([], "No neural method is ranked")


def test_one_seed_gives_no_verdict(sheet):
    sheet.add("a", "classical", [0.9]).add("b", "neural", [0.1])
    assert board(sheet).duels[0].outcome == "undecided"


def test_each_ranking_metric_has_its_own_verdict(sheet):
    sheet.add("a", "classical", {"auc": 0.8, "mrr": 0.4}, task="link", seconds=0.5)
    sheet.add("b", "neural", {"auc": 0.9, "mrr": 0.2}, task="link", seconds=20.0)
    verdicts = [(duel.metric, duel.outcome, sentences.speed(duel)) for duel in board(sheet).duels]
    assert verdicts == [
        ("auc", "neural", "classical 40× faster"),
        ("mrr", "classical", "classical 40× faster"),
    ]


def test_a_plugin_task_may_rank_by_a_metric_where_lower_is_better(sheet):
    sheet.metrics["routing"] = {"detour": -1}
    sheet.add("a", "classical", 30.0, task="routing").add("b", "neural", 12.0, task="routing")
    assert ranks(sheet) == {"a": 2, "b": 1}
    duel = board(sheet).duels[0]
    assert (duel.outcome, duel.ahead.mean) == ("neural", pytest.approx(12))


def test_a_board_that_nothing_ranks_has_scores_only(sheet):
    sheet.add("a", "classical", {"silhouette": 0.9}, task="roles").add(
        "b", "neural", {"silhouette": 0.2}, task="roles"
    )
    assert (board(sheet).ranking, list(board(sheet).metrics)) == (None, ["silhouette"])


@pytest.mark.parametrize(
    ("classical", "neural", "baseline", "verdict"),
    [
        (0.62, 0.6, 0.3, "classical"),
        (0.6, 0.62, 0.3, "neural"),
        (0.608, 0.6, 0.3, "draw"),
        (0.62, 0.4, 0.615, "baseline"),
        (0.62, 0.4, 0.7, "baseline"),
        ([0.7, 0.5, 0.6, 0.55, 0.65], 0.6, 0.3, "undecided"),
        # Too noisy to prove, but far too large a lead to say that the baseline does as well.
        ([0.99, 0.5, 0.6, 0.95, 0.45], 0.1, 0.45, "undecided"),
    ],
)
def test_the_five_verdicts(sheet, classical, neural, baseline, verdict):
    sheet.add("old", "classical", classical).add("net", "neural", neural).add("coin", "baseline", baseline)
    assert board(sheet).duels[0].outcome == verdict


def test_a_leader_must_beat_every_method_of_the_other_family(sheet):
    sheet.add("old", "classical", 0.8).add("steady", "neural", 0.78)
    assert board(sheet).duels[0].outcome == "classical"
    assert board(sheet.add("noisy", "neural", [0.7, 0.85, 0.72, 0.8, 0.75])).duels[0].outcome == "undecided"


def test_a_winner_that_has_collapsed_waits_for_twenty_seeds(new_sheet):
    def verdict(seeds):
        sheet = new_sheet().add("old", "classical", [0.7, *new_sheet.steady(0.9, seeds - 1)])
        return board(sheet.add("net", "neural", sheet.steady(0.3, seeds))).duels[0].outcome

    assert (verdict(10), verdict(20)) == ("undecided", "classical")


def test_the_margin_is_the_users(sheet):
    sheet.provenance = {"margin": 0.05}
    assert board(sheet.add("old", scores=0.63).add("net", "neural", 0.6)).duels[0].outcome == "draw"


@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_with_no_fixed_scale_the_margin_is_a_share_of_the_baselines_score(sheet, unit):
    sheet.metrics["price"] = {"mae": -1}
    for name, family, error in (
        ("old", "classical", 5.0),
        ("net", "neural", 5.06),
        ("mean", "baseline", 10.0),
    ):
        sheet.add(name, family, list(unit * np.array(sheet.steady(error))), task="price")
    results = sheet.results
    results.tasks["price"].metrics[:] = [Metric("mae", -1, fixed_scale=False)]
    duel = boards_of(results)[0].duels[0]
    assert (duel.outcome, duel.criteria.margin) == ("draw", pytest.approx(0.1 * unit))


def test_uneven_seeds_are_said_and_rows_are_ranked_on_shared_ones(sheet):
    ease = np.array([0.1, 0.12, 0.08, 0.11, 0.09, -0.1, -0.12, -0.08, -0.11, -0.09])
    sheet.add("few", scores=list(0.5 + ease[:5])).add("many", scores=list(0.55 + ease))
    assert ranks(sheet) == {"few": 2, "many": 1}
    assert "different numbers of seeds" in sentences.evidence(board(sheet))


TUNED = Search(["ari"], [Trial({}, [0.5], 20.0)], 0)


@pytest.mark.parametrize(
    ("rival", "advice"),
    [
        ({"scores": 0.795, "seconds": 0.1}, "Use rival."),
        ({"scores": 0.795, "seconds": 0.6}, "Use best."),
        ({"scores": 0.795, "seconds": 0.1, "tuning": TUNED}, "Use best."),
        ({"scores": 0.77, "seconds": 0.1}, "Use best."),
        ({"scores": [0.7, 0.89, 0.75, 0.85, 0.79], "seconds": 0.1}, "Use best."),
        ({"scores": 0.795, "seconds": 50.0, "given": ["graph", "labels"]}, "Use rival."),
        ({"scores": 0.795, "given": ["features", "labels"]}, "You do not need the graph: use rival."),
        (
            {"scores": 0.795, "family": "baseline"},
            "Use the baseline rival, since no method is clearly better.",
        ),
        ({"scores": 0.77, "family": "baseline", "given": ["labels"]}, "Use best."),
    ],
)
def test_the_recommendation(sheet, rival, advice):
    sheet.add("best", "neural", 0.8, given=LABELS).add("rival", **{"given": LABELS} | rival)
    assert sentences.recommendation(board(sheet)) == advice


def test_a_recommendation_must_be_close_on_every_ranking_metric(sheet):
    sheet.add("best", scores={"auc": 0.9, "mrr": 0.5}, task="link")
    sheet.add("quick", scores={"auc": 0.9, "mrr": 0.3}, task="link", seconds=0.01)
    assert board(sheet).recommended.algorithm == "best"


def test_a_task_can_rule_out_an_input_for_its_recommendation(sheet):
    results = sheet.add("plain", scores=0.4).add("taught", scores=0.9, given=LABELS).results
    results.tasks["community"].recommend_without.append("labels")
    assert boards_of(results)[0].recommended.algorithm == "plain"


def test_a_slight_lead_on_one_metric_does_not_outweigh_a_clear_loss_on_another(sheet):
    sheet.add("slight", scores={"auc": [0.85, 0.95, 0.9, 0.88, 0.94], "mrr": 0.3}, task="link")
    assert (
        board(sheet.add("clear", scores={"auc": 0.9, "mrr": 0.4}, task="link")).recommended.algorithm
        == "clear"
    )


@pytest.mark.parametrize("varies", [False, True])
def test_seeds_may_differ_in_their_test_items_and_a_generator_has_no_fixed_test_set(sheet, varies):
    sheet.datasets["g"] = {"varies": varies}
    for seed, groups in enumerate([9, 9, 8]):
        for name, family, score in (("old", "classical", 0.8), ("net", "neural", 0.4)):
            left_out = {"ari": [score + score * at / 100 for at in range(groups)]}
            sheet.add(name, family, [score + seed * score / 100], seeds=[seed], jackknife=left_out)
    assert board(sheet).has_fixed_test_set == (board(sheet).duels[0].gap.item_reach > 0) == (not varies)
