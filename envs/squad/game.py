"""The squad game, as the engine sees it."""

from wargym.envs.core.game import Game
from wargym.envs.squad.bots import greedy, scripted
from wargym.envs.squad.codes import Act, EventKind, Refusal
from wargym.envs.squad.config import Config, build_setups
from wargym.envs.squad.entities import ENTITIES
from wargym.envs.squad.measures import STATISTICS, TERMS, check
from wargym.envs.squad.menu.actions import list_actions
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.offers import ACTIONS
from wargym.envs.squad.narration import describe, narrate
from wargym.envs.squad.observation import View, observe
from wargym.envs.squad.rules.refusals import refusal
from wargym.envs.squad.rules.turn import apply, redraw, start
from wargym.envs.squad.scene import scene
from wargym.envs.squad.state import SIDES, Battle, prefetch_battle

GAME = Game(
    name="squad",
    seats=SIDES,
    actions=ACTIONS,
    state=Battle,
    view=View,
    features=Features,
    entities=ENTITIES,
    commands=Act,
    optional_commands=(Act.DECLINE,),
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
    prefetch=prefetch_battle,
    bots={"greedy": greedy, "scripted": scripted},
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    terms=TERMS,
    statistics=STATISTICS,
    samples={
        "pool": {"maps": 16, "map_seed": 100},
        "percent": {"reactions": "percent", "armour_scale": 20, "armies": ["reavers", "reavers"], "maps": 1},
    },
)
