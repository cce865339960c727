"""Intervals over seeds, and paired t-tests with Holm's correction.

SeedScores are dicts from seed to value, in which higher is better.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from graphduel.core.arrays import Array

ALPHA = 0.05
MIN_MARGIN = 0.01
ROUNDING = 1e-12
# Past this, only the leader's pairs are tested and the others count as not rejected: stricter, and linear.
MAX_PAIRS = 5_000

SeedScores = dict[int, float]


@dataclass(frozen=True)
class Estimate:
    mean: float
    half_width: float | None
    """Of the 95% interval. None from one seed, and 0 where every seed gave the same value."""

    @property
    def deterministic(self) -> bool:
        return self.half_width == 0


@dataclass(frozen=True)
class Gap(Estimate):
    """The mean of paired differences. Its interval is widened as far as Holm's correction raised `p`."""

    p: float = 1.0
    seeds: int = 0

    @property
    def clear(self) -> bool:
        return self.p < ALPHA and abs(self.mean) >= MIN_MARGIN - ROUNDING


def estimate(values: Collection[float]) -> Estimate:
    """The mean, with Student's 95% interval."""
    count, mean = len(values), fmean(values)
    if count < 2:
        return Estimate(mean, None)
    error = math.sqrt(sum((value - mean) ** 2 for value in values) / (count - 1) / count)
    return Estimate(mean, 0.0 if error < ROUNDING else error * float(stdtrit(count - 1, 1 - ALPHA / 2)))


def holm(p_values: Array, total: int) -> Array:
    """Adjusted p-values, not yet capped at one, in a family of `total` tests of which these are the known."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * (total - np.arange(len(order))))
    return adjusted


def best_against_best(left: Sequence[SeedScores], right: Sequence[SeedScores]) -> tuple[int, int, Gap]:
    """Each side's best and their difference, corrected for all the pairs that could have been picked."""
    first, second = leader(left), leader(right)
    picked, total = (first, len(left) + second), len(left) * len(right)
    pairs = (
        list(product(range(len(left)), range(len(left), len(left) + len(right))))
        if total <= MAX_PAIRS
        else []
    )
    return first, second, _differences([*left, *right], [picked], pairs, total)[0]


def shared_ranks(scores: Sequence[SeedScores]) -> list[int]:
    """1 for the leader and for all that cannot be told from it; for the others, their place by mean."""
    means = np.array([fmean(by_seed.values()) for by_seed in scores])
    first, total = leader(scores), math.comb(len(scores), 2)
    others = [index for index in range(len(scores)) if index != first]
    pairs = list(combinations(range(len(scores)), 2)) if total <= MAX_PAIRS else []
    ranks = (len(means) + 1 - np.searchsorted(np.sort(means), means + ROUNDING, side="right")).tolist()
    gaps = _differences(scores, [(min(first, other), max(first, other)) for other in others], pairs, total)
    for other, gap in zip(others, gaps, strict=True):
        # One seed allows no test, and then the order of the scores is all that there is.
        if gap.seeds > 1 and not gap.clear:
            ranks[other] = 1
    return ranks


def score_ranks(scores: Array) -> Array:
    """Down each column from 1, with ties sharing their mean rank. NaN, a missing score, comes last."""
    from scipy.stats import rankdata

    return rankdata(-np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf).round(10), axis=0)


def critical_difference(methods: int, graphs: int) -> float:
    """Nemenyi's: how far apart two mean ranks must be to tell the methods apart."""
    from scipy.stats import studentized_range

    quantile = float(studentized_range.ppf(1 - ALPHA, methods, np.inf))
    return quantile * math.sqrt(methods * (methods + 1) / 12 / graphs)


def pareto_front(points: ArrayLike) -> list[int]:
    """The rows that no other matches in every column and beats in one. Higher is better."""
    rows = np.asarray(points)
    return [
        at for at, row in enumerate(rows) if not ((rows >= row).all(axis=1) & (rows > row).any(axis=1)).any()
    ]


def leader(scores: Sequence[SeedScores]) -> int:
    return max(range(len(scores)), key=lambda index: fmean(scores[index].values()))


def _differences(
    scores: Sequence[SeedScores], wanted: list[tuple[int, int]], family: list[tuple[int, int]], total: int
) -> list[Gap]:
    """Paired tests of the `wanted` pairs, on the seeds that both have, within a family of `total` pairs."""
    if not wanted:
        return []
    seeds = sorted(set().union(*scores))
    table = np.array([[by_seed.get(seed, np.nan) for seed in seeds] for by_seed in scores])
    left, right = np.array(list(dict.fromkeys(wanted + family))).T
    gaps = table[left] - table[right]
    counts = np.isfinite(gaps).sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.nansum(gaps, axis=1) / counts
        errors = np.sqrt(np.nansum((gaps - means[:, None]) ** 2, axis=1) / (counts - 1) / counts)
        errors[errors < ROUNDING] = 0
        raw = 2 * stdtr(counts - 1, -np.abs(means) / errors)
        raw[(counts < 2) | (np.abs(means) < ROUNDING)] = 1
        adjusted = holm(raw, total)
        widening = np.where(raw > 0, adjusted / raw, total)
    means = np.where(counts > 0, means, np.nanmean(table[left], axis=1) - np.nanmean(table[right], axis=1))
    return [
        Gap(
            mean=float(means[i]),
            half_width=float(errors[i] * stdtrit(counts[i] - 1, 1 - ALPHA / 2 / widening[i]))
            if counts[i] > 1
            else None,
            p=min(float(adjusted[i]), 1.0),
            seeds=int(counts[i]),
        )
        for i in range(len(wanted))
    ]
