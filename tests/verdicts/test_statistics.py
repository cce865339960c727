import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from graphduel.verdicts.statistics import critical_difference, estimate, pareto_front, score_ranks, sign_test


def test_the_interval_is_students():
    values = [0.61, 0.58, 0.66, 0.60]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values).mean == pytest.approx(0.6125)
    assert estimate(values).half_width == pytest.approx((high - low) / 2)


def test_one_seed_has_no_interval_and_equal_seeds_have_no_spread():
    assert estimate([0.3]).half_width is None
    assert not estimate([0.3]).is_constant
    assert estimate([0.1 + 0.2, 0.3, 0.3]).is_constant


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (5, 0), (9, 1), (3, 3), (2, 11)])
def test_the_sign_test_is_scipys(wins, losses):
    assert sign_test(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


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
