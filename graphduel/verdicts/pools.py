"""One task over several graphs of one kind: its verdicts and its mean ranks."""

from dataclasses import dataclass
from functools import cached_property

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor, preference
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.rankings import Ranking
from graphduel.verdicts.rows import Inputs
from graphduel.verdicts.standings import Scope, Standings, standings


@dataclass(frozen=True, eq=False)
class Pool:
    """The boards of one task that one metric ranks."""

    metric: str
    boards: list[Board]
    has_features: bool | None = None

    def scope(self, boards: list[Board] | None = None) -> Scope:
        return Scope(boards or self.boards, len(self.boards), self.has_features)

    def averaged(self, boards: list[Board]) -> list[Competitor]:
        """The methods that are ranked on every one of these boards: means over other sets do not compare."""
        competitors = (competitor for board in boards for competitor in self._ranking(board).competitors)
        by_method = grouped(competitors, lambda competitor: competitor.algorithm).values()
        whole = [
            Competitor([competitor.row for competitor in own], self.metric, own[0].direction)
            for own in by_method
            if len(own) == len(boards)
        ]
        return [competitor for competitor in whole if competitor.signed_scores]

    @property
    def main_duels(self) -> dict[Board, Duel]:
        return {board: main for board in self.boards if (main := self._ranking(board).main)}

    @cached_property
    def headlines(self) -> list[Headline]:
        """Like against like, the most telling group first; last, the graphs with no duel of equal inputs."""
        duels: dict[Inputs | None, dict[Board, Duel]] = {}
        for board in self.boards:
            for own in self._ranking(board).duels:
                duels.setdefault(None if own.unequal else own.left.inputs, {})[board] = own
        equal = [inputs for inputs in duels if inputs is not None]
        order = [*sorted(equal, key=lambda inputs: (-len(duels[inputs]), preference(inputs))), None]
        return [
            Headline(duels[inputs], self.scope(list(duels[inputs]))) for inputs in order if inputs in duels
        ]

    @cached_property
    def standings(self) -> list[Standings]:
        """A table for each group of equal inputs, and first the group that speaks for the boards."""
        found = [
            (board, competitor) for board in self.boards for competitor in self._ranking(board).competitors
        ]
        groups = grouped(found, lambda pair: pair[1].inputs)
        leading = self.headlines[0].first.left.inputs if self.headlines else None
        tables = []
        for inputs, pairs in sorted(groups.items(), key=lambda item: (item[0] != leading, item[0])):
            columns = grouped(pairs, lambda pair: pair[0])
            rows = standings([[competitor for _, competitor in own] for own in columns.values()])
            if len(columns) > 1 and any(row.competitor.family != "baseline" for row in rows):
                tables.append(Standings(self.metric, inputs, self.scope(list(columns)), rows))
        return tables

    def _ranking(self, board: Board) -> Ranking:
        return board.rankings[self.metric]
