"""What an evening works out for itself, the results that stand for dice, and the walk that ends a turn."""

import math
import re
from itertools import product

import pytest

from tests.web.horde.group import BAND, CRATES, RIFLEMEN, SOLDIER, open_floor
from tests.web.horde.players import Players, result_of
from tests.web.horde.test_evening import SLOW_RIFLEMEN

pytestmark = pytest.mark.slow


def labels(roll):
    return [(result["label"], result["span"]) for result in roll["results"]]


def test_a_roll_is_answered_by_its_result_with_armour_counted_in(group):
    group.begin(band={**BAND, "models": [{**BAND["models"][0], "armour": -2}]}, horde=SLOW_RIFLEMEN).face(7.5)
    roll = group.steal()["roll"]
    assert roll["handful"] == "3D6: keep the worst 2"
    assert labels(roll) == [("A miss", "2–6"), ("A hit", "7–11"), ("Critical", "12")]
    roll = group.do("go", result=2)["roll"]
    assert roll["handful"] == "3D6: keep the best 2"
    lines = [("No effect", "2–3"), ("Minor hit", "4–8"), ("Knocked Down", "9–10"), ("Out of Action", "11–12")]
    assert labels(roll) == lines
    assert group.ask("go", result=4).status_code == 422
    game = group.do("go", result=2)
    assert group["Ann"]["down"] and all(line["dice"] == [] for line in game["told"])


def test_every_throw_ends_as_the_result_that_it_is_read_as(group):
    group.begin().face(10)  # 9 inches to engage, on a Move of 6
    roll = group.steal()["roll"]
    assert labels(roll) == [("Short", "1"), ("Short", "2"), ("It arrives", "3–6")]
    for faces in product(range(1, 7)):
        kinds = []
        for tap in ({"dice": faces}, {"result": result_of(roll, faces)}):
            order = group.do("go", **tap)["order"]
            kinds.append(order and order["kind"])
            group.undo()
        assert kinds == [("FIGHT" if faces[0] >= 3 else None)] * 2


def test_a_d3_asks_for_its_three_results_and_a_move_reveals_its_tokens_together(group):
    group.start().deploy()
    assert labels(group.game["roll"]) == [("1 token", "1–2"), ("2 tokens", "3–4"), ("3 tokens", "5–6")]
    for _ in CRATES:
        group.do("go", result=2)
    roll = group.do("drag", model="Ann", to=(18.5, 22))["roll"]
    assert (roll["purpose"], len(roll["results"])) == ("Reveal 3 tokens", 4)
    game = group.do("go", result=2)
    assert [model["elite"] for model in game["models"] if model["on_table"] and not model["seat"]] == [
        0,
        1,
        1,
    ]


def test_the_app_rolls_for_new_tokens_unless_the_group_asks_to(api, group):
    group.start(own_spawns=False).deploy()
    placed = [int(line.split()[1]) for line in group.told if line.startswith("Put")]
    assert (group.game["stage"], len(placed)) == ("choose", len(CRATES)) and set(placed) <= {1, 2, 3}
    tokens = group.game["tokens"]
    group.undo()
    assert group.do("begin")["tokens"] == tokens
    assert group.do("drag", model="Ann", to=(18.5, 22))["roll"]["purpose"].startswith("Reveal")
    group.do("go", result=0)
    group.do("settings", level="rulebook", own_dice=True, own_spawns=True)
    assert group.do("turn", next="end")["roll"]["purpose"].startswith("New tokens at crate")
    rematch = api.post(f"{group.path}/rematch", json={"difficulty": "same"}).json()["id"]
    assert group.open(rematch).game["own_spawns"]


@pytest.mark.parametrize("blood", [0, 1])
def test_one_tap_rolls_a_charge_and_its_blow_unless_there_is_a_question(group, blood):
    group.begin().face(3)  # no die falls short
    group.do("mark", model="Ghoul 1", blood=blood)
    group.do("settings", level="rulebook", own_dice=False)
    assert group.steal()["order"]["kind"] == "CHARGE"
    fight, told = group.do("go")["order"], group.told
    assert fight["kind"] == "FIGHT"
    if not blood:
        group.do("go")
        told += group.told
        assert fight["title"] in told
        group.undo()
    group.undo()
    game = group.do("go", strike=True)
    assert (group.told, bool(game["question"])) == (told, bool(blood))


def test_a_question_before_any_roll_comes_with_its_order(api, group):
    group.begin(horde=SLOW_RIFLEMEN).face(7.5)
    assert group.steal()["question"] is None
    game = group.do("injure", model="Ghoul 1", injury="MINOR")
    assert (game["order"]["kind"], game["roll"]) == ("SHOOT", None)
    assert "marker" in api.get(f"{group.path}/hint").json()["text"]
    assert group.ask("answer", action=2).status_code == 422
    group.do("answer", action=game["question"]["answers"][1]["action"])
    assert group.asked == ("Hit roll for Ghoul 1", 4)  # one more for long range, and one for the marker
    assert group.told[0] == "Ghoul 1 shoots at Ann (Bolt-Action Rifle)"
    group.undo()
    assert group.do("overrule", claim="SIGHT", holds=False, model="Ghoul 1", target="Ann")["question"] is None
    assert group["Ghoul 1"]["blood"] == 1


@pytest.mark.parametrize(("result", "stage"), [(0, "choose"), (1, "order")])
def test_the_steal_is_given_with_the_end_of_the_activation(group, result, stage):
    group.begin().face(5)
    assert labels(group.do("activate", model="Bea")["activation"]["steal"]) == [
        ("No steal", "1–3"),
        ("It steals", "4–6"),
    ]
    assert group.do("done", result=result)["stage"] == stage


def test_dragging_the_next_model_ends_the_last_activation_and_skips_no_steal_or_reveal(group):
    group.begin().face(15)
    group.do("activate", model="Bea")
    game = group.do("drag", model="Cy", to=(19, 26))
    assert game["assumed"] == "Assumed: Bea had ended its activation."
    assert group.asked == ("The Horde steals an activation on 4+", 1)
    assert group.roll(4)["order"]["title"] == "Ghoul 1 moves 6 inches"
    group.roll()
    assert group.asked == ("Reveal 1 token", 1)
    assert group.roll(1)["active"] == [group["Cy"]["number"]]


def test_a_drag_out_of_turn_says_what_it_was_taken_for(group):
    group.begin().face(15)
    group.steal()
    assert group.do("drag", model="Bea", to=(17, 34))["assumed"].startswith("Assumed: a correction")
    game = group.do("drag", model="Bea", to=(17, 30))
    assert game["assumed"] == "Assumed: Ghoul 1 has moved as ordered."
    assert game["active"] == [1] and math.dist((group["Ghoul 1"]["x"], group["Ghoul 1"]["y"]), (11, 10)) < 0.1


def test_the_first_out_on_a_tough_model_puts_it_down(group):
    group.begin(horde={**RIFLEMEN, "elites": [{**SOLDIER, "name": "Ogre", "keywords": ["TOUGH"]}]}).face(
        3, "Ogre"
    )
    assert group["Ogre"]["tough"]
    group.do("injure", model="Ogre", injury="OUT_OF_ACTION")
    assert (group["Ogre"]["down"], group["Ogre"]["tough"]) == (True, False)
    assert "Ogre goes Down, since it survives its first Out of Action" in group.told
    group.do("injure", model="Ogre", injury="OUT_OF_ACTION")
    assert group["Ogre"]["fate"] == "OUT_OF_ACTION"


def test_a_reported_hit_has_the_rules_of_its_weapon_and_of_its_victim(group):
    band = {**BAND, "models": [{**BAND["models"][0], "kit": ["Flamethrower", "Pistol"]}]}
    group.begin(band=band, horde={**RIFLEMEN, "standard": {**RIFLEMEN["standard"], "armour": -1}}).face(3)
    flames, pistol, *_ = group.do("activate", model="Ann")["activation"]["weapons"]
    ghoul = str(group["Ghoul 1"]["number"])
    assert [weapon["needs"][ghoul]["OUT_OF_ACTION"] for weapon in (flames, pistol)] == [9, 10]
    group.do("injure", model="Ghoul 1", injury="MINOR", weapon=(0, flames["slot"]))
    assert group["Ghoul 1"]["blood"] == 2  # FIRE adds one
    assert group.ask("injure", model="Ghoul 1", injury="MINOR", weapon=(0, 99)).status_code == 422


def test_the_end_of_a_turn_is_a_walk_with_the_tokens_that_matter_by_crate(group):
    group.begin()
    for name in ("Ghoul 1", "Ghoul 2", "Ghoul 3", "Ogre 1"):
        group.do("stand", model=name, to=(18, 3))
        if name != "Ogre 1":
            group.do("injure", model=name, injury="OUT_OF_ACTION")
    group.do("force", seat=0, shaken=True, relics_out=0)
    group.do("turn", next="end")
    while group.game["roll"]:
        group.do("go", result=0)
    tokens, morale = [page for page in group.game["pages"] if page["topic"] != "news"]
    *crates, far = tokens["lines"]
    # The band is along the southern edge, a long way from crates B and C.
    assert [(line["badge"], "creeps" in line["text"]) for line in crates] == list(
        zip("ABCDE", (1, 0, 0, 1, 1), strict=True)
    )
    assert far["text"] == "2 tokens creep too far off to matter."
    assert morale["lines"][0]["text"] == "The Horde flees: take all its models off the table"
    while len(group.game["pages"]) > 1:
        group.do("next")
    assert group.game["pages"][0]["topic"] == "morale"


def test_it_asks_before_the_game_ends_and_then_offers_a_rematch(api, group):
    group.begin(house_rules={"relics_to_win": 1}).do("carry", model="Ann", relic=True)
    assert group.do("drag", model="Ann", to=(18.5, 35.5))["activation"]["at_exit"] == [0]
    assert group.do("leave", model="Ann")["unconfirmed"]
    game = group.do("next")
    assert (game["won"], game["unconfirmed"], game["rematches"]["harder"]) == (
        True,
        False,
        "The Horde steals on 3+.",
    )
    limits = group.open(api.post(f"{group.path}/rematch", json={"difficulty": "harder"}).json()["id"]).game[
        "limits"
    ]
    assert (limits["steal"], limits["relics"], group.game["stage"]) == (3, 1, "deploy")


def test_a_crate_that_is_moved_keeps_its_letter_and_its_relics(group):
    group.begin().do("stock", cache=4, relics=0)
    rows = open_floor()["grid"].split("\n")
    rows[31], rows[26] = rows[31][:31] + "." * 5, "." * 27 + "C" + "." * 8
    caches = group.do("redraw", file={**open_floor(), "grid": "\n".join(rows)})["caches"]
    assert {cache["letter"]: (cache["x"], cache["y"]) for cache in caches} == CRATES | {"E": (27.5, 26.5)}
    assert caches[4]["relics"] == 0


def test_the_players_get_their_odds_and_a_hint(api, group):
    group.begin().face(10)
    pair = {"model": 0, "target": group["Ghoul 1"]["number"]}
    charge, blow = api.get(f"{group.path}/odds", params=pair).json()
    assert charge == {"title": "Charges Ghoul 1", "odds": "9 inches · needs 3+ (67%)"}
    assert blow["odds"].startswith("7+ on 2D6 · 58% to succeed")
    assert api.get(f"{group.path}/odds", params={"model": 0, "target": 500}).status_code == 422
    group.do("activate", model="Bea")
    assert api.get(f"{group.path}/hint").json()["text"].startswith("Bea ")
    assert group.open(group.game["id"]).game["active"] == [1]


@pytest.mark.parametrize("rules", [{"steal_on": 8}, {"turns": 2.5}, {"map": 1}])
def test_a_house_rule_past_its_limit_is_refused(api, rules):
    assert api.post("/horde/evenings", json={"choices": {"house_rules": rules}}).status_code == 422


def test_a_default_evening_in_which_the_app_rolls_takes_at_most_113_taps(api, group):
    """Every die follows from the seed. docs/reference/horde-table.md has the means of more evenings."""
    taps = []
    for seed in range(3):
        group.open(api.post("/horde/evenings", json={"choices": {}, "seed": seed}).json()["id"])
        (players := Players(api, group.game, group.do, seed)).play()
        taps.append(players.taps)
    assert sum(taps) / len(taps) <= 113


def test_the_log_alone_has_no_line_but_one_that_repeats_a_report_or_an_order(api, group):
    """A turn with steals, wounds and reveals, read as the players would from one screen after another."""
    choices, seen = {"house_rules": {"turns": 2, "steal_on": 2}, "bands": ["antioch"]}, set()
    group.open(api.post("/horde/evenings", json={"choices": choices, "seed": 1}).json()["id"])

    def tap(do, **details):
        game = group.do(do, **details)
        seen.update([*group.told, *([game["order"]["title"]] if game["order"] else [])])
        return game

    Players(api, group.game, tap).play()
    log = [line["text"] for line in api.get(f"{group.path}/log").json()]
    assert len(log) > 40
    assert [
        line for line in log if line not in seen and not re.search(" activates$| now stands ", line)
    ] == []
