import numpy as np
import pytest
import torch
from scipy import sparse

from graphduel.algorithms.neural.deep_gnn import deep_gnn
from graphduel.algorithms.neural.dmon import dmon
from graphduel.algorithms.neural.embeddings import dgi, gae, ns4gc
from graphduel.algorithms.neural.gg import gg, gg_c, gg_oracle, gg_partition, gnn
from graphduel.algorithms.neural.link_scorers import gcn_dot, ncn, pair_gnn, sage_mlp
from graphduel.algorithms.neural.supervised import gat, gcn, mlp, sage
from graphduel.tasks.answers import likeliest

BATCHED = pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        (gcn, {"features": None}),
        (gcn, {"norm": "batch", "residual": True}),
        (sage, {"features": sparse.csr_array(np.eye(150, 40, dtype=np.float32)), "norm": "layer"}),
        (gat, {}),
        (mlp, {}),
        (gnn, {"keep": "best"}),
        (gg, {}),
        (gg_c, {}),
        (gg_partition, {}),
        (gg_oracle, {}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
SHORT = {"epochs": 40, "patience": 10}
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def assert_same_runs(first, second):
    (answers, record), (other_answers, other_record) = first, second
    assert (
        np.mean(
            np.equal(*([likeliest(one) for one in each] for each in (answers, other_answers))), axis=1
        ).min()
        > 0.98
    )
    assert record.values == other_record.values
    np.testing.assert_allclose(record.embeddings[None], other_record.embeddings[None], atol=0.02)


@BATCHED
def test_a_batch_equals_separate_runs(algorithm, settings, call):
    alone = [call(algorithm, [seed], **settings, **SHORT) for seed in (2, 0, 1)]
    together = call(algorithm, [2, 0, 1], **settings, **SHORT)
    assert_same_runs(together, ([answer for [answer], _ in alone], alone[0][1]))
    assert not np.allclose(alone[0][1].embeddings[None], alone[1][1].embeddings[None], atol=0.02)


@needs_gpu
@BATCHED
def test_a_replayed_cuda_graph_equals_the_cpu(algorithm, settings, call):
    assert_same_runs(*(call(algorithm, [0, 1, 2], device=on, **settings, **SHORT) for on in ("cpu", "cuda")))


@needs_gpu
@pytest.mark.parametrize(
    "algorithm", [gcn_dot, sage_mlp, ncn, pair_gnn, gae, dgi, dmon, ns4gc], ids=lambda value: value.name
)
def test_the_other_networks_give_the_same_on_cuda(algorithm, call, blocks):
    def answer(device):
        if algorithm.kind == "link_scorer":
            return call(algorithm, device=device, epochs=5, validation=None)[0](blocks.graph.edges())
        result, record = call(algorithm, device=device, epochs=5)
        return record.embeddings.get(None, result)

    np.testing.assert_allclose(answer("cuda"), answer("cpu"), atol=0.02)


@needs_gpu
def test_deep_gnn_gives_the_same_on_cuda(call, blocks):
    given = {"labels": blocks.labels[0], "validation": None, "epochs": 15}
    np.testing.assert_allclose(*(call(deep_gnn, device=on, **given)[0] for on in ("cuda", "cpu")), atol=0.02)
