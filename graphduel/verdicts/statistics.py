"""Summaries of scores: a mean's interval, the test over graphs, ranks and the Pareto front."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, stdtrit

from graphduel.core.arrays import Array

ALPHA = 0.05
ROUNDING = 1e-12

SeedScores = dict[int, float]
"""From a seed to its score."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    half_width: float | None
    """Of the 95% interval. None from one value, and 0 where all the values are the same."""

    @property
    def is_constant(self) -> bool:
        return self.half_width == 0


def estimate(values: Collection[float]) -> Estimate:
    """The mean, with Student's 95% interval."""
    count, mean = len(values), fmean(values)
    if count < 2:
        return Estimate(mean, None)
    error = math.sqrt(sum((value - mean) ** 2 for value in values) / (count - 1) / count)
    return Estimate(mean, 0.0 if error < ROUNDING else error * float(stdtrit(count - 1, 1 - ALPHA / 2)))


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value of so uneven a count, if a win and a loss were equally likely."""
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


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
