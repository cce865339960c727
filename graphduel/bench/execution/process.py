"""A worker process and its pipes, seen from outside."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import Any

import psutil

from graphduel.bench.execution import guard
from graphduel.bench.execution.memory import Memory, memory_of
from graphduel.results.records import Dependencies

THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
KEPT_OUTPUT = 4000


class WorkerProcess:
    """Started afresh, never forked, and without running the caller's main script again."""

    def __init__(self, threads: int, gpu: str | None = None) -> None:
        self._mark = tempfile.mkdtemp(prefix="graphduel-")
        environment = os.environ | {f"{library}_NUM_THREADS": str(threads) for library in THREAD_VARIABLES}
        environment |= {
            "VECLIB_MAXIMUM_THREADS": str(threads),
            "PYTHONPATH": os.pathsep.join(folder or os.curdir for folder in sys.path),
            "PYTHONHASHSEED": "0",
            "PYTHONFAULTHANDLER": "1",
            "PYTHONUTF8": "1",
        }
        environment |= {} if gpu is None else {"CUDA_VISIBLE_DEVICES": gpu}
        environment.pop(guard.MARK, None)
        pipe = subprocess.PIPE
        # Each in its own session, so that a signal to graphduel's process group reaches graphduel alone.
        self._worker: Any = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "graphduel.bench.execution.worker", self._mark],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=environment | {guard.MARK: self._mark},
            start_new_session=True,
        )
        self._guard: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", guard.__name__, str(self._worker.pid), self._mark],
            stdin=pipe,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
        self._process = psutil.Process(self._worker.pid)
        self._lineage: set[psutil.Process] | None = None
        self.read: Dependencies | None = None
        """What its plugin has read."""
        self._output = b""
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=loop, daemon=True) for loop in (self._read, self._write, self._drain)
        ]
        for thread in self._threads:
            thread.start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, seconds: float) -> tuple[str, Any]:
        """A subject and its content. The subject is empty if nothing came in time."""
        try:
            return self._inbox.get(timeout=seconds)
        except queue.Empty:
            return "", None

    def memory(self) -> Memory:
        return memory_of(self._process)

    def descendants_bytes(self) -> int:
        """Zero if it has none. This reads the whole process table."""
        if self._lineage is None:
            return 0
        return sum(memory_of(child).resident for child in guard.family(self._mark) - self._lineage)

    def cause_of_death(self) -> str:
        """Empty while it lives."""
        code = self._worker.poll()
        if code is None:
            return ""
        if code >= 0:
            return f"The process exited with status {code}."
        hint = " The system does that when it runs out of memory." if -code == signal.SIGKILL else ""
        return f"The process was ended by signal {-code} ({signal.strsignal(-code)}).{hint}"

    def kill(self) -> str:
        """End it and all that it started. Returns the last of its output."""
        guard.kill_family(self._worker.pid, self._mark)
        self._outbox.put(None)
        for process in (self._worker, self._guard):
            process.kill()
            process.wait()
        self._guard.stdin.close()
        for thread in self._threads:
            thread.join(0.2)
        return self._output.decode(errors="replace")

    def _read(self) -> None:
        with self._worker.stdout as replies, suppress(EOFError, pickle.UnpicklingError, psutil.Error):
            # In a virtual environment on Windows, what we started is a launcher, and the worker is its child.
            self._process = psutil.Process(pickle.load(replies)[1])
            self._lineage = {self._process, *self._process.parents()}
            while True:
                self._inbox.put(pickle.load(replies))

    def _write(self) -> None:
        with suppress(OSError), self._worker.stdin as requests:
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, requests, pickle.HIGHEST_PROTOCOL)
                requests.flush()

    def _drain(self) -> None:
        with self._worker.stderr as output:
            while chunk := output.read1(2**16):
                self._output = (self._output + chunk)[-KEPT_OUTPUT:]
