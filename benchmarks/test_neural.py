"""The networks beside PyTorch Geometric, with equal sizes, epochs and threads. Answers are compared first.

Our side's time includes building its matrices from the graph; the peer is handed ready tensors.
"""

import numpy as np
import pytest
import torch
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from torch_geometric.utils import to_torch_csr_tensor

from benchmarks import pyg_peers as pyg
from graphduel.algorithms.neural import supervised
from graphduel.algorithms.neural.deep_gnn import deep_gnn
from graphduel.algorithms.neural.embeddings import dgi, gae
from graphduel.algorithms.neural.gg import gnn_partition
from graphduel.algorithms.neural.link_scorers import gcn_dot
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.links import MAX_POSITIVES
from graphduel.algorithms.neural.models.refinement import Refiner
from graphduel.core.arrays import unit_rows
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges
from graphduel.tasks.scoring.metrics import auc

CLASSIFIER = {"hidden": 64, "lr": 0.02, "weight_decay": 1e-4, "dropout": 0.5}
PLAIN_ENCODER = {"layers": 2, "dropout": 0.0, "hide": 0.0, "residual": False}


@pytest.fixture(autouse=True)
def seeded_peer():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    ("name", "modularity", "goal"), [("cora", "sparse", 2), ("pubmed", "sparse", 2), ("cora", "dense", 30)]
)
def test_gg_clustering_epochs(duel, name, dataset, modularity, goal):
    """From the random start, so that GEE's time is on neither side."""
    graph, k, epochs = dataset.graph, dataset.n_classes, 100
    data, initial = pyg.as_data(graph), Refiner(graph, k, None, 2, SeedBatch([0], "cpu"))
    loss = getattr(pyg, f"{modularity}_modularity")(data)

    def ours():
        return gnn_partition(graph=graph, k=k, seeds=[0], record=Record(), epochs=epochs)[0]

    def peer():
        return pyg.gg_groups(pyg.Gg(initial), data, loss, epochs)

    assert adjusted_rand_score(ours(), peer()) > 0.9
    duel(f"GG clustering, {epochs} epochs", name, ours, peer, f"PyG, {modularity} loss", goal)


@pytest.mark.parametrize("convolution", ["gcn", "sage"])
@pytest.mark.parametrize(("name", "epochs", "goal"), [("cora", 30, 10), ("pubmed", 15, 3)])
def test_classification(duel, name, dataset, convolution, epochs, goal):
    graph, k, split = dataset.graph, dataset.n_classes, dataset.public_split
    labels = np.full(graph.n_nodes, -1)
    labels[split.train] = dataset.labels[split.train]
    data, network = pyg.as_data(graph, dataset.features), getattr(supervised, convolution)

    def ours():
        return network(
            graph=graph,
            labels=labels[None],
            k=k,
            seeds=[0],
            record=Record(),
            features=dataset.features,
            epochs=epochs,
            **CLASSIFIER,
        )[0].argmax(axis=1)

    def peer():
        return pyg.classify(convolution, data, labels, k, epochs=epochs, **CLASSIFIER)

    our_classes, peer_classes = ours(), peer()
    our_accuracy, peer_accuracy = (np.mean(found == dataset.labels) for found in (our_classes, peer_classes))
    assert our_accuracy == pytest.approx(peer_accuracy, abs=0.03)
    assert np.mean(our_classes == peer_classes) > 0.85
    duel(f"{convolution} classification, {epochs} epochs", name, ours, peer, "PyG", goal)


@pytest.mark.parametrize("method", ["gcn-dot", "gae", "dgi"])
@pytest.mark.parametrize(("name", "epochs", "goal"), [("cora", 30, 5), ("twitch-de", 8, 2)])
def test_link_gnn_gae_and_dgi(duel, name, dataset, method, epochs, goal):
    """All three are judged by how well they score a tenth of the edges, held out."""
    rng, features = np.random.default_rng(0), dataset.features
    held_out, kept = np.split(rng.permutation(dataset.graph.edges()), [dataset.graph.n_edges // 10])
    non_edges = sample_non_edges(dataset.graph, len(held_out), rng)
    graph = Graph.from_edges(kept, dataset.graph.n_nodes)
    data, edges = pyg.as_data(graph, features), torch.tensor(kept)
    sizes = {"epochs": epochs} | (
        {"hidden": 256, "lr": 0.001} if method == "dgi" else {"hidden": 64, "lr": 0.01}
    )

    def by_dot(z):
        return lambda pairs: z[pairs].prod(axis=1).sum(axis=1)

    def by_cosine(z):
        return by_dot(unit_rows(z - z.mean(axis=0)))

    ours, peer = {
        "gcn-dot": (
            lambda: gcn_dot(
                graph=graph, features=features, seed=0, record=Record(), **PLAIN_ENCODER, **sizes
            ),
            lambda: by_dot(pyg.link_vectors(data, edges, MAX_POSITIVES, **sizes)),
        ),
        "gae": (
            lambda: by_dot(
                gae(graph=graph, features=features, seed=0, record=Record(), **PLAIN_ENCODER, **sizes)
            ),
            lambda: by_dot(pyg.gae_vectors(data, edges, MAX_POSITIVES, **sizes)),
        ),
        "dgi": (
            lambda: by_cosine(dgi(graph=graph, features=features, seed=0, record=Record(), **sizes)),
            lambda: by_cosine(pyg.dgi_vectors(data, **sizes)),
        ),
    }[method]

    our_auc, peer_auc = (auc(scorer(held_out), scorer(non_edges)) for scorer in (ours(), peer()))
    assert our_auc == pytest.approx(peer_auc, abs=0.04)
    duel(f"{method}, {epochs} epochs", name, ours, peer, "PyG", goal)


@pytest.mark.parametrize("form", ["edge list", "sparse matrix"])
@pytest.mark.parametrize(("name", "epochs"), [("minesweeper", 20), ("tolokers", 4)])
def test_deep_gnn_epochs(duel, name, dataset, epochs, form):
    """tests/ checks that a block equals PyG's. Our side also spreads the labels in each epoch."""
    graph, data, split = dataset.graph, pyg.as_data(dataset.graph, dataset.features), dataset.public_split
    labels = np.full(graph.n_nodes, -1)
    labels[split.train] = dataset.labels[split.train]
    edges = data.edge_index if form == "edge list" else to_torch_csr_tensor(data.edge_index)
    shape = {"epochs": epochs, "layers": 16, "hidden": 32, "dropout": 0.4, "lr": 0.02}
    given = {
        "graph": graph,
        "features": dataset.features,
        "labels": labels,
        "k": 2,
        "seed": 0,
        "record": Record(),
    }
    duel(
        f"deep-gnn, {epochs} epochs of 16 blocks",
        name,
        lambda: deep_gnn(**given, **shape, choose=False),
        lambda: pyg.train_residual(data, edges, labels, 2, **shape),
        f"PyG, {form}",
        3,
    )


@pytest.mark.parametrize("name", ["minesweeper"])
def test_deep_gnn_against_a_tenth_of_the_published_recipe(duel, name, dataset):
    """A whole run of ours, beside 200 of the recipe's 2,000 epochs, without its evaluation after each."""
    data, split = pyg.as_data(dataset.graph, dataset.features), dataset.public_split
    labels, validation = np.full((2, dataset.graph.n_nodes), -1)
    labels[split.train], validation[split.validation] = (
        dataset.labels[split.train],
        dataset.labels[split.validation],
    )

    def ours():
        given = {"graph": dataset.graph, "features": dataset.features, "k": 2, "metric": "auc"}
        found = deep_gnn(**given, labels=labels, validation=validation, seed=0, record=Record())
        assert roc_auc_score(dataset.labels[split.test], found[split.test, 1]) > 0.969

    def peer():
        pyg.train_residual(
            data, data.edge_index, labels, 2, epochs=200, hidden=64, layers=12, dropout=0.2, lr=0.01
        )

    duel("deep-gnn to AUC 0.969", name, ours, peer, "A tenth of the recipe in PyG", 1)
