"""Links in time, with directions, and between two kinds of node."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import graphduel
from graphduel import Dataset, EdgeTable
from graphduel.bench.plugins.registry import Registry
from graphduel.core.digest import digest
from graphduel.core.settings import Spec
from graphduel.datasets.generators.interactions import follows, messages, tastes
from graphduel.tasks.inputs import Deferred
from graphduel.tasks.link import link
from graphduel.tasks.recommendation import recommendation
from graphduel.tasks.splits import edges

SCORERS = [
    f"{name}:epochs=30" if "epochs" in forms["link_scorer"].component.settings else name
    for name, forms in Registry().algorithms.items()
    if "link_scorer" in forms
]


def rng():
    return np.random.default_rng(0)


def asked(problem):
    """Every pair that a scorer is asked about, and the table of those that AUC is measured on."""
    seen = []
    scores = problem.heads["link_scorer"](lambda pairs: seen.append(pairs) or np.zeros(len(pairs)), 0)
    table = problem.tabulate(scores)
    pairs = np.column_stack([table["source"], table["target"]])
    return seen[0], pairs[table["linked"] == 1], pairs[table["linked"] == 0]


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.integers(0, 999),
    st.sampled_from(["plain", "directed", "two kinds"]),
    st.sampled_from([link, recommendation]),
)
def test_shuffling_the_ends_in_the_test_period_changes_no_training_input(seed, kind, task):
    draw, n_first = np.random.default_rng(seed), 20 * (kind == "two kinds" or task is recommendation)
    ends, times = draw.integers([0, n_first], [n_first or 50, 50], size=(400, 2)), draw.integers(40, size=400)

    def inputs(ends):
        rows = EdgeTable(ends, 50, times=times, directed=kind == "directed" and not n_first, n_first=n_first)
        offered = task(Dataset.from_table(rows), rng(), test=0.2).inputs
        return {
            name: value.make() if isinstance(value, Deferred) else value for name, value in offered.items()
        }

    late, shuffled = times >= np.quantile(times, 0.85), ends.copy()
    shuffled[late] = draw.permuted(ends[late], axis=0)
    assert digest(inputs(ends)) == digest(inputs(shuffled))
    assert digest(inputs(ends)) != digest(inputs(draw.permuted(ends, axis=0)))


@pytest.mark.parametrize("negatives", ["random", "hard", "matched"])
def test_positives_first_occur_after_the_cut_and_negatives_never(negatives):
    drawn = messages(0, n=120, rows=1500, directed=True).edges
    rows = EdgeTable(drawn.ends, 120, times=np.floor(30 * drawn.times), directed=True)
    problem = link(Dataset.from_table(rows), rng(), negatives=negatives)
    everything, positives, _ = asked(problem)
    first = {pair: rows.times[(rows.ends == pair).all(axis=1)].min() for pair in as_set(rows.ends)}
    validation = [first[pair] for pair in as_set(problem.inputs["validation"][0])]
    assert (
        problem.inputs["events"].time.max()
        < min(validation)
        <= max(validation)
        < min(map(first.get, as_set(positives)))
    )
    assert as_set(everything) & first.keys() == as_set(positives)
    assert problem.score(np.zeros(len(everything))).jackknife


def test_links_of_new_nodes_are_counted_and_not_scored():
    ends = np.concatenate(
        [rng().integers(30, size=(180, 2)), np.c_[np.arange(10), 30 + np.arange(10)], [[0, 29], [1, 28]]]
    )
    problem = link(Dataset.from_table(EdgeTable(ends, 40, times=np.arange(192))), rng())
    assert problem.score(np.zeros(len(asked(problem)[0]))).facts.links_left_out == 10


def test_a_random_split_holds_out_both_directions_together_and_keeps_the_order():
    dataset = follows(0, n=60, rows=900, signal=0)
    problem = link(dataset, rng())
    everything, positives, _ = asked(problem)
    arcs, train = as_set(dataset.edges.ends), as_set(np.column_stack(problem.inputs["arcs"].nonzero()))
    assert as_set(everything) & arcs == as_set(positives)
    assert as_set(positives) & as_set(positives[:, ::-1])
    assert not train & (as_set(everything) | as_set(everything[:, ::-1]))


@pytest.mark.parametrize("negatives", ["random", "hard", "matched"])
def test_with_two_kinds_every_pair_has_one_end_of_each(negatives):
    problem = link(tastes(0), rng(), negatives=negatives)
    for pairs in (
        asked(problem)[0],
        *problem.inputs["validation"],
        problem.for_export("link_scorer", False).heads["link_scorer"](np.copy, 0),
    ):
        assert (pairs[:, 0] < 400).all() and (pairs[:, 1] >= 400).all()


@pytest.mark.parametrize(
    "dataset",
    [
        "follows:n=1500,rows=9000,signal=0",
        "messages:n=1500,rows=9000,signal=0",
        "tastes:users=900,items=600,rows=9000,signal=0",
    ],
)
def test_every_method_is_at_chance_on_a_random_graph(dataset, tmp_path):
    board = graphduel.run(
        tasks="link:test=0.3",
        datasets=dataset,
        algorithms=[*SCORERS, "degree"],
        seeds=1,
        jobs=1,
        out=tmp_path,
    )
    assert set(board.results.status) == {"ok", "skipped"}
    aucs = board.results.query("metric == 'auc'").set_index("algorithm").value
    assert len(aucs) >= len(SCORERS) - 1
    assert aucs[abs(aucs - 0.5) > 0.03].to_dict() == {}


@pytest.mark.parametrize("generator", [follows, messages])
def test_both_families_learn_more_than_degrees_and_export_new_links(generator, tmp_path):
    data, methods = generator(0), ["link-stack:trees=20", "gcn-structure", "degrees-only"]
    board = graphduel.run(tasks="link", datasets=data, algorithms=methods, seeds=1, jobs=1, out=tmp_path)
    aucs = board.results.query("metric == 'auc'").set_index("algorithm").value
    assert aucs[methods[:2]].min() > aucs["degrees-only"] + 0.02
    new = board.export("link", "gcn-structure", top=50)[["source", "target"]].to_numpy()
    assert len(new) == 50
    assert not as_set(new) & as_set(data.edges.ends)


@pytest.mark.parametrize("split", ["random", "time"])
def test_of_many_held_out_edges_a_sample_is_scored_and_none_is_trained_on(monkeypatch, split):
    settings = link.resolve(Spec("link")) | {"split": split}
    whole = link.pose(messages(0), settings, 0)
    monkeypatch.setattr(edges, "MAX_SCORED", 30)
    sampled = link.pose(messages(0), settings, 0)
    facts = sampled.score(sampled.heads["link_scorer"](lambda pairs: pairs[:, 0] * 1.0, 0)).facts
    assert 30 <= facts.test_items + facts.links_left_out <= 60
    assert sampled.inputs["graph"].n_edges == whole.inputs["graph"].n_edges
