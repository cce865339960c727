import igraph
import numpy as np
import pandas as pd
import pytest
import torch

from graphduel.tasks.answers import BadAnswer, as_classes, as_groups, as_quantities, as_scorer, as_vectors


@pytest.mark.parametrize(
    "answer",
    [
        [5, 5, 9],
        ["a", "a", "b"],
        np.array([0.0, 0.0, 1.0]),
        torch.tensor([0, 0, 1]),
        pd.Series([0, 0, 1]),
        {2: "y", 0: "x", 1: "x"},
        [{0, 1}, {2}],
        [[1, 0], [2]],
        [np.array([0, 1]), np.array([2])],
        (group for group in [frozenset({0, 1}), frozenset({2})]),
        {7: {0, 1}, 8: {2}}.values(),
        igraph.VertexClustering(igraph.Graph(3), [0, 0, 1]),
    ],
)
def test_every_usual_form_of_a_partition(answer):
    assert list(as_groups(answer, 3)) == [0, 0, 1]


@pytest.mark.parametrize(
    ("check", "answer", "message"),
    [
        (as_groups, None, "returned None"),
        (as_groups, [0, 1], r"shape \(2,\)"),
        (as_groups, [0, np.nan, 1], "NaN"),
        (as_groups, [0, None, 1], "None or NaN"),
        (as_groups, [0.2, 0.7, 0.1], "fractions"),
        (as_groups, [{0, 1}], "leaves out node 2"),
        (as_groups, [{0, 1}, {1, 2}], "node 1 twice"),
        (as_groups, [{0, 1}, {2, 3}], "names 4 nodes"),
        (as_classes, np.eye(2), r"shape \(2, 2\)"),
        (as_classes, -np.eye(3), "softmax"),
        (as_quantities, [1, np.nan, 2], "NaN"),
        (as_quantities, np.eye(3), r"shape \(3, 3\)"),
        (as_classes, ["a", "b", "c"], "integers"),
        (as_vectors, np.zeros((2, 3)), r"shape \(3, d\)"),
        (as_vectors, [[1], [2, 3], [4]], "not an array"),
        (as_vectors, np.full((3, 1), np.inf), "infinite"),
        (as_scorer, [0.5], "function of pairs"),
    ],
)
def test_a_wrong_answer_is_explained(check, answer, message):
    with pytest.raises(BadAnswer, match=message):
        check(answer, 3)


def test_a_tensor_that_needs_a_gradient_is_an_embedding():
    assert as_vectors(torch.ones(3, 2, requires_grad=True) * 2, 3).tolist() == [[2, 2]] * 3


def test_a_scorer_cannot_change_the_pairs_or_return_nan():
    def meddling(pairs):
        pairs[:] = 0
        return [np.nan]

    pairs = np.array([[1, 2]])
    with pytest.raises(BadAnswer, match="NaN"):
        as_scorer(meddling, 3)(pairs)
    assert pairs.tolist() == [[1, 2]]
