"""Imports from NewRecruit, BattleScribe and Trench Companion."""

import json
import tomllib
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.cqb.forces import files
from tests.cqb.forces.files import (
    ability,
    as_xml,
    battlekit,
    fighter,
    imported,
    purchase,
    record,
    recruit,
    roster,
    selection,
    stats,
    told,
    weapon,
)
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.exports.unpack import EXPORT_LIMIT
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.files.forces.report import as_toml
from wargym.envs.cqb.rules.profile import Ability, Keyword

SUIT = battlekit("Standard Armour", 15, "Armour", "-1 INJURY MODIFIER")
SHIELD = battlekit("Trench Shield", 10, "Shield", "-1 INJURY MODIFIER")
HARPOON = weapon(
    "Harpoon", 9, "2-handed", "18”", '+1 DICE, BLAST 2", BARBED', "**Reel In**: Pull it.", categories=["Boat"]
)
WARDENS = roster(
    selection("Variant", 0, ability("Low Tide", "Deploy first."), categories=["Configuration"]),
    fighter("Pile of Stuff", 0, kit=[SUIT], categories=["Configuration"]),
    fighter(
        "Warden",
        40,
        stats("Warden", '7"/Infantery', "+2 DICE", "+1", "-2", "32mm"),
        ability("Tide Call", "Something new."),
        kit=[
            HARPOON,
            SUIT,
            SHIELD,
            selection("Gills", 5, ability("Gills", "Swim."), categories=["Negate Gas"]),
        ],
        categories=["Elite", "Tough"],
        customName="Éloi & Co",
    ),
    selection(
        "Gull",
        3,
        type="unit",
        customName="Beak",
        kit=[
            fighter(
                "Gull",
                20,
                stats("Gull", '10"/Flying', "N/A", "-1 Dice", "0", "30x60mm"),
                ability(
                    "Peck", "A Gull can make a Melee Attack even though it does not have any Melee Weapons."
                ),
                ability("Feathers", "Add -1 INJURY DICE to Injury Rolls for a Gull of Salt"),
            )
        ],
    ),
)


def zipped(members, packing=ZIP_DEFLATED):
    data = BytesIO()
    with ZipFile(data, "w", packing) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(folder, name, data):
    (folder / name).write_bytes(data)
    return read_force(folder / name, "band")


def test_a_faction_that_is_not_shipped_plays_from_the_exports_profiles(tmp_path):
    force = imported(tmp_path, WARDENS)
    assert (force.names, force.costs) == (["Éloi & Co", "Beak"], [40 + 9 + 15 + 10 + 5, 3 + 20])
    warden, gull = force.profiles
    assert (warden.movement, warden.ranged, warden.melee, warden.armour, warden.shield) == (7, 2, 1, -2, True)
    assert warden.has[[Ability.ELITE, Ability.TOUGH, Ability.NEGATE_GAS]].all()
    harpoon = warden.weapons[0]
    assert (harpoon.range, harpoon.hands, harpoon.dice, harpoon.blast) == (18, 2, 1, 2)
    assert (gull.has[Ability.FLYING], gull.injury_dice, gull.weapon_count) == (True, -1, 1)
    assert (gull.weapons[0].melee, gull.weapons[0].hands) == (True, 0)


def test_every_ability_that_is_not_simulated_is_listed(tmp_path):
    assert [line for line in imported(tmp_path, WARDENS).warnings if "not simulated" in line] == [
        "not simulated for the whole force: Low Tide",
        "not simulated for Éloi & Co: Tide Call, Gills, BARBED (Harpoon), Reel In (Harpoon)",
        "not simulated for Beak: its oval base (played as a round one)",
    ]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ros", as_xml(WARDENS)),
        ("a.ros", as_xml(WARDENS).decode().replace("utf-8", "utf-16").encode("utf-16")),
        ("A.ROSZ", zipped({"a.ros": as_xml(WARDENS), "__MACOSX/._a.ros": b"\0"})),
        ("a.rosz", as_xml(WARDENS)),
        ("a.json.txt", json.dumps(WARDENS, ensure_ascii=False, indent=1).encode("utf-8-sig")),
    ],
    ids=["xml", "utf-16", "zip", "unzipped", "marked json"],
)
def test_every_form_of_a_roster_gives_the_same_band(tmp_path, name, data):
    force, from_json = read(tmp_path, name, data), imported(tmp_path, WARDENS)
    assert (force.document, force.warnings) == (from_json.document, from_json.warnings)


def test_an_export_converted_to_toml_is_the_same_band(tmp_path):
    force = imported(tmp_path, WARDENS)
    copy = read(tmp_path, "copy.toml", as_toml(force).encode())
    assert (copy.names, copy.costs, copy.warnings) == (force.names, force.costs, force.warnings)
    assert (copy.profiles == force.profiles).all()


@pytest.mark.parametrize(
    ("unit", "printed", "kit", "played", "warned"),
    [
        ("Yeoman", "-2", [SUIT, SHIELD], -2, False),
        ("Yeoman", "-1", [SUIT, SHIELD], -2, True),  # the shield was missed
        ("Yeoman", "-3", [SUIT, SHIELD], -2, True),  # the shield was counted twice
        ("Combat Medic", "-2", [SUIT, SHIELD], -2, False),  # it comes with that suit
        ("Warden", "0", [SHIELD], -1, True),
        ("Warden", "-3", [SHIELD], -3, False),  # it has armour of its own
    ],
)
def test_imported_armour_counts_once(tmp_path, unit, printed, kit, played, warned):
    force = imported(tmp_path, roster(fighter(unit, 30, stats(unit, armour=printed), kit=kit)))
    assert (force.profiles[0].armour, "its armour is given as" in told(force)) == (played, warned)


def test_a_shipped_factions_export_is_the_band_that_one_would_write(tmp_path):
    shovel = battlekit(
        "Shovel",
        5,
        "Equipment",
        rules="**Dug In**: Cover.",
        kit=[weapon("Weaponized Shovel", 0, "1-Handed", "Melee")],
    )
    kit = [
        weapon("Automatic Pistol", 20, "1-Handed", '12"/Melee', "ASSAULT, AUTOMATIC 2, PISTOL"),
        battlekit("Machine Armour", 50, "Armour", "-3 INJURY MODIFIER", "Slow.\n\n- Standfast: Stays up."),
        battlekit("Medi-Kit", 5, "Equipment", rules="Treat ACTION: Heals."),
        shovel,
    ]
    line = stats("Lieutenant", ranged="+2 Dice", melee="+2 Dice", armour="-3", base="40mm")
    lieutenant = fighter("Lieutenant", 70, line, ability("Hold your fire! ACTION", "Pick one."), kit=kit)
    force = imported(tmp_path, roster(lieutenant, faction="New Antioch"))
    written = files.band(
        tmp_path, files.model("Lieutenant", "Automatic Pistol", "Machine Armour", "Medi-kit", "Shovel")
    )
    assert (force.costs, force.warnings) == ([150], [])
    assert (force.profiles == written.profiles).all()


def test_a_weapon_that_shoots_and_fights_is_not_made_a_pistol(tmp_path):
    gaff = weapon("Gaff Gun", 9, "2-Handed", 'Melee/24"')
    played = (
        imported(tmp_path, roster(fighter("Warden", 9, stats("Warden"), kit=[gaff]))).profiles[0].weapons[0]
    )
    assert (played.range, played.melee, played.has[Keyword.PISTOL]) == (24, True, False)


def test_a_selections_number_and_cost_cover_all_its_copies(tmp_path):
    clubs = weapon("Trench Club", 18, "1-Handed", "Melee", number=6)
    force = imported(tmp_path, roster(fighter("Yeoman", 90, stats("Yeoman"), number=3, kit=[clubs])))
    assert (force.costs, force.weapon_names) == ([36] * 3, [["Trench Club"] * 2] * 3)


def test_two_models_that_chose_one_fireteam_pair_up(tmp_path):
    def member(team):
        return fighter("Yeoman", 30, kit=[selection(f"Fireteam: {team}")])

    force = imported(tmp_path, roster(member("A"), member("B"), member("A")))
    assert list(force.profiles.fireteam) == [1, 0, 1]
    assert [model.left_out for model in force.simulated] == [(), ("Fireteam: B",), ()]


def test_a_roster_without_profiles_names_what_is_missing(tmp_path):
    force = imported(
        tmp_path, roster(fighter("Warden", 40, kit=[selection("Harpoon", 9), selection("Shotgun", 10)]))
    )
    assert (force.costs, force.weapon_names) == ([59], [["Shotgun"]])
    assert "stand-in values: Warden" in told(force)
    assert "missing kit, which does nothing: Harpoon" in told(force)


def test_a_total_that_differs_from_the_exports_is_reported(tmp_path):
    force = imported(tmp_path, roster(fighter("Yeoman", 30), costs=[{"name": "Ducats", "value": 45}]))
    assert "the export totals 45 ducats; the models that play, and their kit, 30" in force.warnings


def test_costs_in_another_currency_are_reported(tmp_path):
    force = imported(tmp_path, roster(fighter("Yeoman", 0, costs=[{"name": "pts", "value": 45}])))
    assert "costs in 'pts' are not counted" in told(force)


def test_hard_spaces_and_loose_accents_read_as_plain_ones(tmp_path):
    text = json.dumps(WARDENS, ensure_ascii=False).replace("Melee Attack", "Melee\u00a0Attack")
    force = read(tmp_path, "a.json", text.replace("É", "E\u0301").encode())
    assert (force.names[0], force.weapon_names[1]) == ("Éloi & Co", ["Peck"])


def test_the_commonest_model_of_an_export_is_a_hordes_standard_one(tmp_path):
    thralls = [fighter("Grail Thrall", 25, customName=f"No. {number}") for number in range(20)]
    force = imported(
        tmp_path, roster(fighter("Lord of Tumours", 130), *thralls, faction="Black Grail"), "horde"
    )
    assert (force.standard_count, force.names[-2:]) == (20, ["Grail Thrall", "Lord of Tumours"])


def test_a_companion_record_takes_its_profiles_from_the_catalogue(tmp_path):
    skirmisher = {"purchase": purchase(5), "upgrade": {"object_id": "up_skirmisher"}}
    pair = {"object_id": "ft_1", "selections": [{"selection_ID": "Odo"}, {"selection_ID": "Bo"}]}
    tree = record(
        recruit(
            "md_lieutenant_alba",
            70,
            ("Knife", "eq_knifedagger", 1),
            name="Odo",
            list_skills=[{"object_id": "sk_dodge"}],
        ),
        recruit("md_mechanisedheavyinfantry", 85, ("Reinforced Armour", "eq_reinforcedarmour", 0), name="Bo"),
        recruit("md_yeoman", 30, ("Sword / Axe", "eq_swordaxe", 4), list_upgrades=[skirmisher]),
        recruit("md_yeoman", 30, name="Gone", active="dead"),
        faction="fc_newantioch_fv_alba",
        fireteams=[pair],
    )
    force = imported(tmp_path, tree)
    assert (force.faction, force.names, force.costs) == ("New Antioch", ["Odo", "Bo", "Yeoman"], [71, 85, 39])
    assert (list(force.profiles.armour), list(force.profiles.fireteam)) == ([0, -2, 0], [1, 1, 0])
    assert force.profiles[2].has[Ability.SKIRMISHER]
    assert force.warnings == [
        "Gone is left out: marked as dead",
        "not simulated for Odo: dodge, the alba variant",
    ]
    assert imported(tmp_path, json.loads(tree["warband_data"])).document == force.document


def test_missing_profiles_are_named_and_can_be_given_as_the_warning_says(tmp_path):
    warden = recruit(
        "md_warden", 4, ("Harpoon", "eq_harpoon", 9), ("Standard Armour", "eq_a", 15), glory=True
    )
    force = imported(tmp_path, record(warden, faction="fc_saltwardens"))
    assert (force.costs, force.profiles[0].movement, force.profiles[0].armour) == ([24], 6, -1)
    for words in ("values: warden", "nothing: Harpoon", "--out band.toml", "4 Glory Points"):
        assert words in told(force)

    tables = tomllib.loads(as_toml(force))
    tables["units"]["warden"] = {"movement": 7, "ranged": 1, "melee": 0, "base": 32}
    tables["kit"]["Harpoon"] = {"type": "ranged", "hands": 2, "range": 18}
    filled = read(tmp_path, "filled.toml", tomli_w.dumps(tables).encode())
    assert (filled.profiles[0].movement, filled.weapon_names, filled.costs) == (7, [["Harpoon"]], [24])
    assert "missing" not in told(filled)


DOWNLOAD = {
    "warband-name": "Crypt patrol",
    "models": [
        {
            "model-name": "Lieutenant",
            "model-id": "md_lieutenant",
            "name": "Odo",
            "stat-move": '6"/Infantry',
            "stat-ranged": "+3",
            "stat-melee": "+2",
            "stat-armour": "-1",
            "cost": {"ducats": 87, "glory": 0},
            "equipment": [
                {"equipment-name": "Trench Shield"},
                {"equipment-name": "Pike", "equipment-id": "eq_polearm"},
            ],
            "advancements": [{"advancement-name": "Sprinter"}],
            "keywords": [{"keyword-name": "NEGATE FEAR"}],
        }
    ],
}


def test_the_json_that_companion_exports_brings_its_stat_lines(tmp_path):
    force = imported(tmp_path, DOWNLOAD)
    odo = force.profiles[0]
    assert (odo.ranged, odo.armour, odo.has[Ability.NEGATE_FEAR], force.costs) == (3, -1, True, [87])
    assert (force.weapon_names, force.warnings) == ([["Polearm"]], ["not simulated for Odo: Sprinter"])


LAUGHS = b'<!DOCTYPE roster [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><roster name="&b;"/>'
BAD_FILES = {
    "DOCTYPE or entities": lambda: LAUGHS,
    "no roster has them": lambda: zipped({"a.ros": LAUGHS}),
    "larger than the limit": lambda: b" " * (EXPORT_LIMIT + 1),
    "unpacked, it is larger": lambda: zipped({"a.ros": b" " * (EXPORT_LIMIT + 1)}),
    "not packed in the usual way": lambda: zipped({"a.ros": b"<roster/>"}, ZIP_BZIP2),
    "one roster, not 2": lambda: zipped({"a.ros": b"", "b.ros": b""}),
    "damaged": lambda: zipped({"a.ros": as_xml(WARDENS)})[:-30],
    "not valid XML: .*line 2": lambda: as_xml(WARDENS)[:-30],
    "nested more than": lambda: b"<a>" * 5000 + b"</a>" * 5000,
    "nested too deeply": lambda: b"[" * 200_000,
    "not valid JSON: .*line 1": lambda: b"{,}",
    "is empty": lambda: b"",
    "must end in .toml": lambda: b"name = 1",
    "not an export": lambda: b'{"hello": 1}',
    "warband_data: not valid JSON": lambda: b'{"warband_data": "{"}',
    "has no models": lambda: json.dumps(roster()).encode(),
    "not Trench Crusade": lambda: json.dumps(roster(gameSystemName="Boats")).encode(),
    "cannot read the Movement 'fast'": lambda: json.dumps(
        roster(fighter("A", 1, stats("A", "fast")))
    ).encode(),
    "more models than any force": lambda: json.dumps(roster(*[fighter("Yeoman", 1)] * 57)).encode(),
    "the limit is 2000": lambda: json.dumps(
        roster(*[selection("a", kit=[selection("b")] * 50)] * 50)
    ).encode(),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_export_is_refused_with_the_cause(tmp_path, cause):
    with pytest.raises(InputError, match=f"bad.rosz: .*{cause}"):
        read(tmp_path, "bad.rosz", BAD_FILES[cause]())


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


COMPANION = json.loads(
    record(recruit("md_yeoman", 30, ("Harpoon", "eq_harpoon", 9), name="Odo"))["warband_data"]
)
ODD_VALUES = [
    None,
    "",
    " ",
    "\x1b",
    "\ud800",
    "9" * 30,
    "-",
    "x" * 300,
    0,
    -1,
    2,
    0.5,
    1e300,
    True,
    [],
    {},
    [{}],
]


@pytest.mark.slow
@settings(derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([WARDENS, COMPANION, DOWNLOAD]), st.integers(0, 999), st.sampled_from(ODD_VALUES))
def test_an_export_with_any_odd_value_loads_and_converts_or_is_refused(tmp_path, tree, place, value):
    tree = json.loads(json.dumps(tree))
    owner, key = (found := list(places(tree)))[place % len(found)]
    owner[key] = value
    try:
        force = imported(tmp_path, tree)
    except InputError as error:
        assert "export.json" in str(error)
    else:
        assert read(tmp_path, "copy.toml", as_toml(force).encode()).costs == force.costs
        assert all(line.isprintable() for line in force.names + force.warnings)
