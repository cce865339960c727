"""Names for the points of a scatter plot."""

from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports.figures import style
from graphduel.reports.figures.style import Axes

SIDES = [(-3, 2), (0, 4), (3, 2), (5, 0), (-5, 0), (0, -5), (3, -4), (-3, -4)]
LINE_INCHES = 0.14


def name_in_margin(ax: Axes, points: Array, names: list[str], colours: list[str]) -> None:
    """Every name stands to the right of the plot, as near its point's height as there is room, with a line to it."""
    from scipy.optimize import isotonic_regression

    low, high = ax.get_ylim()
    order = np.lexsort([points[:, 0], points[:, 1]])
    step = min(1 / len(names), LINE_INCHES / (ax.figure.bbox.height / ax.figure.dpi - 1))
    steps = step * np.arange(len(names))
    # The nearest heights that keep their order and stay a line apart.
    heights = (
        isotonic_regression((points[order, 1] - low) / (high - low) - steps).x.clip(0, 1 - steps[-1]) + steps
    )
    for at, height in zip(order, heights, strict=True):
        line = {"arrowstyle": "-", "color": colours[at], "alpha": 0.35, "linewidth": 0.5, "relpos": (0, 0.5)}
        look: dict[str, Any] = {
            "color": colours[at],
            "fontsize": style.SMALL,
            "va": "center",
            "arrowprops": line,
        }
        ax.annotate(names[at], points[at], (1.06, height), textcoords="axes fraction", **look)


def name_points(ax: Axes, points: Array, names: dict[int, str]) -> None:
    """Name the points in order, each on its first free side. A name with no room is left out."""
    from matplotlib.transforms import Bbox

    ax.figure.canvas.figure.draw_without_rendering()  # the layout settles where the points lie
    taken = [Bbox([spot - 4, spot + 4]) for spot in ax.transData.transform(points)]
    look: dict[str, Any] = {"textcoords": "offset points", "fontsize": style.SMALL, "in_layout": False}
    for index, name in names.items():
        for dx, dy in SIDES:
            across, up = ("center", "left", "right")[np.sign(dx)], ("center", "bottom", "top")[np.sign(dy)]
            label = ax.annotate(name, points[index], (dx, dy), ha=across, va=up, **look)
            box = label.get_window_extent()
            inside = ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1
            if inside and not box.count_overlaps(taken[:index] + taken[index + 1 :]):
                taken.append(box)
                break
            label.remove()
