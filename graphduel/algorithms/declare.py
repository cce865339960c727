"""The four decorators that make a function an algorithm."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from graphduel.core.component import Component
from graphduel.core.errors import unknown

FAMILIES = ("classical", "neural", "baseline")

Space = Mapping[str, Sequence[Any]]
"""For each setting to tune: a list of choices, `(low, high)`, or `(low, high, "log")`."""


class Algorithm(Component):
    axis = "algorithm"
    offered = (
        "graph",
        "features",
        "k",
        "labels",
        "validation",
        "truth",
        "scores_unseen",
        "seed",
        "seeds",
        "device",
        "record",
    )

    def __init__(
        self,
        function: Callable[..., Any],
        kind: str,
        *,
        name: str | None = None,
        family: str = "classical",
        max_edges: int | None = None,
        space: Space | None = None,
        weighted: bool = False,
        source: str = "",
    ) -> None:
        super().__init__(function, name)
        self.kind = kind
        self.family = family
        self.max_edges = max_edges
        self.space = dict(space or {})
        self.weighted = weighted
        """Whether it uses edge weights."""
        self.source = source
        """Who published the method."""
        if family not in FAMILIES:
            raise self.fault(unknown("family", family, FAMILIES))
        if {"seed", "seeds"} <= self.inputs.keys():
            raise self.fault("name either seed or seeds, not both")
        for setting, values in self.space.items():
            if setting not in self.settings:
                raise self.fault(f"in space: {unknown('setting', setting, self.settings)}")
            if not (values if isinstance(values, list) else _is_range(values)):
                raise self.fault(f"space['{setting}'] must be [choices], (low, high) or (low, high, 'log')")


def _is_range(values: Any) -> bool:
    match values:
        case (int() | float() as low, int() | float() as high):
            return low <= high
        case (int() | float() as low, int() | float() as high, "log"):
            return 0 < low <= high
    return False


class _Decorator:
    """Works bare, or called with `name`, `family`, `max_edges`, `space`, `weighted` and `source`."""

    def __init__(self, kind: str, doc: str) -> None:
        self.kind = kind
        self.__doc__ = doc

    def __call__(self, function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
        if function is None:
            return lambda function: Algorithm(function, self.kind, **options)
        return Algorithm(function, self.kind, **options)


partition = _Decorator("partition", "Declare a function that returns a group for each node.")
classifier = _Decorator("classifier", "Declare a function that returns a class for each node.")
link_scorer = _Decorator("link_scorer", "Declare a function that returns a scorer of (m, 2) arrays of pairs.")
embedding = _Decorator("embedding", "Declare a function that returns an n × d array.")
