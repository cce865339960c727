"""The configuration model: random edges that give each node a set degree."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.edge_table import pair_keys

_REPAIR_ROUNDS = 30


def match_stubs(degrees: Array, pools: Array, kinds: Array, rng: np.random.Generator) -> Array:
    """Distinct edges, each between two nodes of the same pool and of different kinds.

    Stubs are paired at random. A pair that breaks a rule then trades ends with another of its pool, and is
    dropped if it finds no trade.
    """
    pairs = _random_pairs(degrees, pools, rng)
    pair_counts = np.bincount(pools[pairs[:, 0]], minlength=pools.max() + 1)
    first_pair = np.cumsum(pair_counts) - pair_counts
    keys = pair_keys(pairs)
    is_valid = _is_first(keys) & (kinds[pairs[:, 0]] != kinds[pairs[:, 1]])
    original, added = np.sort(keys), keys[:0]
    for _ in range(_REPAIR_ROUNDS):
        broken = np.flatnonzero(~is_valid)
        pool = pools[pairs[broken, 0]]
        trading = np.column_stack([broken, first_pair[pool] + rng.integers(pair_counts[pool])])
        traded = np.stack([pairs[trading[:, 0]], rng.permuted(pairs[trading[:, 1]], axis=1)], axis=2)
        keys = pair_keys(traded)
        allowed = ~_contains(original, keys) & ~_contains(added, keys)
        allowed &= kinds[traded[..., 0]] != kinds[traded[..., 1]]
        accepted = np.flatnonzero(allowed.all(axis=1))
        # Trades are made at once, so no two may use the same pair or make the same edge.
        accepted = accepted[(_is_first(trading[accepted]) & _is_first(keys[accepted])).all(axis=1)]
        pairs[trading[accepted]] = traded[accepted]
        is_valid[trading[accepted]] = True
        added = np.sort(np.append(added, keys[accepted]))
    return pairs[is_valid]


def _random_pairs(degrees: Array, pools: Array, rng: np.random.Generator) -> Array:
    """Pool by pool. One with an odd number of stubs loses a stub."""
    nodes = np.argsort(pools, kind="stable").astype(np.int32)
    stub_counts = np.bincount(pools, weights=degrees).astype(np.int64)
    by_pool = np.split(np.repeat(nodes, degrees[nodes]), np.cumsum(stub_counts)[:-1])
    return np.concatenate([rng.permutation(stubs)[len(stubs) % 2 :] for stubs in by_pool]).reshape(-1, 2)


def _is_first(values: Array) -> Array:
    """Whether no earlier value is the same. `np.unique` would take a stable sort, which is far slower."""
    order = np.argsort(values, axis=None)
    starts = np.flatnonzero(np.diff(values.flat[order], prepend=-1))
    mask = np.zeros(values.shape, dtype=bool)
    mask.flat[np.minimum.reduceat(order, starts)] = True
    return mask


def _contains(ascending: Array, values: Array) -> Array:
    """Values are looked up in their own order, which keeps the search in the processor's cache."""
    found = np.zeros(values.shape, dtype=bool)
    if len(ascending):
        order = np.argsort(values, axis=None)
        wanted = values.flat[order]
        found.flat[order] = ascending.take(np.searchsorted(ascending, wanted), mode="clip") == wanted
    return found
