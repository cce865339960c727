"""Time and peak memory of the default run's boards as a graph grows: python benchmarks/scaling.py [NODES...]"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from commands import measure
from large_graph import save_large_graph

if __name__ == "__main__":
    print("| Task | Nodes | Seconds | GB | Verdicts |\n|---|---|---|---|---|")
    for nodes in map(int, sys.argv[1:] or (10**4, 10**5, 10**6)):
        with tempfile.TemporaryDirectory() as folder:
            graph = save_large_graph(Path(folder), nodes)
            for task in ("classification", "link"):
                run = measure("run", *graph, "--task", task, "--out", out := Path(folder) / task)
                verdicts = ", ".join(pd.read_csv(out / "verdicts.csv").verdict)
                print(
                    f"| {task} | {nodes:,} | {run.seconds:.0f} | {run.gigabytes:.1f} | {verdicts} |",
                    flush=True,
                )
