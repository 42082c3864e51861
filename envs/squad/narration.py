"""Commands and events in plain words."""

import math

from wargym.envs.core.events import Event
from wargym.envs.core.language import figure, plural, say
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.core.names import read_name
from wargym.envs.ground.drawing import spot_of
from wargym.envs.squad.codes import Act, Aim, EventKind, Fright, Gait, Going, Outcome, Phase
from wargym.envs.squad.files.mission import KINDS
from wargym.envs.squad.referee import Decision, Landmark, decision, landmark
from wargym.envs.squad.state import SIDES, Battle, Setup

_COMMANDS = {
    Act.PASS: "{actor} waits",
    Act.END_PHASE: "End of the phase: {phase}",
    Act.MOVE: "{actor} {gait} {way}",
    Act.SHOOT: "{actor} shoots at {target}, {aim}",
    Act.BOLT: "{actor} hurls a bolt at {target}, {aim}",
    Act.DREAD: "{actor} casts dread on {target}",
    Act.ASSAULT: "{actor} assaults {target}, {aim}",
    Act.REGROUP: "{actor} regroups",
    Act.DISPERSE: "{actor} shifts {way}",
    Act.ORDER: "{actor} gives {target} an order",
    Act.DEFEND: "{actor} defends",
    Act.STEP: "{actor} steps away {way}",
    Act.DEPLOY: "{actor} deploys {place}",
    Act.STAY: "{actor} deploys on the spot",
    Act.DECLINE: "Nobody else reacts",
    Act.DEFER: "Another model is to go first",
    Act.SELECT: "{actor} is next",
}
_WINDS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_FLANKS = ("on the west flank", "west of centre", "in the centre", "east of centre", "on the east flank")
_TERRAIN = {int(kind.colour[1:], 16): f"by the {name.replace('-', ' ')}" for name, kind in KINDS.items()}

_EVENTS = {
    EventKind.TURN: "Turn {value}: {army}",
    EventKind.ORDERED: "{actor} gives {target} an AP, for {value} CP",
    EventKind.URGED: "{actor} pays {value} CP for {target} to react",
    EventKind.HESITATED: "{actor} is too slow",
    EventKind.STOPPED: "{actor} is stopped by {word}",
    EventKind.MISJUDGED: "{actor} misjudges the range",
    EventKind.FOILED: "{actor} is foiled",
    EventKind.FELL_SHORT: "{actor} falls short",
    EventKind.MISSED: "{actor} misses",
    EventKind.COVER_SAVED: "Cover saves {target}",
    EventKind.ARMOUR_SAVED: "Armour saves {target}",
    EventKind.UNHARMED: "{target} shrugs off the hit",
    EventKind.WOUNDED: "{target} is wounded",
    EventKind.MAIMED: "{target} loses a wound",
    EventKind.KILLED: "{target} is killed",
    EventKind.RECOVERED: "{actor} can move again",
    EventKind.DISORIENTED: "{actor} is cut off and disoriented",
    EventKind.RECALLED: "{actor} is cut off and must rejoin",
    EventKind.LEADERLESS: "{actor} waits for orders that never come",
    EventKind.STOOD_FIRM: "{actor} stands firm",
    EventKind.DAUNTED: "{actor} is daunted",
    EventKind.FRIGHTENED: "{actor} {word}",
    EventKind.ENDED: "{army}: {word}",
}
_ATTACKS = {
    Act.SHOOT: "{actor} fires on {target}",
    Act.BOLT: "{actor}'s bolt flies at {target}",
    Act.DREAD: "{actor}'s dread reaches for {target}",
    Act.ASSAULT: "{actor} strikes at {target}",
}
_COLOURED = ("{army} (red)", "{army} (blue)")
_WORDS = {EventKind.STOPPED: Going, EventKind.FRIGHTENED: Fright, EventKind.ENDED: Outcome}


def model_name(setup: Setup, model: int) -> str:
    """With the number that is on its base, which is 1 more than its index."""
    is_model = 0 <= model < setup.model_count
    return f"{say(read_name(setup.model_names[model]))} {model + 1}" if is_model else say("nobody")


def army_name(setup: Setup, side: int) -> str:
    """With its colour, if the enemy has the same name."""
    own, other = (say(read_name(setup.army_names[whose % SIDES])) for whose in (side, side + 1))
    return say(_COLOURED[side % SIDES], army=own) if own == other else own


def objective_name(objective: int) -> str:
    return chr(ord("A") + objective)


def describe(state: Battle, setup: Setup, command: Command) -> str:
    kind, is_reaction = Act.of(command.kind), decision(state) == Decision.REACT
    if is_reaction and kind == Act.PASS:
        return say("Nobody reacts")
    text = say(
        _COMMANDS[kind],
        actor=model_name(setup, command.actor),
        target=model_name(setup, command.target),
        phase=say(Phase.of(state.phase).text),
        gait=say(Gait.of(command.option).text) if kind == Act.MOVE else "",
        aim=say((Aim.KILL if command.option == Aim.KILL else Aim.WOUND).text),
        way=_way(state, setup, command) if kind in (Act.MOVE, Act.DISPERSE, Act.STEP) else "",
        place=_place(setup, command) if kind == Act.DEPLOY else "",
    )
    return say("In reaction, {action}", action=text) if is_reaction and kind < Act.DECLINE else text


def _way(state: Battle, setup: Setup, command: Command) -> str:
    """How far a move's end is, in which direction with north at the top, and what stands there."""
    if not 0 <= command.actor < setup.model_count:
        return ""
    last = min(max(int(command.amount), 1), MAX_POINTS) - 1 if command.kind == Act.MOVE else 0
    (x, y), to_x, to_y = (
        spot_of(state.bodies, command.actor),
        *(float(command.points[last, at]) for at in (0, 1)),
    )
    wind = _WINDS[round(math.atan2(to_y - y, to_x - x) / math.tau * len(_WINDS)) % len(_WINDS)]
    way = say("{inches}″ {wind}", inches=figure(math.hypot(to_x - x, to_y - y)), wind=say(wind))
    kind, number = landmark(setup, int(command.actor), to_x, to_y)
    if kind == Landmark.OBJECTIVE:
        return say("{way}, to objective {letter}", way=way, letter=objective_name(number))
    if kind == Landmark.TERRAIN:
        return say("{way}, {piece}", way=way, piece=say(_TERRAIN[setup.ground.pieces[number].colour]))
    return say("{way}, into the enemy's zone", way=way) if kind == Landmark.ENEMY_ZONE else way


def _place(setup: Setup, command: Command) -> str:
    x, y = command.points[0, 0], command.points[0, 1]
    flank = say(_FLANKS[min(max(int(len(_FLANKS) * x / setup.ground.width), 0), len(_FLANKS) - 1)])
    is_back = min(y, setup.ground.depth - y) < setup.mission.zone / 2
    return say("{flank}, at the back", flank=flank) if is_back else flank


def narrate(state: Battle, setup: Setup, event: Event) -> str:
    kind, army = EventKind.of(event.kind), army_name(setup, event.actor)
    if kind == EventKind.SCORED:
        return plural(event.value, "{army}: {n} objective held", "{army}: {n} objectives held", army=army)
    return say(
        _ATTACKS[Act.of(event.value)] if kind == EventKind.ATTACKED else _EVENTS[kind],
        actor=model_name(setup, event.actor),
        target=model_name(setup, event.target),
        army=army,
        value=event.value,
        word=say(_WORDS[kind].of(event.value).text) if kind in _WORDS else "",
    )
