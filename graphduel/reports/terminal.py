"""The short table at the end of a run. Every string goes through `Text`, so that no name is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from graphduel.core.grouping import grouped
from graphduel.reports import sentences, wording
from graphduel.results.records import Results
from graphduel.verdicts.boards import Board, boards_of
from graphduel.verdicts.duels import Competitor, Duel, best
from graphduel.verdicts.rows import LOSSES

MAX_FULL_ROWS = 24
MAX_BOARDS = 40
MAX_REASONS = 5
MAX_MESSAGE = 240
STYLES = {"classical": "blue", "neural": "dark_orange3", "baseline": "dim"}


def summary(results: Results) -> RenderableType:
    """Every row of a small run, or each board's verdict; then what failed or was skipped."""
    boards = boards_of(results)
    scored = [board for board in boards if board.scored]
    parts: list[RenderableType] = []
    if sum(len(board.scored) for board in scored) <= MAX_FULL_ROWS:
        parts += [part for board in scored for part in _whole_board(board)]
    else:
        parts += _verdicts(scored)
    parts += _losses(boards)
    if results.unfinished:
        left = wording.count(results.unfinished, "run")
        parts.append(Text(f"Interrupted with {left} to go. The same command finishes the work.", "yellow"))
    return Group(*parts)


def _table(*headers: str, numeric: range = range(0)) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(Text(header), justify="right" if index in numeric else "left", overflow="fold")
    return table


def _whole_board(board: Board) -> Iterator[RenderableType]:
    metrics = board.ranked_by or list(board.metrics)[:2]
    ranks = sentences.ranks(board)
    names = map(wording.metric_name, metrics)
    table = _table("#", "method", "given", *names, "time", numeric=range(3, 4 + len(metrics)))
    for rows in board.groups.values():
        for row in rows:
            name = Text(row.algorithm, STYLES.get(row.family, ""))
            scores = [
                wording.with_spread(row.estimates[metric], board.metrics[metric])
                if metric in row.scores
                else ""
                for metric in metrics
            ]
            name.append(f" ({wording.unranked(row)})" if row.unranked else "", "dim")
            rest = [row.first.given, *scores, wording.duration(row.seconds)]
            table.add_row(Text(ranks[row]), name, *map(Text, rest))
        table.add_section()
    yield Text(str(board), "bold")
    yield table
    for duel in board.duels:
        yield Text.assemble(
            (f"{sentences.verdict(duel)}: ", STYLES.get(duel.outcome, "")), sentences.duel(duel)
        )
    yield Text()


def _verdicts(boards: list[Board]) -> Iterator[RenderableType]:
    table = _table("task, dataset", "by", "best classical", "best neural", "verdict")
    for task, own in grouped(boards[:MAX_BOARDS], lambda board: board.task).items():
        table.add_row(Text(task, "bold"))
        for board in own:
            for cells in _verdict_rows(board):
                table.add_row(Text(f" {board.dataset}"), *cells)
    yield table
    if any(duel.unequal for board in boards[:MAX_BOARDS] for duel in board.duels):
        yield Text("* The two were given different inputs.", "dim")
    if len(boards) > MAX_BOARDS:
        yield Text(f"The report has {wording.count(len(boards) - MAX_BOARDS, 'more board')}.", "dim")
    yield Text()


def _verdict_rows(board: Board) -> Iterator[list[Text]]:
    if not board.rankings:
        yield [Text(), Text(), Text(), Text("not ranked", "dim")]
    for metric, ranking in board.rankings.items():
        if duel := ranking.main:
            sides = [_entry(duel.left), _entry(duel.right), _verdict(duel)]
        else:
            families = grouped(ranking.competitors, lambda competitor: competitor.family)
            sides = [_entry(best(families[f])) if f in families else Text() for f in ("classical", "neural")]
            sides.append(Text("no duel", "dim"))
        yield [Text(wording.metric_name(metric)), *sides]


def _entry(competitor: Competitor) -> Text:
    return Text.assemble(
        f"{wording.number(competitor.mean)} ", (competitor.algorithm, STYLES[competitor.family])
    )


def _verdict(duel: Duel) -> Text:
    word = {"untested": "one seed"}.get(duel.outcome, duel.outcome)
    return Text(f"{word}*" if duel.unequal else word, STYLES.get(duel.outcome, "dim"))


def _losses(boards: list[Board]) -> Iterator[Text]:
    """A line for each distinct reason: the failures, then the skips."""
    lost = [(board, row) for board in boards for row in board.rows if row.lost]
    by_status = grouped(lost, lambda pair: str(pair[1].lost[0].outcome.status))
    for status in LOSSES:
        word = wording.UNRANKED[status]
        reasons = list(grouped(by_status.get(status, []), lambda pair: pair[1].message).items())
        style = "dim" if status == "skipped" else "red"
        for message, pairs in reasons[:MAX_REASONS]:
            methods = wording.listing((row.algorithm for _, row in pairs), most=3)
            places = sentences.where(board for board, _ in pairs)
            reason = Text(wording.sentence(message))
            reason.truncate(MAX_MESSAGE, overflow="ellipsis")
            yield Text.assemble((f"{word.capitalize()}: ", style), f"{methods} ({places}). ", reason)
        if len(reasons) > MAX_REASONS:
            more = wording.count(len(reasons) - MAX_REASONS, "more reason")
            yield Text(f"{word.capitalize()} for {more}: see the report.", style)
