"""Formats that give a node and then its neighbours: adjacency lists, SIF and LGL."""

from collections.abc import Iterator

from graphduel.core.errors import UsageError
from graphduel.datasets.io.graph_files.listing import Listing


def read_adjacency_list(origin: str, text: str) -> Listing:
    listing = Listing(origin)
    for number, (node, *neighbours) in _rows(text, "\t,"):
        if node.startswith("#"):
            continue
        if neighbours and neighbours[-1].endswith("}"):
            raise UsageError(
                f"{origin}, line {number}: multiline adjacency lists are not supported. Save it as GraphML."
            )
        if node.count("(") != node.count(")"):
            raise UsageError(
                f"{origin}, line {number}: the nodes' names hold the separator, so they cannot be told apart. "
                "Write it again with delimiter='\\t', or as GraphML."
            )
        node = node.removesuffix(":")
        listing.nodes.setdefault(node, {})
        for neighbour in neighbours:
            listing.add_edge(node, neighbour, {})
    listing.add_ends_as_nodes()
    return listing


def read_sif(origin: str, text: str) -> Listing:
    listing = Listing(origin)
    for number, (node, *rest) in _rows(text, "\t"):
        if len(rest) == 1:
            raise UsageError(
                f"{origin}, line {number}: a line of SIF has a node, a kind of edge and its other ends."
            )
        listing.nodes.setdefault(node, {})
        for neighbour in rest[1:]:
            listing.add_edge(node, neighbour, {"interaction": rest[0]})
    listing.add_ends_as_nodes()
    return listing


def read_lgl(origin: str, text: str) -> Listing:
    listing, node = Listing(origin), None
    for number, (first, *rest) in _rows(text, ""):
        if first == "#" and len(rest) == 1:
            node = rest[0]
            listing.nodes.setdefault(node, {})
        elif node is not None and len(rest) < 2:
            listing.add_edge(node, first, {"weight": rest[0]} if rest else {})
        else:
            raise UsageError(
                f"{origin}, line {number}: LGL has '# NODE', and below it lines of 'NEIGHBOUR WEIGHT'."
            )
    listing.add_ends_as_nodes()
    return listing


def _rows(text: str, separators: str) -> Iterator[tuple[int, list[str]]]:
    """Spaces part the cells only where no other separator does."""
    lines = text.split("\n")
    used = (mark for mark in separators if any(mark in line for line in lines if not line.startswith("#")))
    separator = next(used, None)
    for number, line in enumerate(lines, 1):
        if cells := [cell.strip() for cell in line.split(separator) if cell.strip()]:
            yield number, cells
