"""What a task can hand to an algorithm."""

from collections.abc import Callable
from dataclasses import dataclass

from graphduel.datasets.dataset import Dataset


@dataclass(frozen=True)
class Input:
    """An input that a task offers. An algorithm gets it by having a parameter of that name.

    Parameters
    ----------
    name : str
    given_as : str, optional
        What the leaderboard says that a method was given; by default the name. Only methods that were given the
        same are ranked together. An empty string is for an input that tells nothing about the data.
    per_seed : bool, default False
        Whether it changes with the split, and so arrives stacked for a method that trains many seeds at once.
    """

    name: str
    given_as: str | None = None
    per_seed: bool = False


@dataclass(frozen=True)
class Missing:
    """In place of an input that this dataset cannot supply. A method that needs it is skipped with the reason."""

    reason: str


@dataclass(frozen=True)
class Estimated:
    """In place of an input that nobody is told. It is computed for each method that names it, in that method's time."""

    compute: Callable[[], float]
    with_labels: float | None = None
    """What a method gets instead if it is handed labels, which tell it anyway."""


@dataclass(frozen=True)
class Deferred:
    """In place of an input that is costly to make. It is made only for a method that names it, and is not timed."""

    make: Callable[[], object]


def node_data(dataset: Dataset) -> dict[str, object]:
    """The inputs `features` and `table`, and `arcs` where no edge is held out."""
    table = (
        Missing("the graph has no features") if dataset.features is None else Deferred(lambda: dataset.table)
    )
    arcs = (
        Deferred(lambda: dataset.edges.arcs)
        if dataset.edges.directed
        else Missing("the graph has no directions")
    )
    return {"features": dataset.features, "table": table, "arcs": arcs}


GRAPH, FEATURES, K, TRUTH = Input("graph"), Input("features"), Input("k"), Input("truth")
TABLE, METRIC = Input("table", given_as="features"), Input("metric", given_as="")
VALUES = Input("values", given_as="labels", per_seed=True)
LABELS = Input("labels", per_seed=True)
VALIDATION_LABELS = Input("validation", given_as="labels", per_seed=True)
VALIDATION_PAIRS = Input("validation", given_as="", per_seed=True)
ARCS, EVENTS, INTERACTIONS = Input("arcs"), Input("events"), Input("interactions")
BY_ROLE = Input("by_role", given_as="")
LINKS = Input("links", given_as="graph")
NODE_INPUTS = (GRAPH, FEATURES, LABELS, VALIDATION_LABELS, K, TRUTH)
"""Offered by a task that declares no inputs."""
LABELLED_INPUTS = (GRAPH, ARCS, FEATURES, TABLE, LABELS, VALIDATION_LABELS, K, TRUTH, METRIC)
