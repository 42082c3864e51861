"""What the page tells a driver, and how it judges their routes."""

import pytest

from tests.web.solo.player import ROUTE, STOCK_PERSON, Player, at_the_route


def log_of(player):
    return " ".join(line["text"] for line in player.view["log"])


def pace_asked(api, **plan):
    return Player.of(api, "chariot", seats=[STOCK_PERSON], settings={"length": "sprint"}, **plan)


@pytest.mark.parametrize("exact", [False, True])
def test_a_person_errs_like_a_bot_whatever_the_page_sends_unless_they_practise(api, exact):
    player = pace_asked(api, exact=exact)
    player.choose("Steady")
    player.play({"kind": ROUTE, "option": 1, "points": [[6, -2]], "by_eye": exact})
    assert ('Red announced 6", which comes out as' in log_of(player)) != exact


def test_the_first_pace_and_a_straight_route_are_not_called_dangerous(api):
    player = pace_asked(api)
    assert player.view["scene"]["title"] == "Turn 1 of 5"
    assert [option["preview"]["warning"] for option in player.prompt["options"]] == ["", "", ""]
    player.choose("Steady")
    assert player.prompt["options"][0]["preview"]["odds"] == ["gains 8″"]


def test_the_paces_are_in_french(api):
    player = pace_asked(api)
    api.headers["Accept-Language"] = "fr"
    assert [option["preview"]["odds"][0] for option in player.look()["prompt"]["options"]] == [
        "Vitesse",
        "Vitesse − D6",
        "Vitesse + D6",
    ]


def test_a_rival_can_be_picked_for_a_route_against_it(api):
    player = at_the_route(api, STOCK_PERSON)
    labels = [
        option["label"]
        for rival in player.prompt["targets"]
        for option in player.touch(piece=rival)["options"]
    ]
    assert any(label.startswith(("Ram ", "Come alongside ", "Block ")) for label in labels)
