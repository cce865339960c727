"""A run against a baseline, row by row and seed by seed."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from graphduel.bench.gate.baseline import DECIMALS, HASH_LENGTH, Baseline, BaselineRow, runs_by_row
from graphduel.core import defaults
from graphduel.core.settings import name_of, spell
from graphduel.results.records import Names, Results, Run

Verdict = Literal["broken", "missing", "dropped", "slower", "changed", "gained", "new", "untimed", "held"]
FAILING = ("broken", "missing", "dropped", "slower", "changed")
ORDER = (*FAILING, "gained", "new", "untimed", "held")
SPREAD_ALLOWED = 5
"""In tolerances. Pairing cancels the spread over seeds, until a change redraws a method's own randomness."""
HARMLESS_MOVE = 0.008
"""How far other processors and thread counts move one seed's score. benchmarks/gate_noise.py measures it."""
COLLAPSE_DEVIATIONS, COLLAPSE_TOLERANCES = 4, 5
MIN_SLOWDOWN_SECONDS = 0.05
"""Less than this is the machine's noise, whatever the ratio."""


@dataclass(frozen=True)
class Comparison:
    names: Names
    verdict: Verdict
    metric: str = ""
    before: float | None = None
    after: float | None = None
    reason: str = ""
    drop: float = 0.0
    noise: float = 0.0
    """If it is too noisy to guard: a smaller drop passes if some seed gained."""

    @property
    def fails(self) -> bool:
        return self.verdict in FAILING


def compare(results: Results, baseline: Baseline, metrics: Sequence[str]) -> list[Comparison]:
    """The worst first. Without `metrics`, each row is gated on those that rank its board."""
    cells = runs_by_row(results)
    comparisons = [
        comparison
        for names, row in baseline.rows.items()
        for comparison in _judge(names, row, cells.get(names, []), results, baseline, metrics)
    ]
    for names, runs in cells.items():
        statuses = {run.outcome.status for run in runs} - {"skipped"}
        if names in baseline.rows:
            continue
        if failed := next((run for run in runs if run.outcome.status == "failed"), None):
            comparisons.append(
                Comparison(names, "broken", reason=f"seed {failed.seed}, failed: {failed.outcome.message}")
            )
        elif statuses:
            comparisons.append(Comparison(names, "new", reason=", ".join(sorted(statuses - {"ok"}))))
    return sorted(
        comparisons,
        key=lambda comparison: (ORDER.index(comparison.verdict), -abs(comparison.drop), comparison.names),
    )


def tolerance_for(tolerances: dict[str, float], algorithm: str, metric: str) -> float:
    """The most specific that is set. An algorithm's name covers it under any settings."""
    name = name_of(algorithm)
    keys = (f"{algorithm}/{metric}", f"{name}/{metric}", algorithm, name, metric, "")
    return next((tolerances[key] for key in keys if key in tolerances), defaults.TOLERANCE)


def is_real(drops: Sequence[float], tolerance: float, deviation: float) -> bool:
    """Whether one seed collapsed, or the mean drop is past the tolerance and is not a fresh draw of the noise.

    `deviation` is that of the baseline's seeds. None of the noise comes from the run on trial, whose own fault
    would widen it.
    """
    if round(max(drops), DECIMALS) > max(COLLAPSE_DEVIATIONS * deviation, COLLAPSE_TOLERANCES * tolerance):
        return True
    mean = round(statistics.fmean(drops), DECIMALS + 2)
    return mean > tolerance and (min(drops) >= -HARMLESS_MOVE or mean > 2 * deviation / math.sqrt(len(drops)))


def _judge(
    names: Names,
    row: BaselineRow,
    runs: list[Run],
    results: Results,
    baseline: Baseline,
    metrics: Sequence[str],
) -> Iterator[Comparison]:
    if runs and (change := _what_changed(names, results, baseline)):
        yield Comparison(names, "changed", reason=change)
        return
    by_seed = {run.seed: run.outcome for run in runs}
    # Rounds may give a row more seeds in one run than in another, so only the first round is required.
    shared = [seed for seed in range(row.seeds) if seed < results.provenance.seeds or seed in by_seed]
    scored = [seed for seed in shared if any(values[seed] is not None for values in row.scores.values())]
    for seed in [*scored, *(seed for seed, outcome in by_seed.items() if outcome.status == "failed")]:
        if seed not in by_seed:
            yield Comparison(
                names, "missing", reason=f"seed {seed} has not finished" if runs else "it is not in this run"
            )
            return
        if by_seed[seed].status != "ok":
            yield Comparison(
                names, "broken", reason=f"seed {seed}, {by_seed[seed].status}: {by_seed[seed].message}"
            )
            return
    gated = [metric for metric in metrics or row.ranked_by if metric in row.scores]
    for metric in gated:
        before = {seed: value for seed in scored if (value := row.scores[metric][seed]) is not None}
        if not before:
            continue
        if absent := [seed for seed in before if metric not in by_seed[seed].metrics]:
            yield Comparison(names, "missing", metric, reason=f"it is undefined under seed {absent[0]}")
            continue
        after = [round(by_seed[seed].metrics[metric], DECIMALS) for seed in before]
        direction, tolerance = (
            results.tasks[names[0]].directions[metric],
            tolerance_for(baseline.tolerances, names[2], metric),
        )
        comparison = _judge_metric(names, metric, list(before.values()), after, direction, tolerance)
        if comparison.fails and (
            added := results.tasks[names[0]].settings.keys() - baseline.tasks.get(names[0], {})
        ):
            comparison = replace(
                comparison, reason=f"{comparison.reason}; the baseline is older than the setting {min(added)}"
            )
        yield comparison
    machines = {row.machine, *(by_seed[seed].machine for seed in scored)} - {""}
    if baseline.time_factor and len(machines) > 1:
        yield Comparison(
            names, "untimed", reason=f"its times are from different machines: {'; '.join(sorted(machines))}"
        )
    elif baseline.time_factor:
        times = [(row.scores["seconds"][seed] or 0.0, by_seed[seed].seconds or 0.0) for seed in scored]
        earlier, now = map(statistics.median, zip(*times, strict=True))
        is_slower = now > max(earlier * baseline.time_factor, earlier + MIN_SLOWDOWN_SECONDS)
        yield Comparison(
            names, "slower" if is_slower else "held", "seconds", earlier, now, drop=now - earlier
        )
    elif not gated:
        yield Comparison(names, "held", reason="it runs; no gated metric ranks its board")


def _judge_metric(
    names: Names, metric: str, before: list[float], after: list[float], direction: int, tolerance: float
) -> Comparison:
    drops = [direction * (old - new) for old, new in zip(before, after, strict=True)]
    gains = [-drop for drop in drops]
    deviation = statistics.stdev(before) if len(before) > 1 else 0.0
    dropped, gained = (is_real(changes, tolerance, deviation) for changes in (drops, gains))
    verdict: Verdict = "dropped" if dropped else "gained" if gained else "held"
    noise = 2 * deviation / math.sqrt(len(before))
    return Comparison(
        names,
        verdict,
        metric,
        statistics.fmean(before),
        statistics.fmean(after),
        f"{sum(drop > 0 for drop in drops)} of {len(drops)} seeds dropped, by up to {max(drops):.4f}"
        if dropped
        else "",
        statistics.fmean(drops),
        noise if verdict == "held" and noise > SPREAD_ALLOWED * tolerance else 0.0,
    )


def _what_changed(names: Names, results: Results, baseline: Baseline) -> str:
    task, dataset, _ = names
    now = results.tasks[task].settings | {"trials": results.provenance.tune}
    for setting, value in (baseline.tasks.get(task, {}) | {"trials": baseline.tune}).items():
        # A setting that is now none follows the data, whose hash is compared below.
        if now.get(setting) not in (value, None):
            return f"the protocol changed: {setting} was {spell(value)} and is {spell(now[setting])}"
    if (
        baseline.seeds != "auto"
        and not results.provenance.auto_seeds
        and results.provenance.seeds < baseline.seeds
    ):
        return f"the protocol changed: the baseline has {baseline.seeds} seeds and this run {results.provenance.seeds}"
    hashes = zip(baseline.datasets.get(dataset, []), results.datasets[dataset].hashes, strict=False)
    return "the data changed" if any(old != new[:HASH_LENGTH] for old, new in hashes) else ""
