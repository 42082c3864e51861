"""An evening as the page draws it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.language import language, say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.envs.cqb.files.forces.names import Index, translated, translations
from wargym.envs.cqb.files.forces.report import describe
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import crate_letter, force_name, headline, inches, model_name, odds_of, the
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.rules.tokens import REVEAL
from wargym.envs.cqb.scene import seat_colour
from wargym.envs.cqb.state import HORDE, MAX_MARKERS, Fate, Phase
from wargym.web.history import Line
from wargym.web.horde.advice import activation_of
from wargym.web.horde.fair import in_words, notch
from wargym.web.horde.scenario import Scenario, levels_in
from wargym.web.horde.session import Session
from wargym.web.horde.steps import in_own_language
from wargym.web.horde.walk import on_screen, pages_left, told_by
from wargym.web.speech import speaking_of, translated_title
from wargym.web.store import Document, Json

_CONDITION = ("seat", "down", "blood", "infection", "blessings", "relic", "reprieved", "dug_in")
_LIMITS = {"markers": MAX_MARKERS, "reveal": REVEAL}


def view_of(document: Document, steps: Sequence[Json], session: Session) -> Json:
    table, prompt, stage = session.table, session.prompt, session.stage
    state, setup = table.position, table.setup
    card, taps, asking = prompt.card, on_screen(steps), session.asking()
    with speaking_of(GAME):
        return {
            "id": document.id,
            "title": translated_title(GAME, document.title),
            "revision": document.revision,
            "steps": len(steps),
            "photo": bool(document.body.get("photo")),
            "stage": stage,
            "level": session.level,
            **levels_in(session.store),
            "own_dice": session.own_dice,
            "own_spawns": session.own_spawns,
            "limits": {
                "turns": int(table.setup.turns),
                "relics": int(table.setup.relics_to_win),
                "steal": table.setup.steal_on,
                **_LIMITS,
            },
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
            "told": [line.shown() for line, _ in told_by(taps)],
            "just_told": len(told_by(taps[-1:])),
            "pages": pages_left(table, taps),
            "assumed": in_own_language(taps[-1].assumed) if taps[-1].assumed else None,
            "unconfirmed": taps[-1].unconfirmed,
            "trails": [trail.model_dump(exclude_none=True) for tap in taps for trail in tap.trails],
            "moves": [trail for trail in taps[-1].trails if trail.model is not None],
            "activation": activation_of(session) if stage == "act" else None,
            "rematches": _rematches(session) if stage == "over" else None,
            "order": card and card.model_dump(exclude={"words"}) | in_own_language(card.words).model_dump(),
            "roll": prompt.roll and prompt.roll.shown(),
            "question": None if asking is None else _question(asking),
        }


def log_of(steps: Sequence[Json]) -> list[Json]:
    return [Line(**line).shown() for step in steps for line in step["lines"]]


def _rematches(session: Session) -> Json:
    notches = {"easier": notch(session.scenario, False), "harder": notch(session.scenario, True)}
    return {name: " ".join(starmap(in_words, change.items())) for name, change in notches.items()}


def _models(session: Session) -> list[Json]:
    referee = Referee(session.table)
    state, setup, bodies = referee.state, referee.setup, referee.state.bodies
    sheets, banded = _sheets(session.scenario.model_dump_json(), language()), int(setup.first[HORDE])
    columns = {name: state.models[name].tolist() for name in _CONDITION}
    columns |= {name: bodies[name].tolist() for name in ("x", "y", "radius", "on_table")}
    columns["activated"] = state.models["deeds"]["activated"].tolist()
    columns["fate"] = [Fate.of(fate).name for fate in state.models["fate"]]
    return [
        sheet
        | {name: column[number] for name, column in columns.items()}
        | {"tough": referee.is_tough(number), "ready": number < banded and referee.is_ready(number)}
        | {"may_activate": number < banded and referee.may_activate(number)}
        for number, sheet in enumerate(sheets)
    ]


@lru_cache(maxsize=8)
def _sheets(scenario_text: str, _language: str) -> list[Json]:
    """What never changes of each model."""
    scenario = Scenario.model_validate_json(scenario_text)
    setup, words = (
        scenario.table().setup,
        Index(((english,), word) for english, word in translations().items()),
    )
    sheets = [sheet for force in scenario.forces() for sheet in describe(force)["models"]]
    return [
        {
            **sheet,
            "number": number,
            "name": model_name(setup, number),
            "elite": number >= setup.first_elite,
            "traits": [translated(item["name"]) for item in sheet["items"][1:]]
            + [_keyword(words, keyword) for keyword in sheet["keywords"]],
        }
        for number, sheet in enumerate(sheets)
    ]


def _keyword(words: Index[str], keyword: str) -> str:
    """In the reader's language, however it is spelt. It keeps its numbers and its capitals."""
    stem = re.sub(r"^[-+−]?\d+ | \d+$", "", keyword)
    word = words.get(stem) or stem
    return keyword.replace(stem, word.upper() if stem.isupper() else word)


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
    foreseen = foresee(state, table.setup, offers[min(offers)])
    subject = the(table.setup, foreseen.subject)
    if state.phase == Phase.EVADE:
        length = inches(Referee(table).inches_to_evade())
        text = say("{subject} may move {inches}: drag it if it does.", subject=subject, inches=length)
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
