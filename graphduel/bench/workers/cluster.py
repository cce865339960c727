"""The same sandbox, on the workers of a Dask cluster. They need graphduel installed, and no shared files."""

import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from graphduel.bench.environment import versions
from graphduel.bench.sources import collect
from graphduel.bench.workers.job import Cargo, Finished, Job, Limits, Stopped
from graphduel.bench.workers.sandbox import Sandbox
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.reports.results import Outcome

try:
    import distributed
except ImportError as error:
    raise UsageError(
        "--scheduler needs Dask. Install graphduel with its extra: pip install '.[cluster]'"
    ) from error

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 600
IDLE_SECONDS = 120
POLL_SECONDS = 0.1


class Cluster:
    def __init__(self, address: str, limits: Limits) -> None:
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        self._installation = _installation()
        self._visit = uuid.uuid4().hex
        self._limits = limits
        self._deliveries: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def places(self, stopping: Callable[[], bool] = bool) -> list[str]:
        """A worker's address for each of its threads. Waits for the first, as a batch queue may be slow."""
        deadline = time.monotonic() + WORKER_WAIT_SECONDS
        while not (threads := self._client.nthreads()):
            if stopping():
                raise Stopped
            if time.monotonic() > deadline:
                raise UsageError(f"The Dask scheduler has had no worker for {WORKER_WAIT_SECONDS} s.")
            time.sleep(POLL_SECONDS)
        return [address for address, count in sorted(threads.items()) for _ in range(count)]

    def run(
        self, slot: int, job: Job, fetch: Callable[[str], bytes], stopping: Callable[[], bool]
    ) -> list[Finished]:
        try:
            while True:
                # Asked anew for each job, since workers come and go.
                places = self.places(stopping)
                address = places[slot % len(places)]
                arguments = self._visit, self._installation, self._limits, slot, job
                if finished := self._call(address, stopping, _run_there, *arguments):
                    return finished
                with self._deliveries[address]:
                    for key in self._call(address, stopping, _lacking, self._visit, job):
                        self._call(address, stopping, _deliver, self._visit, key, fetch(key))
        except distributed.KilledWorker:
            return [Finished(Outcome("failed", "Several Dask workers died while they ran it."))] * len(
                job.seeds
            )
        except (OSError, distributed.CancelledError) as error:
            raise UsageError(f"Lost the Dask scheduler: {error}. Finished runs are kept.") from error

    def close(self) -> None:
        with suppress(OSError):
            self._client.run(_end_visit, self._visit, on_error="ignore", wait=True)
        self._client.close()

    def _call(
        self, address: str, stopping: Callable[[], bool], function: Callable[..., list], *arguments: object
    ) -> list:
        # Dask warns of a large argument, which is the graph on its one trip.
        warnings.filterwarnings("ignore", "Sending large graph")
        future = self._client.submit(
            function, *arguments, workers=[address], allow_other_workers=True, pure=False
        )
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(POLL_SECONDS):
            if stopping():
                future.cancel()
                raise Stopped
        return future.result()


class Slot:
    """One of the jobs that a cluster runs at a time. It keeps to one worker, which has its graphs."""

    def __init__(self, cluster: Cluster, number: int) -> None:
        self._cluster, self._number = cluster, number

    def run(self, job: Job, fetch: Callable[[str], bytes], stopping: Callable[[], bool]) -> list[Finished]:
        return self._cluster.run(self._number, job, fetch, stopping)

    def close(self) -> None:
        """Its sandbox ends with the cluster's visit."""


@cache
def _installation() -> str:
    return digest(versions(), collect(["graphduel.bench.workers.worker"]))


class _Visit:
    """What one graphduel run keeps on a Dask worker. It clears itself away if that run goes silent."""

    def __init__(self, name: str) -> None:
        self.cargo = Cargo()
        self.sandboxes: dict[int, Sandbox] = {}
        self.last_heard = time.monotonic()
        self.ended = threading.Event()
        threading.Thread(target=self._expire, args=(name,), daemon=True).start()

    def _expire(self, name: str) -> None:
        while not self.ended.wait(1):
            if time.monotonic() - self.last_heard > IDLE_SECONDS:
                _end_visit(name)


_visits: dict[str, _Visit] = {}
_visits_lock = threading.Lock()


def _visit(name: str) -> _Visit:
    with _visits_lock:
        visit = _visits[name] = _visits.get(name) or _Visit(name)
        visit.last_heard = time.monotonic()
    return visit


def _end_visit(name: str) -> None:
    with _visits_lock:
        visit = _visits.pop(name, None)
    if visit:
        visit.ended.set()
        while visit.sandboxes:
            visit.sandboxes.popitem()[1].close()
        visit.cargo.close()


def _lacking(name: str, job: Job) -> list[str]:
    return [key for key in job.cargo_keys if key not in _visit(name).cargo]


def _deliver(name: str, key: str, content: bytes) -> list[None]:
    _visit(name).cargo.put(key, content)
    return []


def _run_there(name: str, installation: str, limits: Limits, slot: int, job: Job) -> list[Finished]:
    """Empty if this worker lacks some of the job's cargo."""
    worker = distributed.get_worker()
    with _visits_lock:  # it parses source, which Python 3.11 cannot do in two threads at once
        is_same = installation == _installation()
    if not is_same:
        raise UsageError(
            f"The Dask worker {worker.address} has another graphduel or other libraries: {versions()}"
        )
    if _lacking(name, job):
        return []
    visit, state = _visit(name), worker.state.tasks[worker.get_current_task()]

    def stopping() -> bool:
        visit.last_heard = time.monotonic()
        return visit.ended.is_set() or state.state == "cancelled"

    # Out of the visit while it is busy, so that only this thread ever closes it then.
    sandbox = visit.sandboxes.pop(slot, None) or Sandbox(limits, worker.state.nthreads)
    finished = sandbox.run(job, visit.cargo.fetch, stopping)
    if visit.ended.is_set():
        sandbox.close()
    visit.sandboxes[slot] = sandbox
    return finished
