"""How long the pending runs will take on this machine, and how much memory they will need."""

import math
import timeit
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphduel.bench.planning.plan import PlannedRun
from graphduel.reports import wording
from graphduel.results.records import DatasetInfo, Names
from graphduel.verdicts.rounds import LEAST_BUDGET_SECONDS

REFERENCE_SECONDS = 0.0038
"""What `_probe` takes on the machine whose runs the costs were fitted to."""
START_SECONDS, SECONDS_FOR_TASK = 2.0, 0.7
"""For the workers' imports, and for each task's part of the report."""
SECONDS_BESIDE_RUN, SECONDS_BESIDE_NODE = 0.005, 3e-6
MAIN_BYTES, WORKER_BYTES = 250e6, 450e6
BYTES_FOR_EDGE, BYTES_FOR_CELL = 50, 4
NOTABLE_SHARE, NOTABLE_SECONDS = 0.3, 120


@dataclass(frozen=True)
class Forecast:
    pending: Sequence[PlannedRun]
    datasets: dict[str, DatasetInfo]

    @cached_property
    def runs(self) -> list[PlannedRun]:
        """Those that will compute something."""
        return [
            run
            for run in self.pending
            if not run.skip_reason
            and (self._data(run).classes or not run.experiment.algorithm.component.inputs.get("labels"))
        ]

    @property
    def job_bytes(self) -> float:
        """The most that one worker will hold."""
        peaks = (run.megabytes * 2**20 + _data_bytes(self._data(run)) for run in self.runs)
        return WORKER_BYTES + max(peaks, default=0)

    def sentences(self, jobs: int, is_auto: bool, budget: float | None) -> str:
        """Empty if nothing will be computed."""
        if not (runs := self.runs):
            return ""
        jobs, pace, rows = min(jobs, len(runs)), machine_pace(), defaultdict[Names, float](float)
        for run in runs:
            rows[run.experiment.labels] += pace * self._seconds(run)
        work, longest = sum(rows.values()), pace * max(map(self._seconds, runs))
        beside = pace * (START_SECONDS + SECONDS_FOR_TASK * len({task for task, _, _ in rows}))
        seconds = beside + max(work / jobs, longest)
        memory = MAIN_BYTES + max(map(_data_bytes, self.datasets.values())) + jobs * self.job_bytes
        text = (
            f"{'The first round' if is_auto else 'This'} should take about {wording.duration(seconds)} "
            f"with {wording.count(jobs, 'job')}, and {wording.memory(round(memory))} of memory."
        )
        (task, dataset, algorithm), dearest = max(rows.items(), key=lambda row: row[1])
        if seconds > NOTABLE_SECONDS and NOTABLE_SHARE < dearest / work < 1:
            text += f" Of that time, {algorithm} takes {wording.percent(dearest / work)}, for {task} on {dataset}."
        later = max(work, LEAST_BUDGET_SECONDS) if budget is None else 60 * budget
        if is_auto and later:
            text += f" If a duel is still open then, later rounds add up to {wording.duration(later / jobs)}."
        if any(run.experiment.algorithm.entry.is_plugin for run in runs):
            text += " A plugin is taken to cost as much as a typical method of its family."
        return text

    def _data(self, run: PlannedRun) -> DatasetInfo:
        return self.datasets[run.experiment.dataset.label]

    def _seconds(self, run: PlannedRun) -> float:
        return run.cost + SECONDS_BESIDE_RUN + SECONDS_BESIDE_NODE * self._data(run).nodes


def machine_pace() -> float:
    """How many times as long as the reference machine this one takes."""
    return min(timeit.repeat(_probe, number=1, repeat=5)) / REFERENCE_SECONDS


def _probe() -> None:
    """A little of what methods spend their time on: the interpreter, arithmetic on arrays, and scattered reads."""
    sum(math.sqrt(number) for number in range(30_000))
    values = np.random.default_rng(0).random(100_000)
    np.exp(values)[values.argsort()].cumsum()


def _data_bytes(data: DatasetInfo) -> float:
    return BYTES_FOR_EDGE * data.edges + BYTES_FOR_CELL * data.feature_cells
