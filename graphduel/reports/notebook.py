"""The results as a notebook shows them."""

from graphduel.reports.figures.gallery import gallery_of
from graphduel.reports.figures.studio import Studio
from graphduel.reports.report import Report
from graphduel.reports.results import Results
from graphduel.reports.templating import fill


def notebook_html(results: Results) -> str:
    """The page in a frame, which keeps its styles from the notebook's. It draws nothing new."""
    report = Report(results)
    gallery = gallery_of(report, Studio(results, may_draw=False))
    return fill("notebook.html", report=report, page=fill("page.html", report=report, gallery=gallery))
