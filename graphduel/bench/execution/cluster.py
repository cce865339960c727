"""The same supervisor, on the workers of a Dask cluster. They need graphduel installed, and no shared files."""

import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from graphduel.bench.environment import versions
from graphduel.bench.execution.executor import Action, Finished, Stopped, T
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.job import Job, Limits, Payloads
from graphduel.bench.plugins.sources import collect
from graphduel.core.digest import digest
from graphduel.core.errors import UsageError
from graphduel.results.records import Outcome

try:
    import distributed
except ImportError as error:
    raise UsageError(
        "--scheduler needs Dask. Install graphduel with its extra: pip install '.[cluster]'"
    ) from error

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 600
HEARTBEAT_SECONDS, IDLE_SECONDS = 5, 60
POLL_SECONDS = 0.1


class Cluster:
    def __init__(self, address: str, limits: Limits) -> None:
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        self._installation = _installation()
        self._session = uuid.uuid4().hex
        self._limits = limits
        self._deliveries: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._closed = threading.Event()
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def _keep_alive(self) -> None:
        """A worker that no longer hears from us ends our jobs."""
        while not self._closed.wait(HEARTBEAT_SECONDS):
            with suppress(OSError, RuntimeError):
                self._client.run(_heartbeat, self._session, on_error="ignore")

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
        self,
        slot: int,
        action: Action[T],
        job: Job,
        fetch: Callable[[str], bytes],
        stopping: Callable[[], bool],
    ) -> list[Finished[T]]:
        try:
            while True:
                # Asked anew for each job, since workers come and go.
                places = self.places(stopping)
                address = places[slot % len(places)]
                arguments = (
                    self._session,
                    self._installation,
                    self._limits,
                    places.count(address),
                    slot,
                    action,
                    job,
                )
                if finished := self._call(address, stopping, _run_there, *arguments):
                    return finished
                with self._deliveries[address]:
                    for key in self._call(address, stopping, _lacking, self._session, job):
                        self._call(address, stopping, _deliver, self._session, key, fetch(key))
        except distributed.KilledWorker:
            return [Finished(Outcome("failed", "Several Dask workers died while they ran it."))] * len(
                job.seeds
            )
        except (OSError, distributed.CancelledError) as error:
            raise UsageError(f"Lost the Dask scheduler: {error}. Finished runs are kept.") from error

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._client.run(_end_session, self._session, on_error="ignore", wait=True)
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

    def run(
        self, action: Action[T], job: Job, fetch: Callable[[str], bytes], stopping: Callable[[], bool] = bool
    ) -> list[Finished[T]]:
        return self._cluster.run(self._number, action, job, fetch, stopping)

    def close(self) -> None:
        """Its supervisor ends with the cluster's session."""


@cache
def _installation() -> str:
    return digest(versions(), collect(["graphduel.bench.execution.worker"]))


class _Session:
    """What one graphduel run keeps on a Dask worker. It clears itself away if that run goes silent."""

    def __init__(self, name: str) -> None:
        self.payloads = Payloads()
        self.supervisors: dict[int, Supervisor] = {}
        self.last_heard = time.monotonic()
        self.ended = threading.Event()
        threading.Thread(target=self._expire, args=(name,), daemon=True).start()

    def _expire(self, name: str) -> None:
        while not self.ended.wait(1):
            if time.monotonic() - self.last_heard > IDLE_SECONDS:
                _end_session(name)


_sessions: dict[str, _Session] = {}
_sessions_lock = threading.Lock()


def _session(name: str) -> _Session:
    with _sessions_lock:
        session = _sessions[name] = _sessions.get(name) or _Session(name)
        session.last_heard = time.monotonic()
    return session


def _heartbeat(name: str) -> None:
    if session := _sessions.get(name):
        session.last_heard = time.monotonic()


def _end_session(name: str) -> None:
    with _sessions_lock:
        session = _sessions.pop(name, None)
    if session:
        session.ended.set()
        while session.supervisors:
            session.supervisors.popitem()[1].close()
        session.payloads.close()


def _lacking(name: str, job: Job) -> list[str]:
    return [key for key in job.payload_keys if key not in _session(name).payloads]


def _deliver(name: str, key: str, content: bytes) -> list[None]:
    _session(name).payloads.put(key, content)
    return []


def _run_there(
    name: str, installation: str, limits: Limits, n_jobs: int, slot: int, action: Action[T], job: Job
) -> list[Finished[T]]:
    """Empty if this worker lacks some of the job's payloads."""
    with _sessions_lock:  # it parses source, which Python 3.11 cannot do in two threads at once
        is_same = installation == _installation()
    if not is_same:
        raise UsageError(
            f"The Dask worker {distributed.get_worker().address} has another graphduel or other libraries: {versions()}"
        )
    if _lacking(name, job):
        return []
    session = _session(name)
    # Out of the session while it is busy, so that only this thread ever closes it then.
    supervisor = session.supervisors.pop(slot, None) or Supervisor(limits, n_jobs)
    finished = supervisor.run(action, job, session.payloads.fetch, session.ended.is_set)
    if session.ended.is_set():
        supervisor.close()
    session.supervisors[slot] = supervisor
    return finished
