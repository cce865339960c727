"""Caveats about what methods were given."""

from collections.abc import Iterator

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.rule import Finding, Rerun, Weight, rule

SUGGESTED_TRIALS = 20


@rule
def unequal_inputs(board: Board) -> Iterator[Finding]:
    groups = sorted(
        grouped((row for row in board.best_first if row.family != "baseline"), lambda row: row.inputs).items()
    )
    if len(groups) < 2:
        return
    metric, leaders = next(iter(board.ranked_by), ""), [rows[0] for _, rows in groups]
    weight = Weight.QUALIFIES if metric else Weight.RECORD
    weight = Weight.DECISIVE if any(duel.unequal for duel in board.duels) else weight
    means = [row.mean(metric) for row in leaders if metric in row.scores] or [0.0]
    details = {"metric": metric, "groups": groups}
    rerun = Rerun(every_method=True) if any(duel.unequal for duel in board.duels) else None
    yield Finding(board, weight, leaders, max(means) - min(means), rerun, details=details)


@rule
def scored_on_training(board: Board) -> Iterator[Finding]:
    share = board.facts.scored_on_training
    if share and (taught := [row for row in board.scored if row.inputs.labels]):
        yield Finding(board, Weight.DECISIVE, taught, share, Rerun({"score_on": "others"}))


@rule
def saw_truth(board: Board) -> Iterator[Finding]:
    if oracles := [row for row in board.scored if row.saw_truth]:
        fair = board.ranking and board.ranking.leaders.get(oracles[0].inputs)
        details = {"metric": next(iter(board.metrics), ""), "fair": fair}
        yield Finding(board, Weight.QUALIFIES, oracles, details=details)


@rule
def unequal_tuning(board: Board) -> Iterator[Finding]:
    effort = grouped((row for row in board.scored if row.family != "baseline"), lambda row: row.trials)
    if len(effort) > 1:
        favoured = any(duel.ahead.row.trials > duel.behind.row.trials for duel in board.duels)
        weight = Weight.DECISIVE if favoured else Weight.QUALIFIES
        yield Finding(
            board,
            weight,
            effort[min(effort)],
            rerun=Rerun(options={"tune": max(effort)}, even_unchanged=True),
            details={"effort": effort},
        )


@rule
def untuned(board: Board) -> Iterator[Finding]:
    tunable = any(row.info.tunable for duel in board.duels for row in duel.rows)
    if tunable and not any(row.trials for row in board.scored):
        yield Finding(board, Weight.RECORD, rerun=Rerun(options={"tune": SUGGESTED_TRIALS}))


@rule
def stand_ins(board: Board) -> Iterator[Finding]:
    for stand_in, rows in grouped(board.scored, lambda row: row.first.outcome.stand_in).items():
        if stand_in:
            yield Finding(board, Weight.RECORD, rows)


@rule
def batched_times(board: Board) -> Iterator[Finding]:
    for size, rows in grouped(board.scored, lambda row: row.batch).items():
        if size > 1:
            yield Finding(board, Weight.QUALIFIES, rows, size, Rerun(options={"device": "cpu"}))


@rule
def different_machines(board: Board) -> Iterator[Finding]:
    machines = sorted({machine for row in board.scored for machine in row.machines})
    if len(machines) > 1:
        timed = {machine: [row for row in board.scored if machine in row.machines] for machine in machines}
        yield Finding(board, Weight.QUALIFIES, rerun=Rerun(even_unchanged=True), details={"timed": timed})
