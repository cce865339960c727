from itertools import islice

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from graphduel.algorithms.neural.models import links
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.decoders import VECTOR_LENGTH, CommonNeighbours, Perceptron
from graphduel.algorithms.neural.models.settings import LinkSettings
from graphduel.tasks.pairs import is_edge

PAIRS = np.array([(u, v) for u in range(12) for v in range(12) if u != v])


@pytest.fixture
def model(graph, features):
    return lambda decoder="dot", **settings: links.LinkModel(
        NetworkRun(LinkSettings(hidden=4, **settings)), graph, features, "gcn", decoder
    )


def test_the_edges_to_predict_are_hidden_and_change(model, graph):
    network = model(hide=0.6)
    epochs = list(islice(network.epochs(), 5))
    for epoch in epochs:
        assert is_edge(graph, epoch.positives).all()
        assert not is_edge(epoch.view.links.graph, epoch.positives).any()
        assert not epoch.view.neighbours.pattern.matrix.toarray()[*epoch.positives.T].any()
        assert epoch.view.links.graph.degrees[epoch.positives].all()
        assert epoch.view.links.graph.degrees[network.negatives(epoch.positives, epoch.space)].all()
    assert len({epoch.view.links.graph.fingerprint for epoch in epochs}) == 5


def test_an_epoch_takes_a_bounded_sample_and_every_edge_gets_its_turn(model, graph, monkeypatch):
    monkeypatch.setattr(links, "MAX_POSITIVES", 5)
    samples = [epoch.positives for epoch in islice(model(hide=0).epochs(), -(-graph.n_edges // 5))]
    assert max(map(len, samples)) <= 5
    assert sorted(np.sort(np.concatenate(samples)).tolist()) == graph.edges().tolist()


@pytest.mark.parametrize("decoder", ["dot", "mlp", "ncn"])
def test_negatives_are_fresh_non_edges(decoder, model, graph):
    network, positives = model(decoder), np.tile(graph.edges(), (5, 1))
    first, second = (
        network.negatives(positives, network.links.non_links(graph.degrees > 0)) for _ in range(2)
    )
    assert len(first) > len(positives) / 3
    assert not is_edge(graph, first).any()
    assert (first[:, 0] != first[:, 1]).all()
    assert first.tolist() != second.tolist()


@pytest.mark.parametrize("decoder", ["dot", "mlp", "ncn"])
def test_a_score_depends_on_neither_orientation_nor_chunk(decoder, model, monkeypatch):
    scorer = model(decoder).scorer()
    whole = scorer(PAIRS)
    monkeypatch.setattr(links, "PAIRS_AT_ONCE", 7)
    assert whole.std() > 1e-3
    assert scorer(PAIRS[:, ::-1]) == pytest.approx(whole, abs=1e-6)
    assert scorer(PAIRS[:0]).shape == (0,)


def test_perceptron_equals_a_layer_on_the_joined_vectors(graph, features, batch):
    decoder, z = Perceptron(5, batch), torch.tensor(features)
    hidden = z[PAIRS].flatten(1) @ torch.cat([decoder.first[0], decoder.second[0]])
    assert_close(decoder(z[None], PAIRS, graph), hidden.relu() @ decoder.output.flatten())


def test_common_neighbours_are_pooled(graph, features, batch):
    decoder, z = CommonNeighbours(5, batch), torch.tensor(features)
    adjacency = torch.tensor(graph.adjacency.toarray(), dtype=torch.float32)
    scaled = VECTOR_LENGTH * z / z.norm(dim=1, keepdim=True)
    product, pooled = scaled[PAIRS].prod(1), adjacency[PAIRS].prod(1) @ scaled
    hidden = product @ decoder.ends[0] + pooled @ decoder.between[0]
    assert_close(decoder(z[None], PAIRS, graph), product.sum(1) + hidden.relu() @ decoder.output.flatten())
