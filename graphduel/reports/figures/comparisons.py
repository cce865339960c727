"""Methods and datasets side by side: bars, the heat map and the critical-difference diagram."""

import math
from collections.abc import Sequence

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.duels import Entry
from graphduel.reports.figures.studio import Figure, Studio
from graphduel.reports.figures.style import (
    FAMILY,
    GROUPS,
    INK,
    MUTED,
    SMALL,
    WIDTH,
    Axes,
    heat,
    legend,
    shades,
    wrapped,
)
from graphduel.reports.grouping import grouped
from graphduel.reports.pools import Standings
from graphduel.reports.statistics import ALPHA

MAX_METRICS = 4
MAX_DATASETS = 20
MAX_METHODS = 30
MAX_BAR_GROUPS = 8


def best_of_each_family(entries: Sequence[Entry], most: int) -> list[Entry]:
    """That many of each family, and one baseline."""
    families = grouped(sorted(entries, key=lambda entry: -entry.merit), lambda entry: entry.family)
    return [
        entry
        for family in FAMILY
        for entry in families.get(family, [])[: 1 if family == "baseline" else most]
    ]


def method_bars(studio: Studio, entries: list[Entry], board: Board, scope: str) -> Figure | None:
    shown = best_of_each_family(entries, most=2)
    metrics = _shared_metrics(shown, board)
    if len(shown) < 2 or not metrics:
        return None
    means = _means(shown, metrics).mean(axis=1).T
    unequal = len({entry.inputs for entry in shown}) > 1
    names = [entry.algorithm + f" ({entry.inputs})" * unequal for entry in shown]
    labels = [wording.metric_name(metric) for metric in metrics]
    panel = studio.panel(
        _draw_bars, means, labels, names, shades(entry.family for entry in shown), False, height=3.3
    )
    leaders = grouped(range(len(metrics)), lambda index: shown[int(means[index].argmax())].algorithm)
    leads = (f"{name} leads on {wording.listing(labels[i] for i in own)}" for name, own in leaders.items())
    caption = f"The best of each family on {scope}. Here {'; '.join(leads)}."
    return Figure("methods", "Methods by metric", caption, [panel])


def dataset_bars(studio: Studio, entries: list[Entry], boards: list[Board]) -> Figure | None:
    """`entries` have a cell on each of the boards."""
    methods = [entry for entry in entries if entry.family != "baseline"]
    metrics = _shared_metrics(methods, boards[0])[:3]
    if not (methods and metrics and 1 < len(boards) <= MAX_BAR_GROUPS):
        return None
    means = _means(methods, metrics).mean(axis=0)
    names, labels = [board.dataset for board in boards], [wording.metric_name(metric) for metric in metrics]
    panel = studio.panel(_draw_bars, means, names, labels, GROUPS[: len(labels)], True, height=3.3)
    first = means[:, 0]
    caption = (
        f"The mean of the {wording.count(len(methods), 'method')} ranked on every one of these graphs."
        f" {labels[0]} runs from {wording.number(first.min())} on {names[first.argmin()]}"
        f" to {wording.number(first.max())} on {names[first.argmax()]}."
    )
    return Figure("datasets", "Datasets by metric", caption, [panel])


def _shared_metrics(entries: list[Entry], board: Board) -> list[str]:
    """Those that every row has, and that can share an axis: higher is better, up to one."""
    cells = [cell for entry in entries for cell in entry.cells]
    return [
        metric
        for metric, direction in board.metrics.items()
        if direction == 1 and all(metric in cell.scores and abs(cell.mean(metric)) <= 1 for cell in cells)
    ][:MAX_METRICS]


def _means(entries: list[Entry], metrics: list[str]) -> Array:
    """Methods × graphs × metrics."""
    return np.array(
        [[[cell.mean(metric) for metric in metrics] for cell in entry.cells] for entry in entries]
    )


def _draw_bars(
    ax: Axes, values: Array, groups: list[str], bars: list[str], colours: list[str], flat: bool
) -> None:
    import seaborn as sns

    group, bar = np.indices(values.shape).reshape(2, -1)
    x, y = (values.ravel(), group) if flat else (group, values.ravel())
    sns.barplot(
        x=x, y=y, hue=bar, orient="y" if flat else "x", palette=colours, saturation=1, gap=0.1, errorbar=None,
        legend=False, ax=ax,
    )  # fmt: skip
    axis = ax.yaxis if flat else ax.xaxis
    axis.set_ticks(range(len(groups)), [wrapped(name, 18) for name in groups], color=INK)
    axis.grid(False)
    legend(ax, bars, colours)


def heat_map(studio: Studio, boards: list[Board], metric: str) -> Figure | None:
    boards = boards[:MAX_DATASETS]
    found = [
        (column, entry) for column, board in enumerate(boards) for entry in board.rankings[metric].entries
    ]
    methods = list(grouped(found, lambda pair: pair[1].algorithm).values())
    if len(boards) < 2 or len(methods) < 2:
        return None
    merits = np.full((len(methods), len(boards)), np.nan)
    for row, own in enumerate(methods):
        merits[row, [column for column, _ in own]] = [entry.merit for _, entry in own]
    low, high = np.fmin.reduce(merits), np.fmax.reduce(merits)
    shade = (merits - low) / np.where(high > low, high - low, 1)
    rows = sorted(range(len(methods)), key=lambda row: -np.nanmean(shade[row]))[:MAX_METHODS]
    entries = [methods[row][0][1] for row in rows]
    names = [wrapped(entry.algorithm) for entry in entries]
    panel = studio.panel(
        _draw_heat,
        merits[rows] * entries[0].direction,
        shade[rows],
        names,
        [entry.family for entry in entries],
        [board.dataset for board in boards],
        width=max(WIDTH, 1.6 + 0.42 * len(boards)),
        height=0.9 + 0.2 * len(rows) * (1 + 0.5 * max(name.count("\n") for name in names)),
    )
    caption = (
        "Each column is shaded from its worst score (pale) to its best (dark), whatever the methods were given."
        " A row that is dark throughout is a safe choice. A blank is a method without a rank there."
    )
    return Figure("heat", f"{wording.metric_name(metric)} of each method on each graph", caption, [panel])


def _draw_heat(
    ax: Axes, values: Array, shade: Array, names: list[str], families: list[str], graphs: list[str]
) -> None:
    texts = np.array(
        [[f"{value:z.2f}" if abs(value) < 10 else f"{value:.3g}" for value in row] for row in values]
    )
    heat(ax, shade, texts)
    ax.set_yticks(np.arange(len(names)) + 0.5, names, rotation=0)
    columns = [wrapped(graph, 20) for graph in graphs]
    ax.set_xticks(
        np.arange(len(graphs)) + 0.5, columns, rotation=35, ha="right", rotation_mode="anchor", color=INK
    )
    for label, family in zip(ax.get_yticklabels(), families, strict=True):
        label.set_color(FAMILY[family])


def critical_difference(methods: int, graphs: int) -> float:
    """Nemenyi's: how far apart two mean ranks must be (Demšar, 2006)."""
    from scipy.stats import studentized_range

    return float(
        studentized_range.ppf(1 - ALPHA, methods, np.inf) * math.sqrt(methods * (methods + 1) / 12 / graphs)
    )


def rank_diagram(studio: Studio, table: Standings, metric: str) -> Figure:
    rows = table.rows[:MAX_METHODS]
    names = [wrapped(row.cell.algorithm) for row in rows]
    panel = studio.panel(
        _draw_ranks,
        np.array([row.mean_rank for row in rows]),
        names,
        [row.cell.family for row in rows],
        len(table.rows),
        len(table.boards),
        height=1.1 + 0.2 * len(rows) * (1 + 0.5 * max(name.count("\n") for name in names)),
    )
    caption = (
        f"Mean rank over {len(table.boards)} graphs, given {table.inputs}; {rows[0].cell.algorithm} is first. Methods"
        " that a bar on the right joins are closer than Nemenyi's critical difference: these graphs cannot tell them apart."
    )
    return Figure("ranks", f"Critical difference in {wording.metric_name(metric)} rank", caption, [panel])


def _draw_ranks(
    ax: Axes, ranks: Array, names: list[str], families: list[str], methods: int, graphs: int
) -> None:
    import seaborn as sns

    difference, rows = critical_difference(methods, graphs), np.arange(len(ranks))
    sns.scatterplot(x=ranks, y=rows, hue=families, palette=FAMILY, linewidth=0, s=36, legend=False, ax=ax)
    ax.plot([1, 1 + difference], [-1, -1], color=MUTED, marker="|", linewidth=1)
    ax.text(1, -1.3, f"critical difference {difference:.1f}", color=MUTED, fontsize=SMALL)
    lasts, firsts = np.unique(np.searchsorted(ranks, ranks + difference) - 1, return_index=True)
    cliques = [(first, last) for first, last in zip(firsts, lasts, strict=True) if last > first]
    for index, clique in enumerate(cliques, start=1):
        place = [1 + 0.035 * index] * 2
        ax.plot(place, clique, color=INK, linewidth=2, transform=ax.get_yaxis_transform(), clip_on=False)
    ax.set(
        xlim=(0.7, max(ranks[-1], 1 + difference) + 0.3),
        ylim=(len(ranks) - 0.5, -2.2),
        xlabel="mean rank (1 is best)",
    )
    ax.set_yticks(rows, names, color=INK)
    ax.locator_params(axis="x", integer=True)
