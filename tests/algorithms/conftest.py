import numpy as np
import pytest
from hypothesis import strategies as st

from graphduel.core.settings import parse
from graphduel.datasets.catalogue import builtin_sources
from graphduel.datasets.graph import Graph


@pytest.fixture(scope="session")
def load():
    """A built-in dataset from its spec."""
    sources = {source.name: source for source in builtin_sources()}

    def load(text):
        (spec,) = parse(text)
        return sources[spec.name].make(sources[spec.name].resolve(spec), 0)

    return load


@pytest.fixture(scope="session")
def graphs():
    """A Hypothesis strategy: small graphs, from scattered edges and isolated nodes to cliques."""

    def build(n, density, seed):
        pairs = np.column_stack(np.triu_indices(n, 1))
        return Graph.from_edges(pairs[np.random.default_rng(seed).random(len(pairs)) < density], n)

    return st.builds(build, st.integers(3, 11), st.sampled_from([0.15, 0.3, 0.6, 1.0]), st.integers(0, 999))


@pytest.fixture(scope="session")
def reveal():
    """Labels in which all but the first few nodes of each class are unknown."""

    def reveal(labels, per_class):
        shown = np.full(len(labels), -1)
        for c in range(labels.max() + 1):
            shown[np.flatnonzero(labels == c)[:per_class]] = c
        return shown

    return reveal
