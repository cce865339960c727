"""The clock that a run is timed by: real time, less what is left out, plus what is charged."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    def __init__(self) -> None:
        self._offset = 0.0
        self.spared = 0.0
        """The seconds that were charged so far for work that was not done again."""

    def now(self) -> float:
        return time.perf_counter() + self._offset

    def charge(self, seconds: float) -> None:
        """Count work that was done earlier, such as a shared step's."""
        self._offset += seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave a block out, such as an import. Pauses may nest."""
        before = self.now()
        try:
            yield
        finally:
            self._offset = before - time.perf_counter()


clock = Clock()
