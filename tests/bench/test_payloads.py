import sys
from contextlib import closing
from functools import partial
from operator import truediv
from os import getpid

import numpy as np
import pytest

import graphduel
from graphduel.bench.execution.background import in_background
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.payloads import Payloads, Region, unpacked
from graphduel.datasets.generators.block_models import csbm

LARGE = "csbm:n=5000,degree=8,features=300,seed=0"


@pytest.mark.parametrize("features", [3, 3000])
def test_a_dataset_arrives_whole_and_what_one_reader_writes_no_other_sees(features):
    dataset = csbm(0, features=features)
    with closing(Payloads()) as payloads:
        payloads.put("odd length", b"abc")
        payload = payloads.fetch(payloads.add_dataset(dataset))
        assert isinstance(payload, Region) == (features > 3 and sys.platform == "linux")
        unpacked(payload).labels[:] = 7
        for again in (unpacked(payload), unpacked(bytes(payload))):
            assert again.features.flags.aligned
            np.testing.assert_array_equal(again.labels, dataset.labels)
            np.testing.assert_array_equal(again.features, dataset.features)
            assert (again.graph.adjacency != dataset.graph.adjacency).nnz == 0


def test_a_plugin_that_overwrites_mapped_features_spoils_no_run(tmp_path, no_figures):
    @graphduel.classifier
    def vandal(features, labels):
        import torch

        assert features.any()
        torch.from_numpy(features).zero_()
        return np.zeros_like(labels)

    options = {"tasks": "classification", "datasets": LARGE, "seeds": 2, "jobs": 1, "quiet": True}
    rows = graphduel.run(algorithms=[vandal, "logistic-features"], out=tmp_path, **options).results
    assert set(rows.status) == {"ok"}
    assert graphduel.run(algorithms=[vandal], out=tmp_path, **options).computed == 0
    assert rows.query("metric == 'accuracy' and algorithm != 'vandal'").value.min() > 0.6


def test_workers_take_other_work_and_an_error_there_is_raised_here():
    with closing(Supervisor(Limits(60, None), 1)) as supervisor, in_background([supervisor]) as start:
        waiting = [start(getpid), start(partial(truediv, 1, 0)), start(getpid)]
        assert getpid() not in (waiting[0](), waiting[2]())
        with pytest.raises(ZeroDivisionError):
            waiting[1]()
