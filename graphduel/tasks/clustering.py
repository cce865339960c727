"""Node clustering: the number of groups is given, and no labels."""

from dataclasses import replace
from functools import partial
from typing import Any

from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import Facts
from graphduel.tasks.declare import Head, Problem, task
from graphduel.tasks.heads import cluster
from graphduel.tasks.inputs import ARCS, NODE_INPUTS, TABLE, node_data
from graphduel.tasks.scoring.groups import check_k, group_table, labelled_nodes, score_partition, scored_table


def _requires(dataset: Dataset, settings: dict[str, Any]) -> None:
    count = settings["k"] or dataset.n_classes
    if count < 2:
        raise Skip("the graph has no classes to count; give clustering:k=N")
    if count > dataset.graph.n_nodes:
        raise Skip(f"k={count} is more than the graph's {dataset.graph.n_nodes} nodes")


@task(
    kinds=("partition", "embedding"),
    metrics={"ari": 1, "nmi": 1, "modularity": 1},
    inputs=(*NODE_INPUTS, TABLE, ARCS),
    check=check_k,
    requires=_requires,
)
def clustering(dataset: Dataset, *, k: int | None = None) -> Problem:
    """Divide the nodes into a given number of groups, without labels."""
    count = k or dataset.n_classes
    scored = labelled_nodes(dataset)
    label_free = Problem(
        {"graph": dataset.graph, **node_data(dataset), "k": count},
        partial(score_partition, dataset, scored[:0], Facts()),
        heads={"embedding": Head(lambda vectors, seed: cluster(vectors, count, seed), uses=("k",))},
        ranked_by=("modularity",),
        tabulate=partial(group_table, "cluster"),
    )
    return replace(
        label_free,
        inputs=label_free.inputs | {"truth": dataset.labels},
        score=partial(score_partition, dataset, scored, Facts()),
        ranked_by=("ari",) if len(scored) else ("modularity",),
        tabulate=partial(scored_table, "cluster", dataset, scored),
        for_tuning=lambda *_: label_free,
        for_export=lambda *_: label_free,
    )
