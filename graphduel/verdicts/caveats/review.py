"""Applies every rule, and orders what they find by how much it changes the reading."""

from graphduel.verdicts.caveats import data, evidence, fairness, scoring  # noqa: F401 (they declare the rules)
from graphduel.verdicts.caveats.rule import BOARD_RULES, POOL_RULES, Finding, Weight
from graphduel.verdicts.sections import Section


def review(sections: list[Section]) -> dict[str, list[Finding]]:
    """By the name of each rule that found something: its findings, the gravest first."""
    boards = [board for section in sections for board in section.boards]
    pools = [pool for section in sections for pool in section.pools]
    found = {find.__name__: [finding for board in boards for finding in find(board)] for find in BOARD_RULES}
    found |= {find.__name__: [finding for pool in pools for finding in find(pool)] for find in POOL_RULES}
    ordered = {
        name: sorted(own, key=lambda one: (-one.weight, -one.size)) for name, own in found.items() if own
    }
    return dict(sorted(ordered.items(), key=lambda item: _impact(item[1]), reverse=True))


def _impact(findings: list[Finding]) -> tuple[Weight, int]:
    """The gravest weight, then the number of boards that bear it."""
    weight = findings[0].weight
    return weight, len({finding.board for finding in findings if finding.weight == weight})
