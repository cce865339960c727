"""A batch of seeds that train side by side. Every tensor of a network has the seed as its first axis."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from graphduel.core.arrays import Array
from graphduel.core.seeds import stream

MASK_POSITIONS = 2**14
MASK_STRIDE = 1009  # odd, so that every position is used before one repeats


class SeedBatch:
    """Each seed draws from a stream of its own, so its run depends on neither the others nor the device."""

    def __init__(self, seeds: Sequence[int], device: str) -> None:
        self.streams = [stream(seed, "network") for seed in seeds]
        self.device = torch.device(device)
        self.mask_position = torch.zeros((), dtype=torch.int64, device=self.device)

    def __len__(self) -> int:
        return len(self.streams)

    def tensor(self, array: Array) -> Tensor:
        """A copy on the device, with floats in single precision."""
        dtype = np.float32 if array.dtype.kind == "f" else None
        return torch.from_numpy(np.array(array, dtype=dtype, order="C")).to(self.device)

    def draw(self, sample: Callable[[np.random.Generator], Array]) -> Tensor:
        return self.tensor(np.stack([sample(rng) for rng in self.streams]))

    def xavier(self, *shape: int) -> nn.Parameter:
        bound = math.sqrt(6 / sum(shape[-2:]))
        return nn.Parameter(self.draw(lambda rng: rng.random(shape, dtype=np.float32) * 2 - 1) * bound)

    def constant(self, value: float, *shape: int) -> nn.Parameter:
        return nn.Parameter(torch.full((len(self), *shape), float(value), device=self.device))

    def start_epoch(self, epoch: int) -> None:
        self.mask_position.fill_(epoch * MASK_STRIDE % MASK_POSITIONS)


class Dropout(nn.Module):
    """Dropout whose mask is a window that moves, each epoch, along random numbers drawn once.

    An entry still meets an independent draw in every epoch. But drawing would cost more than the layer
    itself, and a CUDA graph could not replay a generator for each seed.
    """

    def __init__(self, rate: float, batch: SeedBatch, spared: Array | None = None) -> None:
        """`spared` is a mask of a sparse matrix's stored values that are never dropped."""
        super().__init__()
        self.spared = None if spared is None else batch.tensor(spared)
        self.rate = rate
        self.batch = batch
        self.masks: Tensor | None = None

    def forward(self, x: Any) -> Any:
        """A sparse matrix loses some of its stored values, and stays sparse."""
        if not self.training or not self.rate:
            return x
        if isinstance(x, Tensor):
            return x * self._mask(x.numel() // len(self.batch)).view(x.shape)
        thinned = x.values * self._mask(x.values.shape[1])
        return x.with_values(thinned if self.spared is None else x.values.where(self.spared, thinned))

    def _mask(self, size: int) -> Tensor:
        if self.masks is None or self.masks.shape[1] < size + MASK_POSITIONS:
            kept = self.batch.draw(lambda rng: rng.random(size + MASK_POSITIONS, np.float32) >= self.rate)
            self.masks = kept / (1 - self.rate)
        position = self.batch.mask_position
        if position.is_cuda:  # reading the position would wait for the device, which a CUDA graph forbids
            return self.masks.index_select(1, position + torch.arange(size, device=position.device))
        return self.masks.narrow(1, int(position), size)
