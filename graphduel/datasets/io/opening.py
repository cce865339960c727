"""From a path to its bytes, within the limits and with one kind of error."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graphduel.core.errors import UsageError
from graphduel.datasets import limits

_UNPACKERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in _UNPACKERS else path.name)


def format_of(path: Path) -> str:
    return plain_name(path).suffix.lower()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a failure as a fault of the file. Parsers raise errors of every type on damaged input."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        reason = (
            getattr(error, "strerror", None) or str(error).partition("\n")[0][:200] or type(error).__name__
        )
        raise UsageError(f"Cannot read {path}: {reason}") from error


def read_bytes(path: Path, size: limits.Limit = limits.BYTES, rows: limits.Limit | None = None) -> bytes:
    """A large file is measured piece by piece, and read only if it is within the limits."""
    unpack = _UNPACKERS.get(path.suffix.lower())
    with reading(path), unpack(path) if unpack else path.open("rb") as stream:
        packed_size = path.stat().st_size
        size.check(packed_size, path)
        start: bytes = stream.read(limits.FREELY_UNPACKED)
        if len(start) < limits.FREELY_UNPACKED:
            return start
        n_bytes, n_lines = len(start), start.count(b"\n")
        del start
        while piece := stream.read(2**24):
            n_bytes, n_lines = n_bytes + len(piece), n_lines + piece.count(b"\n")
            limits.check_unpacked(n_bytes, packed_size, path)
            size.check(n_bytes, path, so_far=True)
            if rows:
                rows.check(n_lines - 1, path, so_far=True)
        stream.seek(0)
        return stream.read()


def read_text(path: Path, size: limits.Limit = limits.BYTES, rows: limits.Limit | None = None) -> str:
    try:
        return read_bytes(path, size, rows).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as CSV in UTF-8."
        ) from None
