"""Caveats about what methods were given."""

from collections.abc import Iterator

from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.caveats.rule import Finding, Rerun, Weight, names, rule
from graphduel.reports.grouping import grouped
from graphduel.reports.tuning import tunings

SUGGESTED_TRIALS = 20


@rule(
    "Methods were given different inputs",
    settle="Compare within a group. Where a group lacks one family, run every built-in method:",
)
def unequal_inputs(board: Board) -> Iterator[Finding]:
    """A method that was given features or labels can win through those, whatever its family. Ranks are
    kept within groups of equal inputs, and a gap between groups is what the extra input bought."""
    groups = grouped(
        (cell for cell in board.best_first if cell.family != "baseline"), lambda cell: cell.inputs
    )
    if len(groups) < 2:
        return
    metric, leaders = next(iter(board.ranked_by), ""), [cells[0] for _, cells in sorted(groups.items())]
    if metric:
        text = "; ".join(f"{cell.with_score(metric)} leads those given {cell.inputs}" for cell in leaders)
    else:
        text = "; ".join(f"{names(cells)} had {inputs}" for inputs, cells in sorted(groups.items()))
    weight = Weight.QUALIFIES if metric else Weight.RECORD
    weight = Weight.DECISIVE if any(duel.unequal for duel in board.duels) else weight
    means = [cell.mean(metric) for cell in leaders if metric in cell.scores] or [0.0]
    yield Finding(board, f"{text}.", weight, leaders, max(means) - min(means), Rerun(every_method=True))


@rule("Methods were scored on nodes they trained on", settle="Score every method on the other nodes only:")
def scored_on_training(board: Board) -> Iterator[Finding]:
    """A method that was handed a node's label gets that node right for free, and the others do not."""
    share = board.fact("scored_on_training")
    if share and (taught := [cell for cell in board.scored if cell.inputs.labels]):
        text = f"{names(taught)} had the labels of {wording.percent(share)} of the scored nodes."
        yield Finding(board, text, Weight.DECISIVE, taught, share, Rerun({"score_on": "others"}))


@rule(
    "Some rows peeked at the true labels",
    settle="Read the ranked rows, or run every method that does not peek:",
)
def peeked(board: Board) -> Iterator[Finding]:
    """These methods used the answers that they are scored against, as some published figures did. No
    user can get such a score, so they are shown and never ranked."""
    if oracles := [cell for cell in board.scored if cell.peeked]:
        metric = next(iter(board.metrics), "")
        text = f"{wording.listing(cell.with_score(metric) for cell in oracles)} saw the true labels"
        if board.ranking and (fair := board.ranking.leaders.get(oracles[0].inputs)):
            text += f"; the best that did not is {fair.cells[0].with_score(metric)}"
        yield Finding(board, f"{text}.", Weight.QUALIFIES, oracles, rerun=Rerun(every_method=True))


@rule(
    "Tuning was unequal",
    settle="Give the others a search space (space= in the decorator), then tune all with the same trials:",
)
def unequal_tuning(board: Board) -> Iterator[Finding]:
    """A method that had more trials can win through those."""
    trials = {tuning.cell: tuning.trials for tuning in tunings(board.scored)}
    methods = [cell for cell in board.scored if cell.family != "baseline"]
    effort = grouped(methods, lambda cell: trials.get(cell, 0))
    if len(effort) > 1:
        parts = [
            f"{names(cells)} had {wording.count(count, 'trial') if count else 'none'}"
            for count, cells in sorted(effort.items(), reverse=True)
        ]
        favoured = any(
            trials.get(duel.ahead.cells[0], 0) > trials.get(duel.behind.cells[0], 0) for duel in board.duels
        )
        weight = Weight.DECISIVE if favoured else Weight.QUALIFIES
        yield Finding(
            board, f"{'; '.join(parts)}.", weight, effort[min(effort)], rerun=Rerun(tune=max(effort))
        )


@rule("Nothing was tuned", settle="Give each method the same number of trials:")
def untuned(board: Board) -> Iterator[Finding]:
    """Every method ran with one fixed choice of settings, which may suit a graph better or worse."""
    tunable = any(cell.info.tunable for duel in board.duels for cell in duel.cells)
    if tunable and not tunings(board.scored):
        text = "The verdict rests on a method that has settings to search."
        yield Finding(board, text, Weight.RECORD, rerun=Rerun(tune=SUGGESTED_TRIALS))


@rule(
    "Stand-ins took the place of features", settle="If your nodes have features, give them with --features."
)
def stand_ins(board: Board) -> Iterator[Finding]:
    """These methods are built for node features. Without any they ran on something made from the graph,
    and may show less than they can do."""
    using = [cell for cell in board.scored if cell.ok[0].outcome.stand_in]
    for stand_in, cells in grouped(using, lambda cell: cell.ok[0].outcome.stand_in).items():
        yield Finding(board, f"{names(cells)} ran on {stand_in}.", Weight.RECORD, cells, rerun=None)


@rule("Some times are shares of a batch", settle="For times that compare, run on the CPU:")
def batched_times(board: Board) -> Iterator[Finding]:
    """Seeds that trained at once each show an equal share of the time. One seed alone would take longer."""
    batched = [cell for cell in board.scored if cell.batch > 1]
    for size, cells in grouped(batched, lambda cell: cell.batch).items():
        yield Finding(board, f"{names(cells)} trained {size} seeds at once.", Weight.QUALIFIES, cells)


@rule("Times come from different machines", settle="For times that compare, run these again in a new folder:")
def different_machines(board: Board) -> Iterator[Finding]:
    """A reused run keeps the time of the machine that ran it. No ratio of times is given across machines."""
    timed = grouped(
        ((machine, cell) for cell in board.scored for machine in cell.machines), lambda pair: pair[0]
    )
    if len(timed) > 1:
        places = (
            f"{names(cell for _, cell in pairs)} on {machine}" for machine, pairs in sorted(timed.items())
        )
        yield Finding(board, f"Timed were {'; '.join(places)}.", Weight.QUALIFIES)
