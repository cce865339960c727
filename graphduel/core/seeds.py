"""Independent streams of random numbers from one seed."""

import random
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def stream(seed: int, purpose: str) -> np.random.Generator:
    """A generator that is independent of other purposes', and of `default_rng(seed)`."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(purpose.encode()),)))


def derived_seed(seed: int, purpose: str) -> int:
    """An integer from `stream`, for code that takes no generator."""
    return int(stream(seed, purpose).integers(2**31))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the global generators of Python (and so igraph), NumPy and a loaded PyTorch, then restore them."""
    torch = sys.modules.get("torch")
    python_state, numpy_state = random.getstate(), np.random.get_state()
    torch_state = torch.get_rng_state() if torch else None
    random.seed(seed)
    np.random.seed(seed)
    if torch:
        torch.manual_seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        if torch:
            torch.set_rng_state(torch_state)
