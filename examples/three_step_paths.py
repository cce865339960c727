"""A link scorer: it returns a function of pairs."""

import numpy as np
from scipy import sparse

import graphduel


@graphduel.link_scorer(max_edges=100_000)
def three_step_paths(graph):
    """Paths of length three, each weighed down by the degrees of its two inner nodes."""
    edges = graph.unweighted().adjacency
    damped = edges @ sparse.diags_array(1 / np.sqrt(np.maximum(graph.degrees, 1)))
    two_steps = damped @ edges
    return lambda pairs: (two_steps[pairs[:, 0]] * damped[pairs[:, 1]]).sum(axis=1)
