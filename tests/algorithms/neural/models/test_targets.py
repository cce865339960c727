import numpy as np
import pytest
import torch
from sklearn.metrics import average_precision_score
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.targets import Classes


def test_seeds_with_different_numbers_of_labels_each_get_their_own_mean():
    labels = np.array([[0, -1, 2, 1, 1], [-1, -1, -1, 2, 0]])
    scores = torch.tensor(np.random.default_rng(0).normal(size=(2, 3, 5)), dtype=torch.float32)
    targets = Classes(labels, SeedBatch([0, 1], "cpu"))
    losses, accuracies = (f(targets.pick(scores)) for f in (targets.loss, targets.score))
    for seed, own in enumerate(labels):
        assert losses[seed] == pytest.approx(
            functional.cross_entropy(scores[seed].T, torch.tensor(own), ignore_index=-1)
        )
        assert accuracies[seed] == pytest.approx(np.mean((scores[seed].argmax(0).numpy() == own)[own >= 0]))


def test_another_metric_weighs_the_classes_equally_and_is_what_stopping_sees():
    labels = np.array([[0, 0, 0, 1, -1, 0, 1, 0]])
    scores = torch.tensor(np.random.default_rng(0).normal(size=(1, 2, 8)), dtype=torch.float32)
    targets, known = Classes(labels, SeedBatch([0], "cpu"), "ap"), labels[0] >= 0
    expected = functional.cross_entropy(
        scores[0].T, torch.tensor(labels[0]), torch.tensor([0.2, 0.5]), ignore_index=-1
    )
    assert targets.loss(targets.pick(scores))[0] == pytest.approx(expected)
    precision = average_precision_score(labels[0, known], scores[0].softmax(0)[1, known])
    assert targets.score(targets.pick(scores))[0] == pytest.approx(precision)
