"""Which stored runs still hold: those whose key is planned, and whose plugin would read the same files."""

from graphduel.bench.execution.executor import Finished
from graphduel.bench.planning.plan import PlannedRun
from graphduel.bench.plugins.dependencies import FileHashes
from graphduel.results.records import AnswerArrays, Dependencies
from graphduel.results.store import Store


class RunCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored = store.reusable_runs()
        self._hashes = FileHashes()
        self._current: dict[str, Dependencies | None] = {}

    def holds(self, key: str, run: PlannedRun) -> bool:
        """`key` is that of the run, or of one of its tuning trials."""
        if key not in self._stored:
            return False
        if not self._stored[key]:
            return True
        read = self._if_current(self._stored[key])
        return read is not None and read.context in ("", run.job.context)

    def get(self, key: str, run: PlannedRun) -> Finished[AnswerArrays] | None:
        if not self.holds(key, run):
            return None
        return Finished(self._store.outcome(key), read=self._current.get(self._stored[key]))

    def add(self, key: str, finished: Finished[AnswerArrays]) -> None:
        self._store.add(key, finished.outcome, finished.output, finished.read, finished.is_reusable)
        if finished.is_reusable and not finished.read:
            self._stored[key] = ""

    def _if_current(self, name: str) -> Dependencies | None:
        if name not in self._current:
            read = self._store.dependencies(name)
            self._current[name] = None if self._hashes.changed(read.files) else read
        return self._current[name]
