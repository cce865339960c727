"""One method's answer on all the data, under the user's own node ids."""

import io
from collections.abc import Callable, Iterable
from contextlib import chdir, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphduel.bench.execution import actions
from graphduel.bench.execution.gpu import require_gpus
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.data import name_of_path
from graphduel.bench.planning.experiments import Experiment
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads, unpacked
from graphduel.bench.planning.request import Request, prepare
from graphduel.bench.plugins.dependencies import FileHashes
from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of, require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.io.options import ReadOptions
from graphduel.reports.table import safe_csv
from graphduel.results.records import DatasetInfo, Names, Results
from graphduel.results.store import Store
from graphduel.verdicts.boards import Board, boards_of

NODE_COLUMNS, CLASS_COLUMNS = ("node", "source", "target"), ("class", "label")
FILE_OPTIONS = ("labels", "features", "split")


class ExportFailed(RuntimeError):
    """The method raised an error, or went over a limit."""


@dataclass(frozen=True)
class Wanted:
    """What to export."""

    task: str
    algorithm: str | None = None
    """By default, the recommended one."""
    dataset: object = None
    """The name of one of the run's graphs; or newer data, as a path or an object."""
    top: int | None = None
    held_out: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)
    """For reading newer data, where it differs from the run's."""


def export_stored(store: Store, wanted: Wanted, limits: Limits, warn: Callable[[str], None]) -> pd.DataFrame:
    """For a run whose graphs and plugins are files, which are read again."""
    results = store.results()
    origin, provenance = results.origin, results.provenance
    _point_to_earlier_row(store, results, wanted, warn)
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
    if _is_newer(wanted.dataset, results):
        files: dict[str, Any] = {
            name: _absolute(value) for name, value in wanted.options.given.items() if name in FILE_OPTIONS
        }
        wanted = replace(wanted, dataset=_absolute(wanted.dataset), options=replace(wanted.options, **files))
    # Its paths were typed in that folder. If the project has moved, they may well hold from this one.
    with chdir(origin.folder if Path(origin.folder).is_dir() else Path.cwd()):
        return export(request, results, wanted, warn)


def _point_to_earlier_row(
    store: Store, results: Results, wanted: Wanted, warn: Callable[[str], None]
) -> None:
    """One that a later command in the same folder took off the report. Without its board, nothing can be exported."""
    board = wanted.task, None if _is_newer(wanted.dataset, results) else wanted.dataset

    def holds(rows: Iterable[Names], algorithm: str | None) -> bool:
        return any(
            all(
                given in (None, label, name_of(label))
                for given, label in zip((*board, algorithm), names, strict=True)
            )
            for names in rows
        )

    present = [run.names for run in results.runs]
    earlier = next((plan for plan in store.earlier_plans() if holds(plan.rows, wanted.algorithm)), None)
    if earlier and not holds(present, wanted.algorithm):
        hint = (
            f"That row is from an earlier command in {store.path.parent}, whose report was replaced. "
            f"Run it again with the same --out, which reuses its scores: {earlier.command}"
        )
        require(holds(present, None), hint)
        warn(hint)


def export(request: Request, results: Results, wanted: Wanted, warn: Callable[[str], None]) -> pd.DataFrame:
    require(wanted.top is None or wanted.top >= 1, f"--top must be at least 1, not {wanted.top}.")
    task, is_newer = _choose("task", wanted.task, list(results.tasks)), _is_newer(wanted.dataset, results)
    board = _board(results, task, wanted, is_newer)
    algorithm = wanted.algorithm or _recommended(board, warn)
    if request.device == "cuda":
        require_gpus()
    objects = [item for item in (*request.tasks, *request.algorithms) if not isinstance(item, str)]
    single = replace(request, tasks=[task], algorithms=[algorithm], plugins=[*request.plugins, *objects])
    single = replace(
        single, seeds=1, tune=0, budget=None, options=_options(request.options, wanted, is_newer)
    )
    single = replace(single, datasets=[wanted.dataset]) if is_newer else single
    with closing(Payloads()) as payloads, closing(Supervisor(request.limits, 1)) as supervisor:
        plan = prepare(single, payloads, only_dataset=None if is_newer else board.dataset).plan
        require(len(plan.runs) == 1, f"Export takes one method under one set of settings, not {algorithm}.")
        planned, ((label, data),) = plan.runs[0], plan.datasets.items()
        if data.hashes[0] != board.data.hashes[0]:
            _check_newer(data, board, is_newer, wanted.held_out, warn)
        require(not planned.skip_reason, f"{algorithm} cannot run on {label}: {planned.skip_reason}.")
        _check_code(planned.experiment, results, warn)
        settings = planned.job.settings | _tuned_settings(
            results, (task, board.dataset, planned.experiment.labels[2])
        )
        action = actions.export_held_out if wanted.held_out else partial(actions.export, top=wanted.top)
        (finished,) = supervisor.run(action, replace(planned.job, settings=settings), payloads.fetch)
        outcome, columns = finished.outcome, finished.output
        require(outcome.status != "skipped", f"{algorithm} cannot run on {label}: {outcome.message}.")
        if columns is None:
            raise ExportFailed(f"{algorithm} on {label}: {outcome.message}")
        dataset = unpacked(payloads.fetch(planned.job.dataset))
    table = pd.DataFrame({name: _in_users_terms(name, column, dataset) for name, column in columns.items()})
    table.attrs["algorithm"] = algorithm
    return table


def _is_newer(dataset: object, results: Results) -> bool:
    if not isinstance(dataset, str):
        return dataset is not None
    is_declared = dataset in results.datasets and results.datasets[dataset].argument == f"--dataset {dataset}"
    return Path(dataset).exists() and not is_declared


def _absolute(given: object) -> object:
    """`FILE` or `FILE:COLUMNS`, so that it holds in another folder. An attribute's name stays as it is."""
    is_file = isinstance(given, str) and any(
        Path(name).exists() for name in (given, given.rpartition(":")[0]) if name
    )
    return str(Path.cwd() / str(given)) if is_file else given


def _board(results: Results, task: str, wanted: Wanted, is_newer: bool) -> Board:
    """The one whose method and settings are taken. Newer data stands for the only graph, or for that of its name."""
    boards = {board.dataset: board for board in boards_of(results) if board.task == task}
    if not is_newer:
        return boards[
            _choose("dataset", None if wanted.dataset is None else str(wanted.dataset), list(boards))
        ]
    name = name_of_path(Path(wanted.dataset)) if isinstance(wanted.dataset, str | Path) else ""
    require(
        name in boards or len(boards) == 1,
        f"The run has the graphs {', '.join(boards)}. Give the newer file or folder the name of the one it replaces.",
    )
    return boards.get(name) or next(iter(boards.values()))


def _recommended(board: Board, warn: Callable[[str], None]) -> str:
    if (row := board.recommended) is None:
        raise UsageError(
            f"No method is recommended for {board}, since none can be ranked. Name one with --algorithm."
        )
    if row.family == "baseline":
        warn(f"No method is clearly better than the baseline {row.algorithm}, so that is what is exported.")
    return row.algorithm


def _options(own: ReadOptions, wanted: Wanted, is_newer: bool) -> ReadOptions:
    """The run's, unless others are given or a newer folder brings its own labels or features."""
    require(
        is_newer or not wanted.options.given,
        "The options for reading files go only with newer data in --dataset.",
    )
    changes = wanted.options.given
    if is_newer and isinstance(wanted.dataset, str | Path) and Path(wanted.dataset).is_dir():
        for part in FILE_OPTIONS:
            changes.setdefault(part, _in_folder(getattr(own, part), Path(wanted.dataset), part))
    return replace(own, **changes)


def _in_folder(given: object, folder: Path, part: str) -> object:
    """The same file and columns, if the newer folder has a file of that name."""
    if isinstance(given, str | Path):
        for file in (str(given), str(given).rpartition(":")[0]):
            if file and (folder / Path(file).name).is_file():
                return str(folder / Path(file).name) + str(given).removeprefix(file)
    return None if part != "split" and any(folder.glob(f"{part}.*")) else given


def _check_newer(
    data: DatasetInfo, board: Board, is_newer: bool, held_out: bool, warn: Callable[[str], None]
) -> None:
    changed = f"The data of {board.dataset} has changed since the run"
    require(not held_out, f"{changed}, so its held-out predictions cannot be made again. Run it again first.")
    require(
        is_newer,
        f"{changed}. Run it again first, or give its path in --dataset to fit the method on it as it is.",
    )
    for line in data.notes:
        warn(line)
    if different := sorted(data.columns.keys() ^ board.data.columns.keys()):
        warn(
            f"The run and the newer data differ in the columns {', '.join(different)}, so scores may not carry over."
        )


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
