"""The gate's comparisons as text, Markdown and JUnit XML."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree import ElementTree

from graphduel.bench.gate.compare import ORDER, Comparison
from graphduel.reports.escaping import markdown_text
from graphduel.results.records import Results

NOTHING_COMPARED = "There was nothing to compare: no row of the baseline has a score in this run."
NOISY = "Too noisy to guard (a drop below the figure passes if some seed gained)"
MOST_SHOWN = 10
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class GateReport:
    comparisons: list[Comparison]
    results: Results

    @property
    def compared_nothing(self) -> bool:
        return not any(comparison.before is not None for comparison in self.comparisons)

    @property
    def passed(self) -> bool:
        return not self.compared_nothing and not any(comparison.fails for comparison in self.comparisons)

    def text(self) -> str:
        return "\n".join(self._lines())

    def markdown(self) -> str:
        lines = [f"## graphduel gate: {self._headline()}", ""]
        if self.compared_nothing:
            lines += [NOTHING_COMPARED, ""]
        if shown := [comparison for comparison in self.comparisons if comparison.verdict != "held"]:
            lines += ["| Verdict | Algorithm | Dataset | Task | What | Repeat with |", "|---" * 6 + "|"]
            for comparison in shown:
                repeat = self._command(comparison) if comparison.fails else ""
                cells = comparison.verdict, *reversed(comparison.names), _change(comparison), repeat
                lines.append(f"| {' | '.join(map(markdown_text, cells))} |")
        if noisy := self._noisy():
            lines += ["", f"<details><summary>{NOISY}: {len(noisy)}</summary>", ""]
            lines += [*(f"- {markdown_text(line)}" for line in noisy), "", "</details>"]
        return "\n".join(lines) + "\n"

    def junit(self) -> bytes:
        cases = [
            (".".join(found.names[:2]), f"{found.names[2]} {found.metric}".strip(), self._failure(found))
            for found in self.comparisons
        ]
        if self.compared_nothing:
            cases.append(("graphduel", "something to compare", NOTHING_COMPARED))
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
        for comparison in self.comparisons:
            if comparison.verdict != "held":
                yield self._failure(comparison) or _line(comparison)
        if noisy := self._noisy():
            yield f"{NOISY}:"
            yield from (f"    {line}" for line in noisy[:MOST_SHOWN])
            if len(noisy) > MOST_SHOWN:
                yield f"    and {len(noisy) - MOST_SHOWN} more, which --markdown lists. More seeds narrow this."
        if self.compared_nothing:
            yield NOTHING_COMPARED
        if any(comparison.verdict in ("changed", "gained", "new") for comparison in self.comparisons):
            yield "If these changes are meant, write the baseline again with --update."
        yield f"The gate {self._headline()}."

    def _headline(self) -> str:
        counts = Counter(comparison.verdict for comparison in self.comparisons)
        listed = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ORDER if counts[verdict])  # type: ignore[index]
        return f"{'passed' if self.passed else 'FAILED'} ({listed or 'no rows'})"

    def _failure(self, comparison: Comparison) -> str:
        return f"{_line(comparison)}\n    {self._command(comparison)}" if comparison.fails else ""

    def _noisy(self) -> list[str]:
        noisy = sorted((found for found in self.comparisons if found.noise), key=lambda found: -found.noise)
        return [f"{_cell(found)}: {found.metric} {found.noise:.3f}" for found in noisy]

    def _command(self, comparison: Comparison) -> str:
        task, dataset, algorithm = comparison.names
        data = self.results.datasets.get(dataset)
        graph = data.argument if data and data.argument else shlex.join(["--dataset", dataset])
        provenance = self.results.provenance
        seeds = max(sum(run.names == comparison.names for run in self.results.runs), provenance.seeds)
        alone = replace(provenance, suite="", seeds=seeds, auto_seeds=False, budget=None)
        return alone.command_for([task], graph, [algorithm], "results-repeat")


def _line(comparison: Comparison) -> str:
    verdict = comparison.verdict.upper() if comparison.fails else comparison.verdict
    return f"{verdict}: {_cell(comparison)}  {_change(comparison)}".rstrip()


def _cell(comparison: Comparison) -> str:
    task, dataset, algorithm = comparison.names
    return f"{algorithm} on {dataset}, {task}"


def _change(comparison: Comparison) -> str:
    figures = comparison.metric
    if comparison.before is not None and comparison.after is not None:
        figures += f" {comparison.before:.4f} -> {comparison.after:.4f}"
    return ": ".join(filter(None, (figures, comparison.reason)))
