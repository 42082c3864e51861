"""Commands and events in words."""

from wargym.envs.chariot.builds import Upgrade, upgrades_in
from wargym.envs.chariot.state import Happening, Order, Pace, Part, Phase, Race, Setup
from wargym.envs.core.events import Event
from wargym.envs.core.menu import Command

NAMES = ("Red", "Blue", "Green", "Gold", "Purple", "Teal", "Orange", "Pink")  # the seats' colours

_DECLINED = {
    Phase.BUILD: "keeps the remaining points",
    Phase.REPAIR: "repairs nothing",
    Phase.REJOIN: "stays beside the track",
    Phase.SWEEP: "drives on",
    Phase.ANSWER: "makes no answer",
    Phase.ATTACK: "makes no attack",
}
_MISFIRES = ("bursts", "jams", "jams", "sputters", "sputters", "sputters")


def ordinal(place: int) -> str:
    return f"{place}{('st', 'nd', 'rd')[place - 1] if place <= 3 else 'th'}"


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def describe(state: Race, setup: Setup, command: Command) -> str:
    return f"{NAMES[state.to_move]} {_deed(state, command)}"


def _deed(state: Race, command: Command) -> str:
    option, target = int(command.option), NAMES[command.target % len(NAMES)]
    match command.kind:
        case Order.BUY:
            return f"buys {Upgrade.of(option).text}"
        case Order.INITIATIVE:
            return f"picks {'plus' if option > 0 else 'minus'}"
        case Order.REPAIR:
            return f"repairs the {Part.of(option).text}"
        case Order.REJOIN:
            return "rejoins the race"
        case Order.PACE:
            return Pace.of(option).text
        case Order.ROUTE:
            return f"announces {_route(state.move.distance, command)}"
        case Order.SWEEP | Order.ANSWER:
            verb = "sweeps" if command.kind == Order.SWEEP else "answers"
            return f"{verb} {target}, with {_count(option, 'attack')} at the driver"
        case Order.SHOOT if state.chariots[state.to_move].profile.cannon:
            return f'fires the cannon at {target}, naming {command.amount:.0f}"'
        case Order.SHOOT:
            return f"shoots at {target}"
        case Order.STRIKE:
            return f"strikes at {target}'s {'driver' if option else 'guard'}"
    return _DECLINED[Phase.of(state.phase)]


def _route(distance: float, command: Command) -> str:
    legs = [(0.0, command.amount)] + [
        (command.points[leg, 0], command.points[leg, 1]) for leg in range(command.option)
    ]
    legs.append((distance - sum(inches for inches, _ in legs), 0.0))
    steps = []
    for inches, degrees in legs:
        if round(inches, 1) > 0:
            steps.append(f'{round(float(inches), 1):g}" straight')
        if round(degrees):
            steps.append(f"{abs(degrees):.0f}° {'right' if degrees > 0 else 'left'}")
    return ", ".join(steps)


def narrate(state: Race, setup: Setup, event: Event) -> str:
    return f"{NAMES[event.actor]}{news}" if (news := _news(state, event)) else ""


def _news(state: Race, event: Event) -> str:
    value, target = int(event.value), NAMES[event.target % len(NAMES)]
    match event.kind:
        case Happening.BUILT:
            upgrades = upgrades_in(state.chariots[event.actor].build)
            return f" brings {', '.join(upgrade.text for upgrade in upgrades) or 'a stock chariot'}"
        case Happening.INITIATIVE:
            return f" scores {value} for initiative, on {'plus' if event.target > 0 else 'minus'}"
        case Happening.PACE:
            return f' must cover {value}"'
        case Happening.RESTART:
            return " restarts from the centre line"
        case Happening.SWEEP:
            return f"'s scythes catch {target}: {_count(value, 'hit')}"
        case Happening.RAM:
            return f" rams {target}: {_count(value, 'hit')}"
        case Happening.THROWN:
            return f' is thrown {value}" forward'
        case Happening.ACCIDENT:
            return " crashes into the edge of the track"
        case Happening.STRIKE:
            return f"'s guard makes {_count(value, 'attack')} on {target}'s crew"
        case Happening.SHOT:
            return f"'s guard scores {_count(value, 'hit')} on {target}"
        case Happening.BALL_LANDS:
            return "'s cannonball lands and bounces"
        case Happening.MISFIRE:
            return f"'s cannon {_MISFIRES[value - 1]}"
        case Happening.WOUND:
            return f"'s {Part.of(event.target).text} takes a wound ({value} left)"
        case Happening.WRECK:
            return " is wrecked, and set beside the track"
        case Happening.FINISH:
            return f" finishes {ordinal(value)}"
        case Happening.REMOVAL:
            return " drove the wrong way, and is removed"
    return ""
