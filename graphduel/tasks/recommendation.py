"""Recommendation: rank, for each user, the items that they do not have yet."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Recommender
from graphduel.core.errors import Skip
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.results.records import AnswerArrays, Facts
from graphduel.tasks.answers import RECOMMENDER, BadAnswer
from graphduel.tasks.declare import Problem, Scores, task
from graphduel.tasks.inputs import EVENTS, FEATURES, GRAPH, INTERACTIONS, TABLE, VALIDATION_PAIRS, node_data
from graphduel.tasks.known_links import Links
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.top_items import CUTOFF, hits, list_metrics, top_items
from graphduel.tasks.splits.interactions import InteractionSplit, split_each_user, split_in_time

EXPORTED_ITEMS = 10
POPULARITY = ("rare", "middling", "popular")

Lists = tuple[Array, Array]
"""Each scored user's items, and their scores."""


def _check(test: float, validation: float, **_: object) -> None:
    require(
        test > 0 and validation >= 0 and test + validation < 1,
        f"test and validation are shares of the items that leave some to train on, not {test} and {validation}.",
    )


def _requires(dataset: Dataset, settings: object) -> None:
    if not dataset.edges.n_first:
        raise Skip("the graph has one kind of node")


@task(
    kinds=(RECOMMENDER, "embedding"),
    metrics={f"ndcg@{CUTOFF}": 1, f"recall@{CUTOFF}": 1},
    inputs=(GRAPH, INTERACTIONS, EVENTS, FEATURES, TABLE, VALIDATION_PAIRS),
    check=_check,
    requires=_requires,
    splits_graph=True,
)
def recommendation(
    dataset: Dataset,
    rng: np.random.Generator,
    *,
    test: float = 0.1,
    validation: float = 0.1,
    split: Literal["random", "time", "public"] | None = None,
) -> Problem:
    """Rank, for each user, the items that they do not have yet."""
    times, links = dataset.edges.times, Links.of(dataset, scores_unseen=split == "public")
    split = split or ("random" if times is None else "time")
    if split == "public":
        parts = _published(dataset, links)
    elif split == "random":
        parts = split_each_user(links, test, validation, rng)
    elif times is None:
        raise Skip("the graph has no times")
    else:
        parts = split_in_time(links, times, test, validation)
    if not len(parts.train.scorable(parts.test)):
        raise Skip("no held-out item has a user and an item that were seen in training")
    pose = partial(_problem, node_data(dataset))

    def for_tuning(kind: str, sees_validation: bool) -> Problem:
        held = rng.permutation(parts.train.scorable(parts.validation))
        if len(held) < 2:
            raise Skip("there are too few validation items")
        takes_half = sees_validation and kind == RECOMMENDER.name
        return pose(InteractionSplit(parts.train, *np.split(held, [len(held) // 2 if takes_half else 0])))

    def for_export(kind: str, sees_validation: bool) -> Problem:
        everything = split_each_user(
            links, 0, validation if sees_validation and kind == RECOMMENDER.name else 0, rng
        )
        heads = {"embedding": lambda vectors, seed: _by_dot_product(vectors, links.n_first)}
        return replace(pose(everything), heads=heads, tabulate=partial(_for_every_user, links))

    problem = pose(parts, is_fixed=split != "random", facts=Facts(split_by_time=split == "time"))
    return replace(problem, for_tuning=for_tuning, for_export=for_export)


def _published(dataset: Dataset, links: Links) -> InteractionSplit:
    if dataset.fixed_links is None:
        raise Skip("the graph has no public split")
    fixed = dataset.fixed_links()
    train = links.within(Graph.from_edges(fixed.train, dataset.graph.n_nodes))
    return InteractionSplit(train, fixed.validation, fixed.test)


def _problem(
    about_nodes: dict[str, Any], parts: InteractionSplit, is_fixed: bool = False, facts: Facts | None = None
) -> Problem:
    train, n_users = parts.train, parts.train.n_first
    # An item that nobody has in training must be somebody's held-out one, which would give it away.
    is_offered, relevant = train.among[n_users:], parts.matrix(train.scorable(parts.test))
    held, known = (
        parts.matrix(train.scorable(parts.validation)),
        train.interactions + parts.matrix(parts.validation),
    )
    users = np.flatnonzero(np.diff(relevant.indptr))

    def rank(recommender: Recommender, seed: int) -> Lists:
        return top_items(partial(_checked, recommender, known.shape[1]), users, known, CUTOFF, is_offered)

    def score(lists: Lists) -> Scores:
        items, each = lists[0], list_metrics(lists[0], users, relevant)

        def on_part(kept: Array | slice) -> dict[str, float]:
            return {name: float(values[kept].mean()) for name, values in each.items()}

        found = Facts(
            test_items=len(users),
            links_left_out=len(parts.test) - relevant.nnz,
            test_links=relevant.nnz,
            items_recommended=len(np.unique(items[items >= 0])) / is_offered.sum(),
        )
        return Scores(
            on_part(slice(None)),
            found | (facts or Facts()),
            arrays=lambda _: _by_popularity(
                train.graph.degrees[n_users:], relevant, items[hits(items, users, relevant)]
            ),
            jackknife=jackknife(on_part, len(users)) if is_fixed else {},
        )

    def held_out(lists: Lists) -> dict[str, Array]:
        is_listed, counts = lists[0] >= 0, np.diff(relevant.indptr)[users, None]
        more = {"relevant": hits(lists[0], users, relevant) * 1, "test_items": counts.repeat(CUTOFF, axis=1)}
        return _table(users, n_users, lists) | {name: column[is_listed] for name, column in more.items()}

    return Problem(
        about_nodes | train.as_inputs() | {"validation": held if held.nnz else None},
        score,
        heads={
            "recommender": rank,
            "embedding": lambda vectors, seed: rank(_by_dot_product(vectors, n_users), seed),
        },
        tabulate=held_out,
    )


def _checked(recommender: Recommender, n_items: int, users: Array) -> Array:
    scores = recommender(users)
    if scores.shape != (len(users), n_items):
        raise BadAnswer(
            f"Scores for {len(users)} users must have shape ({len(users)}, {n_items}), not {scores.shape}."
        )
    return scores


def _by_dot_product(vectors: Array, n_users: int) -> Recommender:
    return lambda users: vectors[users] @ vectors[n_users:].T


def _for_every_user(links: Links, recommender: Recommender, top: int = EXPORTED_ITEMS) -> dict[str, Array]:
    known, users = links.interactions, np.arange(links.n_first)
    checked = partial(_checked, recommender, known.shape[1])
    return _table(users, links.n_first, top_items(checked, users, known, min(top, known.shape[1])))


def _table(users: Array, n_users: int, lists: Lists) -> dict[str, Array]:
    items, scores = lists
    rows, places = np.nonzero(items >= 0)
    return {"source": users[rows], "target": items[rows, places] + n_users, "score": scores[rows, places]}


def _by_popularity(degrees: Array, relevant: sparse.csr_array, found: Array) -> AnswerArrays:
    """The share of the test items that were found, in three bands of about equally many."""
    bands = np.digitize(degrees, np.quantile(degrees[relevant.indices], [1 / 3, 2 / 3]), right=True)
    wanted, got = (np.bincount(bands[items], minlength=3) for items in (relevant.indices, found))
    shares = {name: got[band] / wanted[band] for band, name in enumerate(POPULARITY) if wanted[band]}
    return AnswerArrays(
        breakdown={
            f"share found|popularity of the item|{name}": np.array(share) for name, share in shares.items()
        }
    )
