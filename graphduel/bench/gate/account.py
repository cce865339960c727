"""The gate's findings as text, Markdown and JUnit XML."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from graphduel.bench.gate.compare import ORDER, Finding
from graphduel.reports.results import Results

NOTHING_COMPARED = "There was nothing to compare: no row of the baseline has a score in this run."
NOISY = "Too noisy to guard (a drop below the figure passes if some seed gained)"
MOST_SHOWN = 10
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#]")


@dataclass(frozen=True)
class Account:
    findings: list[Finding]
    results: Results

    @property
    def compared_nothing(self) -> bool:
        return not any(finding.before is not None for finding in self.findings)

    @property
    def passed(self) -> bool:
        return not self.compared_nothing and not any(finding.fails for finding in self.findings)

    def text(self) -> str:
        return "\n".join(self._lines())

    def markdown(self) -> str:
        lines = [f"## graphduel gate: {self._headline()}", ""]
        if self.compared_nothing:
            lines += [NOTHING_COMPARED, ""]
        if shown := [finding for finding in self.findings if finding.verdict != "held"]:
            lines += ["| Verdict | Algorithm | Dataset | Task | What | Repeat with |", "|---" * 6 + "|"]
            for finding in shown:
                repeat = self._command(finding) if finding.fails else ""
                cells = finding.verdict, *reversed(finding.names), _change(finding), repeat
                lines.append(f"| {' | '.join(map(_escaped, cells))} |")
        if noisy := self._noisy():
            lines += ["", f"<details><summary>{NOISY}: {len(noisy)}</summary>", ""]
            lines += [*(f"- {_escaped(line)}" for line in noisy), "", "</details>"]
        return "\n".join(lines) + "\n"

    def junit(self) -> bytes:
        cases = [
            (".".join(found.names[:2]), f"{found.names[2]} {found.metric}".strip(), self._failure(found))
            for found in self.findings
        ]
        cases += [("graphduel", "something to compare", NOTHING_COMPARED)] * self.compared_nothing
        suites = ElementTree.Element("testsuites")
        failures = sum(bool(failure) for *_, failure in cases)
        suite = ElementTree.SubElement(
            suites, "testsuite", name="graphduel", tests=str(len(cases)), failures=str(failures)
        )
        for group, name, failure in ([_NOT_XML.sub("\ufffd", text) for text in case] for case in cases):
            case = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
            if failure:
                ElementTree.SubElement(case, "failure", message=failure.partition("\n")[0]).text = failure
        ElementTree.indent(suites)
        return ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True)

    def _lines(self) -> Iterator[str]:
        for finding in self.findings:
            if finding.verdict != "held":
                yield self._failure(finding) or _line(finding)
        if noisy := self._noisy():
            yield f"{NOISY}:"
            yield from (f"    {line}" for line in noisy[:MOST_SHOWN])
            if len(noisy) > MOST_SHOWN:
                yield f"    and {len(noisy) - MOST_SHOWN} more, which --markdown lists. More seeds narrow this."
        if self.compared_nothing:
            yield NOTHING_COMPARED
        if any(finding.verdict in ("changed", "gained", "new") for finding in self.findings):
            yield "If these changes are meant, write the baseline again with --update."
        yield f"The gate {self._headline()}."

    def _headline(self) -> str:
        counts = Counter(finding.verdict for finding in self.findings)
        listed = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ORDER if counts[verdict])  # type: ignore[index]
        return f"{'passed' if self.passed else 'FAILED'} ({listed or 'no rows'})"

    def _failure(self, finding: Finding) -> str:
        return f"{_line(finding)}\n    {self._command(finding)}" if finding.fails else ""

    def _noisy(self) -> list[str]:
        noisy = sorted(
            (found for found in self.findings if found.blind_below), key=lambda found: -found.blind_below
        )
        return [f"{_cell(found)}: {found.metric} {found.blind_below:.3f}" for found in noisy]

    def _command(self, finding: Finding) -> str:
        task, dataset, algorithm = finding.names
        origin, data = self.results.provenance, self.results.datasets.get(dataset)
        words = ["--algorithm", algorithm, "--seeds", str(origin.seeds)]
        words += [word for plugin in origin.plugins for word in ("--plugin", plugin)]
        words += ["--tune", str(origin.tune)] * bool(origin.tune) + ["--device", origin.device] * (
            origin.device != "cpu"
        )
        graph = data.argument if data and data.argument else shlex.join(["--dataset", dataset])
        return f"graphduel run --task {shlex.quote(task)} {graph} {shlex.join(words)} --out results-repeat"


def _line(finding: Finding) -> str:
    verdict = finding.verdict.upper() if finding.fails else finding.verdict
    return f"{verdict}: {_cell(finding)}  {_change(finding)}".rstrip()


def _cell(finding: Finding) -> str:
    task, dataset, algorithm = finding.names
    return f"{algorithm} on {dataset}, {task}"


def _change(finding: Finding) -> str:
    figures = finding.metric
    if finding.before is not None and finding.after is not None:
        figures += f" {finding.before:.4f} -> {finding.after:.4f}"
    return ": ".join(filter(None, (figures, finding.reason)))


def _escaped(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
