"""One task on one dataset: its rows, their ranks and its verdicts."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from graphduel.core.grouping import grouped
from graphduel.results.records import DatasetInfo, Facts, Metric, Provenance, Results, TaskInfo
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.matchups import ROUNDS, Criteria
from graphduel.verdicts.rankings import Ranking
from graphduel.verdicts.recommendations import eligible, recommend
from graphduel.verdicts.rows import Inputs, Row


@dataclass(frozen=True, eq=False)
class Board:
    anchor: str
    task: str
    dataset: str
    task_info: TaskInfo
    data: DatasetInfo
    rows: list[Row]
    provenance: Provenance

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
        return {metric: self._ranking(metric) for metric in self.ranked_by}

    @property
    def ranking(self) -> Ranking | None:
        """The ranking that orders the rows."""
        return next(iter(self.rankings.values()), None)

    @property
    def duels(self) -> list[Duel]:
        """The main verdict under each metric that ranks the board."""
        return [ranking.main for ranking in self.rankings.values() if ranking.main]

    @property
    def all_duels(self) -> list[Duel]:
        """The main ones first."""
        return self.duels + [duel for ranking in self.rankings.values() for duel in ranking.duels[1:]]

    @cached_property
    def eligible(self) -> list[Ranking]:
        """The rankings of the rows that may be recommended."""
        return [eligible(ranking, self.task_info.recommend_without) for ranking in self.rankings.values()]

    @cached_property
    def recommended(self) -> Row | None:
        return recommend(self.eligible)

    @property
    def needs_no_graph(self) -> bool:
        """Whether the recommended method uses no graph, although some rival did."""
        row = self.recommended
        is_method = row and row.family != "baseline"
        return bool(
            is_method
            and row
            and not row.uses_graph
            and any(one.row.uses_graph for one in self.eligible[0].methods)
        )

    @property
    def has_uneven_seeds(self) -> bool:
        return len({row.seeds for row in self.scored if not row.unranked}) > 1

    @property
    def has_fixed_test_set(self) -> bool:
        """A graph that is drawn anew for each seed has none, however it is split."""
        return not self.data.varies and any(row.first.outcome.jackknife for row in self.scored)

    def _ranking(self, metric: str) -> Ranking:
        declared = next((one for one in self.task_info.metrics if one.name == metric), Metric(metric))
        rows, direction = [row for row in self.rows if row.competes_on(metric)], declared.direction or 1
        scale = _scale(declared, rows)
        criteria = Criteria(self.provenance.margin * scale, len(ROUNDS) if self.provenance.auto_seeds else 1)
        is_fixed = self.has_fixed_test_set
        return Ranking(
            metric, [Competitor([row], metric, direction, scale, is_fixed) for row in rows], criteria
        )

    @cached_property
    def best_first(self) -> list[Row]:
        """The rows with scores: the ranked from best to worst, then the others."""
        ranks, scores = (self.ranking.ranks, self.ranking.scores) if self.ranking else ({}, {})
        return sorted(
            self.scored, key=lambda row: (row not in scores, ranks.get(row) != 1, -scores.get(row, 0))
        )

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


def _scale(metric: Metric, rows: list[Row]) -> float:
    """1 for a metric with a fixed scale. Otherwise the best baseline's score or, with none, the best row's."""
    is_bounded = all(abs(row.mean(metric.name)) <= 1 for row in rows)
    if not rows or (is_bounded if metric.fixed_scale is None else metric.fixed_scale):
        return 1.0
    for among in ([row for row in rows if row.family == "baseline"], rows):
        scores = [(metric.direction or 1) * row.mean(metric.name) for row in among]
        if scale := abs(max(scores, default=0)):
            return scale
    return 1.0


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
            Board(
                f"board-{number}",
                task,
                dataset,
                results.tasks[task],
                results.datasets[dataset],
                rows,
                results.provenance,
            )
        )
    return boards
