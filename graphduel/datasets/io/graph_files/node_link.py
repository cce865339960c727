"""JSON with a list of nodes and a list of links, as NetworkX, D3 and Cytoscape write it."""

import json
from typing import Any

from graphduel.core.errors import UsageError
from graphduel.datasets.io.graph_files.listing import Attributes, Listing


def read_node_link(origin: str, text: str) -> Listing:
    document = json.loads(text)
    parts = document.get("elements", document) if isinstance(document, dict) else None
    parts = parts if isinstance(parts, dict) else {}
    nodes, edges = _items(parts.get("nodes")), _items(parts.get("links", parts.get("edges")))
    if nodes is None or edges is None:
        raise UsageError(
            f"{origin} is not node-link JSON, which has a list of 'nodes' and one of 'links' or 'edges'."
        )
    ends = [(edge.pop("source", None), edge.pop("target", None)) for edge in edges]
    key = next((key for key in ("id", "key", "name") if all(key in node for node in nodes)), None)
    ids = [_id(node[key] if key else index) for index, node in enumerate(nodes)]
    known = set(ids)
    # Older writers give an end as a position in the list of nodes.
    are_positions = any(_id(end) not in known for pair in ends for end in pair) and all(
        isinstance(end, int) and 0 <= end < len(ids) for pair in ends for end in pair
    )
    listing = Listing(origin, weighed_by="value")
    for node, attributes in zip(ids, nodes, strict=True):
        listing.add_node(node, attributes)
    for pair, attributes in zip(ends, edges, strict=True):
        source, target = (ids[end] if are_positions else _id(end) for end in pair)
        own = {name: value for name, value in attributes.items() if name not in ("id", "key")}
        listing.add_edge(source, target, own, document.get("directed") is True)
    return listing


def _items(listed: Any) -> list[Attributes] | None:
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        return None
    return [item.pop(inner) | item if (inner := _inner(item)) else item for item in listed]


def _inner(item: Attributes) -> str | None:
    """Where Cytoscape and Graphology keep an item's attributes."""
    return next((name for name in ("data", "attributes") if isinstance(item.get(name), dict)), None)


def _id(value: Any) -> str | None:
    return None if value is None else str(tuple(value) if isinstance(value, list) else value)
