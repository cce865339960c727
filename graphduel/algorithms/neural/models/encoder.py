"""The stack of layers that turns node features into vectors: a GCN, GraphSAGE, GAT or perceptron."""

from itertools import pairwise

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.aggregation import Attention
from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import (
    AttentionSettings,
    Convolution,
    EncoderSettings,
    ReconstructionSettings,
)
from graphduel.algorithms.ops.scaling import signed_columns
from graphduel.core.arrays import Matrix


def feature_matrix(features: Matrix, batch: SeedBatch) -> Tensor | SparseMatrix:
    if isinstance(features, np.ndarray):
        return batch.tensor(features).expand(len(batch), -1, -1)
    return SparseMatrix.of(features, batch)


def word_dropout(features: Matrix, rate: float, batch: SeedBatch) -> Dropout:
    """A bag of words survives the loss of some words, but quantities may be few and all needed."""
    if isinstance(features, np.ndarray):
        return Dropout(0, batch)
    is_quantity = signed_columns(features)
    return Dropout(rate, batch, spared=is_quantity[features.indices] if is_quantity.any() else None)


class Encoder(nn.Module):
    """From the graph's aggregator, or from none without a convolution, to (seeds, nodes, width)."""

    def __init__(
        self,
        features: Matrix,
        convolution: Convolution | None,
        width: int,
        settings: EncoderSettings,
        batch: SeedBatch,
    ) -> None:
        super().__init__()
        self.features = feature_matrix(features, batch)
        heads = settings.heads if isinstance(settings, AttentionSettings) else 1
        widths = [features.shape[1], *[settings.hidden // heads * heads] * (settings.layers - 1), width]
        self.layers = nn.ModuleList(
            Layer(inputs, outputs, convolution, depth == settings.layers, settings, batch)
            for depth, (inputs, outputs) in enumerate(pairwise(widths), start=1)
        )
        self.drop_inputs(word_dropout(features, settings.dropout, batch))

    def drop_inputs(self, dropout: Dropout) -> None:
        self.layers[0].dropout = dropout

    def forward(self, neighbours: SparseMatrix | None = None) -> Tensor:
        x = self.features
        for layer in self.layers:
            x = layer(x, neighbours)
        assert isinstance(x, Tensor)
        return x


class Layer(nn.Module):
    """`relu(norm(aggregate(x W) + b))`, and only the inside of that in the last layer.

    The weights come before the aggregation: features stay sparse, and what travels along the edges is narrow.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        convolution: Convolution | None,
        is_last: bool,
        settings: EncoderSettings,
        batch: SeedBatch,
    ) -> None:
        super().__init__()
        self.is_last = is_last
        self.hops = settings.hops if isinstance(settings, ReconstructionSettings) else 1
        self.dropout = Dropout(settings.dropout, batch)
        self.attention = None
        width = outputs
        if isinstance(
            settings, AttentionSettings
        ):  # the last layer averages its heads, and the others join them
            width = outputs * settings.heads if is_last else outputs
            self.attention = Attention(settings.heads, width // settings.heads, settings.dropout, batch)
        self.weight = batch.xavier(inputs, width)
        self.bias = batch.constant(0, 1, outputs)
        self.own_weight = batch.xavier(inputs, outputs) if convolution == "sage" else None
        self.skip_weight = batch.xavier(inputs, outputs) if settings.residual else None
        self.norm = None if is_last or settings.norm == "none" else Norm(settings.norm, outputs, batch)

    def forward(self, x: Tensor | SparseMatrix, neighbours: SparseMatrix | None) -> Tensor:
        x = self.dropout(x)
        h = x @ self.weight
        if self.attention is not None:
            heads = self.attention(h, neighbours)
            h = heads.mean(2) if self.is_last else heads.flatten(2)
        elif neighbours is not None:
            own, h = h, neighbours @ h
            for _ in range(self.hops - 1):
                h = neighbours @ (own + h)
        h = h + self.bias
        if self.own_weight is not None:
            h += x @ self.own_weight
        if self.norm is not None:
            h = self.norm(h)
        if not self.is_last:
            h = h.relu() if self.norm else h.relu_()  # in place on a view, its gradient would be copied twice
        return h if self.skip_weight is None else h + x @ self.skip_weight


class Norm(nn.Module):
    """Standardises each node (`layer`) or each unit over all nodes (`batch`), then scales and shifts."""

    def __init__(self, kind: str, width: int, batch: SeedBatch) -> None:
        super().__init__()
        self.kind = kind
        self.scale = batch.constant(1, 1, width)
        self.shift = batch.constant(0, 1, width)

    def forward(self, h: Tensor) -> Tensor:
        if self.kind == "layer":
            return functional.layer_norm(h, h.shape[-1:]) * self.scale + self.shift
        # Side by side, the seeds' units are the channels of one call.
        units = h.transpose(0, 1).flatten(1)
        units = functional.batch_norm(units, None, None, self.scale.flatten(), self.shift.flatten(), True)
        return units.view(len(units), len(h), -1).transpose(0, 1)
