"""The public names show in `dir` and `help`, and the examples in their docstrings run."""

import doctest
import pydoc

import pytest

import graphduel


def test_dir_and_help_show_the_api():
    assert {"run", "check", "partition", "task", "Dataset"} <= set(dir(graphduel))
    page = pydoc.render_doc(graphduel, renderer=pydoc.plaintext)
    assert [name for name in graphduel.__all__ if f"{name}(" not in page] == []


@pytest.mark.parametrize("name", graphduel.__all__)
def test_a_docstrings_examples_run(name, no_figures, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    item, runner = getattr(graphduel, name), doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(item, name):
        test.globs["__name__"] = "__main__"  # or what an example declares would pass for a built-in
        runner.run(test)
    assert runner.failures == 0
    assert runner.tries or isinstance(item, type)
