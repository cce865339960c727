"""`@graphduel.task`: a function that turns a dataset and a seed into a problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphduel.core.arrays import Array
from graphduel.core.component import Component
from graphduel.core.errors import unknown
from graphduel.core.seeds import stream
from graphduel.datasets.dataset import Dataset
from graphduel.tasks.answers import CHECKS


@dataclass(frozen=True)
class Scores:
    metrics: dict[str, float]
    facts: dict[str, Any] = field(default_factory=dict)
    """What the report's caveats need to know about this answer."""
    sampled: tuple[str, ...] = ()
    """Measures that were estimated from a sample."""


@dataclass(frozen=True)
class Estimated:
    """An input that nobody is told. It is computed for each method that names it, in that method's time."""

    compute: Callable[[], Any]
    with_labels: Any = None
    """What a method gets instead if it is handed labels, which tell it anyway."""


@dataclass(frozen=True)
class Problem:
    """One split of one dataset. Every algorithm gets the same."""

    inputs: dict[str, Any]
    """What an algorithm may name: `graph`, and any of `features`, `k`, `labels`, `validation` and `truth`."""
    score: Callable[[Any], Scores | dict[str, float]]
    """From a prediction to its metrics. Not timed."""
    heads: Mapping[str, Callable[[Any, int], Any]] = field(default_factory=dict)
    """By kind of algorithm: from an answer and a seed to a prediction. Timed. By default it is the answer."""
    head_inputs: tuple[str, ...] = ()
    """The inputs that the head of an embedding uses, which count as given."""
    lacking: Mapping[str, str] = field(default_factory=dict)
    """Why an input is missing."""
    ranked_by: tuple[str, ...] | None = None
    """The metrics that rank the board. By default, the task's first."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What the report's caveats need to know about this split."""
    illustrate: Callable[[Any, Array], dict[str, Array]] | None = None
    """From a prediction and a sample of nodes to the arrays that figures need."""
    for_tuning: Callable[[str, bool], "Problem"] | None = None
    """The problem that trials solve, with no test answer in it.

    It takes the algorithm's kind and whether it is handed validation data."""
    for_export: Callable[[str, bool], "Problem"] | None = None
    """The problem with nothing held out, which has `tabulate`. It takes the same as `for_tuning`."""
    tabulate: Callable[[Any], dict[str, Array]] | None = None
    """From a prediction to columns. `node`, `source` and `target` hold nodes; `class` and `label`, classes."""


class Task(Component):
    axis = "task"
    offered = ("dataset", "rng")

    def __init__(
        self,
        function: Callable[..., Problem],
        *,
        kinds: Sequence[str],
        metrics: Mapping[str, int],
        name: str | None = None,
        check: Callable[..., None] | None = None,
        splits_graph: bool = False,
    ) -> None:
        super().__init__(function, name)
        self.kinds = tuple(kinds)
        self.metrics = dict(metrics)
        self.check = check
        self.splits_graph = splits_graph
        for kind in self.kinds:
            if kind not in CHECKS:
                raise self.fault(unknown("kind", kind, CHECKS))
        if not self.metrics or not set(self.metrics.values()) <= {1, 0, -1}:
            raise self.fault("metrics maps each name to 1 (higher is better), -1 (lower is) or 0 (neither)")

    def pose(self, dataset: Dataset, settings: dict[str, Any], seed: int) -> Problem:
        offered = {"dataset": dataset, "rng": stream(seed, "split")}
        return self.function(**{name: offered[name] for name in self.inputs}, **settings)


def task(**options: Any) -> Callable[[Callable[..., Problem]], Task]:
    """Declare a task: a function of `dataset` and `rng` that returns a `Problem` or raises `Skip`.

    `kinds` lists the kinds of algorithm that enter it, the preferred form first. `metrics` maps each
    metric to its direction. `check`, if given, is called with the settings before any work starts.
    `splits_graph` says that each seed is handed another graph, so that seeds cannot be trained as one batch.
    """
    return lambda function: Task(function, **options)
