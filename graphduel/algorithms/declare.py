"""The decorators that make a function an algorithm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from typing import Any

from graphduel.core.component import Component
from graphduel.core.errors import unknown
from graphduel.tasks.inputs import NODE_INPUTS

FAMILIES = ("classical", "neural", "baseline")
RUN_INPUTS = ("seed", "seeds", "device", "record")
"""On offer in every task."""

Space = Mapping[str, Sequence[Any]]
"""For each setting to tune: a list of choices, `(low, high)`, or `(low, high, "log")`."""


class Algorithm(Component):
    axis = "algorithm"
    offered = (*(offer.name for offer in NODE_INPUTS), *RUN_INPUTS)

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        kind: str,
        name: str | None = None,
        family: str = "classical",
        max_edges: int | None = None,
        max_classes: int | None = None,
        space: Space | None = None,
        weighted: bool = False,
        source: str = "",
    ) -> None:
        super().__init__(function, name)
        self.kind = kind
        self.family = family
        self.max_edges = max_edges
        self.max_classes = max_classes
        """With more, it gives up at once."""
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


def _is_range(values: object) -> bool:
    match values:
        case (int() | float() as low, int() | float() as high):
            return low <= high
        case (int() | float() as low, int() | float() as high, "log"):
            return 0 < low <= high
    return False


def algorithm(function: Callable[..., Any] | None = None, /, *, kind: str, **options: Any) -> Any:
    """Declare an algorithm. `partition`, `classifier` and their like do so for the usual kinds.

    Parameters
    ----------
    function : callable
        It is handed the inputs that its parameters name. Its keyword-only parameters are its settings.
    kind : str
        The kind of answer that it returns, as a task declares it.
    name : str, optional
        By default the function's, with hyphens for underscores.
    family : {"classical", "neural", "baseline"}, default "classical"
    max_edges : int, optional
        Larger graphs are skipped.
    space : dict, optional
        What tuning searches. For each setting, a list of choices, `(low, high)` or `(low, high, "log")`.
    weighted : bool, default False
        Whether it uses edge weights.
    source : str, optional
        Who published it.

    Examples
    --------
    >>> import graphduel
    >>> @graphduel.algorithm(kind="partition", space={"width": (1, 10)})
    ... def degree_bands(graph, *, width: int = 3):
    ...     return graph.degrees // width
    """
    declare: Callable[..., Algorithm] = partial(Algorithm, kind=kind, **options)
    return declare(function) if function else declare


def with_settings(
    *, defaults: Any, summary: str = "", **options: Any
) -> Callable[[Callable[..., object]], Algorithm]:
    """For methods that share settings: each field of the dataclass `defaults` becomes one.

    The function's first parameter gets them together. `summary` stands for its docstring.
    """

    def declare(function: Callable[..., object]) -> Algorithm:
        @wraps(function)
        def method(**given: Any) -> object:
            return function(taken_settings(defaults, given), **given)

        own = list(signature(function).parameters.values())[1:]
        method.__signature__ = Signature(own + setting_parameters(defaults))  # type: ignore[attr-defined]
        method.__doc__ = summary or function.__doc__
        return Algorithm(method, **options)

    return declare


def setting_parameters(defaults: Any) -> list[Parameter]:
    return [
        Parameter(
            each.name, Parameter.KEYWORD_ONLY, default=getattr(defaults, each.name), annotation=each.type
        )
        for each in fields(defaults)
    ]


def taken_settings(defaults: Any, given: dict[str, Any]) -> Any:
    """The defaults, changed by the arguments that name their fields. Those are taken out of `given`."""
    return replace(defaults, **{name: given.pop(name) for name in vars(defaults) if name in given})


def _decorator(kind: str, returns: str, example: str) -> Callable[..., Any]:
    def decorator(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
        """Declare a function that returns {returns}.

        Parameters
        ----------
        function : callable
            It is handed the inputs that its parameters name. Its keyword-only parameters are its settings.
        **options
            `name`, `family`, `max_edges`, `space`, `weighted` and `source`, as for `graphduel.algorithm`.

        Examples
        --------
        >>> import graphduel
        >>> @graphduel.{kind}
        ... def by_degree(graph):
        ...     return {example}
        """
        return algorithm(function, kind=kind, **options)

    decorator.__doc__ = str(decorator.__doc__).format(kind=kind, returns=returns, example=example)
    decorator.__name__ = decorator.__qualname__ = kind
    return decorator


partition = _decorator("partition", "a group for each node", "graph.degrees")
classifier = _decorator(
    "classifier", "a class, or a row of probabilities, for each node", "graph.degrees > 10"
)
regressor = _decorator("regressor", "a number for each node", "graph.degrees")
link_scorer = _decorator(
    "link_scorer", "a scorer of pairs", "lambda pairs: graph.degrees[pairs].prod(axis=1)"
)
recommender = _decorator(
    "recommender", "a scorer of all items for some users", "lambda users: [graph.degrees[-3:]] * len(users)"
)
embedding = _decorator("embedding", "a vector for each node", "graph.degrees[:, None]")
