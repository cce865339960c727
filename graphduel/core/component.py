"""A decorated function: an algorithm, a dataset or a task.

Its plain parameters name the inputs it is handed, and its keyword-only parameters are its settings.
"""

import inspect
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar

from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import Setting, Spec

declared: list["Component"] = []
"""Every declaration made in this process, in order. A registry picks the ones that it wants from it."""


class Component:
    axis: ClassVar[str]
    offered: ClassVar[Collection[str]]
    """The usual inputs on this axis. They are inputs even if a function names them after the `*`."""
    kind = ""
    """Tells apart the forms that share a name."""
    other_forms: Sequence["Component"] = ()
    """Those that the same decorator made of the function."""

    def __init__(self, function: Callable[..., Any], name: str | None) -> None:
        self.function = function
        self.name = name or function.__name__.strip("_").replace("_", "-")
        self.__doc__ = inspect.getdoc(function) or ""
        self.inputs: dict[str, bool] = {}
        """For each input, whether it is required."""
        self.settings: dict[str, Setting] = {}
        if re.search(r"[:\n]", self.name) or self.name != self.name.strip():
            raise self.fault("a name has no colon, line break or outer space")
        for parameter in inspect.signature(function).parameters.values():
            self._declare(parameter)
        declared.append(self)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<{self.kind or self.axis} {self.name}>"

    @property
    def summary(self) -> str:
        """The docstring's first paragraph."""
        return " ".join((self.__doc__ or "").split("\n\n")[0].split())

    @property
    def location(self) -> str:
        code = inspect.unwrap(self.function).__code__
        return f"{code.co_filename}:{code.co_firstlineno}"

    def fault(self, message: object) -> UsageError:
        """An error that points at the declaration."""
        return UsageError(f"{self.location}: {self.axis} '{self.name}': {message}")

    def check_inputs(self, known: Collection[str]) -> None:
        for name in self.inputs:
            if name not in known:
                raise self.fault(f"{unknown('input', name, known)} A setting goes after a bare *.")

    def resolve(self, spec: Spec) -> dict[str, Any]:
        """Every setting's value: the defaults, overridden by those in the spec."""
        values = {name: setting.default for name, setting in self.settings.items()}
        for key, text in spec.settings:
            if key not in self.settings:
                raise unknown(f"setting of {self.name},", key, self.settings)
            values[key] = self.settings[key].convert(text, self.name)
        return values

    def _declare(self, parameter: inspect.Parameter) -> None:
        name, default = parameter.name, parameter.default
        required = default is parameter.empty
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise self.fault(f"'{parameter}' must be a plain named parameter")
        is_setting = parameter.kind is parameter.KEYWORD_ONLY
        # A `seed` mistaken for a setting would repeat one run under every seed.
        if not is_setting or (name in self.offered and (required or default is None or name == "seed")):
            self.inputs[name] = required
        elif required:
            raise self.fault(f"the setting '{name}' needs a default")
        else:
            self.settings[name] = Setting(name, default, self._annotation(parameter))

    def _annotation(self, parameter: inspect.Parameter) -> object:
        if parameter.annotation is parameter.empty:
            return None
        if not isinstance(parameter.annotation, str):
            return parameter.annotation
        try:
            return eval(parameter.annotation, inspect.unwrap(self.function).__globals__)
        except NameError:  # imported only for type checkers
            return None
