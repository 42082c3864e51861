"""Estimates, hits, cover, armour, wounds and kills, assaults and powers."""

import numpy as np
import pytest
from pytest import approx

from tests.squad.positions import (
    BY_EYE,
    assault,
    attack,
    end_turn,
    go_to,
    gun,
    line,
    model,
    move,
    of,
    shoot,
    spot,
    strip,
)
from wargym.envs.core.batch import Batch
from wargym.envs.squad.codes import Act, Aim, Phase, Refusal

SPARE = model(34, 34)  # so that a kill does not end the battle


@pytest.fixture
def duel(battle):
    """Model 0 is 10 inches from model 1."""

    def make(ours=None, theirs=None, terrain=(), y=19, **config):
        shooter = model(10, 8, **{"initiative": 12, **(ours or {})})
        return battle([shooter], [model(10, y, **(theirs or {})), SPARE], terrain, **config)

    return make


@pytest.mark.parametrize(("estimate", "is_good"), [(7.9, False), (8, True), (12, True), (12.1, False)])
def test_the_range_must_be_estimated_to_within_2_inches(duel, estimate, is_good):
    table = duel({"weapon": BY_EYE})
    assert shoot(table, [1] * is_good, estimate=estimate) == ["MISSED" if is_good else "MISJUDGED"]
    assert of(table).ap == 5


def test_a_rangefinder_needs_no_estimate(duel):
    assert shoot(duel(), [1], estimate=50) == ["MISSED"]


def test_a_bot_errs_by_a_tenth_of_the_distance_and_the_menu_knows_the_odds(duel):
    table = go_to(duel({"weapon": BY_EYE}, y=29), Phase.SHOOT)
    chance = 0.6827 / 2 / 3  # 2 inches in 20 is one standard deviation; then 4+ to hit and 5+ to kill
    batch = Batch(table.game, 4000, 0, table.config, autoreset=False)
    states = np.repeat(np.asarray(table.copy_states()), len(batch))
    states["dice"]["stream"] = batch.state["dice"]["stream"]
    batch.restore(states)
    assert batch.menu[0].features[1].kills == approx(chance, abs=1e-3)
    batch.step(np.ones(len(batch), int))
    assert (batch.state.models.wounds[:, 1] == 0).mean() == approx(chance, abs=0.015)


@pytest.mark.parametrize(("skill", "needed"), [(1, 6), (2, 5), (3, 4), (4, 3), (5, 2), (9, 2)])
def test_the_ladder_to_hit(duel, skill, needed):
    table = duel({"shoot": skill})
    assert shoot(table, [needed - 1]) == ["MISSED"]
    assert shoot(table, [needed, 1]) == ["UNHARMED"]


def test_a_shot_costs_the_weapons_points_and_rolls_its_dice_until_the_target_falls(duel):
    table = duel({"weapon": gun(dice=3, ap=2)})
    assert shoot(table, [1, 4, 5]) == ["MISSED", "KILLED"]
    assert (of(table).ap, table.position.bodies.on_table[1]) == (4, False)
    assert table.refusal(attack(Act.SHOOT, 0, 1)) == Refusal.BAD_TARGET


def test_what_forbids_a_shot(duel):
    tables = {
        Refusal.OUT_OF_RANGE: duel({"weapon": gun(range=9.9)}),
        Refusal.OUT_OF_SIGHT: duel(terrain=[line("wall", 14, 5, 15)]),
        Refusal.IN_CONTACT: duel(y=9),
        Refusal.UNARMED: duel({"shoot": 0}),
        Refusal.NO_POINTS: duel({"initiative": 2, "weapon": gun(ap=2)}),
    }
    for reason, table in tables.items():
        assert go_to(table, Phase.SHOOT).refusal(attack(Act.SHOOT, 0, 1)) == reason


@pytest.mark.parametrize(("kind", "save"), [("trench", 3), ("ruin", 4), ("wood", 5), ("crater", 6)])
def test_cover_absorbs_a_hit(duel, kind, save):
    table = duel(terrain=[strip(kind, 18, 20)])
    assert shoot(table, [4, save]) == ["COVER_SAVED"]
    assert shoot(table, [4, save - 1, 1]) == ["UNHARMED"]


@pytest.mark.parametrize(("y", "result"), [(17.5, "COVER_SAVED"), (16, "KILLED"), (20, "KILLED")])
def test_a_low_wall_covers_those_within_an_inch_behind_it(duel, y, result):
    assert shoot(duel(terrain=[line("low-wall", y)]), [4, 6]) == [result]


def test_holding_position_improves_cover_by_a_step_until_the_model_moves(duel):
    table = duel(terrain=[strip("wood", 18, 22)])
    end_turn(table), end_turn(table)
    assert shoot(table, [4, 4]) == ["COVER_SAVED"]
    end_turn(table)
    table.play(move(1, (10, 20)), [])
    end_turn(table)
    assert shoot(table, [4, 4, 1]) == ["UNHARMED"]


@pytest.mark.parametrize(
    ("scale", "armour", "save"),
    [(6, 1, 6), (6, 3, 4), (6, 5, 2), (6, 9, 2)]
    + [(20, armour, save) for save, ends in {6: (1, 2), 5: (3, 6), 4: (7, 10)}.items() for armour in ends]
    + [(20, 11, 3), (20, 14, 3), (20, 15, 2), (20, 19, 2), (20, 20, 1)],
)
def test_armour_absorbs_a_hit(duel, scale, armour, save):
    table = duel(theirs={"armour": armour}, armour_scale=scale)
    assert shoot(table, [4, save]) == ["ARMOUR_SAVED"]
    if save > 1:
        assert shoot(table, [4, save - 1, 1]) == ["UNHARMED"]


@pytest.mark.parametrize(("penetration", "result"), [(4, "ARMOUR_SAVED"), (5, "KILLED"), (8, "KILLED")])
def test_penetration_as_high_as_the_armour_allows_no_roll(duel, penetration, result):
    assert shoot(duel({"weapon": gun(penetration=penetration)}, {"armour": 5}), [4, 6]) == [result]


@pytest.mark.parametrize(("strength", "harder"), [(5, 1), (6, 0), (7, -1), (20, -1)])
@pytest.mark.parametrize(("aim", "needed", "result"), [(Aim.WOUND, 3, "WOUNDED"), (Aim.KILL, 5, "KILLED")])
def test_to_wound_is_3_and_to_kill_5_give_or_take_strength(duel, strength, harder, aim, needed, result):
    table = duel({"weapon": gun(strength=strength)})
    assert shoot(table, [4, needed + harder - 1], aim=aim) == ["UNHARMED"]
    assert shoot(table, [4, needed + harder], aim=aim) == [result]


def test_a_kill_takes_one_wound(duel):
    table = duel(theirs={"strength": 10})
    assert shoot(table, [4, 5]) + shoot(table, [4, 5]) == ["MAIMED", "KILLED"]


def test_a_wounded_model_shoots_but_cannot_move_until_it_passes_a_test_of_endurance(duel):
    table = duel()
    shoot(table, [4, 3], aim=Aim.WOUND)
    for dice, news in (([3, 4], []), ([3, 3], ["RECOVERED"])):
        end_turn(table)
        assert table.refusal(move(1, (10, 20))) == Refusal.WOUNDED
        assert shoot(table, [1], actor=1, target=0) == ["MISSED"]
        assert end_turn(table, dice) == news
    end_turn(table)
    assert table.refusal(move(1, (10, 20))) == Refusal.NONE


def test_an_assault_closes_up_to_move_and_strikes_with_melee_and_strength_ignoring_cover(duel):
    fighter = {"melee": 4, "strength": 7, "weapon": BY_EYE}
    assert (
        go_to(duel(fighter, y=15.1), Phase.ASSAULT).refusal(attack(Act.ASSAULT, 0, 1)) == Refusal.OUT_OF_RANGE
    )
    table = duel(fighter, terrain=[strip("ruin", 14.6, 17)], y=15)
    assert assault(table, [2]) == ["MISSED"]
    assert (spot(table), of(table).ap) == (approx((10, 14), abs=0.02), 5)
    assert assault(table, [3, 4]) == ["KILLED"]


def test_an_assault_that_the_ground_stops_strikes_nobody(duel):
    assert assault(duel(terrain=[line("hedge", 11)], y=14), [6, 6]) == ["STOPPED", "FELL_SHORT"]


def test_a_bolt_ignores_cover_and_spends_a_pool_that_never_refills(duel):
    table = duel({"power": 1}, terrain=[strip("trench", 18, 20)])
    assert shoot(table, [6, 5], kind=Act.BOLT) == ["UNHARMED"]  # its Strength is 2
    assert (of(table).power, of(table).ap) == (0, 5)
    end_turn(table), end_turn(table)
    assert go_to(table, Phase.SHOOT).refusal(attack(Act.BOLT, 0, 1)) == Refusal.UNARMED


def test_powers_reach_12_inches(duel):
    for y, reason in ((21, Refusal.NONE), (21.1, Refusal.OUT_OF_RANGE)):
        table = go_to(duel({"power": 3}, y=y), Phase.SHOOT)
        assert {table.refusal(attack(kind, 0, 1)) for kind in (Act.BOLT, Act.DREAD)} == {reason}


@pytest.mark.parametrize(("theirs", "needed"), [(2, 4), (4, 5), (9, 6)])
def test_a_higher_power_lowers_the_roll_but_a_natural_6_hits(duel, theirs, needed):
    table = duel({"power": 3}, {"power": theirs})
    assert shoot(table, [needed - 1], kind=Act.BOLT) == ["MISSED"]
    assert shoot(table, [needed, 1], kind=Act.BOLT) == ["UNHARMED"]


@pytest.mark.parametrize(("y", "ends_at"), [(19, 25), (15, 15)])
def test_a_dread_forces_a_morale_test_and_paralyses_within_6_inches(duel, y, ends_at):
    table = duel({"power": 3}, y=y)
    assert shoot(table, [4, 3, 4], kind=Act.DREAD) == ["STOOD_FIRM"]
    assert shoot(table, [4, 4, 4], kind=Act.DREAD) == ["DAUNTED"]
    assert end_turn(table) == ["FRIGHTENED"]
    assert (spot(table, 1), of(table, 1).ap) == (approx((10, ends_at)), 0)
