import json
from collections import Counter

import pytest
import tomli_w

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.tournament.monstrosity import check_team, load_prices

PRICES = load_prices()
PLAIN = [{"army": army} for army in ("Bretonnia", "Daemons", "Lizardmen", "Skaven", "Chaos Dwarfs")]


@pytest.fixture
def team(tmp_path):
    def write(*armies, name="team"):
        (path := tmp_path / f"{name}.toml").write_text(tomli_w.dumps({"armies": list(armies)}), "utf-8")
        return path

    return write


def test_seventeen_armies_in_four_categories():
    assert Counter(army.category for army in PRICES.armies.values()) == {"S": 5, "A": 6, "B": 3, "C": 3}


def test_every_spelling_of_a_character_finds_its_own_price(team):
    for name, army in PRICES.armies.items():
        for character in army.characters:
            for spelling in (character.name, *character.aliases):
                bill = check_team(team({"army": name, "characters": [spelling]}), PRICES).bills[0]
                assert bill.items[1] == (character.name, character.cost)


@pytest.mark.parametrize(
    ("entry", "points"),
    [
        (
            {
                "army": "Empire",
                "choices": ["steam-tanks", "Demigryphs"],
                "characters": ["Karl Franz, l'Empereur"],
            },
            4,
        ),
        ({"army": "hauts elfes", "characters": ["Teclis", "Eltharion"]}, 2),
        ({"army": "Hommes‐Bêtes"}, -2),
        ({"army": "Warriors of Chaos", "choices": ["ward-save", "ward-save"]}, 2),
        ({"army": "Daemons", "characters": ["The Masque"], "choices": ["icon-of-despair"]}, 3),
        ({"army": "Vampire Counts", "characters": ["Kemmler", "Konrad von Carstein"]}, 2),
    ],
)
def test_an_armys_points(team, entry, points):
    assert check_team(team(entry), PRICES).points == points


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"army": "Empier"}, "did you mean 'Empire'"),
        ({"army": "Empire", "choices": ["hydras"]}, "unknown choice of Empire"),
        ({"army": "Empire", "characters": ["Teclis"]}, "of High Elves"),
        ({"army": "High Elves", "characters": ["Teklis"]}, "did you mean 'Teclis'"),
        ({"army": "High Elves", "characters": ["Teclis", "teclis"]}, "twice"),
        ({"army": "Vampire Counts", "characters": ["Mannfred"]}, "say which"),
    ],
)
def test_a_slip_is_never_free(team, entry, cause):
    with pytest.raises(InputError, match=rf"armies\[1\].*{cause}"):
        check_team(team(entry), PRICES)


def test_twelve_points_and_six_different_armies(team):
    def faults(*armies):
        return check_team(team(*armies), PRICES).faults

    assert faults(*PLAIN, {"army": "Dwarfs", "choices": ["anvil"] * 11}) == ()
    assert "13 monstrosity points" in faults(*PLAIN, {"army": "Dwarfs", "choices": ["anvil"] * 12})[0]
    assert faults(*PLAIN, {"army": "Skavens"}) == ("Skaven is taken 2 times",)
    assert faults(*PLAIN) == ("a team has 6 armies, not 5",)


def test_the_team_with_fewer_gets_the_difference(cli, team):
    ours, theirs = team(*PLAIN, {"army": "Wood Elves"}, name="a"), team(*PLAIN, {"army": "Empire"}, name="b")
    assert json.loads(cli("tournament", "check", ours, theirs, "--json")[1])["advantage"] == 3
    assert "3 to a (wargym pair --advantage -3)" in cli("tournament", "check", theirs, ours)[1]
    assert cli("tournament", "check", team(*PLAIN))[0] == 1


def test_the_list_shows_what_to_write(cli):
    assert "steam-tanks" in cli("tournament", "armies", "empire")[1]
