"""Sight and cover between two bases.

Lines run side by side from across the whole of one base to across the whole of the other. What masks some
of them is given as a set of bits, so that a game can add the masks of terrain and of bodies as its rules say.
"""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.geometry import TOUCH, Base, clamp, heading
from wargym.envs.ground.lanes import as_bits, lanes, least, lowest_bit, members, most
from wargym.envs.ground.layout import (
    Edge,
    EdgeBlock,
    Ground,
    Outlines,
    all_in_frame,
    edges_in,
    first_block,
    gap_to_edge,
    in_frame,
    overlapped,
    piece_at,
    window,
)

LINES = 15
ALL_LINES = (1 << LINES) - 1

_MIDDLE = (LINES - 1) / 2
_SPREAD = _MIDDLE / 0.98  # lines to a radius: the outer ones are just inside the bases' rims


@kernel
def _lines_between(low: float, high: float) -> int:
    """The lines that pass between two offsets from the middle one, in radii."""
    first = math.ceil(clamp(_MIDDLE + low * _SPREAD, 0, LINES))
    last = math.floor(clamp(_MIDDLE + high * _SPREAD, -1, LINES - 1))
    return (1 << (last + 1)) - (1 << first) if first <= last else 0


@kernel
def _masked_by_edge(edge: Edge, viewer: Base, target: Base, east: float, south: float, span: float) -> int:
    near, near_aside, far, far_aside = in_frame(edge, viewer[0], viewer[1], east, south)
    widest = max(viewer[2], target[2]) + edge.half
    if min(near_aside, far_aside) > widest or max(near_aside, far_aside) < -widest:
        return 0
    if near > far:
        near, near_aside, far, far_aside = far, far_aside, near, near_aside
    if far < 0 or near > span:
        return 0
    slope = (far_aside - near_aside) / max(far - near, 1e-9)
    if near < 0:
        near, near_aside = 0.0, near_aside - slope * near
    if far > span:
        far, far_aside = span, far_aside - slope * (far - span)
    taper = (target[2] - viewer[2]) / max(span, TOUCH)
    near_scale, far_scale = 1 / max(viewer[2] + taper * near, TOUCH), 1 / max(viewer[2] + taper * far, TOUCH)
    low = min((near_aside - edge.half) * near_scale, (far_aside - edge.half) * far_scale)
    high = max((near_aside + edge.half) * near_scale, (far_aside + edge.half) * far_scale)
    return _lines_between(low, high)


@kernel
def _parts(ground: Ground, edge: Edge, viewer: Base, target: Base) -> bool:
    """The edges of a piece that either stands on hide nothing."""
    if ground.pieces[edge.piece].blocks_move:
        return True
    return edge.piece not in (piece_at(ground, viewer[0], viewer[1]), piece_at(ground, target[0], target[1]))


@kernel
def _in_the_corridor(
    block: EdgeBlock, viewer: Base, east: float, south: float, span: float, height: float
) -> int:
    """A bit for each edge that is high enough, and near enough to a line, to be worth a closer look."""
    near, near_aside, far, far_aside = all_in_frame(block, viewer[0], viewer[1], east, south)
    widest = lanes(block.half, 0) + (viewer[2] + TOUCH)
    beside = (least(near_aside, far_aside) < widest) & (most(near_aside, far_aside) + widest > 0)
    between = (most(near, far) > -TOUCH) & (least(near, far) < span + TOUCH)
    return as_bits(beside & between & (lanes(block.height, 0) > height))


@kernel
def masked_by_terrain(ground: Ground, viewer: Base, target: Base, height: float) -> int:
    """The lines that cross terrain higher than `height`, other than a piece that either stands on."""
    east, south, span = heading(target[0] - viewer[0], target[1] - viewer[1])
    masked, widest = 0, max(viewer[2], target[2])
    box = window(viewer[0], viewer[1], target[0], target[1], widest)
    for word in range(ground.screens.words):
        blocks = edges_in(ground.screens, box, word)
        while blocks:
            block, blocks = first_block(ground.screens, word, blocks), blocks & (blocks - 1)
            bits = _in_the_corridor(block, (viewer[0], viewer[1], widest), east, south, span, height)
            while bits:
                edge, bits = ground.edges[block.edge[lowest_bit(bits)]], bits & (bits - 1)
                if _parts(ground, edge, viewer, target):
                    masked |= _masked_by_edge(edge, viewer, target, east, south, span)
                    if masked == ALL_LINES:
                        return masked
    return masked


@kernel
def masked_by_base(viewer: Base, target: Base, other: Base) -> int:
    east, south, span = heading(target[0] - viewer[0], target[1] - viewer[1])
    dx, dy = other[0] - viewer[0], other[1] - viewer[1]
    ahead, aside = dx * east + dy * south, dy * east - dx * south
    if not 0 < ahead < span:
        return 0
    radius = max(viewer[2] + (target[2] - viewer[2]) * ahead / span, TOUCH)
    return _lines_between((aside - other[2]) / radius, (aside + other[2]) / radius)


@kernel
def _across(
    block: EdgeBlock, viewer: Base, east: float, south: float, span: float, height: float
) -> tuple[int, int]:
    """A bit for each high edge that may cross the middle line, and one for each that surely masks all."""
    _, aside, _, end_aside = all_in_frame(block, viewer[0], viewer[1], east, south)
    left, right = least(aside, end_aside), most(aside, end_aside)
    edge_east, edge_south = lanes(block.east, 0), lanes(block.south, 0)
    viewer_out = (viewer[0] - lanes(block.x, 0)) * edge_south - (viewer[1] - lanes(block.y, 0)) * edge_east
    target_out = viewer_out + span * (east * edge_south - south * edge_east)
    behind, before = least(viewer_out, target_out), most(viewer_out, target_out)
    high, half, widest = lanes(block.height, 0) > height, lanes(block.half, 0) + TOUCH, viewer[2] + TOUCH
    crosses = (left < half) & (right + half > 0) & (behind < half) & (before + half > 0)
    slant = widest * (east * edge_east + south * edge_south)
    clear = most(slant, 0 - slant) + TOUCH  # from the edge's line, so that no line ends across it
    shuts = (left + widest < 0) & (right > widest) & (behind + clear < 0) & (before > clear)
    return as_bits(high & crosses), as_bits(high & shuts)


@kernel
def _misses(outlines: Outlines, viewer: Base, target: Base, height: float) -> bool:
    """Whether the middle line stays outside the circles of all high pieces."""
    run_x, run_y = target[0] - viewer[0], target[1] - viewer[1]
    dx, dy = lanes(outlines.x, 0) - viewer[0], lanes(outlines.y, 0) - viewer[1]
    share = least(most((dx * run_x + dy * run_y) * (1 / (run_x * run_x + run_y * run_y + 1e-9)), 0), 1)
    dx, dy, radius = dx - share * run_x, dy - share * run_y, lanes(outlines.radius, 0)
    return not as_bits((dx * dx + dy * dy < radius * radius) & (lanes(outlines.height, 0) > height))


@kernel
def sees(ground: Ground, viewer: Base, target: Base, height: float) -> bool:
    """Whether any line between two bases is clear of terrain higher than `height`.

    Mostly the middle line is clear, or one edge masks them all, and the lines need not be counted.
    """
    if ground.outlines.complete and _misses(ground.outlines, viewer, target, height):
        return True
    east, south, span = heading(target[0] - viewer[0], target[1] - viewer[1])
    crossed, widest = 0, max(viewer[2], target[2])
    box = window(viewer[0], viewer[1], target[0], target[1], widest)
    for word in range(ground.screens.words):
        blocks = edges_in(ground.screens, box, word)
        while blocks:
            block, blocks = first_block(ground.screens, word, blocks), blocks & (blocks - 1)
            crosses, shuts = _across(block, (viewer[0], viewer[1], widest), east, south, span, height)
            if shuts and _parts(ground, ground.edges[block.edge[lowest_bit(shuts)]], viewer, target):
                return False
            crossed |= crosses
    return not crossed or masked_by_terrain(ground, viewer, target, height) != ALL_LINES


@kernel
def cover_from(ground: Ground, attacker: Base, target: Base, within: float) -> int:
    """The piece with the best cover that is within reach of a target and masks some of it, or NOBODY.

    A piece that the target stands on covers it from every side.
    """
    best = piece_at(ground, target[0], target[1])
    grade = 0 if best == NOBODY else ground.pieces[best].cover
    reach, widest = target[2] + within + 2 * TOUCH, (attacker[0], attacker[1], max(attacker[2], target[2]))
    east, south, span = heading(target[0] - attacker[0], target[1] - attacker[1])
    box = window(target[0], target[1], target[0], target[1], reach)
    for word in range(ground.covers.words):
        blocks = edges_in(ground.covers, box, word)
        while blocks:
            block, blocks = first_block(ground.covers, word, blocks), blocks & (blocks - 1)
            near = as_bits(overlapped(block, target[0], target[1], reach))
            for lane in members((near & _in_the_corridor(block, widest, east, south, span, -1.0), 0)):
                edge = ground.edges[block.edge[lane]]
                if (
                    ground.pieces[edge.piece].cover > grade
                    and gap_to_edge(edge, target) <= within + TOUCH
                    and _masked_by_edge(edge, attacker, target, east, south, span)
                ):
                    best, grade = edge.piece, ground.pieces[edge.piece].cover
    return best if grade > 0 else NOBODY
