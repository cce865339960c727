"""Link prediction: tell held-out edges from non-edges, and rank each among its rivals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.edge_table import arcs_of
from graphduel.results.records import AnswerArrays, Facts
from graphduel.tasks.declare import Problem, Scores, task
from graphduel.tasks.heads import link_scorer
from graphduel.tasks.inputs import (
    ARCS,
    EVENTS,
    FEATURES,
    GRAPH,
    INTERACTIONS,
    LINKS,
    TABLE,
    VALIDATION_PAIRS,
    node_data,
)
from graphduel.tasks.known_links import Links, has_arc
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.metrics import Ties, auc, average_precision, ranks
from graphduel.tasks.splits.edges import (
    HeldOut,
    new_link_candidates,
    published_split,
    split_by_time,
    split_edges,
    with_matched_negatives,
    with_own_negatives,
)

HITS = (10, 50, 100)
PERIODS = ("first third", "second third", "last third")
EXPORT_CANDIDATES = 2_000_000


def _check(test: float, validation: float, negatives: str, split: str | None, **_: object) -> None:
    require(
        (split, negatives) != ("heart", "matched"),
        "a published split has its own negatives, not matched ones.",
    )
    require(
        test > 0 and validation >= 0 and test + validation < 1,
        f"test and validation are shares of the edges that leave some to train on, not {test} and {validation}.",
    )


def _requires(dataset: Dataset, settings: object) -> None:
    if dataset.edges_from_features:
        raise Skip("the graph's edges were computed from its features")


@task(
    kinds=("link_scorer", "embedding"),
    metrics={"auc": 1, "mrr": 1, "ap": 1} | {f"hits@{k}": 1 for k in HITS},
    inputs=(GRAPH, ARCS, EVENTS, INTERACTIONS, LINKS, FEATURES, TABLE, VALIDATION_PAIRS),
    check=_check,
    requires=_requires,
    splits_graph=True,
)
def link(
    dataset: Dataset,
    rng: np.random.Generator,
    *,
    test: float = 0.1,
    validation: float = 0.05,
    negatives: Literal["random", "shared", "hard", "matched"] = "random",
    unseen: Literal["drop", "keep"] = "drop",
    ties: Ties = "mean",
    split: Literal["random", "time", "heart"] | None = None,
    tune: Literal["both", "auc", "mrr"] = "both",
) -> Problem:
    """Predict which pairs of nodes are joined by edges that were held out, or that come later."""
    times, hard, matched = dataset.edges.times, negatives == "hard", negatives == "matched"
    split = split or ("random" if times is None else "time")
    if split == "time" and times is None:
        raise Skip("the graph has no times")
    links = Links.of(dataset, unseen == "keep" or split == "heart", predicts_future=split == "time")
    divide = (
        partial(split_by_time, links, np.asarray(times)) if split == "time" else partial(split_edges, links)
    )
    parts = published_split(dataset, hard) if split == "heart" else divide(test, validation, rng, matched)
    train, held, about_nodes = parts.train, parts.validation, node_data(dataset)

    def ranked(scored: HeldOut, known: Links, *taken: Array) -> HeldOut:
        if split == "heart" or negatives == "shared":
            return scored
        space = known.non_links(train.among).without(*taken)
        if matched:
            return with_matched_negatives(scored, space, rng)
        return with_own_negatives(scored, space, train.graph if hard else None, rng)

    def for_tuning(kind: str, sees_validation: bool) -> Problem:
        count = min(len(held.positives), len(held.negatives))
        if count < 2:
            raise Skip("there are too few validation edges")
        cut = count // 2 if sees_validation else 0
        handed = held.part(slice(cut))
        scored = ranked(held.part(slice(cut, None)), train, held.positives, handed.negatives)
        trial = _scored_problem(about_nodes, train, handed, scored, ties, rng)
        return trial if tune == "both" else replace(trial, ranked_by=(tune,))

    def for_export(kind: str, sees_validation: bool) -> Problem:
        # In time, the latest rows matter most, so none is kept back.
        everything = divide(0, validation if sees_validation and split != "time" else 0, rng, matched)
        candidates = new_link_candidates(links, EXPORT_CANDIDATES, rng)
        unscored = _problem(
            about_nodes, everything.train, everything.validation, candidates, lambda _: Scores({})
        )
        return replace(unscored, tabulate=partial(_likeliest_first, candidates))

    scored = ranked(parts.test, links, held.negatives)
    problem = _scored_problem(about_nodes, train, held, scored, ties, rng, is_fixed=split != "random")
    return replace(problem, for_tuning=for_tuning, for_export=for_export)


def _scored_problem(
    about_nodes: dict[str, Any],
    train: Links,
    handed: HeldOut,
    scored: HeldOut,
    ties: Ties,
    rng: np.random.Generator,
    is_fixed: bool = False,
) -> Problem:
    own = [] if scored.own is None else [scored.own[scored.own[:, :, 0] >= 0]]
    pairs = np.concatenate([scored.positives, scored.negatives, *own])
    # Neither its place nor its orientation may tell a positive from a negative.
    order = rng.permutation(len(pairs))
    queries = pairs[order] if train.is_ordered else rng.permuted(pairs[order], axis=1)

    def in_order(shuffled: Array) -> Array:
        scores = np.empty(len(pairs))
        scores[order] = shuffled
        return scores

    def held_out(shuffled: Array) -> dict[str, Array]:
        """The pairs that AUC and AP are measured on."""
        linked = np.repeat([1, 0], [len(scored.positives), len(scored.negatives)])
        source, target = pairs[: len(linked)].T
        return {
            "source": source,
            "target": target,
            "score": in_order(shuffled)[: len(linked)],
            "linked": linked,
        }

    def score(shuffled: Array) -> Scores:
        scores = in_order(shuffled)
        measured = _measure(scored, scores, ties, is_fixed)
        facts = measured.facts | Facts(split_by_time=train.predicts_future)
        return replace(measured, facts=facts, arrays=lambda _: _breakdown(train, scored, scores))

    return replace(_problem(about_nodes, train, handed, queries, score), tabulate=held_out)


def _problem(
    about_nodes: dict[str, Any],
    train: Links,
    handed: HeldOut,
    queries: Array,
    score: Callable[[Array], Scores],
) -> Problem:
    validation = (handed.positives, handed.negatives) if len(handed.negatives) else None

    def from_embedding(vectors: Array, seed: int) -> Array:
        return link_scorer(vectors, train, validation, seed)(queries)

    return Problem(
        about_nodes | train.as_inputs() | {"links": train, "validation": validation},
        score,
        heads={"link_scorer": lambda scorer, seed: scorer(queries), "embedding": from_embedding},
        ranked_by=("auc", "mrr"),
    )


def _measure(scored: HeldOut, scores: Array, ties: Ties, is_fixed: bool) -> Scores:
    positive, uniform, own = np.split(scores, np.cumsum([len(scored.positives), len(scored.negatives)]))
    metrics = {"auc": auc(positive, uniform), "ap": average_precision(positive, uniform)}
    facts = Facts(test_items=len(positive), links_left_out=scored.left_out)
    ranked, negative, counts = positive, uniform, np.full(len(positive), len(uniform))
    if scored.own is not None:
        present = scored.own[:, :, 0] >= 0
        ranked, negative, counts = (
            positive[: len(present)],
            np.full(present.shape, np.nan),
            present.sum(axis=1),
        )
        negative[present] = own
    is_contested = counts > 0
    if not is_contested.any():
        return Scores(metrics, facts)
    places, count = ranks(ranked, negative, ties), int(np.median(counts[is_contested]))
    metrics["mrr"] = float(np.mean(1 / places[is_contested]))
    metrics |= {f"hits@{k}": float(np.mean(places[is_contested] <= k)) for k in HITS if count > k}
    is_tied = ranks(ranked, negative, "last" if ties == "mean" else "mean") != places

    def on_part(positives: Array, negatives: Array) -> dict[str, float]:
        among = places if scored.own is not None else ranks(positive, uniform[negatives], ties)
        mrr = float(np.mean(1 / among[positives[: len(ranked)] & is_contested]))
        return {"auc": auc(positive[positives], uniform[negatives]), "mrr": mrr}

    return Scores(
        metrics,
        facts | Facts(negatives=count, tied_share=float(is_tied[is_contested].mean())),
        jackknife=jackknife(on_part, len(positive), len(uniform)) if is_fixed else {},
    )


def _breakdown(train: Links, scored: HeldOut, scores: Array) -> AnswerArrays:
    """AUC by how late a link comes, and by whether its reverse exists too."""
    positive, negative, _ = np.split(scores, np.cumsum([len(scored.positives), len(scored.negatives)]))
    parts: dict[str, Array] = {}
    if scored.times is not None:
        thirds = np.array_split(np.argsort(scored.times, kind="stable"), len(PERIODS))
        parts |= {f"part of the test period|{name}": rows for name, rows in zip(PERIODS, thirds, strict=True)}
    if train.arcs is not None:
        known = train.arcs + arcs_of(scored.positives, None, train.graph.n_nodes)
        is_mutual = has_arc(known, scored.positives[:, ::-1])
        parts |= {
            "kind of link|one way": np.flatnonzero(~is_mutual),
            "kind of link|both ways": np.flatnonzero(is_mutual),
        }
    return AnswerArrays(
        breakdown={
            f"auc|{name}": np.array(auc(positive[rows], negative))
            for name, rows in parts.items()
            if len(rows)
        }
    )


def _likeliest_first(candidates: Array, scores: Array) -> dict[str, Array]:
    order = np.argsort(-scores, kind="stable")
    return {"source": candidates[order, 0], "target": candidates[order, 1], "score": scores[order]}
