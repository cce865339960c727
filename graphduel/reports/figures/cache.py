"""Drawings, projections and layouts, so that each is computed once. The caller keeps the new ones."""

from collections.abc import Callable
from dataclasses import dataclass, field

from graphduel.core.arrays import Array

Computation = Callable[[], Array]
Starter = Callable[[Computation], Computation]
"""Begins a computation in another process, and gives the function that waits for it."""


@dataclass(frozen=True)
class FigureCache:
    stored: Callable[[str], Array | None]
    start: Starter | None = None
    new: dict[str, Array] = field(default_factory=dict)

    def find(self, key: str) -> Array | None:
        return self.new[key] if key in self.new else self.stored(key)

    def keeping(self, key: str, compute: Computation) -> Computation:
        return lambda: self.new[key] if key in self.new else self.new.setdefault(key, compute())
