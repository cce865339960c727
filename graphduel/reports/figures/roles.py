"""What the roles of one answer are: where they lie, how they connect, and what sets them apart."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports import wording
from graphduel.reports.figures.answers import Answer
from graphduel.reports.figures.embeddings import scatter
from graphduel.reports.figures.renderer import Figure, Renderer
from graphduel.reports.figures.style import INK, MUTED, Axes, group_colour, heat, legend, wrapped

MAX_CLASSES = 8


def role_map(renderer: Renderer, answer: Answer) -> Figure | None:
    if not answer.projectable:
        return None
    roles, sizes = answer.assignment, np.asarray(answer.arrays.role_sizes)
    # A role of a few nodes would be lost from a sample of the sample.
    firsts = [np.flatnonzero(roles == role)[:5] for role in np.unique(roles)]
    points = np.union1d(answer.points, np.concatenate(firsts))
    names = [f"role {role} ({size:,})" for role, size in enumerate(sizes)]
    panel = renderer.panel(_draw_map, renderer.projection(answer.embedding[points]), roles[points], names)
    caption = (
        f"A t-SNE of {len(points)} nodes, with each role's size in the whole graph."
        f" The largest of the {len(sizes)} roles holds {wording.percent(sizes.max() / sizes.sum())} of the nodes."
    )
    if unseen := [f"role {role}" for role in range(len(sizes)) if role not in roles]:
        caption += f" The sample holds no node of {wording.listing(unseen)}."
    return Figure("roles", f"Roles by {answer}", caption, [panel])


def _draw_map(ax: Axes, places: Array, roles: Array, names: list[str]) -> None:
    scatter(ax, places, roles)
    legend(ax, names, [group_colour(role) for role in range(len(names))], "o" * len(names))


def connectivity(renderer: Renderer, answer: Answer) -> Figure:
    ends = np.asarray(answer.arrays.role_connectivity)
    panel = renderer.panel(
        _draw_shares, _shares(ends), [str(role) for role in range(len(ends))], "role at the other end"
    )
    caption = (
        f"Where each role's edges lead. {wording.percent(np.trace(ends) / max(ends.sum(), 1))} of all edges stay"
        " within a role: a strong diagonal suggests communities, not roles."
    )
    return Figure("connectivity", "How the roles connect", caption, [panel])


def against_labels(renderer: Renderer, answer: Answer) -> Figure | None:
    if (counts := answer.arrays.role_labels) is None:
        return None
    classes = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:MAX_CLASSES])
    known = answer.board.data.class_names
    names = [known[label] if known else str(label) for label in classes]
    panel = renderer.panel(_draw_shares, _shares(counts)[:, classes], names, "class")
    purity = wording.percent(counts.max(axis=1).sum() / max(counts.sum(), 1))
    caption = (
        "The classes in each role, which the method never saw. A row with one strong cell is a role that"
        f" matches a class; {purity} of the nodes have their role's commonest class."
    )
    return Figure("role-labels", "Roles against labels", caption, [panel])


def _shares(counts: Array) -> Array:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def _draw_shares(ax: Axes, shares: Array, columns: list[str], label: str) -> None:
    texts = [[f"{share:.0%}" for share in row] for row in shares]
    heat(ax, shares, texts, [f"role {role}" for role in range(len(shares))], columns)
    ax.set_xlabel(label)


def profiles(renderer: Renderer, answer: Answer) -> Figure | None:
    measures = answer.arrays.profile
    if len(measures) < 3:
        return None
    roles, names = answer.assignment, list(measures)
    standing = np.array([percentiles(row) for row in measures.values()])
    present = np.unique(roles).tolist()
    means = np.array([standing[:, roles == role].mean(axis=1) for role in present])
    telling = int(np.ptp(means, axis=0).argmax())
    panels = [
        renderer.panel(_draw_radar, means, present, names),
        renderer.panel(_draw_violins, standing, roles, names),
    ]
    caption = (
        "Each measure as a percentile among the nodes: the roles' means on the radar, and their spread in the violins."
        f" The roles differ most in {names[telling]}, which is highest in role {present[means[:, telling].argmax()]}."
    )
    return Figure(
        "profiles",
        "What sets the roles apart",
        caption,
        panels,
        [(f"role {role}", group_colour(role)) for role in present],
    )


def percentiles(values: Array) -> Array:
    """From 0 to 100; equal values share their middle."""
    from scipy.stats import rankdata

    return 100 * (rankdata(values) - 0.5) / len(values)


def _draw_radar(ax: Axes, means: Array, roles: list[int], names: list[str]) -> None:
    page = ax.figure
    ax.remove()
    radar = page.add_subplot(polar=True, theta_offset=np.pi / 2, theta_direction=-1)
    angles = np.linspace(0, 2 * np.pi, len(names) + 1)
    for role, row in zip(roles, means, strict=True):
        radar.plot(angles, np.append(row, row[0]), color=group_colour(role), linewidth=1.5)
        radar.fill(angles[:-1], row, color=group_colour(role), alpha=0.08)
    radar.set_xticks(angles[:-1], [wrapped(name, 11) for name in names], color=INK)
    radar.set_yticks([0, 50, 100], ["", "50", ""], color=MUTED)
    radar.tick_params(axis="x", pad=14)


def _draw_violins(ax: Axes, standing: Array, roles: Array, names: list[str]) -> None:
    import seaborn as sns

    palette = {role: group_colour(role) for role in np.unique(roles)}
    # A role of one node, or of equal nodes, has no density: each value is blurred a little, so that it shows.
    spread = (standing + np.random.default_rng(0).normal(0, 0.7, (3, *standing.shape))).ravel()
    _, measure, node = np.indices((3, *standing.shape)).reshape(3, -1)
    shape = {"density_norm": "width", "cut": 0, "inner": None, "gridsize": 40}
    look = {"palette": palette, "saturation": 1, "linewidth": 0, "legend": False}
    sns.violinplot(x=measure, y=spread, hue=roles[node], ax=ax, **shape, **look)
    ax.set_xticks(range(len(names)), [wrapped(name, 10) for name in names], color=INK)
    ax.set(ylabel="percentile", ylim=(-3, 103))
    ax.grid(False, axis="x")
