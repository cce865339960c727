"""Role discovery: cluster an embedding, so that nodes in the same kind of position share a role."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, standardise
from graphduel.core.errors import Skip
from graphduel.core.seeds import stream
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.results.records import AnswerArrays, Facts
from graphduel.tasks.declare import Problem, Scores, task
from graphduel.tasks.heads import k_means
from graphduel.tasks.inputs import ARCS, BY_ROLE, FEATURES, GRAPH, TABLE, TRUTH, node_data
from graphduel.tasks.scoring.groups import group_scores, group_table, labelled_nodes, labels_of, scored_table
from graphduel.tasks.scoring.metrics import agreement, largest_share
from graphduel.tasks.scoring.profiles import structural_profile
from graphduel.tasks.scoring.silhouette import silhouettes

ROLE_COUNTS = range(3, 8)
DEGENERATE_ABOVE = 0.9
MAX_SILHOUETTE_NODES = 10_000


@dataclass(frozen=True)
class Roles:
    points: Array
    groups: Array
    silhouette: float


def _check(max_share: float, starts: int, **_: object) -> None:
    require(0 < max_share <= 1, f"max_share is a share of the nodes, above 0 and at most 1, not {max_share}.")
    require(starts >= 1, f"starts must be at least 1, not {starts}.")


@task(
    kinds=("embedding",),
    metrics={"ari": 1, "nmi": 1, "silhouette": 1, "davies_bouldin": -1, "calinski_harabasz": 1, "k": 0}
    | {"largest_share": 0},
    inputs=(GRAPH, ARCS, FEATURES, TABLE, TRUTH, BY_ROLE),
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

    def score(found: Roles) -> Scores:
        scores = _score(dataset, scored, is_ranked, max_share, found)
        return replace(
            scores, arrays=lambda nodes: _arrays(dataset, scored, found.groups, nodes, profile(tuple(nodes)))
        )

    label_free = Problem(
        {"graph": dataset.graph, "by_role": True, **node_data(dataset)},
        partial(_score, dataset, scored[:0], False, max_share),
        heads={"embedding": lambda vectors, seed: find_roles(vectors, seed, max_share, starts)},
        ranked_by=("silhouette",),
        tabulate=lambda found: group_table("role", found.groups),
    )
    return replace(
        label_free,
        inputs=label_free.inputs | {"truth": dataset.labels},
        score=score,
        ranked_by=("ari",) if is_ranked else (),
        tabulate=lambda found: scored_table("role", dataset, scored, found.groups),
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


def _score(dataset: Dataset, scored: Array, is_ranked: bool, max_share: float, found: Roles) -> Scores:
    from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

    share, count = largest_share(found.groups), int(found.groups.max()) + 1
    truth = labels_of(dataset, scored)
    metrics = agreement(truth, found.groups[scored]) if len(scored) else {}
    metrics |= {"silhouette": found.silhouette, "k": count, "largest_share": share}
    if count > 1:
        metrics["davies_bouldin"] = davies_bouldin_score(found.points, found.groups)
        metrics["calinski_harabasz"] = calinski_harabasz_score(found.points, found.groups)
    facts = Facts(degenerate=share > min(max_share, DEGENERATE_ABOVE), k_chosen_by="silhouette")
    sampled = (
        (f"silhouette on {MAX_SILHOUETTE_NODES:,} nodes",) if len(found.groups) > MAX_SILHOUETTE_NODES else ()
    )
    return replace(
        group_scores(metrics, found.groups, truth if is_ranked else truth[:0], facts), sampled=sampled
    )


def _arrays(
    dataset: Dataset, scored: Array, groups: Array, sample: Array, profile: dict[str, Array]
) -> AnswerArrays:
    shape = groups.max() + 1, dataset.n_classes
    return AnswerArrays(
        groups[sample],
        role_sizes=np.bincount(groups),
        role_connectivity=_connectivity(dataset.graph, groups),
        role_labels=_counts(groups[scored], labels_of(dataset, scored), shape) if len(scored) else None,
        profile=profile,
    )


def _connectivity(graph: Graph, groups: Array) -> Array:
    return _counts(np.repeat(groups, graph.degrees), groups[graph.adjacency.indices], (groups.max() + 1,) * 2)


def _counts(rows: Array, columns: Array, shape: tuple[int, ...]) -> Array:
    return sparse.coo_array((np.ones(len(rows), dtype=np.int64), (rows, columns)), shape=shape).toarray()
