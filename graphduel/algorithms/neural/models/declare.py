"""Declares a neural method, whose settings, seeds, device and record travel together."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from inspect import Parameter, signature
from typing import Any, Generic, TypeVar

from graphduel.algorithms.declare import Algorithm, setting_parameters, taken_settings
from graphduel.algorithms.neural.models.settings import TrainingSettings
from graphduel.core.record import Record

S = TypeVar("S", bound=TrainingSettings, covariant=True)


@dataclass(frozen=True)
class NetworkRun(Generic[S]):
    settings: S
    seeds: Sequence[int] = (0,)
    device: str = "cpu"
    record: Record = field(default_factory=Record)
    module: Callable[[int, int], Any] | None = None
    """From the widths of input and output to a user's module, which then takes the place of our encoder."""


def neural_method(
    kind: str, defaults: TrainingSettings, *, summary: str = "", batched: bool = False, **options: Any
) -> Callable[[Callable[..., object]], Algorithm]:
    """The function's first parameter gets a `NetworkRun`, and each field of `defaults` becomes a setting.

    A `batched` method trains many seeds at once. `summary` stands for the docstring of a function that serves
    several methods.
    """
    added = [Parameter(name, Parameter.KEYWORD_ONLY) for name in ("seeds" if batched else "seed", "record")]
    added += [Parameter("device", Parameter.KEYWORD_ONLY, default=None)]
    added += setting_parameters(defaults)

    def declare(function: Callable[..., object]) -> Algorithm:
        @functools.wraps(function)
        def method(*, record: Record, device: str = "cpu", **given: Any) -> object:
            settings = taken_settings(defaults, given)
            seeds = given.pop("seeds") if batched else [given.pop("seed")]
            return function(NetworkRun(settings, seeds, device, record), **given)

        own = list(signature(function).parameters.values())[1:]
        method.__signature__ = signature(function).replace(parameters=own + added)  # type: ignore[attr-defined]
        method.__doc__ = summary or function.__doc__
        return Algorithm(method, kind=kind, family="neural", **options)

    return declare
