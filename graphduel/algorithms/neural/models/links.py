"""Training on edges: an encoder gives each node a vector, and a decoder scores pairs from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.aggregation import aggregator, sample_neighbours
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.decoders import DECODERS, ContextScore
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.settings import (
    Convolution,
    LinkSettings,
    ReconstructionSettings,
    SampledLinkSettings,
)
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.algorithms.neural.models.user_encoder import encoder_for
from graphduel.algorithms.ops.edge_folds import periods
from graphduel.algorithms.ops.link_context import LinkContext
from graphduel.core.arrays import Array, Matrix, Scorer
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links
from graphduel.tasks.pair_space import PairSpace
from graphduel.tasks.scoring.metrics import ranks, validation_auc

MAX_POSITIVES = 30_000
PAIRS_AT_ONCE = 100_000
CHECK_EVERY = 10
WALK_STEPS = 3

_STOP_SCORES: dict[str, Callable[[Array, Array], float]] = {
    "auc": validation_auc,
    "mrr": lambda positive, negative: (1 / ranks(positive, negative)).mean(),
    "loss": lambda positive, negative: -np.logaddexp(0, np.concatenate([-positive, negative])).mean(),
}


@dataclass
class View:
    """What the network sees when it scores pairs."""

    links: Links
    neighbours: SparseMatrix
    context: LinkContext


@dataclass
class LinkEpoch:
    view: View
    positives: Array
    """The links that it must predict."""
    space: PairSpace


class LinkModel(nn.Module):
    def __init__(
        self,
        run: NetworkRun[ReconstructionSettings],
        graph: Graph,
        features: Matrix,
        convolution: Convolution,
        decoder: str,
        links: Links | None = None,
    ) -> None:
        super().__init__()
        if not graph.n_edges:
            raise Skip("it learns from edges, and the graph has none")
        self.run, self.graph, self.convolution, self.links = run, graph, convolution, links or Links(graph)
        self.settings = settings = run.settings
        self.batch = SeedBatch(run.seeds, run.device)
        self.rng = self.batch.streams[0]
        self.whole = self._view(self.links)
        self.encoder = encoder_for(run, features, convolution, settings.hidden, self.batch)
        self.decoder = DECODERS[decoder](settings.hidden, self.batch)
        self.context = (
            ContextScore(self.whole.context(graph.edges()), self.batch) if self.whole.context else None
        )
        self.periods = (
            [self._period(*each) for each in periods(self.links)] if self.links.predicts_future else []
        )
        if self.links.predicts_future and not self.periods:
            raise Skip("needs an earlier and a later period of links to learn from")

    def fit(self, validation: tuple[Array, Array] | None) -> "LinkModel":
        """Binary cross-entropy on some edges and as many fresh non-edges in each epoch."""
        stopping, epochs = self._stopping(validation), self.epochs()

        def objective() -> tuple[Tensor, Tensor]:
            epoch = next(epochs)
            pairs = np.concatenate([epoch.positives, self.negatives(epoch.positives, epoch.space)])
            z = self.encoder(epoch.view.neighbours)
            scores = self._with_context(self.decoder(z, pairs, epoch.view.links.graph), epoch.view, pairs)
            is_positive = torch.arange(len(pairs), device=scores.device) < len(epoch.positives)
            # A tiny graph may have no pair to ask for, and the mean of none is undefined.
            total = functional.binary_cross_entropy_with_logits(scores, is_positive.float(), reduction="sum")
            return total[None] / max(len(pairs), 1), z

        train(self, objective, self.batch, self.run, stopping)
        return self

    def embed(self) -> Array:
        return infer(self.encoder, self.whole.neighbours)[0].cpu().numpy()

    def scorer(self, view: View | None = None) -> Scorer:
        seen = view or self.whole
        z = infer(self.encoder, seen.neighbours)
        decode = self.decoder if self.links.is_ordered else self.decoder.symmetric_scores

        @torch.no_grad()
        def score(pairs: Array) -> Array:
            chunks = np.split(pairs, range(PAIRS_AT_ONCE, len(pairs), PAIRS_AT_ONCE))
            scores = [self._with_context(decode(z, chunk, seen.links.graph), seen, chunk) for chunk in chunks]
            return torch.cat(scores).cpu().numpy()

        return score

    def _with_context(self, scores: Tensor, view: View, pairs: Array) -> Tensor:
        return self.context(scores, view.context(pairs)) if self.context and len(pairs) else scores

    def _stopping(self, validation: tuple[Array, Array] | None) -> Stopping | None:
        view = None
        if validation is None and self.periods[1:]:
            # The latest period stands in for validation links, and is then not learned from.
            last, *self.periods = self.periods
            view, validation = last.view, (last.positives, last.space.sample(len(last.positives), self.rng))
        if validation is None or not all(map(len, validation)) or not isinstance(self.settings, LinkSettings):
            return None
        measure = _STOP_SCORES[self.settings.stop]
        return Stopping(score=lambda _: [measure(*map(self.scorer(view), validation))], every=CHECK_EVERY)

    def _view(self, links: Links, sampled: int = 0) -> View:
        adjacency = links.graph.adjacency
        adjacency = sample_neighbours(adjacency, sampled, self.rng) if sampled else adjacency
        return View(links, aggregator(self.convolution, adjacency, self.batch), LinkContext(links))

    def _period(self, earlier: Links, new: Array) -> LinkEpoch:
        return LinkEpoch(self._view(earlier), new, self.links.non_links(earlier.among))

    def epochs(self) -> Iterator[LinkEpoch]:
        """A test link is absent from the graph, so the links to predict are taken out of it too.

        As in the test, a link is not asked for if that leaves one of its ends with none. In time, each epoch sees the
        graph as it once was, and predicts the links that followed.
        """
        for period in cycle(self.periods):
            yield replace(
                period, positives=self._oriented(self.rng.permutation(period.positives)[:MAX_POSITIVES])
            )
        yield from self._epochs_within(replace(self.links, events=None), self.whole)

    def _epochs_within(self, links: Links, view: View) -> Iterator[LinkEpoch]:
        edges, weights = links.graph.edges(), links.graph.weights()
        hidden = int(np.ceil(self.settings.hide * len(edges)))
        sampled = self.settings.neighbours if isinstance(self.settings, SampledLinkSettings) else 0
        seen, everywhere = links, links.non_links(links.among)
        while True:
            targets = self.rng.choice(len(edges), hidden or len(edges), replace=False)
            if hidden:
                kept = np.ones(len(edges), dtype=bool)
                kept[targets] = False
                seen = links.within(
                    Graph.from_edges(edges.compress(kept, axis=0), links.graph.n_nodes, weights[kept])
                )
            view = self._view(seen, sampled) if hidden or sampled else view
            space = replace(everywhere, among=np.resize(seen.among, len(everywhere.among)))
            for chosen in np.array_split(targets, np.ceil(len(targets) / MAX_POSITIVES)):
                yield LinkEpoch(
                    view, seen.scorable(self._oriented(links.directions(edges.take(chosen, axis=0)))), space
                )

    def _oriented(self, positives: Array) -> Array:
        if not self.links.is_ordered:
            positives[::2] = positives[::2, ::-1]  # the order is random, and so is now the orientation
        return positives

    def negatives(self, positives: Array, space: PairSpace) -> Array:
        if not len(positives):
            return positives
        if self.links.n_first:
            pairs = np.column_stack(
                [self.rng.choice(space.ends(column), len(positives)) for column in (0, 1)]
            )
        else:
            pairs = self.rng.choice(space.ends(0), size=positives.shape)
        anchored = int(len(pairs) * self.decoder.anchored_share)
        pairs[:anchored, 0] = positives[:anchored, 0]
        if self.links.is_ordered:  # as in the test, half of them keep the target instead
            pairs[anchored // 2 : anchored, 0] = pairs[anchored : 2 * anchored - anchored // 2, 0]
            pairs[anchored // 2 : anchored, 1] = positives[anchored // 2 : anchored, 1]
        nearby = int(len(pairs) * self.decoder.nearby_share)
        pairs[:nearby, 1] = self._walk(pairs[:nearby, 0])
        return pairs.compress(space.is_free(pairs), axis=0)

    def _walk(self, nodes: Array) -> Array:
        rows = self.graph.adjacency
        for _ in range(WALK_STEPS):
            nodes = rows.indices[self.rng.integers(rows.indptr[nodes], rows.indptr[nodes + 1])]
        return nodes
