"""Every built-in dataset."""

from pathlib import Path

from graphduel.core.errors import unknown
from graphduel.datasets import embedded
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import Source
from graphduel.datasets.generators import block_models, interactions, lfr, planted_roles, spillover
from graphduel.datasets.public.entries import CatalogueEntry, entries


def builtin_sources() -> list[Source]:
    """The embedded, the generated and the public datasets, in that order."""
    members = (
        vars(module).values()
        for module in (embedded, block_models, interactions, lfr, planted_roles, spillover)
    )
    declared = {member: None for group in members for member in group if isinstance(member, Source)}
    return [*declared, *_PUBLIC_SOURCES]


def public_names() -> list[str]:
    """The datasets that need a download."""
    return list(entries())


def fetch(name: str) -> list[Path]:
    """Download and check every file of a public graph, with its link split."""
    if name not in entries():
        raise unknown("public graph", name, entries())
    entry = entries()[name]
    return [file.fetch(name) for file in (*entry.files.values(), *entry.link_files.values())]


def _public_source(entry: CatalogueEntry) -> Source:
    def load() -> Dataset:
        from graphduel.datasets.public.loading import load_public

        return load_public(entry)

    load.__doc__ = entry.description
    return Source(load, entry.name)


_PUBLIC_SOURCES = [_public_source(entry) for entry in entries().values()]
