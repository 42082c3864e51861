"""Positions for tests of the rules. Models are numbered in the order given, ours and then theirs."""

import tomli_w

from wargym.envs.core.events import MOVED, ROLLED
from wargym.envs.core.menu import make_command
from wargym.envs.core.table import Table
from wargym.envs.squad.codes import Act, Aim, EventKind, Gait, Phase
from wargym.envs.squad.game import GAME

# It has 2 AP and 1 wound, hits on 4+ and kills on 5+, never estimates, and is too slow to react.
PLAIN = {"activation": "6/5", "cost": 10, "base": 25.4, "weapon": {"range": 24, "rangefinder": True}}
QUICK = "6/7"
BY_EYE = {"range": 24}
NO_GOAL = {"name": "Test", "goal": "break-through", "partial": 50, "success": 100}
END_PHASE, NO_REACTION = make_command(Act.END_PHASE), make_command(Act.PASS)


def model(x, y, **profile):
    """On a base an inch across."""
    return (x, y), PLAIN | profile


def officer(x, y, rank=1, points=2, **profile):
    return model(x, y, rank=rank, command_points=points, **profile)


def gun(**changes):
    return PLAIN["weapon"] | changes


def strip(kind, top, bottom, left=0, right=36):
    return {"kind": kind, "points": [[left, top], [right, top], [right, bottom], [left, bottom]]}


def line(kind, y, left=0, right=36):
    return {"kind": kind, "points": [[left, y], [right, y]]}


def _units(army):
    """A list in an army is a squad."""
    return [unit if isinstance(unit, list) else [unit] for unit in army]


def _write_army(path, army):
    """If nobody has a rank, all have the same: the army has a commander, and nobody gives orders."""
    profiles = [profile for unit in _units(army) for _, profile in unit]
    rank = {} if any("rank" in profile for profile in profiles) else {"rank": 1}
    units = []
    for unit in _units(army):
        names = [f"Kind {profiles.index(profile)}" for _, profile in unit]
        units.append({"name": "Unit", "models": {name: names.count(name) for name in names}})
    named = {f"Kind {number}": profile | rank for number, profile in enumerate(profiles)}
    path.write_text(tomli_w.dumps({"name": path.stem, "units": units, "profiles": named}))
    return path


def set_up(folder, ours, theirs, terrain=(), mission=NO_GOAL, **config):
    """The move phase of our first turn."""
    armies = [_write_army(folder / f"{name}.toml", army) for name, army in (("Us", ours), ("They", theirs))]
    (folder / "mission.toml").write_text(tomli_w.dumps({**mission, "terrain": list(terrain)}))
    table = Table(GAME, {"armies": armies, "mission": folder / "mission.toml", **config})
    state = table.position
    state.first = state.active = state.to_move = state.actor = state.undeployed = 0
    for index, (at, _) in enumerate(member for unit in _units([*ours, *theirs]) for member in unit):
        state.bodies.x[index], state.bodies.y[index] = at
        state.models[index].cut_off = False
    table.refresh()
    return table


def go_to(table, phase):
    while table.position.phase != phase:
        table.play(END_PHASE, [])
    return table


def end_turn(table, dice=()):
    """`dice` are for the end of this turn and the start of the next."""
    return told(go_to(table, Phase.REGROUP).play(END_PHASE, list(dice)))


def next_own_turn(table, dice=()):
    end_turn(table)
    return end_turn(table, dice)


def move(actor, *points, gait=Gait.WALK):
    return make_command(Act.MOVE, actor, option=gait, amount=len(points), points=points)


def attack(kind, actor, target, aim=Aim.KILL, estimate=0.0):
    return make_command(kind, actor, target, option=aim, amount=estimate)


def shoot(table, dice, actor=0, target=1, kind=Act.SHOOT, **details):
    """What comes of an attack in the shoot phase."""
    return told(go_to(table, Phase.SHOOT).play(attack(kind, actor, target, **details), dice))


def assault(table, dice, actor=0, target=1, **details):
    return told(go_to(table, Phase.ASSAULT).play(attack(Act.ASSAULT, actor, target, **details), dice))


def told(events):
    """The names of what happened, without the dice, the moves and what merely announces."""
    silent = (MOVED, ROLLED, EventKind.ATTACKED, EventKind.TURN)
    return [EventKind.of(event.kind).name for event in events if event.kind not in silent]


def spot(table, index=0):
    return float(table.position.bodies.x[index]), float(table.position.bodies.y[index])


def of(table, index=0):
    return table.position.models[index]
