"""A graph with hubs, communities, five classes and dense features, saved as a user would bring it."""

import numpy as np

from graphduel.datasets.generators.lfr import lfr

CLASSES, FEATURES, STRAYS = 5, 100, 0.3


def save_large_graph(folder, nodes):
    """Returns the options that name it. A node has its community's class, unless it is one of the strays."""
    rng = np.random.default_rng(0)
    drawn = lfr(
        0,
        n=nodes,
        degree=20,
        mu=0.5,
        max_degree=min(500, nodes // 8),
        min_size=40,
        max_size=min(2000, nodes // 4),
    )
    communities = drawn.labels
    labels = rng.integers(CLASSES, size=drawn.n_classes)[communities]
    labels = np.where(rng.random(nodes) < STRAYS, rng.integers(CLASSES, size=nodes), labels)
    features = rng.standard_normal((nodes, FEATURES), np.float32)
    for groups, signal in ((labels, 0.1), (communities, 0.2)):
        features += signal * rng.standard_normal((groups.max() + 1, FEATURES), np.float32)[groups]
    np.savez(folder / "large.npz", edge_index=drawn.graph.edges().T, x=features, y=labels)
    return ["--dataset", str(folder / "large.npz")]
