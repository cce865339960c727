"""Figures with a Pareto front: score against time, and tuning for two objectives."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.figures import style
from graphduel.reports.figures.labels import LINE_INCHES, name_in_margin, name_points
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import Axes
from graphduel.verdicts.boards import Board
from graphduel.verdicts.rankings import Ranking
from graphduel.verdicts.rows import Row
from graphduel.verdicts.statistics import pareto_front

QUICKEST = 1e-4
MAX_METHODS = 30


def score_against_time(renderer: Renderer, board: Board, ranking: Ranking) -> Figure:
    competitors = sorted(ranking.competitors, key=lambda one: -one.signed_mean)[:MAX_METHODS]
    metric = wording.metric_name(ranking.metric)
    seconds = [max(competitor.seconds, QUICKEST) for competitor in competitors]
    front = pareto_front(
        [(-cost, competitor.signed_mean) for cost, competitor in zip(seconds, competitors, strict=True)]
    )
    front.sort(key=seconds.__getitem__)
    names = [style.wrapped(competitor.algorithm) for competitor in competitors]
    points = np.array([seconds, [competitor.mean for competitor in competitors]]).T
    kinds = [
        (competitor.family, str(competitor.inputs).replace("graph +", "+")) for competitor in competitors
    ]
    panel = renderer.panel(
        _draw_costs, points, kinds, names, front, metric, height=max(3.1, 1.1 + LINE_INCHES * len(names))
    )
    best_two = [competitors[index] for index in front[:-3:-1] if competitors[index].family != "baseline"]
    reached = (
        f"{one.algorithm} reaches {wording.number(one.mean)} in {wording.duration(one.seconds)}"
        for one in best_two
    )
    caption = "The grey steps join the methods that no other beats in both score and time."
    caption += f" Shown are the best {MAX_METHODS}." if ranking.competitors[MAX_METHODS:] else ""
    caption += f" Of those, {' and '.join(reached)}." if best_two else ""
    return Figure("time", f"Score against time: {metric} on {board.dataset}", caption, [panel])


def _draw_costs(
    ax: Axes,
    points: Array,
    kinds: list[tuple[str, str]],
    names: list[str],
    front: list[int],
    metric: str,
) -> None:
    families, given = map(list, zip(*kinds, strict=True))
    used = sorted(set(given), key=lambda inputs: (inputs.count("+"), inputs))
    markers = dict(zip(used, style.MARKERS, strict=False))
    ax.step(*points[front].T, where="post", color=style.MUTED, linewidth=0.8, alpha=0.6, zorder=1)
    style.dots(ax, points, families, style=given, markers=markers)
    ax.set(xscale="log", xlabel="time for one seed", ylabel=metric)
    reach = max(1.5, 10 * np.sqrt(points[:, 0].min() / points[:, 0].max()))  # room for two ticks
    ax.set_xlim(points[:, 0].min() / reach, points[:, 0].max() * reach)
    ax.margins(y=0.1)
    ax.minorticks_off()
    ax.locator_params(axis="x", numticks=4)
    ax.xaxis.set_major_formatter(lambda at, _: f"{at * 1000:g} ms" if at < 0.09 else f"{at:g} s")
    style.family_legend(ax, families, markers if len(markers) > 1 else {})
    name_in_margin(ax, points, names, [style.FAMILY[family] for family in families])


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
    name_points(ax, scores[scored], {at: names[trial] for at, trial in enumerate(scored) if trial in names})
