"""The baseline file: JSON with a version, sorted, with a line for each metric so that it reads well in a diff."""

import json
import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from graphduel.core.errors import UsageError, unknown
from graphduel.core.grouping import grouped
from graphduel.core.settings import name_of
from graphduel.results.records import Names, Results, Run

FORMAT_KEY, FORMAT_VERSION = "graphduel_baseline", 2
DECIMALS = 5
HASH_LENGTH = 12


@dataclass(frozen=True)
class BaselineRow:
    ranked_by: list[str]
    scores: dict[str, list[float | None]]
    """For each metric, its value under seeds 0, 1, ... `seconds` is there only if time is gated."""
    machine: str = ""
    """Where those seconds were measured."""

    @property
    def seeds(self) -> int:
        return max(map(len, self.scores.values()), default=0)


@dataclass(frozen=True)
class Baseline:
    rows: dict[Names, BaselineRow]
    tasks: dict[str, dict[str, Any]]
    """Each task's settings."""
    datasets: dict[str, list[str]]
    """Each dataset's hashes: one, or one for each seed."""
    seeds: int | Literal["auto"]
    """With `auto`, which format 1 did not have, each row has its own number."""
    tune: int
    tolerances: dict[str, float] = field(default_factory=dict)
    time_factor: float | None = None

    @property
    def targets(self) -> set[str]:
        metrics = {metric for row in self.rows.values() for metric in row.scores}
        return tolerance_targets({names[2] for names in self.rows}, metrics)

    def usable_tolerances(self) -> dict[str, float]:
        """Without those of algorithms and metrics that have no row."""
        return {name: drop for name, drop in self.tolerances.items() if not name or name in self.targets}


def tolerance_targets(labels: set[str], metrics: set[str]) -> set[str]:
    """What a tolerance can be given for."""
    algorithms = labels | set(map(name_of, labels))
    return {
        *metrics,
        *algorithms,
        *(f"{algorithm}/{metric}" for algorithm in algorithms for metric in metrics),
    }


@dataclass(frozen=True)
class _Version:
    graphduel_baseline: int


def runs_by_row(results: Results) -> dict[Names, list[Run]]:
    return grouped(results.runs, lambda run: run.names)


def summarise(results: Results, tolerances: dict[str, float], time_factor: float | None) -> Baseline:
    """A row for each cell that has a score under some seed and, under the others, was at worst skipped."""
    rows = {}
    for names, runs in runs_by_row(results).items():
        statuses = {run.outcome.status for run in runs}
        if "ok" in statuses and statuses <= {"ok", "skipped"} and len(runs) >= results.provenance.seeds:
            rows[names] = _row(runs, results.tasks[names[0]].directions, time_factor is not None)
    return Baseline(
        rows,
        {label: task.settings for label, task in results.tasks.items()},
        {label: [full[:HASH_LENGTH] for full in data.hashes] for label, data in results.datasets.items()},
        "auto" if results.provenance.auto_seeds else results.provenance.seeds,
        results.provenance.tune,
        tolerances,
        time_factor,
    )


def _row(runs: list[Run], directions: dict[str, int], with_time: bool) -> BaselineRow:
    outcomes = [run.outcome for run in sorted(runs, key=lambda run: run.seed)]
    scores = {
        metric: [outcome.metrics.get(metric) for outcome in outcomes]
        for metric in directions
        if directions[metric]
    }
    if with_time:
        scores["seconds"] = [outcome.seconds for outcome in outcomes]
    return BaselineRow(
        next(outcome.ranked_by for outcome in outcomes if outcome.status == "ok"),
        {
            metric: [None if value is None else round(value, DECIMALS) + 0.0 for value in values]
            for metric, values in scores.items()
            if any(value is not None for value in values)
        },
        " and ".join(sorted({outcome.machine for outcome in outcomes} - {""})) if with_time else "",
    )


def to_text(baseline: Baseline) -> str:
    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, sort_keys=True)

    def block(items: dict[str, Any], indent: str) -> str:
        return (
            "{"
            + ",".join(f"\n{indent}{line(name)}: {line(items[name])}" for name in sorted(items))
            + f"\n{indent[2:]}}}"
        )

    def row_text(names: Names, row: BaselineRow) -> str:
        head = {"cell": names, "ranked_by": row.ranked_by} | ({"machine": row.machine} if row.machine else {})
        return f'\n    {line(head)[:-1]}, "scores": {block(row.scores, " " * 6)}}}'

    rows = ",".join(row_text(*item) for item in sorted(baseline.rows.items()))
    parts = {
        FORMAT_KEY: line(FORMAT_VERSION),
        "seeds": line(baseline.seeds),
        "tune": line(baseline.tune),
        "tolerances": line(baseline.tolerances),
        "time_factor": line(baseline.time_factor),
        "tasks": block(baseline.tasks, " " * 4),
        "datasets": block(baseline.datasets, " " * 4),
        "rows": f"[{rows}\n  ]",
    }
    return "{" + ",".join(f'\n  "{name}": {text}' for name, text in parts.items()) + "\n}\n"


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"The baseline {path} does not exist. Write it with --update.")
    try:
        table = json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
        if msgspec.convert(table, _Version).graphduel_baseline > FORMAT_VERSION:
            raise UsageError(
                f"{path} is in format {table[FORMAT_KEY]}, from a newer graphduel; "
                f"this one reads up to {FORMAT_VERSION}. Upgrade graphduel."
            )
        rows = {
            msgspec.convert(row["cell"], Names): msgspec.convert(row, BaselineRow) for row in table["rows"]
        }
        for names, row in rows.items():
            seeds = row.seeds if table["seeds"] == "auto" else table["seeds"]
            if any(len(values) != seeds for values in row.scores.values()):
                raise ValueError(f"the row {list(names)} must have {seeds} values for each metric")
        return _checked(replace(msgspec.convert(table | {"rows": {}}, Baseline), rows=rows), table)
    except (OSError, ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UsageError(
            f"{path} is not a graphduel baseline, or is damaged: {cause}. It was left as it is."
        ) from error


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def _checked(baseline: Baseline, table: dict[str, Any]) -> Baseline:
    """A slip in a file that was edited by hand must not weaken the gate without a word."""
    for key in table.keys() - {FORMAT_KEY, *vars(baseline)}:
        raise ValueError(str(unknown("key", key, vars(baseline))).rstrip("."))
    strays = baseline.tolerances.keys() - baseline.usable_tolerances().keys()
    # An update in format 1 kept the tolerances of rows that it dropped.
    for name in strays if table[FORMAT_KEY] > 1 and baseline.rows else ():
        alike = (target for target in baseline.targets if ("/" in target) == ("/" in name))
        raise ValueError(str(unknown("tolerance", name, alike)).rstrip("."))
    if min(baseline.tolerances.values(), default=0) < 0:
        raise ValueError("a tolerance must be at least 0")
    if baseline.time_factor is not None and baseline.time_factor <= 1:
        raise ValueError("time_factor must be above 1")
    return baseline
