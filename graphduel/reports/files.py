"""The report's files, as bytes by name. Nothing here touches the disk."""

import re

from graphduel.core.defaults import OUT
from graphduel.reports.figures.cache import FigureCache
from graphduel.reports.figures.gallery import gallery_of
from graphduel.reports.figures.renderer import Format, Renderer
from graphduel.reports.report import Report
from graphduel.reports.table import results_frame, safe_csv, verdicts_frame
from graphduel.reports.templating import fill
from graphduel.results.records import Results

FORMATS: tuple[Format, ...] = ("svg", "pdf")


def render(results: Results, cache: FigureCache, figures: bool = True, folder: str = OUT) -> dict[str, bytes]:
    """With `figures=False`, only the figures that the store already holds are shown."""
    report = Report(results, folder)
    texts = {
        "leaderboard.html": _page(report, Renderer(cache, may_draw=figures)),
        "leaderboard.md": fill("leaderboard.md", report=report),
        "results.csv": safe_csv(results_frame(results)),
        "verdicts.csv": safe_csv(verdicts_frame(report.boards)),
    }
    return {name: text.encode(errors="replace") for name, text in texts.items()}


def latex(results: Results, cache: FigureCache) -> dict[str, bytes]:
    """The verdicts and every board, as booktabs tables."""
    return {"latex/leaderboard.tex": fill("leaderboard.tex", report=Report(results)).encode(errors="replace")}


def summary(results: Results, cache: FigureCache) -> dict[str, bytes]:
    """The verdicts, and a line for each board."""
    return {"summary.md": fill("summary.md", report=Report(results)).encode(errors="replace")}


def figure_files(results: Results, cache: FigureCache) -> dict[str, bytes]:
    """Each panel as SVG and PDF, and their captions. Names hold only digits, lower-case letters and hyphens."""
    report, files = Report(results), {}
    places = {section.anchor: section.name for section in report.sections}
    for form in FORMATS:
        by_section = gallery_of(report, Renderer(cache, form)).figures
        named = [
            (f"{places.get(anchor, '')[:30]}-{figure.kind}", figure)
            for anchor, own in by_section.items()
            for figure in own
        ]
        figures = {
            _slug(f"figure-{number:02}-{name}"): figure
            for number, (name, figure) in enumerate(named, start=1)
        }
        for stem, figure in figures.items():
            for number, panel in enumerate(figure.panels, start=1):
                name = f"{stem}-{number}" if len(figure.panels) > 1 else stem
                files[f"figures/{name}.{form}"] = panel.content
    return files | {
        "figures/figure-captions.md": fill("captions.md", figures=figures).encode(errors="replace")
    }


def _slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "-", name.lower())


def notebook_html(results: Results, cache: FigureCache, folder: str = OUT) -> str:
    """The page in a frame, which keeps its styles from the notebook's. It draws nothing new."""
    report = Report(results, folder)
    return fill("notebook.html", report=report, page=_page(report, Renderer(cache, may_draw=False)))


def _page(report: Report, renderer: Renderer) -> str:
    return fill("page.html", report=report, gallery=gallery_of(report, renderer))
