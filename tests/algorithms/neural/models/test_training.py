import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import TrainingSettings
from graphduel.algorithms.neural.models.training import Stopping, train
from graphduel.core.record import Record


def test_steps_equal_those_of_torch_adam(batch):
    ours = nn.ParameterList([batch.xavier(3, 4)])
    theirs = ours[0].detach().clone().requires_grad_()
    optimiser = torch.optim.Adam([theirs], lr=0.05, weight_decay=0.1)

    def loss(weight):  # through a transpose, whose gradient is not contiguous
        return (weight.mT @ torch.arange(6.0).view(3, 2) - 1).square().sum((1, 2))

    for _ in range(20):
        optimiser.zero_grad()
        loss(theirs).backward()
        optimiser.step()
    settings = TrainingSettings(epochs=20, patience=1, lr=0.05, weight_decay=0.1)
    train(ours, lambda: (loss(ours[0]), ours[0]), batch, NetworkRun(settings), None)
    assert_close(ours[0], theirs)


def epochs_kept(peaks, epochs=100, **rule):
    """Under a constant gradient Adam moves a weight by `lr` in each epoch, so the weight counts them."""
    batch, record = SeedBatch(range(len(peaks)), "cpu"), Record()
    counter = nn.ParameterList([batch.constant(0)])
    stopping = Stopping(score=lambda epoch: -(epoch - torch.tensor(peaks)).abs().round(), **rule)
    settings = TrainingSettings(epochs=epochs, patience=10, lr=1)
    train(counter, lambda: (-counter[0], counter[0]), batch, NetworkRun(settings, record=record), stopping)
    return np.round(counter[0].tolist()).tolist(), record.values["epochs"]


@pytest.mark.parametrize(
    ("rule", "kept", "first_stops_at"),
    [
        ({}, [3, 41, 100], 13),
        ({"keep": "last"}, [13, 51, 100], 13),
        ({"every": 5}, [5, 40, 100], 15),
        ({"start": 20, "keep": "last"}, [30, 51, 100], 30),
        ({"ceiling": 0, "keep": "last"}, [3, 41, 100], 3),
        ({"tolerance": 50}, [0, 0, 0], 10),
        ({"epochs": 0}, [0, 0, 0], 0),
    ],
)
def test_each_seed_stops_on_its_own(rule, kept, first_stops_at):
    assert epochs_kept([3, 41, 500], **rule) == (kept, first_stops_at)


def test_denormals_are_back_after_training():
    epochs_kept([1])
    assert np.float32(1e-38) / np.float32(100) > 0
