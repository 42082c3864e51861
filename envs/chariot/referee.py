"""Commands as a person gives them. Those that are not here are a plain `make_command`."""

from collections.abc import Sequence

import numpy as np

from wargym.envs.chariot.codes import Order, Part, Phase, Refusal
from wargym.envs.chariot.menu.styles import STYLE_COUNT
from wargym.envs.chariot.menu.tactics import TACTICS, Tactic
from wargym.envs.chariot.rules.builds import points_left
from wargym.envs.chariot.state import MAX_PIVOTS, Race
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import RefusedError, Table


def route(pivots: Sequence[tuple[float, float]] = (), free_pivot: float = 0.0) -> Command:
    """Each pivot is (inches straight before it, degrees to the right). The rest of the move is straight."""
    if len(pivots) > MAX_PIVOTS:
        raise RefusedError(Refusal.TOO_MANY_PIVOTS.text, Refusal.TOO_MANY_PIVOTS)
    return make_command(Order.ROUTE, option=len(pivots), amount=free_pivot, points=pivots)


def choices(table: Table[Race]) -> list[Command]:
    """The legal commands that need no aiming. A wreck that may rejoin can name its repair at once."""
    seat, phase = int(table.to_move[0]), table.position.phase
    if phase == Phase.ROUTE:
        return [make_command(Order.ROUTE, seat)]
    offers = [offer for offer in table.offers().values() if offer.kind not in (Order.SHOOT, Order.STRIKE)]
    repairs = [make_command(Order.REPAIR, seat, option=part) for part in Part if phase == Phase.REJOIN]
    repairs = [repair for repair in repairs if not table.refusal(repair)]
    return [*offers[1:], *repairs] if repairs else offers


def points_to_spend(table: Table[Race]) -> int:
    return int(points_left(table.position.chariots[table.to_move[0]].build, table.setup.build_points))


def tactic_of(table: Table[Race], route: Command) -> Tactic | None:
    """What a route does to its target, if it is one of the menu's."""
    for action, offer in table.offers().items():
        if (
            action >= STYLE_COUNT
            and offer.target == route.target
            and np.array_equal(np.asarray(offer.points), np.asarray(route.points))
        ):
            return Tactic.of((action - STYLE_COUNT) % TACTICS)
    return None


def attacks_on(table: Table[Race], target: int) -> list[Command]:
    """The legal attacks on a chariot, then any other shot or strike, so that the rules can say why not."""
    aimed = [offer for offer in table.offers().values() if offer.target == target]
    offered = [(offer.kind, offer.option) for offer in aimed]
    return aimed + [
        make_command(kind, int(table.to_move[0]), target, option=option)
        for kind, option in ((Order.SHOOT, 0), (Order.STRIKE, 0), (Order.STRIKE, 1))
        if (kind, option) not in offered
    ]
