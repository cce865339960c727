"""`@graphduel.shared`: a costly step that several algorithms need is computed once in each worker."""

import copy
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np
from scipy import sparse

from graphduel.core.clock import clock
from graphduel.core.digest import digest
from graphduel.core.record import Record
from graphduel.core.seeds import seeded

P = ParamSpec("P")
T = TypeVar("T")

MAX_BYTES = 2**29
MAX_STEPS = 256


@dataclass
class _Step:
    result: Any
    seconds: float
    record: Record | None
    size: int


_steps: dict[tuple[Callable[..., Any], str], _Step] = {}


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a step by the content of its arguments.

    Every caller gets its own copy of the result, is charged the step's time, and, if the step takes a
    `record`, gets what it recorded.

    Parameters
    ----------
    function : callable
        The step. Its result must depend on its arguments alone.

    Examples
    --------
    >>> import graphduel
    >>> @graphduel.shared
    ... def two_step_paths(graph):
    ...     return graph.adjacency @ graph.adjacency
    """

    @functools.wraps(function)
    def cached(*args: P.args, **kwargs: P.kwargs) -> T:
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        return _call(function, call)

    return cached


def forget_shared() -> None:
    """Empty the cache, for a measurement or a check that must really compute."""
    _steps.clear()


def _call(function: Callable[..., T], call: inspect.BoundArguments) -> T:
    with clock.paused():
        record = call.arguments.get("record")
        content = digest({name: value for name, value in call.arguments.items() if name != "record"})
        key = (function, digest(content, getattr(record, "sample", None)))
        step = _steps.pop(key, None)
        if step is None:
            if record is not None:
                call.arguments["record"] = Record(record.sample)
            # Its own seed, so that the caller's global generators are the same whether or not it ran.
            with seeded(int(content[:7], 16)):
                start = clock.now()
                result = function(*call.args, **call.kwargs)
                step = _Step(result, clock.now() - start, call.arguments.get("record"), _size(result))
        else:
            clock.spared += step.seconds
        _keep(key, step)
        if record is not None and step.record is not None:
            record.include(step.record)
        own_copy = copy.deepcopy(step.result) if key in _steps else step.result
    clock.charge(step.seconds)
    return own_copy


def _keep(key: tuple[Callable[..., Any], str], step: _Step) -> None:
    if step.size > MAX_BYTES:
        return
    _steps[key] = step
    while len(_steps) > MAX_STEPS or sum(kept.size for kept in _steps.values()) > MAX_BYTES:
        del _steps[next(iter(_steps))]


def _size(value: Any) -> int:
    if sparse.issparse(value):
        return 2 * value.data.nbytes
    if isinstance(value, np.ndarray) or hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return 32 + sum(_size(item) for item in fields.values() if not callable(item))
