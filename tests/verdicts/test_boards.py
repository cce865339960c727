import pytest

from graphduel.reports import sentences, wording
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
    like, across = board(sheet).ranking.verdicts
    assert (like.outcome, like.unequal) == ("classical", False)
    assert sentences.duel(like).endswith("; only told-k had k.")
    assert (across.outcome, sentences.advantages(across)) == ("neural", "only taught had features and labels")


def test_a_noisy_row_shares_the_first_rank_without_seeming_to_beat_a_better_one(sheet):
    sheet.add("top", scores=0.8).add("twin", scores=0.799).add("steady", scores=0.6)
    ranked = board(sheet.add("wild", scores=[0.0, 0.9, 0.0, 0.0, 0.1]))
    assert [sentences.ranks(ranked)[row] for row in ranked.best_first] == ["1=", "1=", "3", "4 (1=)"]


def test_a_stand_in_is_not_features(sheet):
    sheet.add("net", "neural", 0.3, stand_in="one-hot ids")
    assert list(board(sheet).groups) == [Inputs()]


def test_a_win_across_unequal_inputs_says_so(sheet):
    sheet.add("plain", "classical", 0.4).add("net", "neural", 0.6, given=FEATURES)
    assert "with unequal inputs: only net had features" in sentences.duel(board(sheet).duels[0])


def test_the_gap_between_groups_is_what_the_extra_input_gains(sheet):
    sheet.add("a", scores=0.3).add("b", scores=0.45, given=FEATURES).add("c", scores=0.7, given=LABELS)
    gains = [
        (sentences.gain(gain).split()[0], round(gain.gap.mean, 6))
        for gain in board(sheet).ranking.gains.values()
    ]
    assert gains == [("Features", 0.15), ("Labels", 0.25)]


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
    assert board(sheet).duels[0].outcome == "untested"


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
