"""Colours and lettering. The page swaps INK, MUTED and GRID for lighter ones in dark mode."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from graphduel.core.arrays import Array

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"

INK, MUTED, GRID = "#2a2e35", "#686f7a", "#e4e6ea"
SHADES = {
    "classical": ["#2b7bba", "#7db8e3", "#4b5fa8"],
    "neural": ["#d9730d", "#f2b36b", "#b0481f"],
    "baseline": ["#8b919a", "#b9bdc4"],
}
FAMILY = {family: shades[0] for family, shades in SHADES.items()}
# After Paul Tol's muted scheme, which is colour-blind safe, without the hues that stand for the families.
GROUPS = ["#44aa99", "#cc6677", "#d6c05f", "#7766cc", "#88ccee", "#228844", "#aa4499", "#999933", "#a0522d"]
OTHERS = "#a9adb4"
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


def shades(families: Iterable[str]) -> list[str]:
    """A colour for each method: its family's, a shade further for each one before it."""
    seen: Counter[str] = Counter()
    colours = []
    for family in families:
        colours.append(SHADES[family][seen[family] % len(SHADES[family])])
        seen[family] += 1
    return colours


def group_colour(group: int) -> str:
    return GROUPS[group] if 0 <= group < len(GROUPS) else OTHERS


def legend(ax: Axes, names: Sequence[str], colours: Sequence[str], markers: Sequence[str] = "") -> None:
    """Under the panel, in as many columns as the names allow."""
    from matplotlib.lines import Line2D

    keys = zip(colours, markers or "s" * len(colours), strict=False)
    handles = [
        Line2D([], [], color=colour, marker=marker, markersize=5.5, linestyle="") for colour, marker in keys
    ]
    columns = max(1, min(4, int(ax.figure.bbox.width / ax.figure.dpi * 15) // (max(map(len, names)) + 7)))
    labels = [wrapped(name, 48) for name in names]
    ax.figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def heat(ax: Axes, shade: Array, texts: Array) -> None:
    """Cells shaded from 0 to 1, each with its text."""
    import seaborn as sns

    colours = sns.blend_palette(["#eef3f0", "#6fb3a4", "#17544d"], as_cmap=True)
    sns.heatmap(
        shade, vmin=0, vmax=1, cmap=colours, annot=texts, fmt="", annot_kws={"size": SMALL, "in_layout": False},
        cbar=False, xticklabels=False, yticklabels=False, ax=ax,
    )  # fmt: skip
    ax.grid(False)
