"""Is a graph neural network worth it on your graph, or does a classical algorithm do as well?

`run` makes a leaderboard, and `check` compares one with a baseline. The decorators add algorithms, datasets and tasks.
"""

import random

import lazy_loader

# The names in __init__.pyi are loaded on first use, so that `graphduel --help` pays for none of them.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """Some libraries draw a number as they load, which would shift a caller's seeded stream."""
    state = random.getstate()
    try:
        return _load(name)
    finally:
        random.setstate(state)
