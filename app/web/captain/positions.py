"""A `Draft` in the desk's numbers: playing stored steps, and what the page is told of a position."""

import random
from collections.abc import Sequence
from typing import Any

from wargym.agents.pairing import Draft
from wargym.agents.pairing.notation import SIDES
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.captain.model import Move, Moves, Review, Step
from wargym.web.store import Json

_NEVER = 1e-9

_chance = random.SystemRandom()


def after(draft: Draft, moves: Moves) -> Draft:
    try:
        return draft.play(*(_named(draft, getattr(moves, side)) for side in SIDES))
    except InputError:
        raise InputError(say("That move is not legal here.")) from None


def replay(start: Draft, steps: Sequence[Step]) -> list[Draft]:
    """The position before each step, and the last. It stops at a step that the rules no longer allow."""
    drafts = [start]
    for step in steps:
        try:
            drafts.append(after(drafts[-1], step))
        except InputError:
            break
    return drafts


def is_legal(draft: Draft, side: str, move: Move) -> bool:
    """Whether one side's move could be part of the next step."""
    if side not in draft.movers:
        return False
    if draft.step == "draw":
        return len(move) == draft.draws == len({*move} & {*_deck(draft)})
    if draft.step != "blacklist":
        return sorted(move) in [_numbered(draft, legal) for legal in draft.moves(side)]
    try:
        after(draft, Moves(**{side: move}))
    except InputError:
        return False
    return True


def position(draft: Draft, picked: Moves) -> Json:
    """All that needs no solving. In a blacklist, `moves` are the bans that may be added to those picked."""
    picks = {side: getattr(picked, side) for side in SIDES}
    picks = {
        side: move if move is not None and is_legal(draft, side, move) else None
        for side, move in picks.items()
    }
    bans = {side: _named(draft, picks[side]) or () if draft.step == "blacklist" else () for side in SIDES}
    return {
        "step": draft.step,
        "movers": draft.movers,
        "picked": picks,
        "moves": {side: [_numbered(draft, move) for move in draft.moves(side, bans[side])] for side in SIDES},
        "thrown": {side: None if (army := draft.thrown(side)) is None else int(army) for side in SIDES},
        "drawn": [draft.scenarios.index(name) for name in draft.drawn],
        "deck": _deck(draft),
        "places": 2 * draft.draws,
        "advantage": draft.advantage,
        "battles": [
            {
                "us": int(battle.us),
                "them": int(battle.them),
                "scenario": None if battle.scenario is None else draft.scenarios.index(battle.scenario),
                "score": battle.score,
            }
            for battle in draft.battles
        ],
    }


def history(drafts: Sequence[Draft], steps: Sequence[Step]) -> list[Json]:
    """The steps that `replay` got through, each with its name and with its moves as they are listed."""
    return [
        {**dict(step), "step": draft.step}
        | {side: sorted(move) for side in SIDES if (move := getattr(step, side)) and draft.step != "draw"}
        for step, draft in zip(steps, drafts[:-1], strict=False)
    ]


def advise(draft: Draft) -> Json:
    options = {
        side: [
            {
                "move": _numbered(draft, option.move),
                "probability": option.probability,
                "value": option.value,
                "worst": option.worst,
            }
            for option in draft.options(side)
        ]
        for side in SIDES
    }
    return {"value": draft.value, "chance": draft.win_chance, "options": options}


def review(advice: Json, ours: Move | None, value_after: float | None) -> Review:
    """`value_after` prices a move that is not among the options, as a blacklist of one's own may be."""
    options = advice["options"]["us"]
    values = [option["value"] for option in options if ours is not None and option["move"] == sorted(ours)]
    value = values[0] if values else value_after if options else None
    return Review(
        chance=advice["chance"],
        cost=None if value is None else max(advice["value"] - value, 0.0),
        advised=[
            (option["move"], option["probability"]) for option in options if option["probability"] > _NEVER
        ],
    )


def with_sparring_move(draft: Draft, advice: Json, ours: Move | None, bot: Agent | None = None) -> Moves:
    """Draw the scenarios, or the enemy's move from a bot or its equilibrium, only once ours is in."""
    if draft.step == "draw":
        cards = _chance.sample(_deck(draft), 2 * draft.draws)
        return Moves(us=cards[::2], them=cards[1::2])
    options = advice["options"]["them"]
    if bot and options:
        return Moves(us=ours, them=_numbered(draft, draft.move_of(bot, "them")))
    weights = [max(option["probability"], 0.0) for option in options]
    return Moves(us=ours, them=_chance.choices(options, weights)[0]["move"] if options else None)


def _deck(draft: Draft) -> list[int]:
    return [draft.scenarios.index(name) for name in draft.deck]


def _named(draft: Draft, move: Any) -> Any:
    """A move as `Draft.play` takes it. Numbers that mean nothing become names that it refuses."""
    scenarios = dict(enumerate(draft.scenarios))
    if move is None:
        return None
    if draft.step == "draw":
        return [scenarios.get(number, "") for number in move]
    return [
        (str(item[0]), scenarios.get(item[1], "")) if isinstance(item, tuple) else str(item) for item in move
    ]


def _numbered(draft: Draft, move: Any) -> Any:
    if draft.step == "blacklist":
        return sorted((int(army), draft.scenarios.index(scenario)) for army, scenario in move)
    return [int(move)] if isinstance(move, str) else sorted(map(int, move))
