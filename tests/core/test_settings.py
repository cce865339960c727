from typing import Literal

import pytest
from hypothesis import given, settings, strategies as st

import graphduel
from graphduel.core.errors import UsageError
from graphduel.core.settings import parse, spell


@graphduel.partition
def with_every_type(
    graph,
    *,
    count: int = 1,
    rate: float = 0.1,
    flag: bool = False,
    way: Literal["up", "down"] = "up",
    depth: Literal[2, 3] = 2,
    most: int | None = None,
    word: str = "",
    bare=1,
):
    return []


def resolve(text):
    return with_every_type.resolve(parse(f"name:{text}")[0])


def test_a_sweep_is_named_by_its_single_values():
    assert list(map(str, parse("gg: layers=[2, 3],start=gee,lr=[0.1,1e-3]"))) == [
        "gg:layers=2,start=gee,lr=0.1",
        "gg:layers=2,start=gee,lr=1e-3",
        "gg:layers=3,start=gee,lr=0.1",
        "gg:layers=3,start=gee,lr=1e-3",
    ]


@pytest.mark.parametrize("text", ["a:b", "a:b=", "a:=1", "a:b=1,b=2", "a:b=[1,]", "a:b=1,"])
def test_malformed_settings_are_refused(text):
    with pytest.raises(UsageError):
        parse(text)


def test_a_huge_sweep_is_refused_before_it_is_expanded():
    with pytest.raises(UsageError, match="limit"):
        parse("a:" + ",".join(f"s{i}=[0,1,2,3,4,5,6,7,8,9]" for i in range(12)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("count=1e3", 1000),
        ("rate=2", 2.0),
        ("flag=True", True),
        ("way=down", "down"),
        ("depth=3", 3),
        ("most=4", 4),
        ("most=none", None),
        ("word=007", "007"),
        ("bare=0.5", 0.5),
    ],
)
def test_values_take_the_declared_type(text, expected):
    value = resolve(text)[text.partition("=")[0]]
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count=1.5", "whole number"),
        ("count=true", "whole number"),
        ("rate=nan", "a number"),
        ("flag=2", "true or false"),
        ("way=dwon", "Did you mean down"),
        ("cuont=2", "Did you mean count"),
    ],
)
def test_a_wrong_value_or_name_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        resolve(text)


@settings(derandomize=True, deadline=None)
@given(st.integers(), st.floats(allow_nan=False, allow_infinity=False), st.booleans())
def test_spelled_values_read_back(count, rate, flag):
    values = resolve(f"count={spell(count)},rate={spell(rate)},flag={spell(flag)}")
    assert (values["count"], values["rate"], values["flag"]) == (count, rate, flag)
