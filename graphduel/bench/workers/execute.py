"""One job, inside a worker: hand over what the algorithm names, time it, and score its answer."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from graphduel.algorithms.declare import Algorithm
from graphduel.bench.environment import hardware
from graphduel.bench.workers.job import Finished, Job
from graphduel.bench.workers.stopwatch import Stopwatch
from graphduel.core.digest import digest
from graphduel.core.errors import Skip
from graphduel.core.record import Record
from graphduel.core.seeds import sample_nodes, seeded
from graphduel.core.sharing import forget_shared, shared
from graphduel.datasets.dataset import Dataset
from graphduel.reports.results import Outcome
from graphduel.tasks.answers import CHECKS, BadAnswer
from graphduel.tasks.declare import Estimated, Problem, Scores, Task

DATA_INPUTS = ("graph", "features", "labels", "validation", "k", "truth", "scores_unseen")
STACKED_INPUTS = ("labels", "validation")
PROBED = ("answer", "prediction", *STACKED_INPUTS)
KEPT_PROBLEMS = 8


@dataclass(frozen=True)
class _Call:
    algorithm: Algorithm
    arguments: dict[str, Any]
    seeds: tuple[int, ...]
    n_nodes: int
    fingerprint: str

    def answers(self, record: Record) -> list[Any]:
        recording = {"record": record} if "record" in self.algorithm.inputs else {}
        with seeded(self.seeds[0]):
            answer = self.algorithm.function(**self.arguments, **recording)
        if "seeds" not in self.algorithm.inputs:
            answer = [answer]
        elif not hasattr(answer, "__len__") or len(answer) != len(self.seeds):
            raise BadAnswer(
                f"A method that names seeds returns a list with an answer for each: here {len(self.seeds)}."
            )
        return [CHECKS[self.algorithm.kind](each, self.n_nodes) for each in answer]


# Several boards may hand a method the same inputs. Its answer is then computed once, and charged to each.
_shared_answers = shared(_Call.answers)


def execute(
    job: Job, dataset: Dataset, task: Task, algorithm: Algorithm, announce: Callable[[bool], None]
) -> list[Finished]:
    is_embedding = algorithm.kind == "embedding"
    variant = (
        None
        if job.purpose in ("score", "probe")
        else (job.purpose, algorithm.kind, is_embedding or "validation" in algorithm.inputs)
    )
    problems = [_pose(dataset, task, tuple(job.task_settings.items()), seed, variant) for seed in job.seeds]
    data = _data_for(algorithm, problems, task.name)
    run = {"seed": job.seeds[0], "seeds": list(job.seeds), "device": job.device}
    estimated = {name: data.pop(name) for name in list(data) if isinstance(data[name], Estimated)}
    # Copies, since a read-only flag does not stop PyTorch or C from writing.
    arguments = (
        copy.deepcopy(data) | {name: run[name] for name in run.keys() & algorithm.inputs} | job.settings
    )
    answer_key = digest(job.algorithm, job.settings, run, data) if algorithm.kind != "link_scorer" else ""
    call = _Call(algorithm, arguments, job.seeds, dataset.graph.n_nodes, answer_key)
    record = Record(sample_nodes(call.n_nodes) if job.seeds[0] == 0 and job.purpose == "score" else None)
    if job.purpose == "probe":
        forget_shared()
    stopwatch = Stopwatch(announce)
    with seeded(job.seeds[0]), stopwatch.timing():
        estimates = {name: value.compute() for name, value in estimated.items()}
        if estimates:
            answer_key = answer_key and digest(answer_key, estimates)
            call = replace(call, arguments=arguments | estimates, fingerprint=answer_key)
        for name, value in estimates.items():
            record.value(f"estimated {name}", value)
        answers = _shared_answers(call, record) if answer_key else call.answers(record)
        predictions = [
            problem.heads[algorithm.kind](answer, seed) if algorithm.kind in problem.heads else answer
            for problem, answer, seed in zip(problems, answers, job.seeds, strict=True)
        ]
    if job.purpose == "export":
        assert problems[0].tabulate is not None
        return [Finished(Outcome("ok", seconds=stopwatch.seconds), problems[0].tabulate(predictions[0]))]
    if is_embedding:
        record.embedding(answers[0])
    common = {
        "seconds": stopwatch.seconds / len(job.seeds),
        "machine": hardware(),
        "batch": len(job.seeds),
        "given": _given(data, problems[0].head_inputs if is_embedding else ()),
        "stand_in": record.stand_in_for_features,
    }
    if job.purpose == "probe":
        seen = problems[0].inputs | {"answer": answers[0], "prediction": predictions[0]}
        arrays = {
            name: value for name, value in seen.items() if name in PROBED and isinstance(value, np.ndarray)
        }
        return [Finished(_scored(task, problems[0], predictions[0], record, common), arrays)]
    # The record describes the first seed of a batch.
    records = [record] + [Record()] * (len(job.seeds) - 1)
    return [
        Finished(
            _scored(task, problem, prediction, own, common), _arrays(problem, prediction, own), answer_key
        )
        for problem, prediction, own in zip(problems, predictions, records, strict=True)
    ]


@lru_cache(maxsize=KEPT_PROBLEMS)
def _pose(
    dataset: Dataset, task: Task, settings: tuple[Any, ...], seed: int, variant: tuple[str, str, bool] | None
) -> Problem:
    # A variant starts from its own copy of the split, so that it does not depend on which others came before.
    with seeded(seed):
        problem = task.pose(dataset, dict(settings), seed)
    if variant is None:
        return problem
    purpose, kind, sees_validation = variant
    derive = problem.for_tuning if purpose == "tune" else problem.for_export
    if derive is None:
        raise Skip(f"the task {task.name} offers no way to {purpose}")
    return derive(kind, sees_validation)


def _data_for(algorithm: Algorithm, problems: list[Problem], task: str) -> dict[str, Any]:
    first, data = problems[0], {}
    for name in (name for name in DATA_INPUTS if name in algorithm.inputs):
        if first.inputs.get(name) is not None:
            is_stacked = "seeds" in algorithm.inputs and name in STACKED_INPUTS
            data[name] = (
                _stack([problem.inputs[name] for problem in problems]) if is_stacked else first.inputs[name]
            )
        elif algorithm.inputs[name]:
            absent = "the graph has none" if name == "features" else f"the {task} task gives none here"
            raise Skip(f"needs {name}, and {first.lacking.get(name, absent)}")
    if "labels" in data:
        data |= {name: value.with_labels for name, value in data.items() if isinstance(value, Estimated)}
    return data


def _stack(values: list[Any]) -> Any:
    return (
        tuple(map(np.stack, zip(*values, strict=True))) if isinstance(values[0], tuple) else np.stack(values)
    )


def _given(data: dict[str, Any], from_head: tuple[str, ...]) -> list[str]:
    received = {*data, *from_head}
    if isinstance(data.get("validation"), np.ndarray):
        received.add("labels")
    return [name for name in DATA_INPUTS if name in received and name not in ("validation", "scores_unseen")]


def _scored(task: Task, problem: Problem, prediction: Any, record: Record, common: dict[str, Any]) -> Outcome:
    result = problem.score(prediction)
    scores = result if isinstance(result, Scores) else Scores(result)
    ranked_by = list(task.metrics)[:1] if problem.ranked_by is None else list(problem.ranked_by)
    return Outcome(
        "ok",
        metrics=_finite({name: scores.metrics.get(name, math.nan) for name in task.metrics}),
        notes=record.notes,
        values=_finite(record.values),
        sampled=[*record.sampled_measures, *scores.sampled],
        facts={"ranked_by": ranked_by} | problem.facts | scores.facts,
        **common,
    )


def _finite(values: dict[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if math.isfinite(value)}


def _arrays(problem: Problem, prediction: Any, record: Record) -> dict[str, Any]:
    if record.sample is None or problem.illustrate is None:
        return {}
    return record.arrays | problem.illustrate(prediction, record.sample)
