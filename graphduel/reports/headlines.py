"""The verdict of one task over several graphs, in words."""

from collections import Counter
from dataclasses import dataclass
from statistics import median_low

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.cells import timed_alike
from graphduel.reports.duels import VERDICTS, Duel, Entry, best
from graphduel.reports.statistics import MIN_MARGIN

SIDES = {"classical": "classical methods", "neural": "neural networks"}
UNDECIDED = {
    "split": "the winner depends on the graph",
    "unclear": "there is no clear difference",
    "untested": "one seed allows no test",
}


@dataclass(frozen=True)
class Headline:
    """A duel between the methods that are best on average, and how each graph's own duel ended."""

    duel: Duel
    each: dict[Board, Duel]
    scope: str
    """Which graphs it is about, in words."""
    field: list[Entry]
    """Every method that was ranked on all of them, whatever it was given."""

    @property
    def outcome(self) -> str:
        wins = Counter(own.outcome for own in self.each.values())
        fewer, more = sorted((wins["classical"], wins["neural"]))
        contradicted = self.duel.gap.clear and wins[self.duel.outcome] < more
        return "split" if contradicted or 2 * fewer >= more > 0 else self.duel.outcome

    @property
    def verdict(self) -> str:
        return VERDICTS[self.outcome]

    @property
    def reason(self) -> str:
        """The rest of the sentence that the verdict begins."""
        gap, wins = self.duel.gap, Counter(own.outcome for own in self.each.values())
        total, size = len(self.each), wording.number(abs(gap.mean))
        tally = wording.listing(f"{side} on {wins[side]}" for side in ("classical", "neural") if wins[side])
        tally = f"{tally.replace(' on ', ' wins on ', 1)} of {total} graphs" if tally and total > 1 else ""
        if self.outcome == "split":
            return f": {tally}."
        if self.outcome == "untested":
            return ": one seed allows no test."
        if self.outcome == "unclear":
            close = abs(gap.mean) < MIN_MARGIN
            why = f"they are within {MIN_MARGIN}" if close else "the gap may be noise"
            return f" on average, but {tally}." if tally else f": {why}."
        if total == 1:
            return f" by {size} {wording.metric_name(self.duel.metric)}."
        if not wins[self.outcome]:
            return " on average, though on no single graph."
        everywhere = "both" if total == 2 else f"all {total}"
        where = everywhere if wins[self.outcome] == total else f"{wins[self.outcome]} of {total}"
        return f" on average, and on {where} graphs."

    @property
    def given(self) -> str:
        """What follows the scope: which group this is, where there are others."""
        if self.duel.unequal:
            return ""
        ours, others = (
            self.duel.left.inputs,
            [entry.inputs for entry in self.field if entry.family != "baseline"],
        )
        if not ours.features and any(inputs.features for inputs in others):
            return ", left unused"
        return ", given labels" if ours.labels and not all(inputs.labels for inputs in others) else ""

    @property
    def outsider(self) -> Entry | None:
        """A method that beats both without being in the duel; by preference, one that was given no more."""
        ahead = [entry for entry in self.field if entry.merit >= self.duel.ahead.merit + MIN_MARGIN]
        modest = [entry for entry in ahead if not entry.inputs.beyond(self.duel.ahead.inputs)]
        return best(modest or ahead) if ahead else None

    @property
    def aside(self) -> str:
        if not (entry := self.outsider):
            return ""
        extra = entry.inputs.beyond(self.duel.ahead.inputs)
        given = f"with {wording.listing(extra)}" if extra else f"given {entry.inputs}"
        role = "The baseline " if entry.family == "baseline" else ""
        return f"{role}{entry.algorithm} reaches {wording.number(entry.mean)} {given}."


def overall(headlines: list[Headline]) -> tuple[str, str]:
    """The page's title and the line under it. The title counts only equal inputs, where there are any."""
    if len(headlines) == 1:
        return f"{headlines[0].verdict}.", headlines[0].duel.sentence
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
    rest += _typical_speed(counted)
    first, second = sorted(SIDES, key=lambda side: -tally[side])
    title = f"{SIDES[first]} win {tally[first]} of {total}; {SIDES[second]} win {tally[second] or 'none'}."
    return title.capitalize() if tally[first] else f"No clear winner in {total}.", " ".join(rest)


def _typical_speed(headlines: list[Headline]) -> list[str]:
    duels = (line.duel for line in headlines if timed_alike(line.duel.cells))
    ratios = [
        duel.right.seconds / duel.left.seconds for duel in duels if duel.left.seconds and duel.right.seconds
    ]
    ratio = median_low(ratios or [1])
    side, times = ("classical", ratio) if ratio >= 1 else ("neural", 1 / ratio)
    return [f"The {side} method is typically {wording.rounded(times)}× faster."] if times >= 2 else []
