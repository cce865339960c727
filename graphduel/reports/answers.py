"""The answer for one task on one graph: whether a graph neural network is worth it, and what to use."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from graphduel.reports import glossary, wording
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import best
from graphduel.verdicts.rows import Row

Worth = Literal["yes", "no", "depends", "unknown"]
FAMILY_LEADERS = {"classical": "The best classical method", "neural": "The best neural network"}


@dataclass(frozen=True)
class Answer:
    board: Board
    folder: str | None = None
    """The run's, as a command would name it. None where the run is at hand only in Python."""
    names_dataset: bool = False

    @property
    def worth(self) -> Worth:
        return self._judgement[0]

    @property
    def headline(self) -> str:
        """The reply to "Is a graph neural network worth it?"."""
        return self._judgement[1]

    @cached_property
    def _judgement(self) -> tuple[Worth, str]:
        board = self.board
        outcomes = [duel.outcome for duel in board.duels]
        won = [duel for duel in board.duels if duel.outcome == "neural"]
        if board.needs_no_graph:
            return "no", "No, and you do not need the graph."
        if not outcomes:
            return "unknown", "Not known."
        if any(duel.unequal for duel in board.duels):
            return "unknown", "Not known, since the two families had different inputs."
        # The main duel gives both sides all the inputs, and a method with fewer may do as well as its winner.
        if (row := board.recommended) and (spared := board.duels[0].left.inputs.beyond(row.inputs)):
            if won and row.family == "classical":
                return "no", f"No. A classical method does as well without the {wording.listing(spared)}."
            if "classical" in outcomes and row.family == "neural":
                return "depends", f"Only to do without the {wording.listing(spared)}."
        if won and "classical" in outcomes:
            return "depends", "It depends on the metric."
        if won:
            metrics = wording.listing(wording.metric_name(duel.metric) for duel in won)
            return "yes", "Yes." if len(won) == len(outcomes) else f"Yes, if you go by {metrics}."
        if "undecided" in outcomes:
            return "unknown", "Not known yet."
        if "classical" in outcomes:
            return "no", "No. A classical method is better."
        if "draw" not in outcomes:
            return "no", "No. Nothing beats a trivial baseline."
        if board.recommended and board.recommended.family == "neural":
            return "no", "It makes no difference."
        return "no", "No. A classical method does as well."

    @property
    def gain_and_cost(self) -> str:
        """Of the recommended method, beside the other family's leader and the baseline."""
        board, row = self.board, self.board.recommended
        if row is None:
            return ""
        parts = [*self._why_not_the_leader(row), f"It scores {self._scores(row)}{_time(row)}."]
        for duel in board.duels[:1]:
            parts += [
                f"{FAMILY_LEADERS[side.family]}, {side.algorithm}, scores {self._scores(side.row)}{_time(side.row)}."
                for side in (duel.left, duel.right)
                if side.family != row.family
            ]
            if duel.floor and row.family != "baseline":
                floor = duel.floor.right
                parts.append(f"The baseline {floor.algorithm} scores {self._scores(floor.row)}.")
        return " ".join(parts)

    @property
    def export(self) -> str:
        """What gives the recommended method's answer. A plugin's task may have none to give."""
        board = self.board
        if not board.recommended or board.task_info.name not in glossary.TASKS:
            return ""
        if self.folder is None:
            dataset = f", dataset={board.dataset!r}" if self.names_dataset else ""
            return f"board.export({board.task!r}{dataset})"
        words = ["graphduel", "export", self.folder, "--task", board.task]
        return shlex.join(words + (["--dataset", board.dataset] if self.names_dataset else []))

    def _why_not_the_leader(self, row: Row) -> list[str]:
        methods = self.board.eligible[0].methods
        if row.family == "baseline" or not methods or (leader := best(methods).row) is row:
            return []
        if row.n_inputs < leader.n_inputs:
            return [f"It is as good as {leader.algorithm} within the margin, and needs fewer inputs."]
        if row.cost < leader.cost:
            return [f"It is as good as {leader.algorithm} within the margin, and quicker."]
        return []

    def _scores(self, row: Row) -> str:
        return wording.listing(
            f"{wording.number(row.mean(metric))} {wording.metric_name(metric)}"
            for metric in self.board.ranked_by
            if metric in row.scores
        )


def _time(row: Row) -> str:
    return f" in {wording.duration(row.cost)}" if row.cost else ""
