"""Chooses the figures of a report. Their number is capped, however large the run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from graphduel.reports.cells import timed_alike
from graphduel.reports.figures import bars, costs, curves, overviews, portraits, roles
from graphduel.reports.figures.answers import MAX_ROWS, answers_on, dullness, most_telling
from graphduel.reports.figures.studio import Commission, Figure, NotDrawn, Studio
from graphduel.reports.grouping import grouped
from graphduel.reports.report import Report
from graphduel.reports.results import Results
from graphduel.reports.sections import Section
from graphduel.reports.sweeps import sweeps_among
from graphduel.reports.tuning import tunings

MAX_SECTIONS = 12
MAX_CURVES = 15
MAX_PUBLISHED = 9
MAX_FRONTS = 3
MAX_RANK_DIAGRAMS = 2
MAX_BOARDS_SEARCHED = 6
ENOUGH_GRAPHS = 5


@dataclass
class Gallery:
    studio: Studio
    figures: dict[str, list[Figure]] = field(default_factory=dict)
    """By the anchor of their section."""
    missing: bool = False
    """Whether some were left undrawn to save time."""

    def hang(self, anchor: str, commissions: Iterable[Commission], most: int | None = None) -> None:
        for commission in islice(commissions, most):
            try:
                if figure := commission(self.studio):
                    self.figures.setdefault(anchor, []).append(figure)
            except NotDrawn:
                self.missing = True

    def shows(self, kind: str) -> bool:
        return any(figure.kind == kind for figures in self.figures.values() for figure in figures)


def gallery_of(report: Report, studio: Studio) -> Gallery:
    gallery, results = Gallery(studio), report.results
    task_sweeps = sweeps_among({typed: (info.name, info.settings) for typed, info in results.tasks.items()})
    later_steps = {typed for sweep in task_sweeps for typed in list(sweep.values)[1:]}
    for section in report.sections[:MAX_SECTIONS]:
        in_full = section.task not in later_steps
        gallery.hang(section.anchor, _charts(section) if in_full else [])
        gallery.hang(section.anchor, _overviews(section))
        gallery.hang(
            section.anchor, _portraits(section, results, not gallery.shows("training")) if in_full else []
        )
        gallery.hang(section.anchor, _fronts(section), MAX_FRONTS)
    gallery.hang("sweeps", curves.over_sweeps(report.sections, task_sweeps), MAX_CURVES)
    fullest = sorted(report.reproductions, key=lambda reproduction: -len(reproduction.matches))
    worth = fullest[:1] + [one for one in fullest[1:] if len(one.matches) > 2]
    plots = (partial(overviews.published_against_measured, reproduction=one) for one in worth)
    gallery.hang("published", plots, MAX_PUBLISHED)
    return gallery


def _charts(section: Section) -> Iterator[Commission]:
    if not section.wholes:
        return
    whole = section.wholes[0]
    richest = [pool for pool in section.pools if pool.metric == whole.metric][-1]
    board = max(most_telling(richest.boards), key=lambda board: len(board.rankings[whole.metric].entries))
    for ranking in board.rankings.values():
        if len(ranking.entries) > 1 and timed_alike(board.scored):
            yield partial(costs.score_against_time, board=board, ranking=ranking)
    yield partial(bars.methods_by_metric, pool=richest)
    yield partial(bars.datasets_by_metric, pool=whole)


def _overviews(section: Section) -> Iterator[Commission]:
    yield from (partial(overviews.heat_map, pool=whole) for whole in section.wholes[:1])
    # The steps of one generator's sweep are not independent graphs.
    tables = [
        table
        for table in section.standings
        if len({board.data.name for board in table.boards}) >= ENOUGH_GRAPHS and len(table.rows) > 2
    ]
    for table in sorted(tables, key=lambda table: -len(table.boards))[:MAX_RANK_DIAGRAMS]:
        yield partial(overviews.rank_diagram, table=table)


def _fronts(section: Section) -> Iterator[Commission]:
    for board in most_telling(section.boards):
        for tuning in tunings(board.scored):
            if tuning.first.get("front") and len(tuning.first["objectives"]) > 1:
                yield partial(costs.tuning_front, board=board, tuning=tuning)


def _portraits(section: Section, results: Results, with_training: bool) -> Iterator[Commission]:
    boards = most_telling(section.boards)
    answers = (answer for board in boards[:MAX_BOARDS_SEARCHED] for answer in answers_on(board, results))
    if not (first := next(answers, None)):
        return
    if "role_sizes" in first.arrays:
        for figure in (roles.role_map, roles.connectivity, roles.against_labels, roles.profiles):
            yield partial(figure, answer=first)
        return
    smallest = min(boards, key=lambda board: (not board.data.classes, board.data.nodes))
    if "edges" in results.dataset_arrays(smallest.dataset):
        families = grouped(answers_on(smallest, results), lambda answer: answer.cell.family)
        yield partial(portraits.partitions, answers=[own[0] for _, own in sorted(families.items())])
    projectable = [answer for answer in (first, *islice(answers, MAX_ROWS)) if answer.projectable]
    yield from (partial(portraits.embedding, answer=answer) for answer in projectable[:1])
    trained = [answer for answer in projectable if with_training and len(answer.epochs) > 1]
    telling = min(trained, key=lambda answer: dullness(answer.board, answer.score), default=None)
    for answer in [answer for answer in trained if telling and answer.board is telling.board][:2]:
        yield partial(portraits.training, answer=answer)
