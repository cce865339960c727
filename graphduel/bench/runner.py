"""A whole run: plan, execute what the store lacks, and write the report."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from itertools import chain, count, cycle, islice
from pathlib import Path

from rich.console import Console
from rich.table import Table

from graphduel.bench.allocation import default_jobs
from graphduel.bench.execution.background import in_background
from graphduel.bench.execution.executor import Executor
from graphduel.bench.execution.gpu import require_gpus
from graphduel.bench.execution.progress import showing_progress
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.execution.schedule import Scheduler
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.folder import REPORT_FILES, STARTING, Folder, explaining_disk
from graphduel.bench.forecast import Forecast
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads
from graphduel.bench.planning.plan import PlannedRun
from graphduel.bench.planning.request import Prepared, Request, prepare
from graphduel.bench.tuning import quiet_search, tuned
from graphduel.core.grouping import grouped
from graphduel.core.settings import require
from graphduel.reports import wording
from graphduel.reports.columns import column_sentences, kinds_of_edges
from graphduel.results.records import Results
from graphduel.results.store import FILE_NAME, Store
from graphduel.verdicts.rounds import next_round

LISTED_DATASETS = LISTED_REASONS = 12
TASKS_DRAWN_IN_PARALLEL, MOST_DRAWING_WORKERS = 3, 8


@contextmanager
def running(
    request: Request, out: Path, jobs: int | None, scheduler: str | None, console: Console
) -> Iterator[tuple[Results, Store, int]]:
    """Yields the results, their store while it is still open, and how many runs were computed.

    On an interrupt it writes the report of what finished before it passes the interrupt on.
    """
    require(jobs is None or jobs >= 1, f"--jobs must be at least 1, not {jobs}.")
    gpus = require_gpus() if request.device == "cuda" and not scheduler else []
    on_gpus = len(gpus) if gpus and not jobs else None
    start = time.monotonic()
    with closing(Payloads()) as payloads:
        with explaining_disk(Path("the temporary folder")):
            prepared = prepare(request, payloads)
        _introduce(prepared, console)
        with Folder.open(out, create=True) as folder:
            folder.claim(REPORT_FILES)
            cache = RunCache(folder.store)
            pending, computed = _pending(prepared.plan.runs, cache), 0
            console.print(_size(prepared.plan.runs, pending))
            if not scheduler:
                jobs = _forecast(prepared, pending, jobs, console)
            is_auto = prepared.info.provenance.auto_seeds
            tune = partial(tuned, count=request.tune, cache=cache) if request.tune else None
            try:
                with (
                    executors(
                        request.limits, jobs, scheduler, None if is_auto else len(pending), gpus, console
                    ) as pool,
                    quiet_search() if tune else nullcontext(),
                ):
                    specs, keys = (run.spec for run in prepared.plan.runs), (run.key for run in pending)
                    if replaced := folder.store.set_plan(
                        prepared.info, specs, prepared.plan.graph_arrays, keys
                    ):
                        console.print(
                            f"This replaces the earlier report in {out}. Its scores stay in the store, "
                            f"and its command brings it back: {replaced.command}"
                        )
                    (out / STARTING).unlink(missing_ok=True)
                    later = _later_rounds(prepared, folder.store, cache, console) if is_auto else ()
                    for runs in filter(None, chain([pending], later)):
                        with showing_progress(runs, console) as on_finish:
                            # Imported now, so that an interrupt need not wait for it.
                            Scheduler(runs, payloads, cache, tune, on_finish).run(
                                pool, lambda: import_module("graphduel.reports.files"), on_gpus
                            )
                        computed += len(runs)
                    console.print("Writing the report.")
                    results = _write_report(folder, prepared, pool)
            except KeyboardInterrupt:
                unfinished = folder.write_report(figures=False).unfinished
                console.print(
                    f"Stopped with {unfinished:,} runs to go. The rest are reported. The same command resumes."
                )
                raise
            console.print(f"Done in {time.monotonic() - start:.1f} s.")
            yield results, folder.store, computed


def _write_report(folder: Folder, prepared: Prepared, pool: list[Executor]) -> Results:
    """The workers draw the figures of a large report. For a small one, their imports would cost too much."""
    local = [executor for executor in pool if isinstance(executor, Supervisor)]
    if len(local) < 2 or len(prepared.plan.tasks) < TASKS_DRAWN_IN_PARALLEL:
        for executor in pool:
            executor.close()
        return folder.write_report()
    with in_background(local[:MOST_DRAWING_WORKERS]) as start:
        return folder.write_report(start=start)


def _later_rounds(
    prepared: Prepared, store: Store, cache: RunCache, console: Console
) -> Iterator[list[PlannedRun]]:
    """The runs that each round has to compute. A round is planned when the one before it has ended."""
    for number in count(2):
        if not (wanted := next_round(store.results())):
            return
        runs = [
            run
            for row, seeds in wanted.items()
            for run in prepared.plan.extend(row.first.names, seeds, row.cost)
        ]
        pending = _pending(runs, cache)
        store.extend_plan(prepared.info, (run.spec for run in runs), (run.key for run in pending))
        if pending:
            console.print(f"Round {number}, for the duels that are open. {_size(runs, pending)}")
        yield pending


def preview(request: Request, out: Path, jobs: int | None, console: Console) -> None:
    """Say what a run would do, and write nothing."""
    with closing(Payloads()) as payloads:
        prepared = prepare(request, payloads)
    plan = prepared.plan
    with Store.open(out) if (out / FILE_NAME).exists() else nullcontext() as store:
        pending = _pending(plan.runs, RunCache(store) if store else None)
    _introduce(prepared, console)
    table = Table("Task", "Datasets", "Algorithms", "Runs", "To compute", box=None, pad_edge=False)
    to_compute = Counter(run.experiment.task.label for run in pending)
    for task, labels in grouped((run.experiment.labels for run in plan.runs), lambda names: names[0]).items():
        _, datasets, algorithms = (dict.fromkeys(axis) for axis in zip(*labels, strict=True))
        table.add_row(
            task, _listed(datasets), ", ".join(algorithms), f"{len(labels):,}", f"{to_compute[task]:,}"
        )
    console.print(table)
    for line in _skips(plan.runs):
        console.print(line)
    console.print(_size(plan.runs, pending))
    _forecast(prepared, pending, jobs, console)


def _skips(runs: list[PlannedRun]) -> Iterator[str]:
    """What is left out for its cost is news, so it comes before what does not apply."""
    skipped = grouped((run for run in runs if run.skip_reason), lambda run: run.skip_reason)
    reasons = sorted(skipped, key=lambda reason: not reason.startswith("it "))
    for reason in reasons[:LISTED_REASONS]:
        axes = zip(*(run.experiment.labels for run in skipped[reason]), strict=True)
        tasks, datasets, algorithms = map(wording.listing, axes)
        yield f"Will skip {algorithms} ({tasks} on {datasets}): {reason}."
    if more := reasons[LISTED_REASONS:]:
        yield f"Will skip others for {wording.count(len(more), 'more reason')}."


def _forecast(prepared: Prepared, pending: list[PlannedRun], jobs: int | None, console: Console) -> int:
    """Say what the runs will cost, and return the number of jobs: by default, as many as the memory holds."""
    forecast, provenance = Forecast(pending, prepared.plan.datasets), prepared.info.provenance
    jobs = jobs or default_jobs(provenance.threads, Forecast(prepared.plan.runs, forecast.datasets).job_bytes)
    if not console.quiet and (text := forecast.sentences(jobs, provenance.auto_seeds, provenance.budget)):
        console.print(text)
    return jobs


def _introduce(prepared: Prepared, console: Console) -> None:
    """Every dataset of a short plan. Of a long one, those that are not in the catalogue and were cleaned."""
    plan = prepared.plan
    if prepared.left_out:
        console.print(f"Left out, as they fit none of these tasks: {', '.join(prepared.left_out)}")
    for label, info in plan.datasets.items():
        if len(plan.datasets) <= LISTED_DATASETS or (
            (info.cleaning or info.columns or info.notes) and not info.credit
        ):
            nouns = ("nodes", "edges", "classes", "features")
            size = ", ".join(f"{getattr(info, noun):,} {noun}" for noun in nouns if getattr(info, noun))
            size = ", ".join([size, *kinds_of_edges(info)])
            console.print(
                "; ".join([f"{label}: {size}", *(f"{what}: {n:,}" for what, n in info.cleaning.items())])
            )
            for line in column_sentences(info) + info.notes:
                console.print(f"  {line}")


@contextmanager
def executors(
    limits: Limits,
    jobs: int | None,
    scheduler: str | None,
    runs: int | None,
    gpus: list[str],
    console: Console,
) -> Iterator[list[Executor]]:
    """`runs` is how many there will be, if that is known. The executors take the GPUs in turn."""
    if scheduler is None:
        most = jobs or 1
        size = most if runs is None else max(min(most, runs), 1)
        with ExitStack() as stack:
            own = islice(cycle(gpus or [None]), size)
            yield [stack.enter_context(closing(Supervisor(limits, size, gpu=gpu))) for gpu in own]
        return
    from graphduel.bench.execution.cluster import Cluster, Slot

    with closing(Cluster(scheduler, limits, console.print)) as cluster:
        yield [Slot(cluster, number) for number in range(jobs or len(cluster.places()))]


def _pending(runs: list[PlannedRun], cache: RunCache | None) -> list[PlannedRun]:
    """One run for each key: names that are typed differently may mean the same."""
    return list({run.key: run for run in runs if not (cache and cache.holds(run.key, run))}.values())


def _size(runs: list[PlannedRun], pending: list[PlannedRun]) -> str:
    return f"{len(runs):,} runs: {len(runs) - len(pending):,} reused, {len(pending):,} to compute."


def _listed(names: dict[str, None]) -> str:
    return ", ".join(names) if len(names) <= 2 * LISTED_DATASETS else f"{len(names):,} datasets"
