"""`@graphduel.task`: a function that turns a dataset and a seed into a problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from graphduel.core.arrays import Array
from graphduel.core.component import Component
from graphduel.core.errors import unknown
from graphduel.core.seeds import stream
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import AnswerArrays, Facts, Metric
from graphduel.tasks.answers import STANDARD_KINDS, Kind
from graphduel.tasks.inputs import LABELLED_INPUTS, NODE_INPUTS, VALUES, Input


@dataclass(frozen=True)
class Scores:
    """What a task makes of a prediction, where a dict of metrics is not enough."""

    metrics: dict[str, float]
    facts: Facts = field(default_factory=Facts)
    sampled: tuple[str, ...] = ()
    """Measures that were estimated from a sample."""
    arrays: Callable[[Array], AnswerArrays] | None = None
    """From a sample of nodes to what the figures need."""
    jackknife: dict[str, list[float]] = field(default_factory=dict)
    """Where no seed changes the test set: what `graphduel.jackknife` gives."""


@dataclass(frozen=True)
class Head:
    """A head that uses some of the problem's inputs, which then count as given to the method."""

    predict: Callable[[Any, int], object]
    uses: tuple[str, ...]

    def __call__(self, answer: object, seed: int) -> object:
        return self.predict(answer, seed)


@dataclass(frozen=True)
class Problem:
    """One split of one dataset. Every algorithm gets the same.

    Parameters
    ----------
    inputs : dict
        The value of each input that the task declares. None or `Missing` stands for one that the dataset lacks.
    score : callable
        From a prediction to a dict of metrics, or to `Scores`. It is not timed.
    heads : dict, optional
        By kind of algorithm, a function from an answer and a seed to a prediction. It is timed. Without one, the
        prediction is the answer.
    ranked_by : tuple of str, optional
        The metrics that rank the board. By default, the task's first.
    for_tuning : callable, optional
        Gives the problem that tuning trials solve, with no test answer in it. It takes the algorithm's kind, and
        whether the algorithm is handed validation data.
    for_export : callable, optional
        Takes the same, and gives the problem with nothing held out, which has `tabulate`.
    tabulate : callable, optional
        From a prediction to columns. `node`, `source` and `target` hold nodes; `class` and `label` hold classes.
        The problem itself may have one too, for its held-out predictions.
    column_scores : callable, optional
        Gives the first ranking metric of the node columns that do best alone, by name.

    Examples
    --------
    >>> import graphduel
    >>> graph = graphduel.Graph.from_edges([(0, 1), (1, 2)], 3)
    >>> problem = graphduel.Problem({"graph": graph}, lambda groups: {"groups": len(set(groups))})
    """

    inputs: dict[str, Any]
    score: Callable[[Any], Scores | dict[str, float]]
    heads: Mapping[str, Callable[[Any, int], object]] = field(default_factory=dict)
    ranked_by: tuple[str, ...] | None = None
    for_tuning: Callable[[str, bool], "Problem"] | None = None
    for_export: Callable[[str, bool], "Problem"] | None = None
    tabulate: Callable[[Any], dict[str, Array]] | None = None
    column_scores: Callable[[], dict[str, float]] | None = None


class Task(Component):
    axis = "task"
    offered = ("dataset", "rng", "seed")

    def __init__(
        self,
        function: Callable[..., Problem],
        *,
        kinds: Sequence[str | Kind],
        metrics: Mapping[str, int] | Sequence[Metric],
        inputs: Sequence[str | Input] = NODE_INPUTS,
        name: str | None = None,
        check: Callable[..., None] | None = None,
        splits_graph: bool = False,
        recommend_without: Sequence[str] = (),
        requires: Callable[[Dataset, dict[str, Any]], object] | None = None,
    ) -> None:
        super().__init__(function, name)
        self.check_inputs(self.offered)
        for kind in kinds:
            if isinstance(kind, str) and kind not in STANDARD_KINDS:
                raise self.fault(f"{unknown('kind', kind, STANDARD_KINDS)} A new one is a graphduel.Kind.")
        self.kinds = {
            kind.name: kind for kind in (STANDARD_KINDS[k] if isinstance(k, str) else k for k in kinds)
        }
        standard = {offer.name: offer for offer in (*LABELLED_INPUTS, VALUES)}
        self.offers = [
            standard.get(offer, Input(offer)) if isinstance(offer, str) else offer for offer in inputs
        ]
        self.metrics = (
            [Metric(*item) for item in metrics.items()] if isinstance(metrics, Mapping) else list(metrics)
        )
        self.check, self.splits_graph, self.recommend_without = check, splits_graph, list(recommend_without)
        self.requires = requires
        if not self.metrics or any(metric.direction not in (1, 0, -1) for metric in self.metrics):
            raise self.fault("metrics maps each name to 1 (higher is better), -1 (lower is) or 0 (neither)")

    def pose(self, dataset: Dataset, settings: dict[str, Any], seed: int) -> Problem:
        if self.requires:
            self.requires(dataset, settings)
        offered = {"dataset": dataset, "rng": stream(seed, "split"), "seed": seed}
        return self.function(**{name: offered[name] for name in self.inputs}, **settings)


def task(**options: Any) -> Callable[[Callable[..., Problem]], Task]:
    """Declare a task: a function of `dataset`, `rng` and `seed` that returns a `Problem` or raises `Skip`.

    Parameters
    ----------
    kinds : list of str or Kind
        The kinds of answer that it takes, the preferred one first.
    metrics : dict or list of Metric
        A dict maps each name to 1 if higher is better, -1 if lower is, or 0. The first metric ranks the board.
    inputs : list of str or Input, optional
        What it offers to algorithms. By default `graph`, `features`, `labels`, `validation`, `k` and `truth`.
    name : str, optional
        By default the function's, with hyphens for underscores.
    check : callable, optional
        Is called with the task's settings before any work starts, and raises `UsageError` for wrong ones.
    splits_graph : bool, default False
        Whether each seed is handed another graph, so that seeds cannot be trained as one batch.
    recommend_without : list of str, optional
        Inputs that a user of this task would lack. A method that needs one is ranked, but never recommended.
    requires : callable, optional
        Is called with a dataset and a dict of the settings, and raises `Skip` if the task does not apply at all.

    Examples
    --------
    >>> import graphduel
    >>> @graphduel.task(kinds=["partition"], metrics={"groups": -1})
    ... def counting(dataset):
    ...     return graphduel.Problem({"graph": dataset.graph}, lambda groups: {"groups": len(set(groups))})
    """
    return partial(Task, **options)
