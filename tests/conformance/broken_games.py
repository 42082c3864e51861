"""For each conformance check, the hill broken in just the way that the check is there to catch.

They run as plain Python, with NUMBA_DISABLE_JIT=1, so that none needs compiling.
"""

from dataclasses import replace
from itertools import count
from unittest.mock import patch

import gymnasium

import tests.conftest  # noqa: F401 (registers the example game)
from examples import hill
from wargym.envs.core.game import Game
from wargym.envs.core.records import Codes
from wargym.envs.core.state import finish
from wargym.envs.render.scene import Scene
from wargym.evaluation import conformance

clock = count()


class Refusal(Codes):
    NONE = ""
    NO = "never"


def then(rule, fault):
    def broken(*arguments):
        rule(*arguments)
        fault(*arguments)

    return broken


def shows_the_order(state, setup, seat, view):
    view.lead += 0.1 * state.sides[0].order * (state.to_move == 1)


def shows_the_dice(state, setup, seat, view):
    view.lead += int(state.dice.stream) % 7 / 10


def reads_a_clock(state, setup, *_):
    state.dice.stream = next(clock)


def shows_a_clock(state, setup, seat, view):
    view.time = next(clock) % 97 / 97


def shows_too_much(state, setup, seat, view):
    view.lead = 11.0


def pays_nobody(state, setup, command):
    if state.to_move < 0:
        finish(state, 0)


def hears_the_log(state, setup, command):
    state.sides[0].points += state.log.book != 0


def takes_any_amount(state, setup, command):
    state.sides[0].strength[0] -= 5 * (command.amount != 0)


def moves_a_company(state, setup, menu, dice):
    state.sides[0].marched[0] += 1
    return 0


def peeks(state, setup, menu, dice):
    return hill.greedy(state, setup, menu, dice) if state.to_move and state.sides[0].order else 0


def needs_a_whole_menu(state, setup, menu, dice):
    return 0 if menu.brief else hill.scripted(state, setup, menu, dice)


def remembers_too_long(state, setup, menu):
    menu.features[0].legal += menu.memo.unused
    menu.memo.unused = True


def no_negative_strength(states, setups):
    assert (states.sides.strength >= 0).all(), "strength is negative"


def only_amounts_go_unchecked(state, setup, command):
    is_order = 0 <= command.kind < 3 and 0 <= command.actor < 3
    return 0 if is_order else 1


NO_REDRAW = Game.__dataclass_fields__["redraw"].default
LEAKING = then(hill.observe, shows_the_order)
TICKING = {"observe": then(hill.observe, shows_a_clock)}

# The check, what is changed in the game, and the words of the fault that the check must name.
BROKEN = [
    ("it_is_registered_under_its_name_and_has_the_baselines", {"bots": {}}, "needs the bots"),
    ("play_keeps_the_invariants_and_ends", {"observe": shows_too_much}, "out of bounds"),
    ("play_keeps_the_invariants_and_ends", {"apply": then(hill.apply, pays_nobody)}, "do not add up"),
    (
        "a_seed_gives_the_same_games_at_any_batch_size_and_thread_count",
        {"start": then(hill.start, reads_a_clock)},
        "changed the games",
    ),
    (
        "copies_and_pickles_have_the_same_future_and_are_independent",
        {"apply": then(hill.apply, reads_a_clock)},
        "another way",
    ),
    ("no_seat_sees_secrets_or_future_dice", {"observe": LEAKING}, "sees a secret"),
    ("no_seat_sees_secrets_or_future_dice", {"observe": then(hill.observe, shows_the_dice)}, "sees a secret"),
    ("no_seat_sees_secrets_or_future_dice", {"bots": {"scripted": peeks}}, "peeks"),
    ("a_secret_choice_is_hidden_and_redrawn", {"observe": LEAKING, "redraw": NO_REDRAW}, "sees the secret"),
    ("a_secret_choice_is_hidden_and_redrawn", {"redraw": NO_REDRAW}, "`redraw`"),
    (
        "the_entity_view_is_bounded_and_links_actions_to_rows_in_use",
        {"entities": replace(hill.GAME.entities, link=lambda *_: (6, -1))},
        "links to no row",
    ),
    ("looking_changes_nothing", {"bots": {"scripted": moves_a_company}}, "changed the state"),
    (
        "looking_changes_nothing",
        {"list_actions": then(hill.GAME.list_actions, remembers_too_long)},
        "listing the actions again",
    ),
    (
        "a_brief_menu_changes_no_choice",
        {"bots": {"scripted": needs_a_whole_menu}, "brief_bots": (needs_a_whole_menu,)},
        "scripted plays another game",
    ),
    (
        "the_rules_accept_and_describe_all_that_the_menu_offers",
        {"refusal": lambda *_: 1, "refusals": Refusal},
        "offered, and refused",
    ),
    ("commands_and_actions_play_the_same_game", {"apply": then(hill.apply, hears_the_log)}, "listening"),
    (
        "wild_commands_are_refused_or_keep_the_invariants",
        {
            "apply": then(hill.apply, takes_any_amount),
            "refusal": only_amounts_go_unchecked,
            "refusals": Refusal,
            "check": no_negative_strength,
        },
        "strength is negative",
    ),
    (
        "every_moment_has_a_scene",
        {"narrate": lambda *_: "", "describe": lambda *_: ""},
        "nothing is narrated",
    ),
    ("every_moment_has_a_scene", {"scene": lambda *_: Scene(14, 6, "#7fa35b", "Hill", [], [])}, "picture"),
    ("gymnasium_accepts_it", TICKING, "not deterministic|not equivalent"),
    ("the_native_vector_env_matches_gymnasiums_own", TICKING, "differs"),
    ("pettingzoo_accepts_it", TICKING, "Incorrect observation"),
]


def verdict(check, changes):
    game = replace(hill.GAME, **changes)
    with patch.object(hill, "GAME", game):
        try:
            getattr(conformance, check)(game)
        except (AssertionError, UserWarning, gymnasium.error.Error) as fault:
            return str(fault)
    return "passed"
