import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.verdicts.intervals import Sample, paired_gaps, paired_means


def sample(scores, **more):
    return Sample(dict(enumerate(scores)), **more)


def gap(one, other):
    return paired_gaps(one, [other], 0.025)[0]


def on_fixed_items(right, seeds=5):
    left_out = jackknife(lambda kept: {"accuracy": right[kept].mean()}, len(right))["accuracy"]
    return sample([right.mean()] * seeds, items=len(right), jackknife=dict.fromkeys(range(seeds), left_out))


def test_symmetric_differences_get_scipys_paired_interval():
    right = np.array([0.66, 0.73, 0.64, 0.70, 0.71])
    left = right + np.array([0.01, 0.02, 0.03, 0.04, 0.05])
    found = gap(sample(left), sample(right))
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(left, right).confidence_interval())


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(0, 10**6), st.integers(2, 12))
def test_the_interval_is_never_narrower_than_students_and_mirrors(seed, seeds):
    left, right = np.random.default_rng(seed).beta(5, 1, (2, seeds))
    found, mirrored = gap(sample(left), sample(right)), gap(sample(right), sample(left))
    low, high = stats.ttest_rel(left, right).confidence_interval()
    assert found.low <= low + 1e-9
    assert found.high >= high - 1e-9
    assert (mirrored.low, mirrored.high) == pytest.approx((-found.high, -found.low))


def test_seeds_are_paired_by_number_and_only_shared_ones_count():
    found = gap(Sample({0: 0.9, 1: 0.2, 2: 0.5}), Sample({2: 0.4, 1: 0.1, 7: 0.0}))
    assert (found.mean, found.seeds) == (pytest.approx(0.1), 2)


def test_equal_scores_on_two_seeds_prove_nothing_and_on_twenty_they_do():
    assert (
        gap(sample([0.9] * 2), sample([0.6] * 2)).low < 0 < gap(sample([0.9] * 20), sample([0.87] * 20)).low
    )


def test_a_fixed_test_set_gives_about_the_interval_of_a_paired_bootstrap():
    rng, ratios = np.random.default_rng(0), []
    for _ in range(10):
        ours = rng.random(2000) < 0.8
        theirs = np.where(rng.random(2000) < 0.7, ours, rng.random(2000) < 0.7)
        expected = stats.bootstrap(
            [ours * 1.0 - theirs], np.mean, n_resamples=500, method="percentile", rng=rng
        )
        found = gap(on_fixed_items(ours), on_fixed_items(theirs))
        ratios.append((found.high - found.low) / np.ptp(expected.confidence_interval))
    assert 1 <= np.mean(ratios) < 1.2


def test_more_seeds_do_not_narrow_a_small_fixed_test_set():
    ours, theirs = np.arange(30) < 27, np.arange(30) < 25
    assert gap(on_fixed_items(ours, 300), on_fixed_items(theirs, 300)).low < 0


def test_a_row_that_had_only_the_easy_seeds_does_not_pass_a_better_one():
    ease = np.array([0.1, 0.12, 0.08, 0.11, 0.09, -0.1, -0.12, -0.08, -0.11, -0.09])
    assert paired_means([sample(0.6 + ease[:5]), sample(0.65 + ease)]) == pytest.approx([0.6, 0.65])


def test_a_steady_row_is_not_moved_by_the_luck_of_a_noisy_one():
    noisy = np.random.default_rng(0).normal(0.6, 0.2, 40)
    assert paired_means([sample([0.5] * 5), sample(noisy)])[0] == pytest.approx(0.5)
