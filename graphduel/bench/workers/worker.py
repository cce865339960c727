"""The worker process: it takes jobs on its input and answers on its output, until the input closes."""

import os
import pickle
import random
import sys
import traceback
from pathlib import Path
from typing import Any

import psutil

from graphduel.bench.dependencies import ReadTracker
from graphduel.bench.plugins.parcel import Unpacker
from graphduel.bench.workers.execute import execute
from graphduel.bench.workers.job import Finished, Job
from graphduel.bench.workers.memory import memory_of, return_freed_memory
from graphduel.bench.workers.state import restoring_state
from graphduel.core.errors import Skip, UsageError
from graphduel.reports.results import Outcome
from graphduel.tasks.answers import BadAnswer

KEPT_BYTES = 2**29
MAX_MESSAGE, MAX_LOG = 500, 8000


class Worker:
    def __init__(self, scratch: Path) -> None:
        # The algorithm gets other streams, so that nothing it reads or prints can touch the conversation.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._scratch, self._unpacker = scratch, Unpacker(scratch)
        self._tracker: ReadTracker | None = None
        self._packed: set[Path] = set()
        self._cargo: dict[str, tuple[Any, int]] = {}
        self._process = psutil.Process()
        self._has_started = False

    def serve(self) -> None:
        while self._requests.peek(1):
            job = pickle.load(self._requests)
            if job.plugins and not self._tracker:
                self._tracker = ReadTracker()
            try:
                finished = self._run(job)
            except BaseException as error:
                finished = [Finished(_explain(error))] * len(job.seeds)
            if self._tracker and self._tracker.update(self._packed, self._scratch):
                self._say("files", self._tracker.files)
            self._say("finished", finished)

    def _run(self, job: Job) -> list[Finished]:
        dataset, task_parcel, algorithm_parcel = map(self._fetch, job.cargo_keys)
        self._packed.update(task_parcel.paths, algorithm_parcel.paths)
        with (
            self._unpacker.open(task_parcel) as task,
            self._unpacker.open(algorithm_parcel) as algorithm,
            # Inside, since what a plugin sets as it loads must hold in every one of its runs.
            restoring_state(),
        ):
            if igraph := sys.modules.get(
                "igraph"
            ):  # it has no way to read its generator, and so to restore it
                igraph.set_random_number_generator(random)
            self._has_started = False
            return execute(job, dataset, task, algorithm, self._announce)

    def _announce(self, is_timing: bool) -> None:
        if not self._has_started:
            self._has_started = True
            return_freed_memory()
        self._say("timing", (is_timing, memory_of(self._process)))

    def _fetch(self, key: str) -> Any:
        if key not in self._cargo:
            while sum(size for _, size in self._cargo.values()) > KEPT_BYTES:
                del self._cargo[max(self._cargo, key=lambda kept: self._cargo[kept][1])]
            self._say("fetch", key)
            content = pickle.load(self._requests)
            self._cargo[key] = pickle.loads(content), len(content)
        return self._cargo[key][0]

    def _say(self, subject: str, content: Any) -> None:
        if os.getpid() != self._process.pid:
            if subject == "finished":  # a forked child has run on past the algorithm's end
                os._exit(0)
            return
        self._replies.write(pickle.dumps((subject, content), pickle.HIGHEST_PROTOCOL))
        self._replies.flush()


def _explain(error: BaseException) -> Outcome:
    message = " ".join(str(error).split())[:MAX_MESSAGE]
    if isinstance(error, Skip):
        return Outcome("skipped", message)
    if isinstance(error, BadAnswer | UsageError):
        return Outcome("failed", message)
    frames = traceback.extract_tb(error.__traceback__)
    ours = str(Path(__file__).parents[1])
    called = [
        frame
        for frame in frames
        if not frame.filename.startswith((ours, "<")) and Path(frame.filename).name != "sharing.py"
    ]
    # The innermost line of the file that was called, since a library's line would not help its author.
    last = [frame for frame in frames if frame.filename == (called or frames)[0].filename][-1]
    cause = (
        f"It called exit({error.code!r})"
        if isinstance(error, SystemExit)
        else f"{type(error).__name__}: {message}"
    )
    log = "".join(traceback.format_exception(error))[-MAX_LOG:]
    is_memory = isinstance(error, MemoryError) or "OutOfMemory" in cause or "can't allocate memory" in message
    return Outcome(
        "memory" if is_memory else "failed", f"{cause} ({Path(last.filename).name}:{last.lineno})", log
    )


if __name__ == "__main__":
    Worker(Path(sys.argv[1])).serve()
    os._exit(0)  # without waiting for threads that an algorithm left
