"""The best of one side against the best of another, and the verdict in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Self

from graphduel.reports import wording
from graphduel.reports.cells import Cell, Inputs, timed_alike
from graphduel.reports.grouping import grouped
from graphduel.reports.statistics import MIN_MARGIN, Difference, Scores, best_against_best

SAME_SPEED = 1.25


@dataclass(frozen=True, eq=False)
class Entry:
    """A method's scores on one metric: on one graph, or averaged seed by seed over several."""

    cells: Sequence[Cell]
    metric: str
    direction: int

    @property
    def algorithm(self) -> str:
        return self.cells[0].algorithm

    @property
    def family(self) -> str:
        return self.cells[0].family

    @property
    def inputs(self) -> Inputs:
        return self.cells[0].inputs

    @cached_property
    def merits(self) -> Scores:
        """By seed, signed so that higher is better."""
        each = [cell.scores[self.metric] for cell in self.cells]
        seeds = sorted(set(each[0]).intersection(*each[1:]))
        return {seed: self.direction * fmean(scores[seed] for scores in each) for seed in seeds}

    @cached_property
    def merit(self) -> float:
        return fmean(self.merits.values())

    @property
    def mean(self) -> float:
        return self.direction * self.merit

    @property
    def seconds(self) -> float:
        return fmean(cell.seconds or 0.0 for cell in self.cells)


@dataclass(frozen=True, eq=False)
class Contest:
    left: Entry
    right: Entry
    gap: Difference
    """By how much the left is better."""

    @classmethod
    def between(cls, left: Sequence[Entry], right: Sequence[Entry]) -> Self:
        """The best of each side."""
        first, second, gap = best_against_best([one.merits for one in left], [one.merits for one in right])
        return cls(left[first], right[second], gap)

    @property
    def metric(self) -> str:
        return self.left.metric

    @property
    def ahead(self) -> Entry:
        return self.left if self.gap.mean >= 0 else self.right

    @property
    def behind(self) -> Entry:
        return self.right if self.gap.mean >= 0 else self.left

    @property
    def cells(self) -> list[Cell]:
        return [*self.left.cells, *self.right.cells]


class Gain(Contest):
    """The best method with an extra input, on the left, against the best without it."""

    @property
    def sentence(self) -> str:
        extra = wording.listing(self.left.inputs.beyond(self.right.inputs)).capitalize()
        amount = wording.margin(self.gap, self.metric, sign=True)
        verb = "bought" if self.gap.clear or self.gap.seeds < 2 else "made no clear difference:"
        return f"{extra} {verb} {amount}, {self.left.algorithm} against {self.right.algorithm}."


class Duel(Contest):
    """The best classical method, on the left, against the best neural one."""

    @property
    def outcome(self) -> str:
        """`classical`, `neural`, `unclear`, or `untested` where there is only one seed."""
        return self.ahead.family if self.gap.clear else "unclear" if self.gap.seeds > 1 else "untested"

    @property
    def verdict(self) -> str:
        return VERDICTS[self.outcome]

    @property
    def unequal(self) -> str:
        """Who had what that the other lacked; empty if they were given the same."""
        sides = ((self.left, self.right), (self.right, self.left))
        extras = [(one.algorithm, one.inputs.beyond(other.inputs)) for one, other in sides]
        return "; ".join(f"only {name} had {wording.listing(extra)}" for name, extra in extras if extra)

    @property
    def told_k(self) -> str:
        """Who alone was told the number of classes. That is a mark, and does not make inputs unequal."""
        told = [side for side in (self.left, self.right) if "k" in side.cells[0].received]
        untaught = not (self.left.inputs.labels or self.right.inputs.labels)
        return f"only {told[0].algorithm} had k" if len(told) == 1 and untaught else ""

    @property
    def speed(self) -> str:
        """The ratio of their times: `classical 40× faster`."""
        fast, slow = sorted((self.left, self.right), key=lambda entry: entry.seconds)
        if not fast.seconds:
            return ""
        if not timed_alike(self.cells):
            return "timed on different machines"
        ratio = slow.seconds / fast.seconds
        batched = " (batched)" if any(cell.batch > 1 for cell in self.cells) else ""
        words = f"{fast.family} {wording.rounded(ratio)}× faster" if ratio >= SAME_SPEED else "about as fast"
        return words + batched

    @property
    def sentence(self) -> str:
        ahead, behind = self.ahead.algorithm, self.behind.algorithm
        by = wording.margin(self.gap, self.metric)
        if self.gap.clear:
            text = f"{ahead} beats {behind} by {by}"
        elif self.gap.seeds < 2:
            text = f"{ahead} is ahead of {behind} by {by}, but one seed allows no test"
        elif abs(self.gap.mean) < MIN_MARGIN:
            text = f"{ahead} and {behind} are within {MIN_MARGIN} {wording.metric_name(self.metric)}"
        else:
            text = f"{ahead} leads {behind} by {by}, which {self.gap.seeds} seeds cannot tell from noise"
        if self.unequal:
            return f"{text}, with unequal inputs: {self.unequal}."
        return f"{text}; {self.told_k}." if self.told_k else f"{text}."


VERDICTS = {
    "classical": "Classical wins",
    "neural": "Neural wins",
    "split": "Depends on the graph",
    "unclear": "No clear difference",
    "untested": "No verdict",
}


def duel(entries: Sequence[Entry]) -> Duel | None:
    """None unless both families take part."""
    families = grouped(entries, lambda entry: entry.family)
    if "classical" not in families or "neural" not in families:
        return None
    return Duel.between(families["classical"], families["neural"])


def by_inputs(entries: Sequence[Entry]) -> dict[Inputs, list[Entry]]:
    """The groups of equal inputs, from the least given to the most."""
    return dict(sorted(grouped(entries, lambda entry: entry.inputs).items()))


def best(entries: Sequence[Entry]) -> Entry:
    return max(entries, key=lambda entry: entry.merit)


def standing_of(entries: Sequence[Entry]) -> str:
    """Who has the best mean, in words."""
    top, verb = best(entries), "leads with" if entries[1:] else "scores"
    return f"{top.algorithm} {verb} {wording.number(top.mean)} {wording.metric_name(top.metric)}"


def preference(inputs: Inputs) -> tuple[bool, bool]:
    """Sorts first the group that speaks for a board: with the features it has, and no labels unless needed."""
    return inputs.labels, not inputs.features
