"""The worker process: it takes jobs on its input and answers on its output, until the input closes."""

import os
import pickle
import random
import sys
import traceback
from pathlib import Path
from typing import Any

import psutil

from graphduel.bench.execution.executor import Action, Finished, LoadedJob
from graphduel.bench.execution.memory import keep_freed_memory, memory_of, return_freed_memory
from graphduel.bench.planning.job import Job
from graphduel.bench.planning.payloads import unpacked
from graphduel.bench.plugins.dependencies import ReadTracker
from graphduel.bench.plugins.global_state import restoring_state
from graphduel.bench.plugins.packing import ComponentLoader
from graphduel.core.errors import Skip, UsageError
from graphduel.results.records import Dependencies, Outcome
from graphduel.tasks.answers import BadAnswer

KEPT_BYTES = 2**29
MAX_MESSAGE, MAX_LOG = 500, 8000


class Worker:
    def __init__(self, scratch: Path) -> None:
        # The algorithm gets other streams, so that nothing it reads or prints can touch the conversation.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._scratch, self._loader = scratch, ComponentLoader(scratch)
        self._tracker: ReadTracker | None = None
        self._packed: set[Path] = set()
        self._payloads: dict[str, tuple[Any, int]] = {}
        self._process = psutil.Process()
        self._has_started = False

    def serve(self) -> None:
        self._send("started", self._process.pid)
        while self._requests.peek(1):
            action, job = pickle.load(self._requests)
            if job is None:
                self._send("returned", action())
                continue
            if job.plugins and not self._tracker:
                self._tracker = ReadTracker()
            try:
                finished = self._run(action, job)
            except BaseException as error:
                finished = [Finished(_explain(error))] * len(job.seeds)
            if self._tracker and self._tracker.update(self._packed, self._scratch):
                context = job.context if self._tracker.depends_on_place else ""
                self._send("read", Dependencies(self._tracker.files, context))
            self._send("finished", finished)

    def _run(self, action: Action[Any], job: Job) -> list[Finished[Any]]:
        self._make_room(job)
        dataset, packed_task, packed_algorithm = map(self._fetch, job.payload_keys)
        self._packed.update(packed_task.paths, packed_algorithm.paths)
        with (
            self._loader.open(packed_task) as task,
            self._loader.open(packed_algorithm) as algorithm,
            # Inside, since what a plugin sets as it loads must hold in every one of its runs.
            restoring_state(),
        ):
            if igraph := sys.modules.get(
                "igraph"
            ):  # it has no way to read its generator, and so to restore it
                igraph.set_random_number_generator(random)
            self._has_started = False
            return action(LoadedJob(job, dataset, task, algorithm, self._announce))

    def _announce(self, is_timing: bool) -> None:
        if not self._has_started:
            self._has_started = True
            return_freed_memory()
        self._send("timing", (is_timing, memory_of(self._process)))

    def _make_room(self, job: Job) -> None:
        spare = {key: size for key, (_, size) in self._payloads.items() if key not in job.payload_keys}
        while sum(spare.values()) > KEPT_BYTES:
            largest = max(spare, key=spare.__getitem__)
            del spare[largest], self._payloads[largest]

    def _fetch(self, key: str) -> Any:
        if key not in self._payloads:
            self._send("fetch", key)
            payload = pickle.load(self._requests)
            self._payloads[key] = unpacked(payload), len(payload)
        return self._payloads[key][0]

    def _send(self, subject: str, content: object) -> None:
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
    keep_freed_memory()
    Worker(Path(sys.argv[1])).serve()
    os._exit(0)  # without waiting for threads that an algorithm left
