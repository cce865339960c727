"""Lends the workers, once the runs have ended, to other work such as drawing."""

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from graphduel.bench.execution.executor import T
from graphduel.bench.execution.supervisor import Supervisor


@contextmanager
def in_background(
    supervisors: Sequence[Supervisor],
) -> Iterator[Callable[[Callable[[], T]], Callable[[], T]]]:
    """Yields a function that starts a computation, and returns another that waits for its result."""
    idle: queue.SimpleQueue[Supervisor] = queue.SimpleQueue()
    for supervisor in supervisors:
        idle.put(supervisor)

    def call(compute: Callable[[], T]) -> T | None:
        supervisor = idle.get()
        try:
            return supervisor.call(compute)
        finally:
            idle.put(supervisor)

    def start(compute: Callable[[], T]) -> Callable[[], T]:
        future = threads.submit(call, compute)
        # What failed in a worker is done again here, where its error can be seen.
        return lambda: compute() if (result := future.result()) is None else result

    threads = ThreadPoolExecutor(len(supervisors))
    try:
        yield start
    finally:
        threads.shutdown(cancel_futures=True)
