"""Caveats about how much was measured, and what is missing."""

from collections.abc import Iterator
from statistics import fmean

from graphduel.core.grouping import grouped
from graphduel.results.records import Provenance
from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule, rule_across_graphs
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.rows import Row

ENOUGH_ITEMS = 100
LIMIT_GROWTH = 10


@rule
def undecided(board: Board) -> Iterator[Finding]:
    for duel in board.all_duels:
        if duel.outcome == "undecided":
            seeds = duel.missing_evidence.seeds
            rerun = Rerun(options={"seeds": seeds, "auto_seeds": False, "budget": None}) if seeds else None
            yield Finding(board, Weight.QUALIFIES, duel.rows, abs(duel.gap.mean), rerun, duel)


@rule
def collapses(board: Board) -> Iterator[Finding]:
    for metric, ranking in board.rankings.items():
        leaders = dict.fromkeys(one for duel in ranking.duels for one in (duel.left, duel.right))
        for one in (one for one in leaders if one.sample.shows_collapse):
            worst = one.direction * min(one.signed_scores.values())
            details = {"metric": metric, "worst": worst}
            yield Finding(board, Weight.QUALIFIES, [one.row], abs(one.mean - worst), details=details)


@rule
def few_test_items(board: Board) -> Iterator[Finding]:
    if 0 < (items := round(board.facts.test_items)) < ENOUGH_ITEMS:
        yield Finding(board, Weight.QUALIFIES, size=-items)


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
    if (excess := means[high] - means[low] - spread) >= low.rankings[pool.metric].criteria.margin:
        details = {"metric": pool.metric, "means": means, "high": high, "spread": spread}
        yield Finding(low, Weight.QUALIFIES, size=excess, details=details)


@rule
def failures(board: Board) -> Iterator[Finding]:
    broken = [row for row in board.rows if row.lost and row.unranked != "skipped"]
    for rows in grouped(broken, lambda row: (row.unranked, len(row.lost), row.message)).values():
        yield Finding(board, Weight.DECISIVE, rows, rerun=_with_room(rows[0], board.provenance))


def _with_room(row: Row, provenance: Provenance) -> Rerun:
    """A higher limit, where one was passed. One job alone gets all the memory."""
    if row.unranked == "timeout":
        return Rerun(options={"timeout": LIMIT_GROWTH * provenance.timeout})
    if row.unranked == "memory":
        return Rerun(options={"memory": None}, words="--jobs 1", even_unchanged=True)
    return Rerun(even_unchanged=True)


@rule
def skips(board: Board) -> Iterator[Finding]:
    for rows in grouped(
        (row for row in board.rows if row.unranked == "skipped"), lambda row: row.message
    ).values():
        yield Finding(board, Weight.RECORD, rows)


@rule
def sampled_measures(board: Board) -> Iterator[Finding]:
    sampled = {row: {what for run in row.ok for what in run.outcome.sampled} for row in board.scored}
    for what in sorted(set().union(*sampled.values())):
        rows = [row for row in sampled if what in sampled[row]]
        yield Finding(board, Weight.RECORD, rows, details={"what": what})
