"""The files that a plugin's run really read. Its result is reused only while they are unchanged."""

import hashlib
import importlib.util
import os
import sys
import sysconfig
import traceback
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphduel.core.digest import digest

Files = dict[str, str]
"""The hash of each file, or of a folder's listing. An installed file goes by its path under `INSTALLED`."""

INSTALLED = "site-packages"
ABSENT, CHANGING = "absent", "changing"
_SITE_FOLDERS = (INSTALLED, "dist-packages")
_SYSTEM = tuple(
    f"{folder}{os.sep}"
    for folder in ("/proc", "/sys", "/dev", sysconfig.get_path("stdlib"), Path(__file__).parents[2])
)
_PACKAGE_METADATA = (".dist-info", ".egg-info")
_NUMBA_CACHE = (".nbi", ".nbc")


class FileHashes(dict[str, str]):
    """The present hash of a name in `Files`. Each is read once."""

    def __missing__(self, name: str) -> str:
        places = [Path(name)]
        if is_installed(name):
            inner = name.removeprefix(f"{INSTALLED}/")
            places = [Path(folder, inner) for folder in sys.path if Path(folder).name in _SITE_FOLDERS]
        self[name] = next((found for found in map(content_hash, places) if found != ABSENT), ABSENT)
        return self[name]

    def changed(self, files: Files) -> list[str]:
        return [name for name, recorded in files.items() if self[name] != recorded]

    def edited(self, files: Files) -> list[str]:
        """The changed files that are here, and that the plugin does not write itself."""
        changed = (name for name in self.changed(files) if files[name] != CHANGING and self[name] != ABSENT)
        return [name for name in changed if not Path(name).is_dir()]


def is_installed(name: str) -> bool:
    return name.startswith(f"{INSTALLED}/")


def content_hash(path: Path) -> str:
    with suppress(OSError):
        if path.is_dir():
            return digest(sorted(entry.name for entry in path.iterdir() if entry.name != "__pycache__"))
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return ABSENT


class ReadTracker:
    """Notes what this process imports, opens and lists, from its creation on.

    Nothing is forgotten between runs: a module or a table that the first run loaded may serve them all.
    """

    def __init__(self) -> None:
        self.files: Files = {}
        self.depends_on_place = False
        """Whether the same code might have read other files, had it lain or been run in another folder."""
        self._seen: set[str] = set()
        self._unhashed: dict[str, tuple[tuple[int, int] | None, bool]] = {}
        self._modules: set[str] = set()
        self._is_hashing = False
        sys.addaudithook(self._audit)

    def update(self, known: Collection[Path], scratch: Path) -> bool:
        """Hash what is new, but for `known` files and our own copies in `scratch`. Returns whether there was any."""
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            self._note(getattr(sys.modules[name], "__dict__", {}).get("__file__"))
        self._is_hashing, before = True, len(self.files)
        while self._unhashed:
            text, (state, is_users_choice) = self._unhashed.popitem()
            path, now = Path(text), _state(text)
            is_temporary = state is not None and now is None
            if not (is_temporary or path in known or path.is_relative_to(scratch)):
                self.files[_name(path)] = content_hash(path) if now == state else CHANGING
                self.depends_on_place |= is_users_choice and not is_installed(_name(path))
        self._is_hashing = False
        return len(self.files) > before

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not self._is_hashing:
            flags = arguments[2]
            self._note(arguments[0], is_output=bool(flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)))
        elif event == "sqlite3.connect":
            self._note(arguments[0])
        elif event in ("os.listdir", "os.scandir") and not self._is_hashing:
            # The import system lists every folder on the path, whatever is imported from it.
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if not caller.lstrip("_").startswith(("importlib", "frozen_importlib")):
                self._note(arguments[0] or os.curdir)

    def _note(self, file: object, is_output: bool = False) -> None:
        if not isinstance(file, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(file))  # noqa: PTH100
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = importlib.util.source_from_cache(path)
        if path not in self._seen:
            self._seen.add(path)
            if not is_output and _is_tracked(path):
                self._unhashed[path] = (
                    _state(path),
                    path.endswith(".py") or not Path(os.fsdecode(file)).is_absolute() or _is_users_call(),
                )


def _is_tracked(path: str) -> bool:
    """Python's own files and graphduel's are covered by their versions."""
    if path.endswith(_NUMBA_CACHE) or any(mark in path for mark in _PACKAGE_METADATA):
        return False
    return not path.startswith(_SYSTEM) or (
        is_installed(_name(Path(path))) and not path.startswith(_SYSTEM[-1])
    )


def _is_users_call() -> bool:
    """Not so if a library reads its own configuration as it is imported."""
    for frame, _ in traceback.walk_stack(None):
        file = frame.f_code.co_filename
        if is_installed(_name(Path(file))):
            if frame.f_code.co_name == "<module>":
                return False
        elif not file.startswith((*_SYSTEM, "<frozen")):
            return True
    return False


def _name(path: Path) -> str:
    """The same on every machine of a cluster, wherever its packages are installed."""
    site = next((folder for folder in path.parents if folder.name in _SITE_FOLDERS), None)
    is_on_path = site is not None and str(site) in sys.path
    return f"{INSTALLED}/{path.relative_to(site).as_posix()}" if site and is_on_path else str(path)


def _state(path: str) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns
