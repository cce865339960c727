"""The output folder: one run in it at a time, no file half written, and none replaced that is not ours."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import filelock

from graphduel.core.errors import UsageError
from graphduel.reports.figures.cache import FigureCache, Starter
from graphduel.results.records import Results
from graphduel.results.store import FILE_NAME, Store, require_store

REPORT_FILES = ("leaderboard.html", "leaderboard.md", "results.csv", "verdicts.csv")
LEDGER = ".graphduel-files"
"""A copy of the store's hashes of the files that we wrote, by which they are still known if the store is deleted."""
STARTING = ".graphduel-starting"
"""Present from the start of a run until the store holds its plan. The gate must not judge the run before it."""


class Folder:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self.store = path, store

    @classmethod
    @contextmanager
    def open(cls, path: Path, create: bool = False) -> Iterator["Folder"]:
        with explaining_disk(path):
            if create:
                path.mkdir(parents=True, exist_ok=True)
            else:
                require_store(path)
            try:
                held = filelock.FileLock(path / ".graphduel-lock").acquire(blocking=False)
            except filelock.Timeout:
                raise UsageError(
                    f"Another graphduel is running in {path}. Wait for it, or choose another --out."
                ) from None
        with held, Store.open(path, create, migrates_file=True) as store, store.writing_often():
            yield cls(path, store)

    def claim(self, names: Iterable[str | Path]) -> None:
        """Refuse if any of these files exists with content that graphduel did not write."""
        with explaining_disk(self.path):
            ours = self._ledger()
            for file in filter(Path.exists, (self.path / name for name in names)):
                if not file.is_file() or _hash(file.read_bytes()) not in ours:
                    raise UsageError(
                        f"{file} was not written by graphduel, or has been edited, so it will not be replaced. "
                        "Move it, or write somewhere else."
                    )

    def write(self, files: Mapping[Any, bytes]) -> None:
        self.claim(files)
        self._ledger(*map(_hash, files.values()))
        write_whole({self.path / name: content for name, content in files.items()})

    def _ledger(self, *added: str) -> set[str]:
        """The hashes of the files that graphduel wrote, with any that it is about to write."""
        copy = self.path / LEDGER
        with explaining_disk(self.path):
            hashes = self.store.written_hashes(
                [*added, *(copy.read_text("ascii", "replace").split() if copy.exists() else ())]
            )
        if added:
            write_whole({copy: "\n".join(sorted(hashes)).encode()})
        return hashes

    def write_report(self, figures: bool = True, start: Starter | None = None) -> Results:
        from graphduel.reports.files import render

        return self.write_from_results(partial(render, figures=figures, folder=str(self.path)), start)

    def write_from_results(
        self, make: Callable[[Results, FigureCache], Mapping[str, bytes]], start: Starter | None = None
    ) -> Results:
        results, cache = self.store.results(), FigureCache(self.store.figure, start)
        try:
            self.write(make(results, cache))
        finally:
            self.store.add_figures(cache.new)
        return results


def mark_starting(path: Path) -> None:
    with suppress(OSError):
        if (path / FILE_NAME).exists():
            (path / STARTING).touch()


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write all the files beside their places, and only then move them in."""
    files = {path.resolve(): content for path, content in files.items()}  # a link stays a link
    drafts = {path: path.with_name(f".{path.name}.graphduel-draft") for path in files}
    try:
        for path, draft in drafts.items():
            with explaining_disk(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(files[path])
        for path, draft in drafts.items():
            with explaining_disk(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def explaining_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(
            f"Cannot write to {path}: {error.strerror or error}. No finished run is lost."
        ) from error


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
