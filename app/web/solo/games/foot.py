"""What the games on foot share: paths that are drawn by hand, and sketches of moves and attacks."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from wargym.envs.core.events import MOVED, Event
from wargym.envs.core.language import figure, say
from wargym.envs.core.menu import MAX_POINTS
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Disc, Line, Point, Shape
from wargym.web.history import Order
from wargym.web.solo.host import PENCIL, WARNING
from wargym.web.solo.legality import legal

_WOBBLE = 1.0  # inches by which a drawn path may stray before it needs a waypoint
_LOOK_AHEAD = 8  # decisions, until a declared order is carried out


def spot_of(table: Table, model: int) -> Point:
    return float(table.position.bodies.x[model]), float(table.position.bodies.y[model])


def waypoints(path: Sequence[Point], most: int = MAX_POINTS, wobble: float = _WOBBLE) -> list[Point]:
    """The few points that best keep a path's shape, without its start."""
    kept = [0, len(path) - 1]
    while len(kept) <= most:
        strays = [(_off(path[at], path[a], path[b]), at) for a, b in pairwise(kept) for at in range(a + 1, b)]
        inches, at = max(strays, default=(0.0, 0))
        if inches < wobble:
            break
        kept = sorted([*kept, at])
    return [path[at] for at in kept[1:]]


def _off(point: Point, start: Point, end: Point) -> float:
    way, to_point = complex(*end) - complex(*start), complex(*point) - complex(*start)
    share = min(max((to_point / way).real, 0.0), 1.0) if way else 0.0
    return abs(to_point - share * way)


def moves_to(table: Table, exact: Sequence[Order], toward: Sequence[Order]) -> list[Order]:
    """The cheapest of the `exact` moves that is legal. Failing that, those that go as far as they can."""
    return legal(table, exact)[:1] or [*exact, *legal(table, [_by_eye(order) for order in toward])]


def _by_eye(order: Order) -> Order:
    return order.model_copy(update={"by_eye": True})


def foreseen(table: Table, order: Order, *kinds: int) -> list[Event]:
    """The actor's first events of those kinds, on a copy where all that is asked meanwhile is declined."""
    trial, command = table.sample(table.to_move, 0), order.command()
    for _ in range(_LOOK_AHEAD):
        events = [
            event for event in trial.play(command) if event.kind in kinds and event.actor == order.actor
        ]
        if events or trial.over:
            break
        command = next(iter(trial.offers().values()))
    return events


def walk(table: Table, order: Order) -> tuple[str, list[Shape]]:
    """A move's length in words, and its sketch."""
    trace = [
        spot_of(table, order.actor),
        *((float(at.x), float(at.y)) for at in foreseen(table, order, MOVED)),
    ]
    if order.points and not order.by_eye and dist(trace[-1], order.points[-1]) > 0.01:
        trace.append(order.points[-1])  # the copy's dice stopped it
    inches = sum(dist(*leg) for leg in pairwise(trace))
    return say("{inches}″", inches=figure(inches)), [
        Line(trace, PENCIL, 0.1),
        ghost(table, order.actor, trace[-1]),
    ]


def ghost(table: Table, model: int, spot: Point) -> Shape:
    radius = float(table.position.bodies.radius[model]) or 0.5
    return Disc(*spot, radius, "#ffffffb0", PENCIL)


def arrow(start: Point, end: Point) -> Shape:
    return Line([start, end], WARNING, 0.12, arrow=True)


def aim(table: Table, order: Order) -> list[Shape]:
    is_aimed = order.target >= 0 and order.target != order.actor
    return [arrow(spot_of(table, order.actor), spot_of(table, order.target))] if is_aimed else []


def toward(label: str, order: Order) -> str:
    return say("{move}, as far as it can", move=label) if order.by_eye else label
