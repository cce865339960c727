"""The known classes or quantities of each seed's nodes, as a loss and as a score to stop on."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.core.arrays import Array
from graphduel.tasks.scoring.supervised import class_weights, unweighted, validation_score


class Targets(ABC):
    """The known nodes of each seed, padded to one length with nodes that have no weight.

    Outputs are (seeds, width, nodes): PyTorch is many times slower along a short last axis.
    """

    def __init__(self, given: Array, weights: Array, metric: str, batch: SeedBatch) -> None:
        """`given` and `weights` are (seeds, nodes). An unknown node has the weight zero."""
        nodes = np.argsort(weights == 0, axis=1, kind="stable")[:, : np.count_nonzero(weights, axis=1).max()]
        weights = np.take_along_axis(weights, nodes, axis=1)
        self.metric, self.given = metric, np.take_along_axis(given, nodes, axis=1)
        self.nodes, self.is_known = batch.tensor(nodes[:, None]), batch.tensor(weights > 0)
        self.weights = batch.tensor(weights / weights.sum(axis=1, keepdims=True).clip(min=1e-30))

    def pick(self, outputs: Tensor) -> Tensor:
        return outputs.gather(2, self.nodes.expand(-1, outputs.shape[1], -1))

    def loss(self, picked: Tensor, among: Tensor | None = None) -> Tensor:
        """For each seed. `among` is a mask, (seeds, nodes), of the only nodes that count."""
        if among is None:
            return (self._errors(picked) * self.weights).sum(1)
        weights = self.weights * among.gather(1, self.nodes[:, 0])
        return (self._errors(picked) * weights).sum(1) / weights.sum(1).clamp(min=1e-30)

    def merit(self, outputs: Tensor) -> Tensor:
        """What chooses an epoch. The metric alone is too coarse on a few nodes, and the loss alone turns too early."""
        picked = self.pick(outputs.mT)
        return self.score(picked) - 0.1 * self.loss(picked)

    def among(self, nodes: Array) -> Self:
        """For the outputs of these nodes alone, in one seed. Those that are not known have no weight."""
        part, rows = copy(self), self.nodes.new_tensor(nodes)
        places = torch.searchsorted(rows, self.nodes).clamp(max=len(rows) - 1)
        weights = self.weights * (rows[places] == self.nodes)[:, 0]
        part.nodes, part.weights = places, weights / weights.sum().clamp(min=1e-30)
        return part

    def as_input(self, n_nodes: int, width: int) -> Tensor:
        """(seeds, nodes, width + 1): what is known of each node, and then a one. An unknown node has zeros."""
        rows = functional.pad(self._encoded(width), (0, 1), value=1) * self.is_known[:, :, None]
        return rows.new_zeros(len(rows), n_nodes, width + 1).scatter_(1, self.nodes.mT.expand_as(rows), rows)

    @abstractmethod
    def _errors(self, picked: Tensor) -> Tensor:
        """(seeds, known nodes)."""

    @abstractmethod
    def _encoded(self, width: int) -> Tensor:
        """(seeds, known nodes, width)."""

    @abstractmethod
    def answers(self, outputs: Array) -> list[Array]:
        """From (seeds, nodes, width) to what each seed's method returns."""

    def score(self, picked: Tensor) -> Tensor:
        """The metric for each seed. Higher is better."""
        each = zip(self.given, self._for_metric(picked.mT.cpu().numpy().astype(np.float64)), strict=True)
        return picked.new_tensor([validation_score(self.metric, given, answer) for given, answer in each])

    def _for_metric(self, outputs: Array) -> Array:
        return outputs[:, :, 0]


class Classes(Targets):
    def __init__(self, labels: Array, batch: SeedBatch, metric: str = "accuracy") -> None:
        self.class_weights = [class_weights(own, metric) for own in labels]
        weights = [
            np.append(of_class, 0)[own] for own, of_class in zip(labels, self.class_weights, strict=True)
        ]
        super().__init__(labels, np.array(weights), metric, batch)
        self.classes = batch.tensor(self.given.clip(min=0)[:, None])

    def _errors(self, picked: Tensor) -> Tensor:
        return -picked.log_softmax(1).gather(1, self.classes)[:, 0]

    def _encoded(self, width: int) -> Tensor:
        return functional.one_hot(self.classes[:, 0], width).float()

    def answers(self, outputs: Array) -> list[Array]:
        probabilities = self._for_metric(outputs.astype(np.float64))
        if self.metric == "accuracy":
            return list(probabilities)
        return list(map(unweighted, probabilities, self.class_weights))

    def score(self, picked: Tensor) -> Tensor:
        if self.metric != "accuracy":
            return super().score(picked)
        # On the device, since some methods check it at every epoch.
        is_right = (picked.max(1).indices == self.classes[:, 0]) & self.is_known
        return is_right.sum(1) / self.is_known.sum(1).clamp(min=1)

    def _for_metric(self, outputs: Array) -> Array:
        return softmax(outputs, axis=2)


class Quantities(Targets):
    """Standardised by the training values, so that their unit does not matter."""

    def __init__(self, values: Array, training: Array, batch: SeedBatch, metric: str = "r2") -> None:
        self.centres, spreads = (
            reduce(training, axis=1, keepdims=True) for reduce in (np.nanmean, np.nanstd)
        )
        self.spreads = np.where(spreads > 0, spreads, 1)
        super().__init__((values - self.centres) / self.spreads, np.isfinite(values) * 1.0, metric, batch)
        self.values = batch.tensor(np.nan_to_num(self.given))

    def _errors(self, picked: Tensor) -> Tensor:
        errors = picked[:, 0] - self.values
        return errors.abs() if self.metric == "mae" else errors.square()

    def _encoded(self, width: int) -> Tensor:
        return self.values[:, :, None]

    def answers(self, outputs: Array) -> list[Array]:
        return list(self.centres + self.spreads * outputs[:, :, 0])

    def score(self, picked: Tensor) -> Tensor:
        return super().score(picked) if self.metric == "spearman" else -self.loss(picked)


def targets_of(
    known: Array, validation: Array | None, k: int | None, metric: str, batch: SeedBatch
) -> tuple[Targets, Targets | None]:
    """For training and for validation: `k` classes or, without `k`, quantities."""

    def targets(given: Array) -> Targets:
        return Classes(given, batch, metric) if k else Quantities(given, known, batch, metric)

    return targets(known), None if validation is None else targets(validation)
