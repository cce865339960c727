"""The results as a notebook shows them."""

from graphduel.reports.results import Results
from graphduel.reports.table import results_frame


def notebook_html(results: Results) -> str:
    return results_frame(results).to_html(max_rows=60)
