"""What tuning chose and gained for one row, in words."""

from statistics import fmean

from graphduel.reports import wording
from graphduel.reports.table import spell_settings
from graphduel.results.records import Search
from graphduel.verdicts.rows import Row


def seconds(row: Row) -> float:
    """Of one seed's search."""
    return fmean(search.seconds for search in row.searches.values())


def gains(row: Row) -> list[str]:
    """For each objective, from the defaults' mean score to the winners'. Neither is a test score."""
    searches = list(row.searches.values())
    scored = [
        (one.trials[0].scores, one.best.scores)
        for one in searches
        if one.trials[0].scores and one.best.scores
    ]
    lines = []
    for index, metric in enumerate(searches[0].objectives if scored else []):
        before, after = (fmean(pair[side][index] for pair in scored) for side in (0, 1))
        change = f"{wording.number(before)} → {wording.number(after)} ({wording.signed(after - before)})"
        lines.append(f"{wording.metric_name(metric)} {change}")
    return lines or ["the defaults gave no score"]


def front(search: Search) -> list[str]:
    """The trials that no other beats on every objective."""
    lines = []
    for index in search.front:
        scores = zip(search.objectives, search.trials[index].scores or [], strict=True)
        listed = ", ".join(f"{wording.metric_name(name)} {wording.number(value)}" for name, value in scores)
        lines.append(f"{listed}: {settings(search, index)}")
    return lines


def settings(search: Search, trial: int) -> str:
    return spell_settings(search.trials[trial].settings, ", ") if trial else "the defaults"
