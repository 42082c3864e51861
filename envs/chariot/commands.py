"""Routes as a person gives them. Every other command is a plain `make_command`."""

from collections.abc import Sequence

from wargym.envs.chariot.state import MAX_PIVOTS, Order, Refusal
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import RefusedError


def route(pivots: Sequence[tuple[float, float]] = (), free_pivot: float = 0.0) -> Command:
    """Each pivot is (inches straight before it, degrees to the right). The rest of the move is straight."""
    if len(pivots) > MAX_PIVOTS:
        raise RefusedError(Refusal.TOO_MANY_PIVOTS.text, Refusal.TOO_MANY_PIVOTS)
    return make_command(Order.ROUTE, option=len(pivots), amount=free_pivot, points=pivots)
