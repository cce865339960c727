"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from graphduel.datasets.io.options import ReadOptions

OWN_GRAPH, RUNNING = "Your own graph", "Running"


def _own_graph(metavar: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=OWN_GRAPH)


Labels = Annotated[
    str | None,
    _own_graph(
        "FILE[:COLUMN]|ATTRIBUTE", "A table of node ids and classes or quantities, or a node attribute."
    ),
]
Features = Annotated[
    str | None,
    _own_graph("FILE[:COLUMNS]|ATTRIBUTES", "A table of node ids and other columns, or node attributes."),
]
Split = Annotated[str | None, _own_graph("FILE[:COLUMN]", "Your own train, validation and test nodes.")]
Exclude = Annotated[list[str] | None, _own_graph("COLUMNS", "Columns that are not features.")]
Source = Annotated[
    str | None, _own_graph("COLUMN", "The column of each edge's first node: a name, or a position from 1.")
]
Target = Annotated[str | None, _own_graph("COLUMN", "The column of each edge's second node.")]
Weight = Annotated[str | None, _own_graph("COLUMN|none", "The column of weights, or none to ignore them.")]
Time = Annotated[
    str | None, _own_graph("COLUMN|none", "The column that says when each edge happened, or none.")
]
Above = Annotated[float | None, _own_graph("N", "Keep only the rows whose weight or rating is above this.")]
Encoding = Annotated[str | None, _own_graph("NAME", "The encoding of text files, if it is not UTF-8.")]
Directed = Annotated[
    bool | None,
    typer.Option(
        "--directed/--undirected", help="Whether an edge has a direction.", rich_help_panel=OWN_GRAPH
    ),
]
Bipartite = Annotated[
    bool | None,
    typer.Option(
        "--bipartite/--no-bipartite",
        help="Whether the two ends are two kinds of node, each with its own ids.",
        rich_help_panel=OWN_GRAPH,
    ),
]
Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Whether the edge list's first row names its columns.",
        rich_help_panel=OWN_GRAPH,
    ),
]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE", help="A Python file of your own methods.")
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="The time limit of each run.", rich_help_panel=RUNNING)
]
Memory = Annotated[
    float | None,
    typer.Option(
        metavar="GB",
        help="The memory limit of each run.",
        show_default="80% of what is allowed, shared",
        rich_help_panel=RUNNING,
    ),
]
RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a run.")]


def reading(arguments: dict[str, object]) -> "ReadOptions":
    """From a command's arguments, those that say how to read the user's graph."""
    from graphduel.datasets.io.options import ReadOptions

    given: dict[str, Any] = {name: arguments.get(name) for name in ReadOptions.__dataclass_fields__}
    return ReadOptions(**given)
