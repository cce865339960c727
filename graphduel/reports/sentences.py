"""Boards, duels and headlines in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_low

from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import Competitor, Duel, Matchup, best
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.rows import Row, timed_alike
from graphduel.verdicts.standings import Scope
from graphduel.verdicts.statistics import MIN_MARGIN

SAME_SPEED = 1.25
VERDICTS = {
    "classical": "Classical wins",
    "neural": "Neural wins",
    "split": "Depends on the graph",
    "unclear": "No clear difference",
    "untested": "No verdict",
}
SIDES = {"classical": "classical methods", "neural": "neural networks"}
UNDECIDED = {
    "split": "the winner depends on the graph",
    "unclear": "there is no clear difference",
    "untested": "one seed allows no test",
}


def verdict(result: Duel | Headline) -> str:
    return VERDICTS[result.outcome]


def duel(result: Duel) -> str:
    ahead, behind, gap = result.ahead.algorithm, result.behind.algorithm, result.gap
    by = wording.margin(gap, result.metric)
    if gap.clear:
        text = f"{ahead} beats {behind} by {by}"
    elif gap.seeds < 2:
        text = f"{ahead} is ahead of {behind} by {by}, but one seed allows no test"
    elif abs(gap.mean) < MIN_MARGIN:
        text = f"{ahead} and {behind} are within {MIN_MARGIN} {wording.metric_name(result.metric)}"
    else:
        text = f"{ahead} leads {behind} by {by}, which {gap.seeds} seeds cannot tell from noise"
    if result.unequal:
        return f"{text}, with unequal inputs: {advantages(result)}."
    return f"{text}; {advantages(result)}." if result.told_k else f"{text}."


def advantages(result: Duel) -> str:
    """Who had what that the other lacked. Empty if they were given the same."""
    sides = ((result.left, result.right), (result.right, result.left))
    extras = [(one.algorithm, one.inputs.beyond(other.inputs)) for one, other in sides]
    unequal = "; ".join(f"only {name} had {wording.listing(extra)}" for name, extra in extras if extra)
    return unequal or (f"only {result.told_k.algorithm} had k" if result.told_k else "")


def speed(result: Duel) -> str:
    """The ratio of their times: `classical 40× faster`."""
    if (ratio := result.time_ratio) is None:
        return "" if timed_alike(result.rows) else "timed on different machines"
    side, times = _faster(ratio)
    words = f"{side} {wording.rounded(times)}× faster" if times >= SAME_SPEED else "about as fast"
    return f"{words} (batched)" if any(row.batch > 1 for row in result.rows) else words


def _faster(ratio: float) -> tuple[str, float]:
    return ("classical", ratio) if ratio >= 1 else ("neural", 1 / ratio)


def gain(result: Matchup) -> str:
    """For the best method with an extra input, on the left, against the best without it."""
    extra = wording.listing(result.left.inputs.beyond(result.right.inputs)).capitalize()
    amount = wording.margin(result.gap, result.metric, sign=True)
    verb = (
        "changed the best score by"
        if result.gap.clear or result.gap.seeds < 2
        else "made no clear difference:"
    )
    return f"{extra} {verb} {amount}, {result.left.algorithm} against {result.right.algorithm}."


def leader(competitors: Sequence[Competitor]) -> str:
    top, verb = best(competitors), "leads with" if competitors[1:] else "scores"
    return f"{top.algorithm} {verb} {wording.number(top.mean)} {wording.metric_name(top.metric)}"


def ranks(board: Board) -> dict[Row, str]:
    """`1=` is shared. `7 (1=)` is seventh by mean, below a beaten row, yet too noisy to tell from the leader."""
    shown, ranked = dict.fromkeys(board.rows, "–"), board.ranking.ranks if board.ranking else {}
    for group in board.groups.values():
        own = {row: ranked[row] for row in group if row in ranked}
        sharing, beaten = Counter(own.values()), False
        for place, (row, rank) in enumerate(own.items(), start=1):
            shown[row] = (
                f"{place} (1=)" if beaten and rank == 1 else f"{rank}=" if sharing[rank] > 1 else str(rank)
            )
            beaten |= rank > 1
    return shown


def no_duel(board: Board) -> str:
    if not board.scored:
        return "Skipped" if all(row.unranked == "skipped" for row in board.rows) else "No run gave a score"
    if not board.ranking:
        return "Scores only: no metric here can rank methods"
    present = {competitor.family for competitor in board.ranking.competitors}
    missing = " or ".join(family for family in SIDES if family not in present)
    return f"No {missing} method is ranked" if present else "No row can be ranked"


def no_headline(boards: list[Board], pool: Pool | None = None) -> str:
    """Why there is none, and what leads instead."""
    reason = no_duel(next((board for board in boards if board.scored), boards[0]))
    competitors = pool.averaged(boards) if pool else []
    return f"{reason}; {leader(competitors)}." if competitors else f"{reason}."


def size(board: Board) -> str:
    data = board.data
    parts = [wording.count(data.nodes, "node"), wording.count(data.edges, "edge")]
    parts += [f"{data.classes:,} classes"] if data.classes > 1 else []
    return ", ".join([*parts, wording.count(data.features, "feature")] if data.features else parts)


def where(boards: Iterable[Board]) -> str:
    """Several boards in a few words: `link on cora and citeseer`, `6 boards of cora and citeseer`."""
    tasks = grouped(dict.fromkeys(boards), lambda board: board.task)
    datasets = [board.dataset for own in tasks.values() for board in own]
    subject = f"{next(iter(tasks))} on" if len(tasks) == 1 else f"{len(datasets):,} boards of"
    return f"{subject} {wording.listing(datasets)}"


def scope(graphs: Scope) -> str:
    condition = {True: "with features", False: "without features", None: ""}[graphs.has_features]
    if len(graphs.boards) == 1:
        return ", ".join(filter(None, [graphs.boards[0].dataset, condition]))
    share = f"{len(graphs.boards)} of " if len(graphs.boards) < graphs.total else ""
    return f"{share}{graphs.total} graphs {condition}".strip()


def headline_scope(line: Headline) -> str:
    """Its graphs and, where there are others, which group of inputs it is about."""
    ours, others = line.duel.left.inputs, [one.inputs for one in line.field if one.family != "baseline"]
    if not line.duel.unequal and not ours.features and any(inputs.features for inputs in others):
        return f"{scope(line.scope)}, left unused"
    has_labels = not line.duel.unequal and ours.labels and not all(inputs.labels for inputs in others)
    return scope(line.scope) + (", given labels" if has_labels else "")


def reason(line: Headline) -> str:
    """The rest of the sentence that the verdict begins."""
    gap, wins, total = line.duel.gap, line.tally, len(line.each)
    tally = wording.listing(f"{side} on {wins[side]}" for side in SIDES if wins[side])
    tally = f"{tally.replace(' on ', ' wins on ', 1)} of {total} graphs" if tally and total > 1 else ""
    if line.outcome == "split":
        return f": {tally}."
    if line.outcome == "untested":
        return ": one seed allows no test."
    if line.outcome == "unclear":
        why = f"they are within {MIN_MARGIN}" if abs(gap.mean) < MIN_MARGIN else "the gap may be noise"
        return f" on average, but {tally}." if tally else f": {why}."
    if total == 1:
        return f" by {wording.number(abs(gap.mean))} {wording.metric_name(line.duel.metric)}."
    if not wins[line.outcome]:
        return " on average, though on no single graph."
    everywhere = "both" if total == 2 else f"all {total}"
    graphs = everywhere if wins[line.outcome] == total else f"{wins[line.outcome]} of {total}"
    return f" on average, and on {graphs} graphs."


def outsider(line: Headline) -> str:
    if not (other := line.outsider):
        return ""
    extra = other.inputs.beyond(line.duel.ahead.inputs)
    given = f"with {wording.listing(extra)}" if extra else f"given {other.inputs}"
    role = "The baseline " if other.family == "baseline" else ""
    return f"{role}{other.algorithm} reaches {wording.number(other.mean)} {given}."


def overall(headlines: list[Headline]) -> tuple[str, str]:
    """The page's title and the line under it. The title counts only equal inputs, where there are any."""
    if len(headlines) == 1:
        return f"{verdict(headlines[0])}.", duel(headlines[0].duel)
    if all(line.outcome == "untested" for line in headlines):
        return (
            "One seed gives no verdict.",
            "These are single measurements. More seeds give intervals and tests.",
        )
    counted = [line for line in headlines if not line.duel.unequal] or headlines
    tally, total = Counter(line.outcome for line in counted), wording.count(len(counted), "comparison")
    rest = [f"In {tally[outcome]}, {words}." for outcome, words in UNDECIDED.items() if tally[outcome]]
    rest = [] if tally["unclear"] == len(counted) else rest
    if counted[0].duel.unequal:
        rest.append("In all of them, the two sides were given different inputs.")
    elif others := len(headlines) - len(counted):
        rest.append(f"Not counted: {others} with unequal inputs.")
    side, times = _faster(
        median_low([line.duel.time_ratio for line in counted if line.duel.time_ratio] or [1])
    )
    if times >= 2:
        rest.append(f"The {side} method is typically {wording.rounded(times)}× faster.")
    first, second = sorted(SIDES, key=lambda side: -tally[side])
    title = f"{SIDES[first]} win {tally[first]} of {total}; {SIDES[second]} win {tally[second] or 'none'}."
    return title.capitalize() if tally[first] else f"No clear winner in {total}.", " ".join(rest)
