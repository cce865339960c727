"""Is a graph neural network worth it on your graph, or does a classical algorithm do as well?

`run` makes a leaderboard, and `check` compares one with a baseline. The decorators add algorithms, datasets and tasks.
"""

import lazy_loader

# The names in __init__.pyi are loaded on first use, so that `graphduel --help` pays for none of them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
