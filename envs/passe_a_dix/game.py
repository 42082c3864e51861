"""Passe à Dix, as the engine sees it."""

from wargym.envs.core.game import Game
from wargym.envs.passe_a_dix.bots import greedy, impatient, scripted
from wargym.envs.passe_a_dix.codes import EventKind, Order, Refusal
from wargym.envs.passe_a_dix.config import MAX_TURNS, Config, build_setups
from wargym.envs.passe_a_dix.entities import ENTITIES
from wargym.envs.passe_a_dix.measures import STATISTICS, TERMS, check
from wargym.envs.passe_a_dix.menu.actions import list_actions
from wargym.envs.passe_a_dix.menu.features import ACTIONS, Features
from wargym.envs.passe_a_dix.narration import describe, narrate
from wargym.envs.passe_a_dix.observation import View, observe, redraw
from wargym.envs.passe_a_dix.rules.play import apply
from wargym.envs.passe_a_dix.rules.refusals import refusal
from wargym.envs.passe_a_dix.rules.set_up import start
from wargym.envs.passe_a_dix.scene import scene
from wargym.envs.passe_a_dix.state import State

MOST_DECISIONS_A_TURN = 800


GAME = Game(
    name="passe-a-dix",
    seats=2,
    actions=ACTIONS,
    max_decisions=MAX_TURNS * MOST_DECISIONS_A_TURN,
    state=State,
    view=View,
    features=Features,
    entities=ENTITIES,
    commands=Order,
    secret_commands=(Order.PLAY_CARD,),
    optional_commands=(Order.KEEP,),
    refusals=Refusal,
    events=EventKind,
    config=Config,
    build_setups=build_setups,
    start=start,
    list_actions=list_actions,
    refusal=refusal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    bots={"greedy": greedy, "scripted": scripted, "impatient": impatient},
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    terms=TERMS,
    statistics=STATISTICS,
    samples={
        "pool": {"maps": 64, "map_seed": 1000},
        "alchemists": {"red": "avalon-alchemy", "blue": "triad-alchemy", "map": "dry-river"},
        "sides": {"choose_sides": True, "maps": 2, "points_to_win": 20},
    },
)
