"""The short table at the end of a run. Every string goes through `Text`, so that no name is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from graphduel.core.defaults import OUT
from graphduel.core.grouping import grouped
from graphduel.reports import protocols, sentences, summaries, wording
from graphduel.reports.report import Report
from graphduel.results.records import Results
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor, best
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.rows import LOSSES
from graphduel.verdicts.sections import Section

MAX_FULL_ROWS = 24
MAX_BOARDS = 40
MAX_REASONS = 5
MAX_MESSAGE = 240
STYLES = {"classical": "blue", "neural": "dark_orange3", "baseline": "dim"}


def summary(results: Results, folder: str = OUT) -> RenderableType:
    """Every row of a small run, or each board's verdict; what failed or was skipped; and each task's answer."""
    report = Report(results, folder)
    scored = [board for board in report.boards if board.scored]
    parts: list[RenderableType] = []
    if is_small := sum(len(board.scored) for board in scored) <= MAX_FULL_ROWS:
        parts += [part for board in scored for part in _whole_board(board)]
    else:
        parts += _verdicts(scored)
    if abbreviations := summaries.abbreviations(scored):
        parts.append(Text(abbreviations, "dim"))
    if is_small and any("k" in row.received for row in report.rows):
        parts.append(Text("A method that is given k is told the number of groups or classes.", "dim"))
    parts += [*_losses(report.boards), Text()]
    if ranked := [section for section in report.sections[:MAX_BOARDS] if section.wholes]:
        parts += [Text("Is a graph neural network worth it?\n", "bold")] if report.headlines else []
        parts += [part for section in ranked for part in _answer(section, report)][:-1]
    if results.unfinished:
        left = wording.count(results.unfinished, "run")
        parts.append(Text(f"Interrupted with {left} to go. The same command finishes the work.", "yellow"))
    return Group(*parts)


def _answer(section: Section, report: Report) -> Iterator[Text]:
    """The verdict and the gap under each ranking metric, what to use, and the caveats that could change it."""
    boards = [board for board in section.boards if board.ranking]
    answer = None if boards[1:] else report.answer(boards[0])
    title = protocols.board_title(boards[0]) if answer else protocols.task_title(boards[0])
    yield Text(f"{title}. {answer.headline if answer and boards[0].duels else ''}".rstrip(), "bold")
    lines = [Headline(each, pool.scope(list(each))) for pool in section.wholes if (each := pool.main_duels)]
    for line in lines:
        metric = wording.metric_name(line.first.metric)
        text = Text(f"By {metric}: " if lines[1:] else "")
        text.append(sentences.verdict(line), STYLES.get(line.outcome, ""))
        if len(line.each) == 1:
            yield text + Text(f": {sentences.duel(line.first)}")
        else:
            mean, side = abs(line.gap.mean), "classical" if line.gap.mean >= 0 else "neural"
            yield text + Text(
                f"{summaries.reason(line)} On average, {side} leads by {wording.number(mean)} {metric}."
            )
    if not lines:
        yield Text(f"{sentences.no_duel(boards[0])}.")
    if advice := f"{summaries.recommendations(boards)} {answer.gain_and_cost if answer else ''}".strip():
        yield Text(advice)
    for mark in report.doubts_on_any(line.each for line in lines):
        detail = Text(f" {mark.point.text}" if answer else "")
        detail.truncate(MAX_MESSAGE, overflow="ellipsis")
        yield Text.assemble((f"Caveat: {mark.caveat.title}.", "yellow"), detail)
    if answer and answer.export and not report.datasets[1:]:
        yield Text(f"To get its answer: {answer.export}", "dim")
    yield Text()


def _table(*headers: str, numeric: range = range(0)) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(Text(header), justify="right" if index in numeric else "left", overflow="fold")
    return table


def _whole_board(board: Board) -> Iterator[RenderableType]:
    metrics = board.ranked_by or list(board.metrics)[:2]
    ranks = sentences.ranks(board)
    names = map(wording.metric_name, metrics)
    table = _table("#", "method", "given", *names, "seeds", "time", numeric=range(3, 5 + len(metrics)))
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
            rest = [wording.given(row), *scores, str(len(row.ok)), wording.duration(row.cost)]
            table.add_row(Text(ranks[row]), name, *map(Text, rest))
        table.add_section()
    yield Text(protocols.board_title(board), "bold")
    yield table
    if board.has_uneven_seeds or board.has_fixed_test_set:
        yield Text(sentences.evidence(board), "dim")
    yield Text()


def _verdicts(boards: list[Board]) -> Iterator[RenderableType]:
    table = _table("task, dataset", "by", "best classical", "best neural", "verdict", "seeds")
    for own in grouped(boards[:MAX_BOARDS], lambda board: board.task).values():
        table.add_row(Text(protocols.task_title(own[0]), "bold"))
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
            sides = [_entry(duel.left), _entry(duel.right), _verdict(duel), Text(str(duel.gap.seeds))]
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
    return Text(f"{duel.outcome}*" if duel.unequal else duel.outcome, STYLES.get(duel.outcome, "dim"))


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
            yield Text.assemble((f"{word.capitalize()}: ", style), f"{methods} ({places}): ", reason)
        if len(reasons) > MAX_REASONS:
            more = wording.count(len(reasons) - MAX_REASONS, "more reason")
            yield Text(f"{word.capitalize()} for {more}: see the report.", style)
