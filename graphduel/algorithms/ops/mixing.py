"""How validation scores turn several models into one."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from graphduel.core.arrays import Array

PAIRED_DEVIATION = 0.3
"""About how much two good models' scores differ on a single node, for a score that runs up to one."""


def mixing_weights(scores: Sequence[float], n_scored: int) -> Array:
    """A model's weight falls by a factor of e for each standard error that it lies behind the best.

    Choosing the best alone would follow the noise of a few nodes, and lose what an average gains.
    """
    return softmax(np.multiply(scores, np.sqrt(n_scored) / PAIRED_DEVIATION))
