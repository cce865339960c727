"""Caveats about how much was measured, and what is missing."""

from collections.abc import Iterator
from statistics import fmean

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule, rule_across_graphs
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.statistics import MIN_MARGIN

ENOUGH_SEEDS = 5
ENOUGH_ITEMS = 100
WIDE_LEAD = 0.05
FAR_BEHIND = 0.2


@rule
def few_seeds(board: Board) -> Iterator[Finding]:
    seeds = max((len(row.ok) for row in board.scored), default=0)
    rerun = Rerun(seeds=max(10, 3 * seeds))
    undecided = [
        duel for duel in board.duels if duel.outcome == "unclear" and abs(duel.gap.mean) >= WIDE_LEAD
    ]
    for duel in undecided:
        yield Finding(board, Weight.DECISIVE, duel.rows, abs(duel.gap.mean), rerun, duel)
    if ranking := board.ranking:
        first = (one for one in ranking.competitors if ranking.ranks[one.rows[0]] == 1)
        behind = [
            one.rows[0]
            for one in first
            if ranking.leaders[one.inputs].signed_mean - one.signed_mean >= FAR_BEHIND
        ]
        if behind:
            yield Finding(board, Weight.QUALIFIES, behind, FAR_BEHIND, rerun)
    if seeds == 1 or (1 < seeds < ENOUGH_SEEDS and not undecided):
        yield Finding(board, Weight.DECISIVE if seeds == 1 else Weight.QUALIFIES, size=seeds, rerun=rerun)


@rule
def few_test_items(board: Board) -> Iterator[Finding]:
    if 0 < (items := round(board.facts.test_items)) < ENOUGH_ITEMS:
        yield Finding(board, Weight.QUALIFIES, size=-items, rerun=Rerun(seeds=30))


@rule_across_graphs
def dataset_matters_more(pool: Pool) -> Iterator[Finding]:
    methods = [one for one in pool.averaged(pool.boards) if one.family != "baseline"]
    if len(methods) < 2:
        return
    means = {
        board: fmean(one.rows[at].mean(pool.metric) for one in methods)
        for at, board in enumerate(pool.boards)
    }
    low, high = (end(pool.boards, key=means.__getitem__) for end in (min, max))
    spread = max(one.mean for one in methods) - min(one.mean for one in methods)
    if (excess := means[high] - means[low] - spread) >= MIN_MARGIN:
        details = {"metric": pool.metric, "means": means, "high": high, "spread": spread}
        yield Finding(low, Weight.QUALIFIES, size=excess, rerun=None, details=details)


@rule
def failures(board: Board) -> Iterator[Finding]:
    broken = [row for row in board.rows if row.lost and row.unranked != "skipped"]
    for rows in grouped(broken, lambda row: (row.unranked, len(row.lost), row.message)).values():
        yield Finding(board, Weight.DECISIVE, rows)


@rule
def skips(board: Board) -> Iterator[Finding]:
    for rows in grouped(
        (row for row in board.rows if row.unranked == "skipped"), lambda row: row.message
    ).values():
        yield Finding(board, Weight.RECORD, rows, rerun=None)


@rule
def sampled_measures(board: Board) -> Iterator[Finding]:
    sampled = {row: {what for run in row.ok for what in run.outcome.sampled} for row in board.scored}
    for what in sorted(set().union(*sampled.values())):
        rows = [row for row in sampled if what in sampled[row]]
        yield Finding(board, Weight.RECORD, rows, rerun=Rerun(seeds=10), details={"what": what})
