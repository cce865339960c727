"""Training examples for link models. An edge is hidden from the graph that describes it, as a test edge is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links, cut_time
from graphduel.tasks.pair_space import PairSpace

FOLDS = 10
PERIOD_SHARE, PERIOD_STEP, PERIODS = 0.15, 0.08, 7
"""Each period holds that share of the rows up to its end, and the ends lie this far apart."""


@dataclass(frozen=True)
class Fold:
    rest: Links
    """Without the fold's links and, in time, without any later one."""
    positives: Array
    negatives: Array
    """Uniform non-links, as many as the positives where the graph has enough."""
    space: PairSpace


def hidden_folds(links: Links, rng: np.random.Generator, max_positives: int) -> Iterator[Fold]:
    """Folds of links, until there are enough. They follow the rules of the test, and in time the latest come first."""
    split, wanted = _in_time if links.predicts_future else _at_random, max_positives
    for rest, positives in split(links, rng, max_positives):
        space = links.non_links(rest.among)
        if len(negatives := space.sample(len(positives), rng)):
            yield Fold(rest, positives, negatives, space)
            wanted -= len(positives)
    if wanted == max_positives:
        raise Skip("needs non-edges, and edges between nodes that have others, to learn from")


def _at_random(links: Links, rng: np.random.Generator, wanted: int) -> Iterator[tuple[Links, Array]]:
    edges = links.graph.edges()
    for rows in np.array_split(rng.permutation(len(edges)), FOLDS):
        rest = links.within(Graph.from_edges(np.delete(edges, rows[:wanted], axis=0), links.graph.n_nodes))
        positives = rest.scorable(links.directions(edges[rows[:wanted]]))
        yield rest, positives
        if (wanted := wanted - len(positives)) < len(rows) / 2:
            return


def _in_time(links: Links, rng: np.random.Generator, wanted: int) -> Iterator[tuple[Links, Array]]:
    most = wanted // 3
    for earlier, new in periods(links):
        yield earlier, rng.permutation(new)[: min(most, wanted)]
        if (wanted := wanted - min(most, len(new))) <= 0:
            return


def periods(links: Links) -> Iterator[tuple[Links, Array]]:
    """From the latest back: what was known at some time, and the new links that followed."""
    assert links.events is not None
    times = links.events.time
    ends = dict.fromkeys(cut_time(times, step * PERIOD_STEP) for step in range(PERIODS))
    for end in ends:
        if (start := cut_time(times[times < end], PERIOD_SHARE)) < end:
            earlier = links.before(start)
            if len(new := earlier.scorable(links.new_between(start, end).ends)):
                yield earlier, new
