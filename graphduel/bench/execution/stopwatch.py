"""Times an algorithm without the imports and the compilation that it happens to be first to need."""

import importlib.util
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from numba.core import event

from graphduel.core.clock import clock
from graphduel.core.seeds import seeded


class Stopwatch(event.Listener):
    """It listens to Numba, and is first on `sys.meta_path`, which is asked only for a module that is not loaded."""

    def __init__(self, announce: Callable[[bool], None]) -> None:
        self.seconds = self.spared_seconds = 0.0
        self._announce = announce
        self._timed_thread: int | None = None
        self._compiling: list[ExitStack] = []

    @contextmanager
    def timing(self) -> Iterator[None]:
        sys.meta_path.insert(0, self)
        self._switch(on=True)
        start, spared = clock.now(), clock.spared
        try:
            with event.install_listener("numba:compiler_lock", self):
                yield
        finally:
            self.seconds, self.spared_seconds = clock.now() - start, clock.spared - spared
            self._switch(on=False)
            sys.meta_path.remove(self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if threading.get_ident() != self._timed_thread or name in sys.modules:
            return None
        with self._paused():
            spec = importlib.util.find_spec(name)
        if spec and spec.loader:
            spec.loader = _UntimedLoader(spec, self._paused)  # type: ignore[assignment]
        return spec

    def on_start(self, _: object) -> None:
        self._compiling.append(ExitStack())
        self._compiling[-1].enter_context(self._paused())

    def on_end(self, _: object) -> None:
        self._compiling.pop().close()

    @contextmanager
    def _paused(self) -> Iterator[None]:
        if threading.get_ident() != self._timed_thread:
            yield
            return
        with clock.paused():
            self._switch(on=False)
            try:
                # What an import draws from the global generators must not set the first run apart.
                with seeded(0):
                    yield
            finally:
                self._switch(on=True)

    def _switch(self, on: bool) -> None:
        self._timed_thread = threading.get_ident() if on else None
        self._announce(on)


class _UntimedLoader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, spec: ModuleSpec, paused: Callable[[], AbstractContextManager[None]]) -> None:
        self._spec, self._paused = spec, paused
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        with self._paused():
            return self._loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        with self._paused():
            self._loader.exec_module(module)
