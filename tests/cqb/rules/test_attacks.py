"""Shoot and Fight: who may attack, and at how many DICE."""

import pytest

from tests.cqb.rules.sandbox import HIT, KILLED, MISS, NO_STEAL, SCRATCH, TROOPER, injuries, model, of_kind
from wargym.envs.cqb.codes import EventKind, Injury, Order, Refusal
from wargym.envs.cqb.state import HORDE, Phase

RIFLE = "Bolt-Action Rifle"
RIFLEMAN = model("Yeoman", RIFLE)


@pytest.mark.parametrize(
    ("unit", "gun", "target", "gap", "net"),
    [
        ("Yeoman", RIFLE, TROOPER, 3.9, 0),
        ("Yeoman", RIFLE, TROOPER, 4.1, -1),  # long range is beyond half of 8
        ("Lieutenant", RIFLE, TROOPER, 3, 2),
        ("Yeoman", "Shotgun", TROOPER, 7, 1),
        ("Yeoman", "Molotov Cocktail", TROOPER, 5, 0),
        ("Yeoman", RIFLE, model("Death Commando"), 3, -1),
        ("Yeoman", RIFLE, model("Chorister"), 3, -1),
        ("Yeoman", RIFLE, model("Yeoman", "Shovel"), 3, -1),
        ("Yeoman", "Frag Grenades", model("Yeoman", "Shovel"), 7, 0),
    ],
)
def test_the_dice_of_a_shot(duel, unit, gun, target, gap, net):
    assert duel(model(unit, gun), target, gap).net_dice(Order.SHOOT, "A", "T", gun) == net


@pytest.mark.parametrize(
    ("attacker", "target", "net"),
    [
        (model("Yeoman", "Trench Club"), TROOPER, 0),
        (model("Shock Trooper", "Flail/Scourge"), TROOPER, 2),
        (model("Yeoman", "Trench Club"), model("Grail Thrall"), -1),  # FEAR
        (model("Yeoman", "Trench Club", "Iron Capirote"), model("Grail Thrall"), 0),
        (model("Corpse Guard", "Trench Club"), model("Grail Thrall"), 1),
        (model("Sniper Priest", "Pistol"), TROOPER, 2),  # Ranged +2, Melee -1
    ],
)
def test_the_dice_of_a_blow(duel, attacker, target, net):
    assert duel(attacker, target, 0.9).net_dice(Order.FIGHT, "A", "T", attacker.entry["kit"][0]) == net


def test_the_books_worked_miss(duel):
    events = duel(RIFLEMAN, TROOPER, 6).do(Order.SHOOT, "A", "T", RIFLE, dice=[5, 5, 1])
    assert (of_kind(events, EventKind.ROLL)[0].value, injuries(events)) == (6, [])


@pytest.mark.parametrize(
    ("gap", "refusal"), [(7.9, Refusal.NONE), (8.1, Refusal.OUT_OF_RANGE), (0.9, Refusal.ENGAGED)]
)
def test_a_rifle_reaches_eight_inches_and_no_model_shoots_while_engaged(duel, gap, refusal):
    assert duel(RIFLEMAN, TROOPER, gap).refusal(Order.SHOOT, "A", "T", RIFLE) == refusal


def test_a_blow_reaches_one_inch_and_needs_a_melee_weapon(duel):
    game = duel(model("Yeoman", "Trench Club", RIFLE), TROOPER, 1.1)
    assert game.refusal(Order.FIGHT, "A", "T", "Trench Club") == Refusal.OUT_OF_RANGE
    assert game.refusal(Order.FIGHT, "A", "T", RIFLE) == Refusal.NO_WEAPON


def test_a_wall_blocks_shots_and_charges(play):
    game = play({"A": RIFLEMAN.standing((18, 23))}, {"T": TROOPER.standing((23, 23))})
    game.activate("A")
    assert (
        game.refusal(Order.SHOOT, "A", "T", RIFLE)
        == game.refusal(Order.CHARGE, "A", "T")
        == Refusal.OUT_OF_SIGHT
    )


@pytest.mark.parametrize(
    ("gun", "shooter", "target", "net"),
    [
        (RIFLE, (8, 20), (8, 23.55), -1),
        (RIFLE, (8, 20), (8, 24.5), 0),  # it does not touch the obstacle
        (RIFLE, (8, 27), (8, 23.55), 0),  # the obstacle is not between them
        ("Silenced Pistol", (8, 23.55), (8, 20), 1),
    ],
)
def test_cover_is_an_obstacle_that_is_touched_and_lies_between(play, gun, shooter, target, net):
    game = play({"A": model("Yeoman", gun, at=shooter)}, {"T": TROOPER.standing(target)})
    game.activate("A")
    assert game.net_dice(Order.SHOOT, "A", "T", gun) == net


def test_a_defended_obstacle_costs_a_blow_one_die(play):
    game = play({"A": model("Yeoman", "Trench Club", at=(8, 21.6))}, {"T": TROOPER.standing((8, 23.5))})
    game.activate("A")
    assert game.net_dice(Order.FIGHT, "A", "T", "Trench Club") == -1


@pytest.mark.parametrize(("second", "net"), [("Sword/Axe", -1), ("Flail/Scourge", -1)])
def test_the_second_weapon_strikes_once_as_the_off_hand(duel, second, net):
    game = duel(model("Yeoman", "Trench Club", second), model("Anchorite Shrine"), 0)
    game.do(Order.FIGHT, "A", "T", "Trench Club", dice=[1, 1, 1])
    assert game.refusal(Order.FIGHT, "A", "T", "Trench Club") == Refusal.ALREADY_DONE
    assert game.net_dice(Order.FIGHT, "A", "T", second) == net - 1  # the Shrine has FEAR
    assert game.refusal(Order.FIGHT, "A", "T", second) == Refusal.ALREADY_DONE


@pytest.mark.parametrize(
    ("kit", "refusal"),
    [
        (["Great Hammer/Maul"], Refusal.ALREADY_DONE),
        (["Great Hammer/Maul", "Zealot Strength"], Refusal.NONE),
        (["Polearm", "Zealot Strength"], Refusal.ALREADY_DONE),  # CUMBERSOME
        (["Sword/Axe", "Trench Shield"], Refusal.ALREADY_DONE),
    ],
)
def test_two_weapons_take_two_hands_between_them(duel, kit, refusal):
    game = duel(model("Yeoman", "Trench Club", *kit), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T", kit[0], dice=MISS)
    assert game.refusal(Order.FIGHT, "A", "T", "Trench Club") == refusal


def test_block_hinders_only_a_model_that_charged(duel):
    game = duel(model("Yeoman", "Trench Club"), model("Yeoman", "Polearm"), 3)
    game.do(Order.CHARGE, "A", "T", dice=[1])
    assert game.net_dice(Order.FIGHT, "A", "T", "Trench Club") == -1
    assert (
        duel(model("Yeoman", "Trench Club"), model("Yeoman", "Polearm"), 0).net_dice(Order.FIGHT, "A", "T")
        == 0
    )


@pytest.mark.parametrize(
    ("gun", "refusal"),
    [(RIFLE, Refusal.ALREADY_DONE), ("Pistol", Refusal.ALREADY_DONE), ("Semi-Automatic Rifle", Refusal.NONE)],
)
def test_only_an_assault_weapon_is_shot_before_a_charge(duel, gun, refusal):
    game = duel(model("Yeoman", gun), TROOPER, 3)
    game.do(Order.SHOOT, "A", "T", gun, dice=MISS)
    assert game.refusal(Order.CHARGE, "A", "T") == refusal
    assert game.refusal(Order.SHOOT, "A", "T", gun) == Refusal.ALREADY_DONE


@pytest.mark.parametrize(("gun", "refusal"), [(RIFLE, Refusal.ALREADY_DONE), ("Pistol", Refusal.NONE)])
def test_a_pistol_may_be_shot_after_a_fight(duel, gun, refusal):
    game = duel(model("Yeoman", "Trench Club", gun), TROOPER, 0, horde={"U": TROOPER.standing((10, 6))})
    game.do(Order.FIGHT, "A", "T", "Trench Club", dice=HIT + KILLED)
    assert game.refusal(Order.SHOOT, "A", "U", gun) == refusal


def test_automatic_fire_keeps_its_targets_within_six_inches_and_reload_ends_all(duel):
    others = {"Near": TROOPER.standing((13, 12)), "Far": TROOPER.standing((5.5, 10))}
    game = duel(model("Yeoman", "Machine Gun"), TROOPER, 3, horde=others)
    game.do(Order.SHOOT, "A", "T", dice=MISS)
    assert game.refusal(Order.SHOOT, "A", "Far") == Refusal.SPREAD
    game.do(Order.SHOOT, "A", "Near", dice=MISS)
    game.do(Order.SHOOT, "A", "T", dice=MISS)
    assert game.refusal(Order.SHOOT, "A", "T") == Refusal.ALREADY_DONE
    assert [offer.kind for offer in game.table.offers().values()] == [Order.PASS]


@pytest.mark.parametrize(
    ("gun", "refusal"), [("Automatic Rifle", Refusal.SPREAD), ("Submachine Gun", Refusal.NONE)]
)
def test_two_shots_of_one_burst_or_of_two(duel, gun, refusal):
    game = duel(model("Yeoman", gun), TROOPER, 3, horde={"U": TROOPER.standing((13, 12))})
    game.do(Order.SHOOT, "A", "T", dice=MISS)
    assert game.refusal(Order.SHOOT, "A", "U") == refusal
    game.do(Order.SHOOT, "A", "T", dice=MISS)
    assert game.refusal(Order.SHOOT, "A", "T") == Refusal.ALREADY_DONE


@pytest.mark.parametrize(
    ("unit", "refusal"), [("Yeoman", Refusal.HEAVY), ("Anointed Heavy Infantry", Refusal.NONE)]
)
def test_a_heavy_gun_is_not_shot_on_the_move_unless_by_the_strong(duel, unit, refusal):
    game = duel(model(unit, "Grenade Launcher"), TROOPER, 5)
    game.do(Order.MOVE, "A", to=(10, 11))
    assert game.refusal(Order.SHOOT, "A", "T", "Grenade Launcher") == refusal


def test_nor_does_its_bearer_move_after_shooting_it(duel):
    game = duel(model("Yeoman", "Grenade Launcher"), TROOPER, 3.5)
    game.do(Order.SHOOT, "A", "T", dice=MISS)
    assert game.refusal(Order.MOVE, "A", to=(10, 11)) == game.refusal(Order.DASH, "A") == Refusal.HEAVY


def test_a_miss_with_a_risky_weapon_ends_the_activation(duel):
    game = duel(model("Yeoman", "Sniper Rifle"), TROOPER, 3)
    game.do(Order.SHOOT, "A", "T", dice=[1, 1, 1, NO_STEAL])
    assert game.asks() == (1, Phase.CHOOSE)


def test_a_flamethrower_hits_with_no_roll_ignores_armour_and_burns(duel):
    game = duel(model("Yeoman", "Flamethrower"), model("Yeoman", "Reinforced Armour"), 7)
    assert injuries(game.do(Order.SHOOT, "A", "T", dice=[3, 4, 6])) == [Injury.DOWN]
    assert game["T"].blood == 2


@pytest.mark.parametrize(("stray", "victim"), [(3, "Friend"), (4, "T")])
def test_a_shot_into_melee_goes_at_a_friend_on_1_to_3(duel, stray, victim):
    game = duel(RIFLEMAN, TROOPER, 3, band={"Friend": model("Yeoman", at=(13.9, 11.5))})
    game.do(Order.SHOOT, "A", "T", dice=[stray, *HIT, *SCRATCH])
    assert [name for name in ("Friend", "T") if game[name].blood] == [victim]


def test_a_stray_shot_is_lost_if_the_friend_is_out_of_range(duel):
    game = duel(RIFLEMAN, TROOPER, 7.5, band={"Friend": model("Yeoman", at=(20, 10))})
    assert not of_kind(game.do(Order.SHOOT, "A", "T", dice=[1]), EventKind.ROLL)


def test_cleave_strikes_twice(duel):
    game = duel(model("Lord of Tumours"), TROOPER, 0)
    for _ in range(2):
        game.do(Order.FIGHT, "A", "T", "Crushing Blows", dice=[1] * 6)
    assert game.refusal(Order.FIGHT, "A", "T", "Crushing Blows") == Refusal.ALREADY_DONE


def test_a_thrall_gains_a_die_for_each_friend_within_three_inches(duel):
    friends = {
        name: model("Yeoman", at=at) for name, at in {"B": (7, 10), "C": (10, 13.9), "D": (10, 5.9)}.items()
    }
    assert duel(model("Grail Thrall"), TROOPER, 0, band=friends).net_dice(Order.FIGHT, "A", "T") == -1 + 2


def test_a_cleric_frees_its_band_from_fear(duel):
    game = duel(
        model("Yeoman", "Trench Club"),
        model("Grail Thrall"),
        0,
        band={"C": model("Trench Cleric", at=(3, 10))},
    )
    assert game.net_dice(Order.FIGHT, "A", "T") == 0


def test_while_shaken_every_roll_is_risky(duel):
    game = duel(RIFLEMAN, TROOPER, 3)
    game.state.forces[1].shaken = True
    game.do(Order.SHOOT, "A", "T", dice=[*MISS, 6])
    assert game.asks() == (HORDE, Phase.CHOOSE)


def test_a_blast_strikes_all_within_reach_of_the_targets_centre_and_the_friends_who_fight_them(duel):
    horde = {"In": TROOPER.standing((16, 12.4)), "Out": TROOPER.standing((16, 7.4))}
    game = duel(model("Yeoman", "Frag Grenades"), TROOPER, 5, {"Friend": model("Yeoman", at=(16, 14))}, horde)
    events = game.do(Order.SHOOT, "A", "T", dice=HIT + [1, 3, 3] * 3)  # each at +1 INJURY DICE
    assert injuries(events) == [Injury.MINOR] * 3
    assert [game[name].blood for name in ("T", "In", "Friend", "Out", "A")] == [
        2,
        2,
        2,
        0,
        0,
    ]  # with SHRAPNEL


def test_only_the_target_of_a_blast_takes_the_critical_die(duel):
    game = duel(model("Yeoman", "Frag Grenades"), TROOPER, 5, horde={"U": TROOPER.standing((16, 12))})
    events = game.do(Order.SHOOT, "A", "T", dice=[6, 6, 1, 1, 4, 5, 1, 4, 4])
    assert injuries(events) == [Injury.OUT_OF_ACTION, Injury.DOWN]


def test_a_blast_may_be_aimed_at_a_point_and_a_wall_shelters_from_it(play):
    horde = {"Open": TROOPER.standing((19.4, 24.5)), "Sheltered": TROOPER.standing((21.6, 23))}
    game = play({"A": model("Yeoman", "Frag Grenades", at=(14, 23))}, horde)
    game.activate("A")
    game.do(Order.SHOOT, "A", to=(19.5, 23), dice=[*HIT, 1, 1, 1])
    assert (game["Open"].blood, game["Sheltered"].blood) == (2, 0)


def test_the_option_of_a_summed_blast_die(duel):
    game = duel(model("Yeoman", "Frag Grenades"), TROOPER, 5, summed_blast_die=True)
    assert injuries(game.do(Order.SHOOT, "A", "T", dice=[*HIT, 3, 3, 3])) == [Injury.OUT_OF_ACTION]


def test_a_missed_satchel_charge_scatters_by_what_it_missed_by_and_is_gone(duel):
    game = duel(model("Combat Engineer", "Satchel Charge"), TROOPER, 5.9)
    blast = of_kind(
        game.do(Order.SHOOT, "A", "T", "Satchel Charge", dice=[1, 2, 6, *[1] * 4]), EventKind.BLAST
    )[0]
    assert (blast.x, blast.y) == pytest.approx((game.spot("T")[0] - 4, 10), abs=0.01)  # back at the thrower
    assert game.refusal(Order.SHOOT, "A", "T", "Satchel Charge") == Refusal.NO_WEAPON
