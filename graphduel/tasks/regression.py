"""Node regression: predict a quantity from its values at a few other nodes."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.results.records import AnswerArrays, Facts, Metric
from graphduel.tasks.declare import Head, Problem, Scores, task
from graphduel.tasks.heads import regress
from graphduel.tasks.inputs import ARCS, FEATURES, GRAPH, METRIC, TABLE, VALIDATION_LABELS, VALUES, node_data
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.single_columns import single_column_scores
from graphduel.tasks.scoring.supervised import QUANTITY_METRICS, QuantityMetric, quantity_metric
from graphduel.tasks.splits.labels import (
    check_label_split,
    export_split,
    published_split,
    stratified_split,
    tuning_split,
)

MIN_NODES = 8
MAX_STRATA, STRATUM_NODES = 10, 20
HEAVY_SKEW = 2.0
DRAWN_NODES = 500


@dataclass(frozen=True)
class Scale:
    """The scale on which methods learn and are scored: the quantity itself, or log(1 + quantity / unit)."""

    unit: float = 0.0

    @classmethod
    def of(cls, values: Array, log: bool | None) -> "Scale":
        from scipy.stats import skew

        if values.min() < 0 and log:
            raise Skip("log=true needs a quantity with no negative value")
        if values.min() < 0 or log is False:
            return cls()
        # Below 1, log(1 + x) is nearly x, so small quantities are counted in a smaller unit.
        logarithmic = cls(min(1.0, 10 ** np.floor(np.log10(np.median(values[values > 0])))))
        own = skew(values / values.max())
        return (
            logarithmic
            if log or (own > HEAVY_SKEW and abs(skew(logarithmic.forward(values))) < own / 2)
            else cls()
        )

    def forward(self, values: Array) -> Array:
        return np.log1p(values / self.unit) if self.unit else values

    def back(self, values: Array) -> Array:
        return self.unit * np.expm1(values) if self.unit else values


def _requires(dataset: Dataset, settings: object) -> None:
    if dataset.values is None:
        raise Skip(
            "the labels are classes, and not a quantity" if dataset.target else "the graph has no labels"
        )


@task(
    kinds=("regressor", "embedding"),
    metrics=[Metric("r2", 1, fixed_scale=True), Metric("mae", -1, fixed_scale=False), Metric("spearman")],
    inputs=(GRAPH, ARCS, FEATURES, TABLE, VALUES, VALIDATION_LABELS, METRIC),
    check=check_label_split,
    requires=_requires,
)
def regression(
    dataset: Dataset,
    rng: np.random.Generator,
    seed: int = 0,
    *,
    labelled: float = 0.2,
    validation: float = 0.5,
    split: Literal["random", "public"] = "random",
    log: bool | None = None,
    metric: QuantityMetric = "r2",
) -> Problem:
    """Predict a quantity from its values at a few other nodes."""
    assert dataset.values is not None
    values, is_known = dataset.values, np.isfinite(dataset.values)
    if is_known.sum() < MIN_NODES or not np.ptp(values[is_known]):
        raise Skip(f"it takes at least {MIN_NODES} nodes with a value, and values that differ")
    scale, strata = Scale.of(values[is_known], log), _strata(values, rng)
    if split == "public":
        parts = published_split(dataset, is_known, validation, seed)
    else:
        parts = stratified_split(strata, rng, labelled, validation)
    pose = partial(_problem, dataset, scale, metric)

    def for_export(kind: str, sees_validation: bool) -> Problem:
        def table(predicted: Array) -> dict[str, Array]:
            return {"node": np.arange(len(values)), "prediction": scale.back(predicted), "value": values}

        return replace(pose(export_split(strata, sees_validation, rng)), tabulate=table)

    return replace(
        pose(parts, is_fixed=split == "public"),
        for_tuning=lambda _, sees_validation: pose(tuning_split(parts, sees_validation, rng)),
        for_export=for_export,
    )


def _strata(values: Array, rng: np.random.Generator) -> Array:
    """Equally large bands of the values, which take the place of classes in the split. -1 where there is none."""
    nodes = rng.permutation(np.flatnonzero(np.isfinite(values)))
    count = np.clip(len(nodes) // STRATUM_NODES, 2, MAX_STRATA)
    strata = np.full(len(values), -1)
    strata[nodes[np.argsort(values[nodes], kind="stable")]] = np.arange(len(nodes)) * count // len(nodes)
    return strata


def _problem(
    dataset: Dataset, scale: Scale, metric: str, parts: LabelSplit, is_fixed: bool = False
) -> Problem:
    own, test = np.asarray(dataset.values), parts.test
    target = scale.forward(own)

    def only(nodes: Array) -> Array:
        return np.where(np.isin(np.arange(len(target)), nodes), target, np.nan)

    known, held = only(parts.train), only(parts.validation) if len(parts.validation) else None

    def measure(name: str, nodes: Array, predicted: Array) -> float:
        return quantity_metric(name, target[nodes], predicted[nodes])

    def score(predicted: Array) -> Scores:
        drawn = np.random.default_rng(0).permutation(test)[:DRAWN_NODES]
        return Scores(
            {name: measure(name, test, predicted) for name in QUANTITY_METRICS},
            Facts(test_items=len(test), log_unit=scale.unit),
            arrays=lambda sample: AnswerArrays(quantities=np.column_stack([target[drawn], predicted[drawn]])),
            jackknife=jackknife(lambda kept: {metric: measure(metric, test[kept], predicted)}, len(test))
            if is_fixed
            else {},
        )

    def held_out(predicted: Array) -> dict[str, Array]:
        table = {"node": test, "prediction": scale.back(predicted[test]), "value": own[test]}
        return table | ({"log_prediction": predicted[test], "log_value": target[test]} if scale.unit else {})

    direction = -1 if metric == "mae" else 1
    return Problem(
        {"graph": dataset.graph, **node_data(dataset), "values": known, "validation": held, "metric": metric},
        score,
        heads={
            "embedding": Head(lambda vectors, seed: regress(vectors, known, held, metric), uses=("values",))
        },
        ranked_by=(metric,),
        tabulate=held_out,
        column_scores=cache(
            partial(
                single_column_scores, dataset, target, parts.train, partial(measure, metric, test), direction
            )
        ),
    )
