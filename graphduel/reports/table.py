"""The rows of results.csv: one for each run and metric."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from graphduel.core.settings import spell
from graphduel.results.records import Results, Run

COLUMNS = {
    "task": str,
    "dataset": str,
    "algorithm": str,
    "family": str,
    "given": str,
    "seed": int,
    "status": str,
    "metric": str,
    "value": float,
    "seconds": float,
    "message": str,
    "memory_bytes": "Int64",
    "settings": str,
    "degenerate": bool,
    "batch": int,
    "tuned_settings": str,
    "tuning_seconds": float,
    "notes": str,
    "recorded": str,
    "machine": str,
}
_FORMULA_START = r"^(?![+-]\d+(?:\.\d+)?\Z)(?=[\t\r]|\s*[=+\-@])"


def results_frame(results: Results) -> pd.DataFrame:
    """Names are as typed. A run without scores has one row, with an empty metric."""
    rows = [row for run in results.runs for row in _rows(run)]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def safe_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers are left alone."""
    texts = frame.select_dtypes(exclude=["number", "bool"]).astype("string[python]")
    safe = {name: column.str.replace(_FORMULA_START, "'", regex=True) for name, column in texts.items()}
    # With this line ending, a lone carriage return in a name is quoted too, and so cannot start a row.
    return frame.assign(**safe).to_csv(index=False, lineterminator="\r\n")


def spell_settings(settings: dict[str, Any], separator: str = ",") -> str:
    return separator.join(f"{name}={spell(value)}" for name, value in settings.items())


def _rows(run: Run) -> Iterator[dict[str, Any]]:
    outcome, tuning = run.outcome, run.outcome.tuning
    shared = {
        "task": run.task,
        "dataset": run.dataset,
        "algorithm": run.algorithm,
        "family": run.family,
        "given": run.given,
        "seed": run.seed,
        "status": outcome.status,
        "seconds": outcome.seconds,
        "message": outcome.message,
        "memory_bytes": outcome.memory,
        "settings": spell_settings(run.settings),
        "degenerate": bool(outcome.facts.degenerate),
        "batch": outcome.batch,
        "machine": outcome.machine,
        "tuned_settings": spell_settings(tuning.best.settings) if tuning else "",
        "tuning_seconds": tuning.seconds if tuning else None,
        "notes": " ".join(outcome.notes),
        "recorded": json.dumps(outcome.values, ensure_ascii=False) if outcome.values else "",
    }
    scores = outcome.metrics if outcome.status == "ok" else {}
    for metric, value in scores.items() or [("", None)]:
        yield shared | {"metric": metric, "value": value}
