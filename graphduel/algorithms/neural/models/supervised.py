"""Training on the classes or the quantities of nodes."""

from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.settings import Convolution, EncoderSettings
from graphduel.algorithms.neural.models.targets import targets_of
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.algorithms.neural.models.user_encoder import encoder_for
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
    network = encoder_for(run, features, convolution, k or 1, batch)
    training, held_out = targets_of(known, validation, k, metric, batch)

    def objective() -> tuple[Tensor, Tensor]:
        outputs = network(neighbours)
        return training.loss(training.pick(outputs.mT)), outputs

    stopping = None
    if held_out:
        stopping = Stopping(score=lambda _: held_out.merit(infer(network, neighbours)), every=CHECK_EVERY)
    train(network, objective, batch, run, stopping, replay=not run.module)
    outputs = infer(network, neighbours).cpu().numpy()
    if k:
        run.record.embedding(outputs[0])
    return training.answers(outputs)
