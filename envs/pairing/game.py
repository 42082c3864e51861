"""Team pairing, as the engine knows it."""

from typing import Any

import numpy as np

from wargym.envs.core.game import Game
from wargym.envs.pairing import bots
from wargym.envs.pairing.config import Config
from wargym.envs.pairing.match import build_setups
from wargym.envs.pairing.menu.actions import Features, list_actions
from wargym.envs.pairing.narration import describe, narrate
from wargym.envs.pairing.observation import View, observe
from wargym.envs.pairing.rules import turns
from wargym.envs.pairing.scene import scene
from wargym.envs.pairing.sheet import BATTLE_POINTS
from wargym.envs.pairing.state import EVEN_SCORE, MAX_MOVES, EventKind, Order, Refusal, State, Step


def lead(states: Any) -> Any:
    """The lead over an even split from the battles made and the rerolls kept, in tens of points."""
    points = states.draft.expected - EVEN_SCORE * states.battles.count
    return np.stack([points, -points], axis=1) / turns.POINTS_PER_REWARD


def prospect(states: Any) -> Any:
    """The lead that the armies left would add if they were paired at random, in tens of points."""
    points = (states.match.players - states.battles.count) * states.survey.lead
    return np.stack([points, -points], axis=1) / turns.POINTS_PER_REWARD


def total(states: Any) -> Any:
    """The team's expected total, in round points."""
    return np.stack([states.draft.expected, states.match.players * BATTLE_POINTS - states.draft.expected], 1)


def bans(states: Any) -> Any:
    """Advantage points spent on blacklists."""
    spent = np.abs(states.match.advantage) - states.draft.advantage
    return spent[:, None] * (states.draft.holder[:, None] == np.arange(2))


def check(states: Any, setups: Any) -> None:
    draft, left = states.draft, states.match.players - states.battles.count
    assert (np.bitwise_count(draft.hands) == left[:, None]).all()
    assert ((draft.step == Step.OVER) == (left == 0)).all()
    assert not ((draft.thrown | draft.clicked) & ~draft.hands).any()
    assert not (draft.thrown & draft.clicked).any()
    assert ((draft.advantage >= 0) & (draft.advantage <= np.abs(states.match.advantage))).all()


GAME = Game(
    name="pairing",
    seats=2,
    actions=MAX_MOVES,
    max_decisions=60,
    state=State,
    view=View,
    features=Features,
    commands=Order,
    refusals=Refusal,
    events=EventKind,
    config=Config,
    build_setups=build_setups,
    start=turns.start,
    list_actions=list_actions,
    refusal=turns.refusal,
    apply=turns.apply,
    observe=observe,
    redraw=turns.redraw,
    bots={"greedy": bots.greedy, "scripted": bots.scripted},
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    secret_commands=(Order.THROW, Order.CLICK, Order.CHOOSE),
    terms={"lead": lead, "prospect": prospect},
    statistics={"total": total, "bans": bans},
    agents={
        "mixed": "wargym.agents.pairing.mixed:MixedAgent",
        "exact": "wargym.agents.pairing.exact:ExactAgent",
    },
    reports={"exploitability": "wargym.agents.pairing.exploit:report"},
    samples={
        "many-bans": {"advantage": -24, "objective": "standing"},
        "three": {"procedure": "wtc", "players": 3, "objective": "win", "spread": 0},
        "ten": {"procedure": "crossed", "players": 10},
    },
)
