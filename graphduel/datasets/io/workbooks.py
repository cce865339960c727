"""A sheet of an Excel workbook, as the text that saving it as CSV would give."""

import csv
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.opening import read_bytes
from graphduel.datasets.io.table import listed, quoted, word


def sheet_text(path: Path, usual_title: str) -> str:
    """The only sheet that holds anything, or else the one whose title matches."""
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    with zipfile.ZipFile(data) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked(size, path.stat().st_size, path)
    limits.MARKUP_BYTES.check(size, path)
    # It warns of styles and extensions that it would lose on saving.
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        sheets = {sheet.title: rows for sheet in book.worksheets if (rows := _rows(sheet))}
    titles = [title for title in sheets if len(sheets) == 1 or re.fullmatch(usual_title, word(title))]
    if sheets and len(titles) != 1:
        raise UsageError(
            f"{path} has the sheets {listed(list(map(quoted, sheets)))}. "
            "Call the one with the edges 'edges' and the one about the nodes 'nodes', or save each as CSV."
        )
    rows = sheets[titles[0]] if sheets else []
    width, text = max(map(len, rows), default=0), io.StringIO()
    limits.FEATURE_CELLS.check(len(rows) * width, path)
    indent = min(
        (next(at for at, cell in enumerate(row) if cell is not None) for row in rows if row), default=0
    )
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        (row + [None] * (width - len(row)))[indent:] for row in rows
    )
    return text.getvalue()


def _rows(sheet: Any) -> list[list[Any]]:
    """Each without the empty cells at its end. An empty sheet has none."""
    sheet.reset_dimensions()
    rows = [list(row) for row in sheet.values]
    for row in rows:
        while row and row[-1] is None:
            row.pop()
    return rows if any(rows) else []
