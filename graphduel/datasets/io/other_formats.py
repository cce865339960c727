"""Formats that are not read, known by their suffix or their first words, so that none passes for an edge list."""

import re
from pathlib import Path

from graphduel.core.errors import UsageError
from graphduel.datasets.io.opening import format_of

_BY_SUFFIX = {
    "METIS": ".graph .metis",
    "DOT": ".dot .gv",
    "UCINET": ".dl .##h .##d .vna",
    "DIMACS": ".dimacs .col .clq .gr",
    "LEDA": ".gw .lgr .leda",
    "graph6 or sparse6": ".g6 .s6 .graph6 .sparse6",
    "GDF": ".gdf",
    "Trivial Graph Format": ".tgf",
    "Tulip": ".tlp",
    "XGMML": ".xgmml",
    "a project of Gephi or Cytoscape": ".gephi .cys",
    "R data": ".rds .rda .rdata",
    "an old or OpenDocument spreadsheet": ".xls .ods",
    "JSON": ".json .jsonl",
    "a tar archive": ".tar .tgz",
    "a pickle": ".pkl .pickle .gpickle .picklez .pt",
}
_BY_START = {
    "DOT": r"(/\*[^\n]*\*/\s*)?(strict +)?(di)?graph\b[^\n]*\s?\{\s",
    "UCINET": r"dl[\s,]+n[rc]? ?=",
    "DIMACS": r"(c( .*)?\n)*p (edge|sp|max|col) \d",
    "LEDA": r"LEDA\.GRAPH",
    "GDF": "nodedef>",
}
_SUFFIX_BY_START = {
    ".net": r"(%.*\n)*\*(vertices|network)\s",
    ".xml": r"<(\?xml|graphml|gexf)\s",
    ".gml": r"(creator .*\n)?(version .*\n)?graph\s*\[\s",
    ".mtx": "%%MatrixMarket",
}


def refuse_by_suffix(path: Path) -> None:
    suffix = format_of(path)
    for name, suffixes in _BY_SUFFIX.items():
        if suffix in suffixes.split():
            raise _not_supported(path, name)


def refuse_by_start(path: Path, text: str) -> None:
    start = text[:4000].lstrip()
    for name, pattern in _BY_START.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise _not_supported(path, name)
    for suffix, pattern in _SUFFIX_BY_START.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise UsageError(f"{path} is no table: it begins as a {suffix} file does. Give it that suffix.")


def _not_supported(path: Path, name: str) -> UsageError:
    return UsageError(
        f"Cannot read {path}: it is {name}, which is not supported here. Save it as CSV, or a graph as GraphML."
    )
