"""Grouped bars by metric, for methods and for datasets."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.duels import Entry
from graphduel.reports.figures import style
from graphduel.reports.figures.studio import Figure, Studio
from graphduel.reports.figures.style import Axes
from graphduel.reports.pools import Pool

MAX_METRICS = 4
MAX_DATASETS = 10


def methods_by_metric(studio: Studio, pool: Pool) -> Figure | None:
    ranked = sorted(pool.averaged(pool.boards), key=lambda entry: -entry.merit)
    shown = style.first_of_each_family(ranked, most=2)
    metrics = _shared_metrics(shown, pool.boards[0])
    if len(shown) < 2 or not metrics:
        return None
    means, labels = _means(shown, metrics).mean(axis=1).T, list(map(wording.metric_name, metrics))
    names = style.with_inputs([entry.algorithm for entry in shown], shown)
    panel = studio.panel(_draw_bars, means, labels, names, style.shades(shown), False)
    tops = [shown[index].algorithm for index in means.argmax(axis=1)]
    leads = (
        f"{name} leads on {wording.listing(label for label, top in zip(labels, tops, strict=True) if top == name)}"
        for name in dict.fromkeys(tops)
    )
    where = f"{'on' if len(pool.boards) == 1 else 'averaged over'} {pool.describe(pool.boards)}"
    caption = f"The best of each family, {where}. Here {'; '.join(leads)}."
    return Figure("methods", "Methods by metric", caption, [panel])


def datasets_by_metric(studio: Studio, pool: Pool) -> Figure | None:
    boards = pool.boards
    methods = [entry for entry in pool.averaged(boards) if entry.family != "baseline"]
    metrics = _shared_metrics(methods, boards[0])[:3]
    if not (methods and metrics and 1 < len(boards) <= MAX_DATASETS):
        return None
    means, labels = _means(methods, metrics).mean(axis=0), list(map(wording.metric_name, metrics))
    names, first = [board.dataset for board in boards], means[:, 0]
    panel = studio.panel(_draw_bars, means, names, labels, style.GROUPS[: len(labels)], len(boards) > 3)
    caption = (
        f"The mean of the {wording.count(len(methods), 'method')} ranked on every one of these graphs."
        f" It runs from {wording.number(first.min())} {labels[0]} on {names[first.argmin()]}"
        f" to {wording.number(first.max())} on {names[first.argmax()]}."
    )
    return Figure("datasets", "Datasets by metric", caption, [panel])


def _shared_metrics(entries: list[Entry], board: Board) -> list[str]:
    """Those that compare across all the rows, and can share an axis: higher is better, up to one."""
    cells = [cell for entry in entries for cell in entry.cells]
    unfair = {metric for cell in cells for metric in cell.facts("k_chosen_by")}
    rising = [
        metric for metric, direction in board.metrics.items() if direction == 1 and metric not in unfair
    ]
    shared = [metric for metric in rising if all(metric in cell.scores for cell in cells)]
    return [metric for metric in shared if all(abs(cell.mean(metric)) <= 1 for cell in cells)][:MAX_METRICS]


def _means(entries: list[Entry], metrics: list[str]) -> Array:
    """Methods × graphs × metrics."""
    return np.array([[list(map(cell.mean, metrics)) for cell in entry.cells] for entry in entries])


def _draw_bars(
    ax: Axes, values: Array, groups: list[str], bars: list[str], colours: list[str], flat: bool
) -> None:
    import seaborn as sns

    group, bar = np.indices(values.shape).reshape(2, -1)
    x, y, orient = (values.ravel(), group, "y") if flat else (group, values.ravel(), "x")
    look = {"palette": colours, "saturation": 1, "width": 0.7, "gap": 0.1}
    sns.barplot(x=x, y=y, hue=bar, orient=orient, errorbar=None, legend=False, ax=ax, **look)
    axis = ax.yaxis if flat else ax.xaxis
    axis.set_ticks(range(len(groups)), [style.wrapped(name, 16) for name in groups], color=style.INK)
    axis.grid(False)
    style.legend(ax, bars, colours)
