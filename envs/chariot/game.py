"""The chariot race, as the engine sees it."""

from wargym.envs.chariot import bots, config, entities, measures, narration, observation, scene
from wargym.envs.chariot.codes import EventKind, Order, Refusal
from wargym.envs.chariot.menu import actions
from wargym.envs.chariot.menu.features import Features
from wargym.envs.chariot.rules import turn
from wargym.envs.chariot.state import MAX_CHARIOTS, Race
from wargym.envs.core.game import Game

GAME = Game(
    name="chariot",
    seats=MAX_CHARIOTS,
    actions=actions.ACTIONS,
    max_decisions=50_000,
    state=Race,
    view=observation.View,
    features=Features,
    entities=entities.ENTITIES,
    commands=Order,
    secret_commands=(Order.BUY, Order.INITIATIVE),
    refusals=Refusal,
    events=EventKind,
    config=config.Config,
    build_setups=config.build_setups,
    start=turn.start,
    list_actions=actions.list_actions,
    refusal=turn.refusal,
    apply=turn.apply,
    observe=observation.observe,
    redraw=turn.redraw,
    bots={"greedy": bots.greedy, "scripted": bots.scripted},
    brief_bots=(bots.greedy, bots.scripted),
    scene=scene.scene,
    describe=narration.describe,
    narrate=narration.narrate,
    check=measures.check,
    terms=measures.TERMS,
    statistics=measures.STATISTICS,
    samples={
        "crowd": {"players": 8, "tracks": ["crossroads", "two-way"]},
        "duel": {"players": 2, "laps": 2, "builds": ["cannon", "choose"], "generated": {"count": 1}},
        "lavish": {"build_points": 12},
        "pool": {"generated": {"count": 8}},
    },
)
