"""The players' side: what their attacks need, their odds, and a hint."""

from wargym.agents.loading import load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say, sentence
from wargym.envs.core.menu import make_command
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import Injury, Order, Refusal
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.narration import cautions, headline, odds_of, weapon_name
from wargym.envs.cqb.odds import attacks_on, foresee, injury_needs
from wargym.envs.cqb.referee import Referee, special_actions
from wargym.envs.cqb.state import HORDE, Phase
from wargym.web.horde.news import way_of
from wargym.web.horde.scenario import Level, horde_agent
from wargym.web.horde.session import Session
from wargym.web.horde.updates import Done
from wargym.web.store import Json

ADVISER, ADVISER_SECONDS = "champion", 0.3

_WITHOUT_SEARCH: dict[Level, Level] = {
    "champion": "hard"
}  # a timed search could change its mind at each reload


def activation_of(session: Session) -> Json:
    """The acting models' weapons, what each needs against each enemy, and how the activation may end."""
    referee = Referee(session.table)
    state, setup, actors = referee.state, referee.setup, referee.acting()
    enemies = [model for model in range(setup.first[HORDE], setup.end[HORDE]) if state.bodies.on_table[model]]
    weapons = [
        {
            "attacker": actor,
            "slot": slot,
            "name": weapon_name(setup, actor, slot),
            "needs": {enemy: _needs(session, referee, actor, slot, enemy) for enemy in enemies},
        }
        for actor in actors
        for slot in referee.weapons_of(actor)
    ]
    steal = session.first_roll([Done()])
    return {
        "weapons": weapons,
        "at_exit": [actor for actor in actors if state.models[actor].relic and referee.is_at_exit(actor)],
        "at_relics": [actor for actor in actors if referee.is_at_relics(actor, moves=2)],
        "markers": {actor: referee.markers_against(actor) for actor in actors},
        "specials": {
            actor: len(referee.specials_of(actor)) for actor in actors if special_actions(setup, actor)
        },
        "misses_matter": referee.misses_matter(),
        "ends_quietly": session.ends_quietly(),
        "steal": steal.shown() if steal and steal.steal else None,
    }


def _needs(session: Session, referee: Referee, actor: int, slot: int, enemy: int) -> Json:
    """The injury roll that follows a hit. It is made against the bodyguard, if the Horde uses one."""
    victim = enemy
    if asked := referee.guard_question(actor, slot, enemy):
        level = _WITHOUT_SEARCH.get(session.level, session.level)
        answer = asked.offers()[int(horde_agent(level, store=session.store).act(asked)[0])]
        victim = int(answer.actor) if answer.kind == Order.GUARD else enemy
    dice, *totals = injury_needs(referee.state, referee.setup, actor, slot, victim)
    lines = dict(zip((injury.name for injury in list(Injury)[1:]), totals, strict=True))
    return {"victim": victim, "dice": dice, **lines}


def odds_for(table: Table, model: int, target: int) -> list[Json]:
    """Every attack that one model could make on another, from where they stand."""
    referee = Referee(table)
    return [
        {
            "title": headline(referee.state, referee.setup, command, named=False),
            "odds": " · ".join([*odds_of(command, foreseen, in_hand=True), *cautions(foreseen)]),
        }
        for command, foreseen in attacks_on(
            referee.state, referee.setup, *map(referee.present, (model, target))
        )
    ]


def specials_for(table: Table, model: int) -> list[Json]:
    """The special actions left to an acting model, each with the words for every target."""
    referee = Referee(table)

    def aim(option: int, target: int, refusal: Refusal) -> Json:
        command = make_command(Order.USE, model, target, option=option)
        foreseen = foresee(referee.state, referee.setup, command)
        is_unsure = refusal in (Refusal.OUT_OF_RANGE, Refusal.OUT_OF_SIGHT)
        return {
            "target": target,
            "title": headline(referee.state, referee.setup, command, named=False),
            "odds": sentence(" · ".join([*odds_of(command, foreseen, in_hand=True), *cautions(foreseen)])),
            "rolled": bool(foreseen.rolled),
            "doubt": say("On the map, {refusal}.", refusal=say(refusal.text)) if is_unsure else "",
        }

    return [
        special._asdict() | {"targets": [aim(special.option, *each) for each in special.targets.items()]}
        for special in referee.specials_of(referee.present(model))
    ]


def hint_for(session: Session) -> Json:
    """What the adviser would do next, after choosing a model if none is acting."""
    table = session.table if session.stage in ("choose", "act") else session.asking()
    if table is None:
        raise InputError(say("That cannot be done now."))
    trial, adviser = table.copy(), load_agent(GAME, ADVISER, seconds=ADVISER_SECONDS)
    command = trial.offers()[int(adviser.act(trial)[0])]
    if command.kind == Order.ACTIVATE:
        trial.play(command)
        if trial.position.phase != Phase.ACT or trial.position.to_move == HORDE:
            return {"text": session.table.describe(command), "arrow": []}
        command = trial.offers()[int(adviser.act(trial)[0])]
    text, state = trial.describe(command), trial.position
    arrow = (
        way_of(state, trial.copy().play(command), command.actor)
        if command.kind in (Order.MOVE, Order.LEAVE)
        else []
    )
    if command.kind in (Order.CHARGE, Order.SHOOT, Order.FIGHT):
        arrow = [(state.bodies.x[model], state.bodies.y[model]) for model in (command.actor, command.target)]
    return {"text": text, "arrow": arrow}
