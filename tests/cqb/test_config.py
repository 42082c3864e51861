"""Maps and forces drawn at random, and the advice that networks read."""

import numpy as np
import pytest

import wargym
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import force_name, model_name
from wargym.envs.cqb.rules.measure import way_out


def setups_of(config):
    return wargym.make_batch("cqb", config=config).setups


def test_a_range_of_generated_maps():
    assert GAME.load_config({"map": ["castle", "generated-8-10"]}).map == (
        "castle",
        "generated-8",
        "generated-9",
        "generated-10",
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"map": "generated-5-3"}, "must count upward"),
        ({"map": "generated-0-999999"}, "128 maps at most"),
        ({"draw": {"band_counts": [5]}}, "band_counts"),
        ({"mode": "opposed", "draw": {"band_counts": [1, 2]}}, "rivals each need a band"),
    ],
)
def test_a_draw_that_cannot_be_played_is_refused(config, cause):
    with pytest.raises(InputError, match=cause):
        GAME.load_config(config)


def test_forces_are_drawn_from_those_listed_and_each_band_brings_three_entrances():
    draw = {"setups": 12, "bands": ["heretics", "grail"], "band_counts": [1, 3], "hordes": ["heretics"]}
    setups = setups_of({"draw": draw})
    counts = np.count_nonzero(setups.end[:, 1:], axis=1)
    assert set(counts) == {1, 3}
    assert (setups.entrance_count == 3 * counts).all()
    assert {force_name(setup, 1).split()[0] for setup in setups} == {"Heretic", "Grail"}
    assert all(model_name(setup, setup.first_elite).startswith("Anointed") for setup in setups)


def test_the_way_out_is_by_the_nearest_entrance():
    setup = setups_of(None)[0]  # the castle has entrances at (18, 0) and (18, 36)
    assert [way_out(setup, 18.0, y) for y in (3.0, 32.0)] == pytest.approx([3, 4], abs=0.05)


def test_shaping_terms_count_for_the_bands_and_against_the_horde():
    batch, bot = wargym.make_batch("cqb", 16, autoreset=False), wargym.load_agent("cqb", "scripted")
    while batch.playing().any():
        batch.step(bot.act(batch))
    for term in GAME.terms.values():
        values = term(batch.state)
        assert values.any()
        assert values[:, 1] == pytest.approx(values[:, 2])
        assert values[:, 0] == pytest.approx(-values[:, 1])
    won = batch.outcome[:, 1] == 1
    assert ((GAME.terms["relics_out"](batch.state)[:, 1] >= 3) == won).all()
    assert (GAME.terms["prospects"](batch.state)[won, 1] >= 3).all()


@pytest.mark.slow
def test_scripted_bands_beat_the_book_between_40_and_80_times_in_100():
    result = wargym.evaluate("cqb", "scripted", "rulebook", games=1000, side="warband")
    low, high = result.interval
    assert 0.4 < low < high < 0.8
