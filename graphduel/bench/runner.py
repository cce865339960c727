"""A whole run: plan, execute what the store lacks, and write the report."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path

from rich.console import Console
from rich.table import Table

from graphduel.bench.environment import cores
from graphduel.bench.execution.executor import Executor
from graphduel.bench.execution.progress import showing_progress
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.execution.schedule import Scheduler
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.folder import REPORT_FILES, STARTING, Folder, explaining_disk
from graphduel.bench.planning.job import Limits, Payloads
from graphduel.bench.planning.plan import Plan, PlannedRun
from graphduel.bench.planning.request import Prepared, Request, prepare
from graphduel.bench.tuning import tuned
from graphduel.core.errors import UsageError
from graphduel.core.grouping import grouped
from graphduel.core.settings import require
from graphduel.results.records import Results
from graphduel.results.store import FILE_NAME, Store

LISTED_DATASETS = 12


@contextmanager
def running(
    request: Request, out: Path, jobs: int | None, scheduler: str | None, console: Console
) -> Iterator[tuple[Results, Store, int]]:
    """Yields the results, their store while it is still open, and how many runs were computed.

    On an interrupt it writes the report of what finished before it passes the interrupt on.
    """
    require(jobs is None or jobs >= 1, f"--jobs must be at least 1, not {jobs}.")
    if request.device == "cuda" and not scheduler:
        require_gpu()
    start = time.monotonic()
    with closing(Payloads()) as payloads:
        with explaining_disk(Path("the temporary folder")):
            prepared = prepare(request, payloads)
        _introduce(prepared, console)
        with Folder.open(out, create=True) as folder:
            folder.claim(REPORT_FILES)
            cache = RunCache(folder.store)
            pending = _pending(prepared.plan, cache)
            console.print(_size(prepared.plan, pending))
            try:
                with executors(request.limits, jobs, scheduler, len(pending)) as pool:
                    specs, keys = (run.spec for run in prepared.plan.runs), (run.key for run in pending)
                    folder.store.set_plan(prepared.info, specs, prepared.plan.graph_arrays, keys)
                    tune = partial(tuned, count=request.tune, cache=cache) if request.tune else None
                    (out / STARTING).unlink(missing_ok=True)
                    with showing_progress(pending, console) as on_finish:
                        schedule = Scheduler(pending, payloads, cache, tune, on_finish)
                        # Imported now, so that an interrupt need not wait for it.
                        schedule.run(pool, meanwhile=lambda: import_module("graphduel.reports.files"))
                console.print("Writing the report.")
                results = folder.write_report()
            except KeyboardInterrupt:
                unfinished = folder.write_report(figures=False).unfinished
                console.print(
                    f"Stopped with {unfinished:,} runs to go. The rest are reported. The same command resumes."
                )
                raise
            console.print(f"Done in {time.monotonic() - start:.1f} s.")
            yield results, folder.store, len(pending)


def preview(request: Request, out: Path, console: Console) -> None:
    """Say what a run would do, and write nothing."""
    with closing(Payloads()) as payloads:
        prepared = prepare(request, payloads)
    plan = prepared.plan
    with Store.open(out) if (out / FILE_NAME).exists() else nullcontext() as store:
        pending = _pending(plan, RunCache(store) if store else None)
    _introduce(prepared, console)
    table = Table("Task", "Datasets", "Algorithms", "Runs", "To compute", box=None, pad_edge=False)
    to_compute = Counter(run.experiment.task.label for run in pending)
    for task, labels in grouped((run.experiment.labels for run in plan.runs), lambda names: names[0]).items():
        _, datasets, algorithms = (dict.fromkeys(axis) for axis in zip(*labels, strict=True))
        table.add_row(
            task, _listed(datasets), ", ".join(algorithms), f"{len(labels):,}", f"{to_compute[task]:,}"
        )
    console.print(table)
    skipped = {
        (run.experiment.algorithm.label, run.experiment.dataset.label): run.skip_reason
        for run in plan.runs
        if run.skip_reason
    }
    for (algorithm, dataset), reason in list(skipped.items())[:LISTED_DATASETS]:
        console.print(f"Will skip {algorithm} on {dataset}: {reason}")
    if len(skipped) > LISTED_DATASETS:
        console.print(f"Will skip {len(skipped) - LISTED_DATASETS:,} more such pairs.")
    console.print(_size(plan, pending))


def _introduce(prepared: Prepared, console: Console) -> None:
    """Every dataset of a short plan. Of a long one, those that are not in the catalogue and were cleaned."""
    plan = prepared.plan
    if prepared.left_out:
        console.print(f"Left out, as they fit none of these tasks: {', '.join(prepared.left_out)}")
    for label, info in plan.datasets.items():
        if len(plan.datasets) <= LISTED_DATASETS or (info.cleaning and not info.credit):
            nouns = ("nodes", "edges", "classes", "features")
            size = ", ".join(f"{getattr(info, noun):,} {noun}" for noun in nouns if getattr(info, noun))
            console.print(
                "; ".join([f"{label}: {size}", *(f"{what}: {n:,}" for what, n in info.cleaning.items())])
            )


@contextmanager
def executors(limits: Limits, jobs: int | None, scheduler: str | None, runs: int) -> Iterator[list[Executor]]:
    if scheduler is None:
        count = max(min(jobs or cores() // limits.threads, runs), 1)
        yield [Supervisor(limits, count) for _ in range(count)]
        return
    from graphduel.bench.execution.cluster import Cluster, Slot

    with closing(Cluster(scheduler, limits)) as cluster:
        yield [Slot(cluster, number) for number in range(jobs or len(cluster.places()))]


def require_gpu() -> None:
    import torch

    if not torch.cuda.is_available():
        raise UsageError(
            f"--device cuda needs a GPU, and PyTorch {torch.__version__} finds none. Leave it out to use the CPU."
        )


def _pending(plan: Plan, cache: RunCache | None) -> list[PlannedRun]:
    """One run for each key: names that are typed differently may mean the same."""
    return list({run.key: run for run in plan.runs if not (cache and cache.holds(run.key, run))}.values())


def _size(plan: Plan, pending: list[PlannedRun]) -> str:
    return f"{len(plan.runs):,} runs: {len(plan.runs) - len(pending):,} reused, {len(pending):,} to compute."


def _listed(names: dict[str, None]) -> str:
    return ", ".join(names) if len(names) <= 2 * LISTED_DATASETS else f"{len(names):,} datasets"
