"""Independent streams of random numbers from one seed."""

import random
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import numpy as np

from graphduel.core.arrays import Array

SAMPLE_NODES = 2000


def stream(seed: int, purpose: str) -> np.random.Generator:
    """A generator that is independent of other purposes', and of `default_rng(seed)`."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(purpose.encode()),)))


def derived_seed(seed: int, purpose: str) -> int:
    """An integer from `stream`, for code that takes no generator."""
    return int(stream(seed, purpose).integers(2**31))


def sample_nodes(n_nodes: int) -> Array:
    """The nodes that figures show: always the same for a graph of this size."""
    return np.sort(stream(0, "sample").choice(n_nodes, min(n_nodes, SAMPLE_NODES), replace=False))


_enclosing_seeds: list[int] = []


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the global generators of Python (and so igraph), NumPy and a loaded PyTorch, then restore them.

    If PyTorch or CUDA first starts inside, it leaves as the enclosing block would have seeded it.
    """
    torch = _loaded_torch()
    python_state, numpy_state = random.getstate(), np.random.get_state()
    torch_state = torch.get_rng_state() if torch else None
    cuda_states = torch.cuda.get_rng_state_all() if torch and torch.cuda.is_initialized() else None
    random.seed(seed)
    np.random.seed(seed)
    if torch:
        torch.manual_seed(seed)
    _enclosing_seeds.append(seed)
    try:
        yield
    finally:
        _enclosing_seeds.pop()
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        if torch:
            torch.set_rng_state(torch_state)
            if cuda_states is not None:
                torch.cuda.set_rng_state_all(cuda_states)
            elif _enclosing_seeds:
                torch.cuda.manual_seed_all(_enclosing_seeds[-1])
        elif _enclosing_seeds and (torch := _loaded_torch()):
            torch.manual_seed(_enclosing_seeds[-1])


def _loaded_torch() -> ModuleType | None:
    torch = sys.modules.get("torch")
    return torch if hasattr(torch, "manual_seed") else None
