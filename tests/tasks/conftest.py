import networkx as nx
import numpy as np
import pytest

from graphduel import Dataset, Graph
from graphduel.core.settings import parse


@pytest.fixture(scope="session")
def pose():
    def pose(task, dataset, settings="", seed=0):
        return task.pose(dataset, task.resolve(parse(f"{task.name}:{settings}")[0]), seed)

    return pose


@pytest.fixture(scope="session")
def blocks():
    """Three clear communities of 40 nodes."""
    network = nx.planted_partition_graph(3, 40, 0.3, 0.01, seed=0)
    return Dataset(Graph.from_edges(list(network.edges), 120), np.arange(120) // 40)
