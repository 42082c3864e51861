"""What v1 adds to the bots' menu, the entity view, and orders in words."""

import math
import re

import numpy as np
import pytest

import wargym
from tests.cqb.rules.sandbox import NO_STEAL, TROOPER, model
from wargym.envs.cqb.codes import Goal, Order
from wargym.envs.cqb.entities import FIRST_CACHE, FIRST_MODEL, Thing
from wargym.envs.cqb.narration import place
from wargym.envs.cqb.state import Fate

CRATE = (30, 6)


def offers(game, order, goal=None):
    commands = game.table.offers().values()
    return [command for command in commands if command.kind == order and goal in (None, command.option)]


def pick(game, bot):
    return game.table.offers()[int(wargym.load_agent("cqb", bot).act(game.table)[0])]


@pytest.mark.parametrize(("rules", "targets"), [("v0", 2), ("v1", 4)])
def test_every_enemy_in_reach_is_a_target(play, rules, targets):
    spots = [(10, 5), (15.5, 10), (10, 16), (3.5, 10)]
    horde = {f"T{number}": TROOPER.standing(spot) for number, spot in enumerate(spots)}
    game = play({"A": model("Yeoman", "Bolt-Action Rifle", at=(10, 10))}, horde, rules=rules)
    game.activate("A")
    for order in (Order.SHOOT, Order.CHARGE):
        assert [command.target for command in offers(game, order)] == list(map(game.number, horde))[:targets]


@pytest.mark.parametrize(
    ("goal", "ward", "radius", "stands", "enemy"),
    [
        (Goal.SCREEN_BEARER, (26, 31), 0.49, (24, 29), (34, 31)),
        (Goal.SCREEN_EXIT, (26, 36), 0.5, (29, 33), (26, 24)),
        (Goal.SCREEN_CACHE, CRATE, 1.0, (27, 9), (30, 16)),
    ],
)
def test_a_screen_stands_an_inch_in_front_of_its_ward(play, goal, ward, radius, stands, enemy):
    band = {"A": model("Yeoman", at=stands), "B": model("Yeoman", at=(26, 31), relic=True)}
    old, game = (play(band, {"T": TROOPER.standing(enemy)}, rules=rules) for rules in ("v0", "v1"))
    for each in (old, game):
        each.activate("A")
    assert offers(old, Order.MOVE, goal) == []
    game.table.play(*offers(game, Order.MOVE, goal), dice=[])
    out = math.dist(game.spot("A"), ward)
    assert out == pytest.approx(radius + 1 + game.radius("A"), abs=0.55)
    assert out + math.dist(game.spot("A"), enemy) == pytest.approx(math.dist(ward, enemy), abs=0.05)


def test_a_hurt_model_with_no_relic_in_reach_leaves_and_is_no_loss(play):
    band = {"A": model("Yeoman", at=(6, 32), blood=2), "B": model("Yeoman", at=(16, 32))}
    old, game = (play(band, {"T": TROOPER.standing((6, 3))}, rules=rules, turns=1) for rules in ("v0", "v1"))
    old.activate("A")
    game.activate("B")
    assert offers(old, Order.LEAVE) == [] and offers(game, Order.LEAVE)
    assert pick(game, "scripted").kind != Order.LEAVE != pick(game, "greedy").kind
    game.activate("A")
    game.table.play(pick(game, "scripted"), dice=[NO_STEAL])
    assert (game["A"].fate, game.state.forces[1].relics_out) == (Fate.LEFT, 0)


@pytest.mark.slow
def test_entities_are_seen_from_the_viewers_own_edge(duel):
    game = duel(model("Yeoman", blood=3), TROOPER, 4, turns=6)
    seen = {seat: game.table.observe(np.array([seat]), None, "entities") for seat in (0, 1)}
    horde, band = (seen[seat]["entities"][0].copy().view(Thing.dtype)[:, 0] for seat in (0, 1))
    actor, target = (FIRST_MODEL + game.number(name) for name in "AT")
    # A stands 8 inches north and west of the middle, and its band comes in from the south.
    assert (band[actor]["x"], band[actor]["y"], band[actor]["ours"]) == pytest.approx((1 / 3, 1 / 3, 1))
    assert (horde[actor]["x"], horde[actor]["y"], horde[actor]["ours"]) == pytest.approx((-1 / 3, -1 / 3, -1))
    assert (band[actor]["blood"], band[FIRST_CACHE]["relics"], band[0]["turns_left"]) == (0.5, 2, 5 / 4)
    assert band["terrain"].sum() == 2
    (charge,) = (action for action, command in game.table.offers().items() if command.kind == Order.CHARGE)
    assert seen[1]["action_entities"][0, charge].tolist() == [actor, target]


@pytest.mark.parametrize(("order", "gap", "warned"), [(Order.FIGHT, 0.5, False), (Order.SHOOT, 5, True)])
def test_only_a_shot_into_melee_is_said_to_endanger_a_friend(duel, order, gap, warned):
    friend = {"F": model("Yeoman", at=(11 + gap, 11.4))}
    game = duel(model("Yeoman", "Pistol"), TROOPER, gap, band=friend)
    assert ("at a friend" in game.table.describe(game.command(order, "A", "T", "Pistol"))) == warned


def test_words_place_a_spot_from_its_own_side_of_the_wall(play):
    """The wall runs from (20, 16) to (21, 30), with A just east of it."""
    game = play({"A": model("Yeoman", at=(22, 23))})
    marks = {"crate A": CRATE, "A": (22, 23), "Spare": (1, 34)}
    marks |= {f"entrance {number}": (x, 36) for number, x in enumerate((26, 16, 6), 1)}
    ways = {"east": (1, 0), "west": (-1, 0), "south": (0, 1), "north": (0, -1)}

    def words(x, y):
        return place(game.state, game.table.setup, x, y)

    assert words(24, 20) == "2 inches east and 3 inches north of A"
    assert words(19, 23) == "3 inches east and 13 inches north of entrance 2"
    assert words(18.5, 18).startswith("1.5 inches from the wall to its east and 18 inches from the wall")
    for x, y in np.random.default_rng(0).uniform((21.5, 0.5), (35.5, 35.5), (50, 2)):
        offset, _, landmark = words(x, y).rpartition(" of ")
        legs = [
            float(n) * np.array(ways[way])
            for n, way in re.findall(r"([\d.]+) inch\w* (\w+)", offset)
            if way in ways
        ]
        assert "wall" in offset or math.dist(sum(legs, np.array(marks[landmark])), (x, y)) < 0.5
