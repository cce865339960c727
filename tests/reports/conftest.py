"""Results made by hand, so that the report is tested without running an algorithm."""

from dataclasses import replace

import numpy as np
import pytest

from graphduel.core.settings import parse
from graphduel.reports.results import (
    AlgorithmInfo,
    DatasetInfo,
    Outcome,
    Provenance,
    Published,
    Results,
    Run,
    TaskInfo,
)

METRICS = {
    "community": {"ari": 1, "nmi": 1, "modularity": 1, "communities": 0},
    "link": {"auc": 1, "mrr": 1, "hits@10": 1},
    "roles": {"ari": 1, "silhouette": 1, "davies_bouldin": -1, "k": 0},
    "classification": {"accuracy": 1, "macro_f1": 1},
}
GRAPH = DatasetInfo(
    name="",
    settings={},
    argument="",
    title="",
    description="",
    nodes=1000,
    edges=5000,
    classes=3,
    labelled=1000,
    features=0,
    weighted=False,
    class_names=[],
    credit=[],
    licence="",
    cleaning={},
    labels_are_roles=False,
    labels_from_algorithm=False,
    varies=False,
    hashes=["0123456789abcdef"],
)


def name_and_settings(text):
    if ":" not in text:
        return {"name": text, "settings": {}}
    spec = parse(text)[0]
    return {"name": spec.name, "settings": {key: float(value) for key, value in spec.settings}}


class Sheet:
    """Collects rows, and gives the `Results` that a store would."""

    def __init__(self):
        self.runs, self.published, self.unfinished = [], [], 0
        self.metrics = dict(METRICS)
        self.datasets, self.algorithms, self.arrays, self.graphs, self.memory = {}, {}, {}, {}, {}

    def add(self, algorithm, family="classical", scores=None, *, task="community", dataset="g", **more):
        """`scores` are the first metric's, by seed, or a dict of such. Other keywords go to `Outcome`."""
        metrics = self.metrics[task.partition(":")[0]]
        scores = scores if isinstance(scores, dict) else {next(iter(metrics)): scores or []}
        columns = {
            name: self.steady(value) if np.isscalar(value) else value for name, value in scores.items()
        }
        ranked_by = ["auc", "mrr"] if "auc" in metrics else list(metrics)[:1]
        facts = {"ranked_by": [name for name in ranked_by if name in columns]} | more.pop("facts", {})
        seeds = more.pop("seeds", range(len(next(iter(columns.values())))))
        settings = name_and_settings(algorithm)["settings"]
        for index, seed in enumerate(seeds):
            values = {name: float(column[index]) for name, column in columns.items() if len(column)}
            fields = {"status": "ok", "seconds": 1.0, "memory": 2_000_000, "given": ["graph"]} | more
            outcome = Outcome(metrics=values, facts=facts if values else {}, **fields)
            self.runs.append(Run(task, dataset, algorithm, seed, family, "partition", settings, "", outcome))
        return self

    def lose(
        self, algorithm, status="failed", message="It broke.", seeds=range(5), family="classical", **more
    ):
        return self.add(algorithm, family, status=status, message=message, seeds=seeds, seconds=None, **more)

    @staticmethod
    def steady(mean, seeds=5):
        """Scores around a mean, with a little noise of their own."""
        noise = np.random.default_rng(int(abs(mean) * 1e6)).normal(0, 0.002, seeds)
        return list(mean + noise - noise.mean())

    def remember(self, key, compute):
        if key not in self.memory:
            self.memory[key] = compute()
        return self.memory[key]

    @property
    def results(self):
        tasks = {
            task: TaskInfo(
                **name_and_settings(task),
                summary="A task.",
                metrics=self.metrics[task.partition(":")[0]],
            )
            for task in dict.fromkeys(run.task for run in self.runs)
        }
        datasets = {
            name: replace(
                GRAPH,
                **name_and_settings(name) | {"argument": f"--dataset {name}"} | self.datasets.get(name, {}),
            )
            for name in dict.fromkeys(run.dataset for run in self.runs)
        }
        plain = {"summary": "A method.", "source": "", "plugin": False, "tunable": False}
        algorithms = {
            name: AlgorithmInfo(name.partition(":")[0], **plain | self.algorithms.get(name, {}))
            for name in dict.fromkeys(run.algorithm for run in self.runs)
        }
        seeds = len({run.seed for run in self.runs})
        versions = {"graphduel": "0.1.0", "numpy": "2.0"}
        provenance = Provenance(
            "graphduel run", "quick", seeds, 0, "cpu", "2026-01-02T03:04:05+00:00", versions, "2 cores", []
        )
        return Results(
            self.runs,
            self.unfinished,
            tasks,
            datasets,
            algorithms,
            self.published,
            provenance,
            lambda run: self.arrays.get((run.task, run.dataset, run.algorithm), {}),
            lambda name: self.graphs.get(name, {}),
            self.remember,
        )


@pytest.fixture
def sheet():
    return Sheet()


@pytest.fixture(scope="session")
def new_sheet():
    return Sheet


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
    sheet.arrays["community", graph, network] = answer | {
        "embedding@0": vectors[::-1],
        "embedding@50": vectors,
    }
    sheet.published.append(Published("community", graph, rival, "ari", 0.654, graph, 0.01))

    sheet.add(rival, scores={"silhouette": 0.5, "k": [3] * 5}, task="roles", dataset=graph)
    tables = {"role_sizes": np.full(3, 15), "role_connectivity": np.eye(3) + 1, "role_labels": 15 * np.eye(3)}
    profiles = {f"profile:{name}": rng.random(45) + labels for name in ("degree", "clustering", metric)}
    sheet.arrays["roles", graph, rival] = answer | tables | profiles

    scores = [[0.8, 0.2], None, [0.9, 0.25], [0.85, 0.3]]
    trials = [
        {"settings": {"lr": 0.0123456 * i}, "scores": pair, "seconds": 3} for i, pair in enumerate(scores)
    ]
    tuning = {"objectives": ["auc", "mrr"], "trials": trials, "chosen": 2, "front": [2, 3], "seconds": 12.0}
    sheet.add(network, "neural", {"auc": 0.9, "mrr": 0.2}, task="link", dataset=graph, tuning=tuning)
    for r in (0.1, 0.2):
        sheet.add(skipped, scores=1 - r, task=rival, dataset=f"blocks:r={r}")
    return sheet
