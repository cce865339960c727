from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.classical.consensus import consensus
from graphduel.algorithms.ops.blockmodel import block_likelihood, refine
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


@pytest.mark.parametrize(
    "spec", ["sbm:n=400,p=0.2,r=0.03", "sbm:n=400,k=3,p=0.02,r=0.15", "lfr:n=500,mu=0.4"]
)
def test_finds_groups_that_seek_or_avoid_themselves(load, spec):
    blocks = load(spec)
    assert adjusted_rand_score(blocks.labels, consensus(blocks.graph, blocks.n_classes, 0, Record())) > 0.9


def test_finds_groups_below_the_resolution_limit_of_modularity():
    truth = np.arange(200) // 4
    inside = [(u, v) for u, v in combinations(range(200), 2) if truth[u] == truth[v]]
    ring = Graph.from_edges(inside + [(u, (u + 1) % 200) for u in range(3, 200, 4)], 200)
    assert adjusted_rand_score(truth, consensus(ring, 50, 0, Record())) > 0.9


def test_explained_by_hand():
    two_edges = Graph.from_edges([(0, 1), (2, 3)], 4)
    assert block_likelihood(two_edges, np.array([0, 0, 1, 1]), 3) == pytest.approx(np.log(2))
    assert block_likelihood(two_edges, np.array([0, 1, 0, 1]), 3) == pytest.approx(np.log(2))
    assert block_likelihood(two_edges, np.zeros(4, int), 3) == 0


def test_refining_mends_a_damaged_partition(load):
    blocks = load("sbm:n=400,p=0.2,r=0.03")
    damaged = np.where(np.arange(400) % 3, blocks.labels, np.arange(400) % 4)
    assert (refine(blocks.graph, damaged, 4) == blocks.labels).mean() > 0.97
