import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.neural.gg import gg, gg_c, gg_oracle, gg_partition, gnn, gnn_partition
from graphduel.algorithms.neural.models import refinement
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import ClassifierSettings
from graphduel.algorithms.ops.encoder_embedding import encode
from graphduel.core.record import Record
from graphduel.core.sharing import forget_shared
from graphduel.datasets.catalogue import builtin_sources


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        (gnn_partition, {}),
        (gg_partition, {}),
        (gg_partition, {"start": "spectral", "layers": 3, "collapse": "paper"}),
    ],
)
def test_blocks_are_found_and_training_stops_without_labels(algorithm, settings, call, blocks):
    [groups], record = call(algorithm, **settings)
    assert adjusted_rand_score(blocks.truth, groups) > 0.9
    assert 200 <= record.values["epochs"] < 5000
    assert {None, 0, 200} <= record.embeddings.keys()


def test_a_slow_start_with_many_groups_is_not_taken_for_the_end(mirror):
    email, record = next(each for each in builtin_sources() if each.name == "email").make({}, 0), Record()
    gnn_partition(graph=email.graph, k=email.n_classes, seeds=[0], record=record, epochs=500)
    assert record.values["epochs"] == 500


def test_gg_starts_nearer_the_truth_than_gnn(call, blocks):
    starts = [call(algorithm, epochs=0)[0][0] for algorithm in (gg_partition, gnn_partition)]
    warm, cold = (adjusted_rand_score(blocks.truth, groups) for groups in starts)
    assert warm > cold + 0.3


def test_the_oracle_keeps_the_epoch_that_matches_its_truth(call):
    [early], _ = call(gg_partition, epochs=0)
    [late], _ = call(gg_partition, epochs=300)
    partly_known = np.where(np.arange(150) < 10, -1, early)
    [kept], record = call(gg_oracle, truth=partly_known)
    assert kept.tolist() == early.tolist() != late.tolist()
    assert record.values["epochs"] == 0


def test_the_oracle_waits_as_long_as_the_published_runs(call):
    _, record = call(gg_oracle, truth=np.arange(150))
    assert record.values["epochs"] == 1780


@pytest.mark.parametrize(("algorithm", "settings"), [(gg, {}), (gg, {"start": "hops"}), (gg_c, {})])
def test_classes_are_learned(algorithm, settings, call, blocks):
    [chances], _ = call(algorithm, **settings)
    assert np.mean(chances.argmax(axis=1) == blocks.truth) > 0.7


def test_a_random_start_learns_too_but_less(call, blocks):
    cold, warm = (
        np.mean(call(algorithm, lr=0.01)[0][0].argmax(axis=1) == blocks.truth) for algorithm in (gnn, gg)
    )
    assert 0.5 < cold < warm


def test_keep_best_is_the_last_epoch_of_a_run_that_ends_there(call):
    _, best = call(gg, keep="best")
    _, cut = call(gg, epochs=int(best.values["epochs"]) - 100)
    assert np.array_equal(best.embeddings[None], cut.embeddings[None])
    assert not np.array_equal(best.embeddings[None], call(gg)[1].embeddings[None])


def test_gg_c_reuses_the_training_of_gg(call, monkeypatch):
    forget_shared()
    _, first = call(gg)
    monkeypatch.delattr(refinement, "train")
    assert call(gg_c)[1].values == first.values


def test_training_leaves_its_start_intact(blocks):

    starts = encode(blocks.graph, blocks.labels[0], 3).astype(np.float32)[None]
    before = starts.copy()
    settings = ClassifierSettings(epochs=5)
    refinement.refine_classes(
        NetworkRun(settings), blocks.graph, 3, starts, blocks.labels[:1], None, "accuracy"
    )
    assert np.array_equal(starts, before)
