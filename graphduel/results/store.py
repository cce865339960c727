"""`results.sqlite`: every finished run, the plan that was last asked for, and what its figures need."""

import io
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.results.disks import is_local
from graphduel.results.migrations import FORMAT_VERSION, migrate
from graphduel.results.records import (
    AnswerArrays,
    Dependencies,
    EarlierPlan,
    GraphArrays,
    Names,
    Outcome,
    PlanInfo,
    Provenance,
    Results,
    Run,
    RunSpec,
)

T = TypeVar("T")

FILE_NAME = "results.sqlite"
EARLIER, MAX_EARLIER_PLANS = "earlier_plans", 20
APPLICATION_ID = int.from_bytes(b"GDUL")

_LOCKING_ERRORS = tuple(
    f"SQLITE_{name}" for name in ("PROTOCOL", "IOERR_LOCK", "IOERR_RDLOCK", "IOERR_SHMLOCK", "IOERR_SHMMAP")
)
_SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    key TEXT PRIMARY KEY, status TEXT NOT NULL, outcome TEXT NOT NULL,
    reusable INTEGER NOT NULL DEFAULT 0, dependencies TEXT NOT NULL DEFAULT ''
);
CREATE TABLE dependencies (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE plan (
    position INTEGER PRIMARY KEY, task TEXT, dataset TEXT, algorithm TEXT, seed INTEGER,
    family TEXT, kind TEXT, settings TEXT, key TEXT
);
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE arrays (owner TEXT, name TEXT, npy BLOB NOT NULL, PRIMARY KEY (owner, name));
CREATE TABLE written (hash TEXT PRIMARY KEY);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """Safe to share between threads. Each change is one transaction, so a kill at any moment leaves it whole."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._lock = threading.RLock()

    @classmethod
    @contextmanager
    def open(cls, folder: Path, create: bool = False, migrates_file: bool = False) -> Iterator["Store"]:
        """A store of an earlier format is migrated in memory, unless `migrates_file`."""
        path = Path(folder) / FILE_NAME
        if not create:
            require_store(folder)
        with _explaining(path):
            connection = sqlite3.connect(path, check_same_thread=False, timeout=30)
        store = cls(path, connection)
        try:
            if store._checked_version(create) < FORMAT_VERSION:
                store._migrate(migrates_file)
            yield store
        finally:
            store._connection.close()

    @contextmanager
    def writing_often(self) -> Iterator[None]:
        """A write-ahead log makes commits cheap. It is folded back after, so that the store is one file.

        The log needs memory that is shared through a file, which a network file system does not give.
        """
        with self._transaction() as database:
            database.execute(f"PRAGMA journal_mode = {'WAL' if is_local(self.path) else 'DELETE'}")
            database.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            # With a reader or a full disk the log stays, which is as safe.
            with self._lock, suppress(sqlite3.Error):
                self._connection.execute("PRAGMA busy_timeout = 0")
                self._connection.execute("PRAGMA journal_mode = DELETE")

    def reusable_runs(self) -> dict[str, str]:
        """By key, the name of the run's dependencies. It is empty where there are none."""
        with self._transaction() as database:
            return dict(database.execute("SELECT key, dependencies FROM runs WHERE reusable"))

    def outcome(self, key: str) -> Outcome:
        return self._record(Outcome, "SELECT outcome FROM runs WHERE key = ?", key)

    def dependencies(self, name: str) -> Dependencies:
        return self._record(Dependencies, "SELECT value FROM dependencies WHERE name = ?", name)

    def set_plan(
        self,
        info: PlanInfo,
        runs: Iterable[RunSpec],
        graphs: Mapping[str, GraphArrays],
        pending: Iterable[str],
    ) -> EarlierPlan | None:
        """Make this the plan that reports show. Earlier runs stay to be reused, but for the `pending` keys.

        Returns the plan before it, if that had rows with scores which this one lacks.
        """
        runs = list(runs)
        with self._transaction() as database:
            replaced = self._retire_plan({run.names for run in runs})
            database.execute("DELETE FROM plan")
            database.execute("DELETE FROM runs WHERE NOT reusable")
            for label, arrays in graphs.items():
                self._put_arrays(f"dataset:{label}", vars(arrays))
            self.extend_plan(info, runs, pending)
        return replaced

    def earlier_plans(self) -> list[EarlierPlan]:
        """The latest first."""
        return self._record(
            list[EarlierPlan], "SELECT ifnull((SELECT value FROM about WHERE name = ?), '[]')", EARLIER
        )

    def _retire_plan(self, staying: set[Names]) -> EarlierPlan | None:
        query = "SELECT DISTINCT task, dataset, algorithm FROM plan JOIN runs USING (key) WHERE status = 'ok'"
        if not (rows := [names for names in self._connection.execute(query) if names not in staying]):
            return None
        command = self._record(Provenance, "SELECT value FROM about WHERE name = ?", "provenance").command
        plans = [EarlierPlan(command, rows), *self.earlier_plans()][:MAX_EARLIER_PLANS]
        self._connection.execute("REPLACE INTO about VALUES (?, ?)", (EARLIER, _json(plans)))
        return plans[0]

    def extend_plan(self, info: PlanInfo, runs: Iterable[RunSpec], pending: Iterable[str]) -> None:
        """Add a later round's runs."""
        rows = ((*run.names, run.seed, run.family, run.kind, _json(run.settings), run.key) for run in runs)
        with self._transaction() as database:
            database.executemany("DELETE FROM runs WHERE key = ?", [(key,) for key in pending])
            database.execute("DELETE FROM dependencies WHERE name NOT IN (SELECT dependencies FROM runs)")
            database.executemany("INSERT INTO plan VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            for name, value in vars(info).items():
                database.execute("REPLACE INTO about VALUES (?, ?)", (name, _json(value)))

    def add(
        self,
        key: str,
        outcome: Outcome,
        arrays: AnswerArrays | None,
        read: Dependencies | None,
        is_reusable: bool,
    ) -> None:
        text = _json(read) if read else ""
        name = text and digest(text)
        with self._transaction() as database:
            if name:
                database.execute("INSERT OR IGNORE INTO dependencies VALUES (?, ?)", (name, text))
            row = key, outcome.status, _json(outcome), is_reusable, name
            database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", row)
            self._put_arrays(f"run:{key}", vars(arrays) if arrays else {})

    def results(self) -> Results:
        dependencies = cache(self.dependencies)
        with self._transaction() as database:
            about = {name: json.loads(value) for name, value in database.execute("SELECT * FROM about")}
            if not about:
                raise UsageError(f"{self.path} holds no run yet.")
            rows = database.execute(
                "SELECT plan.*, outcome, dependencies FROM plan LEFT JOIN runs USING (key) "
                "ORDER BY min(position) OVER (PARTITION BY task, dataset, algorithm), seed"
            ).fetchall()
            runs = [
                Run(
                    *spec,
                    json.loads(settings),
                    key,
                    _parse(Outcome, outcome),
                    dependencies(read) if read else None,
                )  # type: ignore[call-arg]
                for _, *spec, settings, key, outcome, read in rows
                if outcome
            ]
            return Results(
                **vars(msgspec.convert(about, PlanInfo)),
                runs=runs,
                unfinished=len(rows) - len(runs),
                answer_arrays=lambda run: AnswerArrays(**self._arrays(f"run:{run.key}")),
                graph_arrays=lambda label: GraphArrays(**self._arrays(f"dataset:{label}")),
            )

    def figure(self, key: str) -> Array | None:
        """A projection, layout or drawing that an earlier report made."""
        return self._arrays(f"figure:{key}").get("")

    def add_figures(self, figures: Mapping[str, Array]) -> None:
        with self._transaction():
            for key, array in figures.items():
                self._put_arrays(f"figure:{key}", {"": array})

    def written_hashes(self, added: Iterable[str]) -> set[str]:
        with self._transaction() as database:
            database.executemany(
                "INSERT OR IGNORE INTO written VALUES (?)", [(content,) for content in added]
            )
            return {content for (content,) in database.execute("SELECT hash FROM written")}

    def _migrate(self, in_file: bool) -> None:
        with _explaining(self.path):
            if not in_file:
                with closing(self._connection) as file:
                    self._connection = sqlite3.connect(":memory:", check_same_thread=False)
                    file.backup(self._connection)
            migrate(self._connection)

    def _checked_version(self, create: bool) -> int:
        with self._transaction() as database:
            (owner,), (version,) = (
                database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
            )
            if create and owner == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(_SCHEMA)
                return FORMAT_VERSION
            if owner != APPLICATION_ID:
                raise UsageError(
                    f"{self.path} is not a graphduel store. It was left as it is: use another folder."
                )
            if version > FORMAT_VERSION:
                raise UsageError(
                    f"{self.path} is in format {version}, from a newer graphduel; this one reads up to "
                    f"{FORMAT_VERSION}. Upgrade graphduel, or use another folder."
                )
            if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
            return int(version)

    def _record(self, kind: type[T], query: str, name: str) -> T:
        with self._transaction() as database:
            return _parse(kind, database.execute(query, (name,)).fetchone()[0])

    def _arrays(self, owner: str) -> dict[str, Any]:
        """The inverse of `_put_arrays`."""
        arrays: dict[str, Any] = {}
        with self._transaction() as database:
            for name, npy in database.execute(
                "SELECT name, npy FROM arrays WHERE owner = ? ORDER BY rowid", (owner,)
            ):
                outer, _, inner = name.partition(":")
                place: dict[Any, Any] = arrays.setdefault(outer, {}) if inner else arrays
                place[int(inner) if inner.isdecimal() else inner or outer] = np.load(
                    io.BytesIO(npy), allow_pickle=False
                )
        return arrays

    def _put_arrays(self, owner: str, arrays: Mapping[str, Array | Mapping[Any, Array] | None]) -> None:
        """In place of the owner's earlier ones. A dict of arrays is kept as `name:key`."""
        self._connection.execute("DELETE FROM arrays WHERE owner = ?", (owner,))
        for name, value in arrays.items():
            parts = (
                {f"{name}:{key}": part for key, part in value.items()}
                if isinstance(value, Mapping)
                else {name: value}
            )
            for part_name, array in parts.items():
                if array is not None:
                    np.save(npy := io.BytesIO(), array, allow_pickle=False)
                    self._connection.execute(
                        "INSERT INTO arrays VALUES (?, ?, ?)", (owner, part_name, npy.getvalue())
                    )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, _explaining(self.path), self._connection:
            yield self._connection


def require_store(folder: Path) -> None:
    path = Path(folder) / FILE_NAME
    if not path.is_file():
        raise UsageError(f"{path} does not exist. Give the --out folder of a run.")


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, json.JSONDecodeError, msgspec.ValidationError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(_LOCKING_ERRORS):
            advice = "Its file system cannot lock files as SQLite needs. Choose an --out on a local disk."
        elif name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "The disk may be full. Finished runs are kept: make room and run the same command."
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            advice = "It is read-only, or its folder is. Copy the folder, or choose another --out."
        elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            advice = "Another program holds it. Close that one and run the same command."
        else:
            advice = "The store is damaged, and was left as it is. Move it away, or choose another --out."
        raise UsageError(f"Cannot use {path}: {error}. {advice}") from error


def _json(record: object) -> str:
    """A plugin's setting may be anything, and is then kept as it prints."""
    return json.dumps(
        msgspec.to_builtins(
            record, enc_hook=lambda x: x.tolist() if isinstance(x, np.generic | np.ndarray) else repr(x)
        )
    )


def _parse(kind: type[T], text: str) -> T:
    return msgspec.convert(json.loads(text), kind)
