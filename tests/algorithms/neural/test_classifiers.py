import numpy as np
import pytest
from scipy import sparse

from graphduel.algorithms.neural import classifiers
from graphduel.algorithms.neural.supervised import gcn, gcn_graphlets, sage


@pytest.mark.parametrize(
    "name", ["gcn", "sage", "gat", "gcn_graphlets", "sage_graphlets", "gcn_structure", "mlp"]
)
def test_it_learns_the_blocks(name, call, blocks):
    [classes], record = call(getattr(classifiers, name))
    assert np.mean(classes == blocks.truth) > (0.7 if name == "mlp" else 0.9)
    assert record.embeddings[None].argmax(axis=1).tolist() == classes.tolist()
    assert not record.stand_in_for_features


@pytest.mark.parametrize(
    ("algorithm", "stated"), [(sage, "one-hot ids and degrees"), (gcn_graphlets, "graphlet counts")]
)
def test_a_stand_in_is_stated(algorithm, stated, call):
    assert call(algorithm, features=None, epochs=1)[1].stand_in_for_features == stated


def test_without_validation_all_epochs_run(call, blocks):
    [classes], record = call(gcn, validation=None, epochs=40, patience=1)
    assert record.values["epochs"] == 40
    assert np.mean(classes == blocks.truth) > 0.9


def test_validation_labels_stop_training_but_do_not_teach(call, blocks):
    wrong = np.where(blocks.validation[:1] >= 0, (blocks.truth + 1) % 3, -1)
    [classes], record = call(gcn, validation=wrong, patience=20)
    assert record.values["epochs"] <= 30
    assert np.mean(classes == (blocks.truth + 1) % 3) < 0.7


def test_graphlets_join_sparse_features(call, blocks):
    words = sparse.csr_array(np.where(blocks.features > 1.5, blocks.features, 0))
    [classes], _ = call(gcn_graphlets, features=words)
    assert np.mean(classes == blocks.truth) > 0.9
