import random

import numpy as np
import pytest

import graphduel
from graphduel.core.clock import clock
from graphduel.core.seeds import seeded


@pytest.fixture
def step():
    @graphduel.shared
    def costly(graph, record, scale=1):
        costly.calls += 1
        clock.charge(100)
        record.sampled("degrees")
        return graph.degrees * scale + 0 * random.random()

    costly.calls = 0
    return costly


def path(n):
    return graphduel.Graph.from_edges([(i, i + 1) for i in range(n - 1)], n)


def test_a_step_is_cached_by_content_and_charged_to_every_caller(step):
    for graph in (path(3), path(3)):
        record, start = graphduel.Record(), clock.now()
        result = step(graph, record)
        assert list(result) == [1, 2, 1]
        assert 100 <= clock.now() - start < 150
        assert record.sampled_measures == ["degrees"]
        result[:] = 0
    assert step.calls == 1
    assert list(step(path(3), record, scale=2)) == [2, 4, 2]
    assert len(step(path(4), record)) == 4


def test_the_caller_draws_the_same_numbers_whether_or_not_the_step_ran(step):
    draws = []
    for _ in range(2):
        with seeded(0):
            step(path(3), graphduel.Record())
            draws.append(random.random())
    assert draws[0] == draws[1]


def test_a_record_keeps_arrays_only_for_its_sample():
    record = graphduel.Record(sample=np.array([0, 2]))
    record.embedding(np.arange(6).reshape(3, 2), epoch=5)
    assert record.embeddings[5].tolist() == [[0, 1], [4, 5]]
    unsampled = graphduel.Record()
    unsampled.embedding(np.zeros((3, 2)))
    assert not unsampled.embeddings
