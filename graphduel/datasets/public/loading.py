"""From a catalogue entry to a dataset."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset, FixedLinks
from graphduel.datasets.edge_table import EdgeTable
from graphduel.datasets.public import formats, planetoid
from graphduel.datasets.public.entries import CatalogueEntry
from graphduel.datasets.public.formats import Contents

_READERS: dict[str, Callable[..., Contents]] = {
    "adjacency": formats.read_adjacency,
    "connectome": formats.read_connectome,
    "geom-gcn": formats.read_geom_gcn,
    "gml": formats.read_gml,
    "graph-data": formats.read_graph_data,
    "heterophilous": formats.read_heterophilous,
    "lightgcn": formats.read_lightgcn,
    "matlab": formats.read_matlab,
    "musae": formats.read_musae,
    "node-table": formats.read_node_table,
    "pairs": formats.read_pairs,
    "planetoid": planetoid.read_planetoid,
    "planetoid-subset": planetoid.read_subset,
    "rows": formats.read_rows,
    "sdcn": formats.read_sdcn,
}


def load_public(entry: CatalogueEntry) -> Dataset:
    paths = {role: file.fetch(entry.name) for role, file in entry.files.items()}
    contents = _READERS[entry.format](**paths, **entry.layout)
    edges = EdgeTable(contents.pairs, entry.nodes, None, contents.times, entry.directed, contents.n_first)
    (graph, cleaning), links = edges.simplified(), contents.links
    class_names, labels = (
        ((), None) if contents.labels is None else np.unique(contents.labels, return_inverse=True)
    )
    return Dataset(
        graph,
        labels,
        contents.features,
        ids=contents.ids,
        class_names=tuple(map(str, class_names)),
        title=entry.title,
        credit=entry.credit,
        licence=entry.licence,
        cleaning=cleaning | contents.cleaning,
        labels_are_roles=entry.labels_are_roles,
        public_split=next(iter(contents.splits), None),
        more_splits=tuple(contents.splits[1:]),
        values=contents.values,
        fixed_links=_PublishedLinks(entry) if entry.link_files else (lambda: links) if links else None,
        edge_table=edges,
    )


@dataclass(frozen=True)
class _PublishedLinks:
    entry: CatalogueEntry

    @property
    def fingerprint(self) -> dict[str, str]:
        return {role: file.sha256 for role, file in self.entry.link_files.items()}

    def __call__(self) -> FixedLinks:
        parts = {
            role: _read_pairs(file.fetch(self.entry.name)) for role, file in self.entry.link_files.items()
        }
        # HeaRT lists a self-loop for each isolated node.
        train = parts.pop("train")
        return FixedLinks(train[train[:, 0] != train[:, 1]], **parts)


def _read_pairs(path: Path) -> Array:
    return np.load(path) if path.suffix == ".npy" else np.loadtxt(path, dtype=np.int64)
