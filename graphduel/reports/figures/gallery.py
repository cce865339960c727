"""Chooses the figures of a report. Their number is capped, however large the run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from graphduel.core.grouping import grouped
from graphduel.reports.figures import (
    bars,
    costs,
    curves,
    embeddings,
    overviews,
    predictions,
    roles,
    style,
    traits,
)
from graphduel.reports.figures.answers import MAX_ROWS, answers_on, best_to_illustrate, illustration_order
from graphduel.reports.figures.renderer import Figure, FigureFactory, NotDrawn, Renderer
from graphduel.reports.report import Report
from graphduel.reports.sweeps import sweeps_among
from graphduel.results.records import Results
from graphduel.verdicts.caveats.data import DOMINANT_ABOVE
from graphduel.verdicts.competitors import comparable_scores
from graphduel.verdicts.rows import timed_alike
from graphduel.verdicts.sections import Section

MAX_SECTIONS = 12
MAX_CURVES = 15
MAX_PUBLISHED = 9
MAX_FRONTS = 3
MAX_RANK_DIAGRAMS = 4
MAX_BOARDS_SEARCHED = 6
ENOUGH_GRAPHS = 5


@dataclass
class Gallery:
    renderer: Renderer
    figures: dict[str, list[Figure]] = field(default_factory=dict)
    """By the anchor of their section."""
    missing: bool = False
    """Whether some were left undrawn to save time."""

    def add(self, anchor: str, factories: Iterable[FigureFactory], most: int | None = None) -> None:
        for factory in islice(factories, most):
            try:
                if figure := factory(self.renderer):
                    self.figures.setdefault(anchor, []).append(figure)
            except NotDrawn:
                self.missing = True

    def shows(self, kind: str) -> bool:
        return any(figure.kind == kind for figures in self.figures.values() for figure in figures)


def gallery_of(report: Report, renderer: Renderer) -> Gallery:
    gallery, results = Gallery(renderer), report.results
    task_sweeps = sweeps_among({typed: (info.name, info.settings) for typed, info in results.tasks.items()})
    later_steps = {typed for sweep in task_sweeps for typed in list(sweep.values)[1:]}
    for section in report.sections[:MAX_SECTIONS]:
        in_full = section.task not in later_steps
        gallery.add(section.anchor, _charts(section) if in_full else [])
        gallery.add(section.anchor, _overviews(section))
        gallery.add(
            section.anchor,
            _answer_figures(section, results, not gallery.shows("training")) if in_full else [],
        )
        gallery.add(section.anchor, _predictions(section, results) if in_full else [])
        gallery.add(section.anchor, _fronts(section), MAX_FRONTS)
    gallery.add("graphs", (partial(traits.gap_against, trend=trend) for trend in report.trends))
    gallery.add("sweeps", curves.over_sweeps(report.sections, task_sweeps), MAX_CURVES)
    fullest = sorted(report.reproductions, key=lambda reproduction: -len(reproduction.matches))
    worth = fullest[:1] + [one for one in fullest[1:] if len(one.matches) > 2]
    plots = (partial(overviews.published_against_measured, reproduction=one) for one in worth)
    gallery.add("published", plots, MAX_PUBLISHED)
    return gallery


def _charts(section: Section) -> Iterator[FigureFactory]:
    if not section.wholes:
        return
    whole = section.wholes[0]
    richest = [pool for pool in section.pools if pool.metric == whole.metric][-1]
    board = max(
        best_to_illustrate(richest.boards), key=lambda board: len(board.rankings[whole.metric].competitors)
    )
    for ranking in board.rankings.values():
        if len(ranking.competitors) > 1 and timed_alike(board.scored):
            yield partial(costs.score_against_time, board=board, ranking=ranking)
    yield partial(bars.methods_by_metric, pool=richest)
    yield partial(bars.datasets_by_metric, pool=whole)


def _overviews(section: Section) -> Iterator[FigureFactory]:
    yield from (partial(overviews.heat_map, pool=whole) for whole in section.wholes[:1])
    # The steps of one generator's sweep are not independent graphs.
    tables = [
        table
        for pool in section.pools
        for table in pool.standings[:1]
        if len({board.data.name for board in table.scope.boards}) >= ENOUGH_GRAPHS and len(table.rows) > 2
    ]
    for table in tables[:MAX_RANK_DIAGRAMS]:
        yield partial(overviews.rank_diagram, table=table)


def _fronts(section: Section) -> Iterator[FigureFactory]:
    for board in best_to_illustrate(section.boards):
        for row in board.scored:
            if any(search.front for search in list(row.searches.values())[:1]):
                yield partial(costs.tuning_front, board=board, row=row)


def _predictions(section: Section, results: Results) -> Iterator[FigureFactory]:
    """On a board with times, directions or the most uneven classes, since a mean score hides most there."""
    boards = [
        board for board in best_to_illustrate(section.boards) if board.ranking and board.ranking.methods
    ]
    board = max(
        boards,
        key=lambda board: (
            board.data.timed,
            board.data.directed,
            max(board.facts.majority_share, DOMINANT_ABOVE),
        ),
        default=None,
    )
    if board and board.ranking:
        scores = comparable_scores(board.ranking.methods)
        shown = style.first_of_each_family(sorted(scores, key=lambda one: -scores[one]), most=2)
        leaders = {one: results.answer_arrays(one.row.runs[0]) for one in shown}
        for figure in (
            predictions.precision_against_recall,
            predictions.confusion,
            predictions.predicted_against_true,
            predictions.by_part,
        ):
            yield partial(figure, board=board, leaders=leaders)


def _answer_figures(section: Section, results: Results, with_training: bool) -> Iterator[FigureFactory]:
    boards = best_to_illustrate(section.boards)
    answers = (answer for board in boards[:MAX_BOARDS_SEARCHED] for answer in answers_on(board, results))
    if not (first := next(answers, None)):
        return
    if first.arrays.role_sizes is not None:
        for figure in (roles.role_map, roles.connectivity, roles.against_labels, roles.profiles):
            yield partial(figure, answer=first)
        return
    smallest = min(boards, key=lambda board: (not board.data.classes, board.data.nodes))
    if results.graph_arrays(smallest.dataset).edges is not None:
        families = grouped(answers_on(smallest, results), lambda answer: answer.row.family)
        yield partial(embeddings.partitions, answers=[own[0] for _, own in sorted(families.items())])
    projectable = [answer for answer in (first, *islice(answers, MAX_ROWS)) if answer.projectable]
    yield from (partial(embeddings.embedding, answer=answer) for answer in projectable[:1])
    trained = [answer for answer in projectable if with_training and len(answer.epochs) > 1]
    telling = min(trained, key=lambda answer: illustration_order(answer.board, answer.score), default=None)
    for answer in [answer for answer in trained if telling and answer.board is telling.board][:2]:
        yield partial(embeddings.training, answer=answer)
