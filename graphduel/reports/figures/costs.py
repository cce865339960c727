"""Figures with a Pareto front: score against time, and tuning for two objectives."""

from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.figures import style
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import Axes
from graphduel.verdicts.boards import Board
from graphduel.verdicts.rankings import Ranking
from graphduel.verdicts.rows import Row
from graphduel.verdicts.statistics import pareto_front

QUICKEST = 1e-4
MAX_LABELS = 20
# Above and to the left first: nothing lies there beside a point on the front.
SIDES = [(-3, 2), (0, 4), (3, 2), (5, 0), (-5, 0), (0, -5), (3, -4), (-3, -4)]


def score_against_time(renderer: Renderer, board: Board, ranking: Ranking) -> Figure:
    competitors, metric = ranking.competitors, wording.metric_name(ranking.metric)
    seconds = [max(competitor.seconds, QUICKEST) for competitor in competitors]
    front = pareto_front(
        [(-cost, competitor.signed_mean) for cost, competitor in zip(seconds, competitors, strict=True)]
    )
    front.sort(key=seconds.__getitem__)
    by_score = sorted(range(len(competitors)), key=lambda index: -competitors[index].signed_mean)
    names = {index: competitors[index].algorithm for index in [*front[::-1], *by_score][:MAX_LABELS]}
    points = np.array([seconds, [competitor.mean for competitor in competitors]]).T
    kinds = [
        (competitor.family, str(competitor.inputs).replace("graph +", "+")) for competitor in competitors
    ]
    panel = renderer.panel(_draw_costs, points, kinds, names, front, metric)
    best_two = [competitors[index] for index in front[:-3:-1] if competitors[index].family != "baseline"]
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


def tuning_front(renderer: Renderer, board: Board, row: Row) -> Figure:
    search = next(iter(row.searches.values()))
    scores = np.array([(trial.scores or [np.nan] * 2)[:2] for trial in search.trials], dtype=float)
    metrics = [wording.metric_name(metric) for metric in search.objectives[:2]]
    colour = style.FAMILY[row.family]
    panel = renderer.panel(_draw_trials, scores, search.front, search.chosen, metrics, colour)
    caption = (
        f"Each point is one of the first seed's {len(scores)} trials, scored on validation data."
        " The joined ones are the Pareto front: no other trial is better on both."
    )
    return Figure("tuning", f"Tuning {row.algorithm} on {board.dataset}", caption, [panel])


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
