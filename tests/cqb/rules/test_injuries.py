"""The injury roll, and the markers that it leaves."""

import pytest

from tests.cqb.rules.sandbox import CRIT, FELLED, HIT, KILLED, MISS, SCRATCH, TROOPER, injuries, model
from wargym.envs.cqb.codes import Injury, Order, Refusal
from wargym.envs.cqb.state import HORDE, Fate, Phase

NONE, MINOR, DOWN, OUT = Injury
CLUBMAN = model("Yeoman", "Trench Club")
ARMOURED = model("Yeoman", "Standard Armour")
PLATED = model("Yeoman", "Reinforced Armour")


@pytest.mark.parametrize(
    ("weapon", "target", "dice", "injury", "blood"),
    [
        ("Trench Club", ARMOURED, [*HIT, 1, 1], NONE, 0),
        ("Trench Club", TROOPER, [*HIT, 1, 1], MINOR, 1),
        ("Trench Club", TROOPER, [*HIT, 3, 3], MINOR, 1),
        ("Trench Club", TROOPER, [*HIT, 3, 4], DOWN, 1),
        ("Trench Club", TROOPER, [*HIT, 4, 4], DOWN, 1),
        ("Trench Club", TROOPER, [*HIT, 4, 5], OUT, 0),
        ("Trench Club", TROOPER, [*CRIT, 5, 1, 4], OUT, 0),  # the book's three worked examples
        ("Trench Club", ARMOURED, [*CRIT, 2, 4, 5], DOWN, 1),
        ("Sword/Axe", ARMOURED, [*CRIT, 2, 5, 4, 1], DOWN, 1),
        ("Trench Club", model("Yeoman", down=True), [*HIT, 1, 4, 4], DOWN, 2),
        ("Trench Club", model("Yeoman", "Standard Armour", "Trench Shield"), [*HIT, 5, 5], DOWN, 1),
        (
            "Trench Club",
            model("Yeoman", "Machine Armour", "Trench Shield"),
            [*HIT, 6, 6],
            OUT,
            0,
        ),  # -3 at most
        ("Trench Club", model("Yeoman", "Machine Armour"), [*HIT, 5, 6], MINOR, 1),
        ("Great Hammer/Maul", TROOPER, [*HIT, 4, 4], OUT, 0),
        ("Great Sword/Axe", TROOPER, [*HIT, 1, 4, 5], OUT, 0),
        ("Misericordia", model("Yeoman", "Reinforced Armour", down=True), [*HIT, 1, 4, 5], OUT, 0),
        ("Misericordia", PLATED, [*HIT, 4, 5], DOWN, 1),
        ("Trench Club", model("Lieutenant"), [*HIT, 6, 6], DOWN, 1),
        ("Trench Club", model("Lieutenant", reprieved=True), [*HIT, 6, 6], OUT, 0),
        ("Trench Club", model("Lieutenant", "Machine Armour"), [*HIT, 6, 6], MINOR, 1),
        ("Trench Club", model("War Prophet"), [*HIT, 6, 6], NONE, 0),
        ("Trench Club", model("Martyr Penitent"), [*HIT, 3, 3, 6], MINOR, 1),
    ],
)
def test_the_injury_of_a_blow(duel, weapon, target, dice, injury, blood):
    game = duel(model("Yeoman", weapon), target, 0)
    assert injuries(game.do(Order.FIGHT, "A", "T", dice=dice)) == [injury]
    assert (game["T"].blood, game["T"].down, game.is_present("T")) == (blood, injury == DOWN, injury != OUT)


@pytest.mark.parametrize(
    ("weapon", "target", "gap", "dice", "injury", "blood"),
    [
        ("Pistol", model("Yeoman", down=True), 3, [*HIT, 3, 3], MINOR, 1),  # only a blow gains on the Down
        ("Shotgun", TROOPER, 3, [1, *HIT, 4, 5], OUT, 0),
        ("Shotgun", TROOPER, 5, [1, *HIT, 3, 3, 6], MINOR, 1),
        ("Infested Rifle", PLATED, 3, [*HIT, 5, 5], OUT, 0),
        ("Infested Rifle", TROOPER, 3, [*HIT, 4, 4], DOWN, 1),
        ("Sniper Rifle", PLATED, 3, [1, *CRIT, 1, 1, 4, 5], OUT, 0),
        ("Incendiary Grenades", PLATED, 3, [*HIT, 1, 1], NONE, 1),
        ("Incendiary Grenades", PLATED, 3, [*CRIT, 1, 4, 5], OUT, 0),
        ("Incendiary Grenades", model("Yeoman", "Infernal Brand"), 3, [*HIT, 1, 1], MINOR, 1),
        ("Blunderbuss", TROOPER, 3, [*HIT, 1, 1], MINOR, 2),
        ("Blunderbuss", model("Yeoman", "Combat Helmet"), 3, [*HIT, 1, 1], MINOR, 1),
        ("Corruption Belcher", PLATED, 3, [3, 4], DOWN, 2),
        ("Corruption Belcher", model("Yeoman", "Gas Mask"), 3, [3, 4], DOWN, 1),
        ("Corruption Belcher", model("Artillery Witch"), 3, [3, 3, 6], MINOR, 1),
        ("Pistol", model("Grail Thrall"), 3, [*HIT, 3, 3, 6], MINOR, 1),  # Undead Fortitude
        ("Incendiary Grenades", model("Grail Thrall"), 3, [*HIT, 4, 5], OUT, 0),
        ("Pistol", model("Amalgam"), 3, [*HIT, 3, 3, 6, 6], MINOR, 1),
    ],
)
def test_the_injury_of_a_shot(duel, weapon, target, gap, dice, injury, blood):
    game = duel(model("Yeoman", weapon), target, gap)
    assert injuries(game.do(Order.SHOOT, "A", "T", dice=dice)) == [injury]
    assert game["T"].blood == blood


def test_deadly_sums_three_dice(duel):
    game = duel(model("Anchorite Shrine"), TROOPER, 0)
    assert injuries(game.do(Order.FIGHT, "A", "T", dice=[1, 1, 1, *HIT, 3, 3, 3])) == [OUT]


def test_tough_saves_once(duel):
    game = duel(CLUBMAN, model("Lieutenant"), 0)
    game.do(Order.FIGHT, "A", "T", dice=HIT + KILLED)
    assert game["T"].reprieved


def test_a_medic_finishes_the_fallen(duel):
    game = duel(model("Combat Medic"), model("Yeoman", down=True), 0)
    assert injuries(game.do(Order.FIGHT, "A", "T", "Misericordia", dice=[*HIT, 1, 1, 4, 5])) == [OUT]


def test_the_opponent_spends_blood_to_hinder_a_roll(duel):
    game = duel(model("Yeoman", "Trench Club", blood=3), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T")
    assert game.asks() == (HORDE, Phase.HINDER)
    assert game.refusal(Order.SPEND, option=4) == Refusal.TOO_FEW_MARKERS
    assert (game.net_dice(Order.SPEND, option=2), game["A"].blood) == (-2, 1)


def test_blood_spent_on_an_injury_adds_dice_and_a_blessing_takes_one_away(duel):
    game = duel(CLUBMAN, model("Yeoman", blood=2, blessings=1), 0)
    game.do(Order.FIGHT, "A", "T", dice=HIT)
    assert game.asks() == (1, Phase.HINDER)
    game.do(Order.SPEND, option=2)
    assert game.asks() == (HORDE, Phase.HELP)
    assert injuries(game.do(Order.SPEND, option=1, dice=[1, 4, 4])) == [DOWN]
    assert (game["T"].blood, game["T"].blessings) == (1, 0)


def test_a_blessing_helps_its_owners_roll(duel):
    game = duel(model("Yeoman", "Trench Club", blessings=2), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T")
    assert game.asks() == (1, Phase.HELP)
    assert game.net_dice(Order.SPEND, option=2) == 2


def test_a_model_holds_six_blood_markers_at_most(duel):
    game = duel(CLUBMAN, model("Yeoman", blood=6), 0)
    game.do(Order.FIGHT, "A", "T", dice=HIT)
    game.do(Order.PASS, dice=SCRATCH)
    assert game["T"].blood == 6


@pytest.mark.parametrize(
    ("condition", "besides", "dice"),
    [
        ({"blood": 6}, 0, [3, 3, 3]),
        ({"blood": 3, "down": True}, 0, [3, 3, 3]),
        ({"blood": 4, "infection": 3}, 1, [1, 3, 3, 3]),
        ({"blood": 5}, 0, None),
        ({"blood": 2, "down": True}, 0, None),
    ],
)
def test_a_bloodbath_costs_six_markers_or_three_on_the_down_and_sums_a_third_die(
    duel, condition, besides, dice
):
    game = duel(model("Yeoman", "Pistol"), model("Yeoman", **condition), 3)
    game.do(Order.SHOOT, "A", "T", dice=HIT)
    assert game.refusal(Order.BLOODBATH, option=besides + bool(dice)) == Refusal.TOO_FEW_MARKERS
    if dice:
        assert injuries(game.do(Order.BLOODBATH, option=besides, dice=dice)) == [OUT]


def test_a_fireteams_second_hit_makes_a_bloodbath_cheap(play):
    pair = {
        name: model("Yeoman", "Pistol", at=at, fireteam=1) for name, at in (("A", (10, 10)), ("B", (10, 12)))
    }
    game = play(pair, {"T": model("Yeoman", at=(13, 11), blood=2)})
    game.activate("A", "B")
    game.do(Order.SHOOT, "A", "T", dice=HIT)
    game.do(Order.PASS, dice=SCRATCH)
    game.do(Order.SHOOT, "B", "T", dice=HIT)
    assert injuries(game.do(Order.BLOODBATH, dice=[3, 3, 3])) == [OUT]


def test_infection_takes_the_place_of_blood_and_spreads_on_activation(duel):
    game = duel(model("Yeoman", "Plague Blade"), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T", dice=HIT + SCRATCH)
    assert (game["T"].blood, game["T"].infection) == (0, 1)
    game.activate("T")
    assert game["T"].infection == 2


def test_the_lord_of_tumours_infects_whom_he_wounds(duel):
    game = duel(model("Lord of Tumours"), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T", "Crushing Blows", dice=[1, 1, 1, 1, *HIT, *SCRATCH])
    assert (game["T"].blood, game["T"].infection) == (1, 1)


def test_a_corpse_guard_heals_by_wounding(duel):
    game = duel(model("Corpse Guard", "Trench Club", blood=2), TROOPER, 0)
    game.do(Order.FIGHT, "A", "T")
    game.do(Order.PASS, dice=[1, *HIT, *SCRATCH])
    assert game["A"].blood == 1


def test_a_hound_infects_an_enemy_that_activates_beside_it(duel):
    assert [duel(CLUBMAN, model("Hound"), gap)["A"].infection for gap in (0.9, 1.1)] == [1, 0]


def test_a_nun_turns_a_wound_into_a_blessing_as_she_activates(duel):
    nun = duel(model("Stigmatic Nun", blood=2), TROOPER, 5)["A"]
    assert (nun.blood, nun.blessings) == (1, 1)


def test_blood_cannot_hinder_a_sniper_priests_shot(duel):
    assert duel(model("Sniper Priest", "Pistol", blood=3), TROOPER, 3).net_dice(Order.SHOOT, "A", "T") == 2


def test_a_bodyguard_may_take_a_hit_but_not_a_blast(duel):
    guard = {"G": model("Corpse Guard", at=(15.6, 10))}
    game = duel(model("Yeoman", "Pistol"), TROOPER, 3, horde=guard)
    game.do(Order.SHOOT, "A", "T", dice=HIT)
    assert game.asks() == (HORDE, Phase.GUARD)
    game.do(Order.GUARD, "G", dice=[*FELLED, 6])
    assert (game["G"].down, game["T"].blood) == (True, 0)
    game = duel(model("Yeoman", "Frag Grenades"), TROOPER, 3, horde=guard)
    assert len(injuries(game.do(Order.SHOOT, "A", "T", dice=HIT + [1] * 5))) == 2


def test_a_wretched_blesses_an_elite_as_it_dies(duel):
    game = duel(CLUBMAN, model("Wretched"), 0, horde={"Priest": model("Heretic Priest", at=(30, 30))})
    game.do(Order.FIGHT, "A", "T", dice=HIT + KILLED)
    assert game["Priest"].blessings == 1


def test_a_wretched_earns_its_freedom_by_killing_an_elite(duel):
    game = duel(model("Wretched", "Trench Club"), model("Castigator"), 0)
    game.do(Order.FIGHT, "A", "T", dice=[6, *HIT, *KILLED])
    assert game["A"].fate == Fate.FREED


def test_a_miss_that_is_not_risky_leaves_the_activation_open(duel):
    game = duel(CLUBMAN, TROOPER, 0)
    game.do(Order.FIGHT, "A", "T", dice=MISS)
    assert game.asks() == (1, Phase.ACT)
