"""Small real graphs that come with NetworkX and scikit-learn, and so need no download."""

from dataclasses import replace

import numpy as np

from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.datasets.declare import dataset
from graphduel.datasets.graph import Graph


@dataset
def karate() -> Dataset:
    """Friends in a karate club, classed by the side that each took when it broke up."""
    import networkx

    club = networkx.karate_club_graph()
    sides, labels = np.unique([side for _, side in club.nodes(data="club")], return_inverse=True)
    return Dataset(
        Graph.from_edges(list(club.edges), len(club)),
        labels,
        class_names=tuple(sides.tolist()),
        title="Karate Club",
        credit=(
            "Zachary, An Information Flow Model for Conflict and Fission in Small Groups, "
            "Journal of Anthropological Research 1977",
        ),
        licence="BSD-3-Clause",
    )


@dataset
def karate_4() -> Dataset:
    """The karate club with PyTorch Geometric's four classes, which a modularity method made."""
    club = karate()
    labels = np.array(list("1111333101311100310101002200200200"), dtype=np.int64)
    first_of_each_class = np.sort(np.unique(labels, return_index=True)[1])
    others = np.delete(np.arange(len(labels)), first_of_each_class)
    return replace(
        club,
        labels=labels,
        class_names=(),
        title="Karate Club, four classes",
        credit=(
            *club.credit,
            "Four classes: Kipf, Welling, Semi-Supervised Classification with Graph Convolutional Networks, "
            "ICLR 2017",
        ),
        labels_from_algorithm=True,
        public_split=LabelSplit(first_of_each_class, np.empty(0, dtype=np.int64), others),
    )


@dataset
def les_miserables() -> Dataset:
    """The characters of Hugo's novel, weighted by how often they appear together. It has no labels."""
    import networkx

    novel = networkx.les_miserables_graph()
    names = sorted(novel)
    return Dataset(
        Graph(networkx.to_scipy_sparse_array(novel, names)),
        ids=np.array(names, dtype=object),
        title="Les Misérables",
        credit=("Knuth, The Stanford GraphBase: A Platform for Combinatorial Computing, 1993",),
        licence="BSD-3-Clause",
    )


@dataset
def digits(*, neighbours: int = 10) -> Dataset:
    """Handwritten digits of 8 by 8 pixels, each linked to the images that are most like it."""
    from sklearn.datasets import load_digits

    pixels, labels = load_digits(return_X_y=True)
    n_images = len(pixels)
    require(0 < neighbours < n_images, f"digits:neighbours must be from 1 to {n_images - 1}.")
    # Pixels are small integers, so these sums are exact. The last term breaks ties alike on every machine.
    remoteness = (pixels**2).sum(axis=1) - 2 * pixels @ pixels.T + np.arange(n_images) / n_images
    np.fill_diagonal(remoteness, np.inf)
    nearest = np.argpartition(remoteness, neighbours - 1, axis=1)[:, :neighbours]
    pairs = np.column_stack([np.repeat(np.arange(n_images), neighbours), nearest.ravel()])
    return Dataset(
        Graph.from_edges(pairs, n_images),
        labels,
        pixels,
        title="Digits",
        credit=("Alpaydin, Kaynak, Optical Recognition of Handwritten Digits, UCI Repository 1998",),
        licence="BSD-3-Clause",
        edges_from_features=True,
    )
