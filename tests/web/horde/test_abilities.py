"""Abilities at a real table: the bands' special actions, and what triggers on either side."""

import pytest

from tests.web.horde.group import BAND, RADIUS, RIFLEMEN, SOLDIER
from tests.web.horde.players import result_of
from tests.web.horde.test_evening import SLOW_RIFLEMEN
from tests.web.horde.test_forgiving import labels

pytestmark = pytest.mark.slow


def band_with(*keywords, **more):
    ann = {**SOLDIER, "name": "Ann", "keywords": keywords, **more}
    return {**BAND, "models": [ann, {**SOLDIER, "count": 2, "labels": ["Bea", "Cy"]}]}


def horde_with(*keywords, like=RIFLEMEN, **more):
    return {**like, "standard": {**like["standard"], "keywords": keywords, **more}}


def specials(group):
    return group.api.get(f"{group.path}/specials", params={"model": 0}).raise_for_status().json()


def use(group, **details):
    return group.do("use", model="Ann", option=specials(group)[0]["option"], **details)


def test_a_special_action_is_listed_with_its_odds_and_reported_once(group):
    group.begin(band=band_with("Goetic Gaze")).face(5)
    group.do("stand", model="Ghoul 2", to=(35, 1))
    assert group.do("activate", model="Ann")["activation"]["specials"] == {"0": 1}
    ((near, far),) = (special["targets"] for special in specials(group))
    assert (near["title"], near["odds"]) == ("Uses Goetic Gaze on Ghoul 1", "7+ on 2D6 · 58% to succeed")
    assert (near["doubt"], far["doubt"]) == ("", "On the map, the target is too far away.")
    option, has_critical = (specials(group)[0][key] for key in ("option", "has_critical"))
    assert has_critical and group.ask("use", model="Ann", option=option, target="Bea").status_code == 422
    use(group, target="Ghoul 2", critical=True)  # the table is always right
    assert group.told[-2:] == ["Ann uses Goetic Gaze on Ghoul 2", "Ghoul 2 now has 2 blood"]
    assert group.ask("use", model="Ann", option=option, target="Ghoul 1").status_code == 422


def test_hold_your_fire_ends_the_activation_and_names_who_is_stolen_for(group):
    group.begin(band=band_with("Hold Your Fire!")).face(3)
    group.do("stand", model="Ghoul 2", to=(11, 8))
    group.do("activate", model="Ann")
    use(group, target="Ghoul 2")
    assert group.roll(4)["order"]["title"] == "Ghoul 2 charges Ann"


def test_a_jump_goes_toward_the_tapped_spot(group):
    group.begin(band=band_with("Goetic Portal")).do("stand", model="Ann", to=(11, 34))
    group.do("activate", model="Ann")
    assert specials(group)[0]["aimed"]
    use(group, to=(1, 34))
    group.roll(1)  # for the token at crate D
    assert (group["Ann"]["x"], group["Ann"]["y"]) == pytest.approx((11 - 6, 34), abs=0.01)


def test_the_players_are_told_to_lift_a_swallowed_model_and_where_it_comes_out(group):
    group.begin(band=band_with("Devour the Guilty")).face(0.5)
    group.do("activate", model="Ann")
    use(group, target="Ghoul 1")
    assert group.told[-1] == "Take Ghoul 1 off the table: it has been swallowed"
    group.do("injure", model="Ann", injury="OUT_OF_ACTION")
    group.roll(1)  # for the steal
    assert any(line.startswith("Ghoul 1 comes out of Ann, and is Down: lay it ") for line in group.told)


def test_an_abilitys_d3_has_three_results_and_pushes_away_from_the_attacker(group):
    group.begin(band=band_with("Choking Gas", kit=["Pistol"])).face(3)
    pistol = group.do("activate", model="Ann")["activation"]["weapons"][0]["slot"]
    roll = group.do("injure", model="Ghoul 1", injury="MINOR", weapon=(0, pistol))["roll"]
    assert roll["purpose"] == "Ann: Choking Gas"
    assert labels(roll) == [("D3 = 1", "1–2"), ("D3 = 2", "3–4"), ("D3 = 3", "5–6")]
    group.do("go", result=1)
    assert (group["Ghoul 1"]["x"], group["Ghoul 1"]["y"]) == pytest.approx((11, 15 - 2 * RADIUS), abs=0.01)


def test_a_critical_that_comes_sooner_has_its_own_totals(group):
    group.begin(horde=horde_with("Eagle Eyed", like=SLOW_RIFLEMEN)).face(7.5)
    assert labels(group.steal()["roll"]) == [("A miss", "2–6"), ("A hit", "7–10"), ("Critical", "11–12")]
    assert group.do("go", result=1)["roll"]["handful"] == "2D6"


def test_a_reroll_tells_a_miss_from_a_one(group):
    group.begin(horde=horde_with("Eye of God", like=SLOW_RIFLEMEN)).face(7.5)
    group.steal()
    roll = group.do("go", result=0)["roll"]
    assert labels(roll) == [("Any die shows 1", ""), ("A miss", "4–6"), ("A hit", "7–11"), ("Critical", "12")]
    for faces, falls in (((1, 6), True), ((2, 3), False)):
        group.do("go", result=result_of(roll, faces))
        assert group["Ghoul 1"]["down"] == falls
        group.undo()


def test_a_charge_that_an_ability_forces_is_ordered_before_any_blow(group):
    group.begin(horde=horde_with("Hateful")).face(10)
    order = group.steal()["order"]
    assert (order["title"], order["dice"]) == ("Ghoul 1 charges Ann", "9 inches · needs 3+ (67%)")
    assert order["why"] == "Hateful makes it charge."
    assert group.roll(3)["order"]["kind"] == "FIGHT"


def test_the_players_make_their_own_forced_charge(group):
    group.begin(band=band_with("Hateful")).face(5)
    assert group.do("activate", model="Ann")["stage"] == "act"
    assert group.told == ["Ann uses Hateful"] and group["Ann"]["y"] == 20


def test_a_reported_miss_is_answered(group):
    group.begin(horde=horde_with("Time Slip"), level="normal").face(3)
    assert group.do("activate", model="Ann")["activation"]["misses_matter"]
    group.do("injure", model="Ghoul 1", injury="MISS", weapon=(0, 0))
    assert group.told[:2] == ["The attack misses Ghoul 1", "Ghoul 1 uses Time Slip"]


def test_a_free_move_is_asked_for_and_what_it_sets_off_waits_for_the_answer(group):
    group.begin(band=band_with("Time Slip", "Hide"), horde=SLOW_RIFLEMEN).face(7.5)
    group.steal()
    asked = group.do("go", result=0)["question"]
    assert asked["text"] == "Ann may move 6 inches: drag it if it does."
    assert group.do("drag", model="Ann", to=(6, 22))["question"] == asked
    assert group.do("answer", action=0)["question"] is None and group["Ann"]["x"] == 6


@pytest.mark.parametrize(("keywords", "spent"), [((), 3), (("Morphean Mind",), 1)])
def test_the_horde_spends_only_the_markers_that_the_rules_let_it(group, keywords, spent):
    group.begin(band=band_with(*keywords)).do("mark", model="Ann", blood=3)
    assert group.do("activate", model="Ann")["activation"]["markers"] == {"0": spent}
    assert group.do("spend", model="Ann")["models"][0]["blood"] == 3 - spent


@pytest.mark.parametrize(("gap", "kind", "warns"), [(0.5, "FIGHT", False), (7.5, "SHOOT", True)])
def test_only_a_shot_into_a_melee_is_said_to_risk_a_friend(group, gap, kind, warns):
    group.begin(horde=SLOW_RIFLEMEN).face(gap)
    group.do("stand", model="Ogre 1", to=(12.2, 20))
    group.do("mark", model="Ogre 1", activated=True)
    order = group.steal()["order"]
    assert (order["kind"], "friend" in order["dice"]) == (kind, warns)


@pytest.mark.parametrize(
    ("gap", "weapon", "victim"), [(0.5, 0, "Ogre"), (1.5, 0, "Ghoul 1"), (0.5, 1, "Ghoul 1")]
)
def test_a_bodyguard_within_an_inch_takes_a_reported_hit_that_is_no_blast(group, gap, weapon, victim):
    ogre = {**SOLDIER, "name": "Ogre", "keywords": ["Bodyguard"], "armour": -3}
    band = band_with(kit=["Pistol", "Grenade Launcher"])
    group.begin(band=band, horde={**RIFLEMEN, "elites": [ogre]}, level="normal").face(5)
    group.do("stand", model="Ogre", to=(11 + 2 * RADIUS + gap, group["Ghoul 1"]["y"]))
    weapons = group.do("activate", model="Ann")["activation"]["weapons"]
    needs = weapons[weapon]["needs"][str(group["Ghoul 1"]["number"])]
    assert (needs["victim"], needs["OUT_OF_ACTION"]) == (group[victim]["number"], 9 - group[victim]["armour"])
