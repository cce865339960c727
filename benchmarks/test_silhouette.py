import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from graphduel.algorithms.ops.graphlets import orbits
from graphduel.core.arrays import standardise
from graphduel.tasks.heads import k_means
from graphduel.tasks.scoring.silhouette import silhouettes


@pytest.mark.parametrize("name", ["cora", "actor"])
def test_silhouettes_for_five_ks(duel, name, dataset):
    points = standardise(np.log1p(orbits(dataset.graph)))
    partitions = [k_means(points, k, seed=0, starts=1) for k in range(3, 8)]

    def peer():
        return [silhouette_score(points, groups) for groups in partitions]

    assert silhouettes(points, partitions) == pytest.approx(peer(), abs=1e-6)
    duel("Silhouette for k = 3 to 7", name, lambda: silhouettes(points, partitions), peer, "scikit-learn", 3)
