"""The one way to give settings: `name:key=value,key=value`, where `[a,b]` is a sweep."""

import itertools
import math
import re
import types
import typing
from dataclasses import dataclass
from typing import Any, Literal

from graphduel.core.errors import UsageError, unknown

MAX_SWEEP = 100_000

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
_WORDS = {"true": True, "false": False, "none": None}
_DESCRIPTIONS = {bool: "true or false", int: "a whole number", float: "a number"}


@dataclass(frozen=True)
class Spec:
    """A name with its settings, as typed."""

    name: str
    settings: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self.settings)
        return f"{self.name}:{listed}" if listed else self.name


def parse(text: str) -> list[Spec]:
    """One spec, or one for each combination of a sweep's values."""
    name, _, listed = (part.strip() for part in text.partition(":"))
    sweeps: dict[str, list[str]] = {}
    for item in _COMMA_OUTSIDE_BRACKETS.split(listed) if listed else []:
        key, _, value = (part.strip() for part in item.partition("="))
        values = value[1:-1].split(",") if value.startswith("[") and value.endswith("]") else [value]
        if not key or not all(map(str.strip, values)):
            raise UsageError(f"Cannot read '{item}' in '{text}'. Write settings as name:key=value,key=[a,b].")
        if key in sweeps:
            raise UsageError(f"'{text}' gives the setting '{key}' twice.")
        sweeps[key] = [value.strip() for value in values]
    if math.prod(map(len, sweeps.values())) > MAX_SWEEP:
        raise UsageError(
            f"The sweep of '{name}' has more than {MAX_SWEEP:,} combinations, which is the limit."
        )
    return [Spec(name, tuple(zip(sweeps, row, strict=True))) for row in itertools.product(*sweeps.values())]


def name_of(text: str) -> str:
    """The name in a spec, without its settings."""
    return text.partition(":")[0].strip()


def spell(value: object) -> str:
    """A value as it is typed in a spec."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Setting:
    """A keyword-only parameter. Its annotation, or else its default, gives its type."""

    name: str
    default: Any
    annotation: Any = None

    def convert(self, text: str, owner: str) -> object:
        wanted = self.annotation or type(self.default)
        is_union = typing.get_origin(wanted) in (typing.Union, types.UnionType)
        options = typing.get_args(wanted) if is_union else (wanted,)
        value = _read(text)
        if value is None and self.default is None:
            return None
        literals = [option for option in options if typing.get_origin(option) is Literal]
        if literals and type(value) not in options:
            choices = {spell(choice): choice for option in literals for choice in typing.get_args(option)}
            word = text if text in choices else {each.lower(): each for each in choices}.get(text.lower())
            if word is None:
                others = [_DESCRIPTIONS[option] for option in options if option in _DESCRIPTIONS]
                raise unknown(f"value of {owner}:{self.name},", text, [*choices, *others])
            return choices[word]
        if type(value) in options:
            return value
        # An unannotated default of 1 may well stand for 1.0.
        if type(value) in (int, float) and (float in options or (int in options and not self.annotation)):
            return float(text)
        if str in options:
            return text
        if options[0] in _DESCRIPTIONS:
            raise UsageError(f"{owner}:{self.name} must be {_DESCRIPTIONS[options[0]]}, not '{text}'.")
        return value


def _read(text: str) -> bool | float | str | None:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        number = float(text)
    except ValueError:
        return text
    if not math.isfinite(number):
        return text
    if text.lstrip("+-").isdigit():
        return int(text)
    return int(number) if "e" in text.lower() and number.is_integer() else number


def require(holds: bool, message: str) -> None:
    """Refuse settings that are out of range."""
    if not holds:
        raise UsageError(message)
