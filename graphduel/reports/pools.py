"""One task over several graphs of one kind: its verdicts and its mean ranks."""

from dataclasses import dataclass
from functools import cached_property

from graphduel.reports.boards import Board, Ranking
from graphduel.reports.cells import Inputs
from graphduel.reports.duels import Duel, Entry, duel, preference, standing_of
from graphduel.reports.grouping import grouped
from graphduel.reports.headlines import Headline
from graphduel.reports.standings import Standings, standings


@dataclass(frozen=True, eq=False)
class Pool:
    """The boards of one task that one metric ranks. `condition` says what their graphs share, if anything."""

    metric: str
    condition: str
    boards: list[Board]

    def describe(self, boards: list[Board]) -> str:
        if len(boards) == 1:
            return ", ".join(filter(None, [boards[0].dataset, self.condition]))
        share = f"{len(boards)} of " * (len(boards) < len(self.boards))
        return f"{share}{len(self.boards)} graphs {self.condition}".strip()

    def averaged(self, boards: list[Board]) -> list[Entry]:
        """The methods that are ranked on every one of these boards: means over other sets do not compare."""
        entries = (entry for board in boards for entry in self._ranking(board).entries)
        by_method = grouped(entries, lambda entry: (entry.algorithm, entry.inputs)).values()
        whole = [
            Entry([entry.cells[0] for entry in own], self.metric, own[0].direction)
            for own in by_method
            if len(own) == len(boards)
        ]
        return [entry for entry in whole if entry.merits]

    @cached_property
    def headlines(self) -> list[Headline]:
        """Like against like, the most telling group first; last, the best of each family if that is unequal."""
        fought: dict[Inputs, dict[Board, Duel]] = {}
        for board in self.boards:
            for inputs, own in self._ranking(board).duels.items():
                fought.setdefault(inputs, {})[board] = own
        order = sorted(fought, key=lambda inputs: (-len(fought[inputs]), preference(inputs)))
        lines = [self._headline(fought[inputs], inputs) for inputs in order]
        if overall := {board: top for board in self.boards if (top := self._ranking(board).overall)}:
            line = self._headline(overall, None)
            lines += [line] if line.duel.unequal or not lines else []
        return lines

    @cached_property
    def standings(self) -> list[Standings]:
        """A table for each group of equal inputs. A method whose inputs change with the graph is in none."""
        found = [(board, entry) for board in self.boards for entry in self._ranking(board).entries]
        methods = grouped(found, lambda pair: pair[1].algorithm)
        steady = {name for name, own in methods.items() if len({entry.inputs for _, entry in own}) == 1}
        groups = grouped((pair for pair in found if pair[1].algorithm in steady), lambda pair: pair[1].inputs)
        tables = []
        for inputs, pairs in sorted(groups.items()):
            columns = grouped(pairs, lambda pair: pair[0])
            rows = standings([[entry for _, entry in own] for own in columns.values()])
            if len(columns) > 1 and len(rows) > 1 and any(row.entry.family != "baseline" for row in rows):
                tables.append(
                    Standings(self.metric, inputs, self.describe(list(columns)), list(columns), rows)
                )
        return tables

    @property
    def no_verdict(self) -> str:
        """Why there is no headline, and what leads instead."""
        reason, entries = self.boards[0].no_verdict, self.averaged(self.boards)
        return f"{reason}; {standing_of(entries)}." if entries else f"{reason}."

    def _ranking(self, board: Board) -> Ranking:
        return board.rankings[self.metric]

    def _headline(self, each: dict[Board, Duel], inputs: Inputs | None) -> Headline:
        field = self.averaged(list(each))
        if pooled := duel([entry for entry in field if inputs in (None, entry.inputs)]):
            return Headline(pooled, each, self.describe(list(each)), field)
        # No pair of methods met on all the graphs: keep those on which the commonest pair met.
        met = grouped(each, lambda board: (each[board].left.algorithm, each[board].right.algorithm))
        boards = max(met.values(), key=len)
        kept = boards if len(boards) < len(each) else boards[:1]
        return self._headline({board: each[board] for board in kept}, inputs)
