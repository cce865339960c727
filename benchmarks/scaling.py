"""Time and peak memory of whole commands as graphs grow: python benchmarks/scaling.py [even] [hubs]"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

HEURISTICS = ["common-neighbors", "jaccard", "adamic-adar", "resource-allocation", "preferential-attachment"]
WORK = {
    "Leiden": ("community", ["leiden"]),
    "Label propagation": ("community", ["label-propagation"]),
    "Five link heuristics": ("link", HEURISTICS),
    "GEE and gee-hops classification": ("classification", ["gee", "gee-hops"]),
    "GG classification": ("classification", ["gg"]),
    "GEE clustering, and 50 epochs of GG": ("clustering", ["gee", "gg:epochs=50"]),
}
SHAPES = {"even": "", "hubs": ",exponent=2.2"}


def measure(task, algorithms, dataset):
    """Seconds for the command, seconds in the methods, and the most memory that all its processes held at once."""
    with tempfile.TemporaryDirectory() as out:
        words = ["run", "--task", task, "--dataset", dataset, "--seeds", "1", "--jobs", "1", "--out", out]
        words += [word for name in algorithms for word in ("--algorithm", name)]
        start, peak = time.perf_counter(), 0
        command = psutil.Popen([sys.executable, "-m", "graphduel", *words], stdout=subprocess.DEVNULL)
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        runs = pd.read_csv(Path(out) / "results.csv").drop_duplicates("algorithm")
    assert set(runs.status) == {"ok"}, runs.message.tolist()
    return seconds, runs.seconds.sum(), peak / 2**30


if __name__ == "__main__":
    print("| Work | Degrees | Nodes | Command (s) | Methods (s) | Peak (GB) |\n|---|---|---|---|---|---|")
    for nodes in (10**4, 10**5, 10**6):
        for work, (task, algorithms) in WORK.items():
            for shape in sys.argv[1:] or SHAPES:
                setting = SHAPES[shape]
                whole, own, peak = measure(task, algorithms, f"dcsbm:n={nodes},degree=20,r=0.04{setting}")
                print(f"| {work} | {shape} | {nodes:,} | {whole:.1f} | {own:.2f} | {peak:.2f} |", flush=True)
