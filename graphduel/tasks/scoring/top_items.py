"""Each user's best items, found a block of users at a time, and how good such lists are. Algorithms use these too."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Recommender
from graphduel.core.kernel import kernel

CUTOFF = 20
BLOCK_CELLS = 2**23
VALIDATION_USERS = 2000


def top_items(
    recommender: Recommender,
    users: Array,
    known: sparse.csr_array,
    count: int,
    is_offered: Array | None = None,
) -> tuple[Array, Array]:
    """For each user, the best offered items that are not in their row of `known`, and their scores.

    A short list is padded with -1. Ties are broken in a random order of the items, which is the same for every method.
    """
    n_items = known.shape[1]
    priorities = np.random.default_rng(0).permutation(n_items)
    is_offered = np.ones(n_items, dtype=bool) if is_offered is None else is_offered
    items, scores = np.full((len(users), count), -1), np.full((len(users), count), -np.inf)
    step = max(BLOCK_CELLS // n_items, 1)
    for start in range(0, len(users), step):
        rows = slice(start, start + step)
        block = np.ascontiguousarray(recommender(users[rows]))
        _select(
            block,
            users[rows],
            known.indptr,
            known.indices,
            is_offered.copy(),
            priorities,
            items[rows],
            scores[rows],
        )
    return items, scores


@kernel
def _select(
    block: Array,
    users: Array,
    indptr: Array,
    indices: Array,
    is_open: Array,
    priorities: Array,
    items: Array,
    scores: Array,
) -> None:
    """Keeps each row's best by insertion. Nearly every item fails the first comparison."""
    last = items.shape[1] - 1
    for row, user in enumerate(users):
        own = indices[indptr[user] : indptr[user + 1]]
        was_open = is_open[own]
        is_open[own] = False
        best, values, floor = items[row], scores[row], -np.inf
        for item, score in enumerate(block[row]):
            if score < floor or not is_open[item]:
                continue
            place = last + 1
            while place and (
                best[place - 1] < 0
                or score > values[place - 1]
                or (score == values[place - 1] and priorities[item] > priorities[best[place - 1]])
            ):
                if place <= last:
                    best[place], values[place] = best[place - 1], values[place - 1]
                place -= 1
            if place <= last:
                best[place], values[place] = item, score
                floor = values[last]
        is_open[own] = was_open


def hits(items: Array, users: Array, relevant: sparse.csr_array) -> Array:
    """Which places of the users' lists hold a relevant item."""
    found = relevant[users.repeat(items.shape[1]), items.clip(min=0).ravel()]
    return (found != 0).reshape(items.shape) & (items >= 0)


def list_metrics(items: Array, users: Array, relevant: sparse.csr_array) -> dict[str, Array]:
    """For each user, who must have a relevant item."""
    is_hit, counts = hits(items, users, relevant), np.diff(relevant.indptr)[users]
    gains = 1 / np.log2(np.arange(CUTOFF) + 2)
    ideal = np.cumsum(gains)[counts.clip(max=CUTOFF) - 1]
    return {f"ndcg@{CUTOFF}": is_hit @ gains / ideal, f"recall@{CUTOFF}": is_hit.sum(axis=1) / counts}


def validation_ndcg(
    interactions: sparse.csr_array, validation: sparse.csr_array, recommender: Recommender
) -> float:
    """On a fixed sample of the users that have a validation item."""
    users = np.sort(
        np.random.default_rng(0).permutation(np.flatnonzero(np.diff(validation.indptr)))[:VALIDATION_USERS]
    )
    is_offered = np.bincount(interactions.indices, minlength=interactions.shape[1]) > 0
    items, _ = top_items(recommender, users, interactions, CUTOFF, is_offered)
    return float(list_metrics(items, users, validation)[f"ndcg@{CUTOFF}"].mean())
