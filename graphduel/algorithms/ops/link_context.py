"""What directions and times say about a pair. Classical learners and networks read the same columns."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.edge_table import Events, arcs_of
from graphduel.tasks.known_links import Links, has_arc

HALF_LIVES = (0.01, 0.05, 0.25)
"""As shares of all the rows. Age is counted in rows, so that neither the unit of time nor a quiet spell matters."""


class LinkContext:
    def __init__(self, links: Links) -> None:
        self._links, n_nodes = links, links.graph.n_nodes
        columns = (
            [] if links.arcs is None else [np.log1p((links.arcs != 0).sum(axis=axis)) for axis in (1, 0)]
        )
        self._replies = None
        if links.events is not None and links.predicts_future:
            events, firsts = links.events, links.first_events
            for half_life in HALF_LIVES:
                sent, received = activity(events, events, half_life, n_nodes)
                counts = [sent, received] if links.arcs is not None else [sent + received]
                counts.append(np.add(*activity(firsts, events, half_life, n_nodes)))
                columns += [np.log(count + 0.05) for count in counts]
            latest, earliest, ages = np.ones(n_nodes), np.zeros(n_nodes), _ages(events, events).repeat(2)
            np.minimum.at(latest, events.ends.ravel(), ages)
            np.maximum.at(earliest, events.ends.ravel(), ages)
            columns += [np.log(latest + 0.002), np.log(earliest + 0.02), np.log1p(links.graph.degrees)]
            if links.arcs is not None:
                self._replies = arcs_of(events.ends, 0.5 ** (ages[::2] / HALF_LIVES[1]), n_nodes)
        self._of_nodes = np.column_stack(columns) if columns else None

    def __bool__(self) -> bool:
        return self._of_nodes is not None

    def __call__(self, pairs: Array) -> Array:
        """A row for each pair. Without directions, it is the same in either order."""
        if self._of_nodes is None:
            return np.empty((len(pairs), 0))
        first, second = self._of_nodes[pairs[:, 0]], self._of_nodes[pairs[:, 1]]
        if not self._links.is_ordered:
            return np.hstack([np.minimum(first, second), np.maximum(first, second)])
        columns = [first, second]
        if self._links.arcs is not None and self._replies is not None and len(pairs):
            columns += [
                has_arc(self._links.arcs, pairs[:, ::-1]),
                np.log1p(self._replies[pairs[:, 1], pairs[:, 0]]),
            ]
        return np.column_stack(columns)


def activity(rows: Events, history: Events, half_life: float, n_nodes: int) -> tuple[Array, Array]:
    """How many of the rows each node sent and received, with each fading by its age in the history."""
    weights = 0.5 ** (_ages(rows, history) / half_life)
    return np.bincount(rows.source, weights, n_nodes), np.bincount(rows.target, weights, n_nodes)


def _ages(rows: Events, history: Events) -> Array:
    """The share of the history that came later."""
    return 1 - np.searchsorted(history.time, rows.time, side="right") / max(len(history), 1)
