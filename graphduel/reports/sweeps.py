"""Finds the tasks, datasets or algorithms that differ only in one numeric setting."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphduel.core.grouping import grouped


@dataclass(frozen=True)
class Sweep:
    name: str
    setting: str
    values: dict[str, float]
    """By the name as typed, in ascending order."""

    @property
    def label(self) -> str:
        """The name with the typed settings that stay the same."""
        typed = next(iter(self.values)).partition(":")[2].split(",")
        fixed = ",".join(item for item in typed if item and not item.startswith(f"{self.setting}="))
        return f"{self.name}:{fixed}" if fixed else self.name


def sweeps_among(named: Mapping[str, tuple[str, dict[str, Any]]]) -> list[Sweep]:
    """`named` gives the bare name and the settings of each name as typed."""
    candidates = (
        ((name, setting, repr([item for item in settings.items() if item[0] != setting])), typed, value)
        for typed, (name, settings) in named.items()
        for setting, value in settings.items()
        if type(value) in (int, float)
    )
    found = []
    for (name, setting, _), members in grouped(candidates, lambda candidate: candidate[0]).items():
        values = {typed: value for _, typed, value in sorted(members, key=lambda member: member[2])}
        # One variant beside the default is another protocol, not a sweep.
        needed = 2 if all(f"{setting}=" in typed for typed in values) else 3
        if len(set(values.values())) >= needed:
            found.append(Sweep(name, setting, values))
    return found
