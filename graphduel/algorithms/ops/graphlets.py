"""How often each node takes each place (orbit) in the connected graphs of two to four nodes."""

import numpy as np
from scipy import sparse

from graphduel.algorithms.ops.kernels.motifs import diamond_tips, four_cycles, triangles_and_cliques
from graphduel.core.arrays import Array
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

# A subgraph in which a node has the orbit on the left also lies within denser graphlets: this many times for
# each of the node's orbits on the right. Denser orbits come first, so that they are final when they are needed.
OVERLAPS = {
    13: {14: 3},
    12: {14: 3},
    11: {13: 2, 14: 3},
    10: {12: 2, 13: 2, 14: 6},
    9: {12: 2, 14: 3},
    8: {12: 1, 13: 1, 14: 3},
    7: {11: 1, 13: 1, 14: 1},
    6: {9: 1, 10: 1, 12: 2, 13: 1, 14: 3},
    5: {8: 2, 10: 1, 11: 2, 12: 2, 13: 4, 14: 6},
    4: {8: 2, 9: 2, 10: 1, 12: 4, 13: 2, 14: 6},
    2: {3: 1},
    1: {3: 2},
}


@shared
def orbits(graph: Graph) -> Array:
    """n × 15 counts of induced graphlets, in Pržulj's numbering. Weights are ignored."""
    by_degree = np.argsort(graph.degrees, kind="stable")
    ranks = np.argsort(by_degree).astype(np.int32)
    rows = graph.adjacency[by_degree]
    # Transposing sorts the renumbered neighbour lists in linear time.
    renumbered = sparse.csc_array((np.ones(rows.nnz, np.int64), ranks[rows.indices], rows.indptr), rows.shape)
    counts = _subgraph_counts(renumbered.tocsr())
    for orbit, overlaps in OVERLAPS.items():
        for denser, times in overlaps.items():
            counts[orbit] -= times * counts[denser]
    return counts.T[ranks]


def study_counts(graph: Graph) -> Array:
    """n × 3: a node's triangles, the open wedges centred on it, and its 4-cycles, chords allowed."""
    counts = orbits(graph).T
    return np.column_stack([counts[3], counts[2], counts[8] + counts[12] + counts[13] + 3 * counts[14]])


def _subgraph_counts(adjacency: sparse.csr_array) -> Array:
    """15 × n: as the orbits, but whatever other edges join the same nodes."""
    upper = sparse.triu(adjacency, format="csr")
    on_edge, cliques = triangles_and_cliques(upper.indptr, upper.indices)

    def over_edges(values: Array, weights: Array) -> Array:
        """For each node, the sum over its edges of the edge's value times the other end's weight."""
        half = sparse.csr_array((values, upper.indices, upper.indptr), upper.shape)
        return half @ weights + half.T @ weights

    d = np.diff(adjacency.indptr).astype(np.int64)
    ones = np.ones_like(d)
    triangles = over_edges(on_edge, ones) // 2
    two_steps = adjacency @ (d - 1)
    wedges = d * (d - 1) // 2
    return np.array(
        [
            d,
            two_steps,  # end of a path of three nodes
            wedges,  # its middle
            triangles,
            adjacency @ two_steps - 2 * wedges - 2 * triangles,  # end of a path of four
            (d - 1) * two_steps - 2 * triangles,  # inside it
            adjacency @ ((d - 1) * (d - 2) // 2),  # leaf of a star
            wedges * (d - 2) // 3,  # its centre
            four_cycles(adjacency.indptr, adjacency.indices),
            adjacency @ triangles - 2 * triangles,  # tail of a tailed triangle
            over_edges(on_edge, d - 2),  # its far corners
            triangles * (d - 2),  # its joint
            diamond_tips(upper.indptr, upper.indices, on_edge),
            over_edges(on_edge * (on_edge - 1) // 2, ones),  # on a diamond's chord
            cliques,
        ]
    )
