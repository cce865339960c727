"""The findings of each rule, in words."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from graphduel.core.grouping import grouped
from graphduel.reports import sentences
from graphduel.reports.templating import text_template
from graphduel.verdicts.boards import Board
from graphduel.verdicts.caveats.review import review
from graphduel.verdicts.caveats.rule import Finding
from graphduel.verdicts.rows import Row
from graphduel.verdicts.sections import Section

WORDS = tomllib.loads((Path(__file__).parent / "templates/caveats.toml").read_text(encoding="utf-8"))
WEIGHT_WORDS = ("Good to know", "Affects what the scores mean", "Can change a verdict")


@dataclass(frozen=True)
class Point:
    """One finding, with all the boards on which it reads the same and has no command of its own."""

    id: str
    text: str
    command: str
    findings: list[Finding]

    @property
    def anchor(self) -> str:
        first = self.findings[0]
        return first.rows[0].anchor if first.rows else first.board.anchor

    @property
    def where(self) -> str:
        return sentences.where(finding.board for finding in self.findings)


class Caveat:
    def __init__(self, number: int, name: str, findings: list[Finding]) -> None:
        self.number, self.name, self.findings = number, name, findings
        self.title, self.why, self.advice = (WORDS[name][part] for part in ("title", "why", "advice"))
        self.about_command = WORDS[name].get("command", "")
        self.weight, self.weight_words = findings[0].weight, WEIGHT_WORDS[findings[0].weight - 1]

    def text(self, finding: Finding) -> str:
        return text_template(WORDS[self.name]["text"]).render(vars(finding), **finding.details)

    @cached_property
    def points(self) -> list[Point]:
        alike = grouped(self.findings, lambda finding: (self.text(finding), finding.command))
        return [
            Point(f"caveat-{self.number}-{place}", *words, own)
            for place, (words, own) in enumerate(alike.items(), start=1)
        ]

    @property
    def has_commands(self) -> bool:
        return any(point.command for point in self.points)

    @property
    def scope(self) -> str:
        boards = list(dict.fromkeys(finding.board for finding in self.findings))
        return sentences.where(boards) if len(boards) == 1 else f"{len(boards):,} boards"


@dataclass(frozen=True)
class Mark:
    """A caveat's number beside what one of its findings is about. It leads to that finding."""

    caveat: Caveat
    point: Point
    finding: Finding


def caveats_of(sections: list[Section]) -> list[Caveat]:
    return [Caveat(number, *item) for number, item in enumerate(review(sections).items(), start=1)]


def marks_of(caveats: list[Caveat]) -> list[Mark]:
    return [
        Mark(caveat, point, finding)
        for caveat in caveats
        for point in caveat.points
        for finding in point.findings
    ]


def by_target(marks: list[Mark]) -> dict[Row | Board, list[Mark]]:
    """The marks on each row and each board, one for each caveat."""
    marked: dict[Row | Board, dict[Caveat, Mark]] = {}
    for mark in marks:
        targets: list[Row | Board] = list(mark.finding.rows) or [mark.finding.board]
        for target in targets:
            marked.setdefault(target, {}).setdefault(mark.caveat, mark)
    return {target: list(own.values()) for target, own in marked.items()}
