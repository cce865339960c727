"""The gap between the families against a trait of the graphs."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import glossary, summaries
from graphduel.reports.figures import style
from graphduel.reports.figures.labels import name_points
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import Axes
from graphduel.verdicts.duels import FAMILIES
from graphduel.verdicts.traits import Trend

MAX_NAMES = 10
LINEAR_UP_TO = 0.02


def gap_against(renderer: Renderer, trend: Trend) -> Figure:
    name, meaning = glossary.TRAITS[trend.trait]
    seen = trend.observations
    points = np.array([(each.value, each.neural_lead) for each in seen])
    winners = [each.duel.outcome if each.duel.outcome in FAMILIES else "baseline" for each in seen]
    widest = [at for at in np.argsort(-np.abs(points[:, 1])).tolist() if winners[at] in FAMILIES]
    first = {(seen[at].board.dataset, winners[at]): at for at in reversed(widest)}
    names = {at: seen[at].board.dataset for at in [at for at in widest if at in first.values()][:MAX_NAMES]}
    panel = renderer.panel(_draw_gaps, points, winners, names, name, trend.trait == "mean_degree")
    caption = f"{meaning} Each point is one duel. {summaries.trend(trend)}"
    return Figure("trait", f"The gap against {name}", caption, [panel])


def _draw_gaps(
    ax: Axes, points: Array, winners: list[str], names: dict[int, str], trait: str, is_logarithmic: bool
) -> None:
    ax.axhline(0, color=style.MUTED, linewidth=0.8, zorder=1)
    style.dots(ax, points, winners, s=22, alpha=0.85)
    # Most gaps are small, and would all lie on the line.
    ax.set_yscale("symlog", linthresh=LINEAR_UP_TO)
    ax.set(xscale="log" if is_logarithmic else "linear", xlabel=trait, ylabel="neural minus classical score")
    reach = max(2.5 * np.abs(points[:, 1]).max(), 1.5 * LINEAR_UP_TO)
    ticks = [sign * size for size in (0.01, 0.03, 0.1, 0.3, 1) if size < reach for sign in (-1, 1)]
    ax.set_yticks([0, *ticks], ["0", *(f"{tick:+g}".replace("-", "−") for tick in ticks)])
    ax.set_ylim(-reach, reach)
    ax.margins(x=0.1)
    if is_logarithmic:
        low, high = ax.get_xlim()
        ticks = [step * 10.0**power for power in range(-1, 6) for step in (1, 2, 5)]
        ax.set_xticks(
            shown := [tick for tick in ticks if low <= tick <= high], [f"{tick:g}" for tick in shown]
        )
    ax.minorticks_off()
    style.legend(
        ax,
        ["neural wins", "classical wins", "neither"],
        [style.FAMILY[family] for family in ("neural", "classical", "baseline")],
        "ooo",
    )
    name_points(ax, points, names)
