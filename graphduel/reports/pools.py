"""One task across datasets: mean ranks, and the verdict over graphs of one kind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphduel.reports import wording
from graphduel.reports.boards import Board, Ranking
from graphduel.reports.cells import Cell, Inputs
from graphduel.reports.duels import Duel, Entry, best, duel, preference
from graphduel.reports.grouping import grouped
from graphduel.reports.headlines import Headline
from graphduel.reports.statistics import places


@dataclass(frozen=True)
class Standing:
    """A method's record over the graphs. Where it has no rank, it counts as last."""

    cell: Cell
    mean_rank: float
    wins: int
    graphs: int
    mean: float | None
    """Only if it was ranked on every graph."""


@dataclass(frozen=True)
class Standings:
    inputs: Inputs
    boards: list[Board]
    rows: list[Standing]


@dataclass(frozen=True, eq=False)
class Pool:
    """The boards of one task that one metric ranks, on graphs with features or on graphs without."""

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
        if overall := {board: own for board in self.boards if (own := self._ranking(board).overall)}:
            line = self._headline(overall, None)
            lines += [line] if line.duel.unequal or not lines else []
        return lines

    @cached_property
    def standings(self) -> list[Standings]:
        """A table for each group of equal inputs that has several methods and several graphs."""
        present = ((inputs, board) for board in self.boards for inputs in self._ranking(board).groups)
        tables = [
            self._standings(inputs, [board for _, board in pairs])
            for inputs, pairs in sorted(grouped(present, lambda pair: pair[0]).items())
            if len(pairs) > 1
        ]
        return [table for table in tables if len(table.rows) > 1]

    @property
    def no_verdict(self) -> str:
        """Why there is no headline, and what leads instead."""
        reason, entries = self.boards[0].no_verdict, self.averaged(self.boards)
        if not entries:
            return f"{reason}."
        top = best(entries)
        return f"{reason}; {top.algorithm} {'leads with' if entries[1:] else 'scores'} {wording.number(top.mean)}."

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

    def _standings(self, inputs: Inputs, boards: list[Board]) -> Standings:
        found = [
            (row, entry) for row, board in enumerate(boards) for entry in self._ranking(board).groups[inputs]
        ]
        methods = list(grouped(found, lambda pair: pair[1].algorithm).values())
        merits = np.full((len(boards), len(methods)), np.nan)
        for column, own in enumerate(methods):
            merits[[row for row, _ in own], column] = [entry.merit for _, entry in own]
        ranks = np.array([places(row) for row in merits])
        wins = (ranks == ranks.min(axis=1, keepdims=True)).sum(axis=0)
        rows = [
            Standing(
                cell=own[0][1].cells[0],
                mean_rank=float(ranks[:, column].mean()),
                wins=int(wins[column]),
                graphs=len(own),
                mean=float(np.mean([entry.mean for _, entry in own])) if len(own) == len(boards) else None,
            )
            for column, own in enumerate(methods)
        ]
        return Standings(inputs, boards, sorted(rows, key=lambda row: (row.mean_rank, -row.wins)))


@dataclass(frozen=True, eq=False)
class Section:
    """One task, as typed, on all its datasets."""

    anchor: str
    boards: list[Board]

    @property
    def task(self) -> str:
        return self.boards[0].task

    @property
    def name(self) -> str:
        return self.boards[0].task_info.name

    @property
    def protocol(self) -> str:
        """The settings, as typed."""
        return self.task.partition(":")[2]

    @property
    def no_verdict(self) -> str:
        """Why nothing here is ranked."""
        return f"{next((board for board in self.boards if board.scored), self.boards[0]).no_verdict}."

    @property
    def front_runner(self) -> str:
        """Who leads the largest table of mean ranks."""
        tables = [table for pool in self.pools for table in pool.standings]
        table = max(tables, key=lambda table: len(table.boards) * len(table.rows))
        return f"{table.rows[0].cell.algorithm} ranks first, given {table.inputs}"

    @cached_property
    def pools(self) -> list[Pool]:
        """Graphs are set apart by their features only if some method used them."""
        used = any(cell.inputs.features for board in self.boards for cell in board.scored)
        ranked = [(metric, board) for board in self.boards for metric in board.rankings]
        order = list(dict.fromkeys(metric for metric, _ in ranked))
        kinds = grouped(ranked, lambda pair: (order.index(pair[0]), used and pair[1].data.features > 0))
        return [
            Pool(
                order[metric],
                f"with{'' if featured else 'out'} features" * used,
                [board for _, board in pairs],
            )
            for (metric, featured), pairs in sorted(kinds.items())
        ]


def sections_of(boards: list[Board]) -> list[Section]:
    """In the plan's order, except that the protocols of one task stay together."""
    families = grouped(boards, lambda board: board.task_info.name).values()
    tasks = [own for family in families for own in grouped(family, lambda board: board.task).values()]
    return [Section(f"task-{number}", own) for number, own in enumerate(tasks, start=1)]
