"""The verdict of one task over several graphs."""

from collections import Counter
from dataclasses import dataclass

from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import Competitor, Duel, best
from graphduel.verdicts.standings import Scope
from graphduel.verdicts.statistics import MIN_MARGIN


@dataclass(frozen=True)
class Headline:
    """A duel between the methods that are best on average, and how each graph's own duel ended."""

    duel: Duel
    each: dict[Board, Duel]
    scope: Scope
    field: list[Competitor]
    """Every method that was ranked on all of them, whatever it was given."""

    @property
    def tally(self) -> Counter[str]:
        return Counter(own.outcome for own in self.each.values())

    @property
    def outcome(self) -> str:
        wins = self.tally
        fewer, more = sorted((wins["classical"], wins["neural"]))
        contradicted = self.duel.gap.clear and wins[self.duel.outcome] < more
        return "split" if contradicted or 2 * fewer >= more > 0 else self.duel.outcome

    @property
    def outsider(self) -> Competitor | None:
        """A method that beats both without being in the duel; by preference, one that was given no more."""
        ahead = [
            competitor
            for competitor in self.field
            if competitor.signed_mean >= self.duel.ahead.signed_mean + MIN_MARGIN
        ]
        modest = [competitor for competitor in ahead if not competitor.inputs.beyond(self.duel.ahead.inputs)]
        return best(modest or ahead) if ahead else None
