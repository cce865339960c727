"""What tuning cost, chose and gained for one row."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from graphduel.reports import wording
from graphduel.reports.cells import Cell
from graphduel.reports.table import spell_settings


@dataclass(frozen=True)
class Tuning:
    cell: Cell
    searches: dict[int, dict[str, Any]]
    """By seed, as in `Outcome.tuning`."""

    @property
    def first(self) -> dict[str, Any]:
        return next(iter(self.searches.values()))

    @property
    def trials(self) -> int:
        return max(len(search["trials"]) for search in self.searches.values())

    @property
    def seconds(self) -> float:
        """Of one seed's search."""
        return fmean(search["seconds"] for search in self.searches.values())

    @property
    def gains(self) -> list[str]:
        """For each objective, from the defaults' mean score to the winners'. Neither is a test score."""
        trials = [
            (search["trials"][0], search["trials"][search["chosen"]]) for search in self.searches.values()
        ]
        pairs = [(default["scores"], winner["scores"]) for default, winner in trials]
        scored = [pair for pair in pairs if all(pair)]
        lines = []
        for index, metric in enumerate(self.first["objectives"] if scored else []):
            before, after = (fmean(pair[side][index] for pair in scored) for side in (0, 1))
            change = f"{wording.number(before)} → {wording.number(after)} ({wording.signed(after - before)})"
            lines.append(f"{wording.metric_name(metric)} {change}")
        return lines or ["the defaults gave no score"]

    @property
    def chosen(self) -> dict[int, str]:
        """By seed."""
        return {seed: _settings(search, search["chosen"]) for seed, search in self.searches.items()}

    @property
    def front(self) -> list[str]:
        """The first seed's trials that no other beats on every objective."""
        search = self.first
        names = [wording.metric_name(metric) for metric in search["objectives"]]
        lines = []
        for index in search.get("front") or []:
            scores = zip(names, search["trials"][index]["scores"], strict=True)
            listed = ", ".join(f"{name} {wording.number(value)}" for name, value in scores)
            lines.append(f"{listed}: {_settings(search, index)}")
        return lines


def tunings(cells: list[Cell]) -> list[Tuning]:
    searched = (
        (cell, {run.seed: run.outcome.tuning for run in cell.ok if run.outcome.tuning}) for cell in cells
    )
    return [Tuning(cell, searches) for cell, searches in searched if searches]


def _settings(search: dict[str, Any], index: int) -> str:
    settings = search["trials"][index]["settings"].items()
    short = {name: float(f"{value:.3g}") if isinstance(value, float) else value for name, value in settings}
    return spell_settings(short, ", ") if index else "the defaults"
