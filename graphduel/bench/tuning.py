"""Equal tuning: the same number of seeded Optuna trials for each run, none of which sees a test answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from graphduel.algorithms.declare import Space
from graphduel.bench.execution.actions import score, score_trial
from graphduel.bench.execution.executor import Finished
from graphduel.bench.execution.reuse import RunCache
from graphduel.bench.execution.schedule import Execute
from graphduel.bench.planning.plan import PlannedRun
from graphduel.core.arrays import Array
from graphduel.core.digest import digest
from graphduel.core.seeds import derived_seed
from graphduel.core.settings import parse
from graphduel.results.records import AnswerArrays, Outcome, Search, Trial
from graphduel.verdicts.statistics import pareto_front

RANDOM_TRIALS = 5
"""Trials before the sampler starts to learn from the earlier ones."""


@contextmanager
def quiet_search() -> Iterator[None]:
    """Optuna would log every trial."""
    from optuna import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


def tuned(run: PlannedRun, execute: Execute, count: int, cache: RunCache) -> Finished[AnswerArrays]:
    """Search on validation data, then score the winner once on test. Trials are stored, so a search resumes."""
    typed = dict(parse(run.experiment.algorithm.label)[0].settings)
    space = {
        name: values for name, values in run.experiment.algorithm.component.space.items() if name not in typed
    }
    defaults = {name: run.job.settings[name] for name in space}
    attempts: list[Finished[AnswerArrays]] = []

    def attempt(settings: dict[str, Any]) -> Outcome:
        key = digest("trial", run.untuned_key, settings)
        trial = cache.get(key, run)
        if trial is None:
            (trial,) = execute(score_trial, replace(run.job, settings=run.job.settings | settings))
            cache.add(key, trial)
        attempts.append(trial)
        return trial.outcome

    first, search = (
        attempt(defaults) if space else Outcome("skipped", "every setting in its space was given"),
        None,
    )
    if first.status == "ok":
        directions = {metric.name: metric.direction or 1 for metric in run.experiment.task.component.metrics}
        signs = np.array([directions[metric] for metric in first.ranked_by])
        trials = _search(space, defaults, first, attempt, count, signs, run.seed)
        gains = {index: signs * trial.scores for index, trial in enumerate(trials) if trial.scores}
        # The earliest wins a tie, so the defaults stay unless a trial beats them.
        chosen = max(gains, key=lambda index: gains[index].sum(), default=0)
        front = [list(gains)[at] for at in pareto_front(list(gains.values()))] if len(signs) > 1 else []
        search = Search(first.ranked_by, trials, chosen, front)
    (finished,) = execute(
        score, replace(run.job, settings=run.job.settings | (search.best.settings if search else {}))
    )
    reads = [each.read for each in (*attempts, finished) if each.read]
    lost = [trial.outcome.message for trial in attempts if not trial.is_reusable]
    notes = [f"{len(lost)} of {count} trials gave no score. {lost[0]}"] if lost else []
    notes = notes if search else [f"Not tuned: {first.message}"]
    return replace(
        finished,
        outcome=replace(finished.outcome, notes=finished.outcome.notes + notes, tuning=search),
        read=reduce(or_, reads) if reads else None,
        lost_trials=len(lost),
    )


def _search(
    space: Space,
    defaults: dict[str, Any],
    first: Outcome,
    attempt: Callable[[dict[str, Any]], Outcome],
    count: int,
    signs: Array,
    seed: int,
) -> list[Trial]:
    import optuna

    distributions = {name: _distribution(values, defaults[name]) for name, values in space.items()}
    sampler = optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=derived_seed(seed, "tuning"))
    study = optuna.create_study(directions=["maximize"] * len(signs), sampler=sampler)
    # A default of None lies in no range. That trial still competes, but the sampler learns nothing from it.
    if all(isinstance(space[name], list) or value is not None for name, value in defaults.items()):
        study.enqueue_trial(defaults)
    trials = []
    for index in range(count):
        asked = study.ask(distributions)
        settings = {name: _rounded(value) for name, value in asked.params.items()} if index else defaults
        outcome = attempt(settings) if index else first
        scores = [outcome.metrics[metric] for metric in first.ranked_by if metric in outcome.metrics]
        is_usable = len(scores) == len(signs) and not outcome.facts.degenerate
        if is_usable and (index or asked.params == defaults):
            study.tell(asked, list(signs * scores))
        else:
            study.tell(asked, state=optuna.trial.TrialState.FAIL)
        trials.append(Trial(settings, scores if is_usable else None, outcome.seconds or 0.0))
    return trials


def _distribution(values: Sequence[Any], default: float | None) -> object:
    """Widened to hold the default."""
    from optuna import distributions

    if isinstance(values, list):
        return distributions.CategoricalDistribution(values if default in values else [default, *values])
    ends = [*values[:2], *([] if default is None else [default])]
    is_whole = all(isinstance(end, int) for end in ends)
    numbers = distributions.IntDistribution if is_whole else distributions.FloatDistribution
    return numbers(min(ends), max(ends), log=len(values) == 3 and min(ends) > 0)


def _rounded(value: object) -> object:
    """Three figures, so that the settings shown are exactly those that ran."""
    return float(f"{value:.3g}") if isinstance(value, float) else value
