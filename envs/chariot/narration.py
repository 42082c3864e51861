"""Commands and events in words."""

from functools import partial

from wargym.envs.chariot.codes import EventKind, Order, Pace, Part, Phase
from wargym.envs.chariot.menu.tactics import Tactic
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
TACTIC_NAMES = {
    Tactic.RAM: "Ram {name}",
    Tactic.SWEEP: "Come alongside {name}",
    Tactic.PASS_LEFT: "Pass {name} on the left",
    Tactic.PASS_RIGHT: "Pass {name} on the right",
    Tactic.BLOCK: "Block {name}",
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
    tell = partial(say, who=name_of(state.to_move), target=name_of(command.target))
    option = int(command.option)
    match command.kind:
        case Order.BUY:
            return tell("{who} buys {upgrade}", upgrade=say(Upgrade.of(option).text))
        case Order.INITIATIVE:
            return tell("{who} picks plus" if option > 0 else "{who} picks minus")
        case Order.REPAIR:
            return tell("{who} repairs a wound: {part}", part=say(Part.of(option).text))
        case Order.REJOIN:
            return tell("{who} rejoins the race")
        case Order.PACE:
            return tell(PACES[Pace.of(option)])
        case Order.ROUTE:
            return tell("{who} announces {route}", route=_route(state.move.distance, command))
        case Order.SWEEP:
            return tell("{who} sweeps {target}, with {attacks} at the driver", attacks=_attacks(option))
        case Order.ANSWER:
            return tell("{who} answers, with {attacks} at the driver", attacks=_attacks(option))
        case Order.SHOOT if state.chariots[state.to_move].profile.cannon:
            return tell('{who} fires the cannon at {target}, naming {inches:.0f}"', inches=command.amount)
        case Order.SHOOT:
            return tell("{who} aims at {target}")
        case Order.STRIKE if option:
            return tell("{who} strikes at {target}'s driver")
        case Order.STRIKE:
            return tell("{who} strikes at {target}'s guard")
    return tell(DECLINED[Phase.of(state.phase)])


def _route(distance: float, command: Command) -> str:
    legs = [(0.0, command.amount)]
    legs += [(command.points[leg, 0], command.points[leg, 1]) for leg in range(command.option)]
    legs.append((distance - sum(inches for inches, _ in legs), 0.0))
    steps = []
    for inches, degrees in legs:
        if round(inches, 1) > 0:
            steps.append(say('{inches}" straight', inches=figure(inches)))
        if round(degrees):
            turn = "{degrees:.0f}° right" if degrees > 0 else "{degrees:.0f}° left"
            steps.append(say(turn, degrees=abs(degrees)))
    return ", ".join(steps)


def narrate(state: Race, setup: Setup, event: Event) -> str:
    value = int(event.value)
    tell = partial(say, who=name_of(event.actor), value=value)
    match event.kind:
        case EventKind.BUILT:
            upgrades = [say(upgrade.text) for upgrade in upgrades_in(state.chariots[event.actor].build)]
            return tell("{who} brings {build}", build=", ".join(upgrades) or say("a stock chariot"))
        case EventKind.INITIATIVE if event.target > 0:
            return tell("{who} scores {value} on plus")
        case EventKind.INITIATIVE:
            return tell("{who} scores {value} on minus")
        case EventKind.MISFIRE if value == 1:
            return tell("{who}'s cannon bursts")
        case EventKind.MISFIRE:
            return tell("{who}'s cannon jams" if value <= 3 else "{who}'s cannon sputters")
        case EventKind.WOUND:
            return tell("{who}'s {part} takes a wound ({value} left)", part=say(Part.of(event.target).text))
        case EventKind.MISJUDGED:
            lengths = {"announced": figure(event.target / 10), "measured": figure(value / 10)}
            return tell('{who} announced {announced}", which comes out as {measured}"', **lengths)
        case EventKind.FINISH:
            return tell("{who} finishes {place}", place=say(PLACES[value - 1]))
    news, hits = NEWS.get(EventKind.of(event.kind), ""), plural(value, "{n} hit", "{n} hits")
    return tell(news, target=name_of(event.target), hits=hits, attacks=_attacks(value))
