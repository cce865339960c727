"""Role discovery: cluster an embedding, so that nodes in the same kind of position share a role."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, standardise
from graphduel.core.errors import Skip
from graphduel.core.seeds import stream
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.tasks.declare import Problem, Scores, task
from graphduel.tasks.groups import assignment, group_table, label_agreement, labelled_nodes, scored_facts
from graphduel.tasks.heads import k_means
from graphduel.tasks.metrics import largest_share
from graphduel.tasks.profiles import structural_profile
from graphduel.tasks.silhouette import silhouettes

ROLE_COUNTS = range(3, 8)
DEGENERATE_ABOVE = 0.9
MAX_SILHOUETTE_NODES = 10_000


@dataclass(frozen=True)
class Roles:
    points: Array
    groups: Array
    silhouette: float


def _check(max_share: float, starts: int, **_: Any) -> None:
    require(0 < max_share <= 1, f"max_share is a share of the nodes, above 0 and at most 1, not {max_share}.")
    require(starts >= 1, f"starts must be at least 1, not {starts}.")


@task(
    kinds=("embedding",),
    metrics={"ari": 1, "nmi": 1, "silhouette": 1, "davies_bouldin": -1, "calinski_harabasz": 1, "k": 0}
    | {"largest_share": 0},
    check=_check,
)
def roles(
    dataset: Dataset, *, max_share: float = DEGENERATE_ABOVE, starts: int = 3, labels: bool | None = None
) -> Problem:
    """Group the nodes that hold the same kind of position, near one another or not."""
    if dataset.graph.n_nodes <= ROLE_COUNTS[0]:
        raise Skip(f"{dataset.graph.n_nodes} nodes are too few for {ROLE_COUNTS[0]} roles")
    scored = labelled_nodes(dataset)
    is_ranked = len(scored) > 0 and (dataset.labels_are_roles if labels is None else labels)
    profile = cache(lambda sample: structural_profile(dataset.graph, np.array(sample)))

    def illustrate(found: Roles, sample: Array) -> dict[str, Array]:
        measures = {f"profile:{name}": values for name, values in profile(tuple(sample)).items()}
        return assignment(found.groups, sample) | _role_tables(dataset, scored, found.groups) | measures

    label_free = Problem(
        {"graph": dataset.graph, "features": dataset.features},
        partial(_score, dataset, scored[:0], max_share),
        heads={"embedding": lambda vectors, seed: find_roles(vectors, seed, max_share, starts)},
        ranked_by=("silhouette",),
        tabulate=lambda found: group_table("role", found.groups),
    )
    return replace(
        label_free,
        inputs=label_free.inputs | {"truth": dataset.labels},
        score=partial(_score, dataset, scored, max_share),
        ranked_by=("ari",) if is_ranked else (),
        facts=scored_facts(dataset, scored) if is_ranked else {},
        illustrate=illustrate,
        for_tuning=lambda *_: label_free,
        for_export=lambda *_: label_free,
    )


def find_roles(vectors: Array, seed: int, max_share: float, starts: int) -> Roles:
    """The partition of best silhouette among those whose largest role is small enough, or else among all."""
    points = standardise(vectors)
    narrow = points.astype(np.float32)
    partitions = [k_means(narrow, k, seed, starts) for k in ROLE_COUNTS if k < len(points)]
    sample = stream(seed, "silhouette").permutation(len(points))[:MAX_SILHOUETTE_NODES]
    values = silhouettes(points[sample], [groups[sample] for groups in partitions])
    candidates = [Roles(points, groups, value) for groups, value in zip(partitions, values, strict=True)]
    return max(
        candidates,
        key=lambda found: (largest_share(found.groups) <= max_share, np.nan_to_num(found.silhouette, nan=-2)),
    )


def _score(dataset: Dataset, scored: Array, max_share: float, found: Roles) -> Scores:
    from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

    share, count = largest_share(found.groups), int(found.groups.max()) + 1
    metrics = label_agreement(dataset, scored, found.groups)
    metrics |= {"silhouette": found.silhouette, "k": count, "largest_share": share}
    if count > 1:
        metrics["davies_bouldin"] = davies_bouldin_score(found.points, found.groups)
        metrics["calinski_harabasz"] = calinski_harabasz_score(found.points, found.groups)
    facts = {
        "largest_share": share,
        "degenerate": share > min(max_share, DEGENERATE_ABOVE),
        "k_chosen_by": "silhouette",
    }
    is_sampled = len(found.groups) > MAX_SILHOUETTE_NODES
    return Scores(metrics, facts, (f"silhouette on {MAX_SILHOUETTE_NODES:,} nodes",) if is_sampled else ())


def _role_tables(dataset: Dataset, scored: Array, groups: Array) -> dict[str, Array]:
    tables = {"role_sizes": np.bincount(groups), "role_connectivity": _connectivity(dataset.graph, groups)}
    if dataset.labels is not None and len(scored):
        tables["role_labels"] = _counts(
            groups[scored], dataset.labels[scored], (groups.max() + 1, dataset.n_classes)
        )
    return tables


def _connectivity(graph: Graph, groups: Array) -> Array:
    return _counts(np.repeat(groups, graph.degrees), groups[graph.adjacency.indices], (groups.max() + 1,) * 2)


def _counts(rows: Array, columns: Array, shape: tuple[int, ...]) -> Array:
    return sparse.coo_array((np.ones(len(rows), dtype=np.int64), (rows, columns)), shape=shape).toarray()
