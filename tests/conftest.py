import subprocess
import sys
import textwrap
import time

import pytest

from tests.sheet import Sheet


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-P", "-m", "graphduel"]


@pytest.fixture
def cli(tmp_path, command):
    """Runs the real command in the test's folder, and checks its status."""

    def cli(*words, status=0, **options):
        done = subprocess.run(
            [*command, *map(str, words)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )
        output = done.stdout + done.stderr
        assert done.returncode == status, output
        assert "Traceback" not in output
        return output

    return cli


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """As `cli`, in this process, which spares the imports."""
    from graphduel.cli import main

    def call(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["graphduel", *map(str, words)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main.invoke()
        output = "".join(capsys.readouterr())
        assert ended.value.code == status, output
        return output

    monkeypatch.chdir(tmp_path)
    return call


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def wait_until():
    def wait_until(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)

    return wait_until


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing has its own tests, and would be most of the time of the tests that name this."""
    from graphduel.reports import files

    render = files.render
    monkeypatch.setattr(
        files,
        "render",
        lambda results, cache, **options: render(results, cache, **options | {"figures": False}),
    )


@pytest.fixture
def sheet():
    return Sheet()


@pytest.fixture(scope="session")
def new_sheet():
    return Sheet
