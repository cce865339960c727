"""One task, as typed, on all its datasets."""

from dataclasses import dataclass
from functools import cached_property

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.standings import Standings


@dataclass(frozen=True, eq=False)
class Section:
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
        """The settings that were typed."""
        return self.task.partition(":")[2]

    @cached_property
    def wholes(self) -> list[Pool]:
        """For each metric, all the boards that it ranks; the metric that ranks most comes first."""
        ranked = grouped(
            ((metric, board) for board in self.boards for metric in board.rankings), lambda pair: pair[0]
        )
        pools = [Pool(metric, [board for _, board in pairs]) for metric, pairs in ranked.items()]
        return sorted(pools, key=lambda pool: -len(pool.boards))

    @cached_property
    def pools(self) -> list[Pool]:
        """The wholes, split into graphs without and with features if some method used features."""
        if not any(row.inputs.features for board in self.boards for row in board.scored):
            return self.wholes
        return [
            Pool(whole.metric, boards, featured)
            for whole in self.wholes
            for featured, boards in sorted(
                grouped(whole.boards, lambda board: board.data.features > 0).items()
            )
        ]

    @cached_property
    def standings(self) -> list[Standings]:
        """For each kind of graph apart, since a method's inputs may depend on whether there are features."""
        return [table for pool in self.pools for table in pool.standings]


def sections_of(boards: list[Board]) -> list[Section]:
    """In the plan's order, except that the protocols of one task stay together, the default one first."""
    tasks = []
    for name, family in grouped(boards, lambda board: board.task_info.name).items():
        protocols = grouped(family, lambda board: board.task)
        tasks += [protocols[task] for task in sorted(protocols, key=lambda task: task != name)]
    return [Section(f"task-{number}", own) for number, own in enumerate(tasks, start=1)]
