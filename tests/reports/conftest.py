import numpy as np
import pytest

from graphduel.results.records import Published, Search, Trial
from tests.sheet import Sheet


@pytest.fixture(scope="session")
def hostile():
    """Names that some format would take for markup, mathematics, a column or a formula."""
    return ["</script><i>x", "$y_1$ & co", "c|d", "=1+1", "_[bold]`a`*b*\\", "{{ 7*7 }} 図"]


@pytest.fixture(scope="session")
def showcase(hostile):
    """A sheet that calls for every kind of figure, with hostile names wherever users choose them."""
    sheet, rng = Sheet(), np.random.default_rng(0)
    graph, metric, rival, network, skipped, plugin = hostile
    labels = np.arange(45) % 3
    vectors = np.eye(3)[labels] + rng.normal(0, 0.1, (45, 3))
    answer = {"assignment": (labels + 1) % 3, "embedding": vectors}
    sheet.graphs[graph] = {
        "sample": np.arange(45),
        "labels": labels,
        "edges": np.c_[np.arange(42), np.arange(3, 45)],
    }
    sheet.datasets[graph] = {
        "nodes": 2000,
        "class_names": hostile[:3],
        "credit": [graph],
        "cleaning": {metric: 3},
    }
    sheet.datasets |= {name: {"nodes": 5000} for name in "abcd"}
    sheet.algorithms[plugin] = {"plugin": True, "summary": graph}
    sheet.metrics[rival] = {metric: 1}

    for index, dataset in enumerate([graph, *"abcd"]):
        sheet.add(rival, "classical", {"ari": 0.7 - index / 50, "nmi": 0.5}, dataset=dataset, seconds=0.01)
        sheet.add(network, "neural", {"ari": 0.6, "nmi": 0.8}, dataset=dataset, seconds=30.0, notes=[graph])
        sheet.add("coin", "baseline", {"ari": [0.0] * 5, "nmi": 0.1}, dataset=dataset, seconds=0.001)
    sheet.add(plugin, "neural", {"ari": 0.9, "nmi": 0.9}, dataset=graph, given=["graph", "labels"], batch=5)
    sheet.lose(skipped, "failed", graph, dataset=graph, log=graph)
    sheet.arrays["community", graph, network] = answer | {"snapshots": {0: vectors[::-1], 50: vectors}}
    sheet.published.append(Published("community", graph, rival, "ari", 0.654, graph, 0.01))

    sheet.add(rival, scores={"silhouette": 0.5, "k": [3] * 5}, task="roles", dataset=graph)
    tables = {"role_sizes": np.full(3, 15), "role_connectivity": np.eye(3) + 1, "role_labels": 15 * np.eye(3)}
    profiles = {"profile": {name: rng.random(45) + labels for name in ("degree", "clustering", metric)}}
    sheet.arrays["roles", graph, rival] = answer | tables | profiles

    scores = [[0.8, 0.2], None, [0.9, 0.25], [0.85, 0.3]]
    trials = [Trial({"lr": 0.0123 * i}, pair, 3) for i, pair in enumerate(scores)]
    tuning = Search(["auc", "mrr"], trials, chosen=2, front=[2, 3])
    sheet.add(network, "neural", {"auc": 0.9, "mrr": 0.2}, task="link", dataset=graph, tuning=tuning)
    counts = {
        "confusion": 15 * np.eye(3, dtype=int),
        "class_sizes": np.full(3, 15),
        "precision": np.linspace(1, 0.4, 9),
    }
    for task, arrays in (
        ("classification", counts),
        ("regression", {"quantities": vectors[:, :2], "breakdown": {f"auc|age|{graph}": np.array(0.7)}}),
    ):
        sheet.add(rival, scores=0.8, task=task, dataset=graph)
        sheet.arrays[task, graph, rival] = arrays
    for r in (0.1, 0.2):
        sheet.add(skipped, scores=1 - r, task=rival, dataset=f"blocks:r={r}")
    return sheet
