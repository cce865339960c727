"""The commands that start from a run's folder: `report`, `check` and `export`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from graphduel.bench.console import console
from graphduel.cli import options
from graphduel.core import defaults
from graphduel.core.errors import UsageError

PREVIEW_ROWS, PREVIEW_COLUMNS = 10, 8


def report(
    folder: options.RunFolder,
    latex: Annotated[
        bool, typer.Option("--latex", help="Also write the boards as LaTeX, in DIR/latex.")
    ] = False,
    figures: Annotated[
        bool, typer.Option("--figures", help="Also write the figures as files, in DIR/figures.")
    ] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Also write DIR/summary.md, with a line for each board.")
    ] = False,
) -> None:
    """Write the report again, from the store alone."""
    from graphduel.bench.folder import Folder
    from graphduel.reports import files

    with Folder.open(folder) as opened:
        opened.write_report()
        for wanted, place, make in (
            (latex, "latex", files.latex),
            (figures, "figures", files.figure_files),
            (summary, "summary.md", files.summary),
        ):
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
    algorithm: Annotated[
        str | None,
        typer.Option(
            metavar="A", help="The method whose answer you want.", show_default="the recommended one"
        ),
    ] = None,
    dataset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|PATH", help="Which of the run's graphs, or newer data to fit the method on."
        ),
    ] = None,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Write the first seed's test predictions.")
    ] = False,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .csv or .parquet file.", show_default="a CSV file in DIR"),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="How many new links, or items for each user.", show_default="1000, or 10"
        ),
    ] = None,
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
    timeout: options.Timeout = defaults.TIMEOUT_SECONDS,
    memory: options.Memory = None,
) -> None:
    """Fit one method on all your labels or edges, and write its answer under your node ids."""
    from graphduel.bench.export import ExportFailed, Wanted, export_stored, table_bytes
    from graphduel.bench.folder import Folder
    from graphduel.bench.planning.job import Limits

    reading = options.reading(locals())
    wanted = Wanted(task, algorithm, dataset, top, held_out, reading)
    with Folder.open(folder) as opened:
        opened.claim([to.absolute()] if to else [])
        try:
            table = export_stored(opened.store, wanted, Limits(timeout, memory), console(stderr=True).print)
        except ExportFailed as failure:
            console(stderr=True).print(f"Error: {failure}")
            raise typer.Exit(1) from None
        algorithm = table.attrs["algorithm"]
        parts = task, dataset and Path(dataset).name, algorithm, "held-out" if held_out else ""
        file = to or folder / (re.sub(r"[^\w.=-]+", "_", "-".join(filter(None, parts))) + ".csv")
        opened.write({file.absolute(): table_bytes(table, file)})
    console().print(table.head(PREVIEW_ROWS).to_string(index=False, max_cols=PREVIEW_COLUMNS))
    console().print(f"Wrote {len(table):,} rows from {algorithm} to {file}")
