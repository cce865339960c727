"""Times an algorithm without the imports and the compilation that it happens to be first to need."""

import importlib._bootstrap as import_machinery
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import event

from graphduel.core.clock import clock
from graphduel.core.seeds import seeded


class Stopwatch(event.Listener):
    """`announce` hears each time that timing starts or stops, so that the time limit can follow it."""

    def __init__(self, announce: Callable[[bool], None]) -> None:
        self.seconds = 0.0
        self._announce = announce
        self._timed_thread: int | None = None
        self._compiling: list[ExitStack] = []

    @contextmanager
    def timing(self) -> Iterator[None]:
        machinery: Any = import_machinery
        # Unlike __import__, this is reached only when a module is really loaded, so it slows no hot loop.
        load = machinery._find_and_load_unlocked

        def load_untimed(*arguments: Any) -> Any:
            with self._set_aside():
                return load(*arguments)

        machinery._find_and_load_unlocked = load_untimed
        self._switch(on=True)
        start = clock.now()
        try:
            with event.install_listener("numba:compiler_lock", self):
                yield
        finally:
            self.seconds = clock.now() - start
            self._switch(on=False)
            machinery._find_and_load_unlocked = load

    def on_start(self, _: object) -> None:
        self._compiling.append(ExitStack())
        self._compiling[-1].enter_context(self._set_aside())

    def on_end(self, _: object) -> None:
        self._compiling.pop().close()

    @contextmanager
    def _set_aside(self) -> Iterator[None]:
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
