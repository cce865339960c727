"""How much a score owes to the choice of test items, for a split that no seed changes."""

from collections.abc import Callable, Mapping

import numpy as np

from graphduel.core.arrays import Array

GROUPS = 40


def jackknife(measure: Callable[..., Mapping[str, float]], *counts: int) -> dict[str, list[float]]:
    """Score a fixed test set again and again, each time without one group of its items.

    A task whose test set is the same under every seed gives the result to `Scores`. The interval of a verdict then
    covers the test items too. The groups are the same for every method, so that methods stay paired.

    Parameters
    ----------
    measure : callable
        From a mask of the items to keep, to the metrics that rank the board.
    *counts : int
        The number of items. With several kinds, such as positives and negatives, `measure` gets a mask for each.

    Examples
    --------
    >>> import graphduel, numpy
    >>> is_right = numpy.array([1, 1, 0])
    >>> sorted(graphduel.jackknife(lambda kept: {"accuracy": is_right[kept].mean()}, 3)["accuracy"])
    [0.5, 0.5, 1.0]
    """
    size = min(GROUPS, *counts)
    if size < 2:
        return {}
    groups: list[Array] = [np.random.default_rng(count).permutation(count) % size for count in counts]
    scores = [measure(*(own != group for own in groups)) for group in range(size)]
    return {metric: [float(each[metric]) for each in scores] for metric in scores[0]}
