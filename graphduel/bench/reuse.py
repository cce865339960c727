"""Which stored runs still hold: those whose key is planned, and whose plugin would read the same files."""

from graphduel.bench.dependencies import FileHashes, is_installed
from graphduel.bench.plan import Planned
from graphduel.bench.store import Store
from graphduel.bench.workers.job import Finished
from graphduel.reports.results import Dependencies


class RunCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored = store.reusable_runs()
        self._hashes = FileHashes()
        self._current: dict[str, Dependencies | None] = {}

    def holds(self, key: str, run: Planned) -> bool:
        """`key` is that of the run, or of one of its tuning trials."""
        if key not in self._stored:
            return False
        if not self._stored[key]:
            return True
        read = self._if_current(self._stored[key])
        return read is not None and read.context in ("", run.context)

    def get(self, key: str, run: Planned) -> Finished | None:
        if not self.holds(key, run):
            return None
        read = self._current.get(self._stored[key])
        return Finished(self._store.outcome(key), files=read.files if read else {})

    def add(self, key: str, run: Planned, finished: Finished) -> None:
        # A relative path or a module's name leads to another file when the same code runs from elsewhere.
        context = "" if all(map(is_installed, finished.files)) else run.context
        read = Dependencies(finished.files, context) if finished.files else None
        self._store.add(key, finished.outcome, finished.arrays, read, is_reusable=finished.is_reusable)
        if finished.is_reusable and not read:
            self._stored[key] = ""

    def _if_current(self, name: str) -> Dependencies | None:
        if name not in self._current:
            read = self._store.dependencies(name)
            self._current[name] = None if self._hashes.changed(read.files) else read
        return self._current[name]
