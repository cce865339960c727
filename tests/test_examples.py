import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import graphduel

EXAMPLES = Path(__file__).parents[1] / "examples"
pytestmark = pytest.mark.usefixtures("no_figures")


def test_every_plugin_file_runs_and_beats_chance(tmp_path):
    pytest.importorskip("networkit")
    files = sorted(EXAMPLES.glob("*.py"))
    suite = tmp_path / "suite.toml"
    suite.write_text(
        '[[board]]\ntasks = ["community", "link", "roles", "clustering", "classification"]\n'
        'datasets = ["csbm:n=200,p=0.25,r=0.01"]\nalgorithms = ["random"]',
        encoding="utf-8",
    )
    results = graphduel.run(suite, plugins=files, seeds=1, jobs=1, out=tmp_path / "out").results
    assert set(results.status) == {"ok"}
    assert (
        results.algorithm.nunique()
        == sum(file.read_text(encoding="utf-8").count("@graphduel.") for file in files) + 1
    )
    assert results.query("algorithm == 'adjacency-svd'").task.nunique() == 5
    ranking = results.query(
        "metric in ('ari', 'auc', 'accuracy') and task != 'roles' and algorithm != 'random'"
    )
    assert ranking.query("value < 0.6").empty


def test_the_installed_package_is_found_by_its_entry_point(tmp_path):
    site = tmp_path / "site-packages"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, EXAMPLES / "package"], check=True)
    run = ["run", "--task", "clustering", "--dataset", "karate", "--algorithm", "fluid", "--seeds", "1"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-m", "graphduel", *run], cwd=tmp_path, env=environment, check=True)
    assert set(pd.read_csv(tmp_path / "results/results.csv").status) == {"ok"}


def test_the_notebook_runs_and_shows_the_leaderboard(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    pages = [
        output.get("data", {}).get("text/html", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert any("walktrap:steps=2" in page for page in pages)
    assert set(pd.read_csv(tmp_path / "results/results.csv").status) == {"ok"}


def test_the_workflow_takes_the_cpu_build_of_pytorch_before_anything_needs_it():
    steps = (Path(__file__).parents[1] / "examples/github-actions.yml").read_text(encoding="utf-8")
    assert steps.index("whl/cpu") < steps.index("-r requirements.txt")
