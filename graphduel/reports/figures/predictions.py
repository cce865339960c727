"""Where the first seed's predictions are right and wrong: for classes, quantities, links and items."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.grouping import grouped
from graphduel.reports import wording
from graphduel.reports.figures import style
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import MUTED, Axes
from graphduel.results.records import AnswerArrays
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor

MAX_CLASSES = 10

Leaders = dict[Competitor, AnswerArrays]
"""The best first."""


def precision_against_recall(renderer: Renderer, board: Board, leaders: Leaders) -> Figure | None:
    curves = {one: arrays.precision for one, arrays in leaders.items() if arrays.precision is not None}
    if not curves:
        return None
    sizes = np.asarray(leaders[next(iter(curves))].class_sizes)
    rarest = int(np.where(sizes, sizes, sizes.sum()).argmin())
    share, shown = sizes[rarest] / sizes.sum(), list(curves)
    names = style.with_inputs([one.algorithm for one in shown], shown)
    panel = renderer.panel(_draw_curves, np.array(list(curves.values())), share, names, style.shades(shown))
    caption = (
        f"For the rarest class, {_class_names(board)[rarest]}. Recall is the share of its nodes that are found, and"
        f" precision the share of the flagged nodes that belong to it. Guessing gives the dashed line,"
        f" {wording.percent(share)}."
    )
    return Figure("precision", f"Precision against recall on {board.dataset}", caption, [panel])


def _draw_curves(ax: Axes, curves: Array, share: float, names: list[str], colours: list[str]) -> None:
    recall = np.linspace(0, 1, curves.shape[1] + 1)[1:]
    for curve, colour in zip(curves, colours, strict=True):
        ax.step(recall, curve, color=colour, linewidth=1.3)
    ax.axhline(share, color=MUTED, linewidth=0.8, linestyle="--")
    ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.03))
    style.legend(ax, names, colours)


def confusion(renderer: Renderer, board: Board, leaders: Leaders) -> Figure | None:
    top, arrays = next(iter(leaders.items()))
    if arrays.confusion is None:
        return None
    sizes, names = np.asarray(arrays.class_sizes), _class_names(board)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_CLASSES])
    counts = arrays.confusion[np.ix_(shown, shown)]
    panel = renderer.panel(
        _draw_confusion, counts, sizes[shown], [style.wrapped(names[at], 14) for at in shown]
    )
    caption = (
        "The number of test nodes of each true class, by the class that they were given. Shading is by row."
    )
    caption += (
        f" These are the {len(shown)} largest of {len(sizes)} classes." if len(shown) < len(sizes) else ""
    )
    return Figure("confusion", f"Confusion matrix of {top.algorithm} on {board.dataset}", caption, [panel])


def _draw_confusion(ax: Axes, counts: Array, sizes: Array, names: list[str]) -> None:
    texts = [[f"{count:,}" for count in row] for row in counts]
    style.heat(ax, counts / sizes.clip(min=1)[:, None], texts, names, names)
    ax.set(xlabel="predicted class", ylabel="true class")


def predicted_against_true(renderer: Renderer, board: Board, leaders: Leaders) -> Figure | None:
    pairs = {one: arrays.quantities for one, arrays in leaders.items() if arrays.quantities is not None}
    if not pairs:
        return None
    best = {one.family: one for one in reversed(pairs)}
    scale = "logarithm" if board.facts.log_unit else "value"
    ends = np.quantile(next(iter(pairs.values()))[:, 0], [0, 1])
    panels = [
        renderer.panel(_draw_pairs, pairs[one], ends, one.family, style.wrapped(one.algorithm), scale)
        for _, one in sorted(best.items())
    ]
    caption = "Each point is a test node, under the best method of each family. A point on the line is exactly right."
    return Figure("predictions", f"Predicted against true on {board.dataset}", caption, panels)


def _draw_pairs(ax: Axes, pairs: Array, ends: Array, family: str, name: str, scale: str) -> None:
    ax.plot(ends, ends, color=MUTED, linewidth=0.8, zorder=1)
    style.dots(ax, pairs, [family] * len(pairs), s=8, alpha=0.5)
    ax.set(xlabel=f"true {scale}", ylabel=f"predicted by {name}")


def by_part(renderer: Renderer, board: Board, leaders: Leaders) -> Figure | None:
    """The score on each part of the test set, however the task divides it."""
    shown = [one for one, arrays in leaders.items() if arrays.breakdown]
    if not shown:
        return None
    names, panels = style.with_inputs([one.algorithm for one in shown], shown), []
    divisions = grouped(leaders[shown[0]].breakdown, lambda key: tuple(key.split("|")[:2]))
    for (metric, division), keys in divisions.items():
        scores = np.array([[leaders[one].breakdown.get(key, np.nan) for key in keys] for one in shown])
        parts, labels = [key.split("|")[2] for key in keys], (division, wording.metric_name(metric))
        panels.append(renderer.panel(_draw_parts, scores, parts, labels, names, style.shades(shown)))
    what = wording.listing(division for _, division in divisions)
    caption = (
        f"The first seed's test set, divided by the {what}. A method may lead on one part and not on another."
    )
    return Figure("parts", f"Scores by {what} on {board.dataset}", caption, panels)


def _draw_parts(
    ax: Axes, scores: Array, parts: list[str], labels: tuple[str, str], names: list[str], colours: list[str]
) -> None:
    for own, colour, marker in zip(scores, colours, style.MARKERS, strict=False):
        ax.plot(own, color=colour, marker=marker, markersize=4, linewidth=1.3)
    ax.set_xticks(range(len(parts)), parts)
    ax.set(xlabel=labels[0], ylabel=labels[1], xlim=(-0.3, len(parts) - 0.7))
    style.legend(ax, names, colours, style.MARKERS)


def _class_names(board: Board) -> list[str]:
    return board.data.class_names or list(map(str, range(board.data.classes)))
