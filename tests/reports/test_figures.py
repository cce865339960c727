import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from graphduel.reports.figures.costs import pareto_front
from graphduel.reports.figures.overviews import critical_difference
from graphduel.reports.figures.portraits import by_size, matched
from graphduel.reports.figures.roles import percentiles
from graphduel.reports.figures.studio import Studio
from graphduel.reports.sweeps import sweeps_among


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, unique=True))
def test_the_pareto_front_is_the_points_that_no_other_dominates(points):
    undominated = [p for p in points if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in points)]
    assert [points[index] for index in pareto_front(*zip(*points, strict=True))] == sorted(undominated)


def test_the_critical_difference_is_the_textbooks():
    # Four methods on fourteen data sets, with the tabled q of 2.569.
    assert critical_difference(4, 14) == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)


def test_colours_follow_the_reference_and_extra_groups_get_new_ones():
    reference = np.array([0, 0, 0, 1, 1, 1, -1])
    assert matched(np.array([7, 7, 5, 2, 2, 2, 7]), reference).tolist() == [0, 0, 2, 1, 1, 1, 0]


def test_groups_are_numbered_by_size_and_unknown_nodes_stay_unknown():
    assert by_size(np.array([-1, -1, -1, 4, 9, 9])).tolist() == [-1, -1, -1, 1, 0, 0]


def test_percentiles_are_scipys():
    values = np.array([3, 1, 1, 8, 3, 3])
    assert percentiles(values) == pytest.approx(stats.percentileofscore(values, values, kind="mean"))


@pytest.mark.parametrize(
    "vectors", [np.zeros((12, 4)), np.full((12, 1), np.nan), np.arange(12.0)[:, None] * 1e300]
)
def test_any_recorded_embedding_can_be_projected(sheet, vectors):
    assert np.isfinite(Studio(sheet.results).projection(vectors)).all()


def test_a_drawing_is_made_again_when_its_data_changes(sheet):
    def draw(ax, title):
        ax.set_title(title)

    studio = Studio(sheet.results)
    assert [title.encode() in studio.panel(draw, title).content for title in ("one!", "two!", "one!")] == [
        True
    ] * 3
    assert len(sheet.memory) == 2


def test_a_sweep_differs_in_one_numeric_setting_alone():
    named = {f"sbm:n={n},r={r}": ("sbm", {"n": n, "r": r}) for n, r in [(9, 0.2), (9, 0.1), (5, 0.3)]}
    (sweep,) = sweeps_among(named)
    assert (sweep.label, sweep.setting, list(sweep.values.values())) == ("sbm:n=9", "r", [0.1, 0.2])


def test_one_variant_beside_the_default_is_not_a_sweep():
    assert not sweeps_among({"roles": ("roles", {"share": 0.9}), "roles:share=1": ("roles", {"share": 1.0})})
