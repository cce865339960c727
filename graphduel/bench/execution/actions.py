"""What a worker can do with a job: score it on test or as a tuning trial, export its answer, or probe it."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from inspect import signature
from typing import Any, Literal

import numpy as np

from graphduel.bench.execution.executor import Finished, LoadedJob
from graphduel.bench.execution.solve import solve
from graphduel.core.arrays import Array
from graphduel.core.defaults import EXPORTED_LINKS
from graphduel.core.errors import Skip
from graphduel.core.record import Record
from graphduel.core.seeds import sample_nodes, seeded
from graphduel.core.sharing import forget_shared
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import AnswerArrays, Outcome
from graphduel.tasks.answers import EMBEDDING
from graphduel.tasks.declare import Problem, Scores, Task

KEPT_PROBLEMS, LARGE_EDGES = 8, 1_000_000
"""A worker keeps so many splits of a small graph, and one of a large one."""
COLUMN_SEEDS = 3

Variant = Literal["tuning", "export"]


@dataclass(frozen=True)
class Probe:
    """What a check of a plugin looks at. Whatever is not an array is None."""

    answer: Array | None
    prediction: Array | None
    labels: Array | None
    validation: Array | None


def score(loaded: LoadedJob) -> list[Finished[AnswerArrays]]:
    problems = _problems(loaded)
    record = Record(sample_nodes(loaded.dataset.graph.n_nodes) if loaded.job.seeds[0] == 0 else None)
    solution = solve(loaded, problems, record)
    if loaded.algorithm.kind == EMBEDDING.name:
        record.embedding(solution.answers[0])
    finished = []
    for seed, problem, prediction in zip(loaded.job.seeds, problems, solution.predictions, strict=True):
        outcome, scores = _scored(loaded.task, problem, prediction, solution.outcome, record)
        if problem.column_scores and seed < COLUMN_SEEDS:
            outcome = replace(outcome, column_scores=_finite(problem.column_scores()))
        finished.append(Finished(outcome, _arrays(scores, record), solution.answer_key))
        record = Record()  # it describes the first seed of a batch
    return finished


def score_trial(loaded: LoadedJob) -> list[Finished[AnswerArrays]]:
    (problem,), record = _problems(loaded, "tuning"), Record()
    solution = solve(loaded, [problem], record)
    return [Finished(_scored(loaded.task, problem, solution.predictions[0], solution.outcome, record)[0])]


def export(loaded: LoadedJob, top: int | None = None) -> list[Finished[dict[str, Array]]]:
    """A task's `tabulate` may name `top`. Otherwise, a table with scores is cut to that many rows."""
    (problem,) = _problems(loaded, "export")
    if problem.tabulate and "top" in signature(problem.tabulate).parameters:
        return _tabulated(
            loaded, replace(problem, tabulate=partial(problem.tabulate, **{"top": top} if top else {}))
        )
    (finished,) = _tabulated(loaded, problem)
    table = finished.output or {}
    kept = slice((top or EXPORTED_LINKS) if "score" in table else None)
    return [replace(finished, output={name: column[kept] for name, column in table.items()})]


def export_held_out(loaded: LoadedJob) -> list[Finished[dict[str, Array]]]:
    return _tabulated(loaded, *_problems(loaded))


def _tabulated(loaded: LoadedJob, problem: Problem) -> list[Finished[dict[str, Array]]]:
    if problem.tabulate is None:
        raise Skip(f"the task {loaded.task.name} has no table to export")
    solution = solve(loaded, [problem], Record())
    return [Finished(solution.outcome, problem.tabulate(solution.predictions[0]))]


def probe(loaded: LoadedJob) -> list[Finished[Probe]]:
    (problem,), record = _problems(loaded), Record()
    forget_shared()
    solution = solve(loaded, [problem], record)
    handed = problem.inputs.get("labels", problem.inputs.get("values")), problem.inputs.get("validation")
    (prediction,) = solution.predictions
    seen = *solution.answers, prediction[0] if isinstance(prediction, tuple) else prediction, *handed
    outcome, _ = _scored(loaded.task, problem, solution.predictions[0], solution.outcome, record)
    return [
        Finished(
            outcome, Probe(*(np.asarray(value) if hasattr(value, "__array__") else None for value in seen))
        )
    ]


def _problems(loaded: LoadedJob, variant: Variant | None = None) -> list[Problem]:
    algorithm, settings = loaded.algorithm, tuple(loaded.job.task_settings.items())
    # The head of an embedding is handed the validation data.
    sees_validation = algorithm.kind == EMBEDDING.name or "validation" in algorithm.inputs
    derivation = variant and (variant, algorithm.kind, sees_validation)
    pose = _pose_large if loaded.dataset.graph.n_edges > LARGE_EDGES else _pose_small
    return [pose(loaded.dataset, loaded.task, settings, seed, derivation) for seed in loaded.job.seeds]


def _pose(
    dataset: Dataset,
    task: Task,
    settings: tuple[Any, ...],
    seed: int,
    derivation: tuple[Variant, str, bool] | None,
) -> Problem:
    # A variant starts from its own copy of the split, so that it does not depend on which others came before.
    with seeded(seed):
        problem = task.pose(dataset, dict(settings), seed)
    if derivation is None:
        return problem
    variant, kind, sees_validation = derivation
    derive = problem.for_tuning if variant == "tuning" else problem.for_export
    if derive is None:
        raise Skip(f"the task {task.name} offers no {variant}")
    return derive(kind, sees_validation)


_pose_small, _pose_large = (lru_cache(maxsize=kept)(_pose) for kept in (KEPT_PROBLEMS, 1))


def _scored(
    task: Task, problem: Problem, prediction: object, timed: Outcome, record: Record
) -> tuple[Outcome, Scores]:
    result = problem.score(prediction)
    scores = result if isinstance(result, Scores) else Scores(result)
    outcome = replace(
        timed,
        metrics=_finite({metric.name: scores.metrics.get(metric.name, math.nan) for metric in task.metrics}),
        ranked_by=[task.metrics[0].name] if problem.ranked_by is None else list(problem.ranked_by),
        notes=record.notes,
        values=_finite(record.values),
        sampled=[*record.sampled_measures, *scores.sampled],
        facts=scores.facts,
        jackknife={name: values for name, values in scores.jackknife.items() if np.isfinite(values).all()},
    )
    return outcome, scores


def _finite(values: dict[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if math.isfinite(value)}


def _arrays(scores: Scores, record: Record) -> AnswerArrays | None:
    if record.sample is None or scores.arrays is None:
        return None
    snapshots = {epoch: vectors for epoch, vectors in record.embeddings.items() if epoch is not None}
    return replace(scores.arrays(record.sample), embedding=record.embeddings.get(None), snapshots=snapshots)
