"""Stochastic block models: plain, degree-corrected, with features, and the CLUSTER benchmark."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import Source, dataset
from graphduel.datasets.generators.bernoulli import Blocks
from graphduel.datasets.generators.shuffling import shuffled
from graphduel.datasets.graph import Graph

_MOST_BLOCKS = 10_000
_MEAN_PROPENSITY = 1 / 5  # of Beta(1, 4)
_RESCALING_STEPS = 100


@dataset
def sbm(
    seed: int,
    *,
    n: int = 800,
    k: int = 4,
    p: float = 0.15,
    r: float = 0.05,
    degree: float | None = None,
    balanced: bool = False,
) -> Dataset:
    """A stochastic block model: an edge has chance p within a block and r between blocks."""
    sizes = _block_sizes(sbm, n, k, balanced)
    graph, labels = _draw(sbm, Blocks(sizes, np.ones(n)), p, r, degree, np.random.default_rng(seed))
    return Dataset(
        graph,
        labels,
        title="Stochastic block model",
        credit=("Holland, Laskey, Leinhardt, Stochastic Blockmodels: First Steps, Social Networks 1983",),
    )


@dataset
def dcsbm(
    seed: int,
    *,
    n: int = 2000,
    k: int = 4,
    p: float = 0.3,
    r: float = 0.1,
    degree: float | None = None,
    balanced: bool = False,
    exponent: float | None = None,
) -> Dataset:
    """A block model whose nodes differ in degree: by Beta(1, 4), or with hubs by a power law's `exponent`."""
    sizes = _block_sizes(dcsbm, n, k, balanced)
    rng = np.random.default_rng(seed)
    if exponent is None:
        propensities = rng.beta(1, 4, n)
    else:
        require(exponent > 2, f"dcsbm:exponent must be above 2, not {exponent}.")
        propensities = (1.0 + rng.permutation(n)) ** (-1 / (exponent - 1))
        propensities *= _MEAN_PROPENSITY / propensities.mean()
    graph, labels = _draw(dcsbm, Blocks(sizes, propensities), p, r, degree, rng)
    return Dataset(
        graph,
        labels,
        title="Degree-corrected block model",
        credit=(
            "Karrer, Newman, Stochastic Blockmodels and Community Structure in Networks, Phys. Rev. E 2011",
        ),
    )


@dataset
def csbm(
    seed: int,
    *,
    n: int = 600,
    k: int = 3,
    p: float = 0.022,
    r: float = 0.005,
    degree: float | None = None,
    balanced: bool = True,
    features: int = 16,
    signal: float = 1.5,
) -> Dataset:
    """A block model with features: unit noise around class centres that lie `signal` from the origin."""
    sizes = _block_sizes(csbm, n, k, balanced)
    require(features >= k, f"csbm:features must be at least k, which is {k}, not {features}.")
    require(signal >= 0, f"csbm:signal must be at least 0, not {signal}.")
    limits.FEATURE_CELLS.check(n * features, "csbm")
    rng = np.random.default_rng(seed)
    graph, labels = _draw(csbm, Blocks(sizes, np.ones(n)), p, r, degree, rng)
    orthogonal_centres = signal * np.linalg.qr(rng.standard_normal((features, k))).Q.T
    return Dataset(
        graph,
        labels,
        orthogonal_centres[labels] + rng.standard_normal((n, features)),
        title="Block model with features",
        credit=("Deshpande, Sen, Montanari, Mossel, Contextual Stochastic Block Models, NeurIPS 2018",),
    )


@dataset
def cluster(seed: int, *, k: int = 6, p: float = 0.55, r: float = 0.25) -> Dataset:
    """One graph of the CLUSTER benchmark: small, dense blocks of 5 to 34 nodes."""
    require(1 <= k <= _MOST_BLOCKS, f"cluster:k must be from 1 to {_MOST_BLOCKS:,}, not {k}.")
    rng = np.random.default_rng(seed)
    sizes = rng.integers(5, 35, k)
    graph, labels = _draw(cluster, Blocks(sizes, np.ones(sizes.sum())), p, r, None, rng)
    return Dataset(
        graph,
        labels,
        title="CLUSTER",
        credit=(
            "Dwivedi, Joshi, Luu, Laurent, Bengio, Bresson, Benchmarking Graph Neural Networks, JMLR 2023",
        ),
    )


def _block_sizes(model: Source, n: int, k: int, balanced: bool) -> Array:
    """Equal, or in the ratio 1 : 2 : ... : k."""
    require(n >= 2, f"{model.name}:n must be at least 2, not {n}.")
    limits.NODES.check(n, model.name)
    require(
        1 <= k <= min(n, _MOST_BLOCKS), f"{model.name}:k must be from 1 to {min(n, _MOST_BLOCKS):,}, not {k}."
    )
    shares = np.arange(k + 1) if balanced else np.cumsum(np.arange(k + 1))
    sizes = np.diff(n * shares // shares[-1])
    require(
        sizes.all(), f"{model.name}: {n} nodes are too few for {k} blocks of rising size. Add balanced=true."
    )
    return sizes


def _draw(
    model: Source, blocks: Blocks, p: float, r: float, degree: float | None, rng: np.random.Generator
) -> tuple[Graph, Array]:
    for name, chance in (("p", p), ("r", r)):
        require(0 <= chance <= 1, f"{model.name}:{name} must be from 0 to 1, not {chance}.")
    expected = blocks.expected_edges(p, r)
    require(expected > 0, f"{model.name} has no edges with p={p} and r={r}.")
    if degree is None:
        limits.EDGES.check(expected, f"Without degree=, {model.name}")
    scale = 1.0 if degree is None else _scale_for_degree(model, blocks, p, r, degree)
    return shuffled(blocks.draw(scale * p, scale * r, rng), blocks.labels, rng)


def _scale_for_degree(model: Source, blocks: Blocks, p: float, r: float, degree: float) -> float:
    """The factor on p and r that gives a mean degree. It takes more than one step where chances reach 1."""
    n = len(blocks.labels)
    require(0 < degree <= n - 1, f"{model.name}:degree must be above 0 and at most {n - 1}, not {degree}.")
    wanted = n * degree / 2
    limits.EDGES.check(wanted, model.name)
    scale = 1.0
    for _ in range(_RESCALING_STEPS):
        shortfall = wanted / blocks.expected_edges(scale * p, scale * r)
        scale *= shortfall
        if abs(shortfall - 1) < 1e-3:
            return scale
    raise UsageError(f"{model.name}:degree={degree:g} is out of reach with these blocks, p={p} and r={r}.")
