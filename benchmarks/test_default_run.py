"""The default run on a user's graph, beside the first release. It takes ten minutes."""

import io
import subprocess
import tarfile

import pandas as pd
import pytest

from benchmarks.commands import measure

FIRST_RELEASE = "f1ccc16"


@pytest.mark.parametrize("name", ["github"])
def test_the_default_run(name, dataset, ratios, pytestconfig, tmp_path):
    root = pytestconfig.rootpath
    archive = subprocess.run(
        ["git", "archive", FIRST_RELEASE, "graphduel"], cwd=root, capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as release:
        release.extractall(tmp_path / "release", filter="data")
    files = tmp_path / "edges.csv", tmp_path / "labels.csv"
    pd.DataFrame(dataset.graph.edges(), columns=["source", "target"]).to_csv(files[0], index=False)
    pd.Series(dataset.labels, name="label").rename_axis("node").to_csv(files[1])
    seconds = {}
    # Python finds the package in the working folder first.
    for side, folder in (("ours", root), ("peer", tmp_path / "release")):
        measure(
            "run", "--dataset", "karate", "--seeds", 1, "--out", tmp_path / f"{side}-compiling", cwd=folder
        )
        run = measure(
            "run", "--dataset", files[0], "--labels", files[1], "--out", tmp_path / side, cwd=folder
        )
        seconds[side] = run.seconds
        print(run.output, f"{run.seconds:.0f} s, {run.gigabytes:.1f} GB")
    assert not (tmp_path / "peer/verdicts.csv").exists(), "the first release wrote no such file"
    assert "undecided" not in set(pd.read_csv(tmp_path / "ours/verdicts.csv").verdict)
    ratios.append(("The default run", name, "graphduel 0.1.0", seconds["ours"], seconds["peer"], 2))
