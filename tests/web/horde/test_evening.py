"""An evening through the routes, with the players' own dice, so that each result follows from the rules."""

import math
import random

import pytest

from tests.release.formats import STORED
from tests.web.horde.group import BAND, CRATES, RADIUS, RIFLEMEN, SOLDIER, open_floor
from wargym.web.history import Step, seal

pytestmark = pytest.mark.slow

TAPS = 100
SLOW_RIFLEMEN = {**RIFLEMEN, "standard": {**RIFLEMEN["standard"], "movement": 0.25}}


def tokens(group):
    return [spot for spot in group.game["tokens"] if spot]


def test_beginning_puts_d3_tokens_at_each_crate(group):
    group.start().deploy()
    for letter, face in zip(CRATES, (1, 3, 6, 2, 5), strict=True):
        assert group.asked == (f"New tokens at crate {letter}", 1)
        group.roll(face)
    assert len(tokens(group)) == 1 + 2 + 3 + 1 + 3
    assert "Put 3 tokens at crate C" in group.told
    assert (group.game["stage"], group.game["turn"]) == ("choose", 1)


@pytest.mark.parametrize(("gap", "reveals"), [(7.9, True), (8.1, False)])
def test_a_move_reveals_tokens_within_eight_inches(group, gap, reveals):
    group.begin().do("token", token=0, to=(18, 14))
    game = group.do("drag", model="Ann", to=(18, 14 + 0.5 + gap + RADIUS))
    assert game["active"] == [group["Ann"]["number"]]
    assert game["stage"] == ("roll" if reveals else "act")


def test_a_reveal_brings_only_the_miniatures_that_the_group_owns(group):
    group.begin()
    for token, face in enumerate((5, 6, 5)):
        group.do("reveal", token=token)
        assert group.asked == ("Reveal 1 token", 1)
        group.roll(face)
    assert group["Ogre 1"]["on_table"] and group["Ogre 2"]["on_table"]
    assert group.told[-1] == "Token 3 was only an echo: take it away"


@pytest.mark.parametrize(("face", "stage"), [(3, "choose"), (4, "order")])
def test_the_horde_steals_on_a_four(group, face, stage):
    group.begin().face(5)
    group.do("activate", model="Bea")
    group.do("done")
    assert group.asked == ("The Horde steals an activation on 4+", 1)
    assert group.roll(face)["stage"] == stage


def test_a_charge_is_told_with_its_inches_die_landmark_and_reason(group):
    group.begin().face(10)  # 9 inches to engage, on a Move of 6
    order = group.steal()["order"]
    assert order["title"] == "Ghoul 1 charges Ann"
    # It stands at (11, 9), and crate B at (4.5, 4.5).
    assert order["details"] == ["It stands 6.5 inches east and 4.5 inches south of crate B."]
    assert order["dice"] == "9 inches · needs 3+ (67%)"
    assert "nearest enemy" in order["why"]
    assert order["arrow"] == [[group[name]["x"], group[name]["y"]] for name in ("Ghoul 1", "Ann")]
    group.roll(2)
    assert "Ghoul 1 falls short after 8 inches, and ends 3 inches north of Ann" in group.told


def test_an_attack_asks_for_each_roll_and_applies_it(group):
    group.begin(horde=SLOW_RIFLEMEN).face(7.5)
    order = group.steal()["order"]
    assert order["title"] == "Ghoul 1 shoots at Ann (Bolt-Action Rifle)"
    assert "long range · 7+ on 3D6 (worst two) · 32% to succeed" in order["dice"]  # 69 in 216
    assert group.asked == ("Hit roll for Ghoul 1", 3)
    assert group.ask("go", dice=[6, 6]).status_code == 422
    game = group.roll(6, 4, 3)
    assert game["roll"]["so_far"] == [{"text": "Ghoul 1: a hit", "dice": []}]
    assert group.asked == ("Injury roll against Ann", 2)
    group.roll(4, 4)
    assert (group["Ann"]["down"], group["Ann"]["blood"]) == (True, 1)
    assert "Ann now has 1 blood" in group.told


def test_a_shot_into_melee_asks_for_its_own_die_first(group):
    group.begin(horde=SLOW_RIFLEMEN).face(7.5)
    group.do("stand", model="Ogre 1", to=(12.2, 20))
    group.do("mark", model="Ogre 1", activated=True)
    group.steal()
    assert group.asked == ("Shot into melee", 1)
    group.roll(4)
    assert group.asked == ("Hit roll for Ghoul 1", 3)


def test_the_players_are_asked_whether_to_spend_blood(group):
    group.begin(horde=SLOW_RIFLEMEN).face(7.5)
    group.do("injure", model="Ghoul 1", injury="MINOR")
    group.steal()
    question = group.roll()["question"]
    odds = [(answer["text"], answer["odds"]) for answer in question["answers"]]
    assert odds == [("Spend no markers", "32% to succeed"), ("Spend 1 marker", "17% to succeed")]
    group.do("answer", action=question["answers"][1]["action"])
    assert group.asked == ("Hit roll for Ghoul 1", 4)


@pytest.mark.parametrize(
    ("claim", "holds", "kind", "dice"),
    [
        ("COVER", True, "SHOOT", "4D6 (worst two)"),
        ("LONG_RANGE", False, "SHOOT", "on 2D6"),
        ("SIGHT", False, "MOVE", ""),
        ("IN_RANGE", False, "MOVE", ""),
    ],
)
def test_the_horde_plans_again_when_a_shot_is_overruled(group, claim, holds, kind, dice):
    group.begin(horde={**RIFLEMEN, "standard": {**RIFLEMEN["standard"], "movement": 0.4}}).face(7.9)
    assert "3D6" in group.steal()["order"]["dice"]
    order = group.do("overrule", claim=claim, holds=holds, model="Ghoul 1", target="Ann")["order"]
    assert order["kind"] == kind and dice in order["dice"]


def test_a_verdict_stands_until_a_model_moves(group):
    group.begin().face(9)
    group.steal()
    pair = {"model": "Ghoul 1", "target": "Ann"}
    assert group.do("overrule", claim="CHARGE_RANGE", holds=False, **pair)["order"]["kind"] == "MOVE"
    assert group.do("overrule", claim="IN_RANGE", holds=True, **pair)["order"]["kind"] == "SHOOT"
    assert group.do("stand", model="Ann", to=(11, 20.2))["order"]["kind"] == "CHARGE"


def test_models_that_are_not_in_melee_are_parted(group):
    group.begin().face(0.5)
    assert group.steal()["order"]["kind"] == "FIGHT"
    assert group.do("part", model="Ghoul 1")["order"]["kind"] == "CHARGE"


def test_dragging_a_model_that_was_ordered_to_move_carries_out_the_order(group):
    group.begin().face(15)
    assert group.steal()["order"]["title"] == "Ghoul 1 moves 6 inches"
    assert group.do("drag", model="Ghoul 1", to=(12, 9))["stage"] == "choose"
    assert (group["Ghoul 1"]["x"], group["Ghoul 1"]["y"], group["Ghoul 1"]["activated"]) == (12, 9, True)


def test_the_end_of_a_turn_brings_creeping_tokens_and_morale(group):
    group.begin()
    before = tokens(group)[1]
    for name in ("Ann", "Bea"):
        group.do("injure", model=name, injury="DOWN")
    group.do("turn", next="end")
    while "tokens" in group.asked[0]:
        group.roll(1)
    assert group.asked == ("Morale of Patrol", 2)
    game = group.roll(3, 3)
    assert math.dist(before, tokens(group)[1]) == pytest.approx(4, abs=0.1)
    assert any(line.startswith("Token 2 creeps 4 inches south") for line in group.told)
    assert (game["turn"], game["forces"][1]["shaken"]) == (2, True)
    assert len(tokens(group)) == 10


def test_relics_are_taken_dropped_and_counted_to_the_win(group):
    group.begin()
    group.do("stand", model="Dov", to=(18.5, 21))
    group.do("carry", model="Dov", relic=True)
    game = group.do("injure", model="Dov", injury="OUT_OF_ACTION")
    assert [cache["relics"] for cache in game["caches"]] == [1, 2, 2, 2, 2, 1]
    assert group.ask("stock", to=(3, 3)).json()["error"].startswith("There are only 10 relics")
    assert group.do("stock", cache=5, to=(20, 25))["caches"][5] == {
        "x": 20,
        "y": 25,
        "relics": 1,
        "letter": None,
    }
    for count, name in enumerate(("Ann", "Bea", "Cy"), 1):
        group.do("carry", model=name, relic=True)
        assert group.do("leave", model=name)["forces"][1]["relics_out"] == count
    assert (group.game["stage"], group.game["won"]) == ("over", True)


def test_the_horde_wins_when_turn_four_ends(group):
    group.begin().do("turn", next="bands", turn=4)
    game = group.do("turn", next="end")
    assert (game["stage"], game["won"]) == ("over", False)
    assert group.ask("done").status_code == 422


def test_a_model_that_was_down_already_takes_two_markers_and_may_be_brought_back(group):
    group.begin().face(5)
    for _ in range(2):
        group.do("injure", model="Ghoul 1", injury="DOWN")
    assert group["Ghoul 1"]["blood"] == 1 + 2
    group.do("injure", model="Ghoul 1", injury="OUT_OF_ACTION")
    group.face(5)
    assert group.steal()["order"]["kind"] == "CHARGE"


def test_a_fireteam_acts_together(group):
    pair = {**SOLDIER, "count": 2, "labels": ["Ann", "Bea"], "fireteam": 1}
    group.begin(band={**BAND, "models": [pair, {**SOLDIER, "name": "Cy"}]})
    for name, x in (("Ann", 16), ("Bea", 18)):
        group.do("drag", model=name, to=(x, 32))
    assert group.game["active"] == [0, 1]
    assert group.do("done")["stage"] == "choose"
    assert [model["name"] for model in group.game["models"] if model["may_activate"]] == ["Cy"]


def test_a_wall_drawn_in_mid_game_changes_the_order_until_it_is_undone(group):
    group.begin().face(6)
    assert group.steal()["order"]["kind"] == "CHARGE"
    walled = {**open_floor(), "walls": [{"points": [[6, 17], [16, 17]]}]}
    assert group.do("redraw", file=walled)["order"]["kind"] == "MOVE"
    assert group.open(group.game["id"]).do("mark", model="Ann", blood=1)["order"]["kind"] == "MOVE"
    group.undo()
    group.undo()
    assert group.do("mark", model="Ann", blood=1)["order"]["kind"] == "CHARGE"


def test_undo_goes_back_through_every_tap(group):
    def seen():
        return {key: value for key, value in group.game.items() if key != "revision"}

    group.begin().face(3)
    taps = [group.steal, *[group.roll] * 2]
    before = []
    for tap in taps:
        before.append(seen())
        tap()
    for expected in reversed(before):
        group.undo()
        assert seen() == expected


def test_a_doubled_tap_is_refused(group):
    group.begin()
    assert [group.ask("injure", model="Ann", injury="MINOR").status_code for _ in range(2)] == [200, 409]
    assert group.open(group.game["id"])["Ann"]["blood"] == 1


@pytest.mark.parametrize(
    ("do", "details"),
    [
        ("drag", {"model": 90, "to": (1, 1)}),
        ("drag", {"model": "Ghoul 2", "to": (1, 1)}),
        ("mark", {"model": "Ann", "blood": 7}),
        ("activate", {"model": "Ghoul 1"}),
        ("force", {"seat": 3, "shaken": True, "relics_out": 0}),
        ("stock", {"cache": 0, "relics": 3}),
        ("answer", {"action": 0}),
        ("play", {"order": {"kind": 0}}),
        ("go", {}),
        ("settings", {"level": "os:system", "own_dice": True}),
        ("redraw", {"file": {"grid": "C.E"}}),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(group, do, details):
    before = group.begin().game
    assert group.ask(do, **details).status_code == 422
    assert group.open(before["id"]).game == before


def test_an_exported_evening_opens_where_it_stood_unless_it_was_edited(api, group):
    group.begin(horde=SLOW_RIFLEMEN).face(7.5)
    group.steal()
    before = group.roll(6, 6, 6)
    file = api.get(f"/documents/{before['id']}/export").json()
    after = group.open(api.post("/documents", json=file).json()["id"]).game
    assert after | {"id": 0, "revision": 0} == before | {"id": 0, "revision": 0}
    group.roll(6, 6, 6)
    assert group["Ann"]["fate"] == "OUT_OF_ACTION"
    file["steps"][0]["cells"]["models[0].blood"] = 3
    assert api.post("/documents", json=file).status_code == 422
    file["steps"][-1]["cells"]["active"] = 120
    file["body"]["seal"] = seal(Step(cells=step["cells"]) for step in file["steps"])
    assert "damaged at steps" in api.post("/documents", json=file).json()["error"]


def test_orders_and_the_log_are_read_in_either_language(api, group):
    group.begin().face(10)
    group.steal()
    game = api.get(group.path, headers={"Accept-Language": "fr"}).json()
    assert game["order"]["title"] == "Ghoul 1 charge Ann"
    assert "et 4,5 pouces au sud de la caisse B" in game["order"]["details"][0]
    log = api.get(f"{group.path}/log", headers={"Accept-Language": "fr"}).json()
    assert "Posez 1 jeton à la caisse A" in [line["text"] for line in log]


@pytest.mark.parametrize(
    ("code", "traits"),
    [
        ("en", ["Trench Club", "TOUGH", "-1 INJURY DICE", "REGENERATE 1", "Our own rule"]),
        ("fr", ["Massue de tranchée", "CORIACE", "-1 DÉS DE BLESSURE", "RÉGÉNÉRATION 1", "Our own rule"]),
    ],
)
def test_a_sheet_has_its_keywords_in_the_readers_language(api, group, code, traits):
    keywords = ["TOUGH", "-1 INJURY DICE", "REGENERATE 1", "Our own rule"]
    group.start(band={**BAND, "models": [{**SOLDIER, "keywords": keywords}]})
    assert api.get(group.path, headers={"Accept-Language": code}).json()["models"][0]["traits"] == traits


@pytest.mark.parametrize("level", ["easy", "normal", "hard", "champion"])
def test_every_level_plays_a_stolen_activation_to_its_end(group, level):
    group.begin(level=level).face(3)
    group.do("settings", level=level, own_dice=False)
    group.steal()
    for _ in range(10):
        if group.game["stage"] == "order":
            assert group.game["order"]["why"]
            group.roll()
    assert group.game["stage"] == "choose" and group["Ghoul 1"]["activated"]


def whim(game, dice):
    """What a careless group might tap next: usually the next thing asked for, and often a correction."""
    present = [model["number"] for model in game["models"] if model["on_table"]]
    model, other = dice.choice(present), dice.randrange(len(game["models"]))
    spot = [dice.uniform(-1, 37) for _ in "xy"]
    if dice.random() < 0.2:
        return dice.choice(
            [
                {"do": "stand", "model": other, "to": spot},
                {"do": "injure", "model": model, "injury": dice.choice(["MINOR", "DOWN", "OUT_OF_ACTION"])},
                {"do": "mark", "model": model, "blood": 4, "blessings": 1, "activated": False},
                {"do": "carry", "model": model, "relic": True},
                {"do": "leave", "model": model},
                {"do": "token", "token": dice.randrange(20), "to": dice.choice([spot, None])},
                {"do": "turn", "next": "horde"},
                {"do": "settings", "level": "easy", "own_dice": not game["own_dice"]},
            ]
        )
    if game["stage"] == "choose":
        ready = [model["number"] for model in game["models"] if model["may_activate"]]
        return {"do": "drag", "model": dice.choice(ready), "to": spot}
    if game["stage"] == "question":
        return {"do": "answer", "action": dice.choice(game["question"]["answers"])["action"]}
    if game["roll"]:
        return {"do": "go", "dice": dice.choices(range(1, 7), k=game["roll"]["count"])}
    return {"do": {"deploy": "begin", "act": "done"}.get(game["stage"], "go")}


@pytest.mark.parametrize(
    ("horde", "band"), [("grail", "pilgrims"), ("heretics", "grail"), ("court", "sultanate")]
)
def test_no_order_of_taps_breaks_an_evening(api, group, horde, band):
    dice = random.Random(horde)
    choices = {"horde": horde, "bands": [band, "court"], "level": "easy", "leftovers_act": True}
    group.open(api.post("/horde/evenings", json={"choices": choices, "seed": 5}).json()["id"])
    for _ in range(TAPS):
        if group.game["stage"] != "over":
            response = group.ask(**whim(group.game, dice))
            assert response.status_code in (200, 422)
            group.game = response.json() if response.is_success else group.game
    # An import checks the game's invariants after every step.
    assert api.post("/documents", json=api.get(f"/documents/{group.game['id']}/export").json()).is_success


@pytest.mark.parametrize(("name", "rules"), [("saves/evening", "v0"), ("evening-with-results", "v1")])
def test_a_stored_evening_goes_on_under_the_rules_that_it_began_with(api, group, name, rules):
    group.open(api.post("/documents", content=(STORED / f"{name}.wargym.json").read_bytes()).json()["id"])
    if rules == "v1":
        assert (group.asked[0], group.game["limits"]["turns"]) == ("Injury roll against Ann", 5)
        assert group.do("go", result=1)["own_spawns"]
        assert group["Ann"]["down"]
    group.do("mark", model="Bea", blood=2)
    file = api.get(f"/documents/{group.game['id']}/export").json()
    assert (group["Bea"]["blood"], file["body"]["muster"]["rules"]) == (2, rules)
