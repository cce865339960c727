"""What a rule finds, and the run that would settle it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from graphduel.core.settings import Spec, parse, spell
from graphduel.results.records import Provenance
from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import Duel
from graphduel.verdicts.pools import Pool
from graphduel.verdicts.rows import Row

MAX_NAMED = 6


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
    seeds: int = 0
    tune: int = 0
    task: str = ""
    every_method: bool = False


@dataclass(frozen=True)
class Finding:
    board: Board
    weight: Weight
    rows: Sequence[Row] = ()
    """The rows to mark. With none, the board is marked."""
    size: float = 0.0
    """The figure that raised it, which also orders the findings of one rule."""
    rerun: Rerun | None = field(default_factory=Rerun)
    duel: Duel | None = None
    """The one verdict that it is about, if it is not about all that its rows take part in."""
    details: Mapping[str, object] = field(default_factory=dict)
    """What else its sentence mentions."""

    def bears_on(self, duel: Duel) -> bool:
        """Whether it can change a verdict of its board. A rival that was lost might have won any."""
        rivals = any(row.lost or row in duel.rows for row in self.rows)
        touches = duel is self.duel if self.duel else rivals or not self.rows
        return touches and self.weight == Weight.DECISIVE

    def command(self, provenance: Provenance) -> str:
        """Empty for a graph that was passed in Python. It writes to a folder of its own, to spare this report."""
        board, rerun = self.board, self.rerun
        if not (rerun and board.data.argument):
            return ""
        duelling = [row for duel in board.duels for row in duel.rows] or board.best_first[:2]
        named = [] if rerun.every_method else [*self.rows[:MAX_NAMED], *duelling]
        changes = {
            key: spell(value) for key, value in rerun.settings.items() if key in board.task_info.settings
        }
        typed = parse(board.task)[0]
        task = rerun.task or str(Spec(typed.name, tuple((dict(typed.settings) | changes).items())))
        options = replace(
            provenance,
            suite="full" if rerun.every_method else "",
            seeds=rerun.seeds or provenance.seeds,
            auto_seeds=provenance.auto_seeds and not rerun.seeds,
            budget=None if rerun.seeds else provenance.budget,
            tune=provenance.tune or rerun.tune,
        )
        return options.command_for(
            [task], board.data.argument, dict.fromkeys(row.algorithm for row in named), "recheck"
        )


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
