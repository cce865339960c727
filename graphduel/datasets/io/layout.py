"""What the first lines of a text table say of the whole: its separator, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from graphduel.core.errors import UsageError

COMMENT = r"[#%]+(?:[ \t].*)?$"
"""A sure comment. A mark with text right after it may begin a name, such as a hashtag."""
MARKS = ("#", "%")
_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLED_LINES = 60
_SPACED_NUMBERS = re.compile(r"\s*\d+\s+\d+(\s+[-+.,\deE]+)*\s*")

IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Layout:
    separator: str
    """A space stands for any run of spaces and tabs."""
    width: int
    names: list[str] | None
    first_line: int
    offset: int
    """Where that line starts in the text."""


class _Line(NamedTuple):
    number: int
    offset: int
    text: str

    def cells(self, separator: str) -> list[str]:
        text = " ".join(self.text.split()) if separator == " " else self.text
        return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]


def find_layout(text: str, origin: str, is_header: IsHeader) -> Layout:
    """`is_header` knows a header by its words. Whatever stands above one is a title."""
    lines, last_comment = _sample(text)
    if not lines:
        raise UsageError(f"{origin} is empty.")
    # Under a wrong separator, a whole line is one cell.
    csv.field_size_limit(max(csv.field_size_limit(), *(len(line.text) for line in lines)))
    for separator in _SEPARATORS:
        if layout := _below_header(lines, separator, origin, is_header):
            return layout
    unmarked = [line for line in lines if not line.text.startswith(MARKS)] or lines
    separator = _likeliest_separator(unmarked)
    width = _usual_width(unmarked, separator)[0]
    filled = Counter(_filled(line.cells(separator)) for line in unmarked).most_common(1)[0][0]
    title = next((index for index, line in enumerate(lines) if _filled(line.cells(separator)) >= filled), 0)
    first = lines[title] if title and _has_gap_before(lines, title) else lines[0]
    commented = last_comment.cells(separator) if last_comment else []
    names = commented if len(commented) == width and is_header(commented) else None
    return Layout(separator if width > 1 else ",", width, names, first.number, first.offset)


def _sample(text: str) -> tuple[list[_Line], _Line | None]:
    """The first lines that hold anything, and the comment just above them, without its mark."""
    lines: list[_Line] = []
    last_comment = None
    number, offset = 1, 0
    for match in islice(re.finditer(r"(?m)^.*[^\s,;|].*$", text), 100_000):
        number, offset = number + text.count("\n", offset, match.start()), match.start()
        line = _Line(number, offset, match.group())
        if not re.match(COMMENT, line.text.lstrip()):
            lines.append(line)
        elif not lines:
            last_comment = line._replace(text=line.text.lstrip(" \t#%"))
        if len(lines) == _SAMPLED_LINES:
            break
    return lines, last_comment


def _below_header(lines: list[_Line], separator: str, origin: str, is_header: IsHeader) -> Layout | None:
    rows = [line.cells(separator) for line in lines]
    for index, (line, names) in enumerate(zip(lines, rows, strict=True)):
        below = rows[index + 1 :]
        if _filled(names) < 2 or not is_header(names) or (below and max(map(len, below)) < _filled(names)):
            continue
        above = [row for row in rows[:index] if not row[0].startswith(MARKS)]
        if any(_filled(row) >= _filled(names) for row in above) and not _has_gap_before(lines, index):
            raise UsageError(
                f"{origin}, line {line.number} looks like the header, but there are rows above it. "
                "Delete them or begin them with '# '. If it is an edge, pass --no-header."
            )
        width = len(names)
        # The header and the rows need not agree about empty cells at their ends.
        if below and not any(below[0][width:]) and not any(names[len(below[0]) :]):
            width = len(below[0])
        names = (names + [""] * width)[:width]
        return Layout(separator, width, names, line.number + 1, line.offset + len(line.text) + 1)
    return None


def _likeliest_separator(lines: list[_Line]) -> str:
    body = [line.text for line in lines[1:] or lines]
    if all(map(_SPACED_NUMBERS.fullmatch, body)) and any(re.search(r"\d +\d", text) for *_, text in lines):
        return " "
    agreement = {}
    for separator in _SEPARATORS[:-1]:
        width, count = _usual_width(lines, separator)
        if width > 1:
            agreement[separator] = count
    return max(agreement, key=agreement.__getitem__, default=" ")


def _usual_width(lines: list[_Line], separator: str) -> tuple[int, int]:
    """The commonest number of cells, or the larger of two as common, and how many lines have it."""
    counts = Counter(len(line.cells(separator)) for line in lines)
    return max(counts.items(), key=lambda item: (item[1], item[0] > 1))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _has_gap_before(lines: list[_Line], index: int) -> bool:
    return lines[index].number > lines[index - 1].number + 1
