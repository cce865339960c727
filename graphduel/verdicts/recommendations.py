"""The one method to use on a board."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from graphduel.verdicts.competitors import Competitor, best, comparable_scores
from graphduel.verdicts.duels import against_baselines, baseline_holds
from graphduel.verdicts.matchups import Matchup
from graphduel.verdicts.rankings import Ranking
from graphduel.verdicts.rows import Row, timed_alike

SAME_TIME = 2


def eligible(ranking: Ranking, without: Collection[str]) -> Ranking:
    """The ranking of the rows that need none of these inputs."""
    return replace(
        ranking, competitors=[one for one in ranking.competitors if one.row.received.isdisjoint(without)]
    )


def recommend(rankings: Sequence[Ranking]) -> Row | None:
    """Among the rows within the margin of the best on every metric: the fewest inputs, then time, then score."""
    rankings = [ranking for ranking in rankings if ranking.competitors]
    if not rankings:
        return None
    floors = [against_baselines(ranking.methods, ranking.baselines, ranking.criteria) for ranking in rankings]
    if all(floor and baseline_holds(floor) for floor in floors):
        return best(rankings[0].baselines).row
    fields = [ranking.methods or ranking.baselines for ranking in rankings]
    near = [
        {one.row for one in ranking.near_best(field)} for ranking, field in zip(rankings, fields, strict=True)
    ]
    scores = comparable_scores(fields[0])
    candidates = [one for one in scores if all(one.row in rows for rows in near)] or [
        _leader(rankings[0], scores, near)
    ]
    fewest = min(one.row.n_inputs for one in candidates)
    candidates = [one for one in candidates if one.row.n_inputs == fewest]
    if timed_alike(one.row for one in candidates):
        quickest = min(one.seconds for one in candidates)
        candidates = [one for one in candidates if one.seconds <= SAME_TIME * quickest]
    return max(candidates, key=scores.__getitem__).row


def _leader(first: Ranking, scores: dict[Competitor, float], near: list[set[Row]]) -> Competitor:
    """On the first metric. It yields to a row that seems as good there, and is shown to be best on all the others."""
    top = max(scores.values())
    close = [one for one, score in scores.items() if not first.criteria.matters(top - score)]
    return max(close, key=lambda one: (all(one.row in rows for rows in near[1:]), scores[one]))


def graph_gain(ranking: Ranking) -> Matchup | None:
    """The methods that use the graph against those that do not."""
    with_graph, without = (
        [one for one in ranking.methods if one.row.uses_graph == uses] for uses in (True, False)
    )
    return Matchup.between(with_graph, without, ranking.criteria) if with_graph and without else None
