"""Figures with a Pareto front: score against time, and tuning for two objectives."""

from collections.abc import Sequence

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.boards import Board, Ranking
from graphduel.reports.figures.studio import Figure, Studio
from graphduel.reports.figures.style import FAMILY, INK, MARKERS, MUTED, SMALL, Axes, legend
from graphduel.reports.tuning import Tuning

QUICKEST = 1e-4
MAX_LABELS = 14
TIME_TICKS = {1e-4: "0.1 ms", 1e-3: "1 ms", 0.01: "10 ms", 0.1: "0.1 s", 1: "1 s", 10: "10 s", 100: "100 s"}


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
    labelled = [*front[::-1], *sorted(range(len(entries)), key=lambda index: -entries[index].merit)]
    panel = studio.panel(
        _draw_costs,
        np.array([seconds, [entry.mean for entry in entries]]).T,
        [entry.family for entry in entries],
        [str(entry.inputs) for entry in entries],
        {index: entries[index].algorithm for index in list(dict.fromkeys(labelled))[:MAX_LABELS]},
        front,
        metric,
        height=3.3,
    )
    top = entries[front[-1]]
    caption = (
        f"The line is the Pareto front: for a method off it, another is both faster and better. {top.algorithm}"
        f" scores best, {wording.number(top.mean)} in {wording.duration(top.seconds)}"
    )
    if len(front) > 1 and (cheaper := entries[front[-2]]).family != "baseline":
        caption += f"; {cheaper.algorithm} reaches {wording.number(cheaper.mean)} in {wording.duration(cheaper.seconds)}"
    return Figure("time", f"{metric} against time on {board.dataset}", f"{caption}.", [panel])


def _draw_costs(
    ax: Axes,
    points: Array,
    families: list[str],
    given: list[str],
    names: dict[int, str],
    front: list[int],
    metric: str,
) -> None:
    import seaborn as sns

    markers = dict(zip(sorted(set(given), key=len), MARKERS, strict=False))
    ax.step(*points[front].T, where="post", color=MUTED, linewidth=0.8, zorder=1)
    sns.scatterplot(
        x=points[:, 0], y=points[:, 1], hue=families, palette=FAMILY, style=given, markers=markers, linewidth=0,
        s=30, legend=False, ax=ax,
    )  # fmt: skip
    ax.set(xscale="log", xlabel="time for one seed", ylabel=metric)
    ax.set_xlim(points[:, 0].min() / 4, points[:, 0].max() * 4)
    ax.margins(y=0.1)
    ax.minorticks_off()
    ax.xaxis.set_major_formatter(lambda value, _: TIME_TICKS.get(round(value, 6), f"{value:g} s"))
    present = [family for family in FAMILY if family in families]
    shapes = markers if len(markers) > 1 else {}
    colours = [FAMILY[family] for family in present] + [INK] * len(shapes)
    legend(ax, [*present, *shapes], colours, ["o"] * len(present) + list(shapes.values()))
    _name_points(ax, points, names)


def _name_points(ax: Axes, points: Array, names: dict[int, str]) -> None:
    """Name the points in order, each on its first free side. A name with no room is left out."""
    from matplotlib.transforms import Bbox

    ax.figure.canvas.draw()
    taken = [Bbox([spot - 4, spot + 4]) for spot in ax.transData.transform(points)]
    sides = [
        (5, 0, "left", "center"),
        (-5, 0, "right", "center"),
        (0, 4, "center", "bottom"),
        (0, -5, "center", "top"),
    ]
    sides += [
        (3, 3, "left", "bottom"),
        (-3, 3, "right", "bottom"),
        (3, -4, "left", "top"),
        (-3, -4, "right", "top"),
    ]
    for index, name in names.items():
        for dx, dy, ha, va in sides:
            label = ax.annotate(
                name,
                points[index],
                (dx, dy),
                textcoords="offset points",
                ha=ha,
                va=va,
                fontsize=SMALL,
                in_layout=False,
            )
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
    panel = studio.panel(
        _draw_trials, scores, search["front"], search["chosen"], metrics, FAMILY[cell.family]
    )
    caption = (
        f"Each point is one of the first seed's {len(scores)} trials, scored on validation data. The Pareto front"
        f" holds {len(search['front'])}: no other trial beats {'it' if len(search['front']) == 1 else 'them'} on both."
    )
    return Figure("tuning", f"Tuning {cell.algorithm} on {board.dataset}", caption, [panel])


def _draw_trials(
    ax: Axes, scores: Array, front: list[int], chosen: int, metrics: list[str], colour: str
) -> None:
    import seaborn as sns

    sns.scatterplot(x=scores[:, 0], y=scores[:, 1], color=colour, alpha=0.45, linewidth=0, s=24, ax=ax)
    ax.plot(
        *scores[sorted(front, key=lambda index: scores[index, 0])].T,
        "o-",
        color=colour,
        markersize=5,
        linewidth=1,
    )
    ax.set(xlabel=f"validation {metrics[0]}", ylabel=f"validation {metrics[1]}")
    ax.margins(0.15)
    scored = np.flatnonzero(np.isfinite(scores).all(axis=1)).tolist()
    names = {0: "defaults", chosen: "chosen" if chosen else "defaults, chosen"}
    _name_points(
        ax, scores[scored], {scored.index(trial): name for trial, name in names.items() if trial in scored}
    )
