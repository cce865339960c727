"""Caveats about what a score measures."""

from collections.abc import Iterator
from itertools import combinations

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.caveats.rule import Finding, Rerun, Weight, names, rule
from graphduel.reports.duels import Contest, best
from graphduel.reports.statistics import MIN_MARGIN

LUMPED_ABOVE = 0.9
TIED_ABOVE = 0.25
ARI_APART = 0.1
GOOD_MODULARITY = 0.4
MORE_SEEDS = 10


@rule("A trivial baseline matches the winner", settle="Try every built-in method, on more seeds:")
def baseline_matches(board: Board) -> Iterator[Finding]:
    """Where a method that learns nothing does as well as the best, a win says little about either family."""
    for metric, ranking in board.rankings.items():
        baselines = [entry for entry in ranking.entries if entry.family == "baseline"]
        methods = [entry for entry in ranking.entries if entry.family != "baseline"]
        if not baselines or not methods:
            continue
        result = Contest.between([ranking.main.ahead if ranking.main else best(methods)], baselines)
        winner, baseline, gap = result.left.cells[0], result.right.cells[0], result.gap
        matches = gap.mean < MIN_MARGIN
        if matches or (gap.seeds > 1 and not gap.clear):
            verb = "does as well as" if matches else "cannot be told from"
            text = f"{baseline.with_score(metric)} {verb} {winner.with_score(metric)}."
            weight = Weight.DECISIVE if matches else Weight.QUALIFIES
            rerun = Rerun(seeds=MORE_SEEDS, every_method=True)
            yield Finding(board, text, weight, [baseline, winner], -gap.mean, rerun, ranking.main)


@rule(
    "Some partitions are degenerate",
    settle="See whether a limit on the largest group, or other seeds, split it:",
)
def degenerate(board: Board) -> Iterator[Finding]:
    """One group holds nearly every node. Silhouette and its kin reward that, but it describes nothing."""
    balanced = board.fact("majority_share") <= LUMPED_ABOVE
    lumped = {
        cell: max(cell.facts("largest_share"), default=0)
        for cell in board.scored
        if any(cell.facts("degenerate"))
        or (balanced and cell.family != "baseline" and cell.fact("largest_share") > LUMPED_ABOVE)
    }
    if lumped:
        rerun = Rerun({"max_share": LUMPED_ABOVE}, seeds=MORE_SEEDS)
        text = (
            f"Under {names(lumped)}, one group holds {wording.percent_range(lumped.values())} of the nodes."
        )
        yield Finding(board, text, Weight.QUALIFIES, list(lumped), max(lumped.values()), rerun)


@rule(
    "Silhouette is not a fair score",
    settle="Judge roles by their agreement with labels, where the labels are roles:",
)
def silhouette(board: Board) -> Iterator[Finding]:
    """A metric that also chose the number of groups is the best of several tries. And each method's
    silhouette is measured in its own space, so a higher one need not mean better groups."""
    cells = [cell for cell in board.scored if "silhouette" in cell.scores]
    faults = ["also chose k"] * any("silhouette" in cell.facts("k_chosen_by") for cell in cells)
    faults += [f"comes from {len(cells)} different spaces"] * (len(cells) > 1)
    if faults:
        top = max(cells, key=lambda cell: cell.mean("silhouette"))
        text = f"Silhouette {wording.listing(faults)}; the highest is {top.with_score('silhouette')}."
        weight = Weight.RECORD if board.ranked_by else Weight.QUALIFIES
        weight = Weight.DECISIVE if "silhouette" in board.ranked_by else weight
        rerun = Rerun({"labels": True}) if board.data.classes > 1 and not board.ranked_by else None
        yield Finding(board, text, weight, [top], top.mean("silhouette"), rerun)


@rule(
    "Modularity and the labels disagree",
    settle="Choose by the one that is your goal. To see how far the graph can predict the labels at all:",
)
def modularity_against_labels(board: Board) -> Iterator[Finding]:
    """Modularity rewards dense groups, and ARI agreement with the labels. Where they disagree, the
    labels are not simply the graph's communities."""
    cells = [cell for cell in board.scored if cell.competes_on("ari") and cell.competes_on("modularity")]
    if not cells:
        return
    densest, truest = (max(cells, key=lambda cell: cell.mean(metric)) for metric in ("modularity", "ari"))
    lost = truest.mean("ari") - densest.mean("ari")
    apart = lost >= ARI_APART and densest.mean("modularity") - truest.mean("modularity") >= MIN_MARGIN
    if apart or (densest.mean("modularity") >= GOOD_MODULARITY and densest.mean("ari") < ARI_APART / 2):
        rows = [densest, truest] if apart else [densest]
        text = "; ".join(
            f"{cell.algorithm} has modularity {wording.number(cell.mean('modularity'))}"
            f" and ARI {wording.number(cell.mean('ari'))}"
            for cell in rows
        )
        yield Finding(
            board, f"{text}.", Weight.QUALIFIES, rows, lost, Rerun(task="classification", every_method=True)
        )


@rule("The ranking metrics disagree", settle="Choose by the one that is your goal, and try harder negatives:")
def metrics_disagree(board: Board) -> Iterator[Finding]:
    """The best method under one metric is not the best under another. For links, AUC asks whether a pair
    is a link, and MRR which of many candidates is: a recommender needs the second."""
    for one, other in combinations(board.rankings.values(), 2):
        for inputs in (inputs for inputs in one.leaders if inputs in other.leaders):
            leaders = [one.leaders[inputs], other.leaders[inputs]]
            cells = [entry.cells[0] for entry in leaders]
            if not all(entry.metric in cell.scores for entry in leaders for cell in cells):
                continue
            leads = [abs(cells[0].mean(entry.metric) - cells[1].mean(entry.metric)) for entry in leaders]
            if min(leads) >= MIN_MARGIN:
                text = "; ".join(
                    f"{entry.algorithm} leads {rival.algorithm} on {wording.metric_name(entry.metric)}"
                    f" by {wording.number(lead)}"
                    for entry, rival, lead in zip(leaders, leaders[::-1], leads, strict=True)
                )
                opposed = {"classical", "neural"} <= {duel.outcome for duel in board.duels}
                weight = Weight.DECISIVE if opposed else Weight.QUALIFIES
                yield Finding(board, f"{text}.", weight, cells, min(leads), Rerun({"negatives": "hard"}))


@rule("Many link scores are tied", settle="See how much the rule for ties matters, by trying the other one:")
def tied_scores(board: Board) -> Iterator[Finding]:
    """Where a true link scores the same as its rivals, MRR and Hits rest on how ties are broken, and do
    not compare with figures that break them another way."""
    methods = (cell for cell in board.scored if cell.family != "baseline")
    if tied := {cell: share for cell in methods if (share := cell.fact("tied_share")) > TIED_ABOVE}:
        rerun = Rerun({"ties": "mean" if board.task_info.settings.get("ties") == "last" else "last"})
        text = (
            f"Under {names(tied)}, {wording.percent_range(tied.values())} of the test links tie with a rival."
        )
        yield Finding(board, text, Weight.QUALIFIES, list(tied), max(tied.values()), rerun)
