"""Undoes the global switches that users' code may have thrown.

Other methods are out of a plugin's reach, in other processes. This spares the plugin's own later runs, and the
process that loads it to read its declarations.
"""

import os
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import numpy as np

STREAMS = {"stdout": 1, "stderr": 2}


@contextmanager
def restoring_generators_and_style() -> Iterator[None]:
    """What libraries and plugins change in passing, and a caller's next line would notice."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    plotting = sys.modules.get("matplotlib")
    style = plotting and dict(
        dict.items(plotting.rcParams)
    )  # as stored: reading the backend would choose one
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        if plotting := sys.modules.get("matplotlib"):
            dict.update(plotting.rcParams, style or dict.items(plotting.rcParamsOrig))


@contextmanager
def restoring_state() -> Iterator[None]:
    environment, streams = dict(os.environ), {name: getattr(sys, name) for name in STREAMS}
    torch = sys.modules.get("torch")
    torch_state = torch and (torch.get_default_dtype(), torch.is_grad_enabled(), torch.get_num_threads())
    try:
        with (
            chdir(Path.cwd()),
            np.errstate(**np.geterr()),
            warnings.catch_warnings(),
            restoring_generators_and_style(),
        ):
            yield
    finally:
        if environment != dict(os.environ):
            os.environ.clear()
            os.environ.update(environment)
        for name, stream in streams.items():
            is_closed = getattr(stream, "closed", False)
            setattr(
                sys, name, os.fdopen(STREAMS[name], "w", 1, "utf-8", closefd=False) if is_closed else stream
            )
        if torch := sys.modules.get("torch"):
            dtype, has_gradients, threads = torch_state or (torch.float32, True, os.getenv("OMP_NUM_THREADS"))
            torch.set_default_dtype(dtype)
            torch.set_grad_enabled(has_gradients)
            torch.set_num_threads(int(threads or torch.get_num_threads()))
