"""Results made by hand, so that the report is tested without running an algorithm."""

from dataclasses import replace

import numpy as np

from graphduel.core.settings import parse
from graphduel.reports.figures.cache import FigureCache
from graphduel.results.records import (
    AlgorithmInfo,
    AnswerArrays,
    DatasetInfo,
    Facts,
    GraphArrays,
    Metric,
    Origin,
    Outcome,
    Provenance,
    Results,
    Run,
    TaskInfo,
)

METRICS = {
    "community": {"ari": 1, "nmi": 1, "modularity": 1, "communities": 0},
    "link": {"auc": 1, "mrr": 1, "hits@10": 1},
    "roles": {"ari": 1, "silhouette": 1, "davies_bouldin": -1, "k": 0},
    "regression": {"r2": 1, "mae": -1},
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
        self.datasets, self.algorithms, self.arrays, self.graphs = {}, {}, {}, {}
        self.provenance = {}
        self.cache = FigureCache({}.get)

    def add(self, algorithm, family="classical", scores=None, *, task="community", dataset="g", **more):
        """`scores` are the first metric's, by seed, or a dict of such. Other keywords go to `Outcome`."""
        metrics = self.metrics[task.partition(":")[0]]
        scores = scores if isinstance(scores, dict) else {next(iter(metrics)): scores or []}
        columns = {
            name: self.steady(value) if np.isscalar(value) else value for name, value in scores.items()
        }
        ranked_by = ["auc", "mrr"] if "auc" in metrics else list(metrics)[:1]
        facts = {
            "ranked_by": [name for name in ranked_by if name in columns],
            "facts": Facts(**more.pop("facts", {})),
        }
        seeds = more.pop("seeds", range(len(next(iter(columns.values())))))
        settings = name_and_settings(algorithm)["settings"]
        for index, seed in enumerate(seeds):
            values = {name: float(column[index]) for name, column in columns.items() if len(column)}
            fields = {"status": "ok", "seconds": 1.0, "memory": 2_000_000, "given": ["graph"]} | more
            outcome = Outcome(
                metrics={m: x for m, x in values.items() if x == x}, **fields | (facts if values else {})
            )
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

    @property
    def results(self):
        tasks = {
            task: TaskInfo(
                **name_and_settings(task),
                summary="A task.",
                metrics=[Metric(*item) for item in self.metrics[task.partition(":")[0]].items()],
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
        arrays, graphs = self.arrays, self.graphs
        return Results(
            *(
                tasks,
                datasets,
                algorithms,
                self.published,
                replace(provenance, **self.provenance),
                Origin(True),
                self.runs,
                self.unfinished,
            ),
            lambda run: AnswerArrays(**arrays.get(run.names, {})),
            lambda name: GraphArrays(**graphs.get(name, {"sample": np.arange(0)})),
        )
