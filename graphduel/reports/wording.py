"""How numbers, metrics and lists are spelt, the same in every output."""

import math
from collections.abc import Collection, Iterable

from graphduel.reports import glossary
from graphduel.verdicts.intervals import Gap
from graphduel.verdicts.rows import UNGROUPED_INPUTS, Inputs, Row
from graphduel.verdicts.statistics import Estimate

UNRANKED = {
    "failed": "failed",
    "timeout": "timed out",
    "memory": "out of memory",
    "skipped": "skipped",
    "saw_truth": "saw the true labels",
    "degenerate": "degenerate",
}


def metric_name(metric: str) -> str:
    return glossary.METRICS.get(metric, [metric])[0]


def full_metric_name(metric: str) -> str:
    """`adjusted Rand index (ARI)`."""
    short, full, *_ = glossary.METRICS.get(metric, [metric] * 2)
    return full if short.lower() in full.lower() else f"{full} ({short})"


def task_name(name: str) -> str:
    """In the field's words. A plugin's task keeps its own name."""
    return glossary.TASKS.get(name, name)


def inputs(given: Inputs) -> str:
    """`the graph, features and labels`."""
    return listing(["the graph", *given.names], most=9) if given.names else "the graph alone"


def given(row: Row) -> str:
    """All that a method received, for a narrow column."""
    outcome = row.first.outcome
    return "+".join(outcome.given + (["own features"] if outcome.stand_in else []))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def number(value: float, like: float = 0.0) -> str:
    """Three decimals, and fewer as the value, or the one that it stands beside, grows."""
    size = max(abs(value), abs(like))
    if size >= 1e9:
        return f"{value:.2e}".replace("-", "−")
    decimals = 3 if size < 10 else 1 if size < 1000 else 0
    return f"{value:z,.{decimals}f}".replace("-", "−")


def signed(value: float) -> str:
    text = number(value)
    return text if text.startswith("−") else f"+{text}"


def score(value: float, direction: int = 1) -> str:
    """A metric's value. Those with no direction are mostly counts, and need no decimals."""
    return number(value) if direction else f"{value:z,.{2 if abs(value) < 1 else 1}f}".removesuffix(".0")


def spread(estimate: Estimate, direction: int = 1) -> str:
    """What follows a mean: its interval, `± 0` where every seed gave the same, and nothing for one seed."""
    if estimate.half_width is None:
        return ""
    if estimate.is_constant:
        return "± 0"
    width = number(estimate.half_width, like=estimate.mean) if direction else score(estimate.half_width, 0)
    return f"± {width}" if width.strip("0.") else f"± <{width[:-1]}1"


def with_spread(estimate: Estimate, direction: int = 1) -> str:
    return f"{score(estimate.mean, direction)} {spread(estimate, direction)}".strip()


def interval(gap: Gap) -> str:
    """Empty for one seed."""
    return f"{number(gap.low)} to {number(gap.high)}" if math.isfinite(gap.high - gap.low) else ""


def gap(difference: Gap, metric: str, sign: bool = False) -> str:
    """`0.120 ARI (0.090 to 0.150)`. Without `sign`, it is seen from the side that is ahead."""
    shown = difference if sign or difference.mean >= 0 else -difference
    size = f"{signed(shown.mean) if sign else number(shown.mean)} {metric_name(metric)}"
    return f"{size} ({interval(shown)})" if interval(shown) else size


def about(amount: float) -> str:
    """To two figures."""
    return f"{float(f'{amount:.2g}'):,.0f}"


def recorded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    for limit, unit, size in ((0.9995, "ms", 1e-3), (120, "s", 1), (7200, "min", 60)):
        if seconds < limit:
            return f"{rounded(seconds / size)} {unit}"
    return f"{rounded(seconds / 3600)} h"


def memory(size: int | None) -> str:
    if size is None:
        return ""
    return "< 1 MB" if size < 1e6 else f"{size / 1e6:.0f} MB" if size < 1e9 else f"{size / 1e9:.1f} GB"


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.1 else f"{value:.2f}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0.99 < share < 0.9995 or 0.0005 < share < 0.01 else f"{share:.0%}"


def percent_range(shares: Collection[float]) -> str:
    return " to ".join(dict.fromkeys([percent(min(shares)), percent(max(shares))]))


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def tally(counts: dict[str, int]) -> str:
    return "; ".join(f"{phrase}: {amount:,}" for phrase, amount in counts.items())


def listing(names: Iterable[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 4 more`, without repeats."""
    parts = list(dict.fromkeys(names))
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def sentence(text: str) -> str:
    """A message as one line that ends in a stop."""
    line = " ".join(text.split())
    return line if line.endswith((".", "?", "!")) else f"{line}."


def names(rows: Iterable[Row]) -> str:
    return listing(row.algorithm for row in rows)


def with_score(row: Row, metric: str) -> str:
    """`name (0.512 ARI)`, or the name alone if it has no such score."""
    return (
        f"{row.algorithm} ({number(row.mean(metric))} {metric_name(metric)})"
        if metric in row.scores
        else row.algorithm
    )


def unranked(row: Row) -> str:
    """Why a row has no rank, and on how many seeds if not on all. Empty if it has one."""
    seeds = sum(
        run.outcome.status == row.unranked or run.outcome.facts.degenerate for run in row.lost or row.runs
    )
    return UNRANKED.get(row.unranked or "", "") + (
        f" on {seeds} of {len(row.runs)} seeds" if 0 < seeds < len(row.runs) else ""
    )


def also_given(row: Row) -> str:
    """What a method received that does not decide its group."""
    others, stand_in = sorted(row.received & UNGROUPED_INPUTS - {"graph"}), row.first.outcome.stand_in
    others += [f"its own features ({stand_in})"] if stand_in else []
    return ", ".join(others if row.uses_graph else [*others, "no graph"])
