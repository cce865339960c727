"""A user's own graph: readers of files, and the steps that they share with objects from Python.

`graphs` and `objects` give a `Network`, `node_data` gives labels and features keyed by node id, and
`assembly` joins them into a `Dataset`.
"""

from pathlib import Path

from graphduel.datasets.dataset import Dataset
from graphduel.datasets.files.options import ReadOptions

__all__ = ["ReadOptions", "read_dataset"]


def read_dataset(path: Path, options: ReadOptions) -> Dataset:
    """The graph in a file, or in a folder that holds `edges.*` and perhaps `labels.*` and `features.*`."""
    from graphduel.datasets.files.assembly import assemble
    from graphduel.datasets.files.graphs import read_network

    return assemble(read_network(path, options), options.labels, options.features)
