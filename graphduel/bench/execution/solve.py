"""Hands an algorithm what it names, and times its answer and the head that makes it a prediction."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphduel.algorithms.declare import RUN_INPUTS, Algorithm
from graphduel.bench.environment import hardware
from graphduel.bench.execution.executor import LoadedJob
from graphduel.bench.execution.gpu import start_cuda
from graphduel.bench.execution.stopwatch import Stopwatch
from graphduel.core.digest import digest
from graphduel.core.errors import Skip
from graphduel.core.record import Record
from graphduel.core.seeds import seeded
from graphduel.core.sharing import shared
from graphduel.results.records import Outcome
from graphduel.tasks.answers import BadAnswer, Kind
from graphduel.tasks.declare import Problem, Task
from graphduel.tasks.inputs import Deferred, Estimated, Missing

LARGE_INPUTS = {"graph", "links", "features"}
"""The built-in methods only read these."""


@dataclass(frozen=True)
class Solution:
    """An answer and a prediction for each seed."""

    answers: list[Any]
    predictions: list[Any]
    outcome: Outcome
    """With all but the scores."""
    answer_key: str


@dataclass(frozen=True)
class _Call:
    algorithm: Algorithm
    kind: Kind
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
        return [self.kind.check(each, self.n_nodes) for each in answer]


# Several boards may hand a method the same inputs. Its answer is then computed once, and charged to each.
_shared_answers = shared(_Call.answers)


def solve(loaded: LoadedJob, problems: list[Problem], record: Record) -> Solution:
    job, algorithm, kind = loaded.job, loaded.algorithm, loaded.task.kinds[loaded.algorithm.kind]
    data = _data_for(algorithm, problems, loaded.task)
    estimated = {name: data.pop(name) for name in list(data) if isinstance(data[name], Estimated)}
    run = {"seed": job.seeds[0], "seeds": list(job.seeds), "device": job.device}
    arguments: dict[str, Any] = (
        _handed(data, job.algorithm in job.plugins)
        | {name: run[name] for name in run.keys() & algorithm.inputs}
        | job.settings
    )
    key = digest(job.algorithm, job.settings, run, data, repr(kind.check)) if kind.is_array else ""
    heads = [problem.heads.get(kind.name, lambda answer, seed: answer) for problem in problems]
    if job.device == "cuda":
        start_cuda()
    stopwatch = Stopwatch(loaded.announce)
    with seeded(job.seeds[0]), stopwatch.timing():
        for name, value in estimated.items():
            arguments[name] = value.compute()
            record.value(f"estimated {name}", arguments[name])
            key = key and digest(key, arguments[name])
        call = _Call(algorithm, kind, arguments, job.seeds, loaded.dataset.graph.n_nodes, key)
        answers = _shared_answers(call, record) if key else call.answers(record)
        predictions = [
            head(answer, seed) for head, answer, seed in zip(heads, answers, job.seeds, strict=True)
        ]
    received = [
        offer for offer in loaded.task.offers if offer.name in (*data, *getattr(heads[0], "uses", ()))
    ]
    given = dict.fromkeys(offer.name if offer.given_as is None else offer.given_as for offer in received)
    outcome = Outcome(
        "ok",
        seconds=stopwatch.seconds / len(job.seeds),
        spared_seconds=stopwatch.spared_seconds / len(job.seeds),
        given=list(filter(None, given)),
        stand_in=record.stand_in_for_features,
        machine=hardware(),
        batch=len(job.seeds),
    )
    return Solution(answers, predictions, outcome, key)


def _handed(data: dict[str, Any], to_plugin: bool) -> dict[str, Any]:
    """A plugin gets copies of everything, since a read-only flag does not stop PyTorch or C from writing."""
    uncopied = {} if to_plugin else {name: data[name] for name in data.keys() & LARGE_INPUTS}
    return copy.deepcopy({name: data[name] for name in data.keys() - uncopied}) | uncopied


def _data_for(algorithm: Algorithm, problems: list[Problem], task: Task) -> dict[str, Any]:
    offers, data = {offer.name: offer for offer in task.offers}, {}
    for name in (name for name in algorithm.inputs if name not in RUN_INPUTS):
        value = problems[0].inputs.get(name) if name in offers else None
        value = value.make() if isinstance(value, Deferred) else value
        if value is not None and not isinstance(value, Missing):
            is_stacked = "seeds" in algorithm.inputs and offers[name].per_seed
            data[name] = _stack([problem.inputs[name] for problem in problems]) if is_stacked else value
        elif algorithm.inputs[name]:
            absent = "the graph has none" if name == "features" else f"the {task.name} task gives none here"
            raise Skip(f"needs {name}, and {value.reason if value else absent}")
    if "labels" in data:
        data |= {name: value.with_labels for name, value in data.items() if isinstance(value, Estimated)}
    return dict(sorted(data.items()))


def _stack(values: list[Any]) -> object:
    return (
        tuple(map(np.stack, zip(*values, strict=True))) if isinstance(values[0], tuple) else np.stack(values)
    )
