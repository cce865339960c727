import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies as st

import graphduel
from graphduel.bench.gate.baseline import read_baseline, summarise, to_text
from graphduel.bench.gate.compare import compare, is_real, tolerance_for
from graphduel.results.store import Store

METHODS = """
    import numpy as np
    import graphduel
    from graphduel.algorithms.classical.communities import leiden
    from graphduel.algorithms.neural.supervised import gcn

    FAULTY = {faulty}

    @graphduel.link_scorer
    def flipped(graph):
        paths = graph.adjacency @ graph.adjacency
        return lambda pairs: paths[pairs[:, 0], pairs[:, 1]] * (-1 if FAULTY else 1)

    @graphduel.partition
    def shuffled(graph, seed):
        groups, rng = np.array(leiden(graph, seed)), np.random.default_rng(seed)
        tenth = rng.permutation(graph.n_nodes)[: graph.n_nodes // 10 * FAULTY]
        groups[tenth] = rng.permutation(groups[tenth])
        return groups

    @graphduel.classifier(family="neural")
    def undertrained(graph, features, labels, validation, k, seeds, device, record):
        inputs = dict(graph=graph, features=features, labels=labels, validation=validation, k=k, seeds=seeds)
        return gcn(**inputs, device=device, record=record, **(dict(epochs=5) if FAULTY else dict()))

    @graphduel.partition
    def crashing(graph, seed):
        assert not (FAULTY and seed == 1), "planted"
        return graph.degrees

    @graphduel.partition
    def untouched(graph, seed):
        return leiden(graph, seed)

    @graphduel.partition(name="added" if FAULTY else "dropped")
    def renamed(graph):
        return graph.degrees
"""
RELEASED = Path(__file__).parents[1] / "results/released"


@pytest.fixture
def results(tmp_path):
    (tmp_path / "results").mkdir()
    shutil.copy(RELEASED / "format-1.sqlite", tmp_path / "results/results.sqlite")
    with Store.open(tmp_path / "results") as store:
        return store.results()


def test_every_planted_fault_is_caught_on_the_ci_suites_own_boards(call, write):
    from graphduel.bench.planning.suite import load_suite

    ci = load_suite("ci")
    graphs = {task: board.datasets for board in reversed(ci.boards) for task in board.tasks}
    boards = {
        "link": ["flipped"],
        "clustering": ["shuffled", "crashing", "untouched", "RENAMED"],
        "classification": ["undertrained"],
    }
    suite = f"seeds = {ci.seeds}\n" + "".join(
        f"[[board]]\ntasks = {json.dumps([task])}\ndatasets = {json.dumps(graphs[task])}\n"
        f"algorithms = {json.dumps(boards[name])}\n"
        for task in graphs
        if (name := task.partition(":")[0]) in boards
    )
    gate = ["check", "results", "--baseline", "baseline.json"]

    def run(faulty, status):
        write("methods.py", METHODS.format(faulty=faulty))
        write("suite.toml", suite.replace("RENAMED", "added" if faulty else "dropped"))
        call("run", "suite.toml", "--plugin", "methods.py", "--jobs", "1", status=status)

    run(False, 0)
    call(*gate, "--update")
    assert "The gate passed" in call(*gate)
    run(True, 1)
    output = call(*gate, "--markdown", "summary.md", "--junit", "junit.xml", status=1)
    verdicts = {tuple(line.split()[:2]) for line in output.splitlines()}
    planted = {
        "flipped": "DROPPED:",
        "shuffled": "DROPPED:",
        "undertrained": "DROPPED:",
        "dropped": "MISSING:",
        "crashing": "BROKEN:",
    }
    assert {(verdict, name) for name, verdict in planted.items()} | {("new:", "added")} <= verdicts
    failed = {
        case.get("name").split()[0] for case in ElementTree.parse("junit.xml").iter("testcase") if len(case)
    }
    assert failed == set(planted)
    assert "| dropped | flipped |" in Path("summary.md").read_text(encoding="utf-8")
    assert "planted" in call(*shlex.split(output.splitlines()[1])[1:], status=1)
    assert "without failures" in call(*gate, "--update", status=2)
    with pytest.raises(AssertionError, match="DROPPED: flipped"):
        graphduel.check("results", "baseline.json")


@pytest.mark.parametrize(
    ("drops", "deviation", "expected"),
    [
        ([0.01, 0.01, 0.01], 0, False),  # not above the tolerance
        ([0, 0, 0.495, 0.495], 0.005, True),  # a constant answer on two seeds
        ([0, 0, 0, 0.2], 0.3, True),  # however noisy the baseline is, no seed gained
        ([0.9] + [0] * 199, 0.01, True),  # one collapse, which the mean hides
        ([-0.02, 0.05, 0.03, 0.02], 0.015, True),  # mean 0.02, and the baseline's error is 0.0075
        ([-0.02, 0.05, 0.03, 0.02], 0.03, False),  # here it is 0.015
        ([0.02], 0, True),
        ([-0.2, -0.2], 0, False),
    ],
)
def test_the_rule_worked_by_hand(drops, deviation, expected):
    assert is_real(drops, 0.01, deviation) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-0.1, 0.1), min_size=1, max_size=6), st.floats(0, 0.1), st.floats(0, 1))
def test_a_worse_seed_never_turns_a_failure_into_a_pass(drops, deviation, extra):
    assert is_real([drops[0] + extra, *drops[1:]], 0.01, deviation) >= is_real(drops, 0.01, deviation)


def test_the_most_specific_tolerance_holds():
    tolerances = {"": 0.1, "ari": 0.2, "gcn": 0.3, "gcn/ari": 0.4}
    cells = [("gee", "nmi"), ("gee", "ari"), ("gcn:layers=3", "nmi"), ("gcn:layers=3", "ari")]
    assert [tolerance_for(tolerances, *cell) for cell in cells] == [0.1, 0.2, 0.3, 0.4]
    assert tolerance_for({}, "gee", "ari") == 0.01


def with_outcomes(results, change):
    return replace(results, runs=[replace(run, outcome=change(run.outcome)) for run in results.runs])


def verdicts(results, baseline, *metrics):
    return {
        comparison.verdict
        for comparison in compare(results, baseline, metrics)
        if not metrics or comparison.metric
    } - {"held"}


def test_each_metric_has_its_direction_and_only_ranking_metrics_are_gated(results):
    baseline = summarise(results, {}, None)

    def raised(*names):
        return with_outcomes(
            results,
            lambda old: replace(old, metrics={m: x + 0.1 * (m in names) for m, x in old.metrics.items()}),
        )

    assert verdicts(raised("ari"), baseline) == {"gained"}
    assert verdicts(raised("davies_bouldin"), baseline) == set()
    assert verdicts(raised("davies_bouldin"), baseline, "davies_bouldin") == {"dropped"}
    assert verdicts(with_outcomes(results, lambda old: replace(old, metrics={})), baseline) == {"missing"}
    timed_out = with_outcomes(results, lambda old: replace(old, status="timeout") if old.metrics else old)
    assert verdicts(timed_out, baseline) == {"broken"}


def test_time_is_gated_only_on_request(results):
    slow = with_outcomes(results, lambda old: replace(old, seconds=(old.seconds or 0) * 3 + 1))
    assert verdicts(slow, summarise(results, {}, None)) == set()
    assert verdicts(slow, summarise(results, {}, 2.0)) == {"slower"}


def test_changed_data_or_protocol_is_not_called_a_regression(results):
    baseline = summarise(results, {}, None)
    worse = with_outcomes(results, lambda old: replace(old, metrics=dict.fromkeys(old.metrics, -1.0)))
    other_data = replace(baseline, datasets={name: ["0"] for name in baseline.datasets})
    assert {comparison.reason for comparison in compare(worse, other_data, ())} == {"the data changed"}
    assert verdicts(worse, replace(baseline, tune=9)) == {"changed"}
    other_split = replace(baseline, tasks=baseline.tasks | {"link": {"test": 0.3}})
    assert "test was 0.3 and is 0.1" in compare(results, other_split, ())[0].reason


def test_the_baseline_is_sorted_and_keeps_its_tolerances(call, results):
    gate = ["check", "results", "--baseline", "baseline.json"]
    assert "--update" in call(*gate, status=2)
    call(*gate, "--update", "--tolerance", "louvain/ari=0.05")
    call(*gate, "--update")
    baseline = read_baseline(Path("baseline.json"))
    assert baseline == summarise(results, {"louvain/ari": 0.05}, None)
    assert to_text(
        summarise(replace(results, runs=results.runs[::-1]), baseline.tolerances, None)
    ) == to_text(baseline)
    assert "Too noisy to guard" in call(*gate)
    assert "Did you mean ari" in call(*gate, "--tolerance", "arri=0.1", status=2)
    assert "holds no times" in call(*gate, "--time", "2", status=2)
    Path("baseline.json").write_text(to_text(replace(baseline, rows={})), encoding="utf-8")
    assert "nothing to compare" in call(*gate, status=1)


@pytest.mark.parametrize(
    ("text", "message"), [("my notes", "not a graphduel baseline"), ('{"graphduel_baseline": 3}', "newer")]
)
def test_a_file_that_is_not_our_baseline_is_left_alone(call, write, results, text, message):
    path = write("baseline.json", text)
    assert message in call("check", "results", "--baseline", path, "--update", status=2)
    assert path.read_text(encoding="utf-8") == text
