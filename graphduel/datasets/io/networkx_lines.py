"""The edge lists of `networkx.write_edgelist`, which ends each line with a dict."""

import re
from pathlib import Path

from graphduel.core.errors import UsageError
from graphduel.datasets import limits

NETWORKX_LINE = re.compile(r"[^{\n]+([ \t,;|])\{('.*)?\}$", re.MULTILINE)
_ATTRIBUTE = re.compile(r"[{ ]'([^'\n]+)': (?:np\.\w+\()?('[^'\n]*'|[^,)}\n]+)")


def attributes_as_columns(path: Path, text: str, separator: str) -> tuple[str, list[str]]:
    """The text with a cell for each key of the dicts, and the names of all its columns."""
    mark = re.escape(separator)
    if crowded := re.search(rf"(?m)^[^#{{\n{mark}]+{mark}[^{{\n{mark}]+{mark}[^{{\n]+\{{", text):
        line = text.count("\n", 0, crowded.start()) + 1
        raise UsageError(
            f"{path}, line {line}: the nodes' names hold the separator {separator!r}, so the ends cannot be told "
            "apart. Write it again with delimiter='\\t', or as GraphML."
        )
    keys = list(dict.fromkeys(attribute[1] for attribute in _ATTRIBUTE.finditer(text)))
    limits.FEATURE_CELLS.check(text.count("\n") * len(keys), path)

    def cells(attributes: re.Match[str]) -> str:
        found = {"weight": "1"} | dict(_ATTRIBUTE.findall(attributes[0]))
        return "".join(
            separator + '"' + found.get(key, "").strip("'").replace('"', '""') + '"' for key in keys
        )

    return re.sub(rf"(?m){mark}\{{.*\}}$", cells if keys else "", text), ["source", "target", *keys]
