"""Training on edges: an encoder gives each node a vector, and a decoder scores pairs from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.aggregation import aggregator, sample_neighbours
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.decoders import DECODERS
from graphduel.algorithms.neural.models.encoder import Encoder
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import (
    Convolution,
    LinkSettings,
    ReconstructionSettings,
    SampledLinkSettings,
)
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array, Matrix, Scorer
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import is_edge, scorable_nodes
from graphduel.tasks.scoring.metrics import auc, ranks

MAX_POSITIVES = 30_000
PAIRS_AT_ONCE = 100_000
CHECK_EVERY = 10
WALK_STEPS = 3

_STOP_SCORES: dict[str, Callable[[Array, Array], float]] = {
    "auc": auc,
    "mrr": lambda positive, negative: (1 / ranks(positive, negative)).mean(),
    "loss": lambda positive, negative: -np.logaddexp(0, np.concatenate([-positive, negative])).mean(),
}


@dataclass
class LinkEpoch:
    """What one epoch sees, and the edges that it must predict."""

    graph: Graph
    neighbours: SparseMatrix
    positives: Array
    among: Array
    """A mask of the nodes that a pair may have as ends."""


class LinkModel(nn.Module):
    def __init__(
        self,
        run: NetworkRun[ReconstructionSettings],
        graph: Graph,
        features: Matrix,
        convolution: Convolution,
        decoder: str,
        unseen: bool = False,
    ) -> None:
        super().__init__()
        if not graph.n_edges:
            raise Skip("it learns from edges, and the graph has none")
        self.run, self.graph, self.convolution, self.unseen = run, graph, convolution, unseen
        self.settings = settings = run.settings
        self.batch = SeedBatch(run.seeds, run.device)
        self.rng = self.batch.streams[0]
        self.neighbours = aggregator(convolution, graph.adjacency, self.batch)
        self.encoder = Encoder(features, convolution, settings.hidden, settings, self.batch)
        self.decoder = DECODERS[decoder](settings.hidden, self.batch)

    def fit(self, validation: tuple[Array, Array] | None) -> "LinkModel":
        """Binary cross-entropy on some edges and as many fresh non-edges in each epoch."""
        epochs = self.epochs()

        def objective() -> tuple[Tensor, Tensor]:
            epoch = next(epochs)
            pairs = np.concatenate([epoch.positives, self.negatives(epoch.positives, epoch.among)])
            z = self.encoder(epoch.neighbours)
            scores = self.decoder(z, pairs, epoch.graph)
            is_positive = torch.arange(len(pairs), device=scores.device) < len(epoch.positives)
            # A tiny graph may have no pair to ask for, and the mean of none is undefined.
            total = functional.binary_cross_entropy_with_logits(scores, is_positive.float(), reduction="sum")
            return total[None] / max(len(pairs), 1), z

        train(self, objective, self.batch, self.run, self._stopping(validation))
        return self

    def embed(self) -> Array:
        return infer(self.encoder, self.neighbours)[0].cpu().numpy()

    def scorer(self) -> Scorer:
        z = infer(self.encoder, self.neighbours)

        @torch.no_grad()
        def score(pairs: Array) -> Array:
            chunks = np.split(pairs, range(PAIRS_AT_ONCE, len(pairs), PAIRS_AT_ONCE))
            return (
                torch.cat([self.decoder.symmetric_scores(z, chunk, self.graph) for chunk in chunks])
                .cpu()
                .numpy()
            )

        return score

    def _stopping(self, validation: tuple[Array, Array] | None) -> Stopping | None:
        if validation is None or not all(map(len, validation)) or not isinstance(self.settings, LinkSettings):
            return None
        measure = _STOP_SCORES[self.settings.stop]
        return Stopping(score=lambda _: [measure(*map(self.scorer(), validation))], every=CHECK_EVERY)

    def epochs(self) -> Iterator[LinkEpoch]:
        """A test edge is absent from the graph, so the edges to predict are taken out of it too.

        As in the test, an edge is not asked for if that leaves one of its ends with none.
        """
        edges, weights = self.graph.edges(), self.graph.weights()
        hidden = int(np.ceil(self.settings.hide * len(edges)))
        sampled = self.settings.neighbours if isinstance(self.settings, SampledLinkSettings) else 0
        seen, neighbours = self.graph, self.neighbours
        while True:
            targets = self.rng.choice(len(edges), hidden or len(edges), replace=False)
            if hidden:
                kept = np.ones(len(edges), dtype=bool)
                kept[targets] = False
                seen = Graph.from_edges(edges.compress(kept, axis=0), self.graph.n_nodes, weights[kept])
            if hidden or sampled:
                adjacency = (
                    sample_neighbours(seen.adjacency, sampled, self.rng) if sampled else seen.adjacency
                )
                neighbours = aggregator(self.convolution, adjacency, self.batch)
            among = scorable_nodes(seen, self.unseen)
            for chosen in np.array_split(targets, np.ceil(len(targets) / MAX_POSITIVES)):
                positives = edges.take(chosen, axis=0)
                positives[::2] = positives[::2, ::-1]  # the order is random, and so is now the orientation
                yield LinkEpoch(
                    seen, neighbours, positives.compress(_within(among, positives), axis=0), among
                )

    def negatives(self, positives: Array, among: Array) -> Array:
        pairs = self.rng.choice(np.flatnonzero(among), size=positives.shape)
        anchored = int(len(pairs) * self.decoder.anchored_share)
        pairs[:anchored, 0] = positives[:anchored, 0]
        nearby = int(len(pairs) * self.decoder.nearby_share)
        pairs[:nearby, 1] = self._walk(pairs[:nearby, 0])
        is_free = (pairs[:, 0] != pairs[:, 1]) & ~is_edge(self.graph, pairs)
        return pairs.compress(is_free & _within(among, pairs), axis=0)

    def _walk(self, nodes: Array) -> Array:
        rows = self.graph.adjacency
        for _ in range(WALK_STEPS):
            nodes = rows.indices[self.rng.integers(rows.indptr[nodes], rows.indptr[nodes + 1])]
        return nodes


def _within(among: Array, pairs: Array) -> Array:
    return among[pairs[:, 0]] & among[pairs[:, 1]]
