"""Commands and events in words."""

from wargym.envs.chariot.codes import EventKind, Order, Pace, Part, Phase
from wargym.envs.chariot.rules.builds import Upgrade, upgrades_in
from wargym.envs.chariot.state import Race, Setup
from wargym.envs.core.events import Event
from wargym.envs.core.language import figure, plural, say
from wargym.envs.core.menu import Command

NAMES = ("Red", "Blue", "Green", "Gold", "Purple", "Teal", "Orange", "Pink")  # the seats' colours
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")

DECLINED = {
    Phase.BUILD: "{who} keeps the remaining points",
    Phase.REPAIR: "{who} repairs nothing",
    Phase.REJOIN: "{who} stays beside the track",
    Phase.SWEEP: "{who} drives on",
    Phase.ANSWER: "{who} makes no answer",
    Phase.ATTACK: "{who} makes no attack",
}
PACES = {
    Pace.STEADY: "{who} holds a steady pace",
    Pace.REINS: "{who} pulls on the reins",
    Pace.WHIP: "{who} whips the team",
}
NEWS = {
    EventKind.PACE: '{who} must cover {value}"',
    EventKind.RESTART: "{who} restarts from the centre line",
    EventKind.SWEEP: "{who}'s scythes catch {target}: {hits}",
    EventKind.RAM: "{who} rams {target}: {hits}",
    EventKind.THROWN: '{who} is thrown {value}" forward',
    EventKind.ACCIDENT: "{who} crashes into the edge of the track",
    EventKind.STRIKE: "{who}'s guard makes {attacks} on {target}'s crew",
    EventKind.SHOT: "{who} shoots at {target}: {hits}",
    EventKind.BALL_LANDS: "{who}'s cannonball lands and bounces",
    EventKind.WRECK: "{who} is wrecked, and set beside the track",
    EventKind.REMOVAL: "{who} drove the wrong way, and is removed",
}


def name_of(seat: int) -> str:
    return say(NAMES[seat % len(NAMES)])


def _attacks(count: int) -> str:
    return plural(count, "{n} attack", "{n} attacks")


def describe(state: Race, setup: Setup, command: Command) -> str:
    who, target, option = name_of(state.to_move), name_of(command.target), int(command.option)
    match command.kind:
        case Order.BUY:
            return say("{who} buys {upgrade}", who=who, upgrade=say(Upgrade.of(option).text))
        case Order.INITIATIVE:
            return say("{who} picks plus" if option > 0 else "{who} picks minus", who=who)
        case Order.REPAIR:
            return say("{who} repairs a wound: {part}", who=who, part=say(Part.of(option).text))
        case Order.REJOIN:
            return say("{who} rejoins the race", who=who)
        case Order.PACE:
            return say(PACES[Pace.of(option)], who=who)
        case Order.ROUTE:
            return say("{who} announces {route}", who=who, route=_route(state.move.distance, command))
        case Order.SWEEP:
            return say(
                "{who} sweeps {target}, with {attacks} at the driver",
                who=who,
                target=target,
                attacks=_attacks(option),
            )
        case Order.ANSWER:
            return say("{who} answers, with {attacks} at the driver", who=who, attacks=_attacks(option))
        case Order.SHOOT if state.chariots[state.to_move].profile.cannon:
            return say(
                '{who} fires the cannon at {target}, naming {inches:.0f}"',
                who=who,
                target=target,
                inches=command.amount,
            )
        case Order.SHOOT:
            return say("{who} aims at {target}", who=who, target=target)
        case Order.STRIKE if option:
            return say("{who} strikes at {target}'s driver", who=who, target=target)
        case Order.STRIKE:
            return say("{who} strikes at {target}'s guard", who=who, target=target)
    return say(DECLINED[Phase.of(state.phase)], who=who)


def _route(distance: float, command: Command) -> str:
    legs = [(0.0, command.amount)]
    legs += [(command.points[leg, 0], command.points[leg, 1]) for leg in range(command.option)]
    legs.append((distance - sum(inches for inches, _ in legs), 0.0))
    steps = []
    for inches, degrees in legs:
        if round(inches, 1) > 0:
            steps.append(say('{inches}" straight', inches=figure(inches)))
        if round(degrees):
            steps.append(
                say("{degrees:.0f}° right" if degrees > 0 else "{degrees:.0f}° left", degrees=abs(degrees))
            )
    return ", ".join(steps)


def narrate(state: Race, setup: Setup, event: Event) -> str:
    who, value = name_of(event.actor), int(event.value)
    match event.kind:
        case EventKind.BUILT:
            upgrades = [say(upgrade.text) for upgrade in upgrades_in(state.chariots[event.actor].build)]
            return say("{who} brings {build}", who=who, build=", ".join(upgrades) or say("a stock chariot"))
        case EventKind.INITIATIVE if event.target > 0:
            return say("{who} scores {value} on plus", who=who, value=value)
        case EventKind.INITIATIVE:
            return say("{who} scores {value} on minus", who=who, value=value)
        case EventKind.MISFIRE if value == 1:
            return say("{who}'s cannon bursts", who=who)
        case EventKind.MISFIRE:
            return say("{who}'s cannon jams" if value <= 3 else "{who}'s cannon sputters", who=who)
        case EventKind.WOUND:
            return say(
                "{who}'s {part} takes a wound ({value} left)",
                who=who,
                part=say(Part.of(event.target).text),
                value=value,
            )
        case EventKind.MISJUDGED:
            announced, measured = figure(event.target / 10), figure(value / 10)
            return say(
                '{who} announced {announced}", which comes out as {measured}"',
                who=who,
                announced=announced,
                measured=measured,
            )
        case EventKind.FINISH:
            return say("{who} finishes {place}", who=who, place=say(PLACES[value - 1]))
    news, hits = NEWS.get(EventKind.of(event.kind), ""), plural(value, "{n} hit", "{n} hits")
    return say(news, who=who, target=name_of(event.target), value=value, hits=hits, attacks=_attacks(value))
