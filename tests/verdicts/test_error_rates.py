"""Simulations of whole runs, round by round, in which the true gap is known."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from graphduel.reports.report import Report
from graphduel.results.records import Facts
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.verdicts.boards import boards_of
from graphduel.verdicts.matchups import ROUNDS
from graphduel.verdicts.rounds import next_round
from tests.sheet import Sheet

TRIALS = 150
MOST = ROUNDS[-1]


def normal(mean, deviation):
    return lambda rng: rng.normal(mean, deviation, MOST)


def rounded(accuracy, items):
    return lambda rng: rng.binomial(items, accuracy, MOST) / items


def bounded(mean, tail):
    """Below a ceiling of 1, with a long tail."""
    return lambda rng: 1 - rng.gamma((1 - mean) / tail, tail, MOST)


def verdict_after_rounds(tables, seeds=None, fields=lambda name, seed: {}):
    """`tables` holds every seed's score by (family, number). Without `seeds`, the planner chooses how many count."""
    sheet = Sheet()
    sheet.provenance = {"seeds": seeds or ROUNDS[0], "auto_seeds": not seeds, "budget": 1e9}
    counts, wanted = Counter(), dict.fromkeys(tables, seeds or ROUNDS[0])
    while wanted:
        for name, count in wanted.items():
            new = range(counts[name], count)
            sheet.add(f"{name[0]}-{name[1]}", name[0], list(tables[name][new.start : count]), seeds=new)
            sheet.runs[-len(new) :] = [
                replace(run, outcome=replace(run.outcome, **extra))
                if (extra := fields(name, run.seed))
                else run
                for run in sheet.runs[-len(new) :]
            ]
            counts[name] = count
        more = {} if seeds else next_round(sheet.results)
        wanted = {(row.family, int(row.algorithm.split("-")[1])): count for row, count in more.items()}
    return boards_of(sheet.results)[0].duels[0].outcome


def rates(seeds=None, trials=TRIALS, **families):
    rng, outcomes = np.random.default_rng(0), Counter()
    for _ in range(trials):
        tables = {
            (family, at): draw(rng) for family, draws in families.items() for at, draw in enumerate(draws)
        }
        outcomes[verdict_after_rounds(tables, seeds)] += 1 / trials
    return outcomes


TIES = {
    "a steady rival hides a noisy one": ([normal(0.8, 0.003)], [normal(0.78, 0.003), normal(0.8, 0.08)]),
    "ten against two": ([normal(0.8, 0.03)] * 10, [normal(0.8, 0.03)] * 2),
    "noisy against steady": ([normal(0.8, 0.06)] * 4, [normal(0.8, 0.002)]),
    "twenty test items": ([rounded(0.9, 20)] * 3, [rounded(0.9, 20)]),
    "mostly perfect against constant": ([rounded(0.97, 20)], [normal(0.97, 0)]),
    "a long tail below a ceiling": ([bounded(0.95, 0.05)] * 2, [normal(0.95, 0.003)]),
}
GAPS_PAST_TWO_MARGINS = {
    "a noisy best behind a steady second": ([normal(0.8, 0.003), normal(0.821, 0.06)], [normal(0.8, 0.003)]),
    "ten against one": ([normal(0.8, 0.015)] * 10, [normal(0.821, 0.015)]),
    "ten test items": ([normal(1, 0)], [rounded(0.979, 10)]),
    "a long tail below a ceiling": ([normal(1, 0)], [bounded(0.979, 0.04)]),
}


@pytest.mark.parametrize("case", TIES)
def test_a_false_win_comes_at_most_one_time_in_twenty_over_all_rounds(case):
    found = rates(classical=TIES[case][0], neural=TIES[case][1])
    assert found["classical"] + found["neural"] <= 0.05
    assert found["draw"] >= 0.5


@pytest.mark.parametrize("seeds", [2, 5, 10])
@pytest.mark.parametrize("case", list(TIES)[:5])
def test_so_it_does_with_a_fixed_number_of_seeds(case, seeds):
    found = rates(seeds, 400, classical=TIES[case][0], neural=TIES[case][1])
    assert found["classical"] + found["neural"] <= 0.05


@pytest.mark.parametrize("case", GAPS_PAST_TWO_MARGINS)
def test_a_false_draw_comes_as_seldom(case):
    classical, neural = GAPS_PAST_TWO_MARGINS[case]
    assert rates(classical=classical, neural=neural)["draw"] <= 0.05


@pytest.mark.parametrize("rivals", [1, 6])
def test_a_gap_of_three_margins_is_found_under_a_paired_deviation_of_five(rivals):
    each = 0.05 / np.sqrt(2)
    assert (
        rates(trials=80, classical=[normal(0.8, each)] * rivals, neural=[normal(0.83, each)])["neural"] >= 0.9
    )


def test_a_fixed_test_set_gives_a_false_win_no_more_often():
    """Each method is right on its own 80% of the items, and a seed changes little of that."""
    rng, items, wins = np.random.default_rng(1), 300, 0
    for _ in range(TRIALS):
        names = [("classical", 0), ("classical", 1), ("neural", 0)]
        right = {name: (rng.random(items) < 0.8) ^ (rng.random((MOST, items)) < 0.01) for name in names}

        def fields(name, seed, right=right):
            left_out = jackknife(lambda kept: {"ari": right[name][seed, kept].mean()}, items)
            return {"jackknife": left_out, "facts": Facts(test_items=items)}

        tables = {name: hits.mean(axis=1) for name, hits in right.items()}
        wins += verdict_after_rounds(tables, fields=fields) in ("classical", "neural")
    assert wins / TRIALS <= 0.05


def test_graphs_whose_gaps_scatter_around_zero_seldom_give_an_overall_winner():
    rng, winners = np.random.default_rng(2), 0
    for _ in range(TRIALS):
        sheet = Sheet()
        for graph, gap in enumerate(rng.normal(0, 0.05, 10)):
            sheet.add("old", "classical", 0.6 + gap, dataset=f"g{graph}").add(
                "net", "neural", 0.6, dataset=f"g{graph}"
            )
        winners += Report(sheet.results).headlines[0].outcome in ("classical", "neural")
    assert winners / TRIALS <= 0.05
