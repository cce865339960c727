"""Verdicts over several graphs, and the page's title, in words."""

from collections import Counter
from collections.abc import Iterable
from statistics import median_low

from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.reports.answers import Answer
from graphduel.reports.protocols import task_in_sentence
from graphduel.reports.sentences import (
    SIDES,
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
from graphduel.verdicts.statistics import ALPHA
from graphduel.verdicts.traits import Trend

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
    return f"Use {'; '.join(uses[:3])}{'; and others elsewhere' if uses[3:] else ''}." if uses else ""


def leaders(side: Leaders) -> str:
    name = side.commonest.algorithm
    return f"{name} and {wording.count(side.others, 'other')}" if side.others else name


def headline_scope(line: Headline) -> str:
    """Its graphs and, where there are others, which group of inputs it is about."""
    ours, metric = line.first.left.inputs, line.first.metric
    others = [one.inputs for board in line.each for one in board.rankings[metric].methods]
    if not line.first.unequal and not ours.features and any(inputs.features for inputs in others):
        return f"{scope(line.scope)}, which neither side used"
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


def on_one_graph(answers: list[Answer]) -> tuple[str, str]:
    """The page's title and the line under it, from the tasks that have a duel."""
    first, *others = answers
    by_worth = grouped(answers, lambda answer: answer.worth)
    tasks = {
        worth: wording.listing(task_in_sentence(each.board) for each in own)
        for worth, own in by_worth.items()
    }
    if not others and first.board.needs_no_graph:
        return recommendation(first.board), ""
    if "yes" in tasks:
        title = f"On this graph, a graph neural network is worth it for {tasks.pop('yes')}."
    elif "no" in tasks:
        title = f"On this graph, a graph neural network is not worth it for {tasks.pop('no')}."
    else:
        title = "It is still open whether a graph neural network is worth it on this graph."
    endings = {
        "no": "It is not worth it for {}.",
        "depends": "For {}, it depends on your goal.",
        "unknown": "For {}, the evidence does not tell.",
    }
    rest = [words.format(tasks[worth]) for worth, words in endings.items() if worth in tasks]
    if graph_free := [task_in_sentence(each.board) for each in answers if each.board.needs_no_graph]:
        return f"For {wording.listing(graph_free)}, you do not need the graph.", " ".join([title, *rest])
    return title, " ".join(rest)


def on_many_graphs(boards: list[Board]) -> tuple[str, str]:
    """The same, from the boards' main duels. Equal inputs count, where there are any."""
    duels = [own for board in boards for own in board.duels]
    counted = [own for own in duels if not own.unequal] or duels
    outcomes = Counter[str](own.outcome for own in counted)
    others = {
        "draw": ("In one, the two do equally well.", "In {}, the two do equally well."),
        "baseline": ("In one, nothing beats a trivial baseline.", "In {}, nothing beats a trivial baseline."),
        "undecided": ("One is undecided.", "Another {} are undecided."),
    }
    rest = ["A duel is between the best method of each family, on one task and one graph."]
    rest += [
        words[outcomes[name] > 1].format(outcomes[name]) for name, words in others.items() if outcomes[name]
    ]
    if counted[0].unequal:
        rest.append("In all of them, the two sides were given different inputs.")
    elif unequal := len(duels) - len(counted):
        rest.append(f"Duels with unequal inputs ({unequal}) are not counted.")
    side, times = faster_side(median_low([own.time_ratio for own in counted if own.time_ratio] or [1]))
    if times >= 2:
        rest.append(f"The {side} method is typically {wording.rounded(times)} times as fast.")
    if graph_free := [board for board in boards if board.needs_no_graph]:
        rest.append(f"For {where(graph_free)}, you do not need the graph.")
    title = (
        f"Graph neural networks win {outcomes['neural'] or 'none'} of {wording.count(len(counted), 'duel')}, "
        f"and classical methods win {outcomes['classical'] or 'none'}."
    )
    return title, " ".join(rest)


def winning_metrics(board: Board, family: str) -> str:
    """` (by MRR)`, where the family does not win by every metric of the board."""
    won = [wording.metric_name(own.metric) for own in board.duels if own.outcome == family]
    return f" (by {wording.listing(won)})" if len(won) < len(board.duels) else ""


def abbreviations(boards: list[Board]) -> str:
    """Spells out the metrics that rank these boards."""
    names = map(wording.full_metric_name, (metric for board in boards for metric in board.ranked_by))
    spelt = [f"the {name}" for name in names if name.endswith(")")]
    return f"The scores include {wording.listing(spelt, most=len(spelt))}." if spelt else ""


def trend(found: Trend) -> str:
    """What the graphs of each winner share in one trait, and whether that could be chance."""
    medians = {family: found.typical(family) for family in SIDES}
    parts = [
        f"{value:z.2f} where {SIDES[family]} win" for family, value in medians.items() if value is not None
    ]
    text = f"Its median is {wording.listing(parts)}. " if parts else ""
    if not found.correlation:
        return text.rstrip()
    strength, chance = found.correlation
    measure = f"rank correlation {strength:+.2f} over {found.graphs} graphs".replace("-", "−")
    if chance >= ALPHA:
        return f"{text}The gap does not clearly follow it ({measure})."
    return f"{text}The higher it is, the {'better' if strength > 0 else 'worse'} the networks do ({measure})."


def no_headline(boards: list[Board], pool: Pool | None = None) -> str:
    """Why there is none, and what leads instead."""
    reason = no_duel(next((board for board in boards if board.scored), boards[0]))
    competitors = pool.averaged(boards) if pool else []
    return f"{reason}; {leader(competitors)}." if competitors else f"{reason}."
