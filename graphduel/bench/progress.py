"""Progress: a bar with the time left on a terminal, and plain lines anywhere else."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from graphduel.bench.plan import Planned
from graphduel.reports.results import Outcome

SECONDS_BETWEEN_LINES = 10
SECONDS_BESIDE_RUN = 0.005


class _Tally:
    """Guesses the work left from each method's pace so far, relative to the sizes of its graphs."""

    def __init__(self, pending: Sequence[Planned]) -> None:
        self.total, self.done, self.share_done = len(pending), 0, 0.0
        self._start = time.monotonic()
        self._cost_left: dict[object, float] = defaultdict(float)
        self._cost_done: dict[object, float] = defaultdict(float)
        self._seconds: dict[object, float] = defaultdict(float)
        for run in pending:
            self._cost_left[run.cell.algorithm.entry] += run.cost

    def count(self, run: Planned, outcome: Outcome) -> str:
        method = run.cell.algorithm.entry
        self.done += 1
        self._cost_left[method] -= run.cost
        self._cost_done[method] += run.cost
        self._seconds[method] += (
            SECONDS_BESIDE_RUN + (outcome.seconds or 0) + (outcome.tuning or {}).get("seconds", 0)
        )
        paces = {each: self._seconds[each] / cost for each, cost in self._cost_done.items()}
        work_left = max(sum(cost * paces.get(each, 1) for each, cost in self._cost_left.items()), 0)
        work_done = sum(self._seconds.values())
        self.share_done = work_done / (work_done + work_left)
        left = timedelta(seconds=round((time.monotonic() - self._start) * work_left / work_done))
        text = f"{self.done:,} of {self.total:,} runs"
        return text if self.done == self.total else f"{text}, about {left} left"


@contextmanager
def showing_progress(
    pending: Sequence[Planned], console: Console
) -> Iterator[Callable[[Planned, Outcome], None]]:
    """Yields the function to call, from any thread, as each run ends."""
    tally, lock, last_line = _Tally(pending), threading.Lock(), time.monotonic()
    reported: set[tuple[str, str, str]] = set()
    columns = TimeElapsedColumn(), BarColumn(), TextColumn("{task.description}")
    is_live = (console.is_terminal or console.is_jupyter) and not console.quiet
    bar = Progress(*columns, console=console, transient=True, disable=not is_live, refresh_per_second=4)
    row = bar.add_task(f"0 of {tally.total:,} runs", total=1)

    def on_finish(run: Planned, outcome: Outcome) -> None:
        nonlocal last_line
        with lock:
            text = tally.count(run, outcome)
            bar.update(row, completed=tally.share_done, description=text)
            if outcome.status not in ("ok", "skipped") and run.cell.labels not in reported:
                reported.add(run.cell.labels)
                task, dataset, algorithm = run.cell.labels
                console.print(
                    f"{outcome.status}: {algorithm} on {dataset}, {task}: {outcome.message}", style="red"
                )
            if not is_live and (
                time.monotonic() - last_line > SECONDS_BETWEEN_LINES or tally.done == tally.total
            ):
                last_line = time.monotonic()
                console.print(text)

    with bar if is_live else nullcontext():
        yield on_finish
