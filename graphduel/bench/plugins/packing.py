"""A component packed for a worker that may share no file with us, and the hash of all its code."""

import dis
import importlib
import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from graphduel.bench.plugins.folders import Folders
from graphduel.bench.plugins.sources import PACKAGE, Sources, collect
from graphduel.core.component import Component, declared
from graphduel.core.digest import digest


@dataclass(frozen=True)
class PackedComponent:
    """One of `module`, `script` and `pickled` says where the component comes from."""

    identity: tuple[str, str, str]
    code: str
    """A hash of its source, which the components of one file share."""
    files: dict[Path, dict[str, bytes]] = field(default_factory=dict)
    module: str = ""
    script: Path | None = None
    pickled: bytes = b""

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.identity, self.code)

    @property
    def paths(self) -> list[Path]:
        return [root / name for root, files in self.files.items() for name in files]


def identity(component: Component) -> tuple[str, str, str]:
    return component.axis, component.name, component.kind


def pack_installed(component: Component) -> PackedComponent:
    module = component.function.__module__
    return _pack(
        component, collect([module, *_wrapper_module(component)], own=module.partition(".")[0]), module=module
    )


def pack_script(component: Component, script: Path, folders: Folders) -> PackedComponent:
    """Modules that the script really loaded count too, in case it imported them by a computed name."""
    return _pack(component, collect([*folders.modules, *_wrapper_module(component)], script), script=script)


def pack_object(component: Component) -> PackedComponent:
    """By value, since its module may be a notebook, or a script that must not run again."""
    home = sys.modules.get(component.function.__module__, sys.modules["__main__"])
    stream = io.BytesIO()
    pickler = _ModuleNotingPickler(stream)
    cloudpickle.register_pickle_by_value(home)
    try:
        pickler.dump(component)
    except (pickle.PicklingError, TypeError) as error:
        raise component.fault(f"it cannot be sent to a worker ({error}). Put it in a plugin file.") from error
    finally:
        cloudpickle.unregister_pickle_by_value(home)
    return _pack(component, collect(pickler.modules - {home.__name__}), pickled=stream.getvalue())


def _wrapper_module(component: Component) -> list[str]:
    """A decorator of ours may have wrapped the function in code that the plugin does not import by name."""
    name = getattr(component.function, "__globals__", {}).get("__name__", "")
    return [name] if name.startswith(f"{PACKAGE}.") else []


def _pack(component: Component, sources: Sources, **origin: Any) -> PackedComponent:
    return PackedComponent(
        identity(component), digest(sources, origin.get("pickled")), sources.of_user(), **origin
    )


class _ModuleNotingPickler(cloudpickle.Pickler):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, FunctionType | type):
            self.modules.add(value.__module__ or "")
        elif isinstance(value, CodeType):
            self.modules.update(
                step.argval for step in dis.get_instructions(value) if step.opname == "IMPORT_NAME"
            )
        return super().reducer_override(value)


class ComponentLoader:
    """Unpacks components in a worker. Files that are not on its disk as they were packed go to `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._folders: dict[str, Folders] = {}
        self._opened: dict[str, tuple[Folders, Component]] = {}

    @contextmanager
    def open(self, packed: PackedComponent) -> Iterator[Any]:
        if packed.fingerprint not in self._opened:
            self._opened[packed.fingerprint] = self._unpack(packed)
        folders, component = self._opened[packed.fingerprint]
        with folders.active():
            yield component

    def _unpack(self, packed: PackedComponent) -> tuple[Folders, Component]:
        roots = {root: self._place(root, files) for root, files in packed.files.items()}
        key = digest(list(map(str, roots.values())))
        folders = self._folders.setdefault(
            key, Folders(list(roots.values()), self._scratch / f"aliases-{key}")
        )
        with folders.active():
            if packed.pickled:
                return folders, pickle.loads(packed.pickled)
            if packed.script:
                candidates = folders.run_script(roots[packed.script.parent] / packed.script.name)
            else:
                importlib.import_module(packed.module)
                candidates = [found for found in declared if found.function.__module__ == packed.module]
        return folders, {identity(found): found for found in candidates}[packed.identity]

    def _place(self, root: Path, files: dict[str, bytes]) -> Path:
        if all(
            (root / name).is_file() and (root / name).read_bytes() == text for name, text in files.items()
        ):
            return root
        copy = self._scratch / digest(files)
        for name, text in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(text)
        return copy
