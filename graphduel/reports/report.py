"""Everything that the page, the Markdown and the notebook say, worked out once from the results."""

from collections.abc import Iterable
from functools import cached_property

from graphduel.core.defaults import OUT
from graphduel.core.grouping import grouped
from graphduel.reports import glossary, sentences, summaries, wording
from graphduel.reports.answers import Answer
from graphduel.reports.caveats import Mark, by_target, caveats_of, marks_of
from graphduel.reports.published import reproductions
from graphduel.results.records import Results
from graphduel.verdicts.boards import Board, boards_of
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.rows import Row
from graphduel.verdicts.sections import sections_of
from graphduel.verdicts.traits import Trend, trends_of

DOUBTED_SHARE = 0.2


class Report:
    def __init__(self, results: Results, folder: str = OUT) -> None:
        """`folder` is the run's, for the commands that the report suggests."""
        self.results, self._folder = results, None if results.origin.has_objects else folder
        self.sections = sections_of(boards_of(results))
        self.boards = [board for section in self.sections for board in section.boards]
        self.rows = [row for board in self.boards for row in board.rows]
        self.caveats = caveats_of(self.sections)
        self._marks = marks_of(self.caveats)
        self.marks = by_target(self._marks)
        self.reproductions = reproductions(self.boards, results)

    @cached_property
    def headlines(self) -> list[Headline]:
        """The first screen's: one for each task, metric and kind of graph."""
        return [pool.headlines[0] for section in self.sections for pool in section.pools if pool.headlines]

    @property
    def title(self) -> tuple[str, str]:
        """The answer in a line, and a line to go under it."""
        if self.headlines:
            if all(duel.gap.seeds < 2 for board in self.boards for duel in board.duels):
                return (
                    "One seed gives no verdict.",
                    "These are single measurements. More seeds give intervals and tests.",
                )
            if self.datasets[1:]:
                return summaries.on_many_graphs(self.boards)
            return summaries.on_one_graph([self.answer(board) for board in self.boards if board.duels])
        if not self.boards:
            return "No run has finished.", ""
        if not self.has_scores:
            statuses = grouped(self.rows, wording.unranked).items()
            tally = wording.listing(
                f"{wording.count(len(rows), 'row')} {status}" for status, rows in statuses
            )
            return "No run gave a score.", f"{tally}."
        lacking = "A verdict needs a classical and a neural method ranked on one board."
        board, *others = (board for board in self.boards if board.scored)
        if others or not (board.ranking and board.ranking.competitors):
            return "Scores, but no duel.", lacking
        return f"{sentences.leader(board.ranking.competitors)} on {board.dataset}.", lacking

    @property
    def has_scores(self) -> bool:
        return any(board.scored for board in self.boards)

    @property
    def extent(self) -> list[str]:
        """How much was run."""
        sizes = {
            "task": len({section.name for section in self.sections}),
            "graph": len({board.dataset for board in self.boards}),
            "method": len(self.methods),
        }
        return [*(wording.count(size, noun) for noun, size in sizes.items()), self.seeds]

    @property
    def seeds(self) -> str:
        least = self.results.provenance.seeds
        most = max((row.seeds for row in self.rows), default=least)
        return f"{least} to {most} seeds" if most > least else wording.count(least, "seed")

    @property
    def machines(self) -> str:
        """Where the runs were timed, which for reused ones need not be where the report was written."""
        timed = {machine for row in self.rows for machine in row.machines if machine}
        return "; ".join(sorted(timed)) or self.results.provenance.hardware

    @property
    def interruption(self) -> str:
        left = self.results.unfinished
        done = f"{left:,} of {wording.count(left + len(self.results.runs), 'run')}"
        return (
            f"The run was interrupted with {done} to go. The same command finishes the work." if left else ""
        )

    @cached_property
    def methods(self) -> dict[str, list[tuple[Board, Row]]]:
        """The rows of each method, whatever its settings, by name."""
        placed = ((board, row) for board in self.boards for row in board.rows)
        return dict(sorted(grouped(placed, lambda pair: pair[1].info.name).items()))

    @cached_property
    def method_anchors(self) -> dict[str, str]:
        return {name: f"method-{number}" for number, name in enumerate(self.methods, start=1)}

    @cached_property
    def datasets(self) -> list[list[Board]]:
        """The boards of each dataset."""
        return list(grouped(self.boards, lambda board: board.dataset).values())

    @cached_property
    def trends(self) -> list[Trend]:
        return trends_of(self.boards)

    @cached_property
    def metrics(self) -> list[str]:
        """Those on the boards that the glossary explains."""
        shown = {metric for board in self.boards for metric in board.metrics}
        return [metric for metric in glossary.METRICS if metric in shown]

    def answer(self, board: Board) -> Answer:
        return Answer(board, self._folder, names_dataset=len(self.datasets) > 1)

    def wins(self, family: str) -> list[list[Board]]:
        """For each task, the boards on which that family wins a main duel of equal inputs."""
        won = (
            [
                board
                for board in section.boards
                if any(duel.outcome == family and not duel.unequal for duel in board.duels)
            ]
            for section in self.sections
        )
        return list(filter(None, won))

    def doubts(self, each: dict[Board, Duel]) -> list[Mark]:
        """A mark for each caveat that can change these verdicts, on enough of the graphs to matter to their sum."""
        bearing = (
            mark
            for board, duel in each.items()
            for mark in self._marks_by_board.get(board, [])
            if mark.finding.bears_on(duel)
        )
        return [
            own[0]
            for _, own in sorted(grouped(bearing, lambda mark: mark.caveat.number).items())
            if len({mark.finding.board for mark in own}) >= DOUBTED_SHARE * len(each)
        ]

    def doubts_on(self, board: Board) -> list[Mark]:
        return self.doubts_on_any({board: duel} for duel in board.duels)

    def doubts_on_any(self, lines: Iterable[dict[Board, Duel]]) -> list[Mark]:
        """One mark for each caveat, however many of the lines it bears on."""
        return list({mark.caveat: mark for each in lines for mark in self.doubts(each)}.values())

    @cached_property
    def _marks_by_board(self) -> dict[Board, list[Mark]]:
        return grouped(self._marks, lambda mark: mark.finding.board)
