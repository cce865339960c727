import pytest

from graphduel.core.errors import UsageError
from graphduel.core.settings import parse
from graphduel.datasets.catalogue import builtin_sources
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions


@pytest.fixture(scope="session")
def make():
    """A built-in dataset from its spec."""
    sources = {source.name: source for source in builtin_sources()}

    def make(text, seed=0):
        (spec,) = parse(text)
        return sources[spec.name].make(sources[spec.name].resolve(spec), seed)

    return make


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """A dataset from the text of its files."""

    def read(edges, *, labels=None, features=None, **options):
        for part, content in (("labels", labels), ("features", features)):
            if content is not None:
                options[part] = str(write(f"{part}.csv", content))
        return as_dataset(write("edges.csv", edges), ReadOptions(**options))

    return read


@pytest.fixture
def refusal(read):
    """The message with which `read` refuses its files."""

    def refusal(*args, **kwargs):
        with pytest.raises(UsageError) as caught:
            read(*args, **kwargs)
        return str(caught.value)

    return refusal


@pytest.fixture(scope="session")
def named_edges():
    """Each edge under its nodes' names, with its weight."""

    def named_edges(dataset):
        ends = dataset.ids[dataset.graph.edges()].tolist()
        return dict(zip(map(tuple, ends), dataset.graph.weights().tolist(), strict=True))

    return named_edges
