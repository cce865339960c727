"""How a store of an earlier format becomes one of the present format."""

import json
import sqlite3
from collections.abc import Callable


def _from_format_1(database: sqlite3.Connection) -> None:
    database.execute("ALTER TABLE runs ADD COLUMN reusable INTEGER NOT NULL DEFAULT 0")
    database.execute("ALTER TABLE runs ADD COLUMN dependencies TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE TABLE dependencies (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
    database.execute("UPDATE runs SET reusable = status IN ('ok', 'skipped')")
    database.execute(
        "UPDATE arrays SET name = replace(name, 'embedding@', 'snapshots:') WHERE owner LIKE 'run:%'"
    )
    for key, text in database.execute("SELECT key, outcome FROM runs").fetchall():
        outcome = json.loads(text)
        outcome["ranked_by"] = outcome["facts"].pop("ranked_by", [])
        database.execute("UPDATE runs SET outcome = ? WHERE key = ?", (json.dumps(outcome), key))
    about = {name: json.loads(text) for name, text in database.execute("SELECT name, value FROM about")}
    for task in about.get("tasks", {}).values():
        task["metrics"] = [{"name": name, "direction": sign} for name, sign in task["metrics"].items()]
        task["recommend_without"] = ["labels"] if task["name"] == "community" else []
    if "options" in (origin := about.get("origin", {})):
        origin["options"] |= {name: origin.pop(name) for name in ("labels", "features")}
    database.executemany(
        "REPLACE INTO about VALUES (?, ?)", [(name, json.dumps(about[name])) for name in about]
    )


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_format_1}
"""By the format that each starts from. One may change tables, and the JSON records in them."""
FORMAT_VERSION = max(MIGRATIONS) + 1


def migrate(database: sqlite3.Connection) -> None:
    """In one transaction, so that an interrupted migration leaves the old format whole."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        for step in range(version, FORMAT_VERSION):
            MIGRATIONS[step](database)
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
