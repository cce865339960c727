"""Caveats about what a score measures."""

from collections.abc import Iterator
from itertools import combinations

from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule

LUMPED_ABOVE = 0.9
TIED_ABOVE = 0.25
ARI_APART = 0.1
GOOD_MODULARITY = 0.4


@rule
def degenerate(board: Board) -> Iterator[Finding]:
    balanced = board.facts.majority_share <= LUMPED_ABOVE
    lumped = {
        row: max(run.outcome.facts.largest_share for run in row.ok)
        for row in board.scored
        if row.facts.degenerate
        or (balanced and row.family != "baseline" and row.facts.largest_share > LUMPED_ABOVE)
    }
    if lumped:
        rerun, shares = Rerun({"max_share": LUMPED_ABOVE}), list(lumped.values())
        yield Finding(board, Weight.QUALIFIES, list(lumped), max(shares), rerun, details={"shares": shares})


@rule
def silhouette(board: Board) -> Iterator[Finding]:
    rows = [row for row in board.scored if "silhouette" in row.scores]
    chose_k = any(row.facts.k_chosen_by == "silhouette" for row in rows)
    if chose_k or len(rows) > 1:
        top = max(rows, key=lambda row: row.mean("silhouette"))
        weight = Weight.RECORD if board.ranked_by else Weight.QUALIFIES
        weight = Weight.DECISIVE if "silhouette" in board.ranked_by else weight
        rerun = Rerun({"labels": True}) if board.data.classes > 1 and not board.ranked_by else None
        details = {"chose_k": chose_k, "spaces": len(rows)}
        yield Finding(board, weight, [top], top.mean("silhouette"), rerun, details=details)


@rule
def modularity_against_labels(board: Board) -> Iterator[Finding]:
    rows = [row for row in board.scored if row.competes_on("ari") and row.competes_on("modularity")]
    if not rows:
        return
    densest, truest = (max(rows, key=lambda row: row.mean(metric)) for metric in ("modularity", "ari"))
    lost = truest.mean("ari") - densest.mean("ari")
    apart = (
        lost >= ARI_APART
        and densest.mean("modularity") - truest.mean("modularity") >= board.provenance.margin
    )
    if apart or (densest.mean("modularity") >= GOOD_MODULARITY and densest.mean("ari") < ARI_APART / 2):
        yield Finding(board, Weight.QUALIFIES, [densest, truest] if apart else [densest], lost)


@rule
def metrics_disagree(board: Board) -> Iterator[Finding]:
    for one, other in combinations(board.rankings.values(), 2):
        for inputs in (inputs for inputs in one.leaders if inputs in other.leaders):
            rows, metrics = (
                [one.leaders[inputs].rows[0], other.leaders[inputs].rows[0]],
                (one.metric, other.metric),
            )
            if not all(metric in row.scores for metric in metrics for row in rows):
                continue
            leads = {metric: abs(rows[0].mean(metric) - rows[1].mean(metric)) for metric in metrics}
            if all(board.rankings[metric].criteria.matters(lead) for metric, lead in leads.items()):
                least = min(leads.values())
                opposed = {"classical", "neural"} <= {duel.outcome for duel in board.duels}
                weight = Weight.DECISIVE if opposed else Weight.QUALIFIES
                yield Finding(
                    board, weight, rows, least, Rerun({"negatives": "hard"}), details={"leads": leads}
                )


@rule
def tied_scores(board: Board) -> Iterator[Finding]:
    if tied := [
        row for row in board.scored if row.family != "baseline" and row.facts.tied_share > TIED_ABOVE
    ]:
        rerun = Rerun({"ties": "mean" if board.task_info.settings.get("ties") == "last" else "last"})
        shares = [row.facts.tied_share for row in tied]
        yield Finding(board, Weight.QUALIFIES, tied, max(shares), rerun, details={"shares": shares})
