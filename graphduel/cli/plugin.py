"""`graphduel plugin`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from graphduel.bench.console import console
from graphduel.cli import options
from graphduel.core.errors import UsageError

PROBE_SECONDS = 300.0

app = typer.Typer(no_args_is_help=True, help="Start a plugin, or check one.")


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The algorithm's name.")],
    kind: Annotated[
        str,
        typer.Option(
            help="partition, classifier, regressor, link_scorer, recommender, embedding or network."
        ),
    ] = "partition",
) -> None:
    """Write a plugin file that runs as it is."""
    from graphduel.bench.plugin_tools.starter import write_starter

    path = write_starter(name, kind)
    console().print(
        f"Wrote {path}. Next:\n    graphduel plugin test {path}\n    graphduel run --plugin {path}"
    )


@app.command()
def test(
    file: Annotated[Path, typer.Argument(help="The plugin file.")],
    dataset: Annotated[
        list[str] | None, typer.Option(metavar="NAME|PATH", help="Also look for leaks on this graph.")
    ] = None,
    labels: options.Labels = None,
    features: options.Features = None,
    timeout: options.Timeout = PROBE_SECONDS,
    memory: options.Memory = None,
) -> None:
    """Check that a plugin copes with awkward graphs, repeats under a seed and leaks nothing."""
    from graphduel.bench.planning.data import choose_datasets, require_use
    from graphduel.bench.planning.job import Limits
    from graphduel.bench.plugin_tools.checks import PluginChecker
    from graphduel.bench.plugins.registry import Registry
    from graphduel.datasets.io.options import ReadOptions

    registry, terminal, reading = Registry([file]), console(), ReadOptions(labels, features)
    registry.check_algorithms()
    if not registry.plugin_algorithms:
        raise UsageError(f"{file} declares no algorithm to test.")
    choices = [choice for item in dataset or [] for choice in choose_datasets(item, registry, reading, None)]
    require_use(reading, choices)
    faults = 0
    with closing(
        PluginChecker(registry, {choice.label: choice.load(0) for choice in choices}, Limits(timeout, memory))
    ) as checker:
        for entry in registry.plugin_algorithms:
            terminal.print(f"{entry.component.name} ({entry.component.kind})")
            for check in checker.check(entry):
                verdict = "FAILED" if check.faults else check.remark or "ok"
                terminal.print(f"  {check.name}: {verdict}", style="red" if check.faults else "green")
                for fault in check.faults:
                    terminal.print(f"    {fault}")
                faults += len(check.faults)
    if faults:
        raise typer.Exit(1)
