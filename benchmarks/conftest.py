"""`duel` times our code beside a peer's in one run, and the ratios are printed at the end."""

import time

import pytest
from rich.console import Console
from rich.table import Table

from graphduel.core.sharing import forget_shared
from graphduel.datasets.catalogue import builtin_sources

MAX_ROUNDS = 7
SECONDS_FOR_PEER = 4
ROWS = pytest.StashKey[list]()


@pytest.fixture
def dataset(mirror, name):
    return next(source for source in builtin_sources() if source.name == name).make({}, 0)


@pytest.fixture
def ratios(request):
    """The rows of the table that is printed at the end."""
    return request.config.stash.setdefault(ROWS, [])


@pytest.fixture
def duel(benchmark, ratios):
    """Each side's figure is its best round. The sides take turns, so that both meet the same noise."""

    def run(work, graph, ours, peer, peer_name, goal):
        peer_times = []

        def peer_turn():
            if not peer_times or sum(peer_times) < SECONDS_FOR_PEER:
                start = time.perf_counter()
                peer()
                peer_times.append(time.perf_counter() - start)
            forget_shared()

        benchmark.group = work
        start = time.perf_counter()
        forget_shared()
        ours()
        rounds = max(2, min(MAX_ROUNDS, int(SECONDS_FOR_PEER / (time.perf_counter() - start))))
        benchmark.pedantic(ours, setup=peer_turn, rounds=rounds)
        if benchmark.stats:
            our_time, peer_time = benchmark.stats.stats.min, min(peer_times)
            benchmark.extra_info.update(peer=peer_name, peer_seconds=peer_time, ratio=peer_time / our_time)
            ratios.append((work, graph, peer_name, our_time, peer_time, goal))

    return run


def pytest_terminal_summary(config):
    table = Table("Work", "Graph", "Peer", "Ours (ms)", "Peer (ms)", "Ratio", "Goal", "", box=None)
    for work, graph, peer, ours, theirs, goal in config.stash.get(ROWS, []):
        figures = f"{1000 * ours:,.1f}", f"{1000 * theirs:,.1f}", f"{theirs / ours:.1f}×", f"{goal:g}×"
        table.add_row(work, graph, peer, *figures, "met" if theirs / ours >= goal else "MISSED")
    if table.rows:
        Console(width=170, markup=False).print(table)
