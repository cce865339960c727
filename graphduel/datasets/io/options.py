"""What a user can say about a graph that does not explain itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

TargetKind = Literal["classes", "quantity"]
KIND_OF_TARGET: dict[str, TargetKind] = {"classification": "classes", "regression": "quantity"}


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
    split: object = None
    """As `labels`: `train`, `validation` or `test` for each node."""
    exclude: str | Sequence[str] | None = None
    """Columns that are not features. A list is joined with commas."""
    time: str | None = None
    """A column or an edge attribute, or "none" to ignore times."""
    directed: bool | None = None
    bipartite: bool | None = None
    above: float | None = None
    """Only rows whose weight or rating is above this are edges."""
    encoding: str | None = None
    """Of all text files. By default UTF-8, or what the format prescribes."""
    target_kind: TargetKind | None = None
    """What the labels are, where the tasks that were asked for settle it."""

    def __post_init__(self) -> None:
        for name in ("source", "target", "weight", "time"):
            if isinstance(position := getattr(self, name), int):
                object.__setattr__(self, name, str(position))
        if isinstance(self.exclude, list | tuple):
            object.__setattr__(self, "exclude", ",".join(map(str, self.exclude)) or None)

    @property
    def ignores_weights(self) -> bool:
        return means_none(self.weight)

    @property
    def given(self) -> dict[str, Any]:
        """What the user said."""
        return {
            name: value for name, value in vars(self).items() if value is not None and name != "target_kind"
        }

    def for_tasks(self, names: Iterable[str]) -> "ReadOptions":
        """Asking for classification or for regression, but not both, says what the labels are."""
        kinds = {KIND_OF_TARGET[name] for name in names if name in KIND_OF_TARGET}
        return replace(self, target_kind=kinds.pop()) if len(kinds) == 1 and not self.target_kind else self

    def arguments(self) -> list[str]:
        """As options of the command line. Python objects have no place there."""
        words = []
        for name, value in self.given.items():
            if isinstance(value, bool):
                words.append(
                    f"--{name}" if value else "--undirected" if name == "directed" else f"--no-{name}"
                )
            elif isinstance(value, str | Path | int | float):
                words += [f"--{name}", str(value)]
        return words


def means_none(option: object) -> bool:
    return isinstance(option, str) and option.lower() == "none"
