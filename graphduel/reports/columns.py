"""How a dataset's tables were taken, in words."""

from graphduel.core.grouping import grouped
from graphduel.results.records import DatasetInfo

MOST_NAMED = 30


def column_sentences(data: DatasetInfo) -> list[str]:
    lists = {"Features": data.columns, "Left out of the features": data.left_out}
    return [f"{title}: {_by_phrase(columns)}." for title, columns in lists.items() if columns]


def kinds_of_edges(data: DatasetInfo) -> list[str]:
    phrases = {
        "directed": data.directed,
        "timed": data.timed,
        f"two kinds of node ({data.n_first:,} and {data.nodes - data.n_first:,})": data.n_first,
    }
    return [phrase for phrase, holds in phrases.items() if holds]


def _by_phrase(columns: dict[str, str]) -> str:
    parts = []
    for phrase, names in grouped(columns, columns.__getitem__).items():
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        parts.append(f"{', '.join(names[:MOST_NAMED])}{more} ({phrase})")
    return "; ".join(parts)
