from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from graphduel import Dataset, Graph, Skip
from graphduel.algorithms.ops.graphlets import study_counts
from graphduel.datasets.catalogue import builtin_sources
from graphduel.tasks.answers import BadAnswer
from graphduel.tasks.classification import classification
from graphduel.tasks.clustering import clustering
from graphduel.tasks.community import community
from graphduel.tasks.roles import find_roles, roles
from graphduel.tasks.splits.labels import split_labels


def with_classes(*sizes):
    return Dataset(Graph.from_edges([(0, 1)], sum(sizes)), np.repeat(np.arange(len(sizes)), sizes))


def solve(problem, kind, answer):
    return problem.score(problem.heads[kind](answer, 0) if kind in problem.heads else answer)


def counts(dataset, **options):
    options = {"labelled": 0.2, "validation": 0.5, "per_class": None, "split": "random"} | options
    parts = split_labels(dataset, np.random.default_rng(0), **options)
    return [
        np.bincount(dataset.labels[nodes]).tolist() for nodes in (parts.train, parts.validation, parts.test)
    ]


def test_label_counts_worked_by_hand():
    assert counts(with_classes(100, 4, 3)) == [[10, 2], [10, 1], [80, 1]]
    assert counts(with_classes(818, 30), labelled=0.05, validation=0.1) == [[37, 2], [4, 1], [777, 27]]
    assert counts(with_classes(50, 30), per_class=20, validation=0) == [[20, 20], [], [30, 10]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(4, 60), min_size=2, max_size=5), st.floats(0.01, 0.99), st.floats(0.01, 0.99))
def test_every_class_is_in_every_part_and_no_node_in_two(sizes, labelled, validation):
    dataset = with_classes(*sizes)
    parts = split_labels(dataset, np.random.default_rng(0), labelled, validation, None, "random")
    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(sum(sizes)))
    for nodes, least in ((parts.train, 2), (parts.validation, 1), (parts.test, 1)):
        assert np.bincount(dataset.labels[nodes], minlength=len(sizes)).min() >= least


def test_community_and_classification_share_a_split_that_changes_with_the_seed(pose, blocks):
    first, same, other = (
        pose(task, blocks, seed=seed).inputs["labels"]
        for task, seed in ((community, 0), (classification, 0), (community, 1))
    )
    assert list(first) == list(same) != list(other)


def test_nobody_is_scored_on_labels_that_anybody_was_handed(pose, blocks):
    for task, metric in ((classification, "accuracy"), (community, "ari")):
        problem = pose(task, blocks)
        handed = np.maximum(problem.inputs["labels"], problem.inputs["validation"]) >= 0
        wrong_where_handed = np.where(handed, (blocks.labels + 1) % 3, blocks.labels)
        assert solve(problem, "classifier", wrong_where_handed).metrics[metric] == 1
    on_all = pose(community, blocks, "score_on=all")
    assert solve(on_all, "classifier", wrong_where_handed).metrics["ari"] < 0.6
    assert solve(on_all, "classifier", blocks.labels).facts.scored_on_training == pytest.approx(0.2)


def test_a_class_too_small_to_split_is_left_out_and_the_rest_renumbered(pose):
    problem = pose(classification, with_classes(20, 2, 20))
    assert (problem.inputs["k"], solve(problem, "classifier", np.zeros(42, int)).facts.classes_left_out) == (
        2,
        1,
    )
    assert set(solve(problem, "classifier", (np.arange(42) >= 21) * 1).metrics.values()) == {1}
    with pytest.raises(BadAnswer, match=r"0\.\.1"):
        solve(problem, "classifier", np.full(42, 2))


def test_with_too_few_labels_community_scores_every_node_and_hands_none(pose):
    problem = pose(community, with_classes(3, 3))
    assert "too few labels" in problem.inputs["labels"].reason
    assert solve(problem, "partition", np.zeros(6, int)).facts.test_items == 6


def test_without_labels_modularity_ranks_and_clustering_needs_k(pose, blocks):
    bare = Dataset(blocks.graph)
    assert pose(community, bare).ranked_by == pose(clustering, bare, "k=3").ranked_by == ("modularity",)
    assert "ari" not in solve(pose(community, bare), "partition", blocks.labels).metrics
    for task in (clustering, classification):
        with pytest.raises(Skip):
            pose(task, bare)


def test_unlabelled_nodes_are_not_a_class(pose, blocks):
    partial = replace(blocks, labels=np.where(np.arange(120) % 2, blocks.labels, -1))
    assert solve(pose(clustering, partial), "partition", blocks.labels).metrics["ari"] == 1


@pytest.mark.parametrize("task", [community, clustering, classification, roles])
def test_every_head_recovers_classes_that_an_embedding_separates(pose, blocks, task):
    vectors = np.eye(3)[blocks.labels] + np.random.default_rng(0).normal(scale=0.05, size=(120, 3))
    assert solve(pose(task, blocks), "embedding", vectors).metrics[task.metrics[0].name] == 1


def test_roles_prefer_a_partition_that_is_not_one_blob(pose, blocks):
    vectors = np.random.default_rng(0).normal(size=(120, 1))
    vectors[:2, 0] = 200, 400
    fair, published = (solve(pose(roles, blocks, text), "embedding", vectors) for text in ("", "max_share=1"))
    assert (published.metrics["largest_share"], published.facts.degenerate) == (118 / 120, True)
    assert fair.metrics["largest_share"] <= 0.9
    assert not fair.facts.degenerate


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_one_role_has_no_silhouette_and_the_other_metrics_stand(pose, blocks):
    scores = solve(pose(roles, blocks), "embedding", np.ones((120, 2)))
    assert np.isnan(scores.metrics["silhouette"])
    assert (scores.metrics["k"], scores.metrics["ari"], scores.facts.degenerate) == (1, 0, True)


def test_roles_are_ranked_only_where_the_labels_are_roles(pose, blocks):
    assert pose(roles, blocks).ranked_by == ()
    assert pose(roles, blocks, "labels=true").ranked_by == ("ari",)
    assert pose(roles, replace(blocks, labels_are_roles=True)).ranked_by == ("ari",)


def test_the_studys_random_state_gives_its_three_roles_on_cora(mirror):
    cora = next(source for source in builtin_sources() if source.name == "cora").make({}, 0)
    found = find_roles(study_counts(cora.graph), seed=42, max_share=1, starts=1)
    assert round(found.silhouette, 4) == 0.9372
    assert sorted(np.bincount(found.groups)) == [1, 13, 2694]
