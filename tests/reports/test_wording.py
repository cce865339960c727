import pytest

from graphduel.reports import wording
from graphduel.verdicts.statistics import Estimate


@pytest.mark.parametrize(
    ("mean", "half_width", "text"),
    [
        (0.51234, 0.0204, "0.512 ± 0.020"),
        (-0.0001, 6e-8, "0.000 ± <0.001"),
        (-0.25, 0.0, "−0.250 ± 0"),
        (0.25, None, "0.250"),
        (12345.6, 78.9, "12,346 ± 79"),
        (3e12, 0.5, "3.00e+12 ± 5.00e−01"),
    ],
)
def test_only_equal_scores_show_a_spread_of_zero(mean, half_width, text):
    assert wording.with_spread(Estimate(mean, half_width)) == text


def test_durations_take_the_unit_that_suits_them():
    assert list(map(wording.duration, [0.00042, 0.25, 0.9999, 45, 600, 9000])) == [
        "0.4 ms",
        "250 ms",
        "1.0 s",
        "45 s",
        "10 min",
        "2.5 h",
    ]


def test_long_lists_are_cut_and_say_how_many_are_left():
    assert [wording.listing(names) for names in ("a", "aba", "abcdef")] == [
        "a",
        "a and b",
        "a, b, c and 3 more",
    ]
