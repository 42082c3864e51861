"""Passe à Dix, as the engine sees it."""

from typing import Any

import numpy as np

from wargym.envs.core.game import Game
from wargym.envs.passe_a_dix.actions import list_actions
from wargym.envs.passe_a_dix.bots import greedy, scripted
from wargym.envs.passe_a_dix.codes import Happening, Order, Refusal
from wargym.envs.passe_a_dix.config import MAX_TURNS, Config, build_setups
from wargym.envs.passe_a_dix.deployment import start
from wargym.envs.passe_a_dix.features import ACTIONS, Features
from wargym.envs.passe_a_dix.invariants import check
from wargym.envs.passe_a_dix.narration import describe, narrate
from wargym.envs.passe_a_dix.observation import View, observe, redraw
from wargym.envs.passe_a_dix.play import apply
from wargym.envs.passe_a_dix.profile import MAX_BAND
from wargym.envs.passe_a_dix.referee import refusal
from wargym.envs.passe_a_dix.scene import scene
from wargym.envs.passe_a_dix.state import MODELS, Match
from wargym.envs.passe_a_dix.turns import MOST_POINTS

MOST_DECISIONS_A_TURN = 800


def _by_seat(of_models: Any) -> Any:
    return np.asarray(of_models).reshape(-1, 2, MAX_BAND).sum(axis=2)


def _less_the_opponents(of_seats: Any) -> Any:
    return np.asarray(of_seats - of_seats[:, ::-1])


def points(states: Any) -> Any:
    """Points scored."""
    return np.asarray(states.scores)


def lead(states: Any) -> Any:
    """Points scored, less the opponent's."""
    return _less_the_opponents(states.scores)


def pebbles(states: Any) -> Any:
    """Pebbles carried, less the opponent's."""
    return _less_the_opponents(_by_seat(states.models.pebble >= 0))


def wounds(states: Any) -> Any:
    """Life boxes that the opponent has lost, less one's own."""
    return -_less_the_opponents(_by_seat(states.models.damage))


def removals(states: Any) -> Any:
    """Models that the opponent has lost, less one's own."""
    return -_less_the_opponents(_by_seat((states.models.damage > 0) & ~states.bodies.on_table[:, :MODELS]))


def goal_average(states: Any) -> Any:
    """Points scored, up to the scenario's 60."""
    return np.minimum(states.scores, MOST_POINTS)


def throws(states: Any) -> Any:
    """Throws made."""
    return np.asarray(states.throws)


def interceptions(states: Any) -> Any:
    """The opponent's throws caught."""
    return np.asarray(states.interceptions)


def turns(states: Any) -> Any:
    """Turns played."""
    return np.asarray(states.turn)


def drawn(states: Any) -> Any:
    """1 for a draw."""
    return np.asarray(states.outcome[:, 0] == states.outcome[:, 1])


GAME = Game(
    name="passe-a-dix",
    seats=2,
    actions=ACTIONS,
    max_decisions=MAX_TURNS * MOST_DECISIONS_A_TURN,
    state=Match,
    view=View,
    features=Features,
    commands=Order,
    secret_commands=(Order.PLAY_CARD,),
    refusals=Refusal,
    events=Happening,
    config=Config,
    build_setups=build_setups,
    start=start,
    list_actions=list_actions,
    refusal=refusal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    bots={"greedy": greedy, "scripted": scripted},
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    terms={"points": points, "lead": lead, "pebbles": pebbles, "wounds": wounds, "removals": removals},
    statistics={
        "goal_average": goal_average,
        "throws": throws,
        "interceptions": interceptions,
        "turns": turns,
        "drawn": drawn,
    },
    samples={
        "pool": {"maps": 64, "map_seed": 1000},
        "alchemists": {"red": "avalon-alchemy", "blue": "triad-alchemy", "map": "dry-river"},
    },
)
