import numpy as np
import pytest
from scipy import sparse

from graphduel.algorithms.neural import supervised
from graphduel.algorithms.neural.supervised import gcn, gcn_graphlets, sage


@pytest.mark.parametrize(
    "name", ["gcn", "sage", "gat", "gcn_graphlets", "sage_graphlets", "gcn_structure", "mlp"]
)
def test_it_learns_the_blocks(name, call, blocks):
    [chances], record = call(getattr(supervised, name))
    assert np.mean(chances.argmax(axis=1) == blocks.truth) > (0.7 if name == "mlp" else 0.9)
    assert record.embeddings[None].argmax(axis=1).tolist() == chances.argmax(axis=1).tolist()
    assert not record.stand_in_for_features


@pytest.mark.parametrize(
    ("algorithm", "stated"), [(sage, "one-hot ids and degrees"), (gcn_graphlets, "graphlet counts")]
)
def test_a_stand_in_is_stated(algorithm, stated, call):
    assert call(algorithm, features=None, epochs=1)[1].stand_in_for_features == stated


def test_without_validation_all_epochs_run(call, blocks):
    [chances], record = call(gcn, validation=None, epochs=40, patience=1)
    assert record.values["epochs"] == 40
    assert np.mean(chances.argmax(axis=1) == blocks.truth) > 0.9


def test_validation_labels_stop_training_but_do_not_teach(call, blocks):
    wrong = np.where(blocks.validation[:1] >= 0, (blocks.truth + 1) % 3, -1)
    [chances], record = call(gcn, validation=wrong, patience=20)
    assert record.values["epochs"] <= 30
    assert np.mean(chances.argmax(axis=1) == (blocks.truth + 1) % 3) < 0.7


def test_graphlets_join_sparse_features(call, blocks):
    words = sparse.csr_array(np.where(blocks.features > 1.5, blocks.features, 0))
    [chances], _ = call(gcn_graphlets, features=words)
    assert np.mean(chances.argmax(axis=1) == blocks.truth) > 0.9


def test_class_weights_are_taken_out_of_the_probabilities(call, blocks):
    rare = (blocks.truth == 0) & (np.arange(150) % 2 == 0)
    labels, features = rare[None].astype(int), np.zeros((150, 2), dtype=np.float32)
    [chances], _ = call(supervised.mlp, labels=labels, validation=None, features=features, k=2, metric="ap")
    assert chances[:, 1] == pytest.approx(rare.mean(), abs=0.02)


@pytest.mark.parametrize(("metric", "centre"), [("r2", np.mean), ("mae", np.median)])
def test_a_regressor_minimises_the_loss_of_its_metric_in_any_unit(metric, centre, call):
    values = 1e6 * np.random.default_rng(0).exponential(size=(1, 150))
    inputs = {"values": values, "validation": None, "features": np.zeros((150, 2), dtype=np.float32)}
    [predicted], _ = call(supervised.mlp_regression, metric=metric, **inputs)
    assert predicted == pytest.approx(centre(values), rel=0.05)
