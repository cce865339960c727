"""The report's files, as bytes by name. Nothing here touches the disk."""

from graphduel.reports.notebook import notebook_html
from graphduel.reports.results import Results
from graphduel.reports.table import results_csv, results_frame


def render(results: Results, figures: bool = True) -> dict[str, bytes]:
    return {
        "leaderboard.html": notebook_html(results).encode(),
        "leaderboard.md": results_frame(results).to_string().encode(),
        "results.csv": results_csv(results).encode(),
    }


def latex(results: Results) -> dict[str, bytes]:
    raise NotImplementedError


def figure_files(results: Results) -> dict[str, bytes]:
    raise NotImplementedError
