"""Independent edges of chance min(1, θᵢ θⱼ B), with one B within blocks and another between them."""

import numpy as np

from graphduel.core.arrays import Array


class Blocks:
    """Nodes numbered block by block, each with a propensity θ to form edges."""

    def __init__(self, sizes: Array, propensities: Array) -> None:
        self.labels = np.repeat(np.arange(len(sizes)), sizes)
        self._stops = np.cumsum(sizes)
        self._blocks = [-np.sort(-block) for block in np.split(propensities, self._stops[:-1])]
        self.propensities = np.concatenate(self._blocks)
        self._ranking = np.argsort(-self.propensities, kind="stable")

    def expected_edges(self, within: float, between: float) -> float:
        inside = sum(
            _expected_pairs(block, within) - _expected_pairs(block, between) for block in self._blocks
        )
        return inside + _expected_pairs(self.propensities[self._ranking], between)

    def draw(self, within: float, between: float, rng: np.random.Generator) -> Array:
        inside = _draw_pairs(self.propensities, self._stops[self.labels], within, rng)
        if len(self._blocks) == 1:
            return inside
        last_stop = np.full(len(self.labels), len(self.labels))
        anywhere = self._ranking[_draw_pairs(self.propensities[self._ranking], last_stop, between, rng)]
        return np.vstack([inside, anywhere[self.labels[anywhere[:, 0]] != self.labels[anywhere[:, 1]]]])


def _expected_pairs(descending: Array, scale: float) -> float:
    """The sum of min(1, scale θᵢ θⱼ) over i < j."""
    scaled = scale * descending
    with np.errstate(divide="ignore"):
        certain = np.searchsorted(-descending, -1 / scaled)
    sum_from = np.append(np.cumsum(descending[::-1])[::-1], 0)
    return float((certain + scaled * sum_from[certain] - np.minimum(1, scaled * descending)).sum() / 2)


def _draw_pairs(propensities: Array, stops: Array, scale: float, rng: np.random.Generator) -> Array:
    """Each pair i < j < stops[i] with chance min(1, scale θᵢ θⱼ), where θ does not rise over that range.

    Miller and Hagberg's method, for all i at once: the last chance seen bounds those that follow, so jump
    ahead geometrically at that chance and accept the pair with the ratio of the two.
    """
    rows = columns = np.arange(len(propensities))
    bound = np.minimum(1, scale * propensities**2)
    found = []
    while len(rows):
        with np.errstate(divide="ignore", over="ignore"):
            landing = columns + 1 + rng.standard_exponential(len(rows)) / np.abs(np.log1p(-bound))
        inside = np.flatnonzero(landing < stops[rows])
        rows, columns, bound = rows[inside], landing[inside].astype(np.int64), bound[inside]
        chance = np.minimum(1, scale * propensities[rows] * propensities[columns])
        accepted = np.flatnonzero(rng.random(len(rows)) * bound < chance)
        found.append(np.column_stack([rows[accepted], columns[accepted]]).astype(np.int32))
        bound = chance
    return np.vstack(found)
