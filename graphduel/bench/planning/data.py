"""The datasets of a call: named, read from the user's files, or passed as objects."""

import os
import shlex
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from graphduel.bench.plugins.registry import Registration, Registry, loading_plugin
from graphduel.core.errors import UsageError, unknown
from graphduel.core.seeds import sample_nodes
from graphduel.core.settings import Spec, name_of, parse
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import Source
from graphduel.datasets.homophily import homophily
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions
from graphduel.results.records import DatasetInfo, GraphArrays

DRAWN_NODES, DRAWN_EDGES = 300, 3000


@dataclass(frozen=True, eq=False)
class Named:
    """A graph object, and what to call it."""

    name: str
    data: object


@dataclass(frozen=True, eq=False)
class DatasetChoice:
    label: str
    load: Callable[[int], Dataset]
    """Takes the run's seed."""
    name: str
    argument: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    varies: bool = False
    summary: str = ""
    is_users: bool = False
    """Whether it is a file or an object, and so is read as `ReadOptions` says."""
    path: Path | None = None


def name_of_path(path: Path) -> str:
    return printable_name(path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem)


def printable_name(name: str | Path) -> str:
    """A file's name may hold any bytes. Those that are not UTF-8 are spelt out."""
    return os.fsencode(name).decode(errors="backslashreplace")


def choose_datasets(
    item: str | Path | Named, registry: Registry, options: ReadOptions, folder: Path | None
) -> list[DatasetChoice]:
    """One choice, or several for a sweep. `folder` is a suite's; without one, paths are the caller's."""
    if isinstance(item, Named):
        return [
            DatasetChoice(item.name, lambda seed: as_dataset(item.data, options), item.name, is_users=True)
        ]
    text = str(item)
    path = (folder or Path()) / Path(text).expanduser()
    if isinstance(item, str) and name_of(text) in registry.datasets:
        if folder is None and ":" not in text and any(path.glob("edges.*")):
            raise UsageError(
                f"'{text}' is both a dataset and a folder here. Write ./{text} or, for the dataset, {text}:"
            )
        return [_declared(registry.datasets.only(spec.name), spec) for spec in parse(text)]
    if not path.exists():
        if ":" not in text and (path.suffix or len(Path(text).parts) > 1):
            raise UsageError(f"The file or folder {path} does not exist.")
        raise unknown("dataset", name_of(text), registry.datasets)
    name = name_of_path(path)
    argument = shlex.join(
        ["--dataset", str(path) if len(path.parts) > 1 else f"./{path}", *options.arguments()]
    )
    return [
        DatasetChoice(name, lambda seed: as_dataset(path, options), name, argument, is_users=True, path=path)
    ]


def _declared(entry: Registration[Source], spec: Spec) -> DatasetChoice:
    source, settings = entry.component, entry.component.resolve(spec)

    def load(seed: int) -> Dataset:
        if not entry.is_plugin:
            return source.make(settings, seed)
        with loading_plugin(f"the dataset {spec}", Path(source.location).parent), entry.active():
            return as_dataset(source.make(settings, seed))

    argument = shlex.join(["--dataset", str(spec)])
    return DatasetChoice(
        str(spec), load, spec.name, argument, settings, source.varies(settings), source.summary
    )


def require_use(options: ReadOptions, choices: Iterable[DatasetChoice]) -> None:
    """Refuse options that no dataset would follow."""
    if options.given and not any(choice.is_users for choice in choices):
        raise UsageError("Labels, features and the options for reading files go only with your own graph.")


def describe(choice: DatasetChoice, dataset: Dataset) -> DatasetInfo:
    return DatasetInfo(
        name=choice.name,
        settings=choice.settings,
        argument=choice.argument,
        title=dataset.title,
        description=dataset.description or choice.summary,
        nodes=dataset.graph.n_nodes,
        edges=dataset.graph.n_edges,
        classes=dataset.n_classes,
        labelled=dataset.n_labelled,
        features=dataset.n_features,
        weighted=dataset.graph.is_weighted,
        class_names=list(dataset.class_names),
        credit=list(dataset.credit),
        licence=dataset.licence,
        cleaning=dataset.cleaning.counts(),
        labels_are_roles=dataset.labels_are_roles,
        labels_from_algorithm=dataset.labels_from_algorithm,
        varies=choice.varies,
        hashes=[dataset.fingerprint],
        directed=dataset.edges.directed,
        timed=dataset.edges.times is not None,
        n_first=dataset.edges.n_first,
        feature_cells=0 if dataset.features is None else int(dataset.features.size),
        homophily=None if (alike := homophily(dataset)) is None else round(alike, 3),
        has_quantity=dataset.values is not None,
        columns=dataset.columns.taken_as if dataset.columns else {},
        left_out=dict(dataset.columns.left_out) if dataset.columns else {},
        notes=list(dataset.notes),
    )


def dataset_summary(choice: DatasetChoice) -> dict[str, Any]:
    """What `graphduel data show` prints."""
    from scipy.sparse.csgraph import connected_components

    dataset = choice.load(0)
    info, graph = asdict(describe(choice, dataset)), dataset.graph
    facts = {"name": choice.label} | {key: info[key] for key in ("description", "nodes", "edges", "weighted")}
    facts |= {"directed": info["directed"], "timed": info["timed"], "bipartite": bool(info["n_first"])}
    facts |= {
        "sides": [info["n_first"], graph.n_nodes - info["n_first"]] if info["n_first"] else None,
        "total_weight": float(graph.adjacency.data.sum() / 2) if graph.is_weighted else None,
        "components": int(connected_components(graph.adjacency, directed=False, return_labels=False)),
        "isolated_nodes": int((graph.degrees == 0).sum()),
    }
    facts |= {"target": dataset.target} | {
        key: info[key] for key in ("classes", "labelled", "homophily", "features")
    }
    facts |= {"columns": list(info["columns"]), "taken_as": info["columns"], "left_out": info["left_out"]}
    facts |= {"splits": bool(dataset.public_split) + len(dataset.more_splits)}
    facts |= {key: info[key] for key in ("cleaning", "notes", "credit", "licence")}
    return facts | {"hash": dataset.fingerprint}


def graph_arrays(dataset: Dataset) -> GraphArrays:
    graph, sample = dataset.graph, sample_nodes(dataset.graph.n_nodes)
    is_small = graph.n_nodes <= DRAWN_NODES and graph.n_edges <= DRAWN_EDGES
    labels = None if dataset.labels is None else dataset.labels[sample]
    return GraphArrays(sample, labels, graph.edges() if is_small else None)
