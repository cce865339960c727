"""What a user can say about a graph that does not explain itself."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class ReadOptions:
    labels: object = None
    """A file, `FILE:COLUMN`, a node attribute, "none", or values by id or position."""
    features: object = None
    """The same, with several columns or attributes between commas."""
    source: str | None = None
    """A column of the edge list, by name or by position from 1."""
    target: str | None = None
    weight: str | None = None
    """A column or an edge attribute, or "none" to ignore weights."""
    header: bool | None = None
    """Whether the edge list's first row names its columns."""

    def __post_init__(self) -> None:
        for name in ("source", "target", "weight"):
            if isinstance(position := getattr(self, name), int):
                object.__setattr__(self, name, str(position))

    @property
    def ignores_weights(self) -> bool:
        return means_none(self.weight)

    @property
    def given(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def arguments(self) -> list[str]:
        """As options of the command line. Python objects have no place there."""
        words = []
        for name, value in self.given.items():
            if isinstance(value, bool):
                words.append(f"--{name}" if value else f"--no-{name}")
            elif isinstance(value, str | Path):
                words += [f"--{name}", str(value)]
        return words


def means_none(option: object) -> bool:
    return isinstance(option, str) and option.lower() == "none"
