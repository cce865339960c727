"""Boards and duels in words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from graphduel.core.grouping import grouped
from graphduel.reports import protocols, wording
from graphduel.reports.columns import kinds_of_edges
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.duels import FAMILIES, Duel
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.matchups import Matchup
from graphduel.verdicts.rows import Row, timed_alike
from graphduel.verdicts.standings import Scope

SAME_SPEED = 1.25
VERDICTS = {
    "classical": "Classical wins",
    "neural": "Neural wins",
    "draw": "A draw",
    "baseline": "No method beats the baseline",
    "undecided": "Undecided",
    "split": "Depends on the graph",
}
SIDES = {"classical": "classical methods", "neural": "neural networks"}


def verdict(result: Duel | Headline) -> str:
    if isinstance(result, Headline) and result.outcome == "mixed":
        family = max(FAMILIES, key=result.tally.__getitem__)
        return (
            f"{family.capitalize()} is ahead"
            if 2 * result.tally[family] > len(result.each)
            else "No overall winner"
        )
    return VERDICTS[result.outcome]


def duel(result: Duel) -> str:
    """What follows the verdict: who, by how much and, if it is open, what would settle it."""
    ahead, behind, floor = result.ahead.algorithm, result.behind.algorithm, result.floor
    by = wording.gap(result.gap, result.metric)
    if floor and not floor.left_wins and (result.outcome == "baseline" or result.is_clear or result.is_draw):
        lead = wording.gap(floor.gap, result.metric, sign=True)
        text = f"{floor.left.algorithm}, the best method, differs from the baseline {floor.right.algorithm} by {lead}"
    elif result.outcome == "draw":
        text = f"{ahead} and {behind} differ by only {by}"
    else:
        text = f"{ahead} {'beats' if result.is_clear else 'leads'} {behind} by {by}"
    if result.unequal:
        text += f", with unequal inputs: {advantages(result)}"
    elif result.told_k:
        text += f"; {advantages(result)}"
    return f"{text}. {shortfall(result)}".rstrip()


def shortfall(result: Duel) -> str:
    if result.gap.seeds < 2:
        return "One seed allows no test."
    if items := result.missing_evidence.items:
        has = wording.count(round(result.left.sample.items), "item")
        return f"More seeds would not settle it. The fixed test set has {has}, and needs about {wording.about(items)}."
    return (
        f"About {wording.about(seeds)} seeds would settle it."
        if (seeds := result.missing_evidence.seeds)
        else ""
    )


def recommendation(board: Board) -> str:
    row = board.recommended
    if row is None:
        return ""
    if row.family == "baseline" and board.eligible[0].methods:
        return f"Use the baseline {row.algorithm}, since no method is clearly better."
    return (
        f"You do not need the graph: use {row.algorithm}."
        if board.needs_no_graph
        else f"Use {row.algorithm}."
    )


def advantages(result: Duel) -> str:
    """Who had what that the other lacked. Empty if they were given the same."""
    sides = ((result.left, result.right), (result.right, result.left))
    extras = [(one.algorithm, one.inputs.beyond(other.inputs)) for one, other in sides]
    unequal = "; ".join(f"only {name} had {wording.listing(extra)}" for name, extra in extras if extra)
    return unequal or (
        f"only {result.told_k.algorithm} was told the number of groups" if result.told_k else ""
    )


def speed(result: Duel) -> str:
    """The ratio of their times: `classical 40× faster`."""
    if (ratio := result.time_ratio) is None:
        return "" if timed_alike(result.rows) else "timed on different machines"
    side, times = faster_side(ratio)
    words = f"{side} {wording.rounded(times)}× faster" if times >= SAME_SPEED else "about as fast"
    return f"{words} (batched)" if any(row.batch > 1 for row in result.rows) else words


def faster_side(ratio: float) -> tuple[str, float]:
    return ("classical", ratio) if ratio >= 1 else ("neural", 1 / ratio)


def gain(result: Matchup) -> str:
    """For the best method with an extra input, on the left, against the best without it."""
    extra = wording.listing(result.left.inputs.beyond(result.right.inputs))
    doubt = "" if result.is_clear or result.gap.seeds < 2 else " That may be chance."
    return (
        f"With {extra}, the best method ({result.left.algorithm}) scores {wording.gap(result.gap, result.metric)} "
        f"{'higher' if result.gap.mean * result.left.direction >= 0 else 'lower'} "
        f"than the best without ({result.right.algorithm}).{doubt}"
    )


def leader(competitors: Sequence[Competitor]) -> str:
    top, verb = (
        max(competitors, key=lambda one: one.signed_mean),
        "leads with" if competitors[1:] else "scores",
    )
    return f"{top.algorithm} {verb} {wording.number(top.mean)} {wording.metric_name(top.metric)}"


def ranks(board: Board) -> dict[Row, str]:
    """`1=` is shared."""
    shown, ranked = dict.fromkeys(board.rows, "–"), board.ranking.ranks if board.ranking else {}
    sharing = Counter((row.inputs, rank) for row, rank in ranked.items())
    return shown | {
        row: f"{rank}=" if sharing[row.inputs, rank] > 1 else str(rank) for row, rank in ranked.items()
    }


def evidence(board: Board) -> str:
    """What a board's intervals and ranks rest on."""
    uneven = " Rows have different numbers of seeds, so they are ranked by their gaps on the seeds that they share."
    if board.has_fixed_test_set:
        items = wording.count(round(board.facts.test_items), "item")
        covered = f"The test set is fixed, so a gap's interval covers its {items} as well as the seeds."
    elif board.data.varies:
        covered = "Each seed draws a new graph, so intervals are about this generator's graphs."
    else:
        covered = "Intervals cover seeds, so they are about this graph's own nodes and edges."
    return covered + (uneven if board.has_uneven_seeds else "")


def no_duel(board: Board) -> str:
    if not board.scored:
        return "Skipped" if all(row.unranked == "skipped" for row in board.rows) else "No run gave a score"
    if not board.ranking:
        return "The methods have scores, but the graph has no true answer to rank them by"
    present = {competitor.family for competitor in board.ranking.competitors}
    missing = " or ".join(family for family in SIDES if family not in present)
    return f"No {missing} method is ranked" if present else "No row can be ranked"


def size(board: Board) -> str:
    data = board.data
    parts = [wording.count(data.nodes, "node"), wording.count(data.edges, "edge"), *kinds_of_edges(data)]
    parts += (
        [f"{data.classes:,} classes"] if data.classes > 1 else ["a quantity"] if data.has_quantity else []
    )
    return ", ".join([*parts, wording.count(data.features, "feature")] if data.features else parts)


def where(boards: Iterable[Board]) -> str:
    """Several boards in a few words: `link on cora and citeseer`, `6 boards of cora and citeseer`."""
    tasks = grouped(dict.fromkeys(boards), lambda board: board.task)
    datasets = [board.dataset for own in tasks.values() for board in own]
    first, *others = tasks.values()
    subject = f"{len(datasets):,} boards of" if others else f"{protocols.task_in_sentence(first[0])} on"
    return f"{subject} {wording.listing(datasets)}"


def scope(graphs: Scope) -> str:
    condition = {True: "with features", False: "without features", None: ""}[graphs.has_features]
    if len(graphs.boards) == 1:
        return ", ".join(filter(None, [graphs.boards[0].dataset, condition]))
    share = f"{len(graphs.boards)} of " if len(graphs.boards) < graphs.total else ""
    return f"{share}{graphs.total} graphs {condition}".strip()
