"""The tables: results.csv has a row for each run and metric, and verdicts.csv one for each duel."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from graphduel.core.settings import spell
from graphduel.results.records import Results, Run
from graphduel.verdicts.boards import Board
from graphduel.verdicts.duels import Duel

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
VERDICT_COLUMNS = {
    **dict.fromkeys(("task", "dataset", "metric", "given", "verdict", "classical", "neural"), str),
    **dict.fromkeys(("gap", "low", "high"), float),
    "seeds": int,
    "recommended": str,
    **dict.fromkeys(("classical_score", "neural_score", "margin", "time_ratio"), float),
    "baseline": str,
    "baseline_score": float,
    "fixed_test_set": bool,
    **dict.fromkeys(("seeds_needed", "items_needed"), "Int64"),
}
_FORMULA_START = r"^(?![+-]\d+(?:\.\d+)?\Z)(?=[\t\r]|\s*[=+\-@])"


def results_frame(results: Results) -> pd.DataFrame:
    """Names are as typed. A run without scores has one row, with an empty metric."""
    rows = [row for run in results.runs for row in _rows(run)]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def verdicts_frame(boards: list[Board]) -> pd.DataFrame:
    """The row that speaks for a board comes first. A positive gap favours the classical method."""
    rows = [_verdict_row(board, duel) for board in boards for duel in board.all_duels]
    return pd.DataFrame(rows, columns=list(VERDICT_COLUMNS)).astype(VERDICT_COLUMNS)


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


def _verdict_row(board: Board, duel: Duel) -> dict[str, Any]:
    given = dict.fromkeys("+".join(["graph", *side.inputs.names]) for side in (duel.left, duel.right))
    return {
        "task": board.task,
        "dataset": board.dataset,
        "metric": duel.metric,
        "given": " against ".join(given),
        "verdict": duel.outcome,
        "classical": duel.left.algorithm,
        "neural": duel.right.algorithm,
        "gap": duel.gap.mean,
        "low": duel.gap.low,
        "high": duel.gap.high,
        "seeds": duel.gap.seeds,
        "recommended": board.recommended.algorithm if board.recommended else "",
        "classical_score": duel.left.mean,
        "neural_score": duel.right.mean,
        "margin": duel.criteria.margin,
        "time_ratio": duel.time_ratio,
        "baseline": duel.floor.right.algorithm if duel.floor else "",
        "baseline_score": duel.floor.right.mean if duel.floor else None,
        "fixed_test_set": board.has_fixed_test_set,
        "seeds_needed": duel.missing_evidence.seeds or None,
        "items_needed": duel.missing_evidence.items or None,
    }
