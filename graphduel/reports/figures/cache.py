"""Drawings, projections and layouts, so that each is computed once. The caller keeps the new ones."""

from collections.abc import Callable
from dataclasses import dataclass, field

from graphduel.core.arrays import Array


@dataclass(frozen=True)
class FigureCache:
    stored: Callable[[str], Array | None]
    new: dict[str, Array] = field(default_factory=dict)

    def get(self, key: str, compute: Callable[[], Array]) -> Array:
        found = self.new[key] if key in self.new else self.stored(key)
        return self.new.setdefault(key, compute()) if found is None else found
