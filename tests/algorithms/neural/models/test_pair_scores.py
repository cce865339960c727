import torch
from torch.testing import assert_close

from graphduel.algorithms.neural.models.pair_scores import row_dots, row_perceptron


def same_with_gradients(ours, expected, inputs):
    assert_close(ours, expected)
    slopes = torch.randn_like(expected)
    assert_close(torch.autograd.grad(ours, inputs, slopes), torch.autograd.grad(expected, inputs, slopes))


def test_dots_of_a_matrix_with_itself_equal_indexing():
    torch.manual_seed(0)
    z = torch.randn(6, 19, requires_grad=True)
    first, second = torch.randint(6, (2, 40))
    same_with_gradients(row_dots(z, z, first, second), (z[first] * z[second]).sum(1), [z])


def test_perceptron_equals_indexing():
    torch.manual_seed(0)
    left, right, weights = inputs = [
        torch.randn(shape, requires_grad=True) for shape in [(6, 19), (6, 19), 19]
    ]
    first, second = torch.randint(6, (2, 40))
    expected = (left[first] + right[second]).relu() @ weights
    same_with_gradients(row_perceptron(*inputs, first, second), expected, inputs)
