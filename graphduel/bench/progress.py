"""Progress: a bar with the time left on a terminal, and plain lines anywhere else."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from graphduel.bench.plan import Planned
from graphduel.reports.results import Outcome

SECONDS_BETWEEN_LINES = 10


class _Tally:
    def __init__(self, pending: Sequence[Planned]) -> None:
        self.total, self.done = len(pending), 0
        self.total_cost = sum(run.cost for run in pending if not run.objection)
        self.done_cost = 0.0
        self._start = time.monotonic()

    def count(self, run: Planned) -> str:
        self.done += 1
        self.done_cost += 0 if run.objection else run.cost
        text = f"{self.done:,} of {self.total:,} runs"
        if self.done == self.total or not self.done_cost:
            return text
        left = (time.monotonic() - self._start) * max(self.total_cost / self.done_cost - 1, 0)
        return f"{text}, about {timedelta(seconds=round(left))} left"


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
    row = bar.add_task(f"0 of {tally.total:,} runs", total=tally.total_cost)

    def on_finish(run: Planned, outcome: Outcome) -> None:
        nonlocal last_line
        with lock:
            text = tally.count(run)
            bar.update(row, completed=tally.done_cost, description=text)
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
