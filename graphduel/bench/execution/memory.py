"""Reading a process's memory."""

import ctypes
import platform
from typing import NamedTuple

import psutil


class Memory(NamedTuple):
    resident: int = 0
    """What the limit counts."""
    private: int = 0
    """What a run is shown to use: without the pages of libraries, which only the first run would touch."""


def memory_of(process: psutil.Process) -> Memory:
    try:
        info = process.memory_info()
    except psutil.Error:
        return Memory()
    return Memory(info.rss, info.rss - getattr(info, "shared", 0))


_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def return_freed_memory() -> None:
    """glibc keeps what earlier runs freed, and the next would seem to need none."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
