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
from typing import Any, Generic, TypeVar

from graphduel.algorithms.declare import RUN_INPUTS, Algorithm
from graphduel.bench.plugins.folders import Folders
from graphduel.bench.plugins.global_state import restoring_state
from graphduel.bench.plugins.packing import (
    PackedComponent,
    identity,
    pack_installed,
    pack_object,
    pack_script,
)
from graphduel.core.component import Component, declared
from graphduel.core.errors import UsageError, unknown
from graphduel.datasets.catalogue import builtin_sources
from graphduel.datasets.declare import Source
from graphduel.tasks.declare import Task

ENTRY_POINT_GROUP = "graphduel.plugins"
BUILTIN_PACKAGES = ("tasks", "algorithms", "algorithms.classical", "algorithms.neural")

C = TypeVar("C", bound=Component, covariant=True)


@dataclass(eq=False, frozen=True)
class Registration(Generic[C]):
    component: C
    pack: Callable[[], PackedComponent]
    is_plugin: bool = True
    active: Callable[[], AbstractContextManager[None]] = nullcontext
    """Makes the modules beside it importable."""

    @cached_property
    def packed(self) -> PackedComponent:
        return self.pack()


class Axis(dict[str, dict[str, Registration[C]]]):
    """By name, then by kind. Tasks and datasets have one form."""

    def __init__(self, noun: str) -> None:
        self.noun = noun

    def __missing__(self, name: str) -> dict[str, Registration[C]]:
        raise unknown(self.noun, name, self)

    def only(self, name: str) -> Registration[C]:
        return next(iter(self[name].values()))

    def all(self) -> list[Registration[C]]:
        return [form for name in sorted(self) for form in self[name].values()]


class Registry:
    def __init__(self, plugins: Iterable[object] = (), only_datasets: bool = False) -> None:
        """`only_datasets` leaves out the built-in tasks and algorithms, which are slow to import."""
        self.tasks, self.algorithms, self.datasets = (
            Axis[Task]("task"),
            Axis[Algorithm]("algorithm"),
            Axis[Source]("dataset"),
        )
        self.plugin_algorithms: list[Registration[Algorithm]] = []
        """Those that the given plugins declare."""
        self.files: list[Path] = []
        for component in [*builtin_sources(), *([] if only_datasets else _builtin_methods())]:
            self._add(Registration(component, partial(pack_installed, component), is_plugin=False))
        for point in metadata.entry_points(group=ENTRY_POINT_GROUP):
            self._add_installed(point)
        for plugin in plugins:
            added = [self.adopt(plugin)] if isinstance(plugin, Component) else self._add_file(plugin)
            self.plugin_algorithms += [entry for entry in added if isinstance(entry.component, Algorithm)]

    def adopt(self, component: Component) -> Registration[Any]:
        """Take in a decorated function that was passed as an object."""
        for form in component.other_forms:
            self.adopt(form)
        return self._add(Registration(component, partial(pack_object, component)))

    def check_algorithms(self) -> None:
        """Each must ask for inputs, and give a kind of answer, that some task declares."""
        tasks = [entry.component for entry in self.tasks.all()]
        inputs = {*RUN_INPUTS, *(offer.name for task in tasks for offer in task.offers)}
        kinds = {kind for task in tasks for kind in task.kinds}
        for algorithm in (entry.component for entry in self.algorithms.all()):
            algorithm.check_inputs(inputs)
            if algorithm.kind not in kinds:
                raise algorithm.fault(unknown("kind", algorithm.kind, kinds))

    def _add(self, entry: Registration[Any]) -> Registration[Any]:
        new = entry.component
        axes: dict[str, Axis[Any]] = {
            "task": self.tasks,
            "algorithm": self.algorithms,
            "dataset": self.datasets,
        }
        forms = axes[new.axis].setdefault(new.name, {})
        for other in forms.values():
            old = other.component
            if old is new:
                return other
            if old.kind == new.kind or other.is_plugin != entry.is_plugin:
                owner = f"is also declared at {old.location}" if other.is_plugin else "belongs to a built-in"
                raise new.fault(f"this name {owner}. Rename the function, or give name=.")
        forms[new.kind] = entry
        return entry

    def _add_installed(self, point: metadata.EntryPoint) -> None:
        with loading_plugin(f"the installed plugin '{point.name}'"):
            point.load()
        package = point.module.partition(".")[0]
        latest = {identity(found): found for found in declared if _package_of(found) == package}
        for component in latest.values():
            self._add(Registration(component, partial(pack_installed, component)))

    def _add_file(self, plugin: object) -> list[Registration[Any]]:
        if not isinstance(plugin, str | Path):
            raise UsageError(f"A plugin is a file or a decorated function, not {plugin!r}.")
        path = Path(plugin).resolve()
        if not path.is_file() or path.suffix != ".py":
            raise UsageError(f"The plugin {plugin} is not a Python file.")
        if path in self.files:
            return []
        self.files.append(path)
        folders = Folders([path.parent])
        with loading_plugin(f"the plugin {plugin}", path.parent), folders.active():
            components = folders.run_script(path)
        if not components:
            raise UsageError(f"{plugin} declares nothing. Decorate a function, as with @graphduel.partition.")
        return [
            self._add(Registration(found, partial(pack_script, found, path, folders), active=folders.active))
            for found in components
        ]


@contextmanager
def loading_plugin(what: str, folder: Path | None = None) -> Iterator[None]:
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
