import pytest


@pytest.fixture(autouse=True)
def _never_draw(no_figures):
    pass
