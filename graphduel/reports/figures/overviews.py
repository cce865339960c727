"""Many rows at a glance: the heat map, the critical-difference diagram, and published against measured."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import sentences, wording
from graphduel.reports.figures import style
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import INK, MUTED, Axes
from graphduel.reports.published import CLOSE, Reproduction
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.standings import Standings, score_table
from graphduel.verdicts.statistics import critical_difference

MAX_DATASETS = 20
MAX_METHODS = 30


def heat_map(renderer: Renderer, pool: Pool) -> Figure | None:
    boards = pool.boards[:MAX_DATASETS]
    methods, signed_scores = score_table([board.rankings[pool.metric].competitors for board in boards])
    if len(boards) < 2 or len(methods) < 2:
        return None
    low, high = np.fmin.reduce(signed_scores), np.fmax.reduce(signed_scores)
    shade = (signed_scores - low) / np.where(high > low, high - low, 1)
    rows = np.argsort(-np.nan_to_num(shade).sum(axis=1), kind="stable")[:MAX_METHODS]
    names = [style.wrapped(methods[row].algorithm) for row in rows]
    panel = renderer.panel(
        _draw_heat,
        signed_scores[rows] * methods[0].direction,
        shade[rows],
        names,
        [methods[row].family for row in rows],
        [board.dataset for board in boards],
        width=max(style.WIDTH, 1.6 + 0.38 * len(boards)),
        height=_height(names),
    )
    caption = (
        "In each column, a stronger shade is a better score. Methods with different inputs are shown together here,"
        " but are ranked apart on the boards."
    )
    if np.isnan(signed_scores[rows]).any():
        caption += " A blank is a method with no rank there."
    if len(rows) < len(methods) or len(boards) < len(pool.boards):
        caption += f" Shown are the best {len(rows)} methods on the first {len(boards)} graphs."
    title = f"Each method's {wording.metric_name(pool.metric)} on each graph"
    return Figure("heat", title, caption, [panel])


def _draw_heat(
    ax: Axes, values: Array, shade: Array, names: list[str], families: list[str], graphs: list[str]
) -> None:
    texts = [[f"{value:z.2f}" if abs(value) < 10 else f"{value:.3g}" for value in row] for row in values]
    style.heat(ax, shade, texts, names, graphs)
    for label, family in zip(ax.get_yticklabels(), families, strict=True):
        label.set_color(style.FAMILY[family])


def _height(names: list[str]) -> float:
    """Of a panel with a row for each name."""
    lines = max(name.count("\n") for name in names)
    return max(2.2, 1 + len(names) * (0.19 + 0.08 * lines))


def rank_diagram(renderer: Renderer, table: Standings) -> Figure:
    rows = table.rows[:MAX_METHODS]
    names, families = (
        [style.wrapped(row.competitor.algorithm) for row in rows],
        [row.competitor.family for row in rows],
    )
    ranks, sizes = np.array([row.mean_rank for row in rows]), (len(table.rows), len(table.scope.boards))
    panel = renderer.panel(_draw_ranks, ranks, names, families, sizes, height=_height(names))
    caption = (
        f"The methods that were given {wording.inputs(table.inputs)}, over {sentences.scope(table.scope)}."
        " These graphs cannot tell apart the methods that a bar on the right joins (Nemenyi's test)."
    )
    return Figure("ranks", f"Mean rank by {wording.metric_name(table.metric)}", caption, [panel])


def _draw_ranks(
    ax: Axes, ranks: Array, names: list[str], families: list[str], sizes: tuple[int, int]
) -> None:
    difference, rows = critical_difference(*sizes), np.arange(len(ranks))
    style.dots(ax, np.c_[ranks, rows], families)
    ax.plot([1, 1 + difference], [-1, -1], color=MUTED, marker="|", linewidth=1)
    ax.text(1, -1.4, f"critical difference {difference:.1f}", color=MUTED, fontsize=style.SMALL)
    lasts, firsts = np.unique(np.searchsorted(ranks, ranks + difference) - 1, return_index=True)
    cliques = [(first, last) for first, last in zip(firsts, lasts, strict=True) if last > first]
    for index, clique in enumerate(cliques, start=1):
        beside = [1 + 0.035 * index] * 2
        ax.plot(beside, clique, color=INK, linewidth=2, transform=ax.get_yaxis_transform(), clip_on=False)
    ax.set_xlim(0.7, max(ranks[-1], 1 + difference) + 0.3)
    ax.set(ylim=(len(ranks) - 0.5, -2.2), xlabel="mean rank (1 is best)")
    ax.set_yticks(rows, names, color=INK)
    ax.locator_params(axis="x", integer=True)


def published_against_measured(renderer: Renderer, reproduction: Reproduction) -> Figure:
    matches, metric = reproduction.matches, wording.metric_name(reproduction.metric)
    pairs = np.array([[match.figure.value, match.measured.mean] for match in matches])
    panel = renderer.panel(_draw_published, pairs, [match.row.family for match in matches], metric)
    far = matches[0]
    caption = (
        f"A point in the band is within {CLOSE} of its published figure. The furthest is {far.row.algorithm} on"
        f" {far.where}: {wording.number(far.measured.mean)} against {wording.number(far.figure.value)}."
    )
    return Figure("published", reproduction.title, caption, [panel])


def _draw_published(ax: Axes, pairs: Array, families: list[str], metric: str) -> None:
    ends = np.array([pairs.min() - 2 * CLOSE, pairs.max() + 2 * CLOSE])
    ax.fill_between(ends, ends - CLOSE, ends + CLOSE, color=MUTED, alpha=0.12, linewidth=0)
    ax.plot(ends, ends, color=MUTED, linewidth=0.8, zorder=1)
    style.dots(ax, pairs, families, s=28 if len(pairs) < 50 else 12, alpha=0.8)
    ax.set(xlabel=f"published {metric}", ylabel=f"measured {metric}", xlim=ends, ylim=ends)
    style.family_legend(ax, families, {})
