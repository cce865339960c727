"""Figures with a Pareto front: score against time, and tuning for two objectives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.boards import Board, Ranking
from graphduel.reports.figures import style
from graphduel.reports.figures.studio import Figure, Studio
from graphduel.reports.figures.style import Axes
from graphduel.reports.tuning import Tuning

QUICKEST = 1e-4
MAX_LABELS = 20
# Above and to the left first: nothing lies there beside a point on the front.
SIDES = [(-3, 2), (0, 4), (3, 2), (5, 0), (-5, 0), (0, -5), (3, -4), (-3, -4)]


def pareto_front(costs: Sequence[float], merits: Sequence[float]) -> list[int]:
    """From cheap to dear, the points that nothing at most as dear matches."""
    front: list[int] = []
    for index in sorted(range(len(costs)), key=lambda i: (costs[i], -merits[i])):
        if not front or merits[index] > merits[front[-1]]:
            front.append(index)
    return front


def score_against_time(studio: Studio, board: Board, ranking: Ranking) -> Figure:
    entries, metric = ranking.entries, wording.metric_name(ranking.metric)
    seconds = [max(entry.seconds, QUICKEST) for entry in entries]
    front = pareto_front(seconds, [entry.merit for entry in entries])
    by_merit = sorted(range(len(entries)), key=lambda index: -entries[index].merit)
    names = {index: entries[index].algorithm for index in [*front[::-1], *by_merit][:MAX_LABELS]}
    points = np.array([seconds, [entry.mean for entry in entries]]).T
    kinds = [(entry.family, entry.inputs.extras or "graph only") for entry in entries]
    panel = studio.panel(_draw_costs, points, kinds, names, front, metric)
    best_two = [entries[index] for index in front[:-3:-1] if entries[index].family != "baseline"]
    reached = (
        f"{one.algorithm} reaches {wording.number(one.mean)} in {wording.duration(one.seconds)}"
        for one in best_two
    )
    caption = "The line is the Pareto front: for any method off it, another is both faster and better."
    caption += f" On it, {' and '.join(reached)}." if best_two else ""
    return Figure("time", f"Score against time: {metric} on {board.dataset}", caption, [panel])


def _draw_costs(
    ax: Axes,
    points: Array,
    kinds: list[tuple[str, str]],
    names: dict[int, str],
    front: list[int],
    metric: str,
) -> None:
    families, given = map(list, zip(*kinds, strict=True))
    used = sorted(set(given), key=lambda inputs: (inputs.count("+"), inputs))
    markers = dict(zip(used, style.MARKERS, strict=False))
    ax.step(*points[front].T, where="post", color=style.MUTED, linewidth=0.8, alpha=0.6, zorder=1)
    style.dots(ax, points, families, style=given, markers=markers)
    ax.set(xscale="log", xlabel="time for one seed", ylabel=metric)
    reach = max(4, 10 * np.sqrt(points[:, 0].min() / points[:, 0].max()))  # room for names, and for two ticks
    ax.set_xlim(points[:, 0].min() / reach, points[:, 0].max() * reach)
    ax.margins(y=0.1)
    ax.minorticks_off()
    ax.xaxis.set_major_formatter(lambda at, _: f"{at * 1000:g} ms" if at < 0.09 else f"{at:g} s")
    style.family_legend(ax, families, markers if len(markers) > 1 else {})
    _name_points(ax, points, names)


def _name_points(ax: Axes, points: Array, names: dict[int, str]) -> None:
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


def tuning_front(studio: Studio, board: Board, tuning: Tuning) -> Figure:
    search, cell = tuning.first, tuning.cell
    scores = np.array([(trial["scores"] or [np.nan] * 2)[:2] for trial in search["trials"]], dtype=float)
    metrics = [wording.metric_name(metric) for metric in search["objectives"][:2]]
    colour = style.FAMILY[cell.family]
    panel = studio.panel(_draw_trials, scores, search["front"], search["chosen"], metrics, colour)
    caption = (
        f"Each point is one of the first seed's {len(scores)} trials, scored on validation data."
        " The joined ones are the Pareto front: no other trial is better on both."
    )
    return Figure("tuning", f"Tuning {cell.algorithm} on {board.dataset}", caption, [panel])


def _draw_trials(
    ax: Axes, scores: Array, front: list[int], chosen: int, metrics: list[str], colour: str
) -> None:
    import seaborn as sns

    sns.scatterplot(x=scores[:, 0], y=scores[:, 1], color=colour, alpha=0.35, linewidth=0, s=24, ax=ax)
    line = scores[sorted(front, key=lambda index: scores[index, 0])]
    ax.plot(*line.T, "o-", color=colour, markersize=5, linewidth=1)
    ax.set(xlabel=f"validation {metrics[0]}", ylabel=f"validation {metrics[1]}")
    ax.margins(0.15)
    ax.locator_params(nbins=5)
    scored = np.flatnonzero(np.isfinite(scores).all(axis=1)).tolist()
    names = {0: "defaults", chosen: "chosen" if chosen else "defaults, chosen"}
    _name_points(ax, scores[scored], {at: names[trial] for at, trial in enumerate(scored) if trial in names})
