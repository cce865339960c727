"""`graphduel.run`: the command line's `run`, for Python."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from graphduel.bench import defaults
from graphduel.bench.console import console
from graphduel.bench.data import Reading
from graphduel.bench.folder import mark_starting
from graphduel.bench.request import Request
from graphduel.bench.runner import running
from graphduel.bench.workers.job import Limits
from graphduel.core.errors import unknown
from graphduel.datasets.files import ReadOptions
from graphduel.reports.results import Results

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Leaderboard:
    results: pd.DataFrame
    """The rows of `results.csv`."""
    out: Path
    computed: int
    """How many runs were not in the store."""
    _text: str
    _html: str
    _request: Request
    _run: Results
    """Its own, since a later run may use the same folder."""

    def export(
        self, task: str, algorithm: str, dataset: str | None = None, top: int = defaults.EXPORTED_LINKS
    ) -> pd.DataFrame:
        """Fit one method on all the labels or edges, and return its answer under your node ids."""
        from graphduel.bench.export import export

        return export(self._request, self._run, task, algorithm, dataset, top, warnings.warn)

    def __repr__(self) -> str:
        return self._text

    def __fspath__(self) -> str:
        return str(self.out)

    def _repr_html_(self) -> str:
        return self._html


def run(
    suite: str | Path = defaults.SUITE,
    *,
    tasks: Any = None,
    datasets: Any = None,
    algorithms: Any = None,
    plugins: Any = None,
    seeds: int | None = None,
    labels: Any = None,
    features: Any = None,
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

    The arguments are the options of `graphduel run`. Each of `tasks`, `datasets`, `algorithms` and `plugins` is
    one item or a list, and takes decorated functions as well as names. `datasets` also takes paths, NetworkX
    graphs, PyG `Data`, SciPy matrices, DataFrames of edges, and a dict that names them. `read_options` are
    `source`, `target`, `weight` and `header`.

    A wrong call raises `UsageError`. An algorithm that fails does not: see the `status` column.
    """
    from graphduel.reports.notebook import notebook_html
    from graphduel.reports.table import results_frame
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
        reading=Reading(labels, features, _read_options(read_options)),
        tune=tune,
        device=device,
    )
    with running(request, Path(out), jobs, scheduler, console(quiet=quiet)) as (results, computed):
        page = Console(width=120, color_system=None, force_jupyter=False)
        with page.capture() as text:
            page.print(summary(results))
        return Leaderboard(
            results_frame(results), Path(out), computed, text.get(), notebook_html(results), request, results
        )


def _read_options(given: dict[str, Any]) -> ReadOptions:
    valid = [*run.__kwdefaults__, *ReadOptions.__dataclass_fields__]  # type: ignore[misc]
    for name in given.keys() - valid:
        raise unknown("argument", name, valid)
    return ReadOptions(**given)


def _as_list(items: Any) -> list[Any]:
    return [] if items is None else list(items) if isinstance(items, list | tuple) else [items]
