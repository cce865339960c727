"""`results.sqlite`: every finished run, the plan that was last asked for, and what its figures need."""

import io
import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from graphduel.bench.migrations import FORMAT_VERSION, migrate
from graphduel.core.arrays import Array
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.reports.results import (
    AlgorithmInfo,
    DatasetInfo,
    Dependencies,
    Outcome,
    Provenance,
    Published,
    Results,
    Run,
    TaskInfo,
)

if TYPE_CHECKING:
    from graphduel.bench.plan import Plan

FILE_NAME = "results.sqlite"
APPLICATION_ID = int.from_bytes(b"GDUL")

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
        """A write-ahead log makes commits cheap. It is folded back after, so that the store is one file."""
        with self._transaction() as database:
            database.execute("PRAGMA journal_mode = WAL")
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
        return Outcome(**self._record("SELECT outcome FROM runs WHERE key = ?", key))

    def dependencies(self, name: str) -> Dependencies:
        return Dependencies(**self._record("SELECT value FROM dependencies WHERE name = ?", name))

    def _record(self, query: str, name: str) -> Any:
        with self._transaction() as database:
            return json.loads(database.execute(query, (name,)).fetchone()[0])

    def begin(
        self,
        plan: "Plan",
        pending: Iterable[str],
        provenance: Provenance,
        published: Iterable[Published],
        origin: dict[str, Any],
    ) -> None:
        """Make this the plan that reports show. Earlier runs stay to be reused, but for the `pending` keys."""
        about: dict[str, Any] = {
            "tasks": plan.tasks,
            "datasets": plan.datasets,
            "algorithms": plan.algorithms,
        }
        about |= {"provenance": provenance, "published": list(published), "origin": origin}
        rows = (
            (*run.cell.labels, run.seed, form.family, form.kind, _json(run.job.settings), run.key)
            for run in plan.runs
            for form in [run.cell.algorithm.entry.component]
        )
        with self._transaction() as database:
            database.execute("DELETE FROM plan")
            database.execute("DELETE FROM runs WHERE NOT reusable")
            database.executemany("DELETE FROM runs WHERE key = ?", [(key,) for key in pending])
            database.execute("DELETE FROM dependencies WHERE name NOT IN (SELECT dependencies FROM runs)")
            database.execute("DELETE FROM arrays WHERE owner LIKE 'dataset:%'")
            database.executemany("INSERT INTO plan VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            database.executemany(
                "REPLACE INTO about VALUES (?, ?)", [(name, _json(value)) for name, value in about.items()]
            )
            for label, arrays in plan.dataset_arrays.items():
                self._put_arrays(f"dataset:{label}", arrays)

    def add(
        self,
        key: str,
        outcome: Outcome,
        arrays: dict[str, Array],
        read: Dependencies | None,
        is_reusable: bool,
    ) -> None:
        text = read and json.dumps(vars(read), sort_keys=True)
        name = digest(text) if text else ""
        with self._transaction() as database:
            if name:
                database.execute("INSERT OR IGNORE INTO dependencies VALUES (?, ?)", (name, text))
            row = key, outcome.status, _json(outcome), is_reusable, name
            database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", row)
            database.execute("DELETE FROM arrays WHERE owner = ?", (f"run:{key}",))
            self._put_arrays(f"run:{key}", arrays)

    def results(self) -> Results:
        """Its arrays can be read only while the store is open."""
        with self._transaction() as database:
            about = {name: json.loads(value) for name, value in database.execute("SELECT * FROM about")}
            if not about:
                raise UsageError(f"{self.path} holds no run yet.")
            rows = database.execute(
                "SELECT plan.*, outcome, dependencies FROM plan LEFT JOIN runs USING (key) ORDER BY position"
            ).fetchall()
            dependencies = cache(self.dependencies)
            runs = [
                Run(
                    task,
                    dataset,
                    algorithm,
                    seed,
                    family,
                    kind,
                    json.loads(settings),
                    key,
                    Outcome(**json.loads(outcome)),
                    dependencies(read) if read else None,
                )
                for _, task, dataset, algorithm, seed, family, kind, settings, key, outcome, read in rows
                if outcome
            ]
        return Results(
            runs=runs,
            unfinished=len(rows) - len(runs),
            tasks={label: TaskInfo(**info) for label, info in about["tasks"].items()},
            datasets={label: DatasetInfo(**info) for label, info in about["datasets"].items()},
            algorithms={label: AlgorithmInfo(**info) for label, info in about["algorithms"].items()},
            published=[Published(**figure) for figure in about["published"]],
            provenance=Provenance(**about["provenance"]),
            run_arrays=lambda run: self._arrays(f"run:{run.key}"),
            dataset_arrays=lambda label: self._arrays(f"dataset:{label}"),
            remember=self._remember,
        )

    def origin(self) -> dict[str, Any]:
        """Where the plan's data came from, so that an export can read it again."""
        return self._record("SELECT value FROM about WHERE name = ?", "origin")

    def written_hashes(self) -> set[str]:
        with self._transaction() as database:
            return {content for (content,) in database.execute("SELECT hash FROM written")}

    def note_written(self, hashes: Iterable[str]) -> None:
        with self._transaction() as database:
            database.executemany("REPLACE INTO written VALUES (?)", [(content,) for content in hashes])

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

    def _remember(self, key: str, compute: Callable[[], Array]) -> Array:
        kept = self._arrays(f"figure:{key}")
        if not kept:
            kept[""] = compute()
            with self._transaction():
                self._put_arrays(f"figure:{key}", kept)
        return kept[""]

    def _arrays(self, owner: str) -> dict[str, Array]:
        with self._transaction() as database:
            rows = database.execute("SELECT name, npy FROM arrays WHERE owner = ? ORDER BY rowid", (owner,))
            return {name: np.load(io.BytesIO(npy), allow_pickle=False) for name, npy in rows}

    def _put_arrays(self, owner: str, arrays: dict[str, Array]) -> None:
        for name, array in arrays.items():
            npy = io.BytesIO()
            np.save(npy, array, allow_pickle=False)
            self._connection.execute("REPLACE INTO arrays VALUES (?, ?, ?)", (owner, name, npy.getvalue()))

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
    except (sqlite3.Error, json.JSONDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "The disk may be full. Finished runs are kept: make room and run the same command."
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            advice = "It is read-only, or its folder is. Copy the folder, or choose another --out."
        elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            advice = "Another program holds it. Close that one and run the same command."
        else:
            advice = "The store is damaged, and was left as it is. Move it away, or choose another --out."
        raise UsageError(f"Cannot use {path}: {error}. {advice}") from error


def _json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if hasattr(value, "__dataclass_fields__"):
        return asdict(value)
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)
