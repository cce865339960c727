"""What one method's answer looks like: partitions, and embeddings by t-SNE."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.figures.answers import Answer
from graphduel.reports.figures.renderer import Figure, Panel, Renderer
from graphduel.reports.figures.style import GROUPS, OTHERS, WIDTH, Axes, group_colour, wrapped

MAX_SNAPSHOTS = 4
RARE_BELOW = 0.05


def by_size(groups: Array) -> Array:
    """Groups numbered from the largest down, so that the colours go to those. -1 stays."""
    names, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    numbers = np.argsort(np.argsort(np.where(names < 0, 0, -sizes), kind="stable"))
    return np.where(groups < 0, -1, numbers[inverse])


def matched(groups: Array, reference: Array) -> Array:
    """Groups renumbered after the reference groups that they overlap most, one to one. The rest follow."""
    from scipy.optimize import linear_sum_assignment

    groups, known = by_size(groups), (groups >= 0) & (reference >= 0)
    overlap = np.zeros((groups.max() + 1, reference.max() + 1))
    np.add.at(overlap, (groups[known], reference[known]), 1)
    rows, columns = linear_sum_assignment(overlap, maximize=True)
    numbers = np.full(len(overlap) + 1, -1)
    numbers[rows] = columns
    spare = np.setdiff1d(np.arange(len(overlap)), rows)
    numbers[spare] = overlap.shape[1] + np.arange(len(spare))
    return numbers[groups]


def partitions(renderer: Renderer, answers: list[Answer]) -> Figure | None:
    """`answers` are from one board, whose graph is small enough to draw."""
    if not answers or (edges := answers[0].graph.edges) is None:
        return None
    first = answers[0]
    places = renderer.layout(len(first.graph.sample), edges)
    shown = [] if first.labels is None else [("true labels", first.labels)]
    shown += [(_with_score(answer), answer.assignment) for answer in answers]
    panels = [_map(renderer, places, groups, shown[0][1], title, edges) for title, groups in shown]
    caption = "The first seed's answers. Colours are matched across panels, so a change of colour is a disagreement."
    return Figure("partitions", f"Partitions of {first.board.dataset}", caption, panels)


def _with_score(answer: Answer) -> str:
    if answer.score is None:
        return answer.row.algorithm
    return f"{answer.row.algorithm}, {wording.metric_name(answer.board.ranked_by[0])} {answer.score:z.2f}"


def embedding(renderer: Renderer, answer: Answer) -> Figure:
    points, labels = answer.points, answer.labels
    places = renderer.projection(answer.embedding[points])
    shown = [] if labels is None else [("true class", labels[points])]
    shown.append(("predicted", answer.assignment[points]))
    panels = [_map(renderer, places, groups, shown[0][1], title) for title, groups in shown]
    caption = f"A t-SNE of {len(points)} nodes: only nearness means anything, not distance or size."
    caption += "" if labels is None else " Where the two panels differ in colour, the method is wrong."
    key = [] if labels is None else _class_key(labels[points], answer.board.data.class_names)
    return Figure("embedding", f"The embedding of {answer}", caption, panels, key)


def training(renderer: Renderer, answer: Answer) -> Figure:
    points, epochs, labels = answer.points, answer.epochs, answer.labels
    colouring, groups = ("final group", answer.assignment) if labels is None else ("true class", labels)
    panels = []
    for pick in np.unique(np.linspace(0, len(epochs) - 1, MAX_SNAPSHOTS).round().astype(int)):
        places = renderer.projection(answer.arrays.snapshots[epochs[pick]][points])
        panels.append(_map(renderer, places, groups[points], groups[points], f"epoch {epochs[pick]:,}"))
    caption = (
        f"A t-SNE of {len(points)} nodes at each epoch, coloured by {colouring}."
        " Colours that are apart in the first panel came with the start; those that part later were learnt."
    )
    return Figure("training", f"{answer} as it trains", caption, panels)


def _map(
    renderer: Renderer, places: Array, groups: Array, reference: Array, title: str, edges: Array | None = None
) -> Panel:
    size = {"width": WIDTH / 2, "height": WIDTH / 2 + 0.25}
    return renderer.panel(_draw_map, places, groups, reference, title, edges, **size)


def _draw_map(
    ax: Axes, places: Array, groups: Array, reference: Array, title: str, edges: Array | None
) -> None:
    from matplotlib.collections import LineCollection

    if edges is not None:
        faint = min(0.7, 15 / np.sqrt(len(edges) + 1))
        lines = LineCollection(
            list(places[edges]), colors=OTHERS, linewidths=0.4, alpha=faint, rasterized=True
        )
        ax.add_collection(lines)
    scatter(ax, places, matched(groups, by_size(reference)))
    ax.set_title(wrapped(title, 26))


def scatter(ax: Axes, places: Array, groups: Array) -> None:
    """Nodes in the colours of their groups, in a bare frame. Rare groups are drawn last, so that they show."""
    import seaborn as sns

    _, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.argsort(sizes[inverse] < RARE_BELOW * len(groups), kind="stable")
    size = np.clip(ax.figure.bbox.width / ax.figure.dpi * 1200 / len(places), 4, 30)
    look = {"c": [group_colour(group) for group in groups[order]], "s": size, "linewidth": 0, "zorder": 2}
    sns.scatterplot(x=places[order, 0], y=places[order, 1], rasterized=True, ax=ax, **look)
    ax.set(xticks=[], yticks=[])
    ax.margins(0.08)
    ax.spines[:].set_visible(True)


def _class_key(labels: Array, class_names: list[str]) -> list[tuple[str, str]]:
    numbers = by_size(labels)
    coloured = range(min(numbers.max() + 1, len(GROUPS)) if class_names else 0)
    return [(class_names[labels[numbers == number][0]], GROUPS[number]) for number in coloured]
