"""Scores of pairs of rows. On the CPU, kernels read the rows in place: copying them out costs far more."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from graphduel.algorithms.ops.kernels.pairs import unchecked_row_dots
from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel

Gradients = tuple[Array, ...]
_kernel = kernel(fastmath={"reassoc", "contract", "nsz"})


def row_dots(left: Tensor, right: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """`left[first] · right[second]`, pair by pair."""
    if left.is_cuda:
        return (left.index_select(0, first) * right.index_select(0, second)).sum(1)
    return _RowDots.apply(left, right, first, second)


def row_perceptron(left: Tensor, right: Tensor, weights: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """`relu(left[first] + right[second]) · weights`, pair by pair."""
    if left.is_cuda:
        return (left.index_select(0, first) + right.index_select(0, second)).relu() @ weights
    return _RowPerceptron.apply(left, right, weights, first, second)


def _differentiable(
    forward_kernel: Callable[..., Array], backward_kernel: Callable[..., Gradients]
) -> type[torch.autograd.Function]:
    """An autograd function of some float tensors and then two index tensors."""

    class Function(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, *tensors: Tensor) -> Tensor:
            context.save_for_backward(*tensors)
            return torch.from_numpy(forward_kernel(*_arrays(*tensors)))

        @staticmethod
        def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
            gradients = backward_kernel(*_arrays(*context.saved_tensors, gradient))
            return *map(torch.from_numpy, gradients), None, None

    return Function


def _arrays(*tensors: Tensor) -> list[Array]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


@_kernel
def _dots_backward(left: Array, right: Array, first: Array, second: Array, slopes: Array) -> Gradients:
    by_left, by_right = np.zeros_like(left), np.zeros_like(right)
    for pair in range(len(first)):
        _add_scaled(by_left[first[pair]], slopes[pair], right[second[pair]])
        _add_scaled(by_right[second[pair]], slopes[pair], left[first[pair]])
    return by_left, by_right


@_kernel
def _add_scaled(total: Array, scale: float, row: Array) -> None:
    for i in range(len(row)):
        total[i] += scale * row[i]


@_kernel
def _perceptron(left: Array, right: Array, weights: Array, first: Array, second: Array) -> Array:
    scores = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        u, v = left[first[pair]], right[second[pair]]
        total = np.float32(0)
        for i in range(len(u)):
            total += max(u[i] + v[i], np.float32(0)) * weights[i]
        scores[pair] = total
    return scores


@_kernel
def _perceptron_backward(
    left: Array, right: Array, weights: Array, first: Array, second: Array, slopes: Array
) -> Gradients:
    by_left, by_right = np.zeros_like(left), np.zeros_like(right)
    for pair in range(len(first)):
        u, v, slope = left[first[pair]], right[second[pair]], slopes[pair]
        by_u, by_v = by_left[first[pair]], by_right[second[pair]]
        for i in range(len(u)):
            active = slope if u[i] + v[i] > 0 else np.float32(0)
            by_u[i] += active
            by_v[i] += active
    by_weights = np.zeros_like(weights)
    for node in range(len(left)):
        for i in range(len(weights)):
            by_weights[i] += by_left[node, i] * left[node, i] + by_right[node, i] * right[node, i]
    return by_left * weights, by_right * weights, by_weights


_RowDots = _differentiable(unchecked_row_dots, _dots_backward)
_RowPerceptron = _differentiable(_perceptron, _perceptron_backward)
