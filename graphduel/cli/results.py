"""The commands that start from a run's folder: `report`, `check` and `export`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from graphduel.bench.console import console
from graphduel.cli import options
from graphduel.core import defaults
from graphduel.core.errors import UsageError

PREVIEW_ROWS = 10


def report(
    folder: options.RunFolder,
    latex: Annotated[
        bool, typer.Option("--latex", help="Also write the boards as LaTeX, in DIR/latex.")
    ] = False,
    figures: Annotated[
        bool, typer.Option("--figures", help="Also write the figures as files, in DIR/figures.")
    ] = False,
) -> None:
    """Write the report again, from the store alone."""
    from graphduel.bench.folder import Folder
    from graphduel.reports import files

    with Folder.open(folder) as opened:
        opened.write_report()
        for wanted, place, make in ((latex, "latex", files.latex), (figures, "figures", files.figure_files)):
            if wanted:
                opened.write_from_results(make)
                console().print(f"Wrote {folder / place}")
    console().print(f"The leaderboard is {folder / 'leaderboard.html'}")


def check(
    folder: options.RunFolder,
    baseline: Annotated[Path, typer.Option(metavar="FILE", help="The committed scores to compare with.")],
    update: Annotated[bool, typer.Option("--update", help="Write the baseline from this run.")] = False,
    tolerance: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]DROP",
            help="The drop allowed. NAME is a metric, an algorithm, or algorithm/metric.",
            show_default=str(defaults.TOLERANCE),
        ),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Gate this metric.", show_default="those that rank a board"),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="FACTOR", help="Also fail a row that is this many times slower.")
    ] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a Markdown summary.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
) -> None:
    """Compare a run with a baseline, and exit with 1 if a score dropped."""
    from graphduel.bench.gate.check import GateFailed, check

    tolerances = dict(map(_tolerance, tolerance or []))
    try:
        report = check(
            folder,
            baseline,
            update=update,
            tolerance=tolerances,
            metrics=metric or (),
            time=time,
            markdown=markdown,
            junit=junit,
        )
    except GateFailed as failure:
        console().print(str(failure))
        raise typer.Exit(1) from None
    console().print(report)


def _tolerance(text: str) -> tuple[str, float]:
    name, _, drop = text.rpartition("=")
    try:
        return name, float(drop)
    except ValueError:
        raise UsageError(
            f"Cannot read the tolerance '{text}'. Write 0.02, mrr=0.02, gcn=0.02 or gcn/ari=0.02."
        ) from None


def export(
    folder: options.RunFolder,
    task: Annotated[str, typer.Option(metavar="T", help="One of the run's tasks.")],
    algorithm: Annotated[str, typer.Option(metavar="A", help="The method whose answer you want.")],
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which graph, if the run had several.")
    ] = None,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .csv or .parquet file.", show_default="a CSV file in DIR"),
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="N", help="How many new links to list.")
    ] = defaults.EXPORTED_LINKS,
    timeout: options.Timeout = defaults.TIMEOUT_SECONDS,
    memory: options.Memory = None,
) -> None:
    """Fit one method on all your labels or edges, and write its answer under your node ids."""
    from graphduel.bench.export import ExportFailed, export_stored, table_bytes
    from graphduel.bench.folder import Folder
    from graphduel.bench.planning.job import Limits

    name = re.sub(r"[^\w.=-]+", "_", "-".join(filter(None, (task, dataset, algorithm))))
    file = to or folder / f"{name}.csv"
    with Folder.open(folder) as opened:
        opened.claim([file.absolute()])
        try:
            limits, warn = Limits(timeout, memory), console(stderr=True).print
            table = export_stored(opened.store, task, algorithm, dataset, top, limits, warn)
        except ExportFailed as failure:
            console(stderr=True).print(f"Error: {failure}")
            raise typer.Exit(1) from None
        opened.write({file.absolute(): table_bytes(table, file)})
    console().print(table.head(PREVIEW_ROWS).to_string(index=False))
    console().print(f"Wrote {len(table):,} rows to {file}")
