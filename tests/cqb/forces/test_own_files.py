"""Bands and Hordes that players write."""

import re

import pytest

from tests.cqb.forces.files import band, model, told
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS, Ability, Keyword

LIEUTENANT, PROPHET, PRIEST = model("Lieutenant"), model("War Prophet"), model("Heretic Priest")
KNIGHT = model("Plague Knight", "Standard Armour")


@pytest.mark.parametrize(
    ("models", "warning"),
    [
        ([LIEUTENANT, model("Yeoman", count=9), model("Yeoman", cost=11)], "351 ducats, 1 over"),
        ([model("Yeoman")], "must have a Lieutenant"),
        ([LIEUTENANT, model("Sniper Priest", count=3)], "3 × Sniper Priest; the limit is 2"),
        ([LIEUTENANT, model("Yeoman", "SMG", count=3)], "3 × Submachine Gun; the limit is 2"),
        ([LIEUTENANT, model("Yeoman", "Musket")], "New Antioch does not sell Musket"),
        ([LIEUTENANT, model("Yeoman", "Automatic Pistol")], "only for ELITE"),
        ([LIEUTENANT, model("Chorister")], "Chorister is not among the shipped units of New Antioch"),
        ([LIEUTENANT, model("Yeoman", keywords=["ELITE"], count=6)], "7 models are ELITE"),
        ([model("Lieutenant", "Shotgun", "Pistol")], "ranged weapons take 3 hands"),
        ([model("Lieutenant", "Greatsword", "Sword")], "melee weapons take 3 hands"),
        ([model("Lieutenant", "Bolt-Action Rifle", "Trench Shield")], "weapons and shield take 3 hands"),
        ([model("Lieutenant", "Pistol", "Bayonet")], "a Bayonet needs a gun"),
        ([model("Lieutenant", "Frag Grenades", "Incendiary Grenades")], "one item of type grenade"),
        ([model("Lieutenant", "Gas Mask", "Gas Mask")], "Gas Mask more than once"),
        ([model("Lieutenant", "Machine Gun", "Maul")], "only one HEAVY"),
        ([model("Lieutenant", "Machine Armour", "Trench Shield")], "does not go with a Trench Shield"),
        ([PROPHET, model("Stigmatic Nun", "Shotgun")], "may not buy Shotgun"),
        ([PRIEST, model("Wretched")], "must have kit of type"),
        ([PRIEST, model("Wretched", "Flamethrower")], "costs more than the 10 ducats"),
        ([PRIEST, model("Heretic Legionnaire")], "more of Heretic Legionnaire than of Heretic Trooper"),
        ([model("Grail Thrall")], "must have a Plague Knight or a Lord of Tumours"),
        ([model("Yoke Fiend")], "must have a Praetor or Sorcerer"),
        ([model("Praetor", "Blind Rage", "Black Heart")], "one sin, not Wrath and Greed"),
        ([model("Praetor"), model("Yoke Fiend", "Blind Rage")], "may have 0 Goetic powers, not 1"),
        ([model("Yuzbasi", "Flame Cannon")], "only for Brazen Bull"),
        ([model("Yuzbasi", "Jezzail", "Musical Instrument")], "ranged weapons take 3 hands"),
        ([LIEUTENANT, model("Observer")], "also costs 3 Glory Points"),
        ([model("Plague Knight")], "must have kit of type armour"),
        ([model("Plague Knight", "Standard Armour", "Polearm", "Sword")], "take 3 hands"),
    ],
)
def test_an_illegal_band_plays_with_one_warning(tmp_path, models, warning):
    (only,) = band(tmp_path, *models).warnings
    assert warning in only


@pytest.mark.parametrize(
    "models",
    [
        [LIEUTENANT, model("Yeoman", count=9), model("Yeoman", cost=10)],
        [model("Lieutenant", "Shotgun", "Bayonet", "Trench Shield")],
        [model("Lieutenant", "Pistol", "Pistol", "Sword", "Club")],
        [model("Plague Knight", "Standard Armour", "Greatsword", "Sword")],
        [KNIGHT, KNIGHT, KNIGHT],
        [model("Lieutenant", "Machine Armour"), model("Mechanized Heavy Infantry", "Machine Armour")],
        [PROPHET, model("Castigator", "Zealot Strength"), model("Pilgrim", "Zealot Strength")],
    ],
)
def test_a_legal_band_has_no_warning(tmp_path, models):
    assert band(tmp_path, *models).warnings == []


def test_a_model_that_cannot_shoot_is_told_so_and_gets_no_gun(tmp_path):
    force = band(tmp_path, KNIGHT, model("Grail Thrall", "Musket"))
    assert force.weapon_names[1] == ["Overwhelming Horde"]
    assert "cannot use Musket" in told(force)


def test_names_are_read_however_they_are_spelt(tmp_path):
    typed = band(
        tmp_path, model(" lieutenant", "sword / axe", "STANDARD ARMOR", "frag grenade"), faction="antioch"
    )
    assert (typed.costs, typed.warnings) == ([70 + 4 + 15 + 7], [])


def test_a_faction_of_ones_own_plays_from_its_tables(tmp_path):
    warden = {"movement": 5, "ranged": "+1 Dice", "melee": "-", "armour": -1, "base": "40mm", "cost": 45}
    harpoon = {"type": "ranged", "hands": 2, "range": 9, "keywords": ["CLEAVE 2", "Barbed"], "cost": 8}
    tower = {"name": "Pavise", "type": "shield", "keywords": ["−1 INJURY MODIFIER", "IMPERVIOUS"], "cost": 2}
    force = band(
        tmp_path,
        model("Warden", "Harpoon", tower, keywords=["REGENERATE 2", "Tide Call", "negate gas"]),
        faction="Salt Wardens",
        units={"Warden": warden},
        kit={"Harpoon": harpoon},
    )
    played = force.profiles[0]
    assert (played.movement, played.ranged, played.armour, played.impervious) == (5, 1, -2, -1)
    assert (played.regenerate, played.has[Ability.NEGATE_GAS], force.costs) == (2, True, [55])
    assert "not simulated for Warden: Tide Call, Barbed (Harpoon)" in force.warnings


def test_a_table_for_a_shipped_item_changes_only_the_keys_that_it_gives(tmp_path):
    force = band(tmp_path, model("Lieutenant", "Shotgun"), kit={"shotgun": {"cost": 1}})
    assert force.costs == [71]
    assert force.profiles[0].weapons[0].has[Keyword.SHOTGUN]


def test_a_seventh_weapon_is_reported(tmp_path):
    force = band(tmp_path, model("Lieutenant", *["Club"] * 6, "Sword"))
    assert "Sword/Axe (a model has 6 weapons at most)" in told(force)


def test_a_fireteam_is_simulated_only_with_a_partner(tmp_path):
    force = band(tmp_path, model("Lieutenant", keywords=["FIRETEAM"]), model("Yeoman", count=2, fireteam=1))
    assert list(force.profiles.fireteam) == [0, 1, 1]
    assert force.warnings == ["not simulated for Lieutenant: FIRETEAM"]


def test_a_name_cannot_hold_terminal_codes(tmp_path):
    assert band(tmp_path, model("Lieutenant", name="Odo\x1b[2J\nthe Bold")).names == ["Odo [2J the Bold"]


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        (model("Leutenant"), "models[1] (Leutenant): unknown unit 'Leutenant'; did you mean 'Lieutenant'?"),
        (model("Warden", movement=6), "give the model its ranged, melee, base"),
        (model("Yeoman", "Shotgn"), "unknown kit 'Shotgn'; did you mean 'Shotgun'?"),
        (model("Yeoman", {"name": "Bow", "type": "ranged"}), "'Bow' is thrown or shot, so it needs a range"),
        (model("Yeoman", {"name": "Pistol", "keywords": ["AUTOMATIC 300"]}), "from 1 to 6, not 300"),
        (model("Yeoman", {"name": "Shield", "keywords": ["-200 INJURY MODIFIER"]}), "from -6 to 0, not -200"),
        (model("Yeoman", {"name": "Bow", "type": "equipment", "range": 9}), "its type must be ranged"),
        (model("Yeoman", ranged="lots"), "models[1].ranged: expected DICE"),
        (model("Yeoman", base=5), "models[1].base: expected 20 to 100 millimetres"),
        (model("Yeoman", fireteam=1), "fireteam 1 must have two models, not 1"),
        (model("Yeoman", count=MAX_BAND_MODELS + 1), f"more than the limit of {MAX_BAND_MODELS}"),
        (model("Yeoman", kits=[]), "unknown key 'kits'; did you mean 'kit'?"),
    ],
)
def test_a_bad_band_is_refused_with_the_place_and_the_cause(tmp_path, entry, error):
    with pytest.raises(InputError, match=f"band.toml: .*{re.escape(error)}"):
        band(tmp_path, entry)


def test_a_horde_is_warned_of_an_elite_under_90_ducats_but_not_of_a_bands_limits(tmp_path):
    path = tmp_path / "horde.toml"
    path.write_text("""
        elites = [
            { unit = "Corpse Guard", count = 5, kit = ["Corruption Belcher", "Sword"], name = "Cheap" },
            { unit = "Corpse Guard", count = 5, kit = ["Corruption Belcher", "Combat Helmet"] },
        ]
        standard = { unit = "Grail Thrall", count = 20 }
    """)
    assert read_force(path, "horde").warnings == ["Cheap: an elite must cost 90 ducats or more, not 89"]


def test_a_horde_given_as_a_band_is_told_what_it_is(tmp_path):
    path = tmp_path / "horde.toml"
    path.write_text('standard = { unit = "Grail Thrall", count = 20 }')
    with pytest.raises(InputError, match="this file is a horde, not a band"):
        read_force(path, "band")
