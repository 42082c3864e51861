"""Abilities that players write."""

import re

import pytest

import wargym
from tests.cqb.forces.files import band, model
from tests.cqb.rules.sandbox import HIT, MAP, Sandbox, injuries
from tests.cqb.rules.sandbox import model as spec
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.codes import Injury, Order


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_home_made_ability_is_played(tmp_path):
    whaler = {"when": "injures", "if": "other has TOUGH", "effect": "injury modifier", "amount": 3}
    ours = {
        "models": [model("Yeoman", "Pistol", name="A", keywords=["Whaler"])],
        "abilities": {"Whaler": whaler},
    }
    assert band(tmp_path, *ours["models"], abilities=ours["abilities"]).simulated[0].left_out == ()
    (tmp_path / "map.toml").write_text(f"grid = '''\n{MAP['grid']}\n'''")
    config = {
        "bands": [ours],
        "horde": {"standard": model("Lieutenant", name="T")},
        "map": tmp_path / "map.toml",
    }
    game = Sandbox(config, {"A": spec("", at=(10, 10)), "T": spec("", at=(13, 10))})
    game.activate("A")
    assert injuries(game.do(Order.SHOOT, "A", "T", dice=[*HIT, 2, 2])) == [Injury.DOWN]


@pytest.mark.parametrize(
    ("parts", "error"),
    [
        ({"when": "injurs", "effect": "injury dice"}, "did you mean 'injures'?"),
        ({"when": "rolls"}, "'effect' is missing"),
        ({"effect": "dice"}, "give `when`"),
        ({"when": "rolls", "effect": "blood"}, "the effect 'blood' goes with when = starts or"),
        ({"when": "moves", "effect": "push"}, "the effect 'push' goes with when = activates or"),
        ({"when": "rolls", "effect": "dice", "if": "mele"}, "did you mean 'melee'?"),
        ({"when": "rolls", "effect": "dice", "if": "attack has FIER"}, "unknown keyword 'FIER'"),
        ({"when": "rolls", "effect": "dice", "amount": 7}, "expected -6 to 6, not 7"),
        ({"when": "hits", "effect": "blood", "amount": -1}, "expected 0 to 6, not -1"),
        ({"when": "rolls", "effect": "dice", "amount": "D3"}, "no die can be rolled"),
        ({"when": "rolls", "effect": "dice", "within": 3}, "`within` does nothing"),
        ({"when": "is injured", "effect": "result"}, "'result' is missing"),
        ({"when": "injures", "effect": "keywords", "keywords": "HEAVY"}, "can be given here"),
        ([{"when": "then", "effect": "blood"}], 'must come after one with when = "action"'),
        ({"when": "rolls", "efect": "dice"}, "unknown key 'efect'"),
    ],
)
def test_a_bad_ability_is_refused_with_the_place_and_the_cause(tmp_path, parts, error):
    with pytest.raises(InputError, match=f"band.toml: abilities.Odd.*{re.escape(error)}"):
        band(tmp_path, model("Lieutenant"), abilities={"Odd": parts})


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_more_actions_than_a_game_holds_are_refused():
    abilities = {f"Trick {'i' * n}": {"when": "action", "effect": "heal"} for n in range(1, 65)}
    tricks = {"models": [model("Yeoman", keywords=list(abilities))], "abilities": abilities}
    with pytest.raises(InputError, match="more actions than the limit of 63"):
        wargym.make_table("cqb", config={"bands": [tricks]})
