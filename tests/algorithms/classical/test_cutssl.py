import numpy as np

from graphduel.algorithms.classical.cutssl import cutssl
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


def test_a_path_is_cut_in_the_proportions_of_the_labels():
    path, labels = Graph.from_edges([(u, u + 1) for u in range(15)], 16), np.full(16, -1)
    labels[[0, 1, 2, 15]] = 0, 0, 0, 1
    assert cutssl(path, labels, 2, Record()).argmax(axis=1).tolist() == [0] * 12 + [1] * 4


def test_finds_blocks_from_few_labels(load, reveal):
    blocks, record = load("sbm:n=450,k=3,r=0.01,degree=8,balanced=true"), Record()
    assert (
        cutssl(blocks.graph, reveal(blocks.labels, 3), 3, record).argmax(axis=1) == blocks.labels
    ).mean() > 0.95
    assert not record.notes


def test_a_stage_that_diverges_is_dropped_and_noted(load, reveal):
    blocks, record = load("sbm:n=300,k=3,p=0.3,r=0.005,balanced=true"), Record()
    shown = reveal(blocks.labels, 5)
    answer = cutssl(blocks.graph, shown, 3, record, s=0.5)
    assert record.notes == ["The stage at s = 0.5 diverged, so the stage before it gave the answer."]
    assert answer.tolist() == cutssl(blocks.graph, shown, 3, Record(), steps=0).tolist()
    assert (answer.argmax(axis=1) == blocks.labels).mean() > 0.95
