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


def read_bytes(path: Path, limit: limits.Limit = limits.BYTES) -> bytes:
    with reading(path):
        packed_size = path.stat().st_size
        limit.check(packed_size, path)
        if path.suffix.lower() not in _UNPACKERS:
            return path.read_bytes()
        with _UNPACKERS[path.suffix.lower()](path) as stream:
            start: bytes = stream.read(limits.FREELY_UNPACKED)
            size = len(start)
            while chunk := stream.read(2**24):
                size += len(chunk)
                limits.check_unpacked(size, packed_size, path)
                limit.check(size, path)
            if size == len(start):
                return start
            stream.seek(0)
            return stream.read()


def read_text(path: Path, limit: limits.Limit = limits.BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as CSV in UTF-8."
        ) from None
