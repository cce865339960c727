"""The header of KONECT's edge lists, which states the sides, the direction, the weights and the size."""

import re
from dataclasses import dataclass, replace

from graphduel.datasets.io.numbers import parse_numbers
from graphduel.datasets.io.raw_graph import check_count
from graphduel.datasets.io.table import Table

_HEADER = re.compile(r"% *(sym|asym|bip) +(\w+).*\n(?:% *(\d+) \d+ \d+)?")
_THIRD_COLUMN = {
    "weighted": "rating",
    "multiweighted": "rating",
    "signed": "sign",
    "multisigned": "sign",
    "dynamic": "sign",
}


@dataclass(frozen=True)
class Konect:
    table: Table
    """With names for its columns."""
    directed: bool
    bipartite: bool


def as_konect(table: Table) -> Konect | None:
    header = _HEADER.match(table.preamble)
    if not header or table.names or not 2 <= len(table.columns) <= 4:
        return None
    sides, weights, n_edges = header.groups()
    names = ["source", "target", _THIRD_COLUMN.get(weights, "weight"), "time"]
    columns = dict(zip(names, table.columns, strict=False))
    counts = parse_numbers(columns["weight"], table.where) if "weight" in columns else None
    # A row may stand for several edges, and a column of ones only holds the place before the times.
    if n_edges and (counts is None or counts.sum() != int(n_edges)):
        check_count(table.origin, n_edges, len(table), "edges")
    if counts is not None and (counts == 1).all():
        del columns["weight"]
    named = replace(table, columns=list(columns.values()), names=list(columns))
    return Konect(named, directed=sides == "asym", bipartite=sides == "bip")
