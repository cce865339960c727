"""What a user can say about a file that does not explain itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    labels: str | None = None
    """A file, `FILE:COLUMN`, a node attribute, or "none"."""
    features: str | None = None
    """A file, `FILE:COLUMN,COLUMN`, node attributes between commas, or "none"."""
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


def means_none(option: object) -> bool:
    return isinstance(option, str) and option.lower() == "none"
