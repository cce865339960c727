import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from graphduel.verdicts import statistics
from graphduel.verdicts.statistics import (
    best_against_best,
    critical_difference,
    estimate,
    holm,
    pareto_front,
    score_ranks,
    shared_ranks,
)


def by_seed(table):
    return [dict(enumerate(row)) for row in np.asarray(table).tolist()]


def noisy(rng, methods, seeds, shift=0.0, noise=0.05):
    return 0.5 + shift + rng.normal(0, noise, (methods, seeds))


def test_the_interval_is_students():
    values = [0.61, 0.58, 0.66, 0.60]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values).mean == pytest.approx(0.6125)
    assert estimate(values).half_width == pytest.approx((high - low) / 2)


def test_one_seed_has_no_interval_and_equal_seeds_are_deterministic():
    assert estimate([0.3]).half_width is None
    assert not estimate([0.3]).deterministic
    assert estimate([0.1 + 0.2, 0.3, 0.3]).deterministic


def test_holm_on_a_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005]), 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_one_pair_is_scipys_paired_test():
    left, right = [0.70, 0.74, 0.69, 0.75, 0.72], [0.66, 0.73, 0.64, 0.70, 0.71]
    *_, gap = best_against_best(by_seed([left]), by_seed([right]))
    expected = stats.ttest_rel(left, right)
    assert gap.p == pytest.approx(expected.pvalue)
    assert (gap.mean - gap.half_width, gap.mean + gap.half_width) == pytest.approx(
        expected.confidence_interval()
    )


def test_seeds_are_paired_by_number_and_only_shared_ones_count():
    *_, gap = best_against_best([{0: 0.9, 1: 0.2, 2: 0.5}], [{2: 0.4, 1: 0.1, 7: 0.0}])
    assert (gap.mean, gap.seeds, gap.deterministic) == (pytest.approx(0.1), 2, True)


@pytest.mark.parametrize(("lead", "clear"), [(0.009, False), (0.01, True)])
def test_a_win_needs_the_margin_however_steady_it_is(lead, clear):
    base = np.array([[0.5, 0.6, 0.7]])
    assert best_against_best(by_seed(base + lead), by_seed(base))[2].clear is clear


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_ten_copies_against_three_name_a_winner_at_most_one_time_in_twenty(seeds):
    rng, trials = np.random.default_rng(seeds), 1500
    draws = (by_seed(noisy(rng, 13, seeds)) for _ in range(trials))
    assert sum(best_against_best(rows[:10], rows[10:])[2].clear for rows in draws) / trials <= 0.05


def test_without_the_correction_the_larger_family_would_win_by_its_size():
    rng = np.random.default_rng(0)
    draws = [by_seed(noisy(rng, 21, 10)) for _ in range(400)]
    picked = [best_against_best(rows[:20], rows[20:]) for rows in draws]
    alone = [
        best_against_best([rows[first]], rows[20:])[2]
        for rows, (first, _, _) in zip(draws, picked, strict=True)
    ]
    assert np.mean([gap.clear for gap in alone]) > 0.15
    assert np.mean([gap.clear for *_, gap in picked]) <= 0.05


def test_a_real_gap_is_found_for_the_smaller_family():
    rng = np.random.default_rng(1)
    gaps = [
        best_against_best(by_seed(noisy(rng, 10, 10, noise=0.02)), by_seed(noisy(rng, 3, 10, 0.06, 0.02)))[2]
        for _ in range(200)
    ]
    assert np.mean([gap.clear and gap.mean < 0 for gap in gaps]) > 0.95


def test_equal_methods_nearly_always_share_the_first_rank():
    rng = np.random.default_rng(2)
    assert np.mean([max(shared_ranks(by_seed(noisy(rng, 13, 5)))) > 1 for _ in range(600)]) <= 0.05


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(1, 5), st.integers(2, 8), st.floats(0, 0.3))
def test_the_interval_leaves_out_zero_exactly_when_the_test_rejects(seed, left, right, seeds, shift):
    rng = np.random.default_rng(seed)
    ours, theirs = by_seed(noisy(rng, left, seeds, shift)), by_seed(noisy(rng, right, seeds))
    gap, mirrored = best_against_best(ours, theirs)[2], best_against_best(theirs, ours)[2]
    assert (abs(gap.mean) > gap.half_width) == (gap.p < 0.05)
    assert (mirrored.mean, mirrored.p) == pytest.approx((-gap.mean, gap.p))


def test_those_that_cannot_be_told_from_the_leader_share_its_rank():
    rows = [
        [0.30, 0.31, 0.30, 0.29],
        [0.80, 0.82, 0.81, 0.79],
        [0.81, 0.79, 0.80, 0.80],
        [0.5, 0.51, 0.5, 0.5],
    ]
    assert shared_ranks(by_seed(rows)) == [4, 1, 1, 3]


def test_one_seed_ranks_by_score():
    assert shared_ranks(by_seed([[0.2], [0.9], [0.2], [0.5]])) == [3, 1, 3, 2]


def test_past_the_cap_on_pairs_the_test_is_never_bolder(monkeypatch):
    rows = by_seed(noisy(np.random.default_rng(3), 12, 6, noise=0.01) + np.linspace(0, 0.2, 12)[:, None])
    exact = best_against_best(rows[::2], rows[1::2])[2]
    monkeypatch.setattr(statistics, "MAX_PAIRS", 0)
    assert exact.p < best_against_best(rows[::2], rows[1::2])[2].p
    assert shared_ranks(rows)[0] == 12


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=9))
def test_places_are_scipys_with_the_missing_last(values):
    means = np.array([np.nan if value == -3 else value for value in values])
    assert score_ranks(means).tolist() == stats.rankdata(-np.array(values)).tolist()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, unique=True))
def test_the_pareto_front_is_the_points_that_no_other_dominates(points):
    undominated = [p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)]
    assert [points[index] for index in pareto_front(points)] == undominated


def test_the_critical_difference_is_the_textbooks():
    # Four methods on fourteen data sets, with the tabled q of 2.569.
    assert critical_difference(4, 14) == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
