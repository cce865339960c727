"""One method on one board, over its seeds: a row of the leaderboard."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from graphduel.reports import wording
from graphduel.reports.grouping import grouped
from graphduel.reports.results import AlgorithmInfo, Run
from graphduel.reports.statistics import Estimate, Scores, estimate

STATUS_WORDS = {"failed": "failed", "timeout": "timed out", "memory": "out of memory", "skipped": "skipped"}


class Inputs(NamedTuple):
    """What a method received besides the graph. Only methods with equal inputs are ranked together."""

    labels: bool = False
    features: bool = False

    def __str__(self) -> str:
        return f"graph {self.extras or 'only'}"

    @property
    def extras(self) -> str:
        """`+ features + labels`; empty for the graph alone."""
        return " ".join(f"+ {name}" for name in self.beyond(Inputs()))

    def beyond(self, other: "Inputs") -> list[str]:
        """What these inputs hold that the others lack."""
        return [name for name in ("features", "labels") if getattr(self, name) and not getattr(other, name)]


@dataclass(frozen=True, eq=False)
class Cell:
    anchor: str
    runs: list[Run]
    info: AlgorithmInfo
    published: dict[str, float]

    @property
    def algorithm(self) -> str:
        return self.runs[0].algorithm

    @property
    def family(self) -> str:
        return self.runs[0].family

    @cached_property
    def ok(self) -> list[Run]:
        return [run for run in self.runs if run.outcome.status == "ok"]

    @cached_property
    def lost(self) -> list[Run]:
        """The runs that gave no score, the worst status first."""
        by_status = grouped(self.runs, lambda run: str(run.outcome.status))
        return [run for status in STATUS_WORDS for run in by_status.get(status, [])]

    @cached_property
    def received(self) -> set[str]:
        return {name for run in self.ok or self.runs for name in run.outcome.given}

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(labels="labels" in self.received, features="features" in self.received)

    @property
    def given(self) -> str:
        return (self.ok or self.runs)[0].given

    @property
    def also_given(self) -> str:
        """What it received that does not decide its group."""
        stand_in = (self.ok or self.runs)[0].outcome.stand_in
        others = sorted(self.received - {"graph", "features", "labels"})
        others += [f"{stand_in} as features"] if stand_in else []
        return ", ".join(others if "graph" in self.received else [*others, "no graph"])

    @property
    def peeked(self) -> bool:
        return "truth" in self.received

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """By metric, then by seed."""
        scores: dict[str, Scores] = {}
        for run in self.ok:
            for metric, value in run.outcome.metrics.items():
                if math.isfinite(value):
                    scores.setdefault(metric, {})[run.seed] = value
        return scores

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {metric: estimate(by_seed.values()) for metric, by_seed in self.scores.items()}

    def mean(self, metric: str) -> float:
        return self.estimates[metric].mean

    def with_score(self, metric: str) -> str:
        """`name (0.512 ARI)`, or the name alone if it has no such score."""
        if metric not in self.scores:
            return self.algorithm
        return f"{self.algorithm} ({wording.number(self.mean(metric))} {wording.metric_name(metric)})"

    @cached_property
    def seconds(self) -> float | None:
        return _mean(run.outcome.seconds for run in self.ok)

    @property
    def memory(self) -> int | None:
        return max((run.outcome.memory for run in self.ok if run.outcome.memory is not None), default=None)

    @cached_property
    def machines(self) -> set[str]:
        return {run.outcome.machine for run in self.ok}

    @property
    def batch(self) -> int:
        return max(run.outcome.batch for run in self.runs)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for run in self.runs for note in run.outcome.notes))

    @property
    def values(self) -> dict[str, float]:
        """The means of the numbers that the algorithm recorded."""
        recorded = grouped(
            (item for run in self.ok for item in run.outcome.values.items()), lambda item: item[0]
        )
        return {name: sum(value for _, value in items) / len(items) for name, items in recorded.items()}

    def facts(self, name: str) -> list[Any]:
        return [run.outcome.facts[name] for run in self.ok if run.outcome.facts.get(name) is not None]

    def fact(self, name: str) -> float:
        """A numeric fact's mean over the seeds; 0 where the task does not state it."""
        return _mean(self.facts(name)) or 0.0

    @cached_property
    def unranked(self) -> str:
        """Why the row can have no rank, if so. A mean over the seeds that happened to work would flatter."""
        if self.lost:
            status = self.lost[0].outcome.status
            return STATUS_WORDS[status] + self._on(sum(run.outcome.status == status for run in self.lost))
        if self.peeked:
            return "saw the true labels"
        if degenerate := sum(map(bool, self.facts("degenerate"))):
            return "degenerate" + self._on(degenerate)
        return ""

    @property
    def message(self) -> str:
        return self.lost[0].outcome.message if self.lost else ""

    def competes_on(self, metric: str) -> bool:
        return not self.unranked and len(self.scores.get(metric, ())) == len(self.runs)

    def _on(self, seeds: int) -> str:
        return f" on {seeds} of {len(self.runs)} seeds" if seeds < len(self.runs) else ""


def timed_alike(cells: Iterable[Cell]) -> bool:
    """Whether one machine timed them all, so that their times compare."""
    return len({machine for cell in cells for machine in cell.machines}) <= 1


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
