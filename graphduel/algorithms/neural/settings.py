"""The settings that the neural methods share, each named and checked once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from graphduel.algorithms.scaling import Scaling
from graphduel.core.settings import require, spell

Convolution = Literal["gcn", "sage", "gat"]


@dataclass(frozen=True, kw_only=True)
class Training:
    epochs: int = 200
    """At most this many steps of Adam."""
    patience: int = 50
    """Training stops after this many epochs without a gain."""
    lr: float = 0.01
    weight_decay: float = 0.0
    layers: int = 2

    def __post_init__(self) -> None:
        self.require("at least 0", lambda value: value >= 0, "epochs", "weight_decay")
        self.require("above 0", lambda value: value > 0, "patience", "lr", "layers")

    def require(self, wanted: str, holds: Callable[[Any], bool], *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            require(holds(value), f"The setting {name} must be {wanted}, not {spell(value)}.")


@dataclass(frozen=True, kw_only=True)
class Embedding(Training):
    """For a network that turns node features into vectors."""

    hidden: int = 64
    normalize: Scaling = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("above 0", lambda value: value > 0, "hidden")


@dataclass(frozen=True, kw_only=True)
class Encoding(Embedding):
    dropout: float = 0.5
    residual: bool = False
    """Add a linear map of each layer's input to its output."""
    norm: Literal["none", "layer", "batch"] = "none"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("at least 0 and below 1", lambda value: 0 <= value < 1, "dropout")


@dataclass(frozen=True, kw_only=True)
class Attending(Encoding):
    heads: int = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("above 0", lambda value: value > 0, "heads")
        self.require("at least the number of heads", lambda value: value >= self.heads, "hidden")


@dataclass(frozen=True, kw_only=True)
class Reconstructing(Encoding):
    """For a network that learns to tell edges from non-edges."""

    hide: float = 0.3
    """The share of edges that an epoch predicts and leaves out of the graph. With 0, all are in both."""
    hops: int = 1
    """Each layer adds up its aggregation applied once, twice and so on, up to this many times."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("at least 0 and below 1", lambda value: 0 <= value < 1, "hide")
        self.require("above 0", lambda value: value > 0, "hops")


@dataclass(frozen=True, kw_only=True)
class Linking(Reconstructing):
    stop: Literal["auc", "mrr", "loss"] = "auc"
    """What early stopping watches on the validation pairs."""


@dataclass(frozen=True, kw_only=True)
class SampledLinking(Linking):
    neighbours: int = 0
    """How many neighbours each node samples in training. With 0, it takes them all."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("at least 0", lambda value: value >= 0, "neighbours")


@dataclass(frozen=True, kw_only=True)
class Grouping(Training):
    """For GNN and GG without labels."""

    epochs: int = 10_000
    patience: int = 200
    collapse: Literal["code", "paper"] = "code"
    """The weight of the collapse term: √(k/n) as in the authors' code, or √k/n as in their paper."""


@dataclass(frozen=True, kw_only=True)
class WarmGrouping(Grouping):
    start: Literal["gee", "spectral"] = "gee"


@dataclass(frozen=True, kw_only=True)
class Classifying(Training):
    """For GNN and GG with labels."""

    epochs: int = 10_000
    patience: int = 100
    lr: float = 0.001
    weight_decay: float = 5e-4
    keep: Literal["last", "best"] = "last"
    """Which epoch answers. The paper's tables score the last, and its text says the best."""


@dataclass(frozen=True, kw_only=True)
class WarmClassifying(Classifying):
    start: Literal["gee", "spectral", "hops"] = "gee"


def with_settings(defaults: Training) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Declare each field of `defaults` as a setting. The function gets them together, as `settings`."""
    fields = {field.name: field.type for field in dataclasses.fields(defaults)}
    declared = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=getattr(defaults, name), annotation=kind
        )
        for name, kind in fields.items()
    ]

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def gathered(*args: Any, **kwargs: Any) -> Any:
            given = {name: kwargs.pop(name) for name in fields if name in kwargs}
            return function(*args, **kwargs, settings=dataclasses.replace(defaults, **given))

        signature = inspect.signature(function)
        own = [parameter for name, parameter in signature.parameters.items() if name != "settings"]
        gathered.__signature__ = signature.replace(parameters=own + declared)  # type: ignore[attr-defined]
        return gathered

    return decorate
