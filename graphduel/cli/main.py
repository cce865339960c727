"""The `graphduel` command: its subcommands, and its exit status."""

import signal
import sys
from typing import Annotated

import typer

from graphduel.bench.console import console, spell_out_what_streams_lack
from graphduel.cli import catalogue, plugin, results, run
from graphduel.core.errors import UsageError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(results.report)
app.command()(results.check)
app.command()(results.export)
app.command("list")(catalogue.list_names)
app.add_typer(catalogue.data, name="data")
app.add_typer(plugin.app, name="plugin")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"graphduel {version('graphduel')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Is a graph neural network worth it on your graph, or does a classical algorithm do as well?"""


def main() -> None:
    # A CI's or a batch queue's request to stop is treated as Ctrl-C, which a background job would else ignore.
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    spell_out_what_streams_lack()
    invoke()


def invoke() -> None:
    try:
        app(prog_name="graphduel")
    except UsageError as error:
        console(stderr=True).print(f"Error: {error}")
        sys.exit(2)
