"""Everything that the page, the Markdown and the notebook say, worked out once from the results."""

from collections import Counter
from functools import cached_property

from graphduel.core.grouping import grouped
from graphduel.reports import sentences, summaries, wording
from graphduel.reports.caveats import Caveat, caveats_of, marks
from graphduel.reports.published import reproductions
from graphduel.results.records import Results
from graphduel.verdicts.boards import Board, boards_of
from graphduel.verdicts.caveats.rule import Finding
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.headlines import Headline
from graphduel.verdicts.rows import Row
from graphduel.verdicts.sections import sections_of

DOUBTED_SHARE = 0.2


class Report:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.sections = sections_of(boards_of(results))
        self.boards = [board for section in self.sections for board in section.boards]
        self.rows = [row for board in self.boards for row in board.rows]
        self.caveats = caveats_of(self.sections, results.provenance)
        self.marks = marks(self.caveats)
        self.reproductions = reproductions(self.boards, results)

    @cached_property
    def headlines(self) -> list[Headline]:
        """The first screen's: one for each task, metric and kind of graph."""
        return [pool.headlines[0] for section in self.sections for pool in section.pools if pool.headlines]

    @property
    def title(self) -> tuple[str, str]:
        """The answer in a line, and a line to go under it."""
        if self.headlines:
            return summaries.overall(self.boards)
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
    def methods(self) -> list[Row]:
        """A row for each method, whatever its settings, by name."""
        return [rows[0] for _, rows in sorted(grouped(self.rows, lambda row: row.info.name).items())]

    @cached_property
    def datasets(self) -> list[Board]:
        """A board for each dataset."""
        return [boards[0] for boards in grouped(self.boards, lambda board: board.dataset).values()]

    def doubts(self, each: dict[Board, Duel]) -> list[Caveat]:
        """The caveats that can change these verdicts, on enough of the graphs to matter to their sum."""
        bearing = {
            (caveat, board)
            for board, duel in each.items()
            for caveat, finding in self._findings.get(board, [])
            if finding.bears_on(duel)
        }
        graphs = Counter(caveat for caveat, _ in bearing)
        return [caveat for caveat in self.caveats if graphs[caveat] >= DOUBTED_SHARE * len(each)]

    @cached_property
    def _findings(self) -> dict[Board, list[tuple[Caveat, Finding]]]:
        pairs = ((caveat, finding) for caveat in self.caveats for finding in caveat.findings)
        return grouped(pairs, lambda pair: pair[1].board)
