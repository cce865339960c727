"""A classifier. It requires features, so graphs without them are skipped."""

from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier

import graphduel


@graphduel.classifier
def neighbour_forest(graph, features, labels, seed, *, trees: int = 50):
    """A forest on each node's features and the sum of its neighbours'."""
    own = sparse.csr_array(features)
    rows = sparse.hstack([own, graph.adjacency @ own], format="csr")
    known = labels >= 0
    return ExtraTreesClassifier(trees, random_state=seed).fit(rows[known], labels[known]).predict(rows)
