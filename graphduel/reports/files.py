"""The report's files, as bytes by name. Nothing here touches the disk."""

import re

from graphduel.reports.figures.gallery import gallery_of
from graphduel.reports.figures.studio import Format, Studio
from graphduel.reports.report import Report
from graphduel.reports.results import Results
from graphduel.reports.table import results_frame, safe_csv
from graphduel.reports.templating import fill

FORMATS: tuple[Format, ...] = ("svg", "pdf")


def render(results: Results, figures: bool = True) -> dict[str, bytes]:
    """With `figures=False`, only the figures that the store already holds are shown."""
    report = Report(results)
    gallery = gallery_of(report, Studio(results, may_draw=figures))
    texts = {
        "leaderboard.html": fill("page.html", report=report, gallery=gallery),
        "leaderboard.md": fill("leaderboard.md", report=report),
        "results.csv": safe_csv(results_frame(results)),
    }
    return {name: text.encode(errors="replace") for name, text in texts.items()}


def latex(results: Results) -> dict[str, bytes]:
    """The verdicts and every board, as booktabs tables."""
    return {"leaderboard.tex": fill("leaderboard.tex", report=Report(results)).encode(errors="replace")}


def figure_files(results: Results) -> dict[str, bytes]:
    """Each panel as SVG and PDF, and their captions. Names hold only digits, lower-case letters and hyphens."""
    report, files = Report(results), {}
    places = {section.anchor: section.name for section in report.sections}
    for form in FORMATS:
        hung = gallery_of(report, Studio(results, form)).figures
        named = [
            (f"{places.get(anchor, '')[:30]}-{figure.kind}", figure)
            for anchor, own in hung.items()
            for figure in own
        ]
        figures = {
            _slug(f"figure-{number:02}-{name}"): figure
            for number, (name, figure) in enumerate(named, start=1)
        }
        for stem, figure in figures.items():
            for number, panel in enumerate(figure.panels, start=1):
                files[stem + f"-{number}" * (len(figure.panels) > 1) + f".{form}"] = panel.content
    return files | {"figure-captions.md": fill("captions.md", figures=figures).encode(errors="replace")}


def _slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "-", name.lower())
