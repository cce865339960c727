"""Grouped bars by metric, for methods and for datasets."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import sentences, wording
from graphduel.reports.figures import style
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import Axes
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.pools import Pool

MAX_METRICS = 4
MAX_DATASETS = 10


def methods_by_metric(renderer: Renderer, pool: Pool) -> Figure | None:
    ranked = sorted(pool.averaged(pool.boards), key=lambda competitor: -competitor.signed_mean)
    shown = style.first_of_each_family(ranked, most=2)
    metrics = _shared_metrics(shown, pool.boards[0])
    if len(shown) < 2 or not metrics:
        return None
    means, labels = _means(shown, metrics).mean(axis=1).T, list(map(wording.metric_name, metrics))
    names = style.with_inputs([competitor.algorithm for competitor in shown], shown)
    panel = renderer.panel(_draw_bars, means, labels, names, style.shades(shown), False)
    tops = [shown[index].algorithm for index in means.argmax(axis=1)]
    leads = (
        f"{name} leads on {wording.listing(label for label, top in zip(labels, tops, strict=True) if top == name)}"
        for name in dict.fromkeys(tops)
    )
    where = f"{'on' if len(pool.boards) == 1 else 'averaged over'} {sentences.scope(pool.scope())}"
    caption = f"The best of each family, {where}. Here {'; '.join(leads)}."
    return Figure("methods", "Methods by metric", caption, [panel])


def datasets_by_metric(renderer: Renderer, pool: Pool) -> Figure | None:
    boards = pool.boards
    methods = [competitor for competitor in pool.averaged(boards) if competitor.family != "baseline"]
    metrics = _shared_metrics(methods, boards[0])[:3]
    if not (methods and metrics and 1 < len(boards) <= MAX_DATASETS):
        return None
    means, labels = _means(methods, metrics).mean(axis=0), list(map(wording.metric_name, metrics))
    names, first = [board.dataset for board in boards], means[:, 0]
    panel = renderer.panel(_draw_bars, means, names, labels, style.GROUPS[: len(labels)], len(boards) > 3)
    caption = (
        f"The mean of the {wording.count(len(methods), 'method')} ranked on every one of these graphs."
        f" It runs from {wording.number(first.min())} {labels[0]} on {names[first.argmin()]}"
        f" to {wording.number(first.max())} on {names[first.argmax()]}."
    )
    return Figure("datasets", "Datasets by metric", caption, [panel])


def _shared_metrics(competitors: list[Competitor], board: Board) -> list[str]:
    """Those that compare across all the rows, and can share an axis: higher is better, up to one."""
    rows = [row for competitor in competitors for row in competitor.rows]
    unfair = {row.facts.k_chosen_by for row in rows}
    rising = [
        metric for metric, direction in board.metrics.items() if direction == 1 and metric not in unfair
    ]
    shared = [metric for metric in rising if all(metric in row.scores for row in rows)]
    return [metric for metric in shared if all(abs(row.mean(metric)) <= 1 for row in rows)][:MAX_METRICS]


def _means(competitors: list[Competitor], metrics: list[str]) -> Array:
    """Methods × graphs × metrics."""
    return np.array([[list(map(row.mean, metrics)) for row in competitor.rows] for competitor in competitors])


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
