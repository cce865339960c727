"""The findings of each rule, in words."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graphduel.core.grouping import grouped
from graphduel.reports import sentences, wording
from graphduel.reports.templating import text_template
from graphduel.results.records import Provenance
from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.review import review
from graphduel.verdicts.caveats.rule import Finding, Weight
from graphduel.verdicts.rows import Row
from graphduel.verdicts.sections import Section

WORDS = tomllib.loads((Path(__file__).parent / "templates/caveats.toml").read_text(encoding="utf-8"))
WEIGHT_WORDS = ("For the record", "Qualifies the numbers", "Can change a verdict")


@dataclass(frozen=True)
class Point:
    """One finding, with all the boards on which it reads the same."""

    text: str
    findings: list[Finding]

    @property
    def anchor(self) -> str:
        first = self.findings[0]
        return first.rows[0].anchor if first.rows else first.board.anchor

    @property
    def where(self) -> str:
        return sentences.where(finding.board for finding in self.findings)


class Caveat:
    def __init__(self, number: int, name: str, findings: list[Finding], provenance: Provenance) -> None:
        self.number, self.name, self.findings = number, name, findings
        self.title, self.why, settle = (WORDS[name][part] for part in ("title", "why", "settle"))
        self.weight, self.weight_words = findings[0].weight, WEIGHT_WORDS[findings[0].weight - 1]
        self.command = next(filter(None, (finding.command(provenance) for finding in findings)), "")
        self.settle = settle if self.command else wording.sentence(settle.removesuffix(":"))

    def text(self, finding: Finding) -> str:
        return text_template(WORDS[self.name]["text"]).render(vars(finding), **finding.details)

    @cached_property
    def points(self) -> list[Point]:
        return [Point(*item) for item in grouped(self.findings, self.text).items()]

    @property
    def scope(self) -> str:
        boards = list(dict.fromkeys(finding.board for finding in self.findings))
        return str(boards[0]) if len(boards) == 1 else f"{len(boards):,} boards"


def caveats_of(sections: list[Section], provenance: Provenance) -> list[Caveat]:
    return [
        Caveat(number, name, found, provenance)
        for number, (name, found) in enumerate(review(sections).items(), start=1)
    ]


def marks(caveats: list[Caveat]) -> dict[Row | Board, dict[Caveat, Weight]]:
    """The caveats on each row and each board, with how much each weighs there."""
    marked: dict[Row | Board, dict[Caveat, Weight]] = {}
    for caveat in caveats:
        for finding in caveat.findings:
            targets: list[Row | Board] = list(finding.rows) or [finding.board]
            for target in targets:
                marked.setdefault(target, {}).setdefault(caveat, finding.weight)
    return marked
