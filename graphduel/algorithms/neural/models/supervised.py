"""Training on the classes or the quantities of nodes."""

from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Encoder
from graphduel.algorithms.neural.models.settings import Convolution, EncoderSettings
from graphduel.algorithms.neural.models.targets import Classes, Quantities, Targets
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

CHECK_EVERY = 5


def fit(
    run: NetworkRun[EncoderSettings],
    graph: Graph | None,
    convolution: Convolution | None,
    features: Matrix,
    known: Array,
    validation: Array | None,
    k: int | None,
    metric: str,
) -> list[Array]:
    """Each seed's probabilities of `k` classes or, without `k`, its quantities.

    They are from its best epoch on the validation nodes, or else from its last.
    """
    batch = SeedBatch(run.seeds, run.device)
    neighbours = aggregator(convolution, graph.adjacency, batch) if graph and convolution else None
    network = Encoder(features, convolution, k or 1, run.settings, batch)

    def targets(given: Array) -> Targets:
        return Classes(given, batch, metric) if k else Quantities(given, known, batch, metric)

    training = targets(known)

    def objective() -> tuple[Tensor, Tensor]:
        outputs = network(neighbours)
        return training.loss(training.pick(outputs.mT)), outputs

    stopping = None
    if validation is not None:
        held_out = targets(validation)

        def score(_: Tensor) -> Tensor:
            # The metric alone is too coarse on a few nodes, and the loss alone turns too early.
            picked = held_out.pick(infer(network, neighbours).mT)
            return held_out.score(picked) - 0.1 * held_out.loss(picked)

        stopping = Stopping(score=score, every=CHECK_EVERY)
    train(network, objective, batch, run, stopping, replay=True)
    outputs = infer(network, neighbours).cpu().numpy()
    if k:
        run.record.embedding(outputs[0])
    return training.answers(outputs)
