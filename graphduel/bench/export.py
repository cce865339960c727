"""One method's answer on all the data, under the user's own node ids."""

import io
import pickle
from collections.abc import Callable
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphduel.bench.execution import actions
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.experiments import Experiment
from graphduel.bench.planning.job import Limits, Payloads
from graphduel.bench.planning.request import Request, prepare
from graphduel.bench.plugins.dependencies import FileHashes
from graphduel.bench.runner import require_gpu
from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of, require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.io.options import ReadOptions
from graphduel.reports.table import safe_csv
from graphduel.results.records import Results
from graphduel.results.store import Store

NODE_COLUMNS, CLASS_COLUMNS = ("node", "source", "target"), ("class", "label")


class ExportFailed(RuntimeError):
    """The method raised an error, or went over a limit."""


def export_stored(
    store: Store,
    task: str,
    algorithm: str,
    dataset: str | None,
    top: int,
    limits: Limits,
    warn: Callable[[str], None],
) -> pd.DataFrame:
    """For a run whose graphs and plugins are files, which are read again."""
    results = store.results()
    origin, provenance = results.origin, results.provenance
    require(
        not origin.has_objects,
        "This run was given objects in Python. Call .export() on what graphduel.run returned.",
    )
    request = Request(
        limits,
        origin.suite,
        datasets=origin.datasets,
        plugins=provenance.plugins,
        options=ReadOptions(**origin.options),
        device=provenance.device,
    )
    # Its paths were typed in that folder. If the project has moved, they may well hold from this one.
    with chdir(origin.folder if Path(origin.folder).is_dir() else Path.cwd()):
        return export(request, results, task, algorithm, dataset, top, warn)


def export(
    request: Request,
    results: Results,
    task: str,
    algorithm: str,
    dataset: str | None,
    top: int,
    warn: Callable[[str], None],
) -> pd.DataFrame:
    require(top >= 1, f"--top must be at least 1, not {top}.")
    task = _choose("task", task, list(results.tasks))
    label = _choose("dataset", dataset, list({run.dataset: None for run in results.runs if run.task == task}))
    if request.device == "cuda":
        require_gpu()
    objects = [item for item in (*request.tasks, *request.algorithms) if not isinstance(item, str)]
    single = replace(
        request,
        tasks=[task],
        algorithms=[algorithm],
        plugins=[*request.plugins, *objects],
        seeds=1,
        tune=0,
        budget=None,
    )
    with closing(Payloads()) as payloads, closing(Supervisor(request.limits, 1)) as supervisor:
        plan = prepare(single, payloads, only_dataset=label).plan
        require(len(plan.runs) == 1, f"Export takes one method under one set of settings, not {algorithm}.")
        planned = plan.runs[0]
        if plan.datasets[label].hashes[0] != results.datasets[label].hashes[0]:
            raise UsageError(f"The data of {label} has changed since the run. Run it again first.")
        require(not planned.skip_reason, f"{algorithm} cannot run on {label}: {planned.skip_reason}.")
        _check_code(planned.experiment, results, warn)
        settings = planned.job.settings | _tuned_settings(results, planned.experiment.labels)
        (finished,) = supervisor.run(actions.export, replace(planned.job, settings=settings), payloads.fetch)
        outcome, columns = finished.outcome, finished.output
        require(outcome.status != "skipped", f"{algorithm} cannot run on {label}: {outcome.message}.")
        if columns is None:
            raise ExportFailed(f"{algorithm} on {label}: {outcome.message}")
        data = pickle.loads(payloads.fetch(planned.job.dataset))
    kept = slice(top if "score" in columns else None)
    return pd.DataFrame({name: _in_users_terms(name, column[kept], data) for name, column in columns.items()})


def table_bytes(table: pd.DataFrame, file: Path) -> bytes:
    if file.suffix.lower() != ".parquet":
        return safe_csv(table).encode()
    stream = io.BytesIO()
    table.to_parquet(stream, index=False)
    return stream.getvalue()


def _choose(axis: str, wanted: str | None, labels: list[str]) -> str:
    """By its label, or by its name if that is enough."""
    if wanted in labels:
        return str(wanted)
    matches = [label for label in labels if wanted in (None, name_of(label))]
    if not matches:
        raise unknown(f"{axis} in this run,", wanted, labels)
    require(len(matches) == 1, f"Say which {axis} with --{axis}: {', '.join(matches)}.")
    return matches[0]


def _check_code(experiment: Experiment, results: Results, warn: Callable[[str], None]) -> None:
    """A plugin must be as it was scored. A built-in may be exported without a score, but not silently."""
    for side in (experiment.task, experiment.algorithm):
        if side.entry.packed.code in results.provenance.code:
            continue
        if side.entry.is_plugin and results.provenance.code:
            raise UsageError(f"{side.label} has changed since the run, or was not in it. Run it again first.")
        warn(f"The run has no score for the present code of {side.label}.")
    hashes, name = FileHashes(), experiment.algorithm.component.name
    for run in results.runs:
        is_same = run.task == experiment.task.label and name_of(run.algorithm) == name
        if is_same and run.dependencies and (edited := hashes.edited(run.dependencies.files)):
            raise UsageError(f"{name} read {edited[0]}, which has changed since the run. Run it again first.")


def _tuned_settings(results: Results, names: tuple[str, str, str]) -> dict[str, Any]:
    """The first seed's winner, if the run was tuned."""
    searches = (run.outcome.tuning for run in results.runs if run.names == names)
    return next((search.best.settings for search in searches if search), {})


def _in_users_terms(name: str, column: Array, dataset: Dataset) -> Array:
    if name in NODE_COLUMNS and dataset.ids is not None:
        return np.asarray(dataset.ids)[column]
    if name in CLASS_COLUMNS:
        # The last entry is what -1 finds.
        return np.array([*(dataset.class_names or range(dataset.n_classes)), None], dtype=object)[column]
    return column
