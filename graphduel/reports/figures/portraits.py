"""What one method's answer looks like: partitions, and embeddings by t-SNE."""

from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.caveats.rule import scored
from graphduel.reports.cells import Cell
from graphduel.reports.figures.studio import Figure, Panel, Studio
from graphduel.reports.figures.style import GROUPS, OTHERS, WIDTH, Axes, group_colour, wrapped

MAX_POINTS = 500
MIN_POINTS = 10
MAX_SNAPSHOTS = 4
SNAPSHOT = "embedding@"


@dataclass(frozen=True)
class Answer:
    """What the store holds of a row's first seed, and of its graph."""

    board: Board
    cell: Cell
    arrays: dict[str, Array]
    graph: dict[str, Array]

    @property
    def labels(self) -> Array | None:
        return self.graph.get("labels")

    @property
    def points(self) -> Array:
        """Which nodes of the sample to project: t-SNE is dear, and a few hundred show the same shapes."""
        return np.sort(np.random.default_rng(0).permutation(len(self.graph["sample"]))[:MAX_POINTS])

    @property
    def projectable(self) -> bool:
        return "embedding" in self.arrays and "assignment" in self.arrays and len(self.points) >= MIN_POINTS

    @property
    def epochs(self) -> list[int]:
        return sorted(int(name.removeprefix(SNAPSHOT)) for name in self.arrays if name.startswith(SNAPSHOT))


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


def partitions(studio: Studio, answers: list[Answer]) -> Figure:
    """`answers` are from one board, whose graph is small enough to draw."""
    first, board = answers[0], answers[0].board
    edges, metric = first.graph["edges"], next(iter(board.metrics), "")
    places = studio.layout(len(first.graph["sample"]), edges)
    shown = [] if first.labels is None else [("true labels", first.labels)]
    shown += [(answer.cell.algorithm, answer.arrays["assignment"]) for answer in answers]
    panels = [_map(studio, places, groups, shown[0][1], title, edges) for title, groups in shown]
    caption = (
        f"The first seed's answers of {wording.listing(scored(answer.cell, metric) for answer in answers)}."
        " Colours are matched to the first panel, so a node that changes colour is one they disagree on."
    )
    return Figure("partitions", f"Partitions of {board.dataset}", caption, panels)


def embedding(studio: Studio, answer: Answer) -> Figure:
    points, labels = answer.points, answer.labels
    places, found = studio.projection(answer.arrays["embedding"][points]), answer.arrays["assignment"][points]
    shown = (
        [("predicted", found)] if labels is None else [("true class", labels[points]), ("predicted", found)]
    )
    panels = [_map(studio, places, groups, shown[0][1], title) for title, groups in shown]
    caption = f"A t-SNE of {len(points)} nodes: only nearness means anything, not distance or size."
    caption += " Where the two panels differ in colour, the method is wrong." * (labels is not None)
    key = [] if labels is None else _class_key(labels[points], answer.board.data.class_names)
    return Figure(
        "embedding",
        f"The embedding of {answer.cell.algorithm} on {answer.board.dataset}",
        caption,
        panels,
        key,
    )


def training(studio: Studio, answer: Answer) -> Figure:
    points, epochs = answer.points, answer.epochs
    picks = np.unique(np.linspace(0, len(epochs) - 1, MAX_SNAPSHOTS).round().astype(int))
    groups = (answer.arrays["assignment"] if answer.labels is None else answer.labels)[points]
    panels = [
        _map(
            studio,
            studio.projection(answer.arrays[f"{SNAPSHOT}{epoch}"][points]),
            groups,
            groups,
            f"epoch {epoch:,}",
        )
        for epoch in (epochs[pick] for pick in picks)
    ]
    caption = (
        f"A t-SNE of {len(points)} nodes at each epoch, coloured by {'final group' if answer.labels is None else 'true class'}."
        " Colours that are apart from the first panel on came with the start; those that part later were learnt."
    )
    return Figure(
        "training", f"{answer.cell.algorithm} on {answer.board.dataset} as it trains", caption, panels
    )


def _map(
    studio: Studio, places: Array, groups: Array, reference: Array, title: str, edges: Array | None = None
) -> Panel:
    return studio.panel(
        _draw_map, places, groups, reference, title, edges, width=WIDTH / 2, height=WIDTH / 2 + 0.2
    )


def _draw_map(
    ax: Axes, places: Array, groups: Array, reference: Array, title: str, edges: Array | None
) -> None:
    from matplotlib.collections import LineCollection

    if edges is not None:
        faint = min(0.6, 15 / np.sqrt(len(edges) + 1))
        ax.add_collection(
            LineCollection(list(places[edges]), colors=OTHERS, linewidths=0.4, alpha=faint, rasterized=True)
        )
    scatter(ax, places, matched(groups, by_size(reference)))
    ax.set_title(wrapped(title, 26))


def scatter(ax: Axes, places: Array, groups: Array) -> None:
    """Nodes in the colours of their groups, with no axes. Rare groups are drawn last, so that they show."""
    import seaborn as sns

    _, inverse, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.argsort(sizes[inverse] < 0.05 * len(groups), kind="stable")
    size = float(np.clip(ax.figure.bbox.width / ax.figure.dpi * 1400 / len(places), 4, 34))
    colours = [group_colour(group) for group in groups[order]]
    sns.scatterplot(
        x=places[order, 0],
        y=places[order, 1],
        c=colours,
        s=size,
        linewidth=0,
        zorder=2,
        rasterized=True,
        ax=ax,
    )
    ax.set_axis_off()


def _class_key(labels: Array, class_names: list[str]) -> list[tuple[str, str]]:
    numbers = by_size(labels)
    coloured = range(min(numbers.max() + 1, len(GROUPS)) if class_names else 0)
    return [(class_names[labels[numbers == number][0]], GROUPS[number]) for number in coloured]
