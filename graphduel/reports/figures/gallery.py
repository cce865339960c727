"""Chooses the figures of a report. Their number is capped, however large the run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from graphduel.reports.boards import Board
from graphduel.reports.cells import Cell
from graphduel.reports.figures import comparisons, costs, curves, portraits, roles
from graphduel.reports.figures.curves import Point
from graphduel.reports.figures.portraits import Answer
from graphduel.reports.figures.studio import Figure, NotDrawn, Studio
from graphduel.reports.grouping import grouped
from graphduel.reports.pools import Pool, Section
from graphduel.reports.report import Report
from graphduel.reports.results import Results
from graphduel.reports.sweeps import Sweep, sweeps_among
from graphduel.reports.tuning import tunings

MAX_SECTIONS = 12
MAX_CURVES = 12
MAX_PUBLISHED = 9
MAX_FRONTS = 3
MAX_RANK_DIAGRAMS = 2
MAX_BOARDS_SEARCHED = 6
MAX_ROWS_SEARCHED = 30
ENOUGH_GRAPHS = 5
SWEEPS, PUBLISHED = "sweeps", "published"

Commission = Callable[[Studio], Figure | None]


@dataclass
class Gallery:
    figures: dict[str, list[Figure]] = field(default_factory=dict)
    """By the anchor of their section."""
    missing: bool = False
    """Whether some were left undrawn to save time."""

    def hang(self, anchor: str, studio: Studio, commissions: Iterable[Commission]) -> None:
        for commission in commissions:
            try:
                if figure := commission(studio):
                    self.figures.setdefault(anchor, []).append(figure)
            except NotDrawn:
                self.missing = True


def gallery_of(report: Report, studio: Studio) -> Gallery:
    gallery, results = Gallery(), report.results
    task_sweeps = sweeps_among({typed: (info.name, info.settings) for typed, info in results.tasks.items()})
    repeats = {typed for sweep in task_sweeps for typed in list(sweep.values)[1:]}
    for section in report.sections[:MAX_SECTIONS]:
        if section.task not in repeats:
            gallery.hang(section.anchor, studio, _charts(section))
        gallery.hang(section.anchor, studio, _overviews(section))
        if section.task not in repeats:
            gallery.hang(section.anchor, studio, _portraits(section, results))
        gallery.hang(section.anchor, studio, islice(_fronts(section), MAX_FRONTS))
    gallery.hang(SWEEPS, studio, islice(_curves(report, task_sweeps), MAX_CURVES))
    fullest = sorted(report.reproductions, key=lambda reproduction: -len(reproduction.matches))[
        :MAX_PUBLISHED
    ]
    plotted = (reproduction for reproduction in report.reproductions if reproduction in fullest)
    gallery.hang(
        PUBLISHED, studio, (partial(curves.published_against_measured, reproduction=one) for one in plotted)
    )
    return gallery


def _widest(section: Section) -> Pool | None:
    """All the boards that the task's leading metric ranks, with features or without."""
    pools = grouped(section.pools, lambda pool: pool.metric)
    metric = max(pools, key=lambda name: sum(len(pool.boards) for pool in pools[name]), default=None)
    return (
        Pool(metric, "", [board for board in section.boards if metric in board.rankings]) if metric else None
    )


def _charts(section: Section) -> Iterator[Commission]:
    if not (everywhere := _widest(section)):
        return
    metric = everywhere.metric
    pool = next(pool for pool in section.pools[::-1] if pool.metric == metric)
    board = max(pool.boards, key=lambda board: (len(board.rankings[metric].entries), board.data.edges))
    for ranking in board.rankings.values():
        if len(ranking.entries) > 1:
            yield partial(costs.score_against_time, board=board, ranking=ranking)
    yield partial(
        comparisons.method_bars,
        entries=pool.averaged(pool.boards),
        board=board,
        scope=pool.describe(pool.boards),
    )
    if len({board.data.name for board in everywhere.boards}) > 1:
        yield partial(
            comparisons.dataset_bars, entries=everywhere.averaged(everywhere.boards), boards=everywhere.boards
        )


def _overviews(section: Section) -> Iterator[Commission]:
    if everywhere := _widest(section):
        yield partial(comparisons.heat_map, boards=everywhere.boards, metric=everywhere.metric)
    # The steps of one generator's sweep are not independent graphs.
    diagrams = [
        partial(comparisons.rank_diagram, table=table, metric=pool.metric)
        for pool in section.pools
        for table in pool.standings
        if len({board.data.name for board in table.boards}) >= ENOUGH_GRAPHS and len(table.rows) > 2
    ]
    yield from sorted(diagrams, key=lambda diagram: -len(diagram.keywords["table"].boards))[
        :MAX_RANK_DIAGRAMS
    ]


def _fronts(section: Section) -> Iterator[Commission]:
    for board in sorted(section.boards, key=lambda board: -board.data.edges):
        for tuning in tunings(board.scored):
            if tuning.first.get("front") and len(tuning.first["objectives"]) > 1:
                yield partial(costs.tuning_front, board=board, tuning=tuning)


def _answers(board: Board, results: Results) -> Iterator[Answer]:
    """The board's stored answers, the best first. They are read from the store only as they are needed."""
    merits = {entry.cells[0]: entry.merit for entry in board.ranking.entries} if board.ranking else {}
    cells: list[Cell] = [cell for cell in board.scored if cell.family != "baseline" and not cell.peeked]
    graph = results.dataset_arrays(board.dataset)
    for cell in sorted(cells, key=lambda cell: (cell not in merits, -merits.get(cell, 0)))[
        :MAX_ROWS_SEARCHED
    ]:
        arrays = results.run_arrays(cell.runs[0])
        if "assignment" in arrays and "sample" in graph:
            yield Answer(board, cell, arrays, graph)


def _best_of_each_family(answers: Iterable[Answer]) -> list[Answer]:
    return [own[0] for _, own in sorted(grouped(answers, lambda answer: answer.cell.family).items())]


def _portraits(section: Section, results: Results) -> Iterator[Commission]:
    """On the most telling boards: ranked, labelled, observed and not generated, and neither tiny nor huge."""

    def appeal(board: Board) -> tuple[bool, bool, bool, int]:
        return not board.ranked_by, not board.data.classes, board.data.varies, abs(board.data.nodes - 2000)

    boards = sorted((board for board in section.boards if board.scored), key=appeal)
    answers = (answer for board in boards[:MAX_BOARDS_SEARCHED] for answer in _answers(board, results))
    if not (first := next(answers, None)):
        return
    if "role_sizes" in first.arrays:
        for figure in (roles.role_map, roles.connectivity, roles.against_labels, roles.profiles):
            yield partial(figure, answer=first)
        return
    smallest = min(
        boards, key=lambda board: (not board.data.classes, board.data.nodes < 20, board.data.nodes)
    )
    drawable = "edges" in results.dataset_arrays(smallest.dataset)
    if drawable and (drawn := _best_of_each_family(_answers(smallest, results))):
        yield partial(portraits.partitions, answers=drawn)
    found = [first, *islice(answers, MAX_ROWS_SEARCHED)]
    if projected := next((answer for answer in found if answer.projectable), None):
        yield partial(portraits.embedding, answer=projected)
    trained = [answer for answer in found if answer.projectable and len(answer.epochs) > 1]
    for answer in trained[:2]:
        if answer.board is trained[0].board:
            yield partial(portraits.training, answer=answer)


def _curves(report: Report, task_sweeps: list[Sweep]) -> Iterator[Commission]:
    for section in report.sections:
        boards = {board.dataset: board for board in section.boards if board.ranking}
        for sweep in sweeps_among(
            {typed: (board.data.name, board.data.settings) for typed, board in boards.items()}
        ):
            steps = [(x, [boards[typed]]) for typed, x in sweep.values.items()]
            yield _curve(steps, sweep.setting, f"{section.task} on {sweep.label}")
    by_task = {
        section.task: {board.dataset: board for board in section.boards if board.ranking}
        for section in report.sections
    }
    for sweep in task_sweeps:
        along = [(x, by_task[typed]) for typed, x in sweep.values.items() if typed in by_task]
        common = [name for name in along[0][1] if all(name in boards for _, boards in along)] if along else []
        for names in [common] * (len(common) > 1) + [[name] for name in common[:2]]:
            where = names[0] if len(names) == 1 else f"{len(names)} graphs, averaged"
            yield _curve(
                [(x, [boards[name] for name in names]) for x, boards in along],
                sweep.setting,
                f"{sweep.label} on {where}",
            )
    for board in report.boards:
        entries = {entry.algorithm: entry for entry in board.ranking.entries} if board.ranking else {}
        named = {
            typed: (entry.cells[0].info.name, entry.cells[0].runs[0].settings)
            for typed, entry in entries.items()
        }
        for setting, sweeps in grouped(sweeps_among(named), lambda sweep: sweep.setting).items():
            points = [
                Point(sweep.label, x, entries[typed]) for sweep in sweeps for typed, x in sweep.values.items()
            ]
            yield partial(curves.curves, points=points, setting=setting, title=str(board))


def _curve(steps: list[tuple[float, list[Board]]], setting: str, title: str) -> Commission:
    """At each step, the methods that are ranked on all of its boards."""
    metric = steps[0][1][0].ranked_by[0]
    points = [
        Point(entry.algorithm, x, entry)
        for x, boards in steps
        if all(metric in board.rankings for board in boards)
        for entry in Pool(metric, "", boards).averaged(boards)
    ]
    return partial(curves.curves, points=points, setting=setting, title=title)
