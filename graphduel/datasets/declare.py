"""`@graphduel.dataset`: a function that returns a dataset."""

from collections.abc import Callable
from typing import Any

from graphduel.core.component import Component
from graphduel.core.seeds import derived_seed
from graphduel.core.settings import Setting


class Source(Component):
    """A named dataset. One that names `seed` is generated: drawn anew for each run's seed, unless given `seed=`."""

    axis = "dataset"
    offered = ("seed",)

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        super().__init__(function, name)
        self.check_inputs(self.offered)
        if "seed" in self.inputs:
            self.settings["seed"] = Setting("seed", None, int | None)

    def varies(self, settings: dict[str, Any]) -> bool:
        """Whether each seed gets its own graph."""
        return "seed" in self.inputs and settings["seed"] is None

    def make(self, settings: dict[str, Any], seed: int) -> Any:
        """A `Dataset`, or anything that can be converted to one."""
        if "seed" in self.inputs:
            chosen = seed if settings["seed"] is None else settings["seed"]
            settings = {**settings, "seed": derived_seed(chosen, "generator")}
        return self.function(**settings)


def dataset(function: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Declare a dataset.

    Parameters
    ----------
    function : callable
        Returns a `Dataset`, a NetworkX graph, a PyG `Data` or a matrix. If it names `seed`, it is drawn anew for
        each seed of a run. Its keyword-only parameters are its settings.
    name : str, optional
        By default the function's, with hyphens for underscores.

    Examples
    --------
    >>> import graphduel, networkx
    >>> @graphduel.dataset
    ... def caves(seed, *, count: int = 6):
    ...     return networkx.relaxed_caveman_graph(count, 10, 0.1, seed=seed)
    """
    return Source(function, name) if function else lambda function: Source(function, name)
