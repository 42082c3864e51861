"""Each ability that is written as data, with given dice. A and F are of the band, T and U of the Horde."""

import re
from itertools import product
from pathlib import Path

import pytest

from tests.cqb.rules.sandbox import (
    CRIT,
    FELLED,
    HIT,
    KILLED,
    MISS,
    NO_STEAL,
    SCRATCH,
    TROOPER,
    injuries,
    model,
)
from wargym.envs.core.events import NOBODY
from wargym.envs.cqb.codes import Injury, Order, Refusal
from wargym.envs.cqb.files.forces.catalogue import abilities
from wargym.envs.cqb.narration import ability_name
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.rules.clauses import FIRST_ACTION
from wargym.envs.cqb.rules.morale import morale_dice, must_test
from wargym.envs.cqb.state import HORDE, Fate, Phase

SHOOT, FIGHT, DASH, CHARGE, RETREAT, USE = (
    Order[name] for name in ("SHOOT", "FIGHT", "DASH", "CHARGE", "RETREAT", "USE")
)
UNHURT, MINOR, DOWN, OUT = Injury
NEAR, CLOSE = 3, 0.5  # inches: short range, and in melee
BEFORE_COVER, IN_COVER = (8, 19.5), (8, 23.6)  # either side of the low obstacle
BY_WALL = (19.4, 20)


def having(*names, gun=(), blade=(), **condition):
    """A model at 0 DICE, with a plain rifle in slot 0 and a plain club in slot 1, and these rules."""
    kit = {"name": "Bolt-Action Rifle", "rules": list(gun)}, {"name": "Trench Club", "rules": list(blade)}
    return model("Yeoman", *kit, keywords=names, **condition)


def unarmed(*names):
    return model("Yeoman", keywords=names)


PLAIN = having()
GRAIL, DEMON = having("BLACK GRAIL"), having("DEMONIC")
ARMOURED = model("Yeoman", "Reinforced Armour")


@pytest.fixture
def meet(play):
    """A is activated, `gap` inches west of T unless they have spots. `blood` is on the Spare, for spells."""

    def set_up(a, t=TROOPER, gap=NEAR, f=None, u=None, blood=0, dice=(), **config):
        band = {"A": a if a.at else a.standing((10, 10))} | (
            {"F": f if f.at else f.standing((10, 11.8))} if f else {}
        )
        game = play(band, {"T": t} | ({"U": u} if u else {}), **config)
        if not t.at:
            x, y = game.spot("A")
            game.put("T", (x + game.radius("A") + gap + game.radius("T"), y), **t.condition)
        game["Spare"].blood = blood
        game.do(Order.ACTIVATE, "A", dice=dice)
        return game

    return set_up


def attack(order, actor="A", target="T"):
    return {
        SHOOT: (SHOOT, actor, target, "Bolt-Action Rifle"),
        FIGHT: (FIGHT, actor, target, "Trench Club"),
        DASH: (DASH, actor),
    }[order]


def option(game, name, nth=0):
    setup = game.table.setup
    return [FIRST_ACTION + row for row in range(setup.clauses.actions) if ability_name(setup, row) == name][
        nth
    ]


def use(game, name, target=NOBODY, dice=(), to=None):
    return game.do(USE, "A", target, option(game, name), dice=dice, to=to)


def offered(game, order):
    return [offer for offer in game.table.offers().values() if offer.kind == order]


DICE = [
    (PLAIN, having("Cover"), SHOOT, {}, -1),
    (PLAIN.standing(BEFORE_COVER), having("Cover", at=IN_COVER), SHOOT, {}, -1),
    (PLAIN.standing(BEFORE_COVER), having("Blend In", at=IN_COVER), SHOOT, {}, -2),
    (PLAIN, having("Blend In"), SHOOT, {}, 0),
    (having("Enhanced Vision"), PLAIN, SHOOT, {}, 1),
    (having("Enhanced Vision"), PLAIN, FIGHT, {}, 0),
    (PLAIN, PLAIN, DASH, {"f": having("Fanfare")}, 1),
    (PLAIN, PLAIN, DASH, {"f": having("Fanfare", at=(10, 15.1))}, 0),
    (having("Fanfare"), PLAIN, DASH, {"f": having("Fanfare")}, 1),
    (PLAIN, PLAIN, DASH, {"f": having("Frenzied Followers", at=(10, 18))}, 1),
    (having(gun=["Unnatural Inversion", "IGNORE LONG RANGE"]), PLAIN, SHOOT, {"gap": 6}, 1),
    (having(gun=["Unnatural Inversion", "IGNORE COVER"], at=BEFORE_COVER), having(at=IN_COVER), SHOOT, {}, 1),
    (having(gun=["Unnatural Inversion"], at=BEFORE_COVER), having(at=(9.2, 19.5)), FIGHT, {}, 0),
    (PLAIN, having("Stealth"), SHOOT, {}, -1),
    (PLAIN, having("Stealth"), FIGHT, {}, 0),
    (PLAIN, having("Whirling Dervishes"), SHOOT, {}, -1),
    (PLAIN, having("Temporal Fugue"), FIGHT, {}, -1),
    (PLAIN, having("Hypnotic Eyes"), FIGHT, {}, -1),
    (GRAIL, having("Hypnotic Eyes"), FIGHT, {}, 0),
    (PLAIN, having("Aura of Gluttony"), DASH, {}, -1),
    (GRAIL, having("Aura of Gluttony"), DASH, {}, 0),
    (PLAIN, having("Aura of Gluttony"), DASH, {"gap": 8.1}, 0),
    (having("Aura of Wrath"), PLAIN, FIGHT, {}, 1),
    (having("Aura of Wrath"), PLAIN, SHOOT, {}, 0),
    (having("Black Heart"), PLAIN, DASH, {"blood": 1}, 1),
    (having("Black Heart"), PLAIN, DASH, {}, 0),
    (having("Strength through Pain", blood=2), PLAIN, FIGHT, {}, 2),
    (having(blood=2), PLAIN, DASH, {"f": having("Lead by example")}, 0),
    (having("Counter-Charge"), PLAIN, FIGHT, {}, 0),
    (having("Pahlavan", blood=2), PLAIN, DASH, {}, 0),
    *((having(name), PLAIN, DASH, {}, 1) for name in ("Blitz", "Deliler", "Rapid Assault")),
]


@pytest.mark.slow
@pytest.mark.parametrize(("a", "t", "order", "more", "net"), DICE)
def test_the_dice_of_a_success_roll(meet, a, t, order, more, net):
    game = meet(a, t, **{"gap": CLOSE if order == FIGHT else NEAR} | more)
    assert foresee(game.state, game.table.setup, game.command(*attack(order))).dice == net
    assert game.net_dice(*attack(order)) == net


# Injury dice whose number and kept end show in the result.
ONE_MORE, TWO_MORE, ONE_LESS, TWO_LESS = [1, 4, 5], [1, 1, 4, 5], [3, 3, 6], [3, 3, 6, 6]
INJURIES = [
    (having("Mubarizun"), having("TOUGH", reprieved=True), SHOOT, {}, ONE_MORE, OUT),
    (having("Mubarizun"), PLAIN, SHOOT, {}, SCRATCH, MINOR),
    (having("Finish the Fallen"), having(down=True), FIGHT, {}, TWO_MORE, OUT),
    (having("Finish the Fallen"), having("DEMONIC", down=True), FIGHT, {}, ONE_MORE, OUT),
    (having(gun=["SHRAPNEL"]), having("Blast Suit"), SHOOT, {}, ONE_LESS, MINOR),
    (having(gun=["GAS"]), having("Sealed"), SHOOT, {}, ONE_LESS, MINOR),
    (PLAIN, having("Sealed"), SHOOT, {}, FELLED, DOWN),
    (having(gun=["FIRE"]), having("Fire Shield"), SHOOT, {}, ONE_LESS, MINOR),
    (having(gun=["GAS"]), having("Protection From Harm"), SHOOT, {}, ONE_LESS, MINOR),
    (having("Mastery of the Elements"), having("Elemental Resistance"), SHOOT, {}, ONE_LESS, MINOR),
    (having("Mastery of the Elements"), having("Undead Fortitude"), SHOOT, {}, FELLED, DOWN),
    (PLAIN, having("Inured to Pain"), SHOOT, {}, ONE_LESS, MINOR),
    (PLAIN, having("Chimeric Vitality"), SHOOT, {}, ONE_LESS, MINOR),
    (PLAIN, having("Plague-Ridden Flesh"), SHOOT, {}, TWO_LESS, MINOR),
    (having(gun=["FIRE"]), having("Plague-Ridden Flesh"), SHOOT, {}, FELLED, DOWN),
    (having(gun=["Tungsten-orichalcum Alloy Shot"]), PLAIN, SHOOT, {}, ONE_MORE, OUT),
    (having(gun=["Special Ammunition"]), PLAIN, SHOOT, {}, TWO_MORE, OUT),
    (
        having(gun=["Special Ammunition"]),
        model("Yeoman", "Reinforced Armour", "Shield"),
        SHOOT,
        {},
        KILLED,
        OUT,
    ),
    (having(gun=["Special Ammunition"]), PLAIN, FIGHT, {}, FELLED, DOWN),
    (having(blade=["Ambush Weapon"]), PLAIN, FIGHT, {}, [3, 4], OUT),
    (having("Grail Devotee"), PLAIN, FIGHT, {}, FELLED, OUT),
    (having("Blood Magic"), PLAIN, SHOOT, {"blood": 1}, ONE_MORE, OUT),
    (having("Blood Magic"), PLAIN, SHOOT, {}, FELLED, DOWN),
    (PLAIN, having("Blessing of the Serpent Moon"), SHOOT, {"blood": 5}, [5, 5], DOWN),
    (PLAIN, having("Blessing of the Serpent Moon"), SHOOT, {"blood": 3}, [5, 5], OUT),
    (PLAIN, having("Oracle Beast Cloak"), SHOOT, {"blood": 3}, KILLED, UNHURT),
    (PLAIN, having("Oracle Beast Cloak"), SHOOT, {"blood": 2}, KILLED, OUT),
    (PLAIN, having("Too Proud to Fall", "TOUGH"), SHOOT, {"blood": 2}, KILLED, MINOR),
    (PLAIN, having("Golem", reprieved=True), SHOOT, {}, KILLED, DOWN),
    (PLAIN, having("Body of Gold", "TOUGH", reprieved=True), SHOOT, {}, KILLED, DOWN),
    (PLAIN, having("Ceaseless Destruction"), SHOOT, {"u": having(at=(14, 13), blood=3)}, KILLED, DOWN),
    (PLAIN, having("Ceaseless Destruction"), SHOOT, {"u": having(at=(14, 13), blood=2)}, KILLED, OUT),
    (having("Aura of Lust"), ARMOURED, SHOOT, {}, KILLED, OUT),
    (having("Aura of Sloth"), PLAIN, SHOOT, {}, SCRATCH, DOWN),
    (having("Death Wail"), PLAIN, SHOOT, {}, ONE_MORE, OUT),
    (PLAIN, having("Mubarak"), SHOOT, {}, ONE_LESS, MINOR),
    (having("The Price of Greed"), ARMOURED, SHOOT, {}, KILLED, DOWN),
    (having(gun=["Infernal Strike"]), PLAIN, SHOOT, {}, [3, 3, 3], OUT),
]


@pytest.mark.parametrize(("a", "t", "order", "more", "dice", "injury"), INJURIES)
def test_an_injury_roll(meet, a, t, order, more, dice, injury):
    game = meet(a, t, CLOSE if order == FIGHT else NEAR, **more)
    assert injuries(game.do(*attack(order), dice=HIT + dice)) == [injury]


def settle(game, *words, dice):
    """Play a command, spending no marker: all the dice come after the last question."""
    before, after = dice
    game.do(*words, dice=before)
    return game.do(Order.PASS, dice=after)


MARKERS = [  # after a blow that hits: A's blood, T's blood, T's infection
    (having(blade=["Dangerous"]), PLAIN, SCRATCH, (1, 1, 0)),
    (having(blade=["Agonising Injuries"]), PLAIN, [3], (0, 2, 0)),
    (having(blade=["Wrath of God"]), PLAIN, SCRATCH, (0, 2, 0)),
    (having(blade=["Wrath of God"]), TROOPER, SCRATCH, (0, 3, 0)),
    (having(blade=["Phosphorous Strike"]), PLAIN, [1, 1, 1], (0, 2, 0)),
    (PLAIN, having("Belly of the Beast"), SCRATCH, (1, 1, 0)),
    (having("Mastery of the Elements"), PLAIN, SCRATCH, (0, 2, 0)),
    (PLAIN, having("Fiery Exodus"), KILLED, (1, 0, 0)),
    (DEMON, having("Fiery Exodus"), KILLED, (0, 0, 0)),
]


@pytest.mark.parametrize(("a", "t", "dice", "markers"), MARKERS)
def test_the_markers_that_a_blow_leaves(meet, a, t, dice, markers):
    game = meet(a, t, CLOSE)
    game.do(*attack(FIGHT), dice=HIT + dice)
    assert (game["A"].blood, game["T"].blood, game["T"].infection) == markers


@pytest.mark.parametrize(
    ("a", "t", "blood"),
    [
        (having(blade=["Healing by feeding", "FIRE"], blood=3), PLAIN, 2),
        (having("Infinite Duress", blood=3), PLAIN, 2),
        (having("Eater of the Flesh", blade=["FIRE"], blood=3), PLAIN, 1),
        (having("Eater of the Flesh", blood=3), GRAIL, 3),
        (having("Eater of the Flesh", "Golem", blood=3), PLAIN, 3),
    ],
)
def test_a_blow_that_heals(meet, a, t, blood):
    game = meet(a, t, CLOSE)
    settle(game, *attack(FIGHT), dice=([], HIT + SCRATCH))
    assert game["A"].blood == blood


ATTACKS = [  # the dice of each blow, how many are allowed, and T's blood and infection after them
    ("Poison Stingers", [HIT + SCRATCH], 2, (2, 0)),
    ("Iron Fists", [MISS, [3, 3, 6]], 2, (0, 0)),
    ("Clawed Hands", [[3, 3, 6]] * 3, 4, (0, 0)),
    ("Gnashing and Tearing", [MISS, [*HIT, 1, 3, 3]], 2, (0, 1)),
    ("Pestilent", [[*CRIT, 1, 1, 3, 3]], 1, (0, 2)),
    ("Overwhelming Horde", [[1, *HIT, *SCRATCH]], 1, (1, 0)),
    ("Gluttonous Horde", [[1, *CRIT, 1, 1, 3, 3]], 1, (1, 0)),
    ("Shield Bash", [[3, 4, 6, *ONE_LESS]], 1, (1, 0)),
]


@pytest.mark.parametrize(("name", "blows", "allowed", "markers"), ATTACKS)
def test_an_attack_with_no_weapon(meet, name, blows, allowed, markers):
    game = meet(unarmed(name), gap=CLOSE, f=having(at=(8, 10)))
    for dice in blows:
        game.do(FIGHT, "A", "T", name, dice=dice)
    assert (game["T"].blood, game["T"].infection) == markers
    assert (game.refusal(FIGHT, "A", "T", name) == Refusal.NONE) == (len(blows) < allowed)


@pytest.mark.parametrize(
    ("a", "weapon", "second"),
    [
        (model("Yeoman", "Polearm", keywords=["Lightning Speed"]), "Polearm", MISS),
        (having(blade=["CLEAVE 2", "Off-hand Second"]), "Trench Club", [3, 3, 6]),
        (model("Yeoman", "Club", "Sword", keywords=["Whirling Dervishes"]), "Sword/Axe", MISS),
        (model("Yeoman", "Club", "Sword", "Shield", keywords=["Annihilator"]), "Sword/Axe", MISS),
    ],
)
def test_a_second_blow(meet, a, weapon, second):
    game = meet(a, gap=CLOSE)
    game.do(FIGHT, "A", "T", 1 if weapon == "Trench Club" else 0, dice=MISS)
    game.do(FIGHT, "A", "T", weapon, dice=second)
    assert game.refusal(FIGHT, "A", "T", weapon) == Refusal.ALREADY_DONE


def test_six_arms_shoot_each_gun_once(meet):
    game = meet(model("Yeoman", "Musket", "Pistol", "Jezzail", keywords=["Six-armed Monstrosity"]))
    for slot in range(3):
        game.do(SHOOT, "A", "T", slot, dice=MISS)
    assert game.refusal(SHOOT, "A", "T", 0) == Refusal.ALREADY_DONE


def test_trample_is_for_the_fallen_ignores_armour_and_leaves_the_fight_action(meet):
    assert meet(having("Trample"), gap=CLOSE).refusal(FIGHT, "A", "T", "Trample") == Refusal.FORBIDDEN
    game = meet(having("Trample"), model("Yeoman", "Reinforced Armour", down=True), CLOSE)
    assert injuries(game.do(FIGHT, "A", "T", "Trample", dice=[*HIT, 1, 4, 4])) == [DOWN]
    assert game.refusal(FIGHT, "A", "T", "Trample") == Refusal.ALREADY_DONE
    game.do(*attack(FIGHT), dice=MISS)


def test_a_swinging_blow_goes_once_at_each_enemy(meet):
    game = meet(having(blade=["Swinging Blow"]), gap=CLOSE, u=having(at=(10, 11.5)))
    game.do(*attack(FIGHT), dice=MISS)
    assert game.refusal(*attack(FIGHT)) == Refusal.ALREADY_DONE
    game.do(*attack(FIGHT, target="U"), dice=MISS)


def test_shredding_makes_a_blow_critical(meet):
    assert injuries(meet(having("Shredding"), gap=CLOSE).do(*attack(FIGHT), dice=CRIT + TWO_MORE)) == [OUT]


@pytest.mark.parametrize("name", ["Martial Prowess", "Weapon Familiarity"])
def test_a_great_sword_that_is_not_heavy_lets_the_charge_die_be_rolled(meet, name):
    game = meet(model("Yeoman", "Greatsword", keywords=[name]), gap=9)
    game.do(CHARGE, "A", "T", dice=[2])
    assert game.gap("A", "T") <= 1


def test_scripture_ignores_armour_and_adds_the_targets_blood(meet):
    game = meet(unarmed("Vengeful Scripture"), model("Yeoman", "Reinforced Armour", blood=3))
    assert injuries(settle(game, SHOOT, "A", "T", 0, dice=(HIT, SCRATCH))) == [OUT]


def test_a_critical_comes_sooner(meet):
    assert injuries(meet(having("Eagle Eyed")).do(*attack(SHOOT), dice=[5, 6, *ONE_MORE])) == [OUT]
    game = meet(having(blade=["Pain Amplifier"]), having(blood=2), CLOSE)
    assert injuries(settle(game, *attack(FIGHT), dice=([5, 5], ONE_MORE))) == [OUT]


@pytest.mark.parametrize(
    ("a", "hit", "dice", "inches"),
    [
        (having(gun=["Mighty Explosion"]), HIT, SCRATCH, 3),
        (having(gun=["Choking Gas"]), HIT, SCRATCH, 3),
        (having(gun=["Inflict Pain"]), CRIT, [1, 3, 3], 3),
    ],
)
def test_a_survivor_is_thrown_d3_inches_back(meet, a, hit, dice, inches):
    game = meet(a)
    game.do(*attack(SHOOT), dice=[*hit, *dice, 6])
    assert game.gap("A", "T") == pytest.approx(NEAR + inches, abs=0.01)


def test_a_model_ducks_behind_terrain_from_a_blast(meet):
    game = meet(having(gun=["Duck", "BLAST 3"], at=(8, 15)), having(at=IN_COVER))
    assert injuries(game.do(SHOOT, "A", to=(8, 21.4), dice=[3, 4, 6, *FELLED])) == [DOWN]  # CQB's +1, less 1


def test_a_bombard_is_deadly_to_its_target_and_fells_the_rest(meet):
    game = meet(having(gun=["Bombard", "BLAST 2"]), u=having(at=(15.5, 10)))
    assert injuries(game.do(*attack(SHOOT), dice=[*HIT, 1, 3, 3, 3, 6, 6, 6])) == [OUT, DOWN]


def test_greek_fire_strikes_all_on_the_way_to_its_target(meet):
    game = meet(having(gun=["Greek Fire"]), gap=6, f=having(at=(13, 10.3)), u=having(at=(15, 12)))
    game.do(*attack(SHOOT), dice=SCRATCH + FELLED)
    assert [game[name].blood for name in "AFTU"] == [0, 1, 1, 0]


def test_an_inferno_takes_its_blood_and_ignores_the_armour_of_its_target(meet):
    assert meet(unarmed("Burning Inferno"), blood=1).refusal(SHOOT, "A", "T", 1) == Refusal.TOO_FEW_MARKERS
    game = meet(unarmed("Burning Inferno"), ARMOURED, blood=3)
    assert injuries(game.do(SHOOT, "A", "T", "Burning Inferno 2", dice=HIT + ONE_MORE)) == [OUT]
    assert game["Spare"].blood == 1


def test_a_spell_takes_friends_blood_first_and_none_from_the_unholy(meet):
    game = meet(
        unarmed("Exquisite Pain"), GRAIL, f=having("DEMONIC", blood=6), u=having(at=(20, 5), blood=4), blood=1
    )
    use(game, "Exquisite Pain", "T")
    assert [game[name].blood for name in ("Spare", "F", "U", "T")] == [0, 6, 3, 2]


ACTIONS = [  # on T or F: the dice, and then its blood, infection and whether it is Down
    ("Divine Judgement", "T", PLAIN, HIT, (1, 0, False)),
    ("Divine Judgement", "T", TROOPER, HIT, (2, 0, False)),
    ("Goetic Gaze", "T", PLAIN, HIT, (1, 0, False)),
    ("Goetic Gaze", "T", PLAIN, CRIT, (2, 0, False)),
    ("Goetic Gaze", "T", PLAIN, MISS, (0, 0, False)),
    ("Away, Serpents!", "T", PLAIN, HIT, (1, 0, True)),
    ("Day of His Wrath", "T", ARMOURED, HIT + FELLED, (1, 0, True)),
    ("Day of His Wrath", "T", ARMOURED, [*CRIT, 1, 4, 4], (1, 0, True)),
    ("The Price of Greed", "T", PLAIN, HIT + FELLED, (1, 0, True)),
    ("The Price of Greed", "T", ARMOURED, [*HIT, 1, 1, 4, 5], (1, 0, True)),
    ("The Price of Greed", "T", ARMOURED, [*CRIT, 1, 1, 1, 4, 5], (1, 0, True)),
    ("Ravenous Infection", "T", PLAIN, [*HIT, NO_STEAL], (0, 1, False)),
    ("Nur Crest", "F", having(blood=1, infection=3), HIT, (0, 3, False)),
    ("Nur Crest", "F", having(blood=1, infection=3), CRIT, (0, 1, False)),
    ("Arise and be Healed!", "F", having(blood=3, down=True), [*HIT, 3], (1, 0, False)),
]


@pytest.mark.parametrize(("name", "whom", "other", "dice", "after"), ACTIONS)
def test_an_action_on_another_model_is_offered_and_takes_effect(meet, name, whom, other, dice, after):
    game = meet(unarmed(name), gap=CLOSE, **{whom.lower(): other})
    assert [(offer.option, offer.target) for offer in offered(game, USE)] == [
        (option(game, name), game.number(whom))
    ]
    use(game, name, whom, dice)
    assert (game[whom].blood, game[whom].infection, game[whom].down) == after


def test_an_action_is_taken_once_within_its_range_and_a_risky_one_ends_the_activation(meet):
    game = meet(having("Goetic Gaze", "Grasp"), gap=12.1)
    gaze, grasp = option(game, "Goetic Gaze"), option(game, "Grasp")
    assert [game.refusal(USE, "A", whom, grasp) for whom in ("T", "Spare")] == [
        Refusal.OUT_OF_RANGE,
        Refusal.NO_TARGET,
    ]
    use(game, "Goetic Gaze", "T", MISS)
    assert game.refusal(USE, "A", "T", gaze) == Refusal.ALREADY_DONE
    game.do(Order.MOVE, "A", to=(11, 10))
    use(game, "Grasp", "T", [*MISS, NO_STEAL])
    assert game.asks() == (1, Phase.CHOOSE)


@pytest.mark.parametrize(
    ("name", "dice", "gap"),
    [("Grasp", HIT, 2), ("Light of Samael", [4, *SCRATCH], 9), ("Coveted Position", [], 5)],
)
def test_an_action_that_moves_its_target(meet, name, dice, gap):
    game = meet(having(name), gap=5, blood=2)
    use(game, name, "T", dice)
    assert game.gap("A", "T") == pytest.approx(gap, abs=0.01)
    assert (game.spot("T") == (10, 10)) == (name == "Coveted Position")


def test_a_field_sample_is_a_blessing(meet):
    game = meet(having("Field Sample"), f=having(blood=1))
    use(game, "Field Sample", "F", HIT)
    assert game["A"].blessings == 1


def test_a_blessed_model_starts_with_its_markers(meet):
    assert meet(having("Blessed 2"))["A"].blessings == 2
    assert meet(having("Blessed"))["A"].blessings == 1


@pytest.mark.parametrize(
    ("name", "gap", "blood"),
    [("Searing Flames", 1.1, 0), ("Searing Flames", 0.9, 1), ("Aura of Pride", 7.9, 1)],
)
def test_enemies_nearby_bleed_as_an_activation_ends(meet, name, gap, blood):
    game = meet(having(name), gap=gap, f=PLAIN)
    game.do(Order.PASS, dice=[NO_STEAL])
    assert (game["T"].blood, game["F"].blood) == (blood, 0)


@pytest.mark.parametrize(("gap", "infection"), [(0.9, 1), (1.1, 0)])
def test_a_model_that_activates_beside_a_carrier_is_infected(meet, gap, infection):
    assert meet(PLAIN, having("Disease Carrier"), gap)["A"].infection == infection


def test_the_unstable_fall_at_six_blood(meet):
    game = meet(PLAIN, having("Unstable", blood=5))
    settle(game, *attack(SHOOT), dice=(HIT, SCRATCH))
    assert game["T"].fate == Fate.OUT_OF_ACTION


@pytest.mark.parametrize(
    ("a", "t", "gap", "words", "refusal"),
    [
        (having("Dignified Conduct"), PLAIN, NEAR, (DASH, "A"), Refusal.FORBIDDEN),
        (PLAIN, having("Barbed Embrace"), CLOSE, (RETREAT, "A"), Refusal.FORBIDDEN),
        (PLAIN, having("Living Shadow"), 18.1, attack(SHOOT), Refusal.FORBIDDEN),
        (PLAIN, having("Living Shadow"), 17.9, attack(SHOOT), Refusal.NONE),
        (PLAIN, PLAIN, NEAR, attack(FIGHT, target="F"), Refusal.NO_TARGET),
        (having("Torturer"), PLAIN, NEAR, attack(FIGHT, target="F"), Refusal.NONE),
        (having("Warning Howl", at=BY_WALL), having(at=(22, 20)), 0, (CHARGE, "A", "T"), Refusal.NONE),
        (having(at=BY_WALL), having(at=(22, 20)), 0, (CHARGE, "A", "T"), Refusal.OUT_OF_SIGHT),
    ],
)
def test_what_an_ability_allows_or_forbids(meet, a, t, gap, words, refusal):
    assert meet(a, t, gap, f=PLAIN, range_cap=24).refusal(*words) == refusal


@pytest.mark.parametrize(
    ("name", "refusals"), [("Aura of Envy", ["FORBIDDEN"] * 2), ("Aura of Greed", ["NONE", "FORBIDDEN"])]
)
def test_a_saint_rules_whom_its_enemies_charge(meet, name, refusals):
    game = meet(PLAIN, having(name), 5, u=having(at=(15.5, 11.7)))
    assert [Refusal.of(game.refusal(CHARGE, "A", whom)).name for whom in "TU"] == refusals


def test_a_torturer_that_strikes_a_friend_attacks_no_more(meet):
    game = meet(model("Yeoman", "Club", "Sword", keywords=["Torturer"]), gap=CLOSE, f=PLAIN)
    game.do(FIGHT, "A", "F", 0, dice=MISS)
    assert game.refusal(FIGHT, "A", "T", 1) == Refusal.FORBIDDEN


@pytest.mark.slow
def test_a_friend_whipped_to_death_adds_a_die_to_the_next_morale_test(meet):
    game = meet(having("Whip of God"), f=PLAIN)
    game.do(*attack(FIGHT, target="F"), dice=HIT + KILLED)
    assert morale_dice(game.state, game.table.setup, 1) == 1


@pytest.mark.parametrize(("a", "tests"), [(having("Proud Defiance"), False), (PLAIN, True)])
def test_the_proud_test_no_morale(meet, a, tests):
    game = meet(a)
    game.editor.remove("Spare")
    assert must_test(game.state, game.table.setup, 1) == tests


def test_a_martyr_sums_four_dice_hurts_those_beside_it_more_and_is_no_loss(meet):
    game = meet(unarmed("Martyrdom Device", "Awaited"), gap=CLOSE, u=having(at=(10, 13.5)))
    events = use(game, "Martyrdom Device", dice=[*ONE_MORE, *FELLED, 2, 2, 2, 3, NO_STEAL])
    assert injuries(events) == [OUT, DOWN, OUT]
    assert not must_test(game.state, game.table.setup, 1)


def reach(game):
    """The whole inches that A may move."""
    return max(
        inches for inches in range(1, 10) if not game.refusal(Order.MOVE, "A", to=(10, 10 + inches - 0.01))
    )


def test_what_changes_movement(meet):
    assert reach(meet(PLAIN, having("Sandstorm"), 20)) == 5
    assert reach(meet(PLAIN, having("Sandstorm", down=True), 20)) == 6
    game = meet(having("Slow"))
    assert reach(game) == 6
    game.do(DASH, "A", dice=HIT)
    assert reach(game) == 3
    game = meet(having("Gusts of Wind"))
    use(game, "Gusts of Wind")
    assert reach(game) == 9


def test_a_war_horn_helps_dashes_and_charges_this_turn(meet):
    game = meet(having("War horn"), gap=11)
    use(game, "War horn")
    assert foresee(game.state, game.table.setup, game.command(DASH, "A")).dice == 1
    game.do(CHARGE, "A", "T", dice=[1, 5])
    assert game.gap("A", "T") <= 1


@pytest.mark.parametrize(("first", "net"), [(True, 1), (False, 0)])
def test_a_counter_charge_must_be_the_first_action(meet, first, net):
    game = meet(having("Counter-Charge"))
    if not first:
        game.do(DASH, "A", dice=HIT)
    game.do(CHARGE, "A", "T", dice=[1])
    assert game.net_dice(*attack(FIGHT)) == net


def test_axe_mastery_is_one_more_blow_after_a_charge(meet):
    game = meet(having("Axe Mastery"))
    game.do(CHARGE, "A", "T", dice=[1])
    assert injuries(use(game, "Axe Mastery", "T", HIT + SCRATCH)) == [MINOR]
    assert game.refusal(*attack(FIGHT)) == Refusal.NONE


@pytest.mark.parametrize(("t", "dice", "charged"), [(PLAIN, [1], True), (DEMON, [], False)])
def test_the_hateful_charge_as_they_activate(meet, t, dice, charged):
    game = meet(having("Hateful"), t, 5, dice=dice)
    assert (game.gap("A", "T") <= 1, game["A"].deeds.charged) == (charged, charged)


@pytest.mark.parametrize(("a", "down"), [(having(down=True), True), (model("Brazen Bull", down=True), False)])
def test_a_lion_pins_the_small(meet, a, down):
    game = meet(a, having("Pin"), CLOSE)
    assert (game["A"].down, game.refusal(RETREAT, "A") == Refusal.NONE) == (down, not down)


@pytest.mark.parametrize(
    ("a", "t", "blood", "dice"),
    [
        (having("Unstoppable"), PLAIN, 0, []),
        (having("Unstoppable"), model("Communicant", "Club"), 0, [1, 1, 1, 1]),
        (having("Shadow Walker"), PLAIN, 2, []),
        (having("Shadow Walker"), PLAIN, 1, MISS),
    ],
)
def test_a_retreat_with_no_parting_blow(meet, a, t, blood, dice):
    game = meet(a, t, CLOSE, blood=blood)
    game.do(RETREAT, "A", dice=dice)
    assert game["Spare"].blood == blood % 2


def test_a_slash_that_draws_blood_lets_a_dash_leave_the_melee(meet):
    game = meet(having(blade=["Slashing Attack"]), PLAIN, CLOSE)
    game.do(*attack(FIGHT), dice=HIT + SCRATCH)
    game.do(DASH, "A", dice=HIT)
    assert game.refusal(Order.MOVE, "A", to=(5, 10)) == Refusal.NONE


def test_a_talisman_saves_one_activation(meet):
    game = meet(having("Talisman", gun=["RISKY"]))
    game.do(DASH, "A", dice=MISS)
    game.do(*attack(SHOOT), dice=[*MISS, NO_STEAL])
    assert game.asks() == (1, Phase.CHOOSE)


def test_a_buzz_makes_every_roll_risky(meet):
    game = meet(PLAIN, having("Maddening Buzz"))
    game.do(*attack(SHOOT), dice=[*MISS, NO_STEAL])
    assert game.asks() == (1, Phase.CHOOSE)


@pytest.mark.parametrize(("again", "down"), [(HIT, False), ([1, 6, NO_STEAL], True)])
def test_the_eye_of_god_rolls_again_and_falls_on_a_one(meet, again, down):
    game = meet(having("Eye of God"))
    second = sum(min(dice) > 1 and sum(dice) >= 7 for dice in product(range(1, 7), repeat=2)) / 36
    chance = foresee(game.state, game.table.setup, game.command(DASH, "A")).chance
    assert chance == pytest.approx(21 / 36 + 15 / 36 * second)
    game.do(DASH, "A", dice=MISS + again)
    assert (game["A"].down, game["A"].deeds.over) == (down, down)


def test_the_odds_of_an_attack_count_abilities(meet):
    def kill(a, t):
        game = meet(a, t)
        return foresee(game.state, game.table.setup, game.command(*attack(SHOOT))).kill

    # 20 plain hits and a critical in 36; Out of Action 113 times in 216 at +1, and 900 in 1,296 at +2.
    tough = having("TOUGH", reprieved=True)
    assert kill(having("Mubarizun"), tough) == pytest.approx(20 / 36 * 113 / 216 + 1 / 36 * 900 / 1296)
    assert kill(PLAIN, having("Golem")) == 0


@pytest.mark.parametrize(
    ("a", "t", "words", "dice", "answers"),
    [
        (having("Morphean Mind", blood=3), PLAIN, attack(DASH), [], {("SPEND", 1)}),
        (
            having("Plague Almoner"),
            having(blood=5),
            attack(SHOOT),
            HIT,
            {*product(["SPEND"], range(1, 6)), ("BLOODBATH", 0)},
        ),
        (PLAIN, having("More Worm than Man", infection=6), attack(SHOOT), HIT, {("BLOODBATH", 0)}),
    ],
)
def test_the_markers_that_may_be_spent(meet, a, t, words, dice, answers):
    game = meet(a, t)
    game.do(*words, dice=dice)
    assert {(Order.of(offer.kind).name, offer.option) for offer in game.table.offers().values()} - {
        ("PASS", 0)
    } == answers


def test_a_guiding_strike_that_draws_blood_helps_the_next_attack(meet):
    game = meet(having("Guiding Strike"), f=PLAIN)
    game.do(*attack(SHOOT), dice=HIT + SCRATCH)
    game.activate("F")
    assert game.net_dice(*attack(SHOOT, "F")) == 1


def test_a_cadre_takes_the_hit(meet):
    game = meet(PLAIN, having("Cadre of Flesh"), u=model("Grail Thrall", at=(14, 13.5)))
    game.do(*attack(SHOOT), dice=HIT)
    game.do(Order.GUARD, "U", dice=ONE_LESS)
    assert (game["T"].blood, game["U"].blood) == (0, 1)


def test_a_missed_blow_is_answered_once(meet):
    game = meet(having("Counterattack"), having("Counterattack"), CLOSE)
    assert injuries(game.do(*attack(FIGHT), dice=MISS + HIT + SCRATCH)) == [MINOR]
    meet(having("Counterattack"), having("Counterattack"), CLOSE).do(*attack(FIGHT), dice=MISS + MISS)


def test_a_missed_assassin_may_slip_six_inches_out_of_a_melee(meet):
    game = meet(PLAIN, having("Time Slip"), CLOSE)
    game.do(*attack(FIGHT), dice=MISS)
    x, y = game.spot("T")
    assert (game.asks(), bool(offered(game, Order.MOVE))) == ((HORDE, Phase.EVADE), True)
    assert game.refusal(Order.MOVE, "T", to=(x + 6.1, y)) == Refusal.TOO_FAR
    game.do(Order.MOVE, "T", to=(x + 5.9, y))
    assert game.asks() == (1, Phase.ACT)


def test_an_assassin_that_has_charged_and_fought_strikes_a_second_enemy(meet):
    game = meet(having("Temporal Assassin"), u=having(at=(10, 18)))
    game.do(CHARGE, "A", "T", dice=[1])
    assert game.refusal(USE, "A", "U", option(game, "Temporal Assassin")) == Refusal.FORBIDDEN
    game.do(*attack(FIGHT), dice=MISS)
    assert injuries(use(game, "Temporal Assassin", "U", HIT + FELLED)) == [DOWN]
    assert game.gap("A", "U") <= 1


def test_a_portal_goes_six_inches_through_a_wall(meet):
    game = meet(having("Goetic Portal", at=(18, 22)), having(at=(5, 5)))
    use(game, "Goetic Portal", dice=[1, *HIT], to=(30, 22))
    assert game.spot("A") == pytest.approx((24, 22), abs=0.01)


def test_the_left_hand_path_leads_from_terrain_to_terrain(meet):
    game = meet(having("Left-Hand Path", at=BY_WALL), having(at=(5, 5)), blood=2)
    use(game, "Left-Hand Path", to=(8, 25))
    assert game.spot("A") == pytest.approx((8, 23.5), abs=0.1)


def test_an_alchemist_changes_its_element(meet):
    game = meet(having("Mastery of the Elements", "Elemental Change"), having("NEGATE FIRE"))
    use(game, "Change to Gas", dice=HIT)
    game.do(*attack(SHOOT), dice=HIT + SCRATCH)
    assert game["T"].blood == 2


@pytest.mark.parametrize(
    ("name", "dice"), [("Guided Path", [1, *HIT, *KILLED]), ("Echo of his Word", HIT + ONE_MORE)]
)
def test_a_sacrament_lasts_through_the_next_activation(meet, name, dice):
    game = meet(unarmed("Ammunition Sacrament"), f=PLAIN)
    use(game, name, "F", HIT)
    game.activate("F")
    assert injuries(game.do(*attack(SHOOT, "F"), dice=dice)) == [OUT]
    game.do(Order.PASS)
    assert game.state.marks[game.number("F")] == 0


def test_a_follower_joins_an_activation_and_does_not_end_with_it(play):
    game = play({"A": having(at=(10, 10)), "F": having("Faithful Followers", at=(10, 11.5))})
    game.activate("A", "F")
    game.do(DASH, "A", dice=MISS)
    assert game.refusal(DASH, "F") == Refusal.NONE


@pytest.mark.parametrize(("name", "whom"), [("Voice of God", "T"), ("Machine Learning", "F")])
def test_a_model_that_is_called_on_activates_at_once(meet, name, whom):
    game = meet(having(name), f=having("ARTIFICIAL"), u=having(at=(20, 5)))
    use(game, name, whom, HIT)
    assert [offer.actor for offer in offered(game, Order.ACTIVATE)] == [game.number(whom)]


def test_gruesome_cover_follows_a_kill(meet):
    game = meet(having("Gruesome Cover"), gap=CLOSE)
    assert game.refusal(USE, "A", option=option(game, "Gruesome Cover")) == Refusal.FORBIDDEN
    game.do(*attack(FIGHT), dice=HIT + KILLED)
    use(game, "Gruesome Cover", dice=HIT)
    assert (game["A"].dug_in, game["A"].deeds.over) == (True, True)


def hidden(meet):
    game = meet(having("Hide", at=BY_WALL), having(at=(15, 20)))
    use(game, "Hide", dice=[1, *HIT])
    return game


def test_the_hidden_cannot_be_shot_or_charged_until_an_enemy_comes_near(meet):
    open_ground = meet(having("Hide"))
    assert open_ground.refusal(USE, "A", option=option(open_ground, "Hide")) == Refusal.FORBIDDEN
    game = hidden(meet)
    game.activate("T")
    assert [game.refusal(*attack(SHOOT, "T", "A")), game.refusal(CHARGE, "T", "A")] == [Refusal.FORBIDDEN] * 2
    game.do(Order.MOVE, "T", to=(17.1, 20))
    assert game.refusal(*attack(SHOOT, "T", "A")) == Refusal.NONE


@pytest.mark.parametrize(
    ("words", "keys"), [(attack(SHOOT), {"dice": MISS}), ((Order.MOVE, "A"), {"to": (19.4, 21)})]
)
def test_a_shot_or_a_move_ends_hiding(meet, words, keys):
    game = hidden(meet)
    game.do(*words, **keys)
    game.activate("T")
    assert game.refusal(*attack(SHOOT, "T", "A")) == Refusal.NONE


@pytest.mark.parametrize(
    ("names", "dice", "blood", "cleared"),
    [
        ([], SCRATCH, 2, True),
        (["Negate Mined"], [], 0, False),
        (["Defuse Mine"], HIT, 0, True),
        (["Defuse Mine"], MISS + SCRATCH, 2, True),
    ],
)
def test_a_mine_goes_off_with_shrapnel_when_its_terrain_is_touched(meet, names, dice, blood, cleared):
    game = meet(having("Set Mine", at=(6, 21.4)), having(*names, at=(11, 26)))
    use(game, "Set Mine", dice=[1, 1, *HIT])
    game.activate("T")
    game.do(Order.MOVE, "T", to=(11, 23.6), dice=dice)
    assert (game["T"].blood, not game.state.mines.any()) == (blood, cleared)


def test_the_wheels_victim_takes_the_shrines_wounds_until_it_dies(meet):
    gun = having(gun=["AUTOMATIC 3"])
    game = meet(model("Anchorite Shrine"), gun, f=model("Trench Pilgrim", at=(5, 5)))
    use(game, "Broken on the Wheel", "F")
    assert game["F"].fate == Fate.FREED
    game.activate("T")
    assert injuries(game.do(*attack(SHOOT, "T", "A"), dice=HIT + FELLED)) == [MINOR]
    assert injuries(settle(game, *attack(SHOOT, "T", "A"), dice=(HIT, KILLED))) == [UNHURT]
    assert game["A"].blood == 0
    assert injuries(game.do(*attack(SHOOT, "T", "A"), dice=[*HIT, 6, 6])) == [DOWN]  # TOUGH, through -3


def test_the_devoured_bleed_inside_and_come_out_down(meet):
    game = meet(having("Devour the Guilty"), PLAIN, CLOSE, tokens=0)
    use(game, "Devour the Guilty", "T", HIT)
    assert (game.is_present("T"), game["T"].fate) == (False, Fate.SWALLOWED)
    game.do(Order.PASS)
    game.end_turn()
    game.activate("A")
    use(game, "Purge", dice=[1, 1, 1, 1, *HIT])
    assert (game["T"].blood, game["T"].down, game.gap("A", "T") <= 1) == (1, True, True)


@pytest.mark.parametrize(
    ("name", "gap", "dice", "blood"),
    [
        ("Fight Command", CLOSE, [1, *HIT, *SCRATCH], 1),
        ("Shoot Command", NEAR, HIT + SCRATCH, 1),
        ("Move Command", NEAR, [], 0),
    ],
)
def test_a_slavemaster_commands_a_fiend(meet, name, gap, dice, blood):
    fiend = model("Yoke Fiend", "Pistol" if gap == NEAR else "Club", at=(10, 15))
    game = meet(unarmed("Slavemaster"), having(at=(11.13 + gap, 15)), f=fiend, blood=1)
    use(game, name, "F", dice)
    assert (game["T"].blood, game.asks()[1] == Phase.EVADE, game["F"].deeds.activated) == (
        blood,
        not blood,
        False,
    )


@pytest.mark.parametrize(
    ("a", "keys", "refusal"),
    [
        (having("Forward Positions"), {"to": (16, 30.5)}, Refusal.NONE),
        (having("Forward Positions"), {"to": (16, 29)}, Refusal.TOO_FAR),
        (having("Automaton Destrier"), {"target": 4}, Refusal.NONE),
        (PLAIN, {"target": 4}, Refusal.NO_TARGET),
    ],
)
def test_where_a_model_may_deploy(play, a, keys, refusal):
    game = play({"A": a}, second={"B": having(at=(3, 3))}, mode="opposed")
    game.editor.remove("B")
    game.state.phase = Phase.DEPLOY
    assert game.refusal(Order.DEPLOY, "A", **keys) == refusal


@pytest.mark.parametrize(
    ("b", "refusal"), [(having("Survey the Land"), Refusal.EXPOSED), (PLAIN, Refusal.NONE)]
)
def test_a_lookout_keeps_infiltrators_further_off(play, b, refusal):
    game = play({"A": having("INFILTRATOR")}, second={"B": b.standing((28, 23))}, mode="opposed")
    game.editor.remove("Spare")
    game.state.phase = Phase.DEPLOY
    assert game.refusal(Order.DEPLOY, "A", to=(14, 23)) == refusal


def test_every_shipped_ability_is_tried_here():
    assert (
        set(abilities()) - set(re.findall('"([^"\n]+)"', Path(__file__).read_text(encoding="utf-8"))) == set()
    )
