"""Training on users' items, by a softmax over a sample of the items.

LightGCN was published with a pairwise loss, which needs hundreds of thousands of steps. Each step spreads the vectors
over the whole graph, so this loss, which learns far more from a step, is what makes it affordable on a CPU.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from torch import Tensor, nn

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.pair_scores import row_dots
from graphduel.algorithms.neural.models.settings import RecommenderSettings
from graphduel.algorithms.neural.models.training import Stopping, cosine, infer, train
from graphduel.algorithms.neural.models.user_encoder import UserModule
from graphduel.algorithms.ops.propagation import normalised_adjacency
from graphduel.core.arrays import Array, Recommender
from graphduel.datasets.graph import Graph
from graphduel.tasks.scoring.top_items import validation_ndcg

CHECK_EVERY = 20
START_SPREAD = 0.1
USER_POWER = 0.5
"""An item weighs less by this power of its user's number of items, since the metrics count each user once."""


class LightGCN(nn.Module):
    """The mean of `Âˡ E`, for l from 0 to the number of layers. A user's module takes the place of that mean."""

    def __init__(self, graph: Graph, run: NetworkRun[RecommenderSettings], batch: SeedBatch) -> None:
        super().__init__()
        settings = run.settings
        self.layers = settings.layers
        self.neighbours = SparseMatrix.of(normalised_adjacency(graph.unweighted()), batch, symmetric=True)
        shape = graph.n_nodes, settings.hidden
        self.vectors = nn.Parameter(
            batch.draw(lambda rng: START_SPREAD * rng.standard_normal(shape, np.float32))
        )
        self.module = UserModule(run, self.vectors[0], settings.hidden) if run.module else None

    def forward(self) -> Tensor:
        if self.module:
            return self.module(self.vectors[0], self.neighbours)
        total: Tensor = self.vectors
        for _ in range(self.layers):
            total = self.vectors + self.neighbours @ total
        return total[0] / (self.layers + 1)


def fit_ranking(
    run: NetworkRun[RecommenderSettings],
    graph: Graph,
    interactions: sparse.csr_array,
    validation: sparse.csr_array | None,
) -> Recommender:
    settings, batch = run.settings, SeedBatch(run.seeds, run.device)
    network, rng, n_users = LightGCN(graph, run, batch), batch.streams[0], interactions.shape[0]
    active = np.flatnonzero(graph.degrees)
    user_batches = _batches(active[active < n_users], settings.users, rng)
    item_batches = _batches(active[active >= n_users], settings.negatives, rng)

    def objective() -> tuple[Tensor, Tensor]:
        z, users, negatives = network(), next(user_batches), next(item_batches)
        own = interactions[users]
        counts = np.diff(own.indptr)
        of_users = z.index_select(0, batch.tensor(users))
        rivals = (of_users @ z.index_select(0, batch.tensor(negatives)).T).logsumexp(1)
        rows = batch.tensor(np.arange(len(users)).repeat(counts))
        scores = row_dots(of_users, z, rows, batch.tensor(own.indices.astype(np.int64) + n_users))
        weights = batch.tensor((counts**-USER_POWER).repeat(counts))
        return ((rivals.index_select(0, rows) - scores) @ weights / weights.sum())[None], z

    def recommender() -> Recommender:
        z = infer(network)
        return lambda users: (z[batch.tensor(users)] @ z[n_users:].T).cpu().numpy()

    stopping = None
    if validation is not None:
        stopping = Stopping(
            score=lambda _: [validation_ndcg(interactions, validation, recommender())],
            every=CHECK_EVERY,
            tolerance=1e-4,
        )
    # The loss is a mean over the edges, so a prior of one strength counts for less as they grow.
    decay = settings.weight_decay + settings.penalty / graph.n_edges
    train(
        network,
        objective,
        batch,
        replace(run, settings=replace(settings, weight_decay=decay)),
        stopping,
        schedule=cosine,
    )
    return recommender()


def _batches(nodes: Array, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Pass after pass over the nodes, in about equal batches of at most this size."""
    while True:
        yield from np.array_split(rng.permutation(nodes), -(-len(nodes) // size))
