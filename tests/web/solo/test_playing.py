"""Odds, refusals, undo, standing orders and the replay. Expected figures come from the rules."""

from math import dist

import pytest

from tests.web.hands import finish
from tests.web.solo.player import (
    BOT,
    PERSON,
    ROUTE,
    STOCK_BOT,
    STOCK_PERSON,
    Player,
    after_a_crash,
    at_the_route,
)
from wargym.web.solo.games.foot import waypoints
from wargym.web.solo.games.steering import route_along


def test_a_drawn_line_becomes_the_route_that_follows_it():
    bend = [1, 2, 3, 4, *(4 + step * (0.866 + 0.5j) for step in range(1, 9))]  # 4", then 30° to the right
    assert route_along(bend, 13, False) == (0, [(4, 30)])
    assert route_along([20], 13, False) == (0, [(13, 0)])
    assert route_along([step * (1 - 1j) for step in range(9)], 2, True) == (-45, [])


@pytest.mark.parametrize("distance", [2, 6, 9, 12, 15])
@pytest.mark.parametrize("path", [[0], [-9], [5j], [3, 3 + 9j, -4 + 9j], [7, 7, 7]])
def test_any_line_becomes_a_legal_route(distance, path):
    free, pivots = route_along(path, distance, False)
    assert free == 0
    assert len(pivots) <= (3 if distance <= 9 else 2 if distance <= 12 else 1)
    assert all(inches >= 3 and abs(degrees) <= 45 for inches, degrees in pivots)
    assert sum(inches for inches, _ in pivots) <= distance


def test_a_drawn_path_keeps_its_corners_and_not_its_wobble():
    assert waypoints([(0, 0), (2, 0.3), (5, 0), (5.2, 2), (5, 4)]) == [(5, 0), (5, 4)]
    assert waypoints([(3, 3)]) == [(3, 3)]
    assert len(waypoints([(step, 9 * (step % 2)) for step in range(30)])) == 4


def test_a_route_is_foreseen_and_a_refused_one_says_why_in_each_language(api):
    player = at_the_route(api)
    x, y = player.spot_of(0)
    (straight,) = player.touch(actor=0, path=[[x + 20, y]])["options"]
    assert (straight["preview"]["odds"], straight["preview"]["warning"]) == (["gains 8″"], "")
    (outward,) = player.touch(order={"kind": ROUTE, "option": 1, "points": [[3, -45]]})["options"]
    assert outward["preview"]["warning"] == "crashes into the edge"
    sharp = {"kind": ROUTE, "option": 1, "points": [[3, 60]]}
    assert player.touch(order=sharp)["refused"] == [["", "A pivot is at most 45 degrees"]]
    api.headers["accept-language"] = "fr"
    assert player.send("moves", order=sharp).json() == {"error": "Un pivot ne dépasse pas 45 degrés"}
    assert player.look()["log"][0]["text"].startswith("Rouge doit parcourir 8")


def test_a_shot_shows_its_odds_and_then_its_dice(api):
    player = at_the_route(api, STOCK_PERSON)
    while player.prompt["question"]["title"] != "Shoot or strike":
        player.play(player.prompt["options"][0]["order"])
    shot = player.touch(piece=player.prompt["targets"][0])["options"][0]
    # 3 dice hit on 5+; 1 hit in 6 is on the team and wounds on 3+, the rest on 4+: 3 × 1/3 × 19/36 = 0.53
    assert shot["preview"]["odds"][0] == "0.5 wounds on average"
    told = player.play(shot["order"])["frames"][0]["lines"]
    assert len([die for line in told for die in line["dice"]]) >= 3


def test_undo_takes_back_the_bots_replies_and_keeps_the_dice(api):
    player = at_the_route(api, STOCK_BOT, pace="Whip")
    before = player.view
    player.choose("Drive straight on")
    for _ in range(2):
        player.view = player.send("undo").raise_for_status().json()
    player.look()
    player.choose("Whip")
    assert (player.view["scene"], player.view["log"]) == (before["scene"], before["log"])


@pytest.mark.parametrize(("standing", "sweeps"), [("always", True), ("never", False)])
def test_a_standing_order_answers_the_question_at_hand(api, standing, sweeps):
    player = at_the_route(api, STOCK_PERSON)
    while player.prompt["question"]["title"] != "Sweep or drive on":
        player.play(player.prompt["options"][0]["order"])
    player.send(
        "standing", "PUT", seat=player.view["mover"], topic="sweep", standing=standing
    ).raise_for_status()
    assert player.look()["prompt"]["question"]["title"] != "Sweep or drive on"
    assert any("scythes catch" in line["text"] for line in player.view["log"]) == sweeps


def test_the_replay_marks_a_decision_that_threw_the_race_away(api):
    player, moment = after_a_crash(api)
    marks = finish(api, api.post(f"{player.path}/review"))
    (mark,) = [mark for mark in marks if mark["moment"] == moment]
    assert "45°" in mark["played"]
    assert mark["cost"] > mark["margin"]


def test_a_model_may_go_to_any_shaded_spot_and_is_told_why_not_beyond(api):
    player = Player.of(api, "cqb", seats=[BOT, PERSON])
    while not player.prompt["areas"] or not player.prompt["options"][-1]["declines"]:
        player.play(player.touch(actor=player.prompt["actors"][0])["options"][0]["order"])
    model, (area,) = player.prompt["actor"], player.prompt["areas"]
    start, dash = player.spot_of(model), player.prompt["options"][0]
    assert dash["preview"]["odds"] == ["0 DICE", "58% to succeed"]  # 7+ on 2D6 is 21 in 36
    spots = [((left + right) / 2, y) for left, right, y in area["runs"]]
    far = max(spots, key=lambda spot: dist(spot, start))
    assert 4 < dist(far, start) <= 6  # its Movement
    assert player.touch(actor=model, path=[[-3, -3]])["refused"] == [
        ["Moves", "That spot is not on the table"]
    ]
    move = player.touch(actor=model, path=[far])["options"][0]
    assert player.play(move["order"])["frames"][0]["moves"][-1][:3] == pytest.approx([model, *far], abs=1e-3)
