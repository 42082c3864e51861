"""Each conformance check fails for a game that is broken in its way."""

import json
import re

import pytest

from tests.conformance.broken_games import BROKEN
from tests.process import run_python
from wargym.evaluation.conformance import CHECKS


@pytest.mark.slow
def test_each_check_names_the_fault_of_its_broken_game():
    assert {name for name, _, _ in BROKEN} == {check.__name__ for check in CHECKS}
    code = (
        "import json; from tests.conformance.broken_games import BROKEN, verdict\n"
        "print(json.dumps([verdict(check, changes) for check, changes, _ in BROKEN]))"
    )
    verdicts = json.loads(run_python(code, NUMBA_DISABLE_JIT=1)[0])
    pairs = zip(BROKEN, verdicts, strict=True)
    assert [(name, said) for (name, _, fault), said in pairs if not re.search(fault, said)] == []


def test_only_the_bots_that_a_game_names_get_brief_menus():
    code = """
from dataclasses import replace
from tests.conformance.broken_games import hill, then
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.lineup import play_out

seen = set()
listing = then(hill.GAME.list_actions, lambda state, setup, menu: seen.add(bool(menu.brief)))
game = replace(hill.GAME, list_actions=listing, brief_bots=(hill.greedy,))
for name in ("random", "greedy", "scripted"):
    batch = Batch(game, 1, 0, autoreset=False)
    assert seen == {False}
    seen.clear()
    play_out(batch, CompiledBot(game, name))
    print(*seen)
    seen.clear()
"""
    assert run_python(code, NUMBA_DISABLE_JIT=1)[0].split() == ["True", "True", "False"]
