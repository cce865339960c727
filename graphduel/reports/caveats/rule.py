"""What a rule is, what it finds, and the command that settles a finding."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from graphduel.core.settings import Spec, parse, spell
from graphduel.reports import wording
from graphduel.reports.boards import Board
from graphduel.reports.cells import Cell
from graphduel.reports.duels import Duel
from graphduel.reports.results import Provenance

MAX_NAMED = 6


class Weight(IntEnum):
    """How far a finding changes the reading."""

    RECORD = 1
    QUALIFIES = 2
    DECISIVE = 3

    def __str__(self) -> str:
        return ("For the record", "Qualifies the numbers", "Can change a verdict")[self - 1]


@dataclass(frozen=True)
class Rerun:
    """How a run that settles a finding differs from the one that raised it."""

    settings: dict[str, Any] = field(default_factory=dict)
    """Of the task. Those that it does not have are dropped."""
    seeds: int = 0
    tune: int = 0
    task: str = ""
    every_method: bool = False

    def command(self, finding: "Finding", provenance: Provenance) -> str:
        """Empty for a graph that was passed in Python. It writes to a folder of its own, to spare this report."""
        board = finding.board
        if not board.data.argument:
            return ""
        duelling = [cell for duel in board.duels for cell in duel.cells] or board.best_first[:2]
        named = [] if self.every_method else [*finding.cells[:MAX_NAMED], *duelling]
        options = [("--algorithm", name) for name in dict.fromkeys(cell.algorithm for cell in named)]
        options += [("--plugin", file) for file in provenance.plugins]
        options += [("--seeds", str(max(self.seeds, provenance.seeds)))]
        options += [("--tune", str(trials))] if (trials := provenance.tune or self.tune) else []
        options += [("--out", "recheck")]
        start = ["graphduel", "run", *["full"] * self.every_method, "--task", self._task(board)]
        return " ".join([shlex.join(start), board.data.argument, *map(shlex.join, options)])

    def _task(self, board: Board) -> str:
        changes = {
            key: spell(value) for key, value in self.settings.items() if key in board.task_info.settings
        }
        if self.task or not changes:
            return self.task or board.task
        typed = parse(board.task)[0]
        return str(Spec(typed.name, tuple((dict(typed.settings) | changes).items())))


@dataclass(frozen=True)
class Finding:
    board: Board
    text: str
    """It does not name the board, so that equal findings on several boards can be merged."""
    weight: Weight
    cells: Sequence[Cell] = ()
    """The rows to mark. With none, the board is marked."""
    size: float = 0.0
    """Orders the findings of one rule."""
    rerun: Rerun | None = field(default_factory=Rerun)
    duel: Duel | None = None
    """The one verdict that it is about, if it is not about all that its rows take part in."""

    def bears_on(self, duel: Duel) -> bool:
        """Whether it can change a verdict of its board. A rival that was lost might have won any."""
        rivals = any(cell.lost or cell in duel.cells for cell in self.cells)
        touches = duel is self.duel if self.duel else rivals or not self.cells
        return touches and self.weight == Weight.DECISIVE


@dataclass(frozen=True)
class Rule:
    title: str
    why: str
    settle: str
    find: Callable[[Any], Iterable[Finding]]
    """Takes a `Board`, or a `Pool` if the rule looks across datasets."""
    across: bool


def rule(
    title: str, *, settle: str, across: bool = False
) -> Callable[[Callable[..., Iterable[Finding]]], Rule]:
    """Declare a caveat. The function's docstring tells the reader why it matters."""
    return lambda find: Rule(title, " ".join((find.__doc__ or "").split()), settle, find, across)


def names(cells: Iterable[Cell]) -> str:
    return wording.listing(cell.algorithm for cell in cells)
