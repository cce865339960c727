"""From a path to its bytes, within the limits and with one kind of error."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from graphduel.core.errors import UsageError
from graphduel.datasets import limits

_NAME_THE_ENCODING = "Name its encoding with --encoding: Excel writes cp1252, or utf-16 for Unicode text."


def _only_member(path: Path) -> str:
    with reading(path), zipfile.ZipFile(path) as archive:
        names = [
            name for name in archive.namelist() if not re.search(r"(?i)/$|(^|/)(\.|__MACOSX|readme)", name)
        ]
    if len(names) != 1:
        raise UsageError(f"{path} holds {len(names)} files. Unpack it, and name the one that you mean.")
    return names[0]


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        return archive.open(_only_member(path))


_COMPRESSIONS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_UNPACKERS: dict[str, Callable[[Path], Any]] = _COMPRESSIONS | {".graphmlz": gzip.open, ".zip": _open_zip}


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSIONS else path.name)


def format_of(path: Path) -> str:
    return plain_name(Path(_only_member(path)) if path.suffix.lower() == ".zip" else path).suffix.lower()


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


def read_text(
    path: Path, encoding: str | None, size: limits.Limit = limits.BYTES, rows: limits.Limit | None = None
) -> str:
    """With plain line ends."""
    encoding = encoding or "UTF-8"
    try:
        text = read_bytes(path, size, rows).removeprefix(codecs.BOM_UTF8).decode(encoding)
    except LookupError:
        raise UsageError(
            f"--encoding {encoding} is unknown. Usual ones are utf-8, cp1252 and utf-16."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: this is not {encoding} text. {_NAME_THE_ENCODING}") from None
    if "\0" in text:
        raise UsageError(f"{path} holds NUL characters, so it is not {encoding} text. {_NAME_THE_ENCODING}")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
