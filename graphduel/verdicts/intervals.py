"""Bounds on the paired difference of two methods' scores, over seeds and over the items of a fixed test set.

They are Student's bounds, with two guards for small samples. One unseen deviation is added to the spread, since equal,
rounded or bounded scores understate it. And the bound on the side of a long tail is widened by Johnson's term for skew.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import numpy as np
from scipy.special import ndtri, stdtrit

from graphduel.core.arrays import Array
from graphduel.verdicts.statistics import ROUNDING, SeedScores

UNSEEN_JUMP = 0.1
"""How far one more seed is assumed to move a score that has never varied, or that is pressed against a limit."""
PRESSED_DEVIATIONS = 3
EQUAL_ANSWERS = 3
"""On a fixed test set, equal scores on every part of it under this many seeds are taken as no spread."""
COLLAPSE = 0.1
COLLAPSE_RANGES = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """One method's scores on one board, signed so that higher is better."""

    scores: SeedScores
    items: float = 0
    """How many test items a score rests on, if that is known."""
    jackknife: dict[int, list[float]] | None = None
    """On a fixed test set, by seed: the score with each group of items left out in turn."""
    scale: float = 1.0
    """What counts as 1 on the metric's scale."""

    @cached_property
    def by_seed(self) -> Array:
        """NaN for a seed that has not finished."""
        values = np.full(max(self.scores) + 1, np.nan)
        values[list(self.scores)] = list(self.scores.values())
        return values

    @cached_property
    def long_tails(self) -> tuple[bool, bool]:
        """Whether it may have one below, and above: scores that crowd at 0 or 1 spread far to the other side."""
        values = np.array(list(self.scores.values()))
        mean, near = values.mean(), PRESSED_DEVIATIONS * values.std(ddof=min(len(values) - 1, 1))
        ceiling = 0 if values.max() <= 0 else 1
        return bool(values.max() <= ceiling and ceiling - mean < near), bool(0 <= mean < near)

    @cached_property
    def shows_collapse(self) -> bool:
        """Whether a few seeds fell far below all the others."""
        ordered = np.sort(list(self.scores.values()))
        few = (len(ordered) - 1) // 2
        drops, rest = np.diff(ordered)[:few], ordered[-1] - ordered[1 : few + 1]
        return bool((drops > np.maximum(COLLAPSE * self.scale, COLLAPSE_RANGES * rest)).any())


@dataclass(frozen=True)
class Gap:
    """By how much one side is better. The bounds are infinite with fewer than two seeds."""

    mean: float
    low: float
    high: float
    seeds: int
    error: float
    """The plain standard error."""
    item_reach: float = 0.0
    """How far a bound would lie from the mean through the fixed test set alone. Zero if there is none."""

    def __neg__(self) -> "Gap":
        return Gap(-self.mean, -self.high, -self.low, self.seeds, self.error, self.item_reach)


def paired_gaps(one: Sample, others: Sequence[Sample], tail: float) -> list[Gap]:
    """`one` minus each of the others, on the seeds that both have. Each bound is wrong with probability `tail`."""
    table = _table([one, *others])
    differences = table[0] - table[1:]
    is_shared = np.isfinite(differences)
    seeds = is_shared.sum(axis=1)
    is_constant = np.any(
        [_is_constant(values, is_shared) for values in (table[0], table[1:], differences)], axis=0
    )
    on_items = np.array([_item_reach(one, other, tail) for other in others]).reshape(-1, 3).T
    is_constant &= (on_items[0] == 0) | (seeds < EQUAL_ANSWERS)
    may_jump = is_constant | (np.array([other.long_tails[::-1] for other in others]) | one.long_tails).T
    unseen = one.scale * np.maximum(1 / one.items if one.items else 0.0, UNSEEN_JUMP * may_jump)
    means, *on_seeds = _reach(differences, unseen, tail)
    means = np.where(seeds > 0, means, np.nanmean(table[0]) - np.nanmean(table[1:], axis=1))
    below, above, errors = np.hypot(on_seeds, on_items)
    columns = means, means - below, means + above, seeds, errors, on_items[:2].max(axis=0)
    return [Gap(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def paired_means(samples: Sequence[Sample]) -> Array:
    """Means that compare although the seeds differ.

    The best of the methods with most seeds shows how lucky each seed was. Each other mean is corrected by as much of
    that luck as its own scores follow.
    """
    table = _table(samples)
    is_run, means = np.isfinite(table), np.nanmean(table, axis=1)
    reference = np.lexsort([means, is_run.sum(axis=1)])[-1]
    luck = np.where(is_run, np.nan_to_num(table[reference] - means[reference]), np.nan)
    mean_luck = np.nanmean(luck, axis=1)
    centred = luck - mean_luck[:, None]
    slopes = np.nansum(centred * table, axis=1) / (np.nansum(centred**2, axis=1) + ROUNDING)
    return (means - slopes.clip(0, 1) * mean_luck).round(12)


def _table(samples: Sequence[Sample]) -> Array:
    table = np.full((len(samples), max(len(sample.by_seed) for sample in samples)), np.nan)
    for row, sample in zip(table, samples, strict=True):
        row[: len(sample.by_seed)] = sample.by_seed
    return table


def _is_constant(values: Array, is_shared: Array) -> Array:
    highest, lowest = (
        np.where(is_shared, values, -np.inf).max(axis=1),
        np.where(is_shared, values, np.inf).min(axis=1),
    )
    return highest - lowest < 1e3 * ROUNDING


def _item_reach(one: Sample, other: Sample, tail: float) -> tuple[float, float, float]:
    """As `_reach`, for the choice of test items, by the jackknife of the difference averaged over seeds."""
    ours, theirs = one.jackknife or {}, other.jackknife or {}
    if not (seeds := sorted(ours.keys() & theirs.keys())):
        return 0.0, 0.0, 0.0
    # On a tiny test set, a seed that scores fewer items has fewer groups.
    groups = mode(len(ours[seed]) for seed in seeds)
    left_out = np.mean(
        [np.subtract(ours[seed], theirs[seed]) for seed in seeds if len(ours[seed]) == groups], axis=0
    )
    one_item = one.scale * groups / max(one.items, groups)
    _, below, above, error = _reach((1 - groups) * left_out[None], np.full((2, 1), one_item), tail)
    return below[0], above[0], error[0]


def _reach(values: Array, unseen: Array, tail: float) -> tuple[Array, Array, Array, Array]:
    """For each row: its mean, how far the bounds lie below and above that, and its standard error.

    `unseen` holds a deviation for each of the two bounds.
    """
    counts = np.isfinite(values).sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.nansum(values, axis=1) / counts
        deviations = np.nan_to_num(values - means[:, None])
        seen = np.square(deviations).sum(axis=1)
        squares = seen + np.square(unseen)
        skew = np.nan_to_num((deviations**3).sum(axis=1) / squares**1.5)  # over the root of the count
        shift, quantile = skew * (2 * ndtri(tail) ** 2 + 1) / 6, -stdtrit(counts - 1, tail)
        errors, plain = (np.sqrt(total / (counts - 1) / counts) for total in (squares, seen))
        reaches = errors * (quantile + np.maximum([[-1], [1]] * shift, 0))
    below, above, plain = np.where(counts > 1, [*reaches, plain], np.inf)
    return means, below, above, plain
