"""Caveats about the graphs and their labels."""

from collections.abc import Iterator

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.caveats.rule import Finding, Rerun, Weight, rule

DOMINANT_ABOVE = 2 / 3
MANY_LEFT_OUT = 0.1


@rule(
    "One class dominates",
    settle="Read macro F1 or ARI, which a constant answer cannot win, beside the baseline:",
)
def dominant_class(board: Board) -> Iterator[Finding]:
    """Always answering with the largest class already gets most nodes right, so accuracy flatters."""
    if (share := board.fact("majority_share")) > DOMINANT_ABOVE:
        text = f"The largest class holds {wording.percent(share)} of the scored nodes."
        weight = Weight.QUALIFIES if "accuracy" in board.ranked_by else Weight.RECORD
        yield Finding(
            board, text, weight, [cell for cell in board.scored if cell.family == "baseline"], share
        )


@rule("Small classes were left out", settle="Label more of their nodes, or merge them into larger classes.")
def classes_left_out(board: Board) -> Iterator[Finding]:
    """A class with too few nodes to split is neither taught nor scored, so the scores say nothing of it."""
    if left_out := round(board.fact("classes_left_out")):
        text = f"{left_out} of {board.data.classes} classes {'is' if left_out == 1 else 'are'} not scored."
        yield Finding(board, text, Weight.QUALIFIES, size=left_out, rerun=None)


@rule("Some held-out links were not scored", settle="To score links to nodes that have no other edge too:")
def links_left_out(board: Board) -> Iterator[Finding]:
    """A link is scored only if both its ends have a training edge, since a node with none gives its link
    away. Matched negatives also leave out a link whose ends can be swapped with no other's."""
    if left_out := board.fact("links_left_out"):
        share = left_out / (left_out + board.fact("test_items"))
        text = f"{wording.percent(share)} of the held-out links were left out, {left_out:,.0f} in the mean split."
        weight = Weight.QUALIFIES if share > MANY_LEFT_OUT else Weight.RECORD
        yield Finding(board, text, weight, size=share, rerun=Rerun({"unseen": "keep"}))


@rule(
    "The labels came from an algorithm", settle="Run on a graph whose labels were observed, with --dataset."
)
def labels_from_algorithm(board: Board) -> Iterator[Finding]:
    """Agreement with such labels measures likeness to the algorithm that made them, and favours its kin."""
    if board.data.labels_from_algorithm and board.fact("majority_share"):
        text = f"The {board.data.classes} classes are an algorithm's answer, not an observation."
        yield Finding(board, text, Weight.DECISIVE, rerun=None)


@rule("Cleaning changed the data", settle="graphduel data show NAME gives the counts after cleaning.")
def cleaning(board: Board) -> Iterator[Finding]:
    """Every method saw an undirected graph without self-loops or repeated edges. Figures measured on the
    raw files may differ."""
    if board.scored and board.data.cleaning:
        size = sum(board.data.cleaning.values()) / max(board.data.edges, 1)
        yield Finding(board, f"{wording.tally(board.data.cleaning)}.", Weight.RECORD, size=size, rerun=None)
