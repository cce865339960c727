"""`graphduel.check`: the gate, for the command line and for a test."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from graphduel.bench.api import Leaderboard
from graphduel.bench.folder import STARTING, write_whole
from graphduel.bench.gate.baseline import (
    Baseline,
    read_baseline,
    runs_by_row,
    summarise,
    to_text,
    tolerance_targets,
)
from graphduel.bench.gate.compare import compare
from graphduel.bench.gate.outputs import write_summaries
from graphduel.bench.gate.report import GateReport
from graphduel.bench.plugins.dependencies import FileHashes, is_installed
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of, require
from graphduel.results.records import Results
from graphduel.results.store import Store


class GateFailed(AssertionError):
    """Its message is the gate's whole report."""


def check(
    results: str | os.PathLike[str],
    baseline: str | os.PathLike[str],
    *,
    update: bool = False,
    tolerance: float | Mapping[str, float] | None = None,
    metrics: str | Sequence[str] = (),
    time: float | None = None,
    markdown: str | os.PathLike[str] | None = None,
    junit: str | os.PathLike[str] | None = None,
) -> str:
    """Compare a run with a baseline file, and fail if a score dropped.

    Parameters
    ----------
    results : Leaderboard or path
        What `graphduel.run` returned, or the folder of a run.
    baseline : path
    update : bool, default False
        Write the baseline from this run instead. The tolerances and the time factor are kept in it.
    tolerance : float or dict, optional
        The drop that is allowed, by default 0.01. A dict gives it by metric, algorithm or `algorithm/metric`.
    metrics : str or list of str, optional
        The metrics to guard. By default, those that rank each board.
    time : float, optional
        Also fail a row that is slower by this factor.
    markdown, junit : path, optional
        Write a summary or JUnit XML there.

    Returns
    -------
    str
        What changed.

    Raises
    ------
    AssertionError
        If the gate fails, with that text.

    Examples
    --------
    >>> import graphduel
    >>> board = graphduel.run(tasks="community", datasets="karate", algorithms="leiden", seeds=2, quiet=True)
    >>> graphduel.check(board, "baseline.json", update=True)
    'Wrote 1 rows to baseline.json.'
    """
    __tracebackhide__ = True  # pytest then shows the report, not this function
    run = results._run if isinstance(results, Leaderboard) else _latest_run(Path(results))
    path, metrics = Path(baseline), [metrics] if isinstance(metrics, str) else metrics
    is_first = update and not (path.exists() and path.stat().st_size)
    stored = summarise(run, {}, None) if is_first else read_baseline(path)
    given = (
        dict(tolerance) if isinstance(tolerance, Mapping) else {} if tolerance is None else {"": tolerance}
    )
    _check_options(run, stored, given, metrics, time)
    wanted = replace(stored, tolerances=stored.tolerances | given, time_factor=time or stored.time_factor)
    if update:
        return _update(run, wanted, path)
    if wanted.time_factor and not all("seconds" in row.scores for row in stored.rows.values()):
        raise UsageError(f"{path} holds no times. Write it with --update --time {wanted.time_factor:g}.")
    report = GateReport(compare(run, wanted, metrics), run)
    files = {markdown: report.markdown().encode(), junit: report.junit()}
    require(
        all(Path(file).resolve() != path.resolve() for file in filter(None, files)),
        f"{path} is the baseline.",
    )
    write_summaries({Path(file): content for file, content in files.items() if file})
    if not report.passed:
        raise GateFailed(report.text())
    return report.text()


def _latest_run(folder: Path) -> Results:
    """Refused if it is known not to be the run of the present code."""
    with Store.open(folder) as store:
        run = store.results()
    require(
        not (folder / STARTING).exists(),
        f"The last run in {folder} stopped before it began, so these scores are older. Run it again first.",
    )
    read = {id(each.dependencies): each.dependencies.files for each in run.runs if each.dependencies}
    hashes = FileHashes()
    for files in (run.provenance.plugin_sources, *read.values()):
        # The gate may well run in another environment, so installed files are not compared.
        for name in hashes.edited({name: hashed for name, hashed in files.items() if not is_installed(name)}):
            raise UsageError(f"{name} has changed since the run in {folder}. Run it again first.")
    return run


def _update(run: Results, options: Baseline, path: Path) -> str:
    failed = [each for each in run.runs if each.outcome.status == "failed"]
    if failed:
        raise UsageError(
            f"A baseline needs a run without failures, and {failed[0].algorithm} failed: {failed[0].outcome.message}"
        )
    require(
        not run.unfinished,
        f"A baseline needs a finished run, and this one has {run.unfinished:,} runs to go.",
    )
    baseline = summarise(run, options.tolerances, options.time_factor)
    baseline = replace(baseline, tolerances=baseline.usable_tolerances())
    require(bool(baseline.rows), "A baseline needs scores, and this run has none.")
    write_whole({path: to_text(baseline).encode()})
    over = [
        names
        for names, runs in runs_by_row(run).items()
        if any(each.outcome.status in ("timeout", "memory") for each in runs)
    ]
    lines = [
        f"Left out, as it was over a limit: {algorithm} on {dataset}, {task}"
        for task, dataset, algorithm in over
    ]
    if gone := options.rows.keys() - baseline.rows.keys():
        lines.append(f"{len(gone):,} rows of the old baseline are no longer guarded.")
    return "\n".join([*lines, f"Wrote {len(baseline.rows):,} rows to {path}."])


def _check_options(
    run: Results, baseline: Baseline, tolerances: dict[str, float], metrics: Sequence[str], time: float | None
) -> None:
    directed = {
        metric for task in run.tasks.values() for metric, direction in task.directions.items() if direction
    }
    labels = {*run.algorithms, *(names[2] for names in baseline.rows)}
    algorithms = labels | set(map(name_of, labels))
    targets = tolerance_targets(labels, directed)
    for name, value in tolerances.items():
        require(value >= 0 and math.isfinite(value), f"A tolerance is a number of at least 0, not {value}.")
        if name and name not in targets:
            raise unknown("metric or algorithm", name, targets if "/" in name else directed | algorithms)
    for metric in set(metrics) - directed:
        raise unknown("metric with a direction,", metric, directed)
    require(
        time is None or time > 1, f"--time is the factor by which a row may slow down, above 1, not {time}."
    )
