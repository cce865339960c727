"""What `catalogue.toml` says of each public graph. Reading it downloads nothing."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graphduel.datasets.public.download import RemoteFile


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    title: str
    description: str
    nodes: int
    edges: int
    classes: int
    features: int
    """The number of feature columns, or 0."""
    credit: tuple[str, ...]
    licence: str
    labels_are_roles: bool
    directed: bool
    format: str
    layout: dict[str, Any]
    """Settings for the format's reader."""
    files: dict[str, RemoteFile]
    """By the name of the reader's parameter."""
    link_files: dict[str, RemoteFile]
    """By the name of the field of `FixedLinks`."""


@cache
def entries() -> dict[str, CatalogueEntry]:
    catalogue = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8"))
    graphs = catalogue["graphs"]
    return {
        name: _entry(name, graphs.get(table.get("part_of"), {}) | table, catalogue["repositories"])
        for name, table in graphs.items()
    }


def _entry(name: str, table: dict[str, Any], repositories: dict[str, dict[str, str]]) -> CatalogueEntry:
    links = table.get("links", {"files": {}, "credit": []})
    files, link_files = (
        {role: _remote_file(path, sha256, repositories) for role, (path, sha256) in part["files"].items()}
        for part in (table, links)
    )
    licence = _licences(files)
    return CatalogueEntry(
        name=name,
        title=table["title"],
        description=table["description"],
        **table["counts"],
        credit=(*table["credit"], *(f"Link split: {credit}" for credit in links["credit"])),
        licence=f"{licence}; link split: {_licences(link_files)}" if link_files else licence,
        labels_are_roles=table.get("labels_are_roles", False),
        directed=table.get("directed", False),
        format=table["format"],
        layout=table.get("layout", {}),
        files=files,
        link_files=link_files,
    )


def _remote_file(path: str, sha256: str, repositories: dict[str, dict[str, str]]) -> RemoteFile:
    owner, name, inner_path = path.split("/", 2)
    repository = repositories[f"{owner}/{name}"]
    url = f"https://raw.githubusercontent.com/{owner}/{name}/{repository['commit']}/{inner_path}"
    return RemoteFile(path, url, sha256, repository["licence"])


def _licences(files: dict[str, RemoteFile]) -> str:
    return ", ".join(dict.fromkeys(file.licence for file in files.values()))
