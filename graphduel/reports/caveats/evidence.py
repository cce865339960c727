"""Caveats about how much was measured, and what is missing."""

from collections.abc import Iterator
from statistics import fmean

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.caveats.rule import Finding, Rerun, Weight, names, rule
from graphduel.reports.cells import Cell
from graphduel.reports.grouping import grouped
from graphduel.reports.pools import Pool
from graphduel.reports.statistics import MIN_MARGIN

ENOUGH_SEEDS = 5
ENOUGH_ITEMS = 100
WIDE_LEAD = 0.05
FAR_BEHIND = 0.2


@rule("Too few seeds", settle="Run the leading methods on more seeds:")
def few_seeds(board: Board) -> Iterator[Finding]:
    """With few seeds the tests find only large, steady gaps. "No clear difference" and a shared rank
    then mean that the run cannot tell, not that the methods are equal."""
    seeds = max((len(cell.ok) for cell in board.scored), default=0)
    rerun, counted = Rerun(seeds=max(10, 3 * seeds)), wording.count(seeds, "seed")
    undecided = [
        duel for duel in board.duels if duel.outcome == "unclear" and abs(duel.gap.mean) >= WIDE_LEAD
    ]
    for duel in undecided:
        yield Finding(board, duel.sentence, Weight.DECISIVE, duel.cells, abs(duel.gap.mean), rerun, duel)
    if trailing := _far_behind_their_rank(board):
        text = f"Sharing the first rank, though {FAR_BEHIND} or more behind the leader: {names(trailing)}."
        yield Finding(board, text, Weight.QUALIFIES, trailing, len(trailing), rerun)
    if seeds == 1:
        yield Finding(board, "One seed gives no interval and no verdict.", Weight.DECISIVE, rerun=rerun)
    elif 1 < seeds < ENOUGH_SEEDS and not undecided:
        yield Finding(board, f"Each mean and interval rests on {counted}.", Weight.QUALIFIES, rerun=rerun)


def _far_behind_their_rank(board: Board) -> list[Cell]:
    if not (ranking := board.ranking):
        return []
    first = (entry for entry in ranking.entries if ranking.ranks[entry.cells[0]] == 1)
    return [
        entry.cells[0] for entry in first if ranking.leaders[entry.inputs].merit - entry.merit >= FAR_BEHIND
    ]


@rule("Too few test items", settle="Prefer a larger graph. More seeds at least average over the splits:")
def few_test_items(board: Board) -> Iterator[Finding]:
    """On so few nodes or links, one answer more or less moves a score by more than the margin of a win."""
    if 0 < (items := round(board.fact("test_items"))) < ENOUGH_ITEMS:
        text = f"Scores rest on {wording.count(items, 'test item')}."
        yield Finding(board, text, Weight.QUALIFIES, size=-items, rerun=Rerun(seeds=30))


@rule(
    "The dataset matters more than the method",
    settle="Read each graph's own board, and run on a graph like yours with --dataset.",
    across=True,
)
def dataset_matters_more(pool: Pool) -> Iterator[Finding]:
    """Scores move more from graph to graph than from method to method, so a mean over graphs hides
    the largest effect."""
    methods = [entry for entry in pool.averaged(pool.boards) if entry.family != "baseline"]
    if len(methods) < 2:
        return
    by_graph = {
        board: fmean(entry.cells[index].mean(pool.metric) for entry in methods)
        for index, board in enumerate(pool.boards)
    }
    low, high = (end(pool.boards, key=by_graph.__getitem__) for end in (min, max))
    swing = by_graph[high] - by_graph[low]
    spread = max(entry.mean for entry in methods) - min(entry.mean for entry in methods)
    if swing >= spread + MIN_MARGIN:
        text = (
            f"The methods' mean {wording.metric_name(pool.metric)} is {wording.number(by_graph[low])} here and"
            f" {wording.number(by_graph[high])} on {high.dataset}, while the best and the worst method"
            f" are {wording.number(spread)} apart."
        )
        yield Finding(low, text, Weight.QUALIFIES, size=swing - spread, rerun=None)


@rule(
    "Some runs failed or hit a limit",
    settle="A failed row holds its log. Mend the cause, or raise --timeout or --memory, and run it again:",
)
def failures(board: Board) -> Iterator[Finding]:
    """A method that lost any seed is not ranked on that board, and counts as last in mean ranks. It
    might have won."""
    broken = [cell for cell in board.cells if cell.lost and cell.lost[0].outcome.status != "skipped"]
    for (status, message), cells in grouped(broken, lambda cell: (cell.unranked, cell.message)).items():
        yield Finding(board, f"{names(cells)}: {status}. {wording.sentence(message)}", Weight.DECISIVE, cells)


@rule("Some methods were skipped", settle="graphduel list algorithms shows what each method needs.")
def skips(board: Board) -> Iterator[Finding]:
    """They need an input that the graph lacks, or the graph is past their size limit. The verdict is
    between the methods that ran."""
    skipped = [cell for cell in board.cells if cell.lost and cell.lost[0].outcome.status == "skipped"]
    for message, cells in grouped(skipped, lambda cell: cell.message).items():
        who = "Every method" if len(cells) == len(board.cells) > 1 else names(cells)
        yield Finding(board, f"{who}: {wording.sentence(message)}", Weight.RECORD, cells, rerun=None)


@rule("Some measures were sampled", settle="More seeds average over more samples:")
def sampled_measures(board: Board) -> Iterator[Finding]:
    """On a large graph these are estimated from a seeded sample, which adds a little noise."""
    found = dict.fromkeys(
        (what, cell) for cell in board.scored for run in cell.ok for what in run.outcome.sampled
    )
    for what, pairs in grouped(found, lambda pair: pair[0]).items():
        cells = [cell for _, cell in pairs]
        yield Finding(
            board, f"{names(cells)}: {wording.sentence(what)}", Weight.RECORD, cells, rerun=Rerun(seeds=10)
        )
