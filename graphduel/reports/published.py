"""Published figures beside the measured ones."""

from dataclasses import dataclass

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.cells import Cell
from graphduel.reports.duels import Entry
from graphduel.reports.grouping import grouped
from graphduel.reports.results import Published, Results, TaskInfo
from graphduel.reports.statistics import Estimate, estimate

CLOSE = 0.03


@dataclass(frozen=True)
class Match:
    figure: Published
    task: TaskInfo
    entry: Entry

    @property
    def cell(self) -> Cell:
        return self.entry.cells[0]

    @property
    def where(self) -> str:
        graphs = len(self.entry.cells)
        return self.figure.dataset if graphs == 1 else f"the mean of {graphs} graphs"

    @property
    def measured(self) -> Estimate:
        return estimate(self.entry.merits.values())

    @property
    def difference(self) -> float:
        return self.measured.mean - self.figure.value


@dataclass(frozen=True)
class Reproduction:
    """The published figures for one metric of one task, the largest differences first."""

    task: str
    metric: str
    matches: list[Match]

    @property
    def sources(self) -> str:
        return "; ".join(sorted({match.figure.source for match in self.matches}))

    @property
    def title(self) -> str:
        return f"{self.task}, {wording.metric_name(self.metric)}"

    @property
    def summary(self) -> str:
        higher = sum(match.difference > CLOSE for match in self.matches)
        lower = sum(match.difference < -CLOSE for match in self.matches)
        total = len(self.matches)
        apart = [f"{count} {word} here" for count, word in ((higher, "higher"), (lower, "lower")) if count]
        return ", ".join(
            [f"{total - higher - lower} of {total} within {CLOSE} of the published figure", *apart]
        )


def reproductions(boards: list[Board], results: Results) -> list[Reproduction]:
    """Times and counts are left to the boards: they come from other machines, or have no better and worse."""
    rows = {(board.task, board.dataset, cell.algorithm): cell for board in boards for cell in board.scored}
    matches = []
    for figure in results.published:
        # A figure for "a+b" is the mean over those datasets.
        datasets = [figure.dataset] if figure.dataset in results.datasets else figure.dataset.split("+")
        found = (rows.get((figure.task, dataset, figure.algorithm)) for dataset in datasets)
        cells = [cell for cell in found if cell and figure.metric in cell.scores]
        if len(cells) == len(datasets) and results.tasks[figure.task].metrics.get(figure.metric):
            matches.append(Match(figure, results.tasks[figure.task], Entry(cells, figure.metric, 1)))
    measured = (match for match in matches if match.entry.merits)
    kinds = grouped(measured, lambda match: (match.task.name, match.figure.metric))
    return [
        Reproduction(*key, sorted(own, key=lambda match: -abs(match.difference)))
        for key, own in kinds.items()
    ]
