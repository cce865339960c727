"""Copies of small motifs on a ring, where a node's label is its place in the structure."""

from typing import Literal, NamedTuple

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import dataset
from graphduel.datasets.generators.shuffling import shuffled


class _Motif(NamedTuple):
    roles: list[str]
    edges: list[tuple[int, int]]
    """Node 0 also has an edge to the ring."""


_MOTIFS = {
    "house": _Motif(
        ["house roof", "house eave", "house eave", "house floor", "house floor"],
        [(0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 4)],
    ),
    "star": _Motif(["star centre"] + ["star leaf"] * 4, [(0, leaf) for leaf in range(1, 5)]),
    "clique": _Motif(["clique gate"] + ["clique member"] * 4, [(i, j) for j in range(5) for i in range(j)]),
}


@dataset
def planted_roles(
    seed: int,
    *,
    n: int = 420,
    motif: Literal["house", "star", "clique", "mixed"] = "house",
    noise: float = 0.05,
) -> Dataset:
    """Motifs that hang from a ring, with a share `noise` of random edges added. The labels are true roles."""
    roles, edges = _segment(list(_MOTIFS.values()) if motif == "mixed" else [_MOTIFS[motif]])
    require(n >= 3 * len(roles), f"planted-roles:n must be at least {3 * len(roles)}, not {n}.")
    require(0 <= noise <= 1, f"planted-roles:noise must be from 0 to 1, not {noise}.")
    limits.NODES.check(n, "planted-roles")
    copies = n // len(roles)
    n_nodes = copies * len(roles)
    planted = (edges + np.arange(0, n_nodes, len(roles))[:, None, None]).reshape(-1, 2) % n_nodes
    rng = np.random.default_rng(seed)
    stray = rng.integers(n_nodes, size=(round(noise * len(planted)), 2))
    names, labels = np.unique(roles, return_inverse=True)
    return Dataset(
        *shuffled(np.vstack([planted, stray]), np.tile(labels, copies), rng),
        class_names=tuple(names.tolist()),
        title="Planted roles",
        credit=(
            "After Donnat, Zitnik, Hallac, Leskovec, Learning Structural Node Embeddings via Diffusion "
            "Wavelets, KDD 2018",
        ),
        labels_are_roles=True,
    )


def _segment(motifs: list[_Motif]) -> tuple[list[str], Array]:
    """A stretch of the ring with each motif once. Its last ring edge leads to the next stretch's node 0."""
    roles: list[str] = []
    edges = []
    for motif in motifs:
        plain, anchor, first = range(len(roles), len(roles) + 3)
        roles += ["ring", "ring anchor", *motif.roles]
        edges += [(plain, anchor), (anchor, first), (anchor, len(roles))]
        edges += [(first + i, first + j) for i, j in motif.edges]
    return roles, np.array(edges)
