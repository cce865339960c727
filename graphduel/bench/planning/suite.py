"""Suites: boards of tasks, datasets and algorithms, read from TOML."""

import csv
import io
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from graphduel.bench.planning.data import Named
from graphduel.core.defaults import AUTO
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of
from graphduel.results.records import Published

BUILTIN_SUITES = Path(__file__).parents[1] / "suites"
AXES = ("tasks", "datasets", "algorithms")


@dataclass(frozen=True)
class BoardSpec:
    tasks: tuple[str, ...]
    datasets: tuple[str | Path | Named, ...]
    algorithms: tuple[str, ...]
    max_edges: dict[str, int]
    """By algorithm: the largest graph that this board finds it worth running on."""
    max_seconds: dict[str, int]
    """By algorithm: the longest that one seed may be expected to take."""
    bipartite: bool = True
    """Whether it runs on a graph with two kinds of node, unless its task is asked for by name."""
    only_with_features: tuple[str, ...] = ()
    """Algorithms that would repeat another on this board where a graph has no features."""


@dataclass(frozen=True)
class Suite:
    name: str
    description: str
    seeds: int | str
    boards: tuple[BoardSpec, ...]
    folder: Path
    """Paths in the suite are relative to this."""
    published: tuple[Published, ...] = ()

    def with_tasks(self, tasks: list[str]) -> "Suite":
        """Keep the boards of these tasks, under these settings. A task that has none takes all the suite's."""
        boards = []
        for task in tasks:
            own = [board for board in self.boards if name_of(task) in map(name_of, board.tasks)]
            boards += [replace(board, tasks=(task,), bipartite=True) for board in own or self.boards]
        return replace(self, boards=tuple(boards))

    def with_each_board(self, **lists: Any) -> "Suite":
        return replace(self, boards=tuple(replace(board, **lists) for board in self.boards))

    def joined_by(self, algorithms: list[str]) -> "Suite":
        boards = [replace(board, algorithms=(*board.algorithms, *algorithms)) for board in self.boards]
        return replace(self, boards=tuple(boards))


def builtin_suite_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN_SUITES.glob("*.toml"))


def load_suite(suite: str | Path) -> Suite:
    path = BUILTIN_SUITES / f"{suite}.toml" if suite in builtin_suite_names() else Path(suite)
    if not path.is_file():
        if path.suffix:
            raise UsageError(f"The suite file {path} does not exist.")
        raise unknown("suite", suite, builtin_suite_names())
    try:
        return _suite(path, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (UsageError, OSError, ValueError, msgspec.ValidationError) as error:
        hint = "" if path.suffix == ".toml" else " A suite is a TOML file; give a graph with --dataset."
        raise UsageError(f"{path}: {error}{hint}") from error


def _suite(path: Path, table: dict[str, Any]) -> Suite:
    _check_keys(table, ("description", "seeds", "published", "board"))
    seeds, boards = table.get("seeds", 5), table.get("board")
    if seeds != AUTO and (type(seeds) is not int or seeds < 1):
        raise UsageError(f"seeds must be 'auto' or a whole number of at least 1, not {seeds!r}.")
    if not boards or not isinstance(boards, list) or not all(isinstance(board, dict) for board in boards):
        raise UsageError("a suite needs at least one [[board]].")
    published = _published(path.parent / str(table["published"])) if "published" in table else ()
    return Suite(
        path.stem,
        str(table.get("description", "")),
        seeds,
        tuple(map(_board, boards)),
        path.parent,
        published,
    )


def _board(table: dict[str, Any]) -> BoardSpec:
    _check_keys(table, (*AXES, "max_edges", "max_seconds", "bipartite", "only_with_features"))
    lists = [[table[axis]] if isinstance(table.get(axis), str) else table.get(axis) for axis in AXES]
    for axis, names in zip(AXES, lists, strict=True):
        if not names or not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise UsageError(f"every [[board]] needs {axis}, as a list of names in quotes.")
    tasks, datasets, algorithms = (tuple(names or ()) for names in lists)
    edges, seconds = (_limits(table, key, algorithms) for key in ("max_edges", "max_seconds"))
    featured = msgspec.convert(table.get("only_with_features", ()), tuple[str, ...])
    _check_keys(dict.fromkeys(featured), tuple(map(name_of, algorithms)))
    return BoardSpec(
        tasks, datasets, algorithms, edges, seconds, table.get("bipartite") is not False, featured
    )


def _limits(table: dict[str, Any], key: str, algorithms: tuple[str, ...]) -> dict[str, int]:
    limits = table.get(key, {})
    if not isinstance(limits, dict) or not all(type(limit) is int for limit in limits.values()):
        raise UsageError(f"{key} gives algorithms a whole number each, as in {{ gnn = 100 }}.")
    _check_keys(limits, tuple(map(name_of, algorithms)))
    return limits


def _check_keys(table: dict[str, Any], valid: tuple[str, ...]) -> None:
    for key in table.keys() - valid:
        raise unknown("key", key, valid)


def _published(path: Path) -> tuple[Published, ...]:
    columns = ("task", "dataset", "algorithm", "metric", "value", "source")
    rows = csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig")), restval="")
    if not set(columns) <= set(rows.fieldnames or ()):
        raise UsageError(f"{path.name} needs the comma-separated columns {', '.join(columns)}.")
    given = [{name: text for name, text in row.items() if name and text} for row in rows]
    return msgspec.convert(given, tuple[Published, ...], strict=False)
