"""GraphML and GEXF, in any of their namespaces."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from graphduel.core.errors import UsageError
from graphduel.datasets.io.graph_files.listing import Attributes, Listing, number_or_text
from graphduel.datasets.io.raw_graph import check_count
from graphduel.datasets.io.table import quoted

_NUMERIC_TYPES = {"byte", "short", "int", "integer", "long", "biginteger", "float", "double", "bigdecimal"}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class _Key(NamedTuple):
    """The declaration of an attribute."""

    name: str
    type: str = "string"
    default: str | None = None

    def value(self, text: str | None) -> Any:
        if not (text := (text or "").strip()):
            return None
        if self.type == "boolean":
            return _TRUTH.get(text.lower(), text)
        return number_or_text(text) if self.type in _NUMERIC_TYPES else text


def read_xml(origin: str, content: str | bytes) -> Listing:
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("graphml", "gexf"):
        raise UsageError(f"{origin} is XML of the kind {quoted(root.tag)}, and neither GraphML nor GEXF.")
    if len(graphs := root.findall("graph")) != 1:
        raise UsageError(f"{origin} must hold one graph, and has {len(graphs)}.")
    listing = _read_graphml(origin, root) if root.tag == "graphml" else _read_gexf(origin, graphs[0])
    listing.add_ends_as_nodes()
    return listing


def _read_graphml(origin: str, root: Element) -> Listing:
    if root.find(".//hyperedge") is not None:
        raise UsageError(f"{origin} has hyperedges. An edge must have two ends.")
    keys = {
        kind: {
            key.get("id", ""): _Key(
                key.get("attr.name") or key.get("id", ""), key.get("attr.type", ""), key.findtext("default")
            )
            for key in root.iterfind("key")
            if key.get("for", "all") in (kind, "all")
        }
        for kind in ("node", "edge")
    }
    defaults = {kind: _defaults(own) for kind, own in keys.items()}

    def attributes(element: Element) -> Attributes:
        # Data with elements inside it says how yEd draws, and holds the label.
        drawn = {"label": label.text} if (label := element.find("data//NodeLabel")) is not None else {}
        data = ((data.get("key", ""), data.text) for data in element.findall("data") if not len(data))
        return defaults[element.tag] | drawn | _values(keys[element.tag], data)

    listing = Listing(origin)
    for graph in root.iter("graph"):
        for kind in ("node", "edge"):
            check_count(origin, graph.get(f"parse.{kind}s"), len(graph.findall(kind)), f"{kind}s")
        by_default = graph.get("edgedefault") == "directed"
        for edge in graph.findall("edge"):
            directed = _TRUTH.get(edge.get("directed", "").lower(), by_default)
            listing.add_edge(edge.get("source"), edge.get("target"), attributes(edge), directed)
    linked = {end for pair in listing.ends for end in pair}
    for node in root.iter("node"):
        # A group that no edge touches is only a frame around other nodes.
        if node.find("graph/node") is None or node.get("id") in linked:
            listing.add_node(node.get("id"), attributes(node))
    if all(node == f"n{index}" for index, node in enumerate(listing.nodes)):
        listing.named_by = ("name",)
    return listing


def _read_gexf(origin: str, graph: Element) -> Listing:
    keys = {
        kind: {
            key.get("id", ""): _Key(
                key.get("title") or key.get("id", ""), key.get("type", ""), key.findtext("default")
            )
            for key in graph.iterfind(f"attributes[@class='{kind}']/attribute")
        }
        for kind in ("node", "edge")
    }
    defaults = {kind: _defaults(own) for kind, own in keys.items()}
    listing, changing = Listing(origin), set()

    def attributes(element: Element, own: tuple[str, ...]) -> Attributes:
        data = [
            (data.get("for", data.get("id", "")), data.get("value"))
            for data in element.findall("attvalues/attvalue")
        ]
        values = _values(keys[element.tag], data)
        if len(values) < len(data):
            changing.add(element.tag)
        values.pop("networkx_key", None)
        return defaults[element.tag] | {name: element.get(name) for name in own if element.get(name)} | values

    for kind in ("node", "edge"):
        for group in graph.iter(f"{kind}s"):
            # Writers disagree on whether nested nodes count.
            if len(group.findall(kind)) == len(group.findall(f".//{kind}")):
                check_count(origin, group.get("count"), len(group.findall(kind)), f"{kind}s")
    for node in graph.iter("node"):
        listing.add_node(node.get("id"), attributes(node, ("label",)))
    for edge in graph.iter("edge"):
        listing.add_edge(
            edge.get("source"),
            edge.get("target"),
            attributes(edge, ("weight", "label", "kind", "start", "end", "timestamp")),
            edge.get("type", graph.get("defaultedgetype", "")).lower() == "directed",
        )
    listing.notes = [
        f"Some {kind} attributes change over time. Their last values are used." for kind in sorted(changing)
    ]
    return listing


def _defaults(keys: dict[str, _Key]) -> Attributes:
    return {key.name: key.value(key.default) for key in keys.values() if key.default is not None}


def _values(keys: dict[str, _Key], data: Iterable[tuple[str, str | None]]) -> Attributes:
    """A key that was never declared is its own name."""
    declared = ((keys.get(key) or _Key(key), text) for key, text in data)
    return {key.name: key.value(text) for key, text in declared}
