"""The links that are known at some point, in every form. A task splits them, and a learner splits them again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.edge_table import Events, arcs_of
from graphduel.datasets.graph import Graph
from graphduel.tasks.inputs import Deferred, Missing
from graphduel.tasks.pair_space import PairSpace
from graphduel.tasks.pairs import is_edge, scorable_nodes


@dataclass(frozen=True, eq=False)
class Links:
    """With the rules by which further links will be asked for, so that a method can learn as it is tested."""

    graph: Graph
    arcs: sparse.csr_array | None = None
    events: Events | None = None
    n_first: int = 0
    """With two kinds of node, how many are of the first."""
    scores_unseen: bool = False
    """Whether pairs with an end that has no known link are scored."""
    predicts_future: bool = False
    """Whether the links that are asked for come after these. If not, they were held out at random."""

    @classmethod
    def of(cls, dataset: Dataset, scores_unseen: bool = False, predicts_future: bool = False) -> "Links":
        rows = dataset.edges
        return cls(dataset.graph, rows.arcs, rows.events, rows.n_first, scores_unseen, predicts_future)

    @property
    def is_ordered(self) -> bool:
        return self.arcs is not None or self.n_first > 0

    @cached_property
    def among(self) -> Array:
        """A mask of the nodes that a scored pair may have as ends."""
        return scorable_nodes(self.graph, self.scores_unseen)

    @property
    def interactions(self) -> sparse.csr_array:
        return self.graph.adjacency[: self.n_first, self.n_first :]

    def as_inputs(self) -> dict[str, object]:
        return {
            "graph": self.graph,
            "arcs": Missing("the graph has no directions") if self.arcs is None else self.arcs,
            "events": Missing("the graph has no times") if self.events is None else self.events,
            "interactions": Deferred(lambda: self.interactions)
            if self.n_first
            else Missing("the graph has one kind of node"),
        }

    def non_links(self, among: Array) -> PairSpace:
        """A random split holds out both directions together, so there the reverse of an arc is no negative either."""
        if self.arcs is None:
            return PairSpace(self.graph, among, self.n_first)
        return PairSpace.of_arcs(self.arcs if self.predicts_future else self.graph.adjacency, among)

    def scorable(self, pairs: Array) -> Array:
        return pairs.compress(self.among[pairs[:, 0]] & self.among[pairs[:, 1]], axis=0)

    def directions(self, edges: Array) -> Array:
        """The arcs of these edges, in their order. The edges themselves, if the graph has no directions."""
        if self.arcs is None:
            return edges
        both = np.stack([edges, edges[:, ::-1]], axis=1).reshape(-1, 2)
        return both[has_arc(self.arcs, both)]

    def within(self, graph: Graph) -> "Links":
        """Those that a part of the graph holds."""
        arcs = None if self.arcs is None else sparse.csr_array(self.arcs.multiply(graph.adjacency != 0))
        events = None if self.events is None else self.events[is_edge(graph, self.events.ends)]
        return replace(self, graph=graph, arcs=arcs, events=events)

    def before(self, time: float) -> "Links":
        assert self.events is not None
        events, n_nodes = self.events[: np.searchsorted(self.events.time, time)], self.graph.n_nodes
        arcs = None if self.arcs is None else arcs_of(events.ends, events.weight, n_nodes)
        return replace(
            self, graph=Graph.from_edges(events.ends, n_nodes, events.weight), arcs=arcs, events=events
        )

    @cached_property
    def first_events(self) -> Events:
        """The first occurrence of each pair."""
        assert self.events is not None
        keys = self.events.source * self.graph.n_nodes + self.events.target
        return self.events[np.sort(np.unique(keys, return_index=True)[1])]

    def new_between(self, start: float, end: float) -> Events:
        return self.first_events[slice(*np.searchsorted(self.first_events.time, [start, end]))]


def has_arc(arcs: sparse.csr_array, pairs: Array) -> Array:
    return arcs[pairs[:, 0], pairs[:, 1]] != 0 if len(pairs) else np.zeros(0, dtype=bool)


def cut_time(times: Array, share: float) -> float:
    """The time from which on lie about this share of the rows. Equal times stay together, and some rows lie before."""
    distinct, counts = np.unique(times, return_counts=True)
    if share <= 0 or len(distinct) < 2:
        return np.inf
    later = len(times) - np.cumsum(counts)[:-1]
    return float(distinct[1:][np.abs(later - share * len(times)).argmin()])
