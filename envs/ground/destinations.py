"""Places worth offering on a menu. They allow for terrain; the walk itself gives way to bodies."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.records import Array, Float64, Int64, Record, sized
from wargym.envs.ground.distances import shortest_way
from wargym.envs.ground.geometry import FAR, TOUCH, Base, along, clamp, heading, length
from wargym.envs.ground.lanes import Lanes, as_bits, lanes, members
from wargym.envs.ground.layout import (
    Edge,
    EdgeBlock,
    Ground,
    clear_run,
    edges_in,
    first_block,
    fits,
    overlapped,
    window,
)
from wargym.envs.ground.sight import sees

Found = tuple[bool, float, float]

_TRIES = 3  # of the nearest shelters
# Turns from straight away, as cosine and sine: none, then 40° and 80° to either side.
_SWERVES = ((1.0, 0.0), (0.766, 0.643), (0.766, -0.643), (0.174, 0.985), (0.174, -0.985))


class _Shelter(Record):
    inches: Float64
    x: Float64
    y: Float64
    edge: Int64


class _Shelters(Record):
    nearest: Array[_Shelter] = sized(_TRIES)


@kernel
def away_from(ground: Ground, disc: Base, x: float, y: float, allowance: float) -> tuple[float, float]:
    """The end of a straight move away from a point, swerving if it must; where it stands if cornered."""
    east, south, apart = heading(disc[0] - x, disc[1] - y)
    radius = disc[2]
    for inches in (allowance, allowance / 2):
        for cos, sin in _SWERVES:
            to_x = clamp(disc[0] + inches * (east * cos - south * sin), radius, ground.width - radius)
            to_y = clamp(disc[1] + inches * (east * sin + south * cos), radius, ground.depth - radius)
            if length(to_x - x, to_y - y) > apart + inches / 4 and clear_run(ground, disc, to_x, to_y):
                return to_x, to_y
    return disc[0], disc[1]


@kernel
def cover_spot(ground: Ground, disc: Base, threat: Base, allowance: float, height: float) -> Found:
    """A near spot within a move that touches cover from a threat, and from which the threat is in sight."""
    return _shelter(ground, disc, threat, allowance, height, False)


@kernel
def hiding_spot(ground: Ground, disc: Base, threat: Base, allowance: float, height: float) -> Found:
    """A near spot within a move that is out of a threat's sight."""
    return _shelter(ground, disc, threat, allowance, height, True)


@kernel
def _shelter(ground: Ground, disc: Base, threat: Base, allowance: float, height: float, hide: bool) -> Found:
    shelters = local(_Shelters)
    _find_shelters(shelters, ground, disc, threat, allowance, height, hide)
    for rank in range(_TRIES):
        if shelters.nearest[rank].inches > allowance:
            break
        x, y = shelters.nearest[rank].x, shelters.nearest[rank].y
        spot = x, y, disc[2]
        serves = fits(ground, spot) and sees(ground, threat, spot, height) != hide
        if serves and shortest_way(ground, disc, x, y)[0] <= allowance:
            return True, x, y
    return False, disc[0], disc[1]


@kernel
def _find_shelters(
    shelters: _Shelters, ground: Ground, disc: Base, threat: Base, allowance: float, height: float, hide: bool
) -> None:
    """The nearest spots behind an edge, whether or not a base fits there."""
    for rank in range(_TRIES):
        shelters.nearest[rank].inches = FAR
    index = ground.screens if hide else ground.covers
    box = window(disc[0], disc[1], disc[0], disc[1], allowance + disc[2])
    for word in range(index.words):
        blocks = edges_in(index, box, word)
        while blocks:
            block, blocks = first_block(index, word, blocks), blocks & (blocks - 1)
            reach = min(allowance, shelters.nearest[_TRIES - 1].inches) + disc[2] + 2 * TOUCH
            near = overlapped(block, disc[0], disc[1], reach) & _facing_away(block, threat)
            for lane in members((as_bits(near & (lanes(block.height, 0) > (height if hide else -1.0))), 0)):
                edge = ground.edges[block.edge[lane]]
                threat_aside = (threat[0] - edge.x) * edge.south - (threat[1] - edge.y) * edge.east
                if edge.half == 0 and threat_aside > 0:
                    continue
                if hide or edge.height <= height:
                    x, y = _behind(edge, disc, threat, threat_aside)
                else:
                    x, y = _peeping_round(edge, disc, threat)
                _rank_shelter(shelters, length(x - disc[0], y - disc[1]), x, y, block.edge[lane])


@kernel
def _facing_away(block: EdgeBlock, threat: Base) -> Lanes:
    """Walls, and the sides of areas that do not clearly face a threat."""
    dx, dy = threat[0] - lanes(block.x, 0), threat[1] - lanes(block.y, 0)
    return (lanes(block.half, 0) > 0) | (dx * lanes(block.south, 0) - dy * lanes(block.east, 0) < TOUCH)


@kernel
def _rank_shelter(shelters: _Shelters, inches: float, x: float, y: float, edge: int) -> None:
    """Two edges may lead to the same spot, so of two as near only the earlier edge's is kept."""
    rank = 0
    for other in range(_TRIES):
        rank += int(shelters.nearest[other].inches < inches)
    if rank == _TRIES:
        return
    shelter = shelters.nearest[rank]
    if shelter.inches > inches:
        for later in range(_TRIES - 1, rank, -1):
            copy_into(shelters.nearest[later], shelters.nearest[later - 1])
    elif shelter.edge < edge:
        return
    shelter.inches, shelter.x, shelter.y, shelter.edge = inches, x, y, edge


@kernel
def _behind(edge: Edge, disc: Base, threat: Base, threat_aside: float) -> tuple[float, float]:
    """The nearest spot that touches the far side of an edge, well within its shadow."""
    if edge.span == 0:
        return along(edge.x, edge.y, threat[0], threat[1], -edge.half - disc[2])
    out = (edge.half + disc[2]) * (-1.0 if threat_aside > 0 else 1.0)
    threat_ahead = (threat[0] - edge.x) * edge.east + (threat[1] - edge.y) * edge.south
    slant = clamp((edge.span / 2 - threat_ahead) / max(abs(threat_aside), 1.0), -1, 1) * abs(out)
    margin = min(1.5 * disc[2], edge.span / 2)
    ahead = (disc[0] - edge.x) * edge.east + (disc[1] - edge.y) * edge.south
    ahead = clamp(clamp(ahead, margin + slant, edge.span - margin + slant), 0, edge.span)
    return edge.x + ahead * edge.east + out * edge.south, edge.y + ahead * edge.south - out * edge.east


@kernel
def _peeping_round(edge: Edge, disc: Base, threat: Base) -> tuple[float, float]:
    """The spot that touches the nearer end of an edge, half in its shadow."""
    is_far_end = (disc[0] - edge.x) * edge.east + (disc[1] - edge.y) * edge.south > edge.span / 2
    ahead, outward = (edge.span, 1.0) if is_far_end else (0.0, -1.0)
    x, y = edge.x + ahead * edge.east, edge.y + ahead * edge.south
    aside_x, aside_y = x + outward * edge.half * edge.east, y + outward * edge.half * edge.south
    aside_x, aside_y = along(aside_x, aside_y, threat[0], threat[1], -edge.half - disc[2])
    return along(x, y, aside_x, aside_y, edge.half + disc[2])
