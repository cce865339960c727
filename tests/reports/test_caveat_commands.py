"""Each command under a caveat runs, changes something, and gives the rows that the finding stands beside."""

import shlex
from pathlib import Path

import pandas as pd

from graphduel.reports.report import Report
from graphduel.results.store import Store

METHODS = """
    import numpy as np
    import graphduel

    @graphduel.partition(family="neural", space={"groups": (2, 4)})
    def guess(graph, seed, *, groups: int = 2):
        return np.random.default_rng(seed).integers(groups, size=graph.n_nodes)

    @graphduel.link_scorer(family="neural")
    def hubs(graph, features=None):
        return lambda pairs: graph.degrees[pairs].min(axis=1) // 4

    @graphduel.embedding
    def lump(graph):
        return np.maximum(np.arange(graph.n_nodes)[:, None] - graph.n_nodes + 4, 0) * 1.0
"""
SUITE = """
    seeds = 2

    [[board]]
    tasks = ["community:score_on=all"]
    datasets = ["karate"]
    algorithms = ["leiden", "label-spreading", "guess"]

    [[board]]
    tasks = ["link:split=random"]
    datasets = ["messages:n=60,rows=200", "les-miserables"]
    algorithms = ["jaccard", "hubs"]

    [[board]]
    tasks = ["roles:max_share=1"]
    datasets = ["karate"]
    algorithms = ["lump", "degree"]
"""


def test_each_command_gives_the_rows_that_it_stands_under(call, write, no_figures):
    call("run", write("suite.toml", SUITE), "--plugin", write("methods.py", METHODS), "--jobs", "1")
    with Store.open(Path("results")) as store:
        report = Report(store.results())
    before = {run.key for board in report.boards for row in board.rows for run in row.runs}
    points = {caveat.name: [one for one in caveat.points if one.command] for caveat in report.caveats}
    assert {name for name, own in points.items() if own} >= {
        *["scored_on_training", "untuned", "undecided", "tied_scores", "time_ignored", "links_left_out"],
        *["degenerate", "silhouette"],
    }
    for point in (own[-1] for own in points.values() if own):
        (finding,) = point.findings
        call(*shlex.split(point.command)[1:], "--jobs", "1")
        again = pd.read_csv("recheck/results.csv")
        assert set(again.dataset) == {finding.board.dataset}
        assert {row.algorithm for row in finding.rows} <= set(again.query("status == 'ok'").algorithm)
        with Store.open(Path("recheck")) as store:
            assert {run.key for run in store.results().runs} - before, point.command
