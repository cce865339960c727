import pytest

import graphduel
from graphduel.bench.plugins.registry import Registry
from graphduel.core.errors import UsageError


def test_parameters_are_the_declaration():
    @graphduel.classifier
    def my_method(graph, labels, features=None, *, seed=0, k: int = 5):
        """First paragraph,
        on two lines.

        More."""
        return "called"

    assert my_method.name == "my-method"
    assert my_method.inputs == {"graph": True, "labels": True, "features": False, "seed": False}
    assert list(my_method.settings) == ["k"]
    assert my_method.summary == "First paragraph, on two lines."
    assert my_method(None, None) == "called"


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda grpah: 0, {}, "Did you mean graph"),
        (lambda graph, steps=3: 0, {}, r"after a bare \*"),
        (lambda graph, *, steps: 0, {}, "needs a default"),
        (lambda graph, **more: 0, {}, "plain named parameter"),
        (lambda seed, seeds: 0, {}, "not both"),
        (lambda graph: 0, {"family": "nerual"}, "Did you mean neural"),
        (lambda graph, *, a=1: 0, {"space": {"b": (1, 2)}}, "Unknown setting 'b'"),
        (lambda graph, *, a=1: 0, {"space": {"a": (0, 2, "log")}}, "must be"),
        (lambda graph: 0, {"name": "a:b"}, "no colon"),
    ],
)
def test_a_wrong_declaration_points_at_its_line(function, options, message):
    with pytest.raises(UsageError, match=message) as caught:
        Registry([graphduel.partition(**options)(function)]).check_algorithms()
    assert f"test_component.py:{function.__code__.co_firstlineno}" in str(caught.value)
