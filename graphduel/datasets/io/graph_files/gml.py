"""GML. NetworkX misreads `2e-05` and refuses repeated edges, and igraph refuses ids that are text."""

import html
import re
from typing import Any

from graphduel.core.errors import UsageError
from graphduel.datasets.io.graph_files.listing import Attributes, Listing, number_or_text
from graphduel.datasets.io.table import quoted

Record = dict[str, list[Any]]
"""Each key with all its values, since a key may repeat."""

_TOKEN = re.compile(r'"[^"]*"|#.*|[\[\]]|[^\s\[\]"]+|"')
_UTF8_AS_LATIN1 = re.compile("[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")
_ENTITY = re.compile(r"&#?\w+;")


def read_gml(origin: str, text: str) -> Listing:
    graphs = _records(_parse(origin, text), "graph")
    if len(graphs) != 1:
        raise UsageError(f"{origin} must hold one graph, and has {len(graphs)}.")
    listing = Listing(origin, named_by=("label", "name"), weighed_by="value")
    directed = graphs[0].get("directed") == [1]
    for node in map(_attributes, _records(graphs[0], "node")):
        listing.add_node(_id(node.pop("id", None)), node)
    for edge in map(_attributes, _records(graphs[0], "edge")):
        for own_id in ("id", "key"):
            edge.pop(own_id, None)
        source, target = _id(edge.pop("source", None)), _id(edge.pop("target", None))
        listing.add_edge(source, target, edge, edge.pop("directed", directed) == 1)
    return listing


def unless_utf8(origin: str, text: str) -> str:
    """Any bytes are Latin-1, which GML prescribes, so a file in UTF-8 would pass with its names garbled."""
    if found := _UTF8_AS_LATIN1.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise UsageError(
            f"{origin}, line {line}: GML is Latin-1, but this looks like UTF-8, as igraph and Gephi write it. "
            "Pass --encoding utf-8, or else --encoding latin-1."
        )
    return text


def _parse(origin: str, text: str) -> Record:
    opened: list[Record] = [{}]
    key = None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        if key is None and token == "]" and len(opened) > 1:
            opened.pop()
        elif key is None and token[0] not in '"[]':
            key = token
        elif key is not None and token not in ("]", '"'):
            value = {} if token == "[" else _value(token)
            opened[-1].setdefault(key, []).append(value)
            opened += [value] if token == "[" else []
            key = None
        else:
            line = text.count("\n", 0, match.start()) + 1
            raise UsageError(f"{origin}, line {line}: GML has no place for {quoted(token)} here.")
    if len(opened) > 1 or key is not None:
        raise UsageError(f"{origin} ends in the middle of its GML. It may be cut short.")
    return opened[0]


def _value(token: str) -> Any:
    if token[0] != '"':
        return number_or_text(token)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), token[1:-1])


def _records(parent: Record, key: str) -> list[Record]:
    return [value for value in parent.get(key, []) if isinstance(value, dict)]


def _attributes(record: Record) -> Attributes:
    """A repeated key is a vector. Nested records only say how to draw."""
    return {
        key: [value for value in values if value != "_networkx_list_start"] if len(values) > 1 else values[0]
        for key, values in record.items()
        if not isinstance(values[0], dict)
    }


def _id(value: Any) -> str | None:
    return None if value is None else str(value)
