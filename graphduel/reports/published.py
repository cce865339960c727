"""Published figures beside the measured ones."""

from dataclasses import dataclass

from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.results.records import Published, Results, TaskInfo
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.rows import Row
from graphduel.verdicts.statistics import Estimate, estimate

CLOSE = 0.03


@dataclass(frozen=True)
class Match:
    figure: Published
    task: TaskInfo
    competitor: Competitor

    @property
    def row(self) -> Row:
        return self.competitor.row

    @property
    def where(self) -> str:
        graphs = len(self.competitor.rows)
        return self.figure.dataset if graphs == 1 else f"the mean of {graphs} graphs"

    @property
    def measured(self) -> Estimate:
        return estimate(self.competitor.signed_scores.values())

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
    by_names = {(board.task, board.dataset, row.algorithm): row for board in boards for row in board.scored}
    matches = []
    for figure in results.published:
        # A figure for "a+b" is the mean over those datasets.
        datasets = [figure.dataset] if figure.dataset in results.datasets else figure.dataset.split("+")
        found = (by_names.get((figure.task, dataset, figure.algorithm)) for dataset in datasets)
        rows = [row for row in found if row and figure.metric in row.scores]
        if len(rows) == len(datasets) and results.tasks[figure.task].directions.get(figure.metric):
            matches.append(Match(figure, results.tasks[figure.task], Competitor(rows, figure.metric, 1)))
    measured = (match for match in matches if match.competitor.signed_scores)
    kinds = grouped(measured, lambda match: (match.task.name, match.figure.metric))
    return [
        Reproduction(*key, sorted(own, key=lambda match: -abs(match.difference)))
        for key, own in kinds.items()
    ]
