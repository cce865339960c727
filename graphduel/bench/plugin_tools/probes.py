"""The datasets that `plugin test` tries a method on: awkward ones, and ones with nothing to learn."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset, FixedLinks
from graphduel.datasets.edge_table import EdgeTable
from graphduel.datasets.generators.interactions import follows, messages, tastes
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges

NOISE_DEGREE, NOISE_CLASSES = 12, 3


def awkward_datasets() -> dict[str, Dataset]:
    """Between them they have no, dense and sparse features, and weights."""
    rng = np.random.default_rng(0)

    def clique(first: int, size: int) -> list[tuple[int, int]]:
        return list(combinations(range(first, first + size), 2))

    def labelled(graph: Graph, features: Array | None) -> Dataset:
        nodes = np.arange(graph.n_nodes)
        return Dataset(graph, nodes * 2 // graph.n_nodes, features, values=nodes)

    bridged = [*clique(1, 6), *clique(9, 6), (6, 9)]
    apart = [*clique(0, 5), *clique(5, 3), *clique(8, 6), (14, 15)]
    return {
        "isolated nodes": labelled(Graph.from_edges(bridged, 16), np.eye(16)[:, 1:]),
        "several components": labelled(Graph.from_edges(apart, 16, rng.uniform(0.5, 3, len(apart))), None),
        "a star": labelled(
            Graph.from_edges([(0, leaf) for leaf in range(1, 16)], 16), rng.normal(size=(16, 3))
        ),
        "a clique": labelled(Graph.from_edges(clique(0, 12), 12), rng.normal(size=(12, 3))),
        "directions and equal times": Dataset.from_table(
            EdgeTable(rng.integers(14, size=(120, 2)), 16, times=rng.integers(8, size=120), directed=True)
        ),
        "two kinds of node, some unused": Dataset.from_table(
            EdgeTable(rng.integers([0, 10], [9, 24], size=(90, 2)), 25, rng.uniform(1, 5, 90), n_first=10)
        ),
    }


def noise_dataset(n_nodes: int) -> Dataset:
    """Edges, labels, features and values drawn independently of one another."""
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(n_nodes) % NOISE_CLASSES)
    return Dataset(
        _random_graph(n_nodes, n_nodes * NOISE_DEGREE // 2, rng),
        labels,
        rng.normal(size=(n_nodes, 8)),
        values=rng.normal(size=n_nodes),
    )


def noise_of_other_kinds(n_nodes: int) -> dict[str, Dataset]:
    """Random graphs with directions, with times, and with two kinds of node."""
    rows = n_nodes * NOISE_DEGREE // 2
    return {
        "a random directed graph": follows(0, n=n_nodes, rows=rows, signal=0),
        "a randomly timed graph": messages(0, n=n_nodes, rows=rows, signal=0),
        "a random graph of users and items": tastes(
            0, users=n_nodes // 2, items=n_nodes // 2, rows=rows, signal=0
        ),
    }


def renumbered(dataset: Dataset, rng: np.random.Generator) -> Dataset:
    """The same data, with other numbers on its nodes."""
    graph, old = dataset.graph, rng.permutation(dataset.graph.n_nodes)
    return Dataset(
        Graph.from_edges(np.argsort(old)[graph.edges()], graph.n_nodes, graph.weights()),
        None if dataset.labels is None else dataset.labels[old],
        None if dataset.features is None else dataset.features[old],
        edges_from_features=dataset.edges_from_features,
        values=None if dataset.values is None else dataset.values[old],
    )


def with_labels_redrawn(dataset: Dataset, rng: np.random.Generator, shift: int = 0) -> Dataset:
    """Equally large classes, at random. `shift` renames them in a cycle."""
    drawn = rng.permutation(dataset.graph.n_nodes)
    return replace(dataset, labels=(drawn + shift) % dataset.n_classes, public_split=None, more_splits=())


def with_links_redrawn(dataset: Dataset, rng: np.random.Generator) -> Dataset:
    """A random graph of the same size to train on, whose fixed split asks for the original's edges."""
    original = dataset.graph
    edges = rng.permutation(_random_graph(original.n_nodes, original.n_edges, rng).edges())
    validation, train = np.split(edges, [len(edges) // 10])
    negatives = sample_non_edges(original, len(validation) + original.n_edges, rng)
    links = FixedLinks(train, validation, original.edges(), *np.split(negatives, [len(validation)]))
    features = None if dataset.features is None else dataset.features[rng.permutation(original.n_nodes)]
    return Dataset(Graph.from_edges(edges, original.n_nodes), features=features, fixed_links=lambda: links)


def _random_graph(n_nodes: int, n_edges: int, rng: np.random.Generator) -> Graph:
    return Graph.from_edges(sample_non_edges(Graph.from_edges([], n_nodes), n_edges, rng), n_nodes)
