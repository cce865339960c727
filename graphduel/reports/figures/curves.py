"""Scores along a swept setting of a dataset, a task or an algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.reports.figures import style
from graphduel.reports.figures.answers import best_to_illustrate
from graphduel.reports.figures.renderer import Figure, FigureFactory, Renderer
from graphduel.reports.figures.style import Axes
from graphduel.reports.sweeps import Sweep, sweeps_among
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.sections import Section
from graphduel.verdicts.statistics import estimate

LINES_A_FAMILY = 3


@dataclass(frozen=True)
class Point:
    line: str
    x: float
    competitor: Competitor


def over_sweeps(sections: list[Section], task_sweeps: list[Sweep]) -> Iterator[FigureFactory]:
    ranked = {
        section.task: {one.dataset: one for one in section.boards if one.ranking} for section in sections
    }
    for task, boards in ranked.items():
        yield from _over_datasets(task, boards)
    for sweep in task_sweeps:
        yield from _over_tasks(sweep, {x: ranked[task] for task, x in sweep.values.items() if task in ranked})
    for boards in ranked.values():
        for board in boards.values():
            yield from _over_algorithms(board)


def _over_datasets(task: str, boards: dict[str, Board]) -> Iterator[FigureFactory]:
    for sweep in sweeps_among({typed: (one.data.name, one.data.settings) for typed, one in boards.items()}):
        points = _points({x: [boards[typed]] for typed, x in sweep.values.items()})
        yield partial(_curves, points=points, setting=sweep.setting, where=f"{task} on {sweep.label}")


def _over_tasks(sweep: Sweep, steps: dict[float, dict[str, Board]]) -> Iterator[FigureFactory]:
    """The mean over the graphs that every step has, and two of those on their own."""
    first = best_to_illustrate(list(next(iter(steps.values()), {}).values()))
    common = [board.dataset for board in first if all(board.dataset in boards for boards in steps.values())]
    choices = {f"{len(common)} graphs, averaged": common} if len(common) > 1 else {}
    for graphs, names in (choices | {name: [name] for name in common[:2]}).items():
        points = _points({x: [boards[name] for name in names] for x, boards in steps.items()})
        yield partial(_curves, points=points, setting=sweep.setting, where=f"{sweep.label} on {graphs}")


def _over_algorithms(board: Board) -> Iterator[FigureFactory]:
    competitors = {
        competitor.algorithm: competitor for competitor in board.rankings[board.ranked_by[0]].competitors
    }
    rows = (competitor.row for competitor in competitors.values())
    sweeps = sweeps_among({row.algorithm: (row.info.name, row.runs[0].settings) for row in rows})
    for setting, own in grouped(sweeps, lambda sweep: sweep.setting).items():
        points = [
            Point(sweep.label, x, competitors[typed]) for sweep in own for typed, x in sweep.values.items()
        ]
        yield partial(_curves, points=points, setting=setting, where=str(board))


def _points(steps: dict[float, list[Board]]) -> list[Point]:
    """At each step, the methods that are ranked on all of its boards."""
    metric = next(iter(steps.values()))[0].ranked_by[0]
    return [
        Point(competitor.algorithm, x, competitor)
        for x, boards in steps.items()
        if all(metric in board.rankings for board in boards)
        for competitor in Pool(metric, boards).averaged(boards)
    ]


def _curves(renderer: Renderer, points: list[Point], setting: str, where: str) -> Figure | None:
    lines = [line for line in grouped(points, lambda point: point.line).values() if len(line) > 1]
    if not lines:
        return None
    lines.sort(key=lambda line: (-len(line), -sum(point.competitor.signed_mean for point in line)))
    by_start = {line[0].competitor: line for line in lines}
    starts = style.first_of_each_family(list(by_start), LINES_A_FAMILY)
    # By name, so that a method keeps its shade from panel to panel.
    starts.sort(key=lambda competitor: (list(style.FAMILY).index(competitor.family), competitor.algorithm))
    shown, metric = [by_start[start] for start in starts], wording.metric_name(starts[0].metric)
    values = [np.array([_with_error(point) for point in line]) for line in shown]
    names = style.with_inputs([line[0].line for line in shown], starts)
    panel = renderer.panel(_draw_curves, values, names, style.shades(starts), (setting, metric))
    steps = grouped((point for line in shown for point in line), lambda point: point.x)
    tops = (max(steps[x], key=lambda point: point.competitor.signed_mean) for x in (min(steps), max(steps)))
    ends = (f"{top.line} ({wording.number(top.competitor.mean)}) at {setting}={top.x:g}" for top in tops)
    caption = f"Bars are 95% intervals over seeds. The best is {' and '.join(ends)}."
    if len(shown) < len(lines):
        caption += f" The best {len(shown)} of {len(lines)} methods are drawn."
    return Figure("sweep", f"By {setting}: {where}", caption, [panel])


def _with_error(point: Point) -> list[float]:
    return [
        point.x,
        point.competitor.mean,
        estimate(point.competitor.signed_scores.values()).half_width or 0.0,
    ]


def _draw_curves(
    ax: Axes, lines: list[Array], names: list[str], colours: list[str], labels: tuple[str, str]
) -> None:
    import seaborn as sns

    look = {"markersize": 4, "markeredgewidth": 0, "linewidth": 1.3}
    for line, colour, marker in zip(lines, colours, style.MARKERS, strict=False):
        sns.lineplot(x=line[:, 0], y=line[:, 1], estimator=None, color=colour, marker=marker, ax=ax, **look)
    # The limits are set first, because a wide interval from a few seeds must not flatten the curves.
    ax.margins(y=0.12)
    ax.set(xlabel=labels[0], ylabel=labels[1], ylim=ax.get_ylim())
    for line, colour in zip(lines, colours, strict=True):
        ax.errorbar(line[:, 0], line[:, 1], line[:, 2], fmt="none", ecolor=colour, elinewidth=0.8, alpha=0.7)
    steps = np.concatenate([line[:, 0] for line in lines])
    if 0 < steps.min() < steps.max() / 50:
        ax.set_xscale("log")
        ax.minorticks_off()
    ax.xaxis.set_major_formatter("{x:g}")
    style.legend(ax, names, colours, style.MARKERS)
