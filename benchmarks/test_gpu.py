"""Fifty seeds of GG as one batch, beside PyTorch Geometric seed after seed on the same GPU."""

import numpy as np
import pytest
import torch
from sklearn.metrics import adjusted_rand_score

from benchmarks import pyg_peers as pyg
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.refinement import Refiner, refine_groups
from graphduel.algorithms.neural.models.settings import ClusterSettings
from graphduel.algorithms.ops.encoder_embedding import cluster

SEEDS = range(50)
EPOCHS = 300
DEVICE = "cuda"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("name", ["cora"])
def test_many_seeds_of_gg(duel, name, dataset):
    """Both sides get the same GEE starts, and both end by copying their groups to the host."""
    graph, k = dataset.graph, dataset.n_classes
    starts = np.stack([cluster(graph, k, seed)[1] for seed in SEEDS])
    data, initial = pyg.as_data(graph, device=DEVICE), Refiner(graph, k, starts, 2, SeedBatch(SEEDS, "cpu"))
    modularity, settings = pyg.sparse_modularity(data), ClusterSettings(epochs=EPOCHS, patience=EPOCHS)

    def ours():
        return refine_groups(NetworkRun(settings, SEEDS, DEVICE), graph, k, starts, None)

    def peer():
        return [pyg.gg_groups(pyg.Gg(initial, seed), data, modularity, EPOCHS) for seed in SEEDS]

    assert np.median(list(map(adjusted_rand_score, ours(), peer()))) > 0.9
    duel(f"{len(SEEDS)} seeds of GG, {EPOCHS} epochs, GPU", name, ours, peer, "PyG", 100)
