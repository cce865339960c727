"""Pajek's networks and projects."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.graph_files.listing import Attributes, Listing, number_or_text
from graphduel.datasets.io.raw_graph import check_count
from graphduel.datasets.io.table import quoted

_TOKEN = re.compile(r'"[^"]*"(?!\S)|\S+')
_ABOUT_NODES = ("*partition", "*vector")
_NOT_READ = ("*permutation", "*cluster", "*hierarchy", "*description")


@dataclass
class _Section:
    keyword: str
    words: list[str]
    line: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    """Each with its line."""

    def values(self) -> list[str]:
        return [value for _, row in self.rows for value in row]


class _Reader:
    def __init__(self, origin: str) -> None:
        self.listing = Listing(origin, named_by=("label",))
        self._n_first = 0

    def fault(self, line: int, problem: str) -> UsageError:
        return UsageError(f"{self.listing.origin}, line {line}: {problem}")

    def vertices(self, section: _Section) -> None:
        counts = [int(word) for word in section.words[:2] if word.isdecimal()]
        if not counts or counts[0] < counts[-1]:
            raise self.fault(
                section.line, "*Vertices needs their number, and for two modes that of the first."
            )
        limits.NODES.check(counts[0], self.listing.origin)
        self._n_first = counts[1] if counts[1:] else 0
        self.listing.nodes = {
            node: {"bipartite": node > self._n_first} if self._n_first else {}
            for node in range(1, counts[0] + 1)
        }
        for line, (number, *rest) in section.rows:
            attributes = self.listing.nodes[self._vertex(number, line)]
            if "label" in attributes:
                raise self.fault(line, f"vertex {number} is listed twice.")
            attributes["label"] = html.unescape(rest.pop(0)) if rest else None
            for axis in "xyz":
                if rest and _is_number(rest[0]):
                    attributes[axis] = float(rest.pop(0))
            attributes |= _parameters(rest)

    def edges(self, section: _Section) -> None:
        relation = (
            {"relation": section.words[-1]} if section.words and section.words[0].startswith(":") else {}
        )
        directed = not section.keyword.startswith("*edges")
        if section.keyword == "*matrix":
            self._matrix(section, relation)
            return
        for line, row in section.rows:
            attributes: Attributes = (
                {"relation": row.pop(0)[:-1]} if row[0].endswith(":") and row[1:] else {**relation}
            )
            source, rest = self._vertex(row[0], line), row[1:]
            if section.keyword.endswith("list"):
                targets = [self._vertex(target.removeprefix("-"), line) for target in rest]
            elif not rest:
                raise self.fault(line, "an edge needs two ends.")
            else:
                targets = [self._vertex(rest.pop(0), line)]
                if rest and not rest[0].isalpha() and rest[0][:1] != "[":
                    attributes["weight"] = rest.pop(0)
                attributes = _parameters(rest) | attributes
            for target in targets:
                self.listing.add_edge(source, target, attributes, directed)

    def _matrix(self, section: _Section, relation: Attributes) -> None:
        n_nodes, cells = len(self.listing.nodes), section.values()
        shape = self._n_first or n_nodes, n_nodes - self._n_first
        if len(cells) != shape[0] * shape[1] or not all(map(_is_number, set(cells))):
            raise self.fault(section.line, "the matrix must have {} rows of {} numbers.".format(*shape))
        matrix = np.array(cells, dtype=float).reshape(shape)
        is_weighted = not np.isin(matrix, (0, 1)).all()
        for row, column in np.argwhere(matrix).tolist():
            weight = {"weight": float(matrix[row, column])} if is_weighted else {}
            self.listing.add_edge(row + 1, self._n_first + column + 1, relation | weight, directed=True)

    def attribute(self, heading: _Section, body: _Section) -> None:
        """A partition or a vector of a project."""
        name, values = " ".join(heading.words) or heading.keyword[1:], body.values()
        check_count(
            self.listing.origin, next(iter(body.words), None), len(values), f"values in {quoted(name)}"
        )
        if len(values) == len(self.listing.nodes):
            for attributes, value in zip(self.listing.nodes.values(), values, strict=True):
                attributes[name] = number_or_text(value)

    def _vertex(self, text: str, line: int) -> int:
        if not text.isdecimal() or int(text) not in self.listing.nodes:
            raise self.fault(
                line, f"{quoted(text)} is no vertex. They run from 1 to {len(self.listing.nodes):,}."
            )
        return int(text)


def read_pajek(origin: str, text: str) -> Listing:
    reader, heading = _Reader(origin), _Section("*network", [], 0)
    attributes = []
    for section in _sections(origin, text):
        if section.keyword in ("*network", *_ABOUT_NODES, *_NOT_READ):
            heading = section
        elif section.keyword == "*vertices" and heading.keyword in _ABOUT_NODES:
            attributes.append((heading, section))
        elif section.keyword == "*vertices" and heading.keyword in ("*network", "*description"):
            if reader.listing.nodes:
                raise reader.fault(
                    section.line, "a second network begins. Save the one that you mean as .net."
                )
            reader.vertices(section)
        elif section.keyword in ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix"):
            reader.edges(section)
        elif section.keyword != "*vertices":
            raise reader.fault(section.line, f"the section {quoted(section.keyword)} is not supported.")
    for heading, body in attributes:
        reader.attribute(heading, body)
    return reader.listing


def _sections(origin: str, text: str) -> Iterator[_Section]:
    section = None
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()) or line.startswith(("%", "/*")):
            continue
        words = (
            [re.sub(r'^"(.*)"$', r"\1", word) for word in _TOKEN.findall(line)]
            if '"' in line
            else line.split()
        )
        if line.startswith("*"):
            yield from [section] if section else []
            section = _Section(words[0].lower(), words[1:], number)
        elif section:
            section.rows.append((number, words))
        else:
            raise UsageError(f"{origin}, line {number}: a Pajek file begins with *Vertices or *Network.")
    yield from [section] if section else []


def _parameters(words: list[str]) -> Attributes:
    """Names and values in turn, perhaps after a shape and before the times in brackets."""
    times = next((index for index, word in enumerate(words) if word.startswith("[")), len(words))
    pairs = words[times % 2 : times]
    active = {"active": "".join(words[times:])} if words[times:] else {}
    return dict(zip(pairs[::2], pairs[1::2], strict=True)) | active


def _is_number(text: str) -> bool:
    return not isinstance(number_or_text(text), str)
