"""Verdicts over several graphs, and the page's title, in words."""

from collections import Counter
from collections.abc import Iterable
from statistics import median_low

from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.reports.sentences import (
    SIDES,
    duel,
    faster_side,
    leader,
    no_duel,
    recommendation,
    scope,
    shortfall,
    verdict,
    where,
)
from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import FAMILIES
from graphduel.verdicts.headlines import Headline, Leaders
from graphduel.verdicts.pools import Pool

COUNTED = {
    "classical": "classical wins on {}",
    "neural": "neural wins on {}",
    "draw": "it is a draw on {}",
    "baseline": "no method beats the baseline on {}",
    "undecided": "it is undecided on {}",
}


def recommendations(boards: Iterable[Board]) -> str:
    """For several graphs, each method with its graphs."""
    first, *others = boards
    if not others:
        return recommendation(first)
    advised = grouped(
        [first, *others],
        lambda board: (board.recommended and board.recommended.algorithm, board.needs_no_graph),
    )
    uses = [
        f"{name}{', which needs no graph,' if needs_no_graph else ''} on "
        + (wording.listing(board.dataset for board in own) if len(own) < 3 else f"{len(own)} graphs")
        for (name, needs_no_graph), own in sorted(advised.items(), key=lambda item: -len(item[1]))
        if name
    ]
    rest = ["other methods elsewhere"] if uses[3:] else []
    return f"Use {'; '.join([*uses[:3], *rest])}." if uses else ""


def leaders(side: Leaders) -> str:
    name = side.commonest.algorithm
    return f"{name} and {wording.count(side.others, 'other')}" if side.others else name


def headline_scope(line: Headline) -> str:
    """Its graphs and, where there are others, which group of inputs it is about."""
    ours, metric = line.first.left.inputs, line.first.metric
    others = [one.inputs for board in line.each for one in board.rankings[metric].methods]
    if not line.first.unequal and not ours.features and any(inputs.features for inputs in others):
        return f"{scope(line.scope)}, left unused"
    has_labels = not line.first.unequal and ours.labels and not all(inputs.labels for inputs in others)
    return scope(line.scope) + (", given labels" if has_labels else "")


def tally(outcomes: Counter[str]) -> str:
    """Over graphs: `classical wins on 2, and it is a draw on 1`."""
    return wording.listing(
        (words.format(outcomes[outcome]) for outcome, words in COUNTED.items() if outcomes[outcome]), 5
    )


def reason(line: Headline) -> str:
    """The rest of the sentence that the verdict begins."""
    graphs, only = len(line.each), line.first
    if graphs == 1 and line.outcome in FAMILIES:
        return f" by {wording.number(abs(only.gap.mean))} {wording.metric_name(only.metric)}."
    if graphs == 1:
        within = f": they are within {only.criteria.margin:.3g} {wording.metric_name(only.metric)}"
        return f"{within if line.outcome == 'draw' else ''}. {shortfall(only)}".rstrip()
    unproved = " That is too few to speak for other graphs." if verdict(line).endswith("ahead") else ""
    if len(line.tally) == 1:
        return f" on {'both' if graphs == 2 else f'all {graphs}'} graphs.{unproved}"
    return f": of {graphs} graphs, {tally(line.tally)}.{unproved}"


def overall(boards: list[Board]) -> tuple[str, str]:
    """The page's title and the line under it, from the boards' main duels. Equal inputs count, where there are any."""
    duels = [own for board in boards for own in board.duels]
    if len(duels) == 1:
        board = next(board for board in boards if board.duels)
        if board.needs_no_graph:
            return recommendation(board), f"{verdict(duels[0])}: {duel(duels[0])}"
        return f"{verdict(duels[0])}.", f"{duel(duels[0])} {recommendation(board)}".rstrip()
    if all(own.gap.seeds < 2 for own in duels):
        return (
            "One seed gives no verdict.",
            "These are single measurements. More seeds give intervals and tests.",
        )
    counted = [own for own in duels if not own.unequal] or duels
    outcomes, total = Counter[str](own.outcome for own in counted), wording.count(len(counted), "duel")
    others = {
        "draw": ("One is a draw.", "{} are draws."),
        "baseline": ("In one, no method beats the baseline.", "In {}, no method beats the baseline."),
        "undecided": ("One is undecided.", "{} are undecided."),
    }
    rest = [
        words[outcomes[name] > 1].format(outcomes[name]) for name, words in others.items() if outcomes[name]
    ]
    if counted[0].unequal:
        rest.append("In all of them, the two sides were given different inputs.")
    elif unequal := len(duels) - len(counted):
        rest.append(f"Not counted: {unequal} with unequal inputs.")
    side, times = faster_side(median_low([own.time_ratio for own in counted if own.time_ratio] or [1]))
    if times >= 2:
        rest.append(f"The {side} method is typically {wording.rounded(times)}× faster.")
    first, second = sorted(SIDES, key=lambda side: -outcomes[side])
    title = (
        f"{SIDES[first]} win {outcomes[first]} of {total}; {SIDES[second]} win {outcomes[second] or 'none'}."
    )
    title = title.capitalize() if outcomes[first] else f"Neither family wins any of {total}."
    if graph_free := [board for board in boards if board.needs_no_graph]:
        advice = f"For {where(graph_free)}, you do not need the graph."
        if len({board.dataset for board in boards}) == 1:
            return advice, " ".join([title, *rest])
        rest.append(advice)
    return title, " ".join(rest)


def no_headline(boards: list[Board], pool: Pool | None = None) -> str:
    """Why there is none, and what leads instead."""
    reason = no_duel(next((board for board in boards if board.scored), boards[0]))
    competitors = pool.averaged(boards) if pool else []
    return f"{reason}; {leader(competitors)}." if competitors else f"{reason}."
