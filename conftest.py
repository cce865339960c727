"""Fixtures for the tests and the benchmarks."""

import os
from pathlib import Path

import pytest

# One thread, as in a worker: parallel test processes would otherwise fight over the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session")
def mirror():
    """The folder of public graphs. A test that needs one of them names this fixture."""
    folder = os.environ.get("GRAPHDUEL_MIRROR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs a public graph: set GRAPHDUEL_MIRROR to a folder with the catalogue's files")
    return Path(folder)
