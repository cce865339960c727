"""One task over several graphs of one kind: its verdicts and its mean ranks."""

from dataclasses import dataclass
from functools import cached_property

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board, Ranking
from graphduel.verdicts.duels import Competitor, Duel, duel, preference
from graphduel.verdicts.headlines import Headline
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
        by_method = grouped(
            competitors, lambda competitor: (competitor.algorithm, competitor.inputs)
        ).values()
        whole = [
            Competitor([competitor.rows[0] for competitor in own], self.metric, own[0].direction)
            for own in by_method
            if len(own) == len(boards)
        ]
        return [competitor for competitor in whole if competitor.signed_scores]

    @cached_property
    def headlines(self) -> list[Headline]:
        """Like against like, the most telling group first; last, the best of each family if that is unequal."""
        duels: dict[Inputs, dict[Board, Duel]] = {}
        for board in self.boards:
            for inputs, own in self._ranking(board).duels.items():
                duels.setdefault(inputs, {})[board] = own
        order = sorted(duels, key=lambda inputs: (-len(duels[inputs]), preference(inputs)))
        lines = [self._headline(duels[inputs], inputs) for inputs in order]
        if overall := {board: top for board in self.boards if (top := self._ranking(board).overall)}:
            line = self._headline(overall, None)
            lines += [line] if line.duel.unequal or not lines else []
        return lines

    @cached_property
    def standings(self) -> list[Standings]:
        """A table for each group of equal inputs. A method whose inputs change with the graph is in none."""
        found = [
            (board, competitor) for board in self.boards for competitor in self._ranking(board).competitors
        ]
        methods = grouped(found, lambda pair: pair[1].algorithm)
        steady = {
            name for name, own in methods.items() if len({competitor.inputs for _, competitor in own}) == 1
        }
        groups = grouped((pair for pair in found if pair[1].algorithm in steady), lambda pair: pair[1].inputs)
        tables = []
        for inputs, pairs in sorted(groups.items()):
            columns = grouped(pairs, lambda pair: pair[0])
            rows = standings([[competitor for _, competitor in own] for own in columns.values()])
            if (
                len(columns) > 1
                and len(rows) > 1
                and any(row.competitor.family != "baseline" for row in rows)
            ):
                tables.append(Standings(self.metric, inputs, self.scope(list(columns)), rows))
        return tables

    def _ranking(self, board: Board) -> Ranking:
        return board.rankings[self.metric]

    def _headline(self, each: dict[Board, Duel], inputs: Inputs | None) -> Headline:
        field = self.averaged(list(each))
        if pooled := duel([competitor for competitor in field if inputs in (None, competitor.inputs)]):
            return Headline(pooled, each, self.scope(list(each)), field)
        # No pair of methods met on all the graphs: keep those on which the commonest pair met.
        met = grouped(each, lambda board: (each[board].left.algorithm, each[board].right.algorithm))
        boards = max(met.values(), key=len)
        kept = boards if len(boards) < len(each) else boards[:1]
        return self._headline({board: each[board] for board in kept}, inputs)
