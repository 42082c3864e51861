"""An evening as the page draws it."""

from collections.abc import Sequence
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.language import say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.envs.cqb.files.forces.report import describe
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import crate_letter, force_name, headline, inches, model_name, odds_of, the
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.tokens import REVEAL
from wargym.envs.cqb.scene import seat_colour
from wargym.envs.cqb.state import HORDE, MAX_MARKERS, Fate, Phase
from wargym.web.history import Line
from wargym.web.horde.scenario import LEVELS
from wargym.web.horde.session import Session
from wargym.web.horde.steps import in_own_language
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json

_CONDITION = ("seat", "down", "blood", "infection", "blessings", "relic", "reprieved", "dug_in")
_LIMITS = {"markers": MAX_MARKERS, "reveal": REVEAL}


def view_of(document: Document, steps: Sequence[Json], session: Session) -> Json:
    table, prompt, stage = session.table, session.prompt, session.stage
    state, setup = table.position, table.setup
    first = max(index for index, step in enumerate(steps) if index == 0 or not step["aside"])
    card, roll = prompt.card, prompt.roll
    with speaking_of(GAME):
        return {
            "id": document.id,
            "title": document.title,
            "revision": document.revision,
            "steps": len(steps),
            "photo": bool(document.body.get("photo")),
            "stage": stage,
            "level": session.level,
            "levels": LEVELS,
            "own_dice": session.own_dice,
            "limits": {"turns": int(table.setup.turns), "relics": int(table.setup.relics_to_win), **_LIMITS},
            "turn": state.turn,
            "to_move": state.to_move,
            "won": table.over and state.outcome[HORDE] == 0,
            "active": [model for model in (state.active, state.partner) if model != NOBODY],
            "scene": table.scene(),
            "models": _models(session),
            "forces": [_force(session, seat) for seat in range(setup.bands + 1)],
            "tokens": [(token.x, token.y) if token.on_table else None for token in state.tokens],
            "caches": [_cache(state, setup, number) for number in range(state.cache_count)],
            "entrances": [(door.x, door.y) for door in setup.entrances[: setup.entrance_count]],
            "told": [line for step in steps[first:] for line in _news(step)],
            "just_told": len(_news(steps[-1])),
            "trails": [trail for step in steps[first:] for trail in step["trails"]],
            "moves": [trail for trail in steps[-1]["trails"] if "model" in trail],
            "order": card and card.model_dump(exclude={"words"}) | in_own_language(card.words).model_dump(),
            "roll": roll and _roll(roll.count, in_own_language(roll.purpose), roll.so_far),
            "question": _question(table) if stage == "question" else None,
        }


def log_of(steps: Sequence[Json]) -> list[Json]:
    return [Line(**line).shown() for step in steps for line in step["lines"]]


def _news(step: Json) -> list[Json]:
    return [line for index, line in enumerate(log_of([step])) if index not in step["echoes"]]


def _roll(count: int, purpose: str, so_far: Sequence[Line]) -> Json:
    return {"count": count, "purpose": purpose, "so_far": [line.shown() for line in so_far]}


def _models(session: Session) -> list[Json]:
    referee = Referee(session.table)
    state, setup, bodies = referee.state, referee.setup, referee.state.bodies
    sheets = [sheet for force in session.scenario.forces() for sheet in describe(force)["models"]]
    columns = {name: state.models[name].tolist() for name in _CONDITION}
    columns |= {name: bodies[name].tolist() for name in ("x", "y", "radius", "on_table")}
    columns["activated"] = state.models["deeds"]["activated"].tolist()
    columns["fate"] = [Fate.of(fate).name for fate in state.models["fate"]]
    has = setup.profiles["has"]
    columns["tough"] = (has[:, Ability.TOUGH] | has[:, Ability.MEMENTO_MORI]).tolist()
    return [
        sheet
        | {name: column[number] for name, column in columns.items()}
        | {"number": number, "name": model_name(setup, number)}
        | {"may_activate": number < setup.first[HORDE] and referee.may_activate(number)}
        for number, sheet in enumerate(sheets)
    ]


def _force(session: Session, seat: int) -> Json:
    force, document = session.table.position.forces[seat], session.scenario.forces()[seat - 1].document
    return {
        "name": sentence(force_name(session.table.setup, seat)),
        "colour": seat_colour(seat),
        "shaken": force.shaken,
        "relics_out": force.relics_out,
        "named": force.named,
        "rules": document.get("rules", []),
    }


def _cache(state: Any, setup: Any, number: int) -> Json:
    cache, letter = state.caches[number], crate_letter(number) if number < setup.crate_count else None
    return {"x": cache.x, "y": cache.y, "relics": cache.relics, "letter": letter}


def _question(table: Table) -> Json:
    """What the rules ask of the players in the middle of the Horde's action."""
    state, offers = table.position, table.offers()
    foreseen, task = foresee(state, table.setup, offers[min(offers)]), state.tasks[state.task_count - 1]
    subject = the(table.setup, foreseen.subject)
    if state.phase == Phase.EVADE:
        text = say(
            "{subject} may evade {inches}: drag it if it does.", subject=subject, inches=inches(task.option)
        )
        answers = [{"action": min(offers), "text": say("Done"), "odds": ""}]
    else:
        text = {
            Phase.GUARD: say("Does a bodyguard take the hit for {subject}?", subject=subject),
            Phase.HINDER: say("Do you spend the markers on {subject}?", subject=subject),
            Phase.HELP: say("Do you spend the blessings on {subject}?", subject=subject),
        }[state.phase]
        answers = [{"action": action, **_answer(table, command)} for action, command in offers.items()]
    return {"text": sentence(text), "subject": foreseen.subject, "answers": answers}


def _answer(table: Table, command: Command) -> Json:
    foreseen = foresee(table.position, table.setup, command)
    text = headline(table.position, table.setup, command, named=False)
    return {"text": text, "odds": odds_of(command, foreseen)[-1 if foreseen.injures else 1]}
