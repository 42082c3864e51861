"""What CQB adds to the core rules: set-up, steals, tokens, relics, morale and who wins."""

import math

import numpy as np
import pytest

import wargym
from tests.cqb.rules.sandbox import HIT, KILLED, MISS, NO_STEAL, STEAL, TROOPER, injuries, model, of_kind
from wargym.envs.core.menu import make_command
from wargym.envs.cqb.codes import EventKind, Injury, Order, Refusal
from wargym.envs.cqb.state import HORDE, RELIC, TOKENS, Fate, Phase

YEOMAN = model("Yeoman")
AT_THE_CRATE, BY_THE_DOOR, DOOR = (28.4, 6), (16, 31), 1
ONE_TOKEN = [1]  # the D3 of the only crate


def test_the_largest_band_deploys_first_then_each_in_turn_and_d3_tokens_come_to_each_crate():
    table = wargym.make_table("cqb", config={"bands": ["antioch", "grail"]})  # five models and six
    seats = []
    while len(seats) < 10:
        seats.append(int(table.position.to_move))
        placed = of_kind(table.play(table.offers()[1], dice=[]), EventKind.DEPLOYED)[0]
        door = table.setup.entrances[placed.target]
        assert math.dist((placed.x, placed.y), (door.x, door.y)) < 3
    assert seats == [2, 1] * 5
    assert table.refusal(make_command(Order.DEPLOY, 10, 0)) == Refusal.NO_TARGET  # the other band's entrance
    tokens = of_kind(table.play(table.offers()[1], dice=[1, 2, 3, 4, 6]), EventKind.TOKEN_PLACED)
    assert np.bincount([token.target for token in tokens]).tolist() == [1, 1, 2, 2, 3]
    assert (table.position.to_move, table.position.turn) == (1, 1)  # the fewer models begin
    assert table.position.caches["relics"].sum() == 10


def test_an_infiltrator_deploys_last_and_beyond_eight_inches_of_the_crates(play):
    table = wargym.make_table("cqb", config=play({"Mole": model("Trench Mole")}).table.config)
    assert table.refusal(make_command(Order.DEPLOY, 0, 0)) == Refusal.WRONG_MODEL
    table.play(make_command(Order.DEPLOY, 1, 0))
    refusals = [table.refusal(make_command(Order.DEPLOY, 0, points=[(x, 6)])) for x in (20.4, 20.6)]
    assert refusals == [Refusal.NONE, Refusal.EXPOSED]


@pytest.mark.parametrize(("die", "seat"), [(NO_STEAL, 1), (STEAL, HORDE)])
def test_the_horde_steals_an_activation_on_a_4(duel, die, seat):
    game = duel(YEOMAN, TROOPER, 7)
    game.do(Order.PASS, dice=[die])
    assert game.asks() == (seat, Phase.CHOOSE)


def test_the_horde_steals_once_between_two_activations_and_each_model_acts_once(duel):
    game = duel(YEOMAN, TROOPER, 7, {"B": YEOMAN.standing((3, 3))}, {"U": TROOPER.standing((30, 30))})
    game.do(Order.PASS, dice=[STEAL])
    game.do(Order.ACTIVATE, "T")
    game.do(Order.PASS)
    assert game.refusal(Order.ACTIVATE, "A") == Refusal.WRONG_MODEL
    game.do(Order.ACTIVATE, "B")
    game.do(Order.PASS, dice=[STEAL])
    assert [offer.actor for offer in game.table.offers().values()] == [game.number("U")]


def test_bands_take_turns(play):
    game = play({"A": YEOMAN.standing((10, 10))}, second={"B": YEOMAN.standing((12, 10))})
    for name, following in (("A", 2), ("B", 1)):
        game.do(Order.ACTIVATE, name)
        game.do(Order.PASS)
        assert game.asks() == (following, Phase.CHOOSE)


@pytest.mark.parametrize(
    ("leftovers", "dice", "seat", "turn"), [(False, ONE_TOKEN, 1, 2), (True, [], HORDE, 1)]
)
def test_nothing_is_stolen_after_the_last_activation_but_by_option_the_rest_act(
    play, leftovers, dice, seat, turn
):
    game = play({}, {"T": TROOPER.standing((30, 30))}, leftovers_act=leftovers)
    game.activate("Spare")
    game.do(Order.PASS, dice=dice)
    assert (game.state.to_move, game.state.turn) == (seat, turn)


def approaching_a_token(play, at=(20, 10), **config):
    game = play({"A": YEOMAN.standing((10, 10))}, {"E": TROOPER, "F": TROOPER}, **config)
    game.editor.put_token(0, *at)
    game.activate("A")
    return game


@pytest.mark.parametrize(("dice", "name"), [([4], "Trooper 1"), ([5, 2], "F"), ([6, 1], "E")])
def test_a_move_that_ends_within_eight_inches_reveals_a_standard_model_or_on_a_5_an_elite(play, dice, name):
    game = approaching_a_token(play)
    game.do(Order.MOVE, "A", to=(11.1, 10), dice=dice)
    assert (game.spot(name), game.state.tokens[0].on_table) == ((20, 10), False)
    game.do(Order.PASS, dice=[STEAL])
    assert game.refusal(Order.ACTIVATE, name) == Refusal.NONE


@pytest.mark.parametrize(("sight_reveals", "dice"), [(False, []), (True, [1])])
def test_sight_alone_reveals_only_by_option(play, sight_reveals, dice):
    game = approaching_a_token(play, sight_reveals=sight_reveals)
    game.do(Order.MOVE, "A", to=(10.9, 10), dice=dice)
    assert game.is_present("Trooper 1") == sight_reveals


def test_a_token_is_revealed_through_a_wall(play):
    game = approaching_a_token(play, at=(22, 20))
    game.do(Order.MOVE, "A", to=(14.5, 13.9))
    game.do(Order.DASH, "A", dice=HIT)
    game.do(Order.MOVE, "A", to=(17, 19), dice=[1])
    assert game.is_present("Trooper 1")


def test_the_fallen_do_not_return_so_a_token_may_be_an_echo(play):
    game = approaching_a_token(play)
    for name in ("Trooper 1", "Trooper 2"):
        game.editor.remove(name)
    assert of_kind(game.do(Order.MOVE, "A", to=(12, 10), dice=[1]), EventKind.ECHO)


def test_a_revealed_model_keeps_an_inch_away_and_wakes_no_model_that_has_acted(duel):
    game = duel(YEOMAN, TROOPER, 7)
    game["T"].deeds.activated = True
    game.editor.put_token(0, 10, 14)
    game.do(Order.MOVE, "A", to=(10, 14), dice=[1])  # a token blocks nothing
    assert 1 < game.gap("A", "Trooper 1") < 1.4
    assert game["T"].deeds.activated


@pytest.mark.parametrize(
    ("token", "to", "refusal"),
    [
        ((30, 23), (30, 26.9), Refusal.NONE),
        ((30, 23), (25.5, 24), Refusal.TOO_FAR),
        ((27, 23), (23.5, 23), Refusal.NO_AMBUSH),  # within 8 inches
        ((27, 29), (27, 32.9), Refusal.NONE),
        ((24, 31), (22, 34), Refusal.NO_AMBUSH),  # into the Spare's sight
        ((15, 8), (15, 11), Refusal.NONE),  # it was in sight already
    ],
)
def test_a_token_creeps_four_inches_but_not_into_sight_or_reach(play, token, to, refusal):
    game = play({"A": YEOMAN.standing((15, 23))})
    game.put("Spare", (19, 20))
    game.editor.put_token(0, *token)
    game.end_turn()
    assert game.asks() == (HORDE, Phase.CREEP)
    assert game.refusal(Order.CREEP, 0, to=to) == refusal


def test_d3_tokens_appear_at_the_end_of_a_turn_and_are_revealed_if_a_model_is_near(play):
    game = play({})
    game.end_turn(dice=[5])
    assert game.state.tokens["on_table"].sum() == 3
    game = play({"A": YEOMAN.standing((24, 6))})
    assert len(of_kind(game.end_turn(dice=[3, 1, 1]), EventKind.REVEALED)) == 2


def test_there_are_only_twenty_tokens(play):
    game = play({})
    for token in range(TOKENS - 1):
        game.editor.put_token(token, 30, 20)
    game.end_turn()
    for _ in range(TOKENS - 2):
        game.do(Order.PASS)
    assert len(of_kind(game.do(Order.PASS, dice=[6]), EventKind.TOKEN_PLACED)) == 1


@pytest.mark.parametrize(("dice", "taken"), [(HIT, 1), (MISS, 0)])
def test_a_model_touching_a_crate_has_one_plain_roll_for_a_relic(play, dice, taken):
    game = play({"A": YEOMAN.standing(AT_THE_CRATE)})
    game.activate("A")
    game.do(Order.TAKE, "A", 0, dice=dice)
    assert (game["A"].relic, game.state.caches[0].relics, game.asks()) == (taken, 2 - taken, (1, Phase.ACT))
    assert game.refusal(Order.TAKE, "A", 0) == (Refusal.HANDS_FULL if taken else Refusal.ALREADY_DONE)


def test_nobody_takes_a_relic_from_afar_or_for_the_horde(play):
    game = play({"A": YEOMAN.standing((28, 6))}, {"T": TROOPER.standing((31.5, 6))})
    for name, refusal in (("A", Refusal.OUT_OF_RANGE), ("T", Refusal.HANDS_FULL)):
        game.activate(name)
        assert game.refusal(Order.TAKE, name, 0) == refusal


def test_a_fallen_bearers_relic_lies_there_for_another_to_take(play):
    band = {"A": model("Yeoman", at=(10, 10), relic=True), "B": YEOMAN.standing((9, 10))}
    game = play(band, {"T": model("Yeoman", "Trench Club", at=(11.5, 10))})
    game.activate("T")
    game.do(Order.FIGHT, "T", "A", dice=HIT + KILLED)
    game.activate("B")
    game.do(Order.TAKE, "B", 1, dice=HIT)
    assert game["B"].relic


def test_a_relic_is_thrown_as_a_frag_grenade_even_from_melee_and_may_catch_the_thrower(duel):
    game = duel(model("Yeoman", relic=True), TROOPER, 0.5)
    events = game.do(Order.SHOOT, "A", "T", RELIC, dice=[*HIT, 1, 1, 1, 1, 4, 5])
    assert injuries(events) == [Injury.MINOR, Injury.OUT_OF_ACTION]
    assert (game["A"].relic, game["A"].blood) == (False, 2)


@pytest.mark.parametrize(("already", "outcome"), [(1, [0, 0]), (2, [0, 1])])
def test_a_relic_counts_once_it_is_off_the_table_and_the_third_wins(play, already, outcome):
    game = play({"A": model("Yeoman", at=BY_THE_DOOR, relic=True)})
    game.state.forces[1].relics_out = already
    game.activate("A")
    assert game.refusal(Order.LEAVE, "A", 0) == Refusal.TOO_FAR
    game.do(Order.LEAVE, "A", DOOR)
    assert (game["A"].fate, game.state.forces[1].relics_out) == (Fate.LEFT, already + 1)
    assert game.state.outcome[:2].tolist() == outcome


def test_the_horde_wins_if_three_relics_are_not_out_by_the_end_of_turn_4(play):
    game = play({"A": model("Yeoman", at=BY_THE_DOOR, relic=True)})
    game.state.forces[1].relics_out = 2
    game.editor.new_turn(4)
    game.end_turn()
    assert game.state.outcome[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("carried", "out", "outcome"),
    [(True, 0, [0, 1, 0]), (True, 1, [0, 0.5, 0.5]), (True, 2, [0, 0, 1]), (False, 0, [1, 0, 0])],
)
def test_among_rivals_the_most_relics_win_carried_or_out(play, carried, out, outcome):
    band, rival = {"A": model("Yeoman", at=(10, 10), relic=carried)}, {"B": YEOMAN.standing((30, 30))}
    game = play(band, second=rival, mode="opposed")
    game.state.forces[2].relics_out = out
    game.editor.new_turn(4)
    game.end_turn()
    assert game.state.outcome[:3].tolist() == outcome


@pytest.mark.parametrize(("mode", "refusal"), [("co-op", Refusal.NO_TARGET), ("opposed", Refusal.NONE)])
def test_only_rivals_attack_each_other(duel, mode, refusal):
    game = duel(model("Yeoman", "Pistol"), TROOPER, 7, second={"B": YEOMAN.standing((10, 14))}, mode=mode)
    assert game.refusal(Order.SHOOT, "A", "B") == refusal


def test_rivals_roll_off_a_tie_for_the_initiative(play):
    game = play({}, second={"B": YEOMAN.standing((30, 30))}, mode="opposed")
    game.end_turn(dice=[*ONE_TOKEN, 4, 4, 2, 5])
    assert game.asks() == (2, Phase.CHOOSE)


def battered(play, survivor=YEOMAN, horde=TROOPER, fate=Fate.OUT_OF_ACTION):
    """A band of four, with one Down and one gone."""
    band = {
        "A": survivor.standing((3, 3)),
        "B": model("Yeoman", at=(3, 6), down=True, relic=True),
        "C": YEOMAN,
    }
    game = play(band, {"T": horde})
    game.editor.remove("C", fate)
    return game


@pytest.mark.parametrize(
    ("terms", "dice", "shaken"),
    [
        ({}, HIT, False),
        ({}, MISS, True),
        ({"fate": Fate.LEFT}, [], False),
        ({"survivor": model("Lieutenant")}, [1, 3, 4], False),
        ({"survivor": model("Lieutenant", down=True)}, MISS, True),
        ({"horde": model("Corpse Guard")}, [3, 3, 6], True),
        ({"horde": model("Corpse Guard"), "survivor": model("Corpse Guard")}, HIT, False),
    ],
)
def test_a_band_tests_its_morale_at_half_strength(play, terms, dice, shaken):
    game = battered(play, **terms)
    game.end_turn(dice=ONE_TOKEN + dice)
    assert game.state.forces[1].shaken == shaken


@pytest.mark.parametrize(("dice", "stays"), [(HIT, True), (MISS, False)])
def test_a_shaken_band_steadies_or_flees_and_drops_its_relics_while_its_ally_plays_on(play, dice, stays):
    game = play(
        {"A": model("Yeoman", at=(3, 3), relic=True)}, {"T": TROOPER}, second={"B": YEOMAN.standing((30, 30))}
    )
    game.state.forces[1].shaken, game.state.forces[1].relics_out = True, 1
    game.end_turn(dice=ONE_TOKEN + dice)
    assert (game.is_present("A"), game.state.caches[1].relics, game.state.forces[1].shaken) == (
        stays,
        1 - stays,
        False,
    )
    assert (game.state.forces[1].relics_out, game.state.turn, game.table.over) == (1, 2, False)


@pytest.mark.parametrize(("lost", "present", "tests"), [(2, 0, False), (3, 3, True), (3, 4, False)])
def test_the_horde_tests_once_it_has_lost_three_and_as_many_as_it_has_revealed(play, lost, present, tests):
    fallen = {f"Dead{letter}": TROOPER for letter in "abc"[:lost]}
    game = play({}, fallen | {f"Live{x}": TROOPER.standing((x, 30)) for x in range(24, 24 + 2 * present, 2)})
    for name in fallen:
        game.editor.remove(name)
    game.end_turn(dice=ONE_TOKEN + MISS * tests)
    assert game.state.forces[HORDE].shaken == tests


def test_a_horde_that_flees_leaves_its_tokens_and_is_steady_again(play):
    game = play({}, {"T": TROOPER.standing((30, 30))})
    game.state.forces[HORDE].shaken = True
    game.end_turn(dice=ONE_TOKEN + MISS)
    assert (game["T"].fate, game.state.tokens[0].on_table, game.state.forces[HORDE].shaken) == (
        Fate.FLED,
        True,
        False,
    )
