"""Which rows get more seeds in the next round, within the budget."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graphduel.results.records import Results
from graphduel.verdicts.boards import Board, boards_of
from graphduel.verdicts.matchups import ROUNDS, Seeds, merged
from graphduel.verdicts.recommendations import graph_gain

LEAST_BUDGET_SECONDS = 150
"""A minute and a quarter on two cores."""
SECONDS_BESIDE_RUN = 0.01
"""For the split and the scoring, which no run records."""
SIDE_SHARE = 1 / 3
"""Of what is left, the most that a side question may need while others are open, which may yet need more."""


@dataclass(frozen=True)
class Step:
    """The next seeds that one open question needs."""

    seeds: Seeds
    expected: int
    """About how many it will take in the end."""
    is_main: bool

    def seconds(self) -> float:
        return _seconds(self.seeds)

    def seconds_to_decide(self) -> float:
        last = next((count for count in ROUNDS if count >= self.expected), self.expected)
        return _seconds({row: max(seeds, last) for row, seeds in self.seeds.items()})


def next_round(results: Results) -> Seeds:
    """Empty when every duel is decided, or the budget is spent. It depends on nothing but the stored runs.

    Questions that the budget can probably settle come first: the boards' main duels, then the cheapest.
    """
    left = budget_left(results)
    steps = [step for board in boards_of(results) for step in _steps(board) if step.seeds]
    steps.sort(key=lambda step: (not step.is_main, step.seconds_to_decide()))
    # If nothing is likely to be settled, a gap may still turn out wider than it looks.
    return _affordable(steps, Step.seconds_to_decide, left, SIDE_SHARE) or _affordable(
        steps, Step.seconds, left
    )


def budget_left(results: Results) -> float:
    """In seconds of recorded time. Work that several runs shared counts once."""
    provenance = results.provenance
    first, later = (
        sum(
            run.outcome.cost - run.outcome.spared_seconds + SECONDS_BESIDE_RUN
            for run in results.runs
            if (run.seed < provenance.seeds) == is_first
        )
        for is_first in (True, False)
    )
    return (max(first, LEAST_BUDGET_SECONDS) if provenance.budget is None else 60 * provenance.budget) - later


def _affordable(
    steps: list[Step], price: Callable[[Step], float], left: float, side_share: float = 1
) -> Seeds:
    chosen = []
    for step in steps:
        if price(step) <= left * (1 if step.is_main else side_share):
            chosen.append(step.seeds)
            left -= price(step)
    return merged(chosen)


def _steps(board: Board) -> Iterator[Step]:
    for ranking in board.rankings.values():
        for duel in ranking.duels:
            yield Step(duel.missing_seeds, duel.missing_evidence.seeds, duel is ranking.main)
    # Whether the graph is needed at all is a headline too, so a close call there is followed up.
    for gain in map(graph_gain, board.eligible):
        if gain and not gain.criteria.matters(gain.gap.mean):
            yield Step(gain.next_seeds(), gain.shortfall().seeds, False)


def _seconds(seeds: Seeds) -> float:
    return sum((count - row.seeds) * (row.cost + SECONDS_BESIDE_RUN) for row, count in seeds.items())
