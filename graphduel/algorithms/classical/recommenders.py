"""Recommenders that need no training by gradients. Each counts an interaction as one, whatever its weight.

A setting that is none by default is chosen on the validation items. Without any, its first candidate is taken.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias, TypeVar

import numpy as np
from scipy import linalg, sparse

from graphduel.algorithms.declare import recommender
from graphduel.algorithms.ops.kernels.items import least_squares, two_steps
from graphduel.core.arrays import Array, Recommender
from graphduel.core.errors import Skip
from graphduel.core.settings import require
from graphduel.tasks.scoring.top_items import top_items, validation_ndcg

T = TypeVar("T")
Interactions: TypeAlias = sparse.csr_array
EASE_ITEMS, EASE_SMALLER_SIDE = 20_000, 8_000
SVD_STEPS = 12


@recommender(
    source="Deshpande and Karypis, Item-based top-N recommendation algorithms, 2004",
    space={"neighbours": (10, 800, "log"), "shrink": (0.1, 200.0, "log")},
)
def item_knn(
    interactions: Interactions,
    validation: Interactions | None = None,
    *,
    neighbours: int = 200,
    shrink: float | None = None,
) -> Recommender:
    """Items that have the same users as yours, by a cosine that is shrunk for rare items."""
    require(neighbours >= 1 and (shrink or 0) >= 0, "item-knn needs a neighbour, and a shrink of at least 0.")
    ones = _ones(interactions)
    by_item, lengths = ones.T.tocsr(), np.sqrt(ones.sum(axis=0))

    def fit(shrink: float) -> Recommender:
        def cosines(items: Array) -> Array:
            shared = two_steps(_picked(items, len(lengths)), by_item, ones)
            return np.divide(
                shared, np.outer(lengths[items], lengths) + np.float32(shrink + 1e-6), out=shared
            )

        return _through_nearest(ones, cosines, neighbours)

    return _best(map(fit, _candidates(shrink, (10.0, 100.0))), interactions, validation)


@recommender(
    source="Paudel and others, Updatable, accurate, diverse, and scalable recommendations, 2016",
    space={"alpha": (0.3, 1.5), "beta": (0.0, 0.9)},
)
def rp3beta(
    interactions: Interactions,
    validation: Interactions | None = None,
    *,
    alpha: float = 1.0,
    beta: float | None = None,
) -> Recommender:
    """The chance that a walk of three steps from a user ends at an item, divided by a power of its popularity."""
    ones = _ones(interactions)
    to_items, to_users = _scaled(ones, -alpha, 0), _scaled(ones, 0, -alpha).T.tocsr()

    def fit(beta: float) -> Recommender:
        discounts = _powers(ones.sum(axis=0), -beta)
        return lambda users: two_steps(ones[users], to_users, to_items) * discounts

    return _best(map(fit, _candidates(beta, (0.3, 0.0, 0.15, 0.5, 0.7))), interactions, validation)


@recommender(
    source="Steck, Embarrassingly shallow autoencoders for sparse data, 2019",
    space={"penalty": (1.0, 10_000.0, "log")},
)
def ease(
    interactions: Interactions, validation: Interactions | None = None, *, penalty: float | None = None
) -> Recommender:
    """Ridge regression of each item on all the others, in closed form."""
    require(penalty is None or penalty > 0, "ease:penalty must be above 0.")
    ones = _ones(interactions)
    n_users, n_items = ones.shape
    if n_items > EASE_ITEMS or min(ones.shape) > EASE_SMALLER_SIDE:
        raise Skip(
            f"it takes at most {EASE_ITEMS:,} items, and over {EASE_SMALLER_SIDE:,} only with as few users"
        )
    # One decomposition of the smaller Gram matrix serves every penalty.
    gram = ones.T @ ones if n_items <= n_users else ones @ ones.T
    values, vectors = linalg.eigh(gram.toarray(), driver="evd", overwrite_a=True)
    values = values.clip(min=0)
    factors = np.ascontiguousarray(vectors * np.sqrt(values)) if n_items <= n_users else ones.T @ vectors

    def fit(penalty: float) -> Recommender:
        shrinkage = 1 / (values + np.float32(penalty))
        leverages = np.einsum("ij,ij,j->i", factors, factors, shrinkage)
        return lambda users: (ones[users] @ factors * shrinkage) @ factors.T / (1 - leverages)

    return _best(
        map(fit, _candidates(penalty, (200.0, 10.0, 50.0, 1000.0, 5000.0))), interactions, validation
    )


@recommender(
    source="Shen and others, How powerful is graph convolution for recommendation?, 2021",
    space={"rank": (4, 512, "log"), "weight": (0.0, 3.0)},
)
def gf_cf(
    interactions: Interactions,
    seed: int,
    validation: Interactions | None = None,
    *,
    rank: int | None = None,
    weight: float | None = None,
) -> Recommender:
    """A user's items through two graph filters: a step over similar items, and the leading singular vectors."""
    from sklearn.utils.extmath import randomized_svd

    require(rank is None or rank >= 1, "gf-cf:rank must be at least 1.")
    ones, ranks = _ones(interactions), _candidates(rank, (256, 64, 16, 4))
    scaled = _scaled(ones, -0.5, -0.5)
    by_item, roots = scaled.T.tocsr(), _powers(ones.sum(axis=0), 0.5)
    most = min(max(ranks), *ones.shape)
    directions = randomized_svd(
        scaled, most, n_oversamples=most // 4 + 10, n_iter=SVD_STEPS, random_state=seed
    )[2]

    def fit(rank: int, weight: float) -> Recommender:
        down = np.ascontiguousarray(directions[:rank].T * _powers(roots, -1)[:, None])
        up = np.float32(weight) * directions[:rank] * roots
        return lambda users: two_steps(ones[users], by_item, scaled) + ones[users] @ down @ up

    fits = (fit(each, share) for each in ranks for share in _candidates(weight, (0.3, 1.5)))
    return _best(fits, interactions, validation)


@recommender(
    source="Hu, Koren and Volinsky, Collaborative filtering for implicit feedback datasets, 2008",
    space={"rank": (8, 256, "log"), "confidence": (0.5, 50.0, "log"), "penalty": (0.5, 200.0, "log")},
)
def als(
    interactions: Interactions,
    seed: int,
    validation: Interactions | None = None,
    *,
    rank: int = 48,
    confidence: float = 5.0,
    penalty: float | None = None,
    sweeps: int = 6,
) -> Recommender:
    """Matrix factorisation by alternating least squares, in which a missing cell is a zero of less weight."""
    require(
        min(rank, sweeps) >= 1 and confidence >= 0 and (penalty is None or penalty > 0),
        "als needs a rank and sweeps of at least 1, a confidence of at least 0 and a penalty above 0.",
    )
    by_item = interactions.T.tocsr()

    def fit(penalty: float) -> Recommender:
        of_items = 0.1 * np.random.default_rng(seed).standard_normal((by_item.shape[0], rank), np.float32)
        for _ in range(sweeps):
            of_users = least_squares(interactions, of_items, confidence, penalty)
            of_items = least_squares(by_item, of_users, confidence, penalty)
        return lambda users: of_users[users] @ of_items.T

    return _best(map(fit, _candidates(penalty, (15.0, 40.0, 100.0))), interactions, validation)


def _candidates(given: T | None, usual: tuple[T, ...]) -> tuple[T, ...]:
    return usual if given is None else (given,)


def _best(
    fits: Iterable[Recommender], interactions: Interactions, validation: Interactions | None
) -> Recommender:
    return (
        next(iter(fits))
        if validation is None
        else max(fits, key=partial(validation_ndcg, interactions, validation))
    )


def _ones(interactions: Interactions) -> Interactions:
    return (interactions != 0).astype(np.float32)


def _powers(counts: Array, exponent: float) -> Array:
    return (np.where(counts > 0, counts, 1) ** exponent).astype(np.float32)


def _scaled(ones: Interactions, of_users: float, of_items: float) -> Interactions:
    """By powers of the users' degrees, and of the items'."""
    left, right = _powers(ones.sum(axis=1), of_users), _powers(ones.sum(axis=0), of_items)
    return sparse.csr_array(ones.multiply(left[:, None]).multiply(right))


def _picked(items: Array, n_items: int) -> Interactions:
    return sparse.eye_array(n_items, format="csr", dtype=np.float32)[items]


def _through_nearest(
    ones: Interactions, similarities: Callable[[Array], Array], neighbours: int
) -> Recommender:
    """Each of a user's items votes for those that are most similar to it."""
    n_items = ones.shape[1]
    items = np.arange(n_items)
    nearest, weights = top_items(similarities, items, _picked(items, n_items), min(neighbours, n_items))
    is_kept = weights > 0
    votes = sparse.csr_array(
        (weights[is_kept], (np.nonzero(is_kept)[0], nearest[is_kept])), (n_items, n_items), np.float32
    )
    return lambda users: (ones[users] @ votes).toarray()
