"""Caveats about the graphs and their labels."""

from collections.abc import Iterator

from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule

DOMINANT_ABOVE = 2 / 3
MANY_LEFT_OUT = 0.1


@rule
def dominant_class(board: Board) -> Iterator[Finding]:
    if (share := board.facts.majority_share) > DOMINANT_ABOVE:
        weight = Weight.QUALIFIES if "accuracy" in board.ranked_by else Weight.RECORD
        yield Finding(board, weight, [row for row in board.scored if row.family == "baseline"], share)


@rule
def classes_left_out(board: Board) -> Iterator[Finding]:
    if left_out := round(board.facts.classes_left_out):
        yield Finding(board, Weight.QUALIFIES, size=left_out, rerun=None)


@rule
def links_left_out(board: Board) -> Iterator[Finding]:
    if left_out := board.facts.links_left_out:
        share = left_out / (left_out + board.facts.test_items)
        weight = Weight.QUALIFIES if share > MANY_LEFT_OUT else Weight.RECORD
        yield Finding(board, weight, size=share, rerun=Rerun({"unseen": "keep"}))


@rule
def labels_from_algorithm(board: Board) -> Iterator[Finding]:
    if board.data.labels_from_algorithm and board.facts.majority_share:
        yield Finding(board, Weight.DECISIVE, rerun=None)


@rule
def cleaning(board: Board) -> Iterator[Finding]:
    if board.scored and board.data.cleaning:
        yield Finding(
            board, Weight.RECORD, size=sum(board.data.cleaning.values()) / board.data.edges, rerun=None
        )
