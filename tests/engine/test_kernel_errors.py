"""What the author of a game is told when a kernel cannot be compiled."""

import runpy

import pytest

from wargym import InputError

SOURCE = """import math
from examples.hill import GAME
from wargym.envs.core.kernel import kernel
def plain(value): return value
@kernel
def whole(value: int): return value
@kernel
def rule(state):
    total = state.to_move + 1
    {}
    return total
@kernel
def outer(state):
    return rule(state)
outer(GAME.state.blank())
"""


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("total += totl", "totl is not defined"),
        ("total += state.to_mvoe", "there is no field or attribute to_mvoe"),
        ("state.to_mvoe = 1", "there is no field or attribute to_mvoe"),
        ("total += math.sqroot(4)", "there is no field or attribute sqroot"),
        ("total += plain(1)", "plain is not a kernel"),
        ("open('log')", "open works only in Python"),
        ("total += len([1, total])", "it makes a list, text or an array"),
        ("total += len(f'{total}')", "it makes a list, text or an array"),
        ("import random", "this statement works only in Python"),
        ("total += whole(0.5)", "whole was given a float where it takes int"),
        ("total += whole(1, 2)", "too many positional arguments"),
        ("total = total + (1, 2)", "add cannot take values of these types"),
    ],
)
def test_a_mistake_is_told_with_its_file_its_line_and_its_cause(tmp_path, statement, cause):
    (path := tmp_path / "mine.py").write_text(SOURCE.format(statement))
    with pytest.raises(InputError) as caught:
        runpy.run_path(str(path), run_name="mine")
    where, source = str(caught.value).splitlines()
    assert where.startswith(f"{path}, line 10, in rule: ") and cause in where
    assert source.strip() == statement
