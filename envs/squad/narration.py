"""Commands and events in plain words."""

from wargym.envs.core.events import Event
from wargym.envs.core.menu import Command
from wargym.envs.squad.codes import Act, Aim, Fright, Gait, Going, Happening, Outcome, Phase
from wargym.envs.squad.config import read_name
from wargym.envs.squad.state import SIDES, Battle, Setup

_COMMANDS = {
    Act.PASS: "{actor} waits",
    Act.END_PHASE: "The {phase} phase ends",
    Act.MOVE: "{actor} {gait} to {point}",
    Act.SHOOT: "{actor} shoots at {target}, {aim}",
    Act.BOLT: "{actor} hurls a bolt at {target}, {aim}",
    Act.DREAD: "{actor} casts dread on {target}",
    Act.ASSAULT: "{actor} assaults {target}, {aim}",
    Act.REGROUP: "{actor} regroups",
    Act.DISPERSE: "{actor} shifts to {point}",
    Act.ORDER: "{actor} orders {target} on",
    Act.DEFEND: "{actor} defends",
    Act.STEP: "{actor} steps away to {point}",
}

_EVENTS = {
    Happening.TURN: "Turn {value}: {army}",
    Happening.ORDERED: "{actor} gives {target} an AP, for {value} CP",
    Happening.URGED: "{actor} pays {value} CP for {target} to react",
    Happening.HESITATED: "{actor} is too slow",
    Happening.STOPPED: "{actor} is stopped by {word}",
    Happening.MISJUDGED: "{actor} misjudges the range",
    Happening.FOILED: "{actor} is foiled",
    Happening.FELL_SHORT: "{actor} falls short",
    Happening.MISSED: "{actor} misses",
    Happening.COVER_SAVED: "Cover saves {target}",
    Happening.ARMOUR_SAVED: "Armour saves {target}",
    Happening.UNHARMED: "{target} shrugs off the hit",
    Happening.WOUNDED: "{target} is wounded",
    Happening.MAIMED: "{target} loses a wound",
    Happening.KILLED: "{target} is killed",
    Happening.RECOVERED: "{actor} can move again",
    Happening.DISORIENTED: "{actor} is cut off and disoriented",
    Happening.RECALLED: "{actor} is cut off and must rejoin",
    Happening.LEADERLESS: "{actor} waits for orders that never come",
    Happening.STOOD_FIRM: "{actor} stands firm",
    Happening.DAUNTED: "{actor} is daunted",
    Happening.FRIGHTENED: "{actor} {word}",
    Happening.SCORED: "{army}: {value} for objectives",
    Happening.ENDED: "{army}: {word}",
}
_WORDS = {Happening.STOPPED: Going, Happening.FRIGHTENED: Fright, Happening.ENDED: Outcome}


def model_name(setup: Setup, model: int) -> str:
    """With the number that is on its base, which is 1 more than its index."""
    is_model = 0 <= model < setup.armies[SIDES - 1].models.end
    return f"{read_name(setup.model_names[model])} {model + 1}" if is_model else "nobody"


def describe(state: Battle, setup: Setup, command: Command) -> str:
    kind, is_reaction = Act.of(command.kind), state.to_move != state.active
    if is_reaction and kind == Act.PASS:
        return "Nobody reacts"
    last = max(int(command.amount), 1) - 1 if kind == Act.MOVE else 0
    text = _COMMANDS[kind].format(
        actor=model_name(setup, command.actor),
        target=model_name(setup, command.target),
        phase=Phase.of(state.phase).text,
        gait=Gait.of(command.option).text if kind == Act.MOVE else "",
        aim=(Aim.KILL if command.option == Aim.KILL else Aim.WOUND).text,
        point=f"({command.points[last, 0]:.1f}, {command.points[last, 1]:.1f})",
    )
    return f"In reaction, {text}" if is_reaction else text


def narrate(state: Battle, setup: Setup, event: Event) -> str:
    kind = Happening.of(event.kind)
    return _EVENTS.get(kind, "").format(
        actor=model_name(setup, event.actor),
        target=model_name(setup, event.target),
        army=read_name(setup.army_names[event.actor % SIDES]),
        value=event.value,
        word=_WORDS[kind].of(event.value).text if kind in _WORDS else "",
    )
