"""What a graph file lists, and the network that follows from it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from graphduel.core.errors import UsageError
from graphduel.datasets.io.edge_values import WEIGHT
from graphduel.datasets.io.objects import by_attribute, check_size, listed_network
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph
from graphduel.datasets.io.table import quoted, word

Attributes = dict[str, Any]


@dataclass
class Listing:
    origin: str
    named_by: tuple[str, ...] = ()
    """The first of these attributes that tells all nodes apart names them, in place of the file's ids."""
    weighed_by: str | None = None
    """The format's own word for a weight."""
    nodes: dict[Any, Attributes] = field(default_factory=dict)
    ends: list[tuple[Any, Any]] = field(default_factory=list)
    of_edges: list[Attributes] = field(default_factory=list)
    n_directed: int = 0
    notes: list[str] = field(default_factory=list)

    def add_node(self, node: Any, attributes: Attributes) -> None:
        if node is None:
            raise UsageError(f"{self.origin}: node number {len(self.nodes) + 1} has no id.")
        if node in self.nodes:
            raise UsageError(f"{self.origin} has more than one node with the id {quoted(node)}.")
        self.nodes[node] = attributes

    def add_edge(self, source: Any, target: Any, attributes: Attributes, directed: bool = False) -> None:
        if source is None or target is None:
            raise UsageError(f"{self.origin}: edge number {len(self.ends) + 1} lacks a source or a target.")
        self.ends.append((source, target))
        self.of_edges.append(attributes)
        self.n_directed += directed

    def add_ends_as_nodes(self) -> None:
        for pair in self.ends:
            for end in pair:
                self.nodes.setdefault(end, {})

    def network(self, options: ReadOptions) -> RawGraph:
        check_size(self.origin, len(self.nodes), len(self.ends))
        position = {node: index for index, node in enumerate(self.nodes)}
        try:
            pairs = np.array([(position[source], position[target]) for source, target in self.ends])
        except KeyError as error:
            raise UsageError(
                f"{self.origin} has an edge at {quoted(error.args[0])}, which is not among its nodes."
            ) from None
        of_nodes, of_edges = by_attribute(list(self.nodes.values())), by_attribute(self.of_edges)
        names = next(
            (of_nodes[name] for name in self.named_by if _are_names(of_nodes.get(name, [None]))),
            list(self.nodes),
        )
        if not options.weight and self._has_own_weights(of_edges):
            options = replace(options, weight=self.weighed_by)
        network = listed_network(self.origin, names, pairs, of_nodes, of_edges, options)
        notes = [*self.notes]
        if 0 < self.n_directed < len(pairs) and options.directed is None:
            notes.append(
                f"Only {self.n_directed:,} of the {len(pairs):,} edges have a direction, so all are taken as "
                "undirected. To take each from its source to its target, pass --directed."
            )
        return replace(network, directed=self.n_directed == len(pairs), notes=(*network.notes, *notes))

    def _has_own_weights(self, of_edges: dict[str, list[Any]]) -> bool:
        return (
            self.weighed_by in of_edges
            and not any(re.fullmatch(WEIGHT, word(name)) for name in of_edges)
            and all(isinstance(value, int | float | None) for value in of_edges[self.weighed_by])
        )


def number_or_text(text: str) -> int | float | str:
    for kind in (int, float) if "_" not in text else ():
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def _are_names(values: list[Any]) -> bool:
    names = {"" if value is None else str(value).strip() for value in values}
    return len(names) == len(values) and "" not in names
