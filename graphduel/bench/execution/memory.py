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
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Within a run, that is. glibc would return each large array at once, and fault its pages in again every epoch."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**25)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**28)


def return_freed_memory() -> None:
    """glibc keeps what earlier runs freed, and the next would seem to need none."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
