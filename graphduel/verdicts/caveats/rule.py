"""What a rule finds, and the run that would settle it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

from graphduel.core.settings import Spec, parse, spell
from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.rows import Row


class Weight(IntEnum):
    """How far a finding changes the reading."""

    RECORD = 1
    QUALIFIES = 2
    DECISIVE = 3


@dataclass(frozen=True)
class Rerun:
    """How a run that settles a finding differs from the one that raised it."""

    settings: dict[str, object] = field(default_factory=dict)
    """Of the task. Those that it does not have are dropped."""
    options: dict[str, Any] = field(default_factory=dict)
    """Fields of the provenance."""
    every_method: bool = False
    words: str = ""
    """More options, as they are typed."""
    even_unchanged: bool = False
    """Whether running the same again is of use."""


@dataclass(frozen=True)
class Finding:
    board: Board
    weight: Weight
    rows: Sequence[Row] = ()
    """The rows to mark. With none, the board is marked."""
    size: float = 0.0
    """The figure that raised it, which also orders the findings of one rule."""
    rerun: Rerun | None = None
    duel: Duel | None = None
    """The one verdict that it is about, if it is not about all that its rows take part in."""
    details: Mapping[str, object] = field(default_factory=dict)
    """What else its sentence mentions."""

    def bears_on(self, duel: Duel) -> bool:
        """Whether it can change a verdict of its board. A rival that was lost might have won any."""
        rivals = any(row.lost or row in duel.rows for row in self.rows)
        touches = duel is self.duel if self.duel else rivals or not self.rows
        return touches and self.weight == Weight.DECISIVE

    @cached_property
    def command(self) -> str:
        """It writes to a folder of its own. Empty if it would change nothing, or the graph was passed in Python."""
        board, rerun, provenance = self.board, self.rerun, self.board.provenance
        if not (rerun and board.data.argument):
            return ""
        present = board.task_info.settings
        changes = {
            key: spell(value) for key, value in rerun.settings.items() if present.get(key, value) != value
        }
        options = replace(provenance, **rerun.options)
        adds_methods = rerun.every_method and provenance.suite != "full"
        if not (changes or options != provenance or adds_methods or rerun.even_unchanged):
            return ""
        duelling = [row for duel in board.duels for row in duel.rows] or board.best_first[:2]
        # A duel's verdict also rests on the baseline that both sides must beat.
        floors = [duel.floor.right.row for duel in ([self.duel] if self.duel else board.duels) if duel.floor]
        named = [] if rerun.every_method else [*self.rows, *([] if self.duel else duelling), *floors]
        typed = parse(board.task)[0]
        task = str(Spec(typed.name, tuple((dict(typed.settings) | changes).items())))
        command = replace(options, suite="full" if rerun.every_method else "").command_for(
            [task], board.data.argument, dict.fromkeys(row.algorithm for row in named), "recheck"
        )
        return f"{command} {rerun.words}".rstrip()


BoardRule = Callable[[Board], Iterable[Finding]]
PoolRule = Callable[[Pool], Iterable[Finding]]
BOARD_RULES: list[BoardRule] = []
POOL_RULES: list[PoolRule] = []


def rule(find: BoardRule) -> BoardRule:
    """Declare a caveat. Its words stand under the function's name in the reports' `caveats.toml`."""
    BOARD_RULES.append(find)
    return find


def rule_across_graphs(find: PoolRule) -> PoolRule:
    POOL_RULES.append(find)
    return find
