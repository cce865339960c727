"""Scores along an axis: a swept setting, or the published figure."""

from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.duels import Entry
from graphduel.reports.figures.studio import Figure, Studio
from graphduel.reports.figures.style import FAMILY, MARKERS, MUTED, Axes, legend, shades
from graphduel.reports.grouping import grouped
from graphduel.reports.published import CLOSE, Reproduction
from graphduel.reports.statistics import estimate

LINES_A_FAMILY = 3


@dataclass(frozen=True)
class Point:
    line: str
    x: float
    entry: Entry


def curves(studio: Studio, points: list[Point], setting: str, title: str) -> Figure | None:
    lines = [line for line in grouped(points, lambda point: point.line).values() if len(line) > 1]
    if not lines:
        return None
    lines.sort(key=lambda line: (-len(line), -sum(point.entry.merit for point in line)))
    families = grouped(lines, lambda line: line[0].entry.family)
    shown = [
        line
        for family in FAMILY
        for line in families.get(family, [])[: 1 if family == "baseline" else LINES_A_FAMILY]
    ]
    unequal = len({line[0].entry.inputs for line in shown}) > 1
    metric = wording.metric_name(points[0].entry.metric)
    panel = studio.panel(
        _draw_curves,
        [np.array([_with_error(point) for point in line]) for line in shown],
        [line[0].line + f" ({line[0].entry.inputs})" * unequal for line in shown],
        shades(line[0].entry.family for line in shown),
        setting,
        metric,
        height=3.3,
    )
    steps = grouped((point for line in shown for point in line), lambda point: point.x)
    first, last = (max(steps[end(steps)], key=lambda point: point.entry.merit) for end in (min, max))
    ends = [
        f"{point.line} with {wording.number(point.entry.mean)} at {setting}={point.x:g}"
        for point in (first, last)
    ]
    caption = f"Bars are 95% intervals over seeds. The best is {ends[0]}, and {ends[1]}."
    caption += f" The best {len(shown)} of {len(lines)} methods are drawn." * (len(shown) < len(lines))
    return Figure("sweep", f"{metric} against {setting}: {title}", caption, [panel])


def _with_error(point: Point) -> list[float]:
    return [point.x, point.entry.mean, estimate(point.entry.merits.values()).half_width or 0.0]


def _draw_curves(
    ax: Axes, lines: list[Array], names: list[str], colours: list[str], setting: str, metric: str
) -> None:
    import seaborn as sns

    for line, colour, marker in zip(lines, colours, MARKERS, strict=False):
        x, y, error = line.T
        sns.lineplot(
            x=x,
            y=y,
            estimator=None,
            color=colour,
            marker=marker,
            markersize=4,
            markeredgewidth=0,
            linewidth=1.3,
            ax=ax,
        )
    # A wide interval from a few seeds must not flatten the curves.
    ax.margins(y=0.12)
    ax.set(xlabel=setting, ylabel=metric, ylim=ax.get_ylim())
    for line, colour in zip(lines, colours, strict=True):
        ax.errorbar(*line.T, fmt="none", ecolor=colour, elinewidth=0.8, alpha=0.7)
    steps = np.unique(np.concatenate([line[:, 0] for line in lines]))
    if 0 < steps[0] < steps[-1] / 50:
        ax.set_xscale("log")
        ax.minorticks_off()
    ax.xaxis.set_major_formatter("{x:g}")
    ax.locator_params(axis="y", nbins=6)
    legend(ax, names, colours, MARKERS)


def published_against_measured(studio: Studio, reproduction: Reproduction) -> Figure:
    matches, metric = reproduction.matches, wording.metric_name(reproduction.metric)
    pairs = np.array([[match.figure.value, match.measured.mean] for match in matches])
    panel = studio.panel(_draw_published, pairs, [match.cell.family for match in matches], metric, height=3.3)
    far = matches[0]
    caption = (
        f"A point on the line reproduces its figure; {reproduction.summary}. The furthest is {far.cell.algorithm} on"
        f" {far.where}: {wording.number(far.measured.mean)} against {wording.number(far.figure.value)}."
    )
    return Figure("published", f"Published against measured: {reproduction.title}", caption, [panel])


def _draw_published(ax: Axes, pairs: Array, families: list[str], metric: str) -> None:
    import seaborn as sns

    ends = np.array([pairs.min() - 2 * CLOSE, pairs.max() + 2 * CLOSE])
    ax.fill_between(ends, ends - CLOSE, ends + CLOSE, color=MUTED, alpha=0.12, linewidth=0)
    ax.plot(ends, ends, color=MUTED, linewidth=0.8, zorder=1)
    size = 28 if len(pairs) < 50 else 12
    sns.scatterplot(
        x=pairs[:, 0],
        y=pairs[:, 1],
        hue=families,
        palette=FAMILY,
        linewidth=0,
        s=size,
        alpha=0.8,
        legend=False,
        ax=ax,
    )
    ax.set(xlabel=f"published {metric}", ylabel=f"measured {metric}", xlim=ends, ylim=ends)
    present = [family for family in FAMILY if family in families]
    legend(ax, present, [FAMILY[family] for family in present], "o" * len(present))
