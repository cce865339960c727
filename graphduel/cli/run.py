"""`graphduel run`."""

from pathlib import Path
from typing import Annotated

import typer

from graphduel.bench.console import console
from graphduel.cli import options
from graphduel.cli.options import RUNNING
from graphduel.core import defaults
from graphduel.core.errors import UsageError

MOST_REASONS = 3


def run(
    suite: Annotated[
        str, typer.Argument(help="quick, full, study, paper, sweeps, ci, or a TOML file.")
    ] = defaults.SUITE,
    task: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Keep this task's boards: link:test=0.2.")
    ] = None,
    dataset: Annotated[
        list[str] | None, typer.Option(metavar="NAME|PATH", help="Use this graph on every board.")
    ] = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(metavar="A", help="Run this method: gcn:hidden=32.")
    ] = None,
    seeds: Annotated[
        str | None,
        typer.Option(
            metavar="N|auto",
            help="Use seeds 0..N-1, or add seeds until duels are decided.",
            show_default="the suite's",
        ),
    ] = None,
    margin: Annotated[
        float, typer.Option(metavar="GAP", help="The least gap that matters.")
    ] = defaults.MARGIN,
    budget: Annotated[
        float | None,
        typer.Option(
            metavar="MINUTES",
            help="The most time for added seeds, summed over their runs.",
            show_default="as much as the first round, and at least 2.5",
        ),
    ] = None,
    plugins: options.Plugins = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the store and the report go.")] = Path(
        defaults.OUT
    ),
    tune: Annotated[
        int, typer.Option(metavar="TRIALS", help="Give each run this many trials on validation data.")
    ] = 0,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan with its time and memory, and run nothing.")
    ] = False,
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
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Runs at a time.", show_default="one a core", rich_help_panel=RUNNING),
    ] = None,
    threads: Annotated[
        int, typer.Option(metavar="N", help="Threads for each run.", rich_help_panel=RUNNING)
    ] = 1,
    device: Annotated[
        str, typer.Option(metavar="cpu|cuda", help="Where neural methods train.", rich_help_panel=RUNNING)
    ] = "cpu",
    timeout: options.Timeout = defaults.TIMEOUT_SECONDS,
    memory: options.Memory = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=RUNNING)
    ] = None,
) -> None:
    """Run a suite and write its leaderboard. Finished runs are reused."""
    from graphduel.bench.folder import mark_starting
    from graphduel.bench.planning.job import Limits
    from graphduel.bench.planning.request import Request
    from graphduel.bench.runner import preview, running

    if not dry_run:
        mark_starting(out)
    request = Request(
        Limits(timeout, memory, threads),
        suite,
        tasks=task or [],
        datasets=dataset or [],
        algorithms=algorithm or [],
        plugins=plugins or [],
        seeds=int(seeds) if seeds and seeds.isdecimal() else seeds,
        margin=margin,
        budget=budget,
        options=options.reading(locals()),
        tune=tune,
        device=device,
    )
    terminal = console()
    if dry_run:
        preview(request, out, jobs, terminal)
        return
    with running(request, out, jobs, scheduler, terminal) as (results, *_):
        from graphduel.reports.terminal import summary

        terminal.print(f"The leaderboard is {out / 'leaderboard.html'}\n")
        terminal.print(summary(results, str(out)), soft_wrap=False)
    if all(each.outcome.status == "skipped" for each in results.runs):
        reasons = list(dict.fromkeys(each.outcome.message for each in results.runs))
        raise UsageError(f"Nothing ran, because every run was skipped: {'; '.join(reasons[:MOST_REASONS])}.")
    if any(each.outcome.status == "failed" for each in results.runs):
        raise typer.Exit(1)
