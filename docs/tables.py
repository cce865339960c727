"""Writes the manual's tables from the registries: `make docs`."""

import re
from pathlib import Path

from graphduel.bench.plugins.registry import Registry
from graphduel.cli.listing import TABLES
from graphduel.datasets.public.entries import entries

TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end table -->)", re.DOTALL)


def rows_of(name: str) -> list[dict[str, str]]:
    if name == "credits":
        public = entries().items()
        return [
            {"Dataset": key, "Credit": "; ".join(one.credit), "Licence": one.licence} for key, one in public
        ]
    rows = TABLES[name](Registry())
    # The settings of every algorithm would swamp its table; `graphduel list` has them.
    return [
        {key: text for key, text in row.items() if (name, key) != ("algorithms", "Settings")} for row in rows
    ]


def markdown(rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0])]
    lines += [
        [f"`{name}`", *(text.replace("|", "\\|") for text in rest)] for name, *rest in map(dict.values, rows)
    ]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def with_fresh_tables(page: str) -> str:
    return TABLE.sub(lambda found: f"{found[1]}\n{markdown(rows_of(found[2]))}\n{found[3]}", page)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(with_fresh_tables(path.read_text(encoding="utf-8")), encoding="utf-8")
