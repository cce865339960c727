import pickle
from itertools import chain

import numpy as np
import pytest
import torch
from torch import nn

import graphduel
from graphduel.algorithms.neural.pyg import pyg
from graphduel.algorithms.neural.supervised import gcn, sage
from graphduel.bench.plugins.packing import pack_object
from graphduel.bench.plugins.registry import Registry
from graphduel.core.record import Record
from graphduel.tasks.answers import BadAnswer


class Function(nn.Module):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.Sequential(*layers)

    def forward(self, x, edge_index):
        return self.function(self.layers(x), edge_index)


@pytest.fixture
def classify(call, blocks):
    def classify(algorithm, **changes):
        return call(algorithm, **{"labels": blocks.labels[0], "validation": blocks.validation[0]} | changes)

    return classify


def test_the_three_lines_run_on_every_task(tmp_path, no_figures):
    @graphduel.network
    def gin(in_channels, out_channels, *, hidden: int = 64, epochs: int = 5):
        """A graph isomorphism network."""
        from torch_geometric.nn.models import GIN

        return GIN(in_channels, hidden, num_layers=2, out_channels=out_channels)

    graphs = ["csbm:n=150", "spillover:n=150", "tastes"]
    results = graphduel.run(
        algorithms=gin, datasets=graphs, seeds=1, out=tmp_path, jobs=1, quiet=True
    ).results
    assert set(results.status) == {"ok", "skipped"}
    assert (results.query("status == 'ok'").task.nunique(), set(results.family)) == (7, {"neural"})
    assert pickle.loads(pack_object(gin).pickled).name == "gin"


@pytest.mark.parametrize(("model", "ours"), [("GCN", gcn), ("GraphSAGE", sage)])
def test_pygs_models_score_as_ours_of_the_same_shape(load, model, ours):
    data, gaps = load("csbm:n=900"), []
    for seed in range(4):
        draws = np.random.default_rng(seed).random(900)
        labels, validation = (np.where(part, data.labels, -1) for part in (draws < 0.2, draws > 0.8))
        given = {"graph": data.graph, "features": data.features, "k": 3, "record": Record()}
        theirs = pyg(**given, labels=labels, validation=validation, seed=seed, model=model)
        (own,) = ours(**given, labels=labels[None], validation=validation[None], seeds=[seed])
        test = (labels < 0) & (validation < 0)
        gaps.append(
            np.diff([np.mean(found.argmax(axis=1)[test] == data.labels[test]) for found in (own, theirs)])
        )
    assert abs(np.mean(gaps)) < 0.02


def test_a_module_gets_each_edge_both_ways_and_no_loop(classify, blocks):
    seen = []

    @graphduel.network
    def spy(in_channels, out_channels, graph):
        assert graph is blocks.graph
        return Function(lambda x, edges: seen.append(edges) or x, nn.Linear(in_channels, out_channels))

    classify(spy, epochs=1)
    assert sorted(seen[0].T.tolist()) == sorted(blocks.graph.to_pyg().edge_index.T.tolist())


def test_lazy_frozen_and_unused_weights_and_running_statistics_are_handled(classify):
    """The kept epoch must answer with its own statistics: more patience then changes nothing."""

    @graphduel.network
    def odd(in_channels, out_channels):
        module = Function(lambda x, _: x, nn.LazyLinear(8), nn.BatchNorm1d(8), nn.Linear(8, out_channels))
        module.unused, module.layers[2].bias.requires_grad = nn.Parameter(torch.zeros(())), False
        return module

    (brief, short), (patient, long) = (classify(odd, patience=patience, lr=0.05) for patience in (60, 90))
    assert short.values["epochs"] < long.values["epochs"]
    np.testing.assert_array_equal(brief, patient)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (lambda: "a model", "must return a torch.nn.Module, not str"),
        (lambda: Function(lambda x, _: x), "no parameter"),
        (lambda: Function(lambda x, _: x, nn.Linear(8, 5)), r"\(150, 3\), not the shape \(150, 5\)"),
        (lambda: Function(lambda x, edges: (x, edges), nn.Linear(8, 3)), "not tuple"),
    ],
)
def test_a_wrong_module_is_explained(classify, module, message):
    with pytest.raises(BadAnswer, match=message):
        classify(graphduel.network(lambda in_channels, out_channels: module(), name="wrong"))


@pytest.mark.parametrize(
    "function",
    [
        lambda in_channels: 0,
        lambda in_channels, out_channels, hidden=3: 0,
        lambda in_channels, out_channels, *, labels: 0,
    ],
)
def test_a_wrong_signature_is_refused_at_once(function):
    with pytest.raises(graphduel.UsageError, match="names in_channels and out_channels"):
        graphduel.network(function, name="wrong")


def test_a_change_to_our_training_loop_is_a_change_to_the_plugin(write, monkeypatch):
    from graphduel.bench.plugins import packing

    plugin = write(
        "plugin.py", "import graphduel\ngraphduel.network(lambda in_channels, out_channels: 0, name='own')"
    )
    hashed = []
    monkeypatch.setattr(
        packing, "_pack", lambda _, sources, **__: hashed.extend(chain(*sources.files.values()))
    )
    Registry([plugin]).algorithms.only("own").pack()
    assert "graphduel/algorithms/neural/models/training.py" in hashed
