"""Draws panels, and computes each drawing, projection and layout only once."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.digest import digest
from graphduel.reports.figures.cache import Computation, FigureCache, Starter
from graphduel.reports.figures.style import PARAMETERS, WIDTH

Format = Literal["svg", "pdf"]
# Without a date, the same data gives the same bytes.
METADATA = {"svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]), "pdf": {"CreationDate": None}}


class NotDrawn(Exception):
    """The drawing is not in the store, and there is no time to make it."""


@dataclass(frozen=True)
class Panel:
    drawing: Computation
    width: float
    """In inches."""

    @property
    def content(self) -> bytes:
        return self.drawing().tobytes()


@dataclass(frozen=True)
class Figure:
    kind: str
    title: str
    caption: str
    """What to see in it."""
    panels: list[Panel]
    key: Sequence[tuple[str, str]] = ()
    """Names with their colours, where several panels share them."""

    @property
    def width(self) -> float:
        return sum(panel.width for panel in self.panels)


FigureFactory = Callable[["Renderer"], Figure | None]
"""A figure still to be made. It gives None if the data turns out to have nothing to show."""


@dataclass(frozen=True)
class Renderer:
    cache: FigureCache
    form: Format = "svg"
    may_draw: bool = True

    def panel(
        self, draw: Callable[..., None], *data: object, width: float = WIDTH, height: float = 3.1
    ) -> Panel:
        """`draw(ax, *data)`, made only if that code has not yet drawn that data."""
        key = digest(self._code, self.form, draw.__name__, data, width, height)
        compute = partial(_draw, key, draw, data, (width, height), self.form)
        return Panel(self._recall(key, compute, self.cache.start), width)

    def projection(self, vectors: Array) -> Array:
        return self._recall(digest("t-SNE", vectors), lambda: _project(vectors))()

    def layout(self, n_nodes: int, edges: Array) -> Array:
        return self._recall(digest("layout", n_nodes, edges), lambda: _lay_out(n_nodes, edges))()

    @cached_property
    def _code(self) -> str:
        sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
        return digest(sources, version("matplotlib"), version("seaborn"))

    def _recall(self, key: str, compute: Computation, start: Starter | None = None) -> Computation:
        if (found := self.cache.find(key)) is not None:
            return lambda: found
        if not self.may_draw:
            raise NotDrawn
        return self.cache.keeping(key, start(compute) if start else compute)


def _draw(
    key: str, draw: Callable[..., None], data: tuple[Any, ...], size: tuple[float, float], form: Format
) -> Array:
    from matplotlib import figure, style
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    content = BytesIO()
    with style.context(["default", PARAMETERS | {"svg.hashsalt": key}]), warnings.catch_warnings():
        # Text stays text, so a letter that matplotlib's font lacks is drawn by the reader's.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        page = figure.Figure(figsize=size, layout="constrained")
        FigureCanvasAgg(page)
        draw(page.add_subplot(), *data)
        page.savefig(content, format=form, dpi=200, transparent=True, metadata=METADATA[form])
    return np.frombuffer(content.getvalue(), dtype=np.uint8)


def _project(vectors: Array) -> Array:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    points = np.nan_to_num(vectors.astype(np.float64), posinf=0, neginf=0)
    points /= np.abs(points).max() or 1
    # A little noise parts equal rows, on which t-SNE divides by zero.
    points = np.pad(points, [(0, 0), (0, 1)])
    points += np.random.default_rng(0).normal(0, 1e-4, points.shape)
    embed = TSNE(perplexity=min(30, (len(points) - 1) / 3), max_iter=400, angle=0.8, random_state=0)
    # On so few points threads gain little, and on a busy machine they wait for one another ten times as long.
    with threadpool_limits(1):
        return embed.fit_transform(points)


def _lay_out(n_nodes: int, edges: Array) -> Array:
    import networkx as nx

    network = nx.empty_graph(n_nodes)
    network.add_edges_from(edges.tolist())
    places = nx.spring_layout(network, seed=0, iterations=100)
    return np.array([places[node] for node in range(n_nodes)])
