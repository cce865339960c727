import numpy as np
import pytest
import torch
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.supervised import Targets


def test_seeds_with_different_numbers_of_labels_each_get_their_own_mean():
    labels = np.array([[0, -1, 2, 1, 1], [-1, -1, -1, 2, 0]])
    scores = torch.tensor(np.random.default_rng(0).normal(size=(2, 3, 5)), dtype=torch.float32)
    targets = Targets(labels, SeedBatch([0, 1], "cpu"))
    losses, accuracies = (f(targets.pick(scores)) for f in (targets.cross_entropy, targets.accuracy))
    for seed, own in enumerate(labels):
        assert losses[seed] == pytest.approx(
            functional.cross_entropy(scores[seed].T, torch.tensor(own), ignore_index=-1)
        )
        assert accuracies[seed] == pytest.approx(np.mean((scores[seed].argmax(0).numpy() == own)[own >= 0]))
