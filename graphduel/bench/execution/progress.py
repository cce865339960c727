"""Progress: a bar with the time left on a terminal, and plain lines anywhere else."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from graphduel.bench.planning.plan import PlannedRun
from graphduel.results.records import Outcome

SECONDS_BETWEEN_LINES = 10
SECONDS_BESIDE_RUN = 0.005


class _TimeEstimate:
    """Guesses the work left from each method's pace so far, relative to the sizes of its graphs."""

    def __init__(self, pending: Sequence[PlannedRun]) -> None:
        self.total, self.done, self.share_done = len(pending), 0, 0.0
        self._start = time.monotonic()
        self._cost_left: dict[object, float] = defaultdict(float)
        self._cost_done: dict[object, float] = defaultdict(float)
        self._seconds: dict[object, float] = defaultdict(float)
        for run in pending:
            self._cost_left[run.experiment.algorithm.entry] += run.cost

    def count(self, run: PlannedRun, outcome: Outcome) -> str:
        method = run.experiment.algorithm.entry
        self.done += 1
        self._cost_left[method] -= run.cost
        self._cost_done[method] += run.cost
        self._seconds[method] += SECONDS_BESIDE_RUN + outcome.cost
        paces = {each: self._seconds[each] / cost for each, cost in self._cost_done.items()}
        work_left = max(sum(cost * paces.get(each, 1) for each, cost in self._cost_left.items()), 0)
        work_done = sum(self._seconds.values())
        self.share_done = work_done / (work_done + work_left)
        left = timedelta(seconds=round((time.monotonic() - self._start) * work_left / work_done))
        text = f"{self.done:,} of {self.total:,} runs"
        return text if self.done == self.total else f"{text}, about {left} left"


@contextmanager
def showing_progress(
    pending: Sequence[PlannedRun], console: Console
) -> Iterator[Callable[[PlannedRun, Outcome], None]]:
    """Yields the function to call, from any thread, as each run ends."""
    estimate, lock, last_line = _TimeEstimate(pending), threading.Lock(), time.monotonic()
    reported: set[tuple[str, str, str]] = set()
    columns = TimeElapsedColumn(), BarColumn(), TextColumn("{task.description}")
    is_live = (console.is_terminal or console.is_jupyter) and not console.quiet
    bar = Progress(*columns, console=console, transient=True, disable=not is_live, refresh_per_second=4)
    row = bar.add_task(f"0 of {estimate.total:,} runs", total=1)

    def on_finish(run: PlannedRun, outcome: Outcome) -> None:
        nonlocal last_line
        with lock:
            text = estimate.count(run, outcome)
            bar.update(row, completed=estimate.share_done, description=text)
            if outcome.status not in ("ok", "skipped") and run.experiment.labels not in reported:
                reported.add(run.experiment.labels)
                task, dataset, algorithm = run.experiment.labels
                console.print(
                    f"{outcome.status}: {algorithm} on {dataset}, {task}: {outcome.message}", style="red"
                )
            if not is_live and (
                time.monotonic() - last_line > SECONDS_BETWEEN_LINES or estimate.done == estimate.total
            ):
                last_line = time.monotonic()
                console.print(text)

    with bar if is_live else nullcontext():
        yield on_finish
