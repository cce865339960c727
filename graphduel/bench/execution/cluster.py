"""The same supervisor, on the workers of a Dask cluster. They need graphduel installed, and no shared files."""

import math
import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from urllib.parse import urlsplit

import psutil

from graphduel.bench.allocation import memory_bytes
from graphduel.bench.environment import versions
from graphduel.bench.execution.executor import Action, Finished, Stopped, T
from graphduel.bench.execution.supervisor import Supervisor
from graphduel.bench.planning.job import Job, Limits
from graphduel.bench.planning.payloads import Fetch, Payloads
from graphduel.bench.plugins.sources import collect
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
POLL_SECONDS, ROLL_CALL_SECONDS = 0.1, 1.0
MAX_DEATHS = 3


class Cluster:
    def __init__(self, address: str, limits: Limits, say: Callable[[str], None]) -> None:
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        self._installation = _installation()
        self._session = uuid.uuid4().hex
        self._limits, self._say, self._waiting = limits, say, threading.Lock()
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
        with self._waiting:
            if not (threads := self._client.nthreads()) and not stopping():
                self._say(
                    f"The Dask scheduler has no worker. Waiting for one, for up to {WORKER_WAIT_SECONDS} s."
                )
            while not threads:
                if stopping():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise UsageError(f"The Dask scheduler has had no worker for {WORKER_WAIT_SECONDS} s.")
                time.sleep(POLL_SECONDS)
                threads = self._client.nthreads()
        return [address for address, count in sorted(threads.items()) for _ in range(count)]

    def run(
        self,
        slot: int,
        action: Action[T],
        job: Job,
        fetch: Fetch,
        stopping: Callable[[], bool],
    ) -> list[Finished[T]]:
        try:
            for _ in range(MAX_DEATHS):
                # Asked anew for each attempt, since workers come and go.
                with suppress(_WorkerGone, distributed.KilledWorker):
                    return self._run_at(self.places(stopping), slot, action, job, fetch, stopping)
        except (OSError, distributed.CancelledError) as error:
            raise UsageError(f"Lost the Dask scheduler: {error}. Finished runs are kept.") from error
        return [Finished(Outcome("failed", "Several Dask workers died while they ran it."))] * len(job.seeds)

    def _run_at(
        self,
        places: list[str],
        slot: int,
        action: Action[T],
        job: Job,
        fetch: Fetch,
        stopping: Callable[[], bool],
    ) -> list[Finished[T]]:
        address = places[slot % len(places)]
        call = partial(self._call, address, stopping)
        on_host = sum(urlsplit(place).hostname == urlsplit(address).hostname for place in places)
        arguments = self._session, self._installation, self._limits, on_host, slot, action, job
        while not (finished := call(_run_there, *arguments)):
            with self._deliveries[address]:
                for key in call(_lacking, self._session, job):
                    call(_deliver, self._session, key, bytes(fetch(key)))
        return finished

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
        future = self._client.submit(function, *arguments, workers=[address], pure=False)
        done, next_roll_call = threading.Event(), time.monotonic() + ROLL_CALL_SECONDS
        future.add_done_callback(lambda _: done.set())
        while not done.wait(POLL_SECONDS):
            if stopping():
                future.cancel()
                raise Stopped
            # Dask would wait for ever for a worker to return to that address.
            if time.monotonic() > next_roll_call:
                next_roll_call += ROLL_CALL_SECONDS
                if address not in self._client.nthreads():
                    future.cancel()
                    raise _WorkerGone
        return future.result()


class Slot:
    """One of the jobs that a cluster runs at a time. It keeps to one worker, which has its graphs."""

    def __init__(self, cluster: Cluster, number: int) -> None:
        self._cluster, self._number = cluster, number

    def run(
        self, action: Action[T], job: Job, fetch: Fetch, stopping: Callable[[], bool] = bool
    ) -> list[Finished[T]]:
        return self._cluster.run(self._number, action, job, fetch, stopping)

    def close(self) -> None:
        """Its supervisor ends with the cluster's session."""


class _WorkerGone(Exception):
    """The worker that had the job has left the cluster."""


@cache
def _installation() -> dict[str, str]:
    """What must be equal on both sides. Python's patch release, and a library's build for CPUs or GPUs, may differ."""
    sources = collect(["graphduel.bench.execution.worker"])
    releases = {name: version.partition("+")[0] for name, version in (versions() | sources.libraries).items()}
    code = replace(sources, libraries={}).fingerprint[:8]
    return releases | {"python": releases["python"].rpartition(".")[0], "graphduel's source": code}


def _check_installation(theirs: dict[str, str]) -> None:
    with _sessions_lock:  # it parses source, which Python 3.11 cannot do in two threads at once
        ours = _installation()
    if names := sorted(name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]):
        differences = "; ".join(f"{name} is {ours[name]} there and {theirs[name]} here" for name in names)
        raise UsageError(
            f"The Dask worker {distributed.get_worker().address} has another installation: {differences}."
        )


def _new_supervisor(limits: Limits, on_host: int) -> Supervisor:
    """Its share is of the Dask worker's own memory, and of the host's, which `on_host` threads use."""
    worker = distributed.get_worker()
    threads, granted = worker.state.nthreads, worker.memory_manager.memory_limit or math.inf
    return Supervisor(
        limits, threads, min(granted, memory_bytes(), psutil.virtual_memory().total * threads / on_host)
    )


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
    name: str,
    installation: dict[str, str],
    limits: Limits,
    on_host: int,
    slot: int,
    action: Action[T],
    job: Job,
) -> list[Finished[T]]:
    """Empty if this worker lacks some of the job's payloads."""
    _check_installation(installation)
    if _lacking(name, job):
        return []
    session = _session(name)
    # Out of the session while it is busy, so that only this thread ever closes it then.
    supervisor = session.supervisors.pop(slot, None) or _new_supervisor(limits, on_host)
    finished = supervisor.run(action, job, session.payloads.fetch, session.ended.is_set)
    if session.ended.is_set():
        supervisor.close()
    session.supervisors[slot] = supervisor
    return finished
