"""`graphduel.run`: the command line's `run`, for Python."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from graphduel.bench.console import console
from graphduel.bench.folder import mark_starting
from graphduel.bench.planning.job import Limits
from graphduel.bench.planning.request import Request
from graphduel.bench.plugins.global_state import restoring_generators_and_style
from graphduel.bench.runner import running
from graphduel.core import defaults
from graphduel.core.errors import unknown
from graphduel.datasets.io.options import ReadOptions
from graphduel.reports.figures.cache import FigureCache
from graphduel.results.records import Results
from graphduel.verdicts.boards import boards_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Leaderboard:
    """What `graphduel.run` returns. It shows itself in a terminal and in a notebook."""

    results: pd.DataFrame
    """The rows of `results.csv`."""
    verdicts: pd.DataFrame
    """The rows of `verdicts.csv`."""
    out: Path
    computed: int
    """How many runs were not in the store."""
    _text: str
    _html: str
    _request: Request
    _run: Results
    """Its own, since a later run may use the same folder."""

    @restoring_generators_and_style()
    def export(
        self,
        task: str,
        algorithm: str | None = None,
        dataset: object = None,
        top: int | None = None,
        *,
        held_out: bool = False,
        **read_options: Any,
    ) -> pd.DataFrame:
        """Fit one method on all the labels or edges, and return its answer under your node ids.

        Parameters
        ----------
        task : str
        algorithm : str, optional
            By default, the recommended method.
        dataset : optional
            The name of a graph, if the run had several. Or newer data to fit the method on: a path or a graph object.
        top : int, optional
            How many new links to list, by default 1000; or how many items for each user, by default 10.
        held_out : bool, default False
            Return the first seed's test predictions instead.
        **read_options
            `labels`, `features` and the like for newer data, where they differ from the run's.

        Examples
        --------
        >>> board = run(tasks="community", datasets="karate", algorithms="leiden", seeds=2, quiet=True)
        >>> list(board.export("community", "leiden"))
        ['node', 'community']
        """
        from graphduel.bench.export import Wanted, export

        wanted = Wanted(task, algorithm, dataset, top, held_out, _read_options(read_options))
        return export(self._request, self._run, wanted, warnings.warn)

    def __repr__(self) -> str:
        return self._text

    def __fspath__(self) -> str:
        return str(self.out)

    def _repr_html_(self) -> str:
        return self._html


@restoring_generators_and_style()
def run(
    suite: str | Path = defaults.SUITE,
    *,
    tasks: object = None,
    datasets: object = None,
    algorithms: object = None,
    plugins: object = None,
    seeds: int | str | None = None,
    margin: float = defaults.MARGIN,
    budget: float | None = None,
    labels: object = None,
    features: object = None,
    out: str | Path = defaults.OUT,
    tune: int = 0,
    jobs: int | None = None,
    threads: int = 1,
    device: str = "cpu",
    timeout: float = defaults.TIMEOUT_SECONDS,
    memory: float | None = None,
    scheduler: str | None = None,
    quiet: bool = False,
    **read_options: Any,
) -> Leaderboard:
    """Run a suite, write its report to `out`, and return the leaderboard.

    The parameters are the options of `graphduel run`. Each of the first four after `suite` is one item or a list.

    Parameters
    ----------
    suite : str or Path, default "quick"
        The name of a built-in suite, or a TOML file.
    tasks : str or task, optional
        Keep the boards of these tasks, under these settings, such as "link:test=0.2".
    datasets : optional
        Use these on every board: names, paths, decorated functions, NetworkX, igraph or PyG graphs, SciPy
        matrices, DataFrames of edges, or a dict that names such objects.
    algorithms : str or algorithm, optional
        Run these on every board that they fit, in place of the suite's.
    plugins : path or decorated function, optional
        Their algorithms join every board that they fit.
    seeds : int or "auto", optional
        Use the seeds 0 to `seeds - 1`, or add seeds in rounds until the duels are decided. By default the suite says.
    margin : float, default 0.01
        The least gap that matters. For a metric with no fixed scale, it is a share of the baseline's score.
    budget : float, optional
        The minutes that added seeds may take, summed over their runs. By default, as much as the first round and at
        least 3.
    labels, features : optional
        For your own graph: a file, a node attribute, or values by node id or position.
    out : str or Path, default "results"
        The folder for the store and the report. Runs that it already holds are reused.
    tune : int, default 0
        How many tuning trials each run gets.
    jobs, threads : int, optional
        How many runs go at a time, by default one for each core, and how many threads each has.
    device : {"cpu", "cuda"}, default "cpu"
    timeout, memory : float, optional
        The limits of each run, in seconds and gigabytes.
    scheduler : str, optional
        The address of a Dask scheduler to run on.
    quiet : bool, default False
    **read_options
        `source`, `target`, `weight`, `header`, `time`, `directed`, `bipartite` and `above`, for edges that do not
        explain themselves. `split` gives your own train, validation and test nodes as `labels` gives classes,
        `exclude` names columns to leave out, and `encoding` is that of text files.

    Returns
    -------
    Leaderboard

    Raises
    ------
    UsageError
        For a wrong call or unreadable input. An algorithm that fails raises nothing: see the `status` column.

    Examples
    --------
    >>> import graphduel
    >>> board = graphduel.run(tasks="community", datasets="karate", algorithms="leiden", seeds=2, quiet=True)
    >>> set(board.results.status)
    {'ok'}
    """
    from graphduel.reports.files import notebook_html
    from graphduel.reports.table import results_frame, verdicts_frame
    from graphduel.reports.terminal import summary

    mark_starting(Path(out))
    request = Request(
        Limits(timeout, memory, threads),
        suite,
        tasks=_as_list(tasks),
        datasets=_as_list(datasets),
        algorithms=_as_list(algorithms),
        plugins=_as_list(plugins),
        seeds=seeds,
        margin=margin,
        budget=budget,
        options=_read_options(read_options | {"labels": labels, "features": features}),
        tune=tune,
        device=device,
    )
    with running(request, Path(out), jobs, scheduler, console(quiet=quiet)) as (results, store, computed):
        page = Console(width=120, color_system=None, force_jupyter=False)
        with page.capture() as text:
            page.print(summary(results, str(out)))
        return Leaderboard(
            results_frame(results),
            verdicts_frame(boards_of(results)),
            Path(out),
            computed,
            text.get(),
            notebook_html(results, FigureCache(store.figure), str(out)),
            request,
            results,
        )


def _read_options(given: dict[str, Any]) -> ReadOptions:
    fields = ReadOptions.__dataclass_fields__
    for name in given.keys() - fields.keys():
        raise unknown("argument", name, [*signature(run).parameters, *fields])
    return ReadOptions(**given)


def _as_list(items: object) -> list[object]:
    return [] if items is None else list(items) if isinstance(items, list | tuple) else [items]
