"""A bare table on which to try one rule at a time, with given dice."""

from dataclasses import dataclass, replace
from itertools import chain, repeat, takewhile

import numpy as np

import wargym
from wargym.envs.core.events import NOBODY, ROLLED
from wargym.envs.core.menu import make_command
from wargym.envs.core.table import MoreDiceError
from wargym.envs.cqb.codes import EventKind, Injury, Order
from wargym.envs.cqb.narration import weapon_name
from wargym.envs.cqb.referee import Editor
from wargym.envs.cqb.state import RELIC

NO_STEAL, STEAL = 3, 4  # the D6 that follows a band's activation, if a Horde model could act
MISS, HIT, CRIT = [3, 3], [3, 4], [6, 6]  # at 0 DICE
SCRATCH, FELLED, KILLED = [3, 3], [4, 4], [4, 5]  # at 0 INJURY DICE, with no armour


def _grid():
    grid = np.full((36, 36), ".")
    grid[16:30, 20] = "#"  # a wall from (20, 16) to (21, 30)
    grid[22, 5:12] = "o"  # a low obstacle from (5, 22) to (12, 23)
    grid[5:7, 29:31] = "C"  # the one crate, at (30, 6)
    for left in (5, 15, 25):  # the first band's entrances are at x = 26, 16 and 6 on the bottom edge
        grid[35, left : left + 2], grid[0, left : left + 2] = "1", "2"
    return "\n".join(map("".join, grid))


MAP = {"grid": _grid()}


@dataclass(frozen=True)
class Spec:
    entry: dict
    at: tuple | None
    condition: dict

    def standing(self, at):
        return replace(self, at=at)


def model(unit, *kit, at=None, fireteam=None, keywords=(), **condition):
    entry = {"unit": unit, "kit": list(kit), "keywords": list(keywords)}
    entry |= {"fireteam": fireteam} if fireteam else {}
    return Spec(entry, at, condition)


TROOPER = model("Heretic Trooper")  # 0 DICE, no armour, no abilities and no weapon


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


def injuries(events):
    return [Injury.of(event.value) for event in of_kind(events, EventKind.INJURY)]


class Sandbox:
    def __init__(self, config, models):
        self.table = wargym.make_table("cqb", config=config)
        self.editor, self.state = Editor(self.table), self.table.position
        for name, spec in models.items():
            if spec.at:
                self.put(name, spec.at, **spec.condition)
        self.editor.resume(1)

    def __getitem__(self, name):
        return self.state.models[self.number(name)]

    def number(self, name):
        return self.editor.number(name) if isinstance(name, str) else name

    def put(self, name, at, **condition):
        record = self.editor.put(name, *at)
        for field, value in condition.items():
            record[field] = value

    def radius(self, name):
        return float(self.state.bodies.radius[self.number(name)])

    def spot(self, name):
        return float(self.state.bodies.x[self.number(name)]), float(self.state.bodies.y[self.number(name)])

    def gap(self, one, other):
        return (
            np.hypot(*np.subtract(self.spot(one), self.spot(other))) - self.radius(one) - self.radius(other)
        )

    def is_present(self, name):
        return bool(self.state.bodies.on_table[self.number(name)])

    def asks(self):
        return self.state.to_move, self.state.phase

    def command(self, order, actor=NOBODY, target=NOBODY, option=0, to=None):
        """Models and weapons go by name. `to` is a point, or a list of them."""
        actor, points = self.number(actor), [] if to is None else np.reshape(to, (-1, 2))
        if isinstance(option, str):
            option = [weapon_name(self.table.setup, actor, slot) for slot in range(RELIC)].index(option)
        return make_command(
            order, actor, self.number(target), option=option, points=points, amount=len(points)
        )

    def do(self, *words, dice=(), **named):
        """Play a command, which must need exactly these dice."""
        return self.table.play(self.command(*words, **named), dice=list(dice))

    def refusal(self, *words, **named):
        return self.table.refusal(self.command(*words, **named))

    def activate(self, name, partner=NOBODY):
        self.editor.resume(int(self[name].seat))
        self.do(Order.ACTIVATE, name, partner)

    def end_turn(self, dice=()):
        """Let the Spare be the last to activate."""
        self.state.models["deeds"]["activated"] = True
        self["Spare"].deeds.activated = False
        self.activate("Spare")
        return self.do(Order.PASS, dice=dice)

    def net_dice(self, *words, **named):
        """The DICE of a command's success roll, told by how many are thrown and which two are kept."""
        faces, dice = chain([1, 2], repeat(6)), []
        while True:
            try:
                events = self.do(*words, dice=dice, **named)
            except MoreDiceError:
                dice.append(next(faces))
            else:
                thrown = of_kind(takewhile(lambda event: event.kind != EventKind.ROLL, events), ROLLED)
                return (len(thrown) - 2) * (-1 if of_kind(events, EventKind.ROLL)[0].value == 3 else 1)
