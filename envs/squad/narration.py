"""Commands and events in plain words."""

from wargym.envs.core.events import Event
from wargym.envs.core.language import plural, say
from wargym.envs.core.menu import Command
from wargym.envs.ground.names import read_name
from wargym.envs.squad.codes import Act, Aim, EventKind, Fright, Gait, Going, Outcome, Phase
from wargym.envs.squad.referee import awaits_reaction
from wargym.envs.squad.state import SIDES, Battle, Setup

_COMMANDS = {
    Act.PASS: "{actor} waits",
    Act.END_PHASE: "End of the phase: {phase}",
    Act.MOVE: "{actor} {gait} to {point}",
    Act.SHOOT: "{actor} shoots at {target}, {aim}",
    Act.BOLT: "{actor} hurls a bolt at {target}, {aim}",
    Act.DREAD: "{actor} casts dread on {target}",
    Act.ASSAULT: "{actor} assaults {target}, {aim}",
    Act.REGROUP: "{actor} regroups",
    Act.DISPERSE: "{actor} shifts to {point}",
    Act.ORDER: "{actor} gives {target} an order",
    Act.DEFEND: "{actor} defends",
    Act.STEP: "{actor} steps away to {point}",
}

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
    is_model = 0 <= model < setup.armies[SIDES - 1].models.end
    return f"{say(read_name(setup.model_names[model]))} {model + 1}" if is_model else say("nobody")


def army_name(setup: Setup, side: int) -> str:
    """With its colour, if the enemy has the same name."""
    own, other = (say(read_name(setup.army_names[whose % SIDES])) for whose in (side, side + 1))
    return say(_COLOURED[side % SIDES], army=own) if own == other else own


def describe(state: Battle, setup: Setup, command: Command) -> str:
    kind, is_reaction = Act.of(command.kind), awaits_reaction(state)
    if is_reaction and kind == Act.PASS:
        return say("Nobody reacts")
    last = max(int(command.amount), 1) - 1 if kind == Act.MOVE else 0
    text = say(
        _COMMANDS[kind],
        actor=model_name(setup, command.actor),
        target=model_name(setup, command.target),
        phase=say(Phase.of(state.phase).text),
        gait=say(Gait.of(command.option).text) if kind == Act.MOVE else "",
        aim=say((Aim.KILL if command.option == Aim.KILL else Aim.WOUND).text),
        point=f"({command.points[last, 0]:.1f}, {command.points[last, 1]:.1f})",
    )
    return say("In reaction, {action}", action=text) if is_reaction else text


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
