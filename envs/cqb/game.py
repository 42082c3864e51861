"""CQB, as the engine sees it."""

from wargym.envs.core.game import Game
from wargym.envs.cqb.bots import BOTS
from wargym.envs.cqb.codes import EventKind, Order, Refusal
from wargym.envs.cqb.config import Config, build_setups
from wargym.envs.cqb.entities import ENTITIES
from wargym.envs.cqb.measures import STATISTICS, TERMS, check
from wargym.envs.cqb.menu import list_actions
from wargym.envs.cqb.menu.errands import apply_and_advise
from wargym.envs.cqb.menu.features import ACTIONS, Features
from wargym.envs.cqb.menu.memo import Memo
from wargym.envs.cqb.narration import describe, narrate
from wargym.envs.cqb.observation import View, observe
from wargym.envs.cqb.rules.commands import refusal
from wargym.envs.cqb.rules.turn import start
from wargym.envs.cqb.scene import scene
from wargym.envs.cqb.state import HORDE, SEATS, Crawl, prefetch_crawl

GAME = Game(
    name="cqb",
    seats=SEATS,
    actions=ACTIONS,
    max_decisions=30_000,
    state=Crawl,
    view=View,
    features=Features,
    entities=ENTITIES,
    commands=Order,
    refusals=Refusal,
    events=EventKind,
    config=Config,
    build_setups=build_setups,
    start=start,
    list_actions=list_actions,
    refusal=refusal,
    apply=apply_and_advise,
    observe=observe,
    prefetch=prefetch_crawl,
    bots=BOTS,
    brief_bots=tuple(BOTS.values()),
    memo=Memo,
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    sides={"horde": (HORDE,), "warband": tuple(range(1, SEATS))},
    terms=TERMS,
    statistics=STATISTICS,
    samples={
        "every option": {
            "bands": ["heretics"],
            "horde": "heretics",
            "leftovers_act": True,
            "sight_reveals": True,
            "summed_blast_die": True,
        },
        "pool": {"map": "generated-0-3"},
        "generated forces": {
            "draw": {"setups": 6, "bands": "generated-0-29", "band_counts": [3], "hordes": "generated-0-29"}
        },
        "drawn forces": {
            "draw": {
                "setups": 8,
                "bands": ["antioch", "pilgrims", "heretics", "grail"],
                "band_counts": [1, 2, 3, 4],
                "hordes": ["grail", "heretics"],
            }
        },
    },
)
