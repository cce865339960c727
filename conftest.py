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


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing has its own tests, and would be most of the time of the tests that name this."""
    from graphduel.reports import files

    render = files.render
    monkeypatch.setattr(files, "render", lambda results, figures=True: render(results, figures=False))
