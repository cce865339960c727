"""The short table at the end of a run. Every string goes through `Text`, so that no name is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from graphduel.core.grouping import grouped
from graphduel.reports import sentences, summaries, wording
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


def summary(results: Results) -> RenderableType:
    """Every row of a small run, or each board's verdict; what failed or was skipped; and each task's answer."""
    report = Report(results)
    scored = [board for board in report.boards if board.scored]
    parts: list[RenderableType] = []
    if sum(len(board.scored) for board in scored) <= MAX_FULL_ROWS:
        parts += [part for board in scored for part in _whole_board(board)]
    else:
        parts += _verdicts(scored)
    if losses := list(_losses(report.boards)):
        parts += [*losses, Text()]
    parts += [_answer(section, report) for section in report.sections[:MAX_BOARDS] if section.wholes]
    if results.unfinished:
        left = wording.count(results.unfinished, "run")
        parts.append(Text(f"Interrupted with {left} to go. The same command finishes the work.", "yellow"))
    return Group(*parts)


def _answer(section: Section, report: Report) -> Text:
    """The verdict and the gap under each ranking metric, what to use, and the caveats that could change it."""
    boards = [board for board in section.boards if board.ranking]
    text = Text.assemble((f"{boards[0] if len(boards) == 1 else section.task}. ", "bold"))
    lines = [Headline(each, pool.scope(list(each))) for pool in section.wholes if (each := pool.main_duels)]
    if boards[0].needs_no_graph and len(boards) == 1:
        text.append(f"{sentences.recommendation(boards[0])} ", "bold")
    for line in lines:
        metric = wording.metric_name(line.first.metric)
        text.append(f"By {metric}: " if lines[1:] else "")
        text.append(sentences.verdict(line), STYLES.get(line.outcome, ""))
        if len(line.each) == 1:
            text.append(f": {sentences.duel(line.first)} ")
        else:
            mean, side = abs(line.gap.mean), "classical" if line.gap.mean >= 0 else "neural"
            text.append(
                f"{summaries.reason(line)} The mean gap is {wording.number(mean)} {metric}, for {side}. "
            )
    if not lines:
        text.append(f"{sentences.no_duel(boards[0])}. ")
    if not (boards[0].needs_no_graph and len(boards) == 1):
        text.append(summaries.recommendations(boards))
    for caveat in dict.fromkeys(caveat for line in lines for caveat in report.doubts(line.each)):
        own = [caveat.text(finding) for finding in caveat.findings if finding.board in boards]
        detail = Text(f" {own[0]}" if len(own) == 1 else "")
        detail.truncate(MAX_MESSAGE, overflow="ellipsis")
        text += Text.assemble((f" Caveat: {caveat.title}.", "yellow"), detail)
    return text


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
            rest = [row.first.given, *scores, str(len(row.ok)), wording.duration(row.cost)]
            table.add_row(Text(ranks[row]), name, *map(Text, rest))
        table.add_section()
    yield Text(str(board), "bold")
    yield table
    if board.has_uneven_seeds or board.has_fixed_test_set:
        yield Text(sentences.evidence(board), "dim")
    yield Text()


def _verdicts(boards: list[Board]) -> Iterator[RenderableType]:
    table = _table("task, dataset", "by", "best classical", "best neural", "verdict", "seeds")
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
            yield Text.assemble((f"{word.capitalize()}: ", style), f"{methods} ({places}). ", reason)
        if len(reasons) > MAX_REASONS:
            more = wording.count(len(reasons) - MAX_REASONS, "more reason")
            yield Text(f"{word.capitalize()} for {more}: see the report.", style)
