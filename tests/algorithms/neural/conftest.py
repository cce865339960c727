from types import SimpleNamespace

import numpy as np
import pytest

from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


@pytest.fixture(scope="session")
def blocks():
    """Three clear blocks with noisy features, and three seeds' labels of different sizes."""
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.arange(150) % 3)
    chances = np.where(truth[:, None] == truth, 0.2, 0.01)
    draws = rng.random((3, 150))
    return SimpleNamespace(
        graph=Graph.from_edges(np.argwhere(np.triu(rng.random((150, 150)) < chances)), 150),
        features=(2 * np.eye(3, 8)[truth] + rng.normal(size=(150, 8))).astype(np.float32),
        truth=truth,
        labels=np.where(draws < 0.25, truth, -1),
        validation=np.where(draws > 0.8, truth, -1),
    )


@pytest.fixture
def call(blocks):
    """Runs an algorithm on `blocks` with the inputs that it names. Gives its answer and its record."""

    def run(algorithm, seeds=(0,), **changes):
        seeds, record = list(seeds), Record(np.arange(150))
        offered = vars(blocks) | {"k": 3, "seeds": seeds, "seed": seeds[0], "record": record, "device": "cpu"}
        offered |= {"labels": blocks.labels[seeds], "validation": blocks.validation[seeds]}
        return algorithm(
            **{name: offered[name] for name in offered.keys() & algorithm.inputs} | changes
        ), record

    return run
