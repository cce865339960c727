"""`@graphduel.network`: a user's module, trained as the built-in networks are, in a form for each kind of answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from typing import Any

from scipy import sparse

from graphduel.algorithms.declare import Algorithm, setting_parameters
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.inputs import (
    features_for_links,
    features_or_identities,
    features_without_labels,
)
from graphduel.algorithms.neural.models.settings import (
    ContrastSettings,
    Convolution,
    EncoderSettings,
    LinkSettings,
    RecommenderSettings,
    ReconstructionSettings,
    TrainingSettings,
)
from graphduel.algorithms.ops.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix, Recommender, Scorer
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

CHANNELS = ("in_channels", "out_channels")
LOOP_SETTINGS = ("epochs", "patience", "lr", "weight_decay", "normalize")
LOOP_SPACE = {"lr": (5e-4, 5e-2, "log"), "weight_decay": (1e-6, 1e-2, "log"), "normalize": SCALINGS}
EDGES: Convolution = "sage"
"""The convolution whose matrix has the graph's own edges and no loops, which a module adds if it wants them."""


def network(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Declare a function that returns a `torch.nn.Module`, which maps `(x, edge_index)` to a row for each node.

    graphduel trains the module on every task, with the loop, the stopping and the tuning of its own networks.

    Parameters
    ----------
    function : callable
        It names `in_channels` and `out_channels`, and may name `graph`. Its keyword-only parameters are its settings,
        beside `epochs`, `patience`, `lr`, `weight_decay` and `normalize`, whose defaults it may replace.
    **options
        `name`, `max_edges`, `space` and `source`, as for `graphduel.algorithm`.

    Examples
    --------
    >>> import graphduel
    >>> @graphduel.network
    ... def gin(in_channels, out_channels, *, hidden: int = 64):
    ...     from torch_geometric.nn.models import GIN
    ...
    ...     return GIN(in_channels, hidden, num_layers=2, out_channels=out_channels, jk="last")
    """
    if function is None:
        return partial(network, **options)
    options.setdefault("family", "neural")
    forms = [_form(function, kind, *training, **options) for kind, training in _TRAINING.items()]
    forms[0].other_forms = forms[1:]
    return forms[0]


def _form(
    function: Callable[..., Any],
    kind: str,
    train: Callable[..., object],
    defaults: TrainingSettings,
    **options: Any,
) -> Algorithm:
    named = signature(function).parameters
    own = {name: each for name, each in named.items() if name not in (*CHANNELS, "graph")}
    loop = [each for each in setting_parameters(defaults) if each.name in LOOP_SETTINGS]
    inputs = list(signature(train).parameters.values())[1:]

    @wraps(function)
    def method(*, seed: int, record: Record, device: str = "cpu", **given: Any) -> object:
        settings = replace(defaults, **{each.name: given[each.name] for each in loop if each.name in given})
        chosen = {name: given[name] for name in named if name in given}

        def module(in_channels: int, out_channels: int) -> object:
            return function(in_channels=in_channels, out_channels=out_channels, **chosen)

        run = NetworkRun(settings, [seed], device, record, module)
        return train(run, **{each.name: given[each.name] for each in inputs if each.name in given})

    added = [Parameter(name, Parameter.KEYWORD_ONLY) for name in ("seed", "record", "device")]
    parameters = {each.name: each for each in (*inputs, *added, *loop)}
    is_usable = named.keys() >= set(CHANNELS) and all(
        each.kind is each.KEYWORD_ONLY and (name in LOOP_SETTINGS or name not in parameters)
        for name, each in own.items()
    )
    method.__signature__ = Signature(list((parameters | own if is_usable else {}).values()))  # type: ignore[attr-defined]
    space = {each.name: LOOP_SPACE[each.name] for each in loop if each.name in LOOP_SPACE} | options.pop(
        "space", {}
    )
    form = Algorithm(method, kind=kind, space=space if is_usable else {}, **options)
    if not is_usable:
        raise form.fault(
            "a network names in_channels and out_channels, perhaps graph, and its settings after a bare *"
        )
    return form


def _on_classes(
    run: NetworkRun[EncoderSettings],
    graph: Graph,
    labels: Array,
    k: int | None,
    features: Matrix | None = None,
    validation: Array | None = None,
    metric: str = "accuracy",
) -> Array:
    from graphduel.algorithms.neural.models.supervised import fit

    inputs, held_out = (
        features_or_identities(run, graph, features),
        None if validation is None else validation[None],
    )
    return fit(run, graph, EDGES, inputs, labels[None], held_out, k, metric)[0]


def _on_quantities(
    run: NetworkRun[EncoderSettings],
    graph: Graph,
    values: Array,
    features: Matrix | None = None,
    validation: Array | None = None,
    metric: str = "r2",
) -> Array:
    return _on_classes(run, graph, values, None, features, validation, metric)


def _on_links(
    run: NetworkRun[LinkSettings],
    graph: Graph,
    features: Matrix | None = None,
    validation: tuple[Array, Array] | None = None,
    links: Links | None = None,
) -> Scorer:
    from graphduel.algorithms.neural.models.links import LinkModel

    return (
        LinkModel(run, graph, features_for_links(run, graph, features), EDGES, "dot", links)
        .fit(validation)
        .scorer()
    )


def _without_labels(
    run: NetworkRun[ContrastSettings], graph: Graph, features: Matrix | None = None, by_role: bool = False
) -> Array:
    from graphduel.algorithms.neural.models.contrast import contrast
    from graphduel.algorithms.neural.models.links import LinkModel

    inputs = features_without_labels(run, graph, features, by_role)
    if by_role:  # the contrastive loss spreads out nodes that are far apart, however alike their positions
        settings = ReconstructionSettings(**{name: getattr(run.settings, name) for name in LOOP_SETTINGS})
        rebuilding = NetworkRun(settings, run.seeds, run.device, run.record, run.module)
        return LinkModel(rebuilding, graph, inputs, EDGES, "dot").fit(None).embed()
    return contrast(run, graph, inputs, EDGES)


def _on_items(
    run: NetworkRun[RecommenderSettings],
    graph: Graph,
    interactions: sparse.csr_array,
    validation: sparse.csr_array | None = None,
) -> Recommender:
    from graphduel.algorithms.neural.models.ranking import fit_ranking

    return fit_ranking(run, graph, interactions, validation)


_SUPERVISED = EncoderSettings(weight_decay=1e-4, dropout=0.7)
_TRAINING: dict[str, tuple[Callable[..., object], TrainingSettings]] = {
    "classifier": (_on_classes, _SUPERVISED),
    "regressor": (_on_quantities, _SUPERVISED),
    "link_scorer": (_on_links, LinkSettings(dropout=0.7)),
    "embedding": (_without_labels, ContrastSettings()),
    "recommender": (_on_items, RecommenderSettings(lr=0.01)),
}
