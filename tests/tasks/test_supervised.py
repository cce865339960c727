"""Probabilities, rare classes and quantities."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import graphduel
from graphduel.bench.plugins.registry import Registry
from graphduel.core.errors import Skip
from graphduel.datasets.generators.spillover import spillover
from graphduel.tasks.classification import classification
from graphduel.tasks.regression import regression

N = 1000
GRAPH = spillover(0, n=N).graph


def rng():
    return np.random.default_rng(0)


def with_shares(*shares):
    return graphduel.Dataset(GRAPH, rng().choice(len(shares), N, p=shares))


def noisy_probabilities(labels):
    return (np.eye(labels.max() + 1)[labels] * 0.1 + rng().random((N, labels.max() + 1))) * np.bincount(
        labels
    )


def solved(problem, answer):
    prediction = problem.heads["classifier"](answer / answer.sum(axis=1, keepdims=True), 0)
    return problem.score(prediction).metrics, problem.tabulate(prediction)


@pytest.mark.parametrize(
    ("shares", "typed", "metric"),
    [
        ((0.6, 0.4), None, "accuracy"),
        ((0.05, 0.95), None, "ap"),
        ((0.8, 0.1, 0.1), None, "macro_f1"),
        ((0.9, 0.1), "auc", "auc"),
    ],
)
def test_the_metric_follows_the_balance_of_the_classes(shares, typed, metric):
    problem = classification(with_shares(*shares), rng(), metric=typed)
    assert (problem.ranked_by, problem.inputs["metric"]) == ((metric,), metric)
    assert problem.for_tuning("classifier", False).ranked_by == (metric,)


def test_two_classes_are_scored_on_the_rare_one_and_some_nodes_are_flagged():
    dataset = with_shares(0.05, 0.95)
    scores, table = solved(
        classification(dataset, rng()), noisy_probabilities(dataset.labels) + np.array([0, 500])
    )
    assert scores["ap"] == pytest.approx(metrics.average_precision_score(table["label"] == 0, table["p_0"]))
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(table["label"], table["p_1"]))
    assert table["p_0"].max() < 0.5
    assert np.mean(table["class"] == 0) == pytest.approx(0.05, abs=0.02)


def test_several_classes_are_scored_as_by_scikit_learn():
    dataset = with_shares(0.7, 0.2, 0.1)
    scores, table = solved(classification(dataset, rng()), noisy_probabilities(dataset.labels))
    truth, chances = table["label"], np.column_stack([table[f"p_{label}"] for label in range(3)])
    assert scores == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, table["class"]),
            "macro_f1": metrics.f1_score(truth, table["class"], average="macro"),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, table["class"]),
            "auc": metrics.roc_auc_score(truth, chances, multi_class="ovr"),
            "ap": metrics.average_precision_score(np.eye(3)[truth], chances),
        }
    )
    assert scores["macro_f1"] > metrics.f1_score(truth, chances.argmax(axis=1), average="macro")


def test_regression_hands_over_no_test_value_and_scores_as_scikit_learn():
    dataset = spillover(0, n=N)
    problem, predicted = regression(dataset, rng()), dataset.values + rng().normal(size=N)
    test, handed = (
        problem.tabulate(predicted)["node"],
        [problem.inputs[name] for name in ("values", "validation")],
    )
    assert [np.isfinite(part).sum() for part in handed] == [100, 100]
    assert np.isnan([part[test] for part in handed]).all()
    truth = dataset.values[test]
    assert problem.score(predicted).metrics == pytest.approx(
        {
            "r2": metrics.r2_score(truth, predicted[test]),
            "mae": metrics.mean_absolute_error(truth, predicted[test]),
            "spearman": stats.spearmanr(truth, predicted[test]).statistic,
        }
    )


@pytest.mark.parametrize(
    ("shift", "unit", "log", "is_logarithmic"),
    [(0, 100, None, True), (0, 1e-6, None, True), (-1, 1, None, False), (0, 100, False, False)],
)
def test_a_heavy_tail_with_no_negative_value_is_learned_by_its_logarithm(shift, unit, log, is_logarithmic):
    values = unit * rng().lognormal(0, 2, N) + shift
    problem = regression(graphduel.Dataset(GRAPH, values=values), rng(), log=log)
    handed = problem.for_export("regressor", False)
    assert (stats.skew(handed.inputs["values"]) < 2) == is_logarithmic
    assert handed.tabulate(handed.inputs["values"])["prediction"] == pytest.approx(values)
    assert bool(problem.score(np.zeros(N)).facts.log_unit) == is_logarithmic


def test_each_task_says_why_the_other_kind_of_label_does_not_fit():
    with pytest.raises(Skip, match="are classes"):
        regression.pose(with_shares(0.5, 0.5), {}, 0)
    with pytest.raises(Skip, match="are a quantity"):
        classification(spillover(0), rng())


def test_every_regressor_learns_and_none_does_from_noise(tmp_path):
    names = [name for name, forms in Registry().algorithms.items() if "regressor" in forms]
    real = spillover(0, n=1500)
    noise = graphduel.Dataset(real.graph, features=real.features, values=rng().normal(size=1500))
    board = graphduel.run(
        tasks="regression",
        datasets={"real": real, "noise": noise},
        algorithms=[*names, "spectral"],
        seeds=2,
        out=tmp_path,
    )
    scores = board.results.query("metric == 'r2'").groupby(["dataset", "algorithm"]).value.mean()
    assert scores["noise"].max() < 0.01
    assert scores["real"].drop("mean").min() > 0.05
    assert set(board.verdicts.query("dataset == 'noise'").verdict) == {"baseline"}
