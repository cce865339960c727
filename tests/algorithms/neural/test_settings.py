import subprocess
import sys

import pytest

from graphduel.algorithms.neural.link_scorers import sage_dot
from graphduel.algorithms.neural.supervised import gat, gcn
from graphduel.core.errors import UsageError
from graphduel.core.settings import parse


def test_fields_are_declared_as_typed_settings():
    settings = gcn.resolve(*parse("gcn:norm=none,residual=true,dropout=0"))
    assert (settings["norm"], settings["residual"], settings["dropout"]) == ("none", True, 0.0)
    assert "settings" not in settings
    with pytest.raises(UsageError, match="whole number"):
        gcn.resolve(*parse("gcn:layers=1.5"))


@pytest.mark.parametrize(
    ("algorithm", "name", "value"),
    [
        (gcn, "epochs", -1),
        (gcn, "layers", 0),
        (gcn, "lr", 0),
        (gcn, "dropout", 1),
        (gcn, "hidden", 0),
        (gat, "heads", 0),
        (gat, "hidden", 2),
        (sage_dot, "hide", 1),
        (sage_dot, "neighbours", -1),
    ],
)
def test_a_value_out_of_range_is_refused_by_name(algorithm, name, value, call):
    with pytest.raises(UsageError, match=f"{name} must be .*, not {value}"):
        call(algorithm, **{name: value})


def test_declarations_do_not_import_torch():
    modules = ", ".join(["supervised", "dmon", "embeddings", "gg", "link_scorers", "deep_gnn", "pyg"])
    code = f"import sys; from graphduel.algorithms.neural import {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
