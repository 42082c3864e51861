"""Commands as a person gives them. Those that are not here are a plain `make_command`."""

from collections.abc import Sequence

from wargym.envs.chariot.codes import Order, Refusal
from wargym.envs.chariot.state import MAX_PIVOTS
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import RefusedError, Table


def route(pivots: Sequence[tuple[float, float]] = (), free_pivot: float = 0.0) -> Command:
    """Each pivot is (inches straight before it, degrees to the right). The rest of the move is straight."""
    if len(pivots) > MAX_PIVOTS:
        raise RefusedError(Refusal.TOO_MANY_PIVOTS.text, Refusal.TOO_MANY_PIVOTS)
    return make_command(Order.ROUTE, option=len(pivots), amount=free_pivot, points=pivots)


def attacks_on(table: Table, target: int) -> list[Command]:
    """The legal attacks on a chariot, then any other shot or strike, so that the rules can say why not."""
    aimed = [offer for offer in table.offers().values() if offer.target == target]
    offered = [(offer.kind, offer.option) for offer in aimed]
    return aimed + [
        make_command(kind, int(table.to_move[0]), target, option=option)
        for kind, option in ((Order.SHOOT, 0), (Order.STRIKE, 0), (Order.STRIKE, 1))
        if (kind, option) not in offered
    ]
