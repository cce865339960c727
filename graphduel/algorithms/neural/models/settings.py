"""The settings that the neural methods share, each named and checked once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from graphduel.algorithms.ops.scaling import Scaling
from graphduel.core.settings import require, spell

Convolution = Literal["gcn", "sage", "gat"]

_RANGES: list[tuple[set[str], str, Callable[[float], bool]]] = [
    ({"epochs", "weight_decay", "penalty", "neighbours"}, "at least 0", lambda value: value >= 0),
    (
        {
            "patience",
            "lr",
            "layers",
            "hidden",
            "dimensions",
            "directions",
            "heads",
            "hops",
            "users",
            "negatives",
        },
        "above 0",
        lambda value: value > 0,
    ),
    ({"dropout", "word_dropout", "hide"}, "at least 0 and below 1", lambda value: 0 <= value < 1),
]


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    epochs: int = 200
    """At most this many steps of Adam."""
    patience: int = 50
    """Training stops after this many epochs without a gain."""
    lr: float = 0.01
    weight_decay: float = 0.0
    layers: int = 2

    def __post_init__(self) -> None:
        values = vars(self)
        for names, wanted, holds in _RANGES:
            for name in values.keys() & names:
                require(
                    holds(values[name]), f"The setting {name} must be {wanted}, not {spell(values[name])}."
                )
        hidden, heads = values.get("hidden", 0), values.get("heads", 0)
        require(hidden >= heads, f"The setting hidden must be at least the {heads} heads, not {hidden}.")


@dataclass(frozen=True, kw_only=True)
class EmbeddingSettings(TrainingSettings):
    """For a network that turns node features into vectors."""

    hidden: int = 64
    normalize: Scaling = True


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(EmbeddingSettings):
    dropout: float = 0.5
    residual: bool = False
    """Add a linear map of each layer's input to its output."""
    norm: Literal["none", "layer", "batch"] = "none"


@dataclass(frozen=True, kw_only=True)
class DeepSettings(EmbeddingSettings):
    """`epochs`, `layers` and `hidden` are those of the deepest shape."""

    epochs: int = 300
    patience: int = 300
    lr: float = 0.02
    weight_decay: float = 0.05
    layers: int = 16
    hidden: int = 32
    normalize: Scaling = "length"
    dropout: float = 0.4
    word_dropout: float = 0.7
    choose: bool = True
    """Whether shallower shapes come first, and validation nodes weigh them."""


@dataclass(frozen=True, kw_only=True)
class AttentionSettings(EncoderSettings):
    heads: int = 4


@dataclass(frozen=True, kw_only=True)
class ReconstructionSettings(EncoderSettings):
    """For a network that learns to tell edges from non-edges."""

    hide: float = 0.3
    """The share of edges that an epoch predicts and leaves out of the graph. With 0, all are in both."""
    hops: int = 1
    """Each layer adds up its aggregation applied once, twice and so on, up to this many times."""


@dataclass(frozen=True, kw_only=True)
class LinkSettings(ReconstructionSettings):
    stop: Literal["auc", "mrr", "loss"] = "auc"
    """What early stopping watches on the validation pairs."""


@dataclass(frozen=True, kw_only=True)
class SampledLinkSettings(LinkSettings):
    neighbours: int = 0
    """How many neighbours each node samples in training. With 0, it takes them all."""


@dataclass(frozen=True, kw_only=True)
class PairSettings(LinkSettings):
    decoder: Literal["dot", "mlp", "ncn"] = "dot"
    """How two nodes' vectors become a score."""


@dataclass(frozen=True, kw_only=True)
class ContrastSettings(EncoderSettings):
    """For a network that aligns two views of a graph. Its last layer has `dimensions` units."""

    epochs: int = 100
    lr: float = 0.005
    dropout: float = 0.2
    directions: int = 64
    """Wider features are reduced to this many leading singular vectors, which then get `word_dropout`."""
    word_dropout: float = 0.5
    dimensions: int = 64
    threshold: float = 0.7
    """Pairs drawn at random are pushed below this cosine."""


@dataclass(frozen=True, kw_only=True)
class ClusterSettings(TrainingSettings):
    """For GNN and GG without labels."""

    epochs: int = 10_000
    patience: int = 200
    collapse: Literal["code", "paper"] = "code"
    """The weight of the collapse term: √(k/n) as in the authors' code, or √k/n as in their paper."""


@dataclass(frozen=True, kw_only=True)
class WarmClusterSettings(ClusterSettings):
    start: Literal["gee", "spectral"] = "gee"


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(TrainingSettings):
    """For GNN and GG with labels."""

    epochs: int = 10_000
    patience: int = 100
    lr: float = 0.001
    weight_decay: float = 5e-4
    keep: Literal["last", "best"] = "last"
    """Which epoch answers. The paper's tables score the last, and its text says the best."""


@dataclass(frozen=True, kw_only=True)
class WarmClassifierSettings(ClassifierSettings):
    start: Literal["gee", "spectral", "hops"] = "gee"


@dataclass(frozen=True, kw_only=True)
class RecommenderSettings(TrainingSettings):
    epochs: int = 600
    """Here, steps of Adam on one batch each."""
    patience: int = 100
    lr: float = 0.05
    layers: int = 3
    hidden: int = 64
    penalty: float = 1.25
    """On the squared length of the vectors, against the loss summed over the edges."""
    users: int = 4096
    """How many users a step learns from, each with all their items."""
    negatives: int = 2048
    """How many items a step ranks those against."""
