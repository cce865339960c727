"""Kills a worker and all that it started. As a process of its own, it does so when graphduel dies."""

import os
import shutil
import signal
import sys
from contextlib import suppress

import psutil

MARK = "GRAPHDUEL_WORKER"
"""An environment variable that a worker's descendants inherit, even those that leave its session."""


def family(mark: str) -> set[psutil.Process]:
    """A worker and its living descendants, orphans included."""
    members = set()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.environ().get(MARK) == mark:
                members |= {process, *process.children(recursive=True)}
    return members


def kill_family(pid: int, mark: str) -> None:
    """`mark` is also the worker's scratch folder."""
    members = family(mark)
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    while members:
        for process in members:
            with suppress(psutil.Error):
                process.kill()
        members = family(mark)
    shutil.rmtree(mark, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()  # ends when graphduel's end of the pipe closes, however it died
    kill_family(int(sys.argv[1]), sys.argv[2])
