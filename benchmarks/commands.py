"""Whole commands, timed from outside."""

import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    seconds: float
    gigabytes: float
    """The most that all its processes held at once, with shared pages counted once."""
    output: str


def measure(*words, program=("-m", "graphduel"), **options):
    start, peak, next_look = time.perf_counter(), 0, 0
    with TemporaryFile("w+", encoding="utf-8") as output:
        command = psutil.Popen([sys.executable, *program, *map(str, words)], stdout=output, **options)
        while command.poll() is None:
            if (now := time.perf_counter()) > next_look:
                with suppress(psutil.Error):
                    held = (each.memory_full_info() for each in [command, *command.children()])
                    peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in held))
                next_look = now + max(0.1, 50 * (time.perf_counter() - now))
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        output.seek(0)
        assert command.returncode == 0, output.read()
        return Measured(seconds, peak / 1e9, output.read())
