"""Declares a neural method, whose settings, seeds, device and record travel together."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from inspect import Parameter, signature
from typing import Any, Generic, TypeVar

from graphduel.algorithms.declare import Algorithm
from graphduel.algorithms.neural.models.settings import TrainingSettings
from graphduel.core.record import Record

S = TypeVar("S", bound=TrainingSettings, covariant=True)


@dataclass(frozen=True)
class NetworkRun(Generic[S]):
    settings: S
    seeds: Sequence[int] = (0,)
    device: str = "cpu"
    record: Record = field(default_factory=Record)


def network(
    kind: str, defaults: TrainingSettings, *, summary: str = "", batched: bool = False, **options: Any
) -> Callable[[Callable[..., object]], Algorithm]:
    """The function's first parameter gets a `NetworkRun`, and each field of `defaults` becomes a setting.

    A `batched` method trains many seeds at once. `summary` stands for the docstring of a function that serves
    several methods.
    """
    added = [Parameter(name, Parameter.KEYWORD_ONLY) for name in ("seeds" if batched else "seed", "record")]
    added += [Parameter("device", Parameter.KEYWORD_ONLY, default=None)]
    added += [
        Parameter(
            each.name, Parameter.KEYWORD_ONLY, default=getattr(defaults, each.name), annotation=each.type
        )
        for each in fields(defaults)
    ]

    def declare(function: Callable[..., object]) -> Algorithm:
        @functools.wraps(function)
        def method(*, record: Record, device: str = "cpu", **given: Any) -> object:
            settings = replace(
                defaults, **{name: given.pop(name) for name in vars(defaults) if name in given}
            )
            seeds = given.pop("seeds") if batched else [given.pop("seed")]
            return function(NetworkRun(settings, seeds, device, record), **given)

        own = list(signature(function).parameters.values())[1:]
        method.__signature__ = signature(function).replace(parameters=own + added)  # type: ignore[attr-defined]
        method.__doc__ = summary or function.__doc__
        return Algorithm(method, kind=kind, family="neural", **options)

    return declare
