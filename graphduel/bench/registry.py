"""The tasks, algorithms and datasets that one call can name: built in, installed, from files, or passed."""

import importlib
import pkgutil
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from graphduel.bench.plugins.folders import Folders
from graphduel.bench.plugins.parcel import Parcel, identity, pack_installed, pack_object, pack_script
from graphduel.bench.workers.state import restoring_state
from graphduel.core.component import Component, declared
from graphduel.core.errors import UsageError, unknown
from graphduel.datasets.catalogue import builtin_sources

ENTRY_POINT_GROUP = "graphduel.plugins"
BUILTIN_PACKAGES = ("tasks", "algorithms", "algorithms.classical", "algorithms.neural")


@dataclass(eq=False)
class Entry:
    component: Any
    pack: Callable[[], Parcel]
    is_plugin: bool = True
    active: Callable[[], AbstractContextManager[Any]] = nullcontext
    """Makes the modules beside it importable."""

    @cached_property
    def parcel(self) -> Parcel:
        return self.pack()


class Registry:
    def __init__(self, plugins: Iterable[str | Path | Component] = (), only_datasets: bool = False) -> None:
        """`only_datasets` leaves out the built-in tasks and algorithms, which are slow to import."""
        self._entries: dict[tuple[str, str], dict[str, Entry]] = {}
        self.brought: list[Entry] = []
        """What the given plugins declare."""
        self.files: list[Path] = []
        for component in [*builtin_sources(), *([] if only_datasets else _builtin_methods())]:
            self._add(Entry(component, partial(pack_installed, component), is_plugin=False))
        for point in metadata.entry_points(group=ENTRY_POINT_GROUP):
            self._add_installed(point)
        for plugin in plugins:
            self.brought += [self.adopt(plugin)] if isinstance(plugin, Component) else self._add_file(plugin)

    def names(self, axis: str) -> list[str]:
        return sorted(name for found, name in self._entries if found == axis)

    def has(self, axis: str, name: str) -> bool:
        return (axis, name) in self._entries

    def forms(self, axis: str, name: str) -> dict[str, Entry]:
        """By kind. Tasks and datasets have one form."""
        if not self.has(axis, name):
            raise unknown(axis, name, self.names(axis))
        return self._entries[axis, name]

    def entry(self, axis: str, name: str) -> Entry:
        return next(iter(self.forms(axis, name).values()))

    def adopt(self, component: Component) -> Entry:
        """Take in a decorated function that was passed as an object."""
        known = self._entries.get((component.axis, component.name), {}).get(component.kind)
        if known and known.component is component:
            return known
        return self._add(Entry(component, partial(pack_object, component)))

    def _add(self, entry: Entry) -> Entry:
        new = entry.component
        forms = self._entries.setdefault((new.axis, new.name), {})
        for other in forms.values():
            old = other.component
            if old.kind == new.kind or other.is_plugin != entry.is_plugin:
                owner = f"is also declared at {old.location}" if other.is_plugin else "belongs to a built-in"
                raise new.fault(f"this name {owner}. Rename the function, or give name=.")
        forms[new.kind] = entry
        return entry

    def _add_installed(self, point: metadata.EntryPoint) -> None:
        with blaming_plugin(f"the installed plugin '{point.name}'"):
            point.load()
        package = point.module.partition(".")[0]
        latest = {identity(found): found for found in declared if _package_of(found) == package}
        for component in latest.values():
            known = self._entries.get((component.axis, component.name), {}).get(component.kind)
            if not known or known.component is not component:
                self._add(Entry(component, partial(pack_installed, component)))

    def _add_file(self, plugin: object) -> list[Entry]:
        if not isinstance(plugin, str | Path):
            raise UsageError(f"A plugin is a file or a decorated function, not {plugin!r}.")
        path = Path(plugin).resolve()
        if not path.is_file() or path.suffix != ".py":
            raise UsageError(f"The plugin {plugin} is not a Python file.")
        if path in self.files:
            return []
        self.files.append(path)
        folders = Folders([path.parent])
        with blaming_plugin(f"the plugin {plugin}", path.parent), folders.active():
            components = folders.run_script(path)
        if not components:
            raise UsageError(f"{plugin} declares nothing. Decorate a function, as with @graphduel.partition.")
        return [
            self._add(Entry(found, partial(pack_script, found, path, folders), active=folders.active))
            for found in components
        ]


@contextmanager
def blaming_plugin(what: str, folder: Path | None = None) -> Iterator[None]:
    """Turn an error in users' code into a message that points at their line."""
    try:
        with restoring_state():
            yield
    except UsageError:
        raise
    except SyntaxError as error:
        raise UsageError(f"{error.filename}:{error.lineno}: cannot load {what}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")
        ]
        last = ([frame for frame in frames if Path(frame.filename).parent == folder] or frames)[-1]
        problem = f"{type(error).__name__}: {error}"
        raise UsageError(f"{last.filename}:{last.lineno}: cannot load {what}: {problem}") from error


def _package_of(component: Component) -> str:
    return component.function.__module__.partition(".")[0]


def _builtin_methods() -> list[Component]:
    modules = [
        importlib.import_module(f"graphduel.{package}.{module.name}").__name__
        for package in BUILTIN_PACKAGES
        for module in pkgutil.iter_modules(importlib.import_module(f"graphduel.{package}").__path__)
    ]
    return [found for found in declared if found.function.__module__ in modules]
