import numpy as np
import pytest
import torch
from scipy import sparse

from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.matrices import SparseMatrix


def masks(seeds, epochs):
    batch = SeedBatch(seeds, "cpu")
    dropout, drawn = Dropout(0.3, batch), []
    for epoch in range(epochs):
        batch.start_epoch(epoch)
        drawn.append(dropout(torch.ones(len(seeds), 50, 40)).flatten(1).numpy())
    return np.stack(drawn, axis=1)


def test_dropout_keeps_the_mean_and_is_independent_between_epochs_and_seeds():
    drawn = masks([0, 1], 200)
    assert np.unique(drawn) == pytest.approx([0, 1 / 0.7])
    assert drawn.mean() == pytest.approx(1, abs=0.02)
    assert np.abs(np.corrcoef(drawn.reshape(400, -1)) - np.eye(400)).max() < 0.12
    assert np.abs((drawn == 0).mean(axis=1) - 0.3).max() < 0.15


def test_a_seed_draws_the_same_masks_in_any_batch():
    assert np.array_equal(masks([7], 3)[0], masks([3, 7], 3)[1])


def test_a_sparse_matrix_loses_values_only_in_training(batch):
    matrix, dropout = SparseMatrix.of(sparse.eye_array(1000, format="csr"), batch), Dropout(0.5, batch)
    assert (dropout(matrix).values == 0).float().mean() == pytest.approx(0.5, abs=0.05)
    assert dropout.eval()(matrix).values.all()
