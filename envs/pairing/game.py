"""Team pairing, as the engine knows it."""

from wargym.envs.core.game import Game
from wargym.envs.pairing import bots
from wargym.envs.pairing.codes import MAX_MOVES, EventKind, Order, Refusal
from wargym.envs.pairing.config import Config, build_setups
from wargym.envs.pairing.entities import ENTITIES
from wargym.envs.pairing.measures import bans, check, lead, prospect, total
from wargym.envs.pairing.menu import upkeep
from wargym.envs.pairing.menu.actions import Features, list_actions
from wargym.envs.pairing.narration import describe, narrate
from wargym.envs.pairing.observation import View, observe
from wargym.envs.pairing.rules import turns
from wargym.envs.pairing.scene import scene
from wargym.envs.pairing.state import State

GAME = Game(
    name="pairing",
    seats=2,
    actions=MAX_MOVES,
    max_decisions=60,
    state=State,
    view=View,
    features=Features,
    entities=ENTITIES,
    commands=Order,
    refusals=Refusal,
    events=EventKind,
    config=Config,
    build_setups=build_setups,
    start=upkeep.start,
    list_actions=list_actions,
    refusal=turns.refusal,
    apply=upkeep.apply,
    observe=observe,
    redraw=upkeep.redraw,
    prefetch=upkeep.prefetch_battles,
    bots={"greedy": bots.greedy, "scripted": bots.scripted},
    brief_bots=(bots.greedy, bots.scripted),
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    secret_commands=(Order.THROW, Order.CLICK, Order.CHOOSE),
    terms={"lead": lead, "prospect": prospect},
    statistics={"total": total, "bans": bans},
    agents={
        "mixed": "wargym.agents.pairing.mixed:MixedAgent",
        "casual": "wargym.agents.pairing.mixed:casual",
        "novice": "wargym.agents.pairing.mixed:novice",
        "exact": "wargym.agents.pairing.exact:ExactAgent",
    },
    reports={"exploitability": "wargym.agents.pairing.exploit:report"},
    samples={
        "many-bans": {"advantage": -24, "objective": "standing"},
        "three": {"procedure": "wtc", "players": 3, "objective": "win", "spread": 0},
        "ten": {"procedure": "maps", "players": 10},
        "noisy": {"noise": 3, "objective": "majority", "random_steps": 4},
        "own": {
            "procedure": {"players": 8, "rounds": "open", "tables": {"rounds": "team-a"}},
            "objective": "win",
            "noise": 10,
        },
    },
)
