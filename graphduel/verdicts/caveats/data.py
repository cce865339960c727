"""Caveats about the graphs and their labels."""

from collections.abc import Iterator
from statistics import fmean

from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule
from graphduel.verdicts.competitors import best
from graphduel.verdicts.duels import against_baselines, baseline_holds

DOMINANT_ABOVE = 2 / 3
MANY_LEFT_OUT = 0.1
FEW_ITEMS = 0.1


@rule
def dominant_class(board: Board) -> Iterator[Finding]:
    if (share := board.facts.majority_share) > DOMINANT_ABOVE:
        weight = Weight.QUALIFIES if "accuracy" in board.ranked_by else Weight.RECORD
        yield Finding(board, weight, [row for row in board.scored if row.family == "baseline"], share)


@rule
def one_column_suffices(board: Board) -> Iterator[Finding]:
    ranking = board.ranking
    if not (ranking and ranking.methods):
        return
    top = best(ranking.methods)
    runs, scores = [run for run in top.row.ok if run.outcome.column_scores], []
    for name in runs[0].outcome.column_scores if runs else ():
        pairs = [
            (run.outcome.column_scores[name], run.seed) for run in runs if name in run.outcome.column_scores
        ]
        lag = fmean(top.signed_scores[seed] - top.direction * alone for alone, seed in pairs)
        scores += [] if ranking.criteria.matters(lag) else [(name, fmean(alone for alone, _ in pairs))]
    floor = against_baselines(ranking.methods, ranking.baselines, ranking.criteria)
    if scores and not (floor and baseline_holds(floor)):
        yield Finding(board, Weight.DECISIVE, details={"top": top, "columns": scores})


@rule
def logarithmic_scale(board: Board) -> Iterator[Finding]:
    if unit := board.facts.log_unit:
        yield Finding(board, Weight.QUALIFIES, size=unit, rerun=Rerun({"log": False}))


@rule
def reading_notes(board: Board) -> Iterator[Finding]:
    if board.scored and board.data.notes:
        yield Finding(board, Weight.QUALIFIES)


@rule
def columns_left_out(board: Board) -> Iterator[Finding]:
    if board.data.left_out and any(row.inputs.features for row in board.scored):
        yield Finding(board, Weight.RECORD)


@rule
def classes_left_out(board: Board) -> Iterator[Finding]:
    if left_out := round(board.facts.classes_left_out):
        yield Finding(board, Weight.QUALIFIES, size=left_out)


@rule
def links_left_out(board: Board) -> Iterator[Finding]:
    if left_out := board.facts.links_left_out:
        share = left_out / (left_out + (board.facts.test_links or board.facts.test_items))
        weight = Weight.QUALIFIES if share > MANY_LEFT_OUT else Weight.RECORD
        yield Finding(
            board,
            weight,
            size=share,
            rerun=Rerun({"unseen": "keep"}),
        )


@rule
def time_ignored(board: Board) -> Iterator[Finding]:
    if board.data.timed and board.scored and _predicts_edges(board) and not board.facts.split_by_time:
        yield Finding(board, Weight.QUALIFIES, rerun=Rerun({"split": "time"}))


@rule
def plain_view(board: Board) -> Iterator[Finding]:
    data = board.data
    if board.scored and not _predicts_edges(board) and (data.directed or data.timed or data.n_first):
        yield Finding(board, Weight.RECORD)


def _predicts_edges(board: Board) -> bool:
    return "test" in board.task_info.settings and "split" in board.task_info.settings


@rule
def few_items_recommended(board: Board) -> Iterator[Finding]:
    rows = [
        row
        for row in board.scored
        if row.family != "baseline" and 0 < row.facts.items_recommended < FEW_ITEMS
    ]
    if rows:
        shares = [row.facts.items_recommended for row in rows]
        yield Finding(board, Weight.RECORD, rows, details={"shares": shares})


@rule
def labels_from_algorithm(board: Board) -> Iterator[Finding]:
    if board.data.labels_from_algorithm and board.facts.majority_share:
        yield Finding(board, Weight.DECISIVE)


@rule
def cleaning(board: Board) -> Iterator[Finding]:
    if board.scored and board.data.cleaning:
        yield Finding(board, Weight.RECORD, size=sum(board.data.cleaning.values()) / board.data.edges)
