"""Applies every rule, merges what repeats, and orders the caveats by how much they change the reading."""

from dataclasses import dataclass

from graphduel.reports import wording
from graphduel.reports.boards import Board, where
from graphduel.reports.caveats import data, evidence, fairness, scoring
from graphduel.reports.caveats.rule import Finding, Rule, Weight
from graphduel.reports.cells import Cell
from graphduel.reports.grouping import grouped
from graphduel.reports.results import Provenance
from graphduel.reports.sections import Section

RULES = [
    value
    for module in (fairness, scoring, evidence, data)
    for value in vars(module).values()
    if isinstance(value, Rule)
]


@dataclass(frozen=True)
class Point:
    """One finding, with all the boards on which it reads the same."""

    findings: list[Finding]

    @property
    def text(self) -> str:
        return self.findings[0].text

    @property
    def anchor(self) -> str:
        first = self.findings[0]
        return first.cells[0].anchor if first.cells else first.board.anchor

    @property
    def where(self) -> str:
        return where([finding.board for finding in self.findings])


@dataclass(frozen=True, eq=False)
class Caveat:
    number: int
    rule: Rule
    findings: list[Finding]
    """The gravest first."""
    command: str

    @property
    def weight(self) -> Weight:
        return self.findings[0].weight

    @property
    def points(self) -> list[Point]:
        return [Point(same) for same in grouped(self.findings, lambda finding: finding.text).values()]

    @property
    def scope(self) -> str:
        boards = list(dict.fromkeys(finding.board for finding in self.findings))
        return str(boards[0]) if len(boards) == 1 else f"{len(boards):,} boards"

    @property
    def settle(self) -> str:
        """The advice, ending in a colon only if a command follows."""
        return self.rule.settle if self.command else wording.sentence(self.rule.settle.removesuffix(":"))


def review(sections: list[Section], provenance: Provenance) -> list[Caveat]:
    boards = [board for section in sections for board in section.boards]
    pools = [pool for section in sections for pool in section.pools]
    fired = []
    for rule in RULES:
        findings = [
            finding for subject in (pools if rule.across else boards) for finding in rule.find(subject)
        ]
        if findings:
            fired.append((rule, sorted(findings, key=lambda finding: (-finding.weight, -finding.size))))
    fired.sort(key=lambda pair: _impact(pair[1]), reverse=True)
    return [
        Caveat(number, rule, findings, _command(findings, provenance))
        for number, (rule, findings) in enumerate(fired, start=1)
    ]


def marks(caveats: list[Caveat]) -> dict[Cell | Board, dict[Caveat, Weight]]:
    """The caveats on each row and each board, with how much each weighs there."""
    marked: dict[Cell | Board, dict[Caveat, Weight]] = {}
    for caveat in caveats:
        for finding in caveat.findings:
            targets: list[Cell | Board] = list(finding.cells) or [finding.board]
            for target in targets:
                marked.setdefault(target, {}).setdefault(caveat, finding.weight)
    return marked


def _impact(findings: list[Finding]) -> tuple[Weight, int]:
    """The gravest weight, then the number of boards that bear it."""
    weight = findings[0].weight
    return weight, len({finding.board for finding in findings if finding.weight == weight})


def _command(findings: list[Finding], provenance: Provenance) -> str:
    commands = (finding.rerun.command(finding, provenance) for finding in findings if finding.rerun)
    return next(filter(None, commands), "")
