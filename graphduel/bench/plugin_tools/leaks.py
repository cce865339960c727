"""Finds methods that know more than they were handed.

An honest method may well follow a graph's true labels, through its structure. So each probe cuts the tie
between what the method is handed and what it is compared with, and then expects chance.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from graphduel.bench.execution.actions import Probe
from graphduel.bench.execution.executor import Finished
from graphduel.bench.plugin_tools.probes import renumbered, with_labels_redrawn, with_links_redrawn
from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset
from graphduel.tasks.scoring.metrics import ari
from graphduel.tasks.scoring.supervised import quantity_metric
from graphduel.tasks.scoring.top_items import CUTOFF

Prober = Callable[[str, Dataset, int], Finished[Probe]]
"""Runs the method on a task and a dataset under a seed."""

NODE_TASKS = ("classification", "clustering")
LINK_TASK = "link:test=0.3"
SCORED_NODES = 100
"""A small graph is redrawn until about this many nodes have been scored."""
SHUFFLES = 100
ARI_DEVIATIONS, MIN_ARI = 10, 0.02
"""ARI has a heavy tail under chance, so it gets more room than AUC."""
AUC_DEVIATIONS = 5
PERFECT, IMPERFECT = 0.99, 0.9


class LeakCheck:
    def __init__(self, probe: Prober, tasks: Sequence[str], kind: str) -> None:
        self._probe, self._kind = probe, kind
        self._node_tasks = [task for task in NODE_TASKS if task in tasks]
        self._has_links, self._has_quantities = "link" in tasks, "regression" in tasks
        self._has_items = "recommendation" in tasks

    def search(self, noise: Dataset, known: Mapping[str, Dataset]) -> Iterator[str]:
        for name, dataset in {"a random graph": noise, **known}.items():
            is_known = dataset is not noise
            for task in self._node_tasks if dataset.n_classes > 1 else ():
                faults = [self._beats_chance(task, dataset)]
                if is_known and self._kind == "classifier":
                    faults.append(self._ignores_redrawn_labels(task, dataset))
                elif is_known and not dataset.labels_from_algorithm:
                    faults.append(self._needs_its_numbers(task, dataset))
                yield from (f"{task} on {name}: {fault}" for fault in faults if fault)
            if self._has_quantities and dataset.values is not None and (fault := self._knows_values(dataset)):
                yield f"regression on {name}: {fault}"
            if self._has_links and not dataset.edges_from_features:
                faults = [self._finds_unpredictable_links(dataset, is_known)]
                faults += [self._needs_its_numbers(LINK_TASK, dataset)] if is_known else []
                yield from (f"link on {name}: {fault}" for fault in faults if fault)

    def search_links(self, noise: Mapping[str, Dataset]) -> Iterator[str]:
        """On random graphs with directions, times or two kinds of node."""
        for name, dataset in noise.items():
            if self._has_links and (fault := self._finds_unpredictable_links(dataset, is_known=False)):
                yield f"link on {name}: {fault}"
            if (
                self._has_items
                and dataset.edges.n_first
                and (fault := self._finds_unpredictable_items(dataset))
            ):
                yield f"recommendation on {name}: {fault}"

    def _finds_unpredictable_items(self, dataset: Dataset) -> str:
        outcome = self._probe("recommendation:test=0.3", dataset, 0).outcome
        n_users = dataset.edges.n_first
        chance = CUTOFF / (dataset.graph.n_nodes - n_users - dataset.graph.n_edges / n_users)
        ceiling = chance + AUC_DEVIATIONS * math.sqrt(chance / max(outcome.facts.test_items, 1))
        if (recall := outcome.metrics.get(f"recall@{CUTOFF}", 0)) <= ceiling:
            return ""
        return f"it finds items that were drawn at random (recall {recall:.2f}; chance stays below {ceiling:.2f})."

    def _beats_chance(self, task: str, original: Dataset) -> str:
        """With nodes renumbered and labels redrawn, neither the new labels nor the old can be known."""
        redrawn, old = [], []
        for seed in range(_draws(original)):
            rng = np.random.default_rng(seed)
            dataset = with_labels_redrawn(renumbered(original, rng), rng)
            seen = self._probe(task, dataset, seed).output
            if not seen:
                return ""
            redrawn.append(_held_out(dataset, seen))
            old.append(_held_out(original, seen))
        for pairs, what in (
            (redrawn, "held-out labels that were drawn at random"),
            (old, "the original labels, which it was not given"),
        ):
            score, ceiling = _ari_and_its_ceiling(pairs)
            if score > ceiling:
                return f"it follows {what} (ARI {score:.2f}; chance stays below {ceiling:.2f})."
        return ""

    def _knows_values(self, original: Dataset) -> str:
        """As `_beats_chance`, by rank correlation."""
        rng = np.random.default_rng(0)
        redrawn = replace(renumbered(original, rng), values=rng.normal(size=original.graph.n_nodes))
        seen = self._probe("regression", redrawn, 0).output
        if not seen:
            return ""
        handed = [np.isfinite(part) for part in (seen.labels, seen.validation) if part is not None]
        for dataset, what in (
            (redrawn, "held-out values that were drawn at random"),
            (original, "the original values"),
        ):
            values = np.asarray(dataset.values)
            unseen = np.isfinite(values) & ~np.any(handed, axis=0)
            score = quantity_metric("spearman", values[unseen], np.asarray(seen.prediction)[unseen])
            if score > (ceiling := AUC_DEVIATIONS / math.sqrt(max(unseen.sum(), 1))):
                return f"it follows {what} (Spearman {score:.2f}; chance stays below {ceiling:.2f})."
        return ""

    def _ignores_redrawn_labels(self, task: str, original: Dataset) -> str:
        """Given one random labelling under two namings of its classes, it can match the original in one at most."""
        recalls = []
        for shift in (0, 1):
            seen = self._probe(task, with_labels_redrawn(original, np.random.default_rng(0), shift), 0).output
            if not seen:
                return ""
            truth, predicted = _held_out(original, seen)
            recalls += [np.mean(predicted[truth == label] == label) for label in np.unique(truth)]
        if np.mean(recalls) <= 0.75:
            return ""
        return f"with the labels redrawn, it still gives the original ones (balanced accuracy {np.mean(recalls):.2f})."

    def _needs_its_numbers(self, task: str, original: Dataset) -> str:
        """A perfect score that is lost when the nodes get other numbers came from recognising the graph."""
        seeds = range(max(_draws(original), 2))
        if not all(self._score(task, original, seed) >= PERFECT for seed in seeds):
            return ""
        best = max(
            self._score(task, renumbered(original, np.random.default_rng(seed)), seed) for seed in seeds
        )
        return (
            f"it is perfect, and scores at most {best:.2f} once the nodes are renumbered."
            if best < IMPERFECT
            else ""
        )

    def _finds_unpredictable_links(self, original: Dataset, is_known: bool) -> str:
        if is_known:
            dataset = with_links_redrawn(original, np.random.default_rng(0))
            outcome = self._probe("link:split=heart", dataset, 0).outcome
            # Edges that share a node share its luck, so what counts is the effective number of nodes.
            degrees = original.graph.degrees.astype(float)
            items, what = (
                degrees.sum() ** 2 / np.square(degrees).sum(),
                "the original edges, given a random graph",
            )
        else:
            outcome = self._probe(LINK_TASK, original, 0).outcome
            items, what = max(outcome.facts.test_items, 1) / 2, "held-out edges that were drawn at random"
        ceiling = min(0.5 + AUC_DEVIATIONS / math.sqrt(12 * items), PERFECT)
        auc = outcome.metrics.get("auc", 0.5)
        return f"it finds {what} (AUC {auc:.2f}; chance stays below {ceiling:.2f})." if auc > ceiling else ""

    def _score(self, task: str, dataset: Dataset, seed: int) -> float:
        outcome = self._probe(task, dataset, seed).outcome
        return outcome.metrics.get(outcome.ranked_by[0], 0.0) if outcome.status == "ok" else 0.0


def _draws(dataset: Dataset) -> int:
    return math.ceil(SCORED_NODES / dataset.graph.n_nodes)


def _held_out(dataset: Dataset, seen: Probe) -> tuple[Array, Array]:
    """The labels of the nodes whose label was not handed over, and the predictions for them."""
    labels = np.asarray(dataset.labels)
    unseen = np.all(
        [labels >= 0, *(part < 0 for part in (seen.labels, seen.validation) if part is not None)], axis=0
    )
    return labels[unseen], np.asarray(seen.prediction)[unseen]


def _ari_and_its_ceiling(pairs: list[tuple[Array, Array]]) -> tuple[float, float]:
    """The mean ARI over the draws, and what shuffled labels would hardly ever reach."""
    rng = np.random.default_rng(0)

    def mean_ari(order: Callable[[Array], Array]) -> float:
        return float(np.mean([ari(order(labels), predicted + 1) for labels, predicted in pairs]))

    spread = np.std([mean_ari(rng.permutation) for _ in range(SHUFFLES)])
    return mean_ari(np.asarray), max(ARI_DEVIATIONS * float(spread), MIN_ARI)
