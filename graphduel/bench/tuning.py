"""Equal tuning: the same number of seeded Optuna trials for each run, none of which sees a test answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from graphduel.algorithms.declare import Space
from graphduel.bench.plan import Planned
from graphduel.bench.reuse import RunCache
from graphduel.bench.workers.job import Finished, Job
from graphduel.core.digest import digest
from graphduel.core.seeds import derived_seed
from graphduel.core.settings import parse
from graphduel.reports.results import Outcome

RANDOM_TRIALS = 5
"""Trials before the sampler starts to learn from the earlier ones."""


def tuned(run: Planned, count: int, execute: Callable[[Job], Finished], cache: RunCache) -> Finished:
    """Search on validation data, then score the winner once on test. Trials are stored, so a search resumes."""
    typed = dict(parse(run.cell.algorithm.label)[0].settings)
    space = {
        name: values for name, values in run.cell.algorithm.entry.component.space.items() if name not in typed
    }
    defaults = {name: run.job.settings[name] for name in space}

    attempts: list[Finished] = []

    def attempt(settings: dict[str, Any]) -> Outcome:
        key = digest("trial", run.untuned_key, settings)
        trial = cache.get(key, run)
        if trial is None:
            trial = execute(replace(run.job, settings=run.job.settings | settings, purpose="tune"))
            cache.add(key, run, trial)
        attempts.append(trial)
        return trial.outcome

    def final(settings: dict[str, Any], note: str, search: dict[str, Any] | None) -> Finished:
        finished = execute(replace(run.job, settings=run.job.settings | settings))
        notes = [*finished.outcome.notes, note] if note else finished.outcome.notes
        return replace(
            finished,
            outcome=replace(finished.outcome, notes=notes, tuning=search),
            files={name: hashed for each in (*attempts, finished) for name, hashed in each.files.items()},
            lost_trials=sum(not trial.is_reusable for trial in attempts),
        )

    first = attempt(defaults) if space else Outcome("skipped", "every setting in its space was given")
    if first.status != "ok":
        return final({}, f"Not tuned: {first.message}", None)
    objectives = first.facts["ranked_by"]
    signs = [run.cell.task.entry.component.metrics[metric] or 1 for metric in objectives]
    trials = _search(space, defaults, first, attempt, count, signs, run.seed)
    gains = {index: _signed(trial["scores"], signs) for index, trial in enumerate(trials) if trial["scores"]}
    # The earliest wins a tie, so the defaults stay unless a trial beats them.
    chosen = max(gains, key=lambda index: sum(gains[index]), default=0)
    account = {"objectives": objectives, "trials": trials, "chosen": chosen}
    account["seconds"] = sum(trial["seconds"] for trial in trials)
    if len(objectives) > 1:
        account["front"] = pareto_front(gains)
    lost = [trial.outcome.message for trial in attempts if not trial.is_reusable]
    note = f"{len(lost)} of {count} trials gave no score. {lost[0]}" if lost else ""
    return final(trials[chosen]["settings"], note, account)


def pareto_front(points: dict[int, list[float]]) -> list[int]:
    """The points that no other equals or beats on every objective while differing on one."""
    return [
        index
        for index, point in points.items()
        if not any(other != point and all(map(float.__ge__, other, point)) for other in points.values())
    ]


def _search(
    space: Space,
    defaults: dict[str, Any],
    first: Outcome,
    attempt: Callable[[dict[str, Any]], Outcome],
    count: int,
    signs: list[int],
    seed: int,
) -> list[dict[str, Any]]:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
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
        scores = [outcome.metrics.get(metric) for metric in first.facts["ranked_by"]]
        is_usable = None not in scores and not outcome.facts.get("degenerate")
        if is_usable and (index or asked.params == defaults):
            study.tell(asked, _signed(scores, signs))
        else:
            study.tell(asked, state=optuna.trial.TrialState.FAIL)
        trials.append(
            {"settings": settings, "scores": scores if is_usable else None, "seconds": outcome.seconds or 0.0}
        )
    return trials


def _distribution(values: Any, default: Any) -> Any:
    """Widened to hold the default."""
    from optuna import distributions

    if isinstance(values, list):
        return distributions.CategoricalDistribution(values if default in values else [default, *values])
    ends = [*values[:2], *([] if default is None else [default])]
    is_whole = all(isinstance(end, int) for end in ends)
    numbers = distributions.IntDistribution if is_whole else distributions.FloatDistribution
    return numbers(min(ends), max(ends), log=len(values) == 3 and min(ends) > 0)


def _rounded(value: Any) -> Any:
    """Three figures, so that the settings shown are exactly those that ran."""
    return float(f"{value:.3g}") if isinstance(value, float) else value


def _signed(scores: list[Any], signs: list[int]) -> list[float]:
    return [float(score * sign) for score, sign in zip(scores, signs, strict=True)]
