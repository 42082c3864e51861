"""Bands and Hordes from a seed."""

import pytest

from tests.cqb.forces.test_in_play import play_out
from wargym.envs.cqb.files.forces import load_band, load_horde
from wargym.envs.cqb.files.forces.catalogue import factions

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def bands():
    return [load_band(f"generated-{seed}") for seed in range(1000, 1030)]


@pytest.mark.slow
def test_thirty_seeds_give_legal_armed_bands_of_every_faction_and_style(bands):
    assert {band.faction for band in bands} == {faction.name for faction in factions()}
    assert all(270 <= sum(band.costs) <= 350 and all(band.weapon_names) for band in bands)
    assert sum((band.profiles.armour < 0).all() for band in bands) >= 6
    assert sum(len(band.names) >= 10 for band in bands) >= 5
    assert any((band.profiles.movement[1:] >= 8).all() for band in bands)


def test_a_seed_gives_the_band_that_it_always_gave():
    """Configs and saved games name a band by its seed alone."""
    assert load_band("generated-22").names == ["Lieutenant", *["Yeoman"] * 9]
    assert [*dict.fromkeys(load_band("generated-3").names)] == [
        "Yüzbaşı Captain",
        "Lion of Jabir",
        "Sultanate Assassin",
        "Jabirean Alchemist",
    ]


@pytest.mark.slow
def test_generated_hordes_are_legal():
    hordes = [load_horde(f"generated-{seed}") for seed in range(0, 36, 5)]
    assert {(horde.standard_count, len(horde.names)) for horde in hordes} == {(20, 30)}
    assert min(min(horde.costs[20:]) for horde in hordes) >= 90


@pytest.mark.slow
def test_drawn_forces_play_to_the_end():
    draw = {"setups": 8, "bands": "generated-0-999", "band_counts": [4], "hordes": "generated-0-999"}
    assert (play_out({"draw": draw}).max(axis=1) > 0).all()
