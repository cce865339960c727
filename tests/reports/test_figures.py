from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from graphduel.reports.figures.costs import score_against_time
from graphduel.reports.figures.embeddings import by_size, matched
from graphduel.reports.figures.renderer import Renderer
from graphduel.reports.figures.roles import percentiles
from graphduel.reports.figures.style import SMALL
from graphduel.reports.report import Report
from graphduel.reports.sweeps import sweeps_among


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
    assert np.isfinite(Renderer(sheet.cache).projection(vectors)).all()


def test_a_drawing_is_made_again_when_its_data_changes(sheet):
    def draw(ax, title):
        ax.set_title(title)

    renderer = Renderer(sheet.cache)
    assert [title.encode() in renderer.panel(draw, title).content for title in ("one!", "two!", "one!")] == [
        True
    ] * 3
    assert len(sheet.cache.new) == 2


def test_a_sweep_differs_in_one_numeric_setting_alone():
    named = {f"sbm:n={n},r={r}": ("sbm", {"n": n, "r": r}) for n, r in [(9, 0.2), (9, 0.1), (5, 0.3)]}
    (sweep,) = sweeps_among(named)
    assert (sweep.label, sweep.setting, list(sweep.values.values())) == ("sbm:n=9", "r", [0.1, 0.2])


def test_one_variant_beside_the_default_is_not_a_sweep():
    assert not sweeps_among({"roles": ("roles", {"share": 0.9}), "roles:share=1": ("roles", {"share": 1.0})})


def test_a_time_plot_names_every_method_on_a_line_of_its_own(sheet):
    for place in range(25):
        sheet.add(f"method-{place}", scores=0.8 + place / 1e4, seconds=1 + place / 100)
    (board,) = Report(sheet.results).boards
    (panel,) = score_against_time(Renderer(sheet.cache), board, board.ranking).panels
    texts = ElementTree.fromstring(panel.content).findall(".//{*}text")
    heights = sorted(float(text.get("y")) for text in texts if text.text.startswith("method-"))
    assert len(heights) == 25
    assert np.diff(heights).min() >= SMALL
