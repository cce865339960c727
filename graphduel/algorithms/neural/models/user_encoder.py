"""A module that maps `(x, edge_index)` to a row for each node, in the place of our own encoder."""

import numpy as np
import torch
from torch import Tensor, nn

from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Encoder, feature_matrix, word_dropout
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import Convolution, EncoderSettings, TrainingSettings
from graphduel.core.arrays import Matrix
from graphduel.tasks.answers import BadAnswer

MAX_DENSE_CELLS, ALWAYS_DENSE_COLUMNS = 2**24, 256
LEAST_DENSITY = 0.005
LEARNED_CHANNELS = 64


def encoder_for(
    run: NetworkRun[EncoderSettings],
    features: Matrix,
    convolution: Convolution | None,
    width: int,
    batch: SeedBatch,
) -> "Encoder | UserEncoder":
    if run.module:
        return UserEncoder(run, features, width, batch)
    return Encoder(features, convolution, width, run.settings, batch)


class UserModule(nn.Module):
    """Builds the module for inputs like `x`, and checks what it gives."""

    def __init__(self, run: NetworkRun[TrainingSettings], x: Tensor, width: int) -> None:
        super().__init__()
        assert run.module
        torch.manual_seed(run.seeds[0])
        self.shape, self.module = (len(x), width), run.module(x.shape[1], width)
        if not isinstance(self.module, nn.Module):
            raise BadAnswer(f"A network must return a torch.nn.Module, not {type(self.module).__name__}.")
        self.module.to(x.device)
        if any(map(nn.parameter.is_lazy, self.module.parameters())):
            self.module(x, torch.arange(len(x), device=x.device).repeat(2, 1))
        if not any(weight.requires_grad for weight in self.module.parameters()):
            raise BadAnswer("The network has no parameter to train.")

    def forward(self, x: Tensor, neighbours: SparseMatrix) -> Tensor:
        rows = self.module(x, neighbours.pattern.edge_index)
        if not isinstance(rows, Tensor) or rows.shape != self.shape:
            found = f"the shape {tuple(rows.shape)}" if isinstance(rows, Tensor) else type(rows).__name__
            raise BadAnswer(
                f"The network must give out_channels numbers for each node, {self.shape}, not {found}."
            )
        return rows


class UserEncoder(nn.Module):
    """`x` is dense. Sparse rows that would be too large or nearly empty first pass through a learned linear map."""

    def __init__(
        self, run: NetworkRun[EncoderSettings], features: Matrix, width: int, batch: SeedBatch
    ) -> None:
        super().__init__()
        self.features = feature_matrix(features, batch)
        self.drop_inputs(word_dropout(features, run.settings.dropout, batch))
        self.projection = (
            batch.xavier(features.shape[1], LEARNED_CHANNELS) if _needs_projection(features) else None
        )
        self.module = UserModule(run, self._inputs(), width)

    def drop_inputs(self, dropout: Dropout) -> None:
        self.dropout = dropout

    def forward(self, neighbours: SparseMatrix) -> Tensor:
        return self.module(self._inputs(), neighbours)[None]

    def _inputs(self) -> Tensor:
        x = self.dropout(self.features)
        if self.projection is not None:
            return (x @ self.projection)[0]
        if isinstance(x, Tensor):
            return x[0].clone()  # a module may write to its input
        return x.values.new_zeros(x.shape[1:]).index_put_((x.pattern.rows, x.pattern.columns), x.values[0])


def _needs_projection(features: Matrix) -> bool:
    n_nodes, channels = features.shape
    if isinstance(features, np.ndarray) or channels <= ALWAYS_DENSE_COLUMNS:
        return False
    return n_nodes * channels > min(MAX_DENSE_CELLS, features.nnz / LEAST_DENSITY)
