"""One method on one board, over its seeds: a row of the leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, NamedTuple

from graphduel.core.grouping import grouped
from graphduel.results.records import AlgorithmInfo, Facts, Run, Search
from graphduel.verdicts.statistics import Estimate, SeedScores, estimate

Unranked = Literal["failed", "timeout", "memory", "skipped", "saw_truth", "degenerate"]
LOSSES: tuple[Unranked, ...] = ("failed", "timeout", "memory", "skipped")
"""The statuses of a run without a score, the worst first."""
GRAPH_INPUTS = {"graph", "arcs", "events", "interactions"}
"""Forms of the graph. They are open to both families, and so make no group."""
UNGROUPED_INPUTS = {*GRAPH_INPUTS, "k", "truth"}


class Inputs(NamedTuple):
    """What a method received besides the graph. Only methods with equal inputs are ranked together."""

    labels: bool = False
    features: bool = False
    others: tuple[str, ...] = ()
    """Those that a plugin's task adds."""

    def __str__(self) -> str:
        return " + ".join(["graph", *self.names]) if self.names else "graph only"

    @property
    def names(self) -> list[str]:
        return [*(name for name in ("features", "labels") if getattr(self, name)), *self.others]

    def beyond(self, other: "Inputs") -> list[str]:
        """What these inputs hold that the others lack."""
        return [name for name in self.names if name not in other.names]


@dataclass(frozen=True, eq=False)
class Row:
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

    @property
    def first(self) -> Run:
        """The first run with a score, if there is one."""
        return (self.ok or self.runs)[0]

    @cached_property
    def ok(self) -> list[Run]:
        return [run for run in self.runs if run.outcome.status == "ok"]

    @cached_property
    def lost(self) -> list[Run]:
        """The runs that gave no score, the worst status first."""
        return [run for status in LOSSES for run in self.runs if run.outcome.status == status]

    @cached_property
    def received(self) -> set[str]:
        return {name for run in self.ok or self.runs for name in run.outcome.given}

    @cached_property
    def inputs(self) -> Inputs:
        others = tuple(sorted(self.received - UNGROUPED_INPUTS - {"labels", "features"}))
        return Inputs("labels" in self.received, "features" in self.received, others)

    @property
    def n_inputs(self) -> int:
        return len(self.inputs.names) + self.uses_graph

    @property
    def uses_graph(self) -> bool:
        return not GRAPH_INPUTS.isdisjoint(self.received)

    @property
    def seeds(self) -> int:
        return len(self.runs)

    @property
    def saw_truth(self) -> bool:
        return "truth" in self.received

    @cached_property
    def scores(self) -> dict[str, SeedScores]:
        """By metric, then by seed."""
        scores: dict[str, SeedScores] = {}
        for run in self.ok:
            for metric, value in run.outcome.metrics.items():
                scores.setdefault(metric, {})[run.seed] = value
        return scores

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {metric: estimate(by_seed.values()) for metric, by_seed in self.scores.items()}

    def mean(self, metric: str) -> float:
        return self.estimates[metric].mean

    @cached_property
    def seconds(self) -> float | None:
        return fmean(run.outcome.seconds or 0 for run in self.ok) if self.ok else None

    @cached_property
    def cost(self) -> float:
        """The seconds of one seed, tuning included."""
        return fmean(run.outcome.cost for run in self.ok) if self.ok else 0.0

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
        return {name: fmean(value for _, value in items) for name, items in recorded.items()}

    @cached_property
    def facts(self) -> Facts:
        """Each number's mean over the seeds."""
        each = [vars(run.outcome.facts) for run in self.ok or self.runs]
        means: dict[str, Any] = {
            name: fmean(facts[name] for facts in each)
            for name, value in each[0].items()
            if not isinstance(value, str)
        }
        return replace(self.first.outcome.facts, **means)

    @cached_property
    def searches(self) -> dict[int, Search]:
        """By seed, if it was tuned."""
        return {run.seed: run.outcome.tuning for run in self.ok if run.outcome.tuning}

    @property
    def trials(self) -> int:
        return max((len(search.trials) for search in self.searches.values()), default=0)

    @cached_property
    def unranked(self) -> Unranked | None:
        """Why the row can have no rank, if so. A mean over the seeds that happened to work would flatter."""
        statuses = {run.outcome.status for run in self.lost}
        flaw: Unranked | None = (
            "saw_truth" if self.saw_truth else "degenerate" if self.facts.degenerate else None
        )
        return next((status for status in LOSSES if status in statuses), flaw)

    @property
    def message(self) -> str:
        return self.lost[0].outcome.message if self.lost else ""

    def competes_on(self, metric: str) -> bool:
        return not self.unranked and len(self.scores.get(metric, ())) == len(self.runs)


def timed_alike(rows: Iterable[Row]) -> bool:
    """Whether one machine timed them all, so that their times compare."""
    return len({machine for row in rows for machine in row.machines}) <= 1
