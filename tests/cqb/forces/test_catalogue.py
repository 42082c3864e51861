"""The shipped units, kit, bands and Hordes, against the books' figures."""

import warnings

import pytest

from tests.cqb.forces.files import band, model
from wargym.envs.core.config import shipped_names
from wargym.envs.cqb.files.forces import load_band, load_horde
from wargym.envs.cqb.files.forces.catalogue import Catalogue, armoury, factions, mercenaries
from wargym.envs.cqb.rules.profile import Ability, Keyword

pytestmark = pytest.mark.filterwarnings("error")


def abilities(profile):
    return {ability.name for ability in Ability if profile.has[ability]}


def keywords(weapon):
    return {keyword.name for keyword in Keyword if weapon.has[keyword]}


def test_each_faction_has_a_legal_band_with_everything_simulated():
    bands = [load_band(name) for name in shipped_names("cqb/bands")]
    assert {force.faction for force in bands} == {faction.name for faction in factions()}
    assert all(340 <= sum(force.costs) <= 350 for force in bands)


@pytest.mark.parametrize("name", ["grail", "heretics", "court"])
def test_a_shipped_horde_has_twenty_alike_and_ten_elites_with_everything_simulated(name):
    horde = load_horde(name)
    assert (horde.standard_count, len(horde.names)) == (20, 30)
    assert len({profile.tobytes() for profile in horde.profiles[:20]}) == 1
    assert min(horde.costs[20:]) >= 90


def test_the_sample_forces_cost_what_the_price_lists_add_up_to():
    assert load_band("antioch").costs == [70 + 30 + 4 + 15, 45 + 15 + 12 + 5, 61, 49, 30 + 5 + 2 + 7]
    assert load_band("pilgrims").costs == [80 + 6 + 4 + 15 + 10, 50 + 5 + 10 + 5 + 7, 65, 47, 46]
    assert sum(load_horde("grail").costs) == 20 * 40 + 3 * 94 + 2 * 103 + 2 * 102 + 2 * 112 + 175


def test_a_lieutenant_reaches_the_rules_as_printed():
    lieutenant = load_band("antioch").profiles[0]
    assert (lieutenant.movement, lieutenant.ranged, lieutenant.melee, lieutenant.armour) == (6, 2, 2, -1)
    assert lieutenant.radius == pytest.approx(0.630, abs=1e-3)
    assert abilities(lieutenant) == {"ELITE", "LEADER", "TOUGH", "HOLD_YOUR_FIRE"}
    gun, sword = lieutenant.weapons[: lieutenant.weapon_count]
    assert (gun.range, gun.hands, gun.melee, keywords(gun)) == (16, 2, False, {"ASSAULT", "TWO_BURSTS"})
    assert (sword.range, sword.hands, sword.melee, keywords(sword)) == (0, 1, True, {"CRITICAL"})


def test_a_thrall_has_its_factions_keywords_and_fights_unarmed():
    thrall = load_horde("grail").profiles[0]
    assert abilities(thrall) == {"BLACK_GRAIL", "FEAR", "NEGATE_GAS", "UNDEAD_FORTITUDE"}
    hands = thrall.weapons[0]
    assert (hands.melee, hands.hands, keywords(hands)) == (True, 0, {"OVERWHELMING"})


@pytest.mark.parametrize(
    ("item", "numbers"),
    [
        ("Shotgun", {"dice": 1, "range": 12}),
        ("Machine Gun", {"automatic": 3, "range": 36}),
        ("Gas Grenades", {"blast": 3, "injury_dice": -1, "hands": 0}),
        ("Great Hammer", {"injury_modifier": 1, "injury_dice": 0}),
        ("Beelzebub's Axe", {"injury_dice": 2}),
        ("Trench Knife", {"dice": -1}),
        ("Pistol", {"range": 12, "melee": True}),
        ("Shovel", {"melee": True, "hands": 2}),
    ],
)
def test_a_weapons_numbers_reach_the_rules(tmp_path, item, numbers):
    weapon = band(tmp_path, model("Yeoman", item)).profiles[0].weapons[0]
    assert {field: weapon[field] for field in numbers} == numbers


@pytest.mark.parametrize(
    ("entry", "armour", "cost"),
    [
        (model("Yeoman", "Standard Armour", "Trench Shield"), -2, 55),
        (model("Yeoman", "Standard Armour", "Reinforced Armour"), -2, 85),
        (model("Yeoman", "Trench Shield", "Trench Shield"), -1, 50),
        (model("Mechanized Heavy Infantry"), -2, 85),
        (model("Mechanized Heavy Infantry", "Reinforced Armour"), -2, 85),
        (model("Mechanized Heavy Infantry", "Machine Armour"), -3, 95),
        (model("Combat Medic", "Trench Shield"), -2, 75),
        (model("Combat Engineer"), -2, 80),
        (model("War Wolf"), -3, 145),
    ],
)
def test_armour_and_shields_count_once(tmp_path, entry, armour, cost):
    force = band(tmp_path, entry)
    assert (force.profiles[0].armour, force.costs[0]) == (armour, cost)


def test_a_shock_trooper_ignores_heavy_on_one_melee_weapon_only(tmp_path):
    trooper = band(tmp_path, model("Shock Trooper", "Machine Gun", "Greatsword", "Maul")).profiles[0]
    assert [bool(weapon.has[Keyword.HEAVY]) for weapon in trooper.weapons[:3]] == [True, False, True]


def test_machine_armour_needs_a_40_mm_base(tmp_path):
    assert band(tmp_path, model("Lieutenant", "Machine Armour")).profiles[0].radius == pytest.approx(
        0.787, abs=1e-3
    )


@pytest.mark.slow
def test_only_these_units_and_items_have_something_that_is_not_simulated(tmp_path):
    def lacks(entry):
        return band(tmp_path, entry).simulated[0].left_out

    units = {name for name in Catalogue().units if lacks(model(name))}
    assert units == {"Hound", "Pit Locust", "Mercy Dog"}
    assert {name for name in armoury() if lacks(model("Yeoman", "Jezzail", name))} == {
        *("Punt Gun", "Viscera Cannon", "Parasite Grenades", "Tartarus Claws", "Black Grail Shield"),
        *("Call of Flesh", "Charge of Hatred", "Charm of Acedia", "Daemonium Meridianum"),
        *("Forbidden Pleasures", "Greedy Hearts", "Uncaring Gluttony", "What is Yours is Mine"),
    }


def test_the_factions_name_only_kit_and_units_that_exist():
    for faction in factions():
        assert set(faction.sells) <= set(armoury())
        assert set(faction.hires) <= set(mercenaries())
        assert {*faction.limits, *faction.reserved} <= set(faction.sells)
        assert {buyer for buyers in faction.reserved.values() for buyer in buyers} <= {
            "ELITE",
            "Bulky",
            *faction.units,
        }
        for unit in faction.units.values():
            assert {unit.deputy_of, unit.no_more_than} <= {None, *faction.units}
            assert {*unit.options, *(kit.name for kit in unit.kit if kit.type == "equipment")} <= set(
                armoury()
            )


def test_loading_warns_of_what_is_not_simulated(tmp_path):
    band(tmp_path, model("Heretic Priest"), model("Death Commando", "Tartarus Claws"))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        load_band(tmp_path / "band.toml")
    assert "not simulated for Death Commando: Harrowing Assault (Tartarus Claws)" in str(caught[0].message)
