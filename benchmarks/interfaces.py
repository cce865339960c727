"""Seconds for every command and Python call, on a small and a large graph: python benchmarks/interfaces.py"""

import tempfile
from pathlib import Path

from commands import measure
from large_graph import save_large_graph

SIZES = (2_000, 100_000)
PLUGIN = """
import graphduel

@graphduel.partition
def by_degree(graph):
    return graph.degrees
"""
METHODS = ["leiden", "adamic-adar", "label-spreading"]
IN_PYTHON = f"graphduel.run(datasets='large.npz', algorithms={METHODS}, seeds=3, out='python', quiet=True)"


def steps(graph):
    run = ["run", *graph, *(word for name in METHODS for word in ("--algorithm", name)), "--seeds", 3]
    return {
        "`data show`": ["data", "show", graph[1]],
        "`run --dry-run`": ["run", *graph, "--dry-run"],
        "`run` of three quick methods": run,
        "The same `run` again": run,
        "`report`": ["report", "results"],
        "`check --update`": ["check", "results", "--baseline", "baseline.json", "--update"],
        "`check`": ["check", "results", "--baseline", "baseline.json"],
        "`export` of classes": ["export", "results", "--task", "classification"],
        "`export` of links": ["export", "results", "--task", "link"],
        "`plugin test`": ["plugin", "test", "plugin.py", *graph],
        "`graphduel.run` of the same": IN_PYTHON,
        "The same again, and `.export`": f"{IN_PYTHON}.export('community', 'leiden')",
    }


if __name__ == "__main__":
    seconds = {}
    for nodes in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "plugin.py").write_text(PLUGIN, encoding="utf-8")
            for name, step in steps(save_large_graph(Path(folder), nodes)).items():
                if isinstance(step, str):
                    done = measure(f"import graphduel; {step}", program=["-c"], cwd=folder)
                else:
                    done = measure(*step, cwd=folder)
                seconds.setdefault(name, []).append(f"{done.seconds:.1f}")
    print("| Step |", *(f"{nodes:,} nodes |" for nodes in SIZES), "\n|---|" + "---|" * len(SIZES))
    for name, each in seconds.items():
        print(f"| {name} | {' | '.join(each)} |")
