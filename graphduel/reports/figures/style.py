"""Colours and lettering. The page swaps INK, MUTED and GRID for lighter ones in dark mode."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from graphduel.core.arrays import Array
from graphduel.core.grouping import grouped
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.rows import Inputs

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"

INK, MUTED, GRID = "#2a2e35", "#686f7a", "#e4e6ea"
SHADES = {
    "classical": ["#2b7bba", "#7db8e3", "#4b5fa8"],
    "neural": ["#d9730d", "#f2b36b", "#b0481f"],
    "baseline": ["#8b919a"],
}
FAMILY = {family: shades[0] for family, shades in SHADES.items()}
# After Paul Tol's muted scheme, which is colour-blind safe, without the hues that stand for the families.
GROUPS = ["#44aa99", "#cc6677", "#d6c05f", "#7766cc", "#88ccee", "#228844", "#aa4499", "#999933", "#a0522d"]
OTHERS = "#a9adb4"
HEAT = "#1f9480"
MARKERS = "osD^vPX"

WIDTH = 3.9
"""Of a panel, in inches: as wide as a phone, so that its lettering is never shrunk much."""
SMALL = 7.5

PARAMETERS: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.size": 8.5,
    "text.parse_math": False,
    "text.color": INK,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.titlesize": 8.5,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": GRID,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.handlelength": 1.3,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
}


def wrapped(name: str, width: int = 24) -> str:
    """A name broken over lines, at its commas where it has any."""
    lines = textwrap.wrap(
        name.replace(",", ",\t"), width, expand_tabs=False, replace_whitespace=False, max_lines=4
    )
    return "\n".join(lines).replace("\t", "")


def first_of_each_family(competitors: Sequence[Competitor], most: int) -> list[Competitor]:
    """That many classical and neural ones, and one baseline."""
    families = grouped(competitors, lambda competitor: competitor.family)
    limits = {"classical": most, "neural": most, "baseline": 1}
    return [competitor for family, limit in limits.items() for competitor in families.get(family, [])[:limit]]


def shades(competitors: Sequence[Competitor]) -> list[str]:
    """A colour for each method: its family's, a shade further for each one before it."""
    unused = {family: iter(colours) for family, colours in SHADES.items()}
    return [next(unused[competitor.family]) for competitor in competitors]


def with_inputs(names: Sequence[str], competitors: Sequence[Competitor]) -> list[str]:
    """Each name, followed by what that method had and some other one lacked."""
    methods = [competitor.inputs for competitor in competitors if competitor.family != "baseline"]
    shared = Inputs(all(inputs.labels for inputs in methods), all(inputs.features for inputs in methods))
    return [
        " + ".join([name, *competitor.inputs.beyond(shared)])
        for name, competitor in zip(names, competitors, strict=True)
    ]


def group_colour(group: int) -> str:
    return GROUPS[group] if 0 <= group < len(GROUPS) else OTHERS


def dots(ax: Axes, points: Array, families: list[str], **look: Any) -> None:
    """A point for each method, in its family's colour."""
    import seaborn as sns

    look = {"palette": FAMILY, "linewidth": 0, "s": 32, "zorder": 2} | look
    sns.scatterplot(x=points[:, 0], y=points[:, 1], hue=families, legend=False, ax=ax, **look)


def legend(ax: Axes, names: Sequence[str], colours: Sequence[str], markers: Sequence[str] = "") -> None:
    """Under the panel, in as many columns as the names allow."""
    from matplotlib.lines import Line2D

    keys = zip(colours, markers or "s" * len(colours), strict=False)
    handles = [
        Line2D([], [], color=colour, marker=shape, markersize=5.5, linestyle="") for colour, shape in keys
    ]
    labels = [wrapped(name, 48) for name in names]
    for columns in range(min(len(names), 4), 0, -1):
        box = ax.figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        if columns == 1 or box.get_window_extent().width < ax.figure.bbox.width:
            return
        box.remove()


def family_legend(ax: Axes, families: list[str], shapes: dict[str, str]) -> None:
    """The families' colours, then what each shape of marker means."""
    present = [family for family in FAMILY if family in families]
    colours = [FAMILY[family] for family in present] + [INK] * len(shapes)
    legend(ax, [*present, *shapes], colours, ["o"] * len(present) + list(shapes.values()))


def heat(ax: Axes, shade: Array, texts: list[list[str]], rows: list[str], columns: list[str]) -> None:
    """Cells shaded from 0 to 1, each with its text."""
    import seaborn as sns
    from matplotlib.colors import LinearSegmentedColormap, to_rgba

    # One hue from faint to strong, through which a light or a dark page shows.
    colours = LinearSegmentedColormap.from_list("strength", [to_rgba(HEAT, 0.05), to_rgba(HEAT, 0.8)])
    lettering = {"annot": texts, "fmt": "", "annot_kws": {"size": SMALL, "color": INK, "in_layout": False}}
    bare = {"cbar": False, "xticklabels": False, "yticklabels": False}
    sns.heatmap(shade, vmin=0, vmax=1, cmap=colours, ax=ax, **lettering, **bare)
    crowded = max(map(len, columns)) * len(columns) > 40
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    ax.set_xticks([at + 0.5 for at in range(len(columns))], list(map(wrapped, columns)), color=INK, **slant)
    ax.set_yticks([at + 0.5 for at in range(len(rows))], rows, color=INK, rotation=0)
    ax.grid(False)
