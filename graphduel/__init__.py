"""Is a graph neural network worth it on your graph, or does a classical algorithm do as well?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphduel.algorithms.declare import classifier, embedding, link_scorer, partition
    from graphduel.bench.api import Leaderboard, run
    from graphduel.bench.gate.check import check
    from graphduel.core.errors import Skip, UsageError
    from graphduel.core.record import Record
    from graphduel.core.sharing import shared
    from graphduel.datasets.dataset import Dataset
    from graphduel.datasets.declare import dataset
    from graphduel.datasets.graph import Graph
    from graphduel.tasks.declare import Problem, task

# Loaded on first use, so that `graphduel --help` pays for none of them.
_HOMES = {
    "Dataset": "datasets.dataset",
    "Graph": "datasets.graph",
    "Leaderboard": "bench.api",
    "Problem": "tasks.declare",
    "Record": "core.record",
    "Skip": "core.errors",
    "UsageError": "core.errors",
    "check": "bench.gate.check",
    "classifier": "algorithms.declare",
    "dataset": "datasets.declare",
    "embedding": "algorithms.declare",
    "link_scorer": "algorithms.declare",
    "partition": "algorithms.declare",
    "run": "bench.api",
    "shared": "core.sharing",
    "task": "tasks.declare",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphduel' has no attribute {name!r}")
    return getattr(import_module(f"graphduel.{_HOMES[name]}"), name)
