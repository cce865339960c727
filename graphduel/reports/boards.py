"""One task on one dataset: its rows, their ranks and its verdicts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from graphduel.reports import wording
from graphduel.reports.cells import Cell, Inputs
from graphduel.reports.duels import Duel, Entry, Gain, best, by_inputs, duel, preference
from graphduel.reports.grouping import grouped
from graphduel.reports.results import DatasetInfo, Results, TaskInfo
from graphduel.reports.statistics import shared_ranks


@dataclass(frozen=True, eq=False)
class Ranking:
    """A board under one of the metrics that rank it."""

    metric: str
    entries: list[Entry]

    @cached_property
    def groups(self) -> dict[Inputs, list[Entry]]:
        return by_inputs(self.entries)

    @cached_property
    def ranks(self) -> dict[Cell, int]:
        return {
            entry.cells[0]: rank
            for group in self.groups.values()
            for entry, rank in zip(group, shared_ranks([entry.merits for entry in group]), strict=True)
        }

    @cached_property
    def shown_ranks(self) -> dict[Cell, str]:
        """`1=` is shared. `7 (1=)` is seventh by mean, below a beaten row, yet too noisy to tell from the leader."""
        shown = {}
        for group in self.groups.values():
            cells = [entry.cells[0] for entry in sorted(group, key=lambda entry: -entry.merit)]
            sharing, beaten = Counter(self.ranks[cell] for cell in cells), False
            for place, cell in enumerate(cells, start=1):
                rank = self.ranks[cell]
                shown[cell] = (
                    f"{place} (1=)" if beaten and rank == 1 else f"{rank}{'=' * (sharing[rank] > 1)}"
                )
                beaten |= rank > 1
        return shown

    @cached_property
    def leaders(self) -> dict[Inputs, Entry]:
        return {inputs: best(group) for inputs, group in self.groups.items()}

    @cached_property
    def duels(self) -> dict[Inputs, Duel]:
        """Like against like, the group that speaks for the board first."""
        fought = {inputs: duel(self.groups[inputs]) for inputs in sorted(self.groups, key=preference)}
        return {inputs: result for inputs, result in fought.items() if result}

    @cached_property
    def overall(self) -> Duel | None:
        """The best of each family, whatever they were given."""
        return duel(self.entries)

    @property
    def main(self) -> Duel | None:
        return next(iter(self.duels.values()), None) or self.overall

    @property
    def verdicts(self) -> list[Duel]:
        """Every like-for-like duel, then the overall one if it is across unequal inputs."""
        return [*self.duels.values(), *([self.overall] if self.overall and self.overall.unequal else [])]

    @cached_property
    def bought(self) -> dict[Inputs, Gain]:
        """For each group, its best against the best of the fullest group that was given less."""
        methods = by_inputs([entry for entry in self.entries if entry.family != "baseline"])
        gains = {}
        for inputs, group in methods.items():
            poorer = [other for other in methods if other != inputs and not other.beyond(inputs)]
            if poorer:
                gains[inputs] = Gain.between(group, methods[max(poorer)])
        return gains


@dataclass(frozen=True, eq=False)
class Board:
    anchor: str
    task: str
    dataset: str
    task_info: TaskInfo
    data: DatasetInfo
    cells: list[Cell]

    def __str__(self) -> str:
        return f"{self.task} on {self.dataset}"

    @cached_property
    def scored(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.ok]

    @cached_property
    def metrics(self) -> dict[str, int]:
        """Those that some row has, with their directions: first the ones that rank the board."""
        present = dict.fromkeys(metric for cell in self.scored for metric in cell.scores)
        ordered = [*self.ranked_by, *self.task_info.metrics, *present]
        return {metric: self.task_info.metrics.get(metric, 0) for metric in ordered if metric in present}

    @cached_property
    def ranked_by(self) -> list[str]:
        stated = (metric for cell in self.scored for names in cell.facts("ranked_by") for metric in names)
        return list(dict.fromkeys(stated))

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        return {metric: Ranking(metric, self.entries(metric)) for metric in self.ranked_by}

    @property
    def ranking(self) -> Ranking | None:
        """The ranking that orders the rows."""
        return next(iter(self.rankings.values()), None)

    def rank(self, cell: Cell) -> str:
        return self.ranking.shown_ranks.get(cell, "–") if self.ranking else "–"

    @property
    def duels(self) -> list[Duel]:
        """The main verdict under each metric that ranks the board."""
        return [ranking.main for ranking in self.rankings.values() if ranking.main]

    def entries(self, metric: str) -> list[Entry]:
        direction = self.task_info.metrics.get(metric) or 1
        return [Entry([cell], metric, direction) for cell in self.cells if cell.competes_on(metric)]

    @cached_property
    def best_first(self) -> list[Cell]:
        """The rows with scores: the ranked from best to worst, then the others."""
        merits = {entry.cells[0]: entry.merit for entry in self.ranking.entries} if self.ranking else {}
        return sorted(self.scored, key=lambda cell: (cell not in merits, -merits.get(cell, 0)))

    @cached_property
    def rows(self) -> dict[Inputs, list[Cell]]:
        return dict(sorted(grouped(self.best_first, lambda cell: cell.inputs).items()))

    @property
    def unscored(self) -> list[Cell]:
        """The rows with no score: failures, then skips."""
        return sorted(
            (cell for cell in self.cells if not cell.ok), key=lambda cell: cell.unranked == "skipped"
        )

    def fact(self, name: str) -> float:
        """A fact about the split, which all rows share."""
        return max((cell.fact(name) for cell in self.scored), default=0.0)

    @property
    def no_verdict(self) -> str:
        """Why there is no duel on this board."""
        if not self.scored:
            return (
                "Skipped" if all(cell.unranked == "skipped" for cell in self.cells) else "No run gave a score"
            )
        if not self.ranking:
            return "Scores only: no metric here can rank methods"
        if not self.ranking.entries:
            return "No row can be ranked"
        present = {entry.family for entry in self.ranking.entries}
        return f"No {' or '.join(f for f in ('classical', 'neural') if f not in present)} method is ranked"

    @property
    def size(self) -> str:
        data = self.data
        parts = [wording.count(data.nodes, "node"), wording.count(data.edges, "edge")]
        parts += [f"{data.classes:,} classes"] * (data.classes > 1)
        parts += [wording.count(data.features, "feature")] * bool(data.features)
        return ", ".join(parts)


def where(boards: Iterable[Board]) -> str:
    """Several boards in a few words: `link on cora and citeseer`, `6 boards of cora and citeseer`."""
    tasks = grouped(dict.fromkeys(boards), lambda board: board.task)
    datasets = [board.dataset for own in tasks.values() for board in own]
    subject = f"{next(iter(tasks))} on" if len(tasks) == 1 else f"{len(datasets):,} boards of"
    return f"{subject} {wording.listing(datasets)}"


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
        cells = [
            Cell(
                f"row-{number}-{row}", own, results.algorithms[name], published.get((task, dataset, name), {})
            )
            for row, (name, own) in enumerate(grouped(runs, lambda run: run.algorithm).items(), start=1)
        ]
        boards.append(
            Board(f"board-{number}", task, dataset, results.tasks[task], results.datasets[dataset], cells)
        )
    return boards
