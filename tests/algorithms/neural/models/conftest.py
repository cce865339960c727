import numpy as np
import pytest

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.datasets.graph import Graph


@pytest.fixture
def batch():
    return SeedBatch([0], "cpu")


@pytest.fixture
def graph():
    """Twelve nodes, of which the last is isolated."""
    return Graph.from_edges(np.random.default_rng(0).integers(11, size=(30, 2)), 12)


@pytest.fixture
def features():
    return np.random.default_rng(1).normal(size=(12, 5)).astype(np.float32)
