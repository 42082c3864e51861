"""Exports that are easy to misread."""

import json
from pathlib import Path

import pytest

from tests.cqb.forces.files import (
    ability,
    as_xml,
    battlekit,
    fighter,
    imported,
    record,
    recruit,
    roster,
    selection,
    stats,
    told,
    weapon,
)
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.force import parse_force, read_force
from wargym.envs.cqb.rules.profile import Ability, Keyword


def stored(name):
    return read_force(Path(__file__).parent / "rosters" / f"{name}.json", "band")


def line_of(force):
    played = force.profiles[0]
    return played.movement, played.ranged, played.melee, round(played.radius * 50.8)


def test_companions_ids_and_older_names_are_known():
    lord, praetor = stored("companion-lord"), stored("companion-court")
    assert (line_of(lord), lord.weapon_names, lord.warnings) == (
        (6, 1, 4, 50),
        [["Crushing Blows", "Great Hammer/Maul"]],
        [],
    )
    assert (line_of(praetor), praetor.profiles[0].has[Ability.FLYING], praetor.warnings) == (
        (8, 3, 3, 50),
        True,
        [],
    )


@pytest.mark.parametrize(("faction", "blessing"), [("fc_court", False), ("fc_hereticlegion", True)])
def test_a_name_that_two_factions_use_is_the_bands_own(tmp_path, faction, blessing):
    force = imported(tmp_path, record(recruit("md_wretched", 20), faction=faction))
    assert force.profiles[0].has[Ability.DARK_BLESSING] == blessing


def test_a_variant_has_only_its_own_abilities(tmp_path):
    winged = stored("winged-thrall").profiles[0]
    assert (winged.has[Ability.FLYING], winged.has[Ability.UNDEAD_FORTITUDE]) == (True, False)
    cleric = fighter(
        "Trench Cleric", 60, stats("Trench Cleric"), ability("Onward Christian Soldiers!", "Brave.")
    )
    played = imported(tmp_path, roster(cleric)).profiles[0]
    assert list(played.has[[Ability.ELITE, Ability.FEARLESS_AURA, Ability.BLESS]]) == [True, True, False]
    renamed = imported(tmp_path, roster(fighter("Corpse Guard", 55, stats("Husk"))))
    assert not renamed.profiles[0].has[Ability.BODYGUARD]


def test_a_weapon_that_is_melee_by_its_type_is_a_weapon():
    maw = stored("melee-in-type").profiles[0]
    assert (maw.weapons[0].melee, maw.weapons[0].injury_dice, maw.injury_dice) == (True, 1, 0)


def test_a_weapon_of_no_kind_is_said_to_be_guessed(tmp_path):
    force = imported(tmp_path, roster(fighter("Yeoman", 30, kit=[weapon("Tusks", 0, "Special", "-")])))
    assert "guessed, since the export does not say: Tusks is a melee weapon" in told(force)


@pytest.mark.parametrize("kind", ["Equipment", "Ability", "Spell (Cost 1)"])
def test_the_range_of_a_rule_makes_no_gun(tmp_path, kind):
    horn = battlekit("Conch", 5, kind, rules="Calls the tide.")
    horn["profiles"][0]["characteristics"][1]["$text"] = '12"'
    force = imported(tmp_path, roster(fighter("Yeoman", 30, kit=[horn])))
    assert (force.weapon_names, "Conch" in told(force)) == ([[]], True)


@pytest.mark.parametrize("name", ["regenerate", "ignores-armour", "ammunition", "melee-in-type"])
def test_what_is_simulated_is_not_said_to_be_missing(name):
    assert "not simulated" not in told(stored(name))


def test_keywords_are_read_however_they_are_printed():
    assert stored("regenerate").profiles[0].regenerate == 1
    assert stored("ignores-armour").profiles[0].weapons[0].has[Keyword.IGNORE_ARMOUR]


def test_a_herald_and_a_hounds_own_teeth_are_legal():
    assert stored("false-illegal").warnings == [
        "not simulated for Hound: its oval base (played as a round one)"
    ]


def test_ammunition_goes_into_the_gun_once(tmp_path):
    assert stored("ammunition").profiles[0].weapons[0].dice == 2
    loaded = weapon(
        "Jezzail", 7, "2-handed", '18"', "+1 DICE", kit=[selection("Alchemical Ammuntion (Loaded)")]
    )
    kit = [
        weapon("Alaybozan", 9, "2-handed", '12"', "SHRAPNEL"),
        loaded,
        selection("Alchemical Ammunition", 3),
    ]
    force = imported(tmp_path, roster(fighter("Azeb", 25, kit=kit)))
    assert (list(force.profiles[0].weapons["dice"][:2]), force.simulated[0].left_out) == ([0, 1], ())


def test_an_unarmed_attack_has_the_keywords_of_its_text(tmp_path):
    text = (
        "A Wasp can make a Melee Attack with the CLEAVE 2 and SHRAPNEL Keywords "
        "even though it does not have a Melee Weapon."
    )
    wasp = imported(tmp_path, roster(fighter("Wasp", 9, stats("Wasp"), ability("Sting", text))))
    for force in (stored("unarmed-with-keywords"), wasp):
        sting = force.profiles[0].weapons[0]
        assert (sting.melee, sting.hands, sting.cleave, sting.has[Keyword.SHRAPNEL]) == (True, 0, 2, True)
    assert wasp.simulated[0].left_out == ()


def from_xml(*selections):
    return parse_force(as_xml(roster(*selections)), "list.ros", "band")


def test_a_model_under_a_model_is_a_model():
    hound = fighter("Hound", 55, kit=[weapon("Fangs", 0, "Special", "Melee")])
    force = from_xml(fighter("Yeoman", 30, kit=[weapon("Shotgun", 10, "2-Handed", '12"'), hound]))
    assert (force.names, force.costs, force.weapon_names[0]) == (["Yeoman", "Hound"], [40, 55], ["Shotgun"])


@pytest.mark.parametrize("wrapped", [False, True])
def test_one_gun_under_three_models_arms_one(wrapped):
    gun = weapon("Shotgun", 10, "2-Handed", '12"')
    three = fighter("Yeoman", 90, number=3, kit=[] if wrapped else [gun])
    force = from_xml(selection("Squad", type="unit", kit=[three, gun]) if wrapped else three)
    assert (force.costs, force.weapon_names) == ([40, 30, 30], [["Shotgun"], [], []])


def test_a_files_content_tells_its_kind_and_errors_use_its_name():
    assert parse_force(b'[[models]]\nunit = "Azeb"', "mine.toml", "band").name == "mine"
    assert parse_force(json.dumps(roster(fighter("Azeb", 25))).encode("utf-16"), "a.toml", "band").names == [
        "Azeb"
    ]
    with pytest.raises(InputError, match=r"^upload: models\[1\]"):
        parse_force(b'[[models]]\nunit = "Azb"', "upload", "band")
