"""`graphduel list` and `graphduel data`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from graphduel.bench.console import console
from graphduel.cli import options
from graphduel.core.errors import UsageError, unknown
from graphduel.core.settings import name_of

if TYPE_CHECKING:
    from graphduel.cli.listing import Rows

PROSE_COLUMNS = ("What", "Settings", "Metrics")

data = typer.Typer(no_args_is_help=True, help="Look at a dataset, or download public ones.")


def list_names(
    what: Annotated[
        str | None, typer.Argument(help="tasks, algorithms, datasets or suites.", show_default="all")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Show what can be run, with its settings."""
    from graphduel.bench.plugins.registry import Registry
    from graphduel.cli.listing import TABLES

    if what is not None and what not in TABLES:
        raise unknown("list", what, TABLES)
    registry, terminal = Registry(plugins or []), console()
    for name in [what] if what else TABLES:
        terminal.print(_entries(TABLES[name](registry), name), soft_wrap=False)
        terminal.print()


def _entries(rows: "Rows", title: str) -> Table:
    """Two columns, which fit any terminal: a name, and all that is said of it."""
    table = Table(title.capitalize(), "", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        name, *facts = [
            (column, text) for column, text in row.items() if text and column not in PROSE_COLUMNS
        ]
        lines = ["; ".join(f"{column.lower()}: {text}" for column, text in facts)]
        lines += [f"{column.lower()}: {row[column]}" for column in PROSE_COLUMNS[1:] if row.get(column)]
        table.add_row(name[1], "\n".join([row["What"], *(f"  {line}" for line in lines if line)]))
    return table


@data.command()
def show(
    dataset: Annotated[
        str, typer.Argument(metavar="NAME|PATH", help="A dataset's name, or your file or folder.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="classification or regression, where the labels could be either."),
    ] = None,
    plugins: options.Plugins = None,
    labels: options.Labels = None,
    features: options.Features = None,
    split: options.Split = None,
    exclude: options.Exclude = None,
    source: options.Source = None,
    target: options.Target = None,
    weight: options.Weight = None,
    header: options.Header = None,
    time: options.Time = None,
    directed: options.Directed = None,
    bipartite: options.Bipartite = None,
    above: options.Above = None,
    encoding: options.Encoding = None,
) -> None:
    """Show a dataset as graphduel reads it."""
    from graphduel.bench.planning.data import choose_datasets, dataset_summary, require_use
    from graphduel.bench.plugins.registry import Registry

    reading = options.reading(locals()).for_tasks(map(name_of, task or []))
    choice, *more = choose_datasets(dataset, Registry(plugins or [], only_datasets=True), reading, None)
    if more:
        raise UsageError(f"Show one dataset at a time: {dataset} is a sweep.")
    require_use(reading, [choice])
    facts = dataset_summary(choice)
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    table = Table(show_header=False, box=None, pad_edge=False)
    for name, value in facts.items():
        if value not in ("", [], {}, None) and name != "columns":
            table.add_row("columns" if name == "taken_as" else name.replace("_", " "), _in_words(value))
    console().print(table, soft_wrap=False)


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_in_words(each)}" for name, each in value.items())
    if isinstance(value, list):
        return "\n".join(map(_in_words, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int | float) else str(value)


@data.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="Public datasets.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every public dataset.")] = False,
) -> None:
    """Download public datasets ahead of a run, and check them."""
    from graphduel.datasets.catalogue import fetch, public_names

    if bool(names) == everything:
        raise UsageError("Name the datasets to fetch, or give --all.")
    for name in set(names or ()) - set(public_names()):
        raise unknown("public dataset", name, public_names())
    for name in names or public_names():
        files: list[Path] = fetch(name)
        console().print(f"{name}: checked, in {files[0].parent}")
