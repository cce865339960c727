import numpy as np

from graphduel.algorithms.ops.kernels.skipgram import biased_walks
from graphduel.datasets.graph import Graph


def test_steps_follow_the_return_and_in_out_weights():
    # After 0 -> 1: back to 0 has weight 1/p, 2 is next to 0, and 3 is further out.
    rows = Graph.from_edges([(0, 1), (0, 2), (1, 2), (1, 3)], 4).adjacency
    walks = biased_walks(rows.indptr, rows.indices, np.zeros(40_000, np.int64), 3, 0.5, 4.0, 0)
    third = walks[walks[:, 1] == 1, 2]
    np.testing.assert_allclose(np.bincount(third) / len(third), np.array([2, 0, 1, 0.25]) / 3.25, atol=0.015)
