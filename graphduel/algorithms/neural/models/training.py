"""The training loop of every neural method."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.optim.adam import adam
from torch.optim.adamw import adamw

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import TrainingSettings
from graphduel.core.arrays import Array

CUDA_WARM_UP_STEPS = 3
WARM_UP = 0.1

T = TypeVar("T")
Objective = Callable[[], tuple[Tensor, Tensor]]
"""One forward pass. It gives each seed's loss, and the network's output."""
Schedule = Callable[[float], float]
"""From the share of the epochs that has passed to a share of the learning rate."""


def cosine(progress: float) -> float:
    return (1 + math.cos(math.pi * progress)) / 2


def one_cycle(progress: float) -> float:
    """A short rise, and then a cosine."""
    if progress < WARM_UP:
        return 0.05 + 0.95 * progress / WARM_UP
    return cosine((progress - WARM_UP) / (1 - WARM_UP))


@dataclass(frozen=True, kw_only=True)
class Stopping:
    """When a seed stops, and which of its weights it keeps."""

    score: Callable[[Tensor], ArrayLike | Tensor] | None = None
    """From the network's output to a number for each seed, which should rise. None watches the loss."""
    every: int = 1
    tolerance: float = 0.0
    """A smaller gain does not count."""
    ceiling: float = np.inf
    """A score that cannot be beaten."""
    start: int = 0
    """Patience does not run before this epoch."""
    keep: Literal["best", "last"] = "best"


def train(
    network: nn.Module,
    objective: Objective,
    batch: SeedBatch,
    run: NetworkRun[TrainingSettings],
    stopping: Stopping | None,
    *,
    replay: bool = False,
    schedule: Schedule | None = None,
    decoupled: bool = False,
    watch: Callable[[int, Tensor], None] | None = None,
) -> None:
    """Minimise the objective with Adam, and leave the network with each seed's chosen weights.

    Seeds share no weight, so the sum of their losses trains each as if it were alone. Without `stopping`,
    all epochs run. `replay` promises that the objective only ever launches the same kernels on the same
    tensors. A `decoupled` weight decay is kept out of the gradient, as in AdamW.
    `watch` sees the output of each epoch until the first seed stops.
    """
    weights, settings = [weight for weight in network.parameters() if weight.requires_grad], run.settings
    update = _adam(weights, settings, decoupled)
    rule = stopping or Stopping(keep="last", every=settings.epochs + 1)
    progress = _EarlyStopping([*weights, *network.buffers()], len(batch), settings, rule)

    def differentiate() -> tuple[Tensor, Tensor, list[Tensor]]:
        losses, output = objective()
        gradients = torch.autograd.grad(losses.sum(), weights, materialize_grads=True)
        return losses.detach(), output.detach(), [gradient.contiguous() for gradient in gradients]

    step = _as_cuda_graph(differentiate) if replay and batch.device.type == "cuda" else differentiate
    with _denormals_flushed():
        for epoch in range(settings.epochs + 1):
            batch.start_epoch(epoch)
            losses, output, gradients = step()
            if watch and progress.running[0]:
                watch(epoch, output)
            if progress.ends_at(epoch, losses, output):
                break
            update(gradients, schedule(epoch / settings.epochs) if schedule else 1)
    progress.restore()
    run.record.value("epochs", progress.last_epoch[0])


@torch.no_grad()
def infer(network: nn.Module, *inputs: object) -> Tensor:
    """The output without dropout."""
    output = network.eval()(*inputs)
    network.train()
    return output


class _EarlyStopping:
    """A seed that has stopped goes on being computed with the others, but its weights were put aside."""

    def __init__(
        self, weights: list[Tensor], seeds: int, settings: TrainingSettings, stopping: Stopping
    ) -> None:
        self.weights = [weight.detach() for weight in weights]
        self.kept = [weight.clone() for weight in self.weights]
        self.settings, self.stopping = settings, stopping
        self.running = np.ones(seeds, dtype=bool)
        self.best = np.full(seeds, -np.inf)
        self.last_gain = np.zeros(seeds, dtype=np.int64)
        self.last_epoch = np.zeros(seeds, dtype=np.int64)

    def ends_at(self, epoch: int, losses: Tensor, output: Tensor) -> bool:
        rule, is_last = self.stopping, epoch == self.settings.epochs
        if epoch % rule.every and not is_last:
            return False
        scores = torch.as_tensor(rule.score(output) if rule.score else -losses).cpu().numpy()
        gained = self.running & (scores > self.best + rule.tolerance)
        self.best = np.where(gained, scores, self.best)
        self.last_gain[gained] = max(epoch, rule.start)
        out_of_patience = epoch - self.last_gain >= self.settings.patience
        stopped = self.running & (is_last | out_of_patience | (self.best >= rule.ceiling))
        self._keep(gained if rule.keep == "best" else stopped)
        self.last_epoch[stopped] = epoch
        self.running &= ~stopped
        return not self.running.any()

    def restore(self) -> None:
        for weight, kept in zip(self.weights, self.kept, strict=True):
            weight.copy_(kept)

    def _keep(self, seeds: Array) -> None:
        if not seeds.any():
            return
        chosen = ... if seeds.all() else torch.from_numpy(np.flatnonzero(seeds)).to(self.kept[0].device)
        for weight, kept in zip(self.weights, self.kept, strict=True):
            kept[chosen] = weight[chosen]


def _adam(
    weights: list[nn.Parameter], settings: TrainingSettings, decoupled: bool
) -> Callable[[list[Tensor], float], None]:
    """Fused Adam as a function: on a small graph, the wrapper of `torch.optim.Adam` outweighs its step."""
    values = [weight.detach() for weight in weights]
    means = [torch.zeros_like(value) for value in values]
    squares = [torch.zeros_like(value) for value in values]
    steps = [value.new_zeros(()) for value in values]
    options: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
    options |= {"weight_decay": settings.weight_decay, "fused": True}
    step: Callable[..., None] = adamw if decoupled else adam
    return lambda gradients, share: step(
        values, gradients, means, squares, [], steps, lr=share * settings.lr, **options
    )


def _as_cuda_graph(step: Callable[[], T]) -> Callable[[], T]:
    """Record a step's kernels once. Each call launches them again, and so refills the same results."""
    # Whatever is built on first use must exist before recording, and PyTorch wants that on a side stream.
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(CUDA_WARM_UP_STEPS):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = step()

    def replay() -> T:
        graph.replay()
        return results

    return replay


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Weight decay drives unused weights towards zero, where a CPU's arithmetic is many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
