"""One task on one dataset: its rows, their ranks and its verdicts."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from graphduel.core.grouping import grouped
from graphduel.results.records import DatasetInfo, Facts, Results, TaskInfo
from graphduel.verdicts.duels import Competitor, Duel, Matchup, best, by_inputs, duel, preference
from graphduel.verdicts.rows import Inputs, Row
from graphduel.verdicts.statistics import shared_ranks


@dataclass(frozen=True, eq=False)
class Ranking:
    """A board under one of the metrics that rank it."""

    metric: str
    competitors: list[Competitor]

    @cached_property
    def groups(self) -> dict[Inputs, list[Competitor]]:
        return by_inputs(self.competitors)

    @cached_property
    def ranks(self) -> dict[Row, int]:
        return {
            competitor.rows[0]: rank
            for group in self.groups.values()
            for competitor, rank in zip(
                group, shared_ranks([competitor.signed_scores for competitor in group]), strict=True
            )
        }

    @cached_property
    def leaders(self) -> dict[Inputs, Competitor]:
        return {inputs: best(group) for inputs, group in self.groups.items()}

    @cached_property
    def duels(self) -> dict[Inputs, Duel]:
        """Like against like, the group that speaks for the board first."""
        duels = {inputs: duel(self.groups[inputs]) for inputs in sorted(self.groups, key=preference)}
        return {inputs: result for inputs, result in duels.items() if result}

    @cached_property
    def overall(self) -> Duel | None:
        """The best of each family, whatever they were given."""
        return duel(self.competitors)

    @property
    def main(self) -> Duel | None:
        return next(iter(self.duels.values()), None) or self.overall

    @property
    def verdicts(self) -> list[Duel]:
        """Every like-for-like duel, then the overall one if it is across unequal inputs."""
        return [*self.duels.values(), *([self.overall] if self.overall and self.overall.unequal else [])]

    @cached_property
    def gains(self) -> dict[Inputs, Matchup]:
        """For each group, its best against the best of the fullest group that was given less."""
        methods = by_inputs(
            [competitor for competitor in self.competitors if competitor.family != "baseline"]
        )
        gains = {}
        for inputs, group in methods.items():
            poorer = [other for other in methods if other != inputs and not other.beyond(inputs)]
            if poorer:
                gains[inputs] = Matchup.between(group, methods[max(poorer)])
        return gains


@dataclass(frozen=True, eq=False)
class Board:
    anchor: str
    task: str
    dataset: str
    task_info: TaskInfo
    data: DatasetInfo
    rows: list[Row]

    def __str__(self) -> str:
        return f"{self.task} on {self.dataset}"

    @cached_property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.ok]

    @cached_property
    def metrics(self) -> dict[str, int]:
        """Those that some row has, with their directions: first the ones that rank the board."""
        present = dict.fromkeys(metric for row in self.scored for metric in row.scores)
        ordered = [*self.ranked_by, *self.task_info.directions, *present]
        return {metric: self.task_info.directions.get(metric, 0) for metric in ordered if metric in present}

    @cached_property
    def ranked_by(self) -> list[str]:
        stated = (metric for row in self.scored for metric in row.first.outcome.ranked_by)
        return list(dict.fromkeys(stated))

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        return {metric: Ranking(metric, self.competitors(metric)) for metric in self.ranked_by}

    @property
    def ranking(self) -> Ranking | None:
        """The ranking that orders the rows."""
        return next(iter(self.rankings.values()), None)

    @property
    def duels(self) -> list[Duel]:
        """The main verdict under each metric that ranks the board."""
        return [ranking.main for ranking in self.rankings.values() if ranking.main]

    def competitors(self, metric: str) -> list[Competitor]:
        direction = self.task_info.directions.get(metric) or 1
        return [Competitor([row], metric, direction) for row in self.rows if row.competes_on(metric)]

    @cached_property
    def best_first(self) -> list[Row]:
        """The rows with scores: the ranked from best to worst, then the others."""
        signed_scores = (
            {competitor.rows[0]: competitor.signed_mean for competitor in self.ranking.competitors}
            if self.ranking
            else {}
        )
        return sorted(self.scored, key=lambda row: (row not in signed_scores, -signed_scores.get(row, 0)))

    @cached_property
    def groups(self) -> dict[Inputs, list[Row]]:
        return dict(sorted(grouped(self.best_first, lambda row: row.inputs).items()))

    @property
    def unscored(self) -> list[Row]:
        """The rows with no score: failures, then skips."""
        return sorted((row for row in self.rows if not row.ok), key=lambda row: row.unranked == "skipped")

    @cached_property
    def facts(self) -> Facts:
        """Of the split, which all rows share."""
        return reduce(or_, (row.facts for row in self.scored), Facts())


def boards_of(results: Results) -> list[Board]:
    published: dict[tuple[str, str, str], dict[str, float]] = {}
    for figure in results.published:
        published.setdefault((figure.task, figure.dataset, figure.algorithm), {})[figure.metric] = (
            figure.value
        )
    boards = []
    for number, ((task, dataset), runs) in enumerate(
        grouped(results.runs, lambda run: (run.task, run.dataset)).items(), start=1
    ):
        rows = [
            Row(
                f"row-{number}-{place}",
                own,
                results.algorithms[name],
                published.get((task, dataset, name), {}),
            )
            for place, (name, own) in enumerate(grouped(runs, lambda run: run.algorithm).items(), start=1)
        ]
        boards.append(
            Board(f"board-{number}", task, dataset, results.tasks[task], results.datasets[dataset], rows)
        )
    return boards
