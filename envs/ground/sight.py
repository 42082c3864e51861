"""Sight and cover between two bases.

Lines run side by side from across the whole of one base to across the whole of the other. What masks some
of them is given as a set of bits, so that a game can add the masks of terrain and of bodies as its rules say.
"""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.geometry import TOUCH, Base, clamp, heading, length
from wargym.envs.ground.lanes import Lanes, as_bits, lanes, least, lowest_bit, members, most
from wargym.envs.ground.layout import (
    PIXELS,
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
# An edge may cross the middle line; one surely masks it and all the lines to its left, or to its right.
_CROSSES, _SHUTS_LEFT, _SHUTS_RIGHT = 1, 2, 4
_SHUTS_ALL = _CROSSES | _SHUTS_LEFT | _SHUTS_RIGHT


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
def _footings(ground: Ground, viewer: Base, target: Base) -> tuple[int, int]:
    if not ground.has_footings:
        return NOBODY, NOBODY
    return piece_at(ground, viewer[0], viewer[1]), piece_at(ground, target[0], target[1])


@kernel
def _hiding(block: EdgeBlock, height: float, footings: tuple[int, int]) -> Lanes:
    """The edges that are high enough. Those of a piece that either base stands on hide nothing."""
    footing = lanes(block.footing, 0)
    return (lanes(block.height, 0) > height) & (footing != footings[0]) & (footing != footings[1])


@kernel
def _in_the_corridor(block: EdgeBlock, viewer: Base, east: float, south: float, span: float) -> Lanes:
    """The edges that are near enough to a line to be worth a closer look."""
    near, near_aside, far, far_aside = all_in_frame(block, viewer[0], viewer[1], east, south)
    widest = lanes(block.half, 0) + (viewer[2] + TOUCH)
    beside = (least(near_aside, far_aside) < widest) & (most(near_aside, far_aside) + widest > 0)
    return beside & (most(near, far) > -TOUCH) & (least(near, far) < span + TOUCH)


@kernel
def masked_by_terrain(ground: Ground, viewer: Base, target: Base, height: float) -> int:
    """The lines that cross terrain higher than `height`, other than a piece that either stands on."""
    east, south, span = heading(target[0] - viewer[0], target[1] - viewer[1])
    masked, widest, footings = 0, max(viewer[2], target[2]), _footings(ground, viewer, target)
    box = window(viewer[0], viewer[1], target[0], target[1], widest)
    for word in range(ground.screens.words):
        blocks = edges_in(ground.screens, box, word)
        while blocks:
            block, blocks = first_block(ground.screens, word, blocks), blocks & (blocks - 1)
            near = _in_the_corridor(block, (viewer[0], viewer[1], widest), east, south, span)
            bits = as_bits(near & _hiding(block, height, footings))
            while bits:
                edge, bits = ground.edges[block.edge[lowest_bit(bits)]], bits & (bits - 1)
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
def _across(block: EdgeBlock, viewer: Base, run_x: float, run_y: float, hiding: Lanes) -> int:
    """What some edges do to the lines from a viewer: any of _CROSSES, _SHUTS_LEFT and _SHUTS_RIGHT.

    Offsets from the middle line are left multiplied by its span, which spares waiting for a division.
    """
    span, east, south = length(run_x, run_y), lanes(block.east, 0), lanes(block.south, 0)
    dx, dy, turn = lanes(block.x, 0) - viewer[0], lanes(block.y, 0) - viewer[1], south * run_x - east * run_y
    aside, viewer_out = dy * run_x - dx * run_y, dy * east - dx * south
    end_aside, target_out = aside + lanes(block.span, 0) * turn, viewer_out + turn
    left, right = least(aside, end_aside), most(aside, end_aside)
    behind, before = least(viewer_out, target_out), most(viewer_out, target_out)
    half = lanes(block.half, 0) + TOUCH
    crosses = hiding & (most(left, 0 - right) <= half * span) & (most(behind, 0 - before) < half)
    if not as_bits(crosses):
        return 0
    widest, hair = viewer[2] + TOUCH, TOUCH * span
    slant = widest * (east * run_x + south * run_y)
    clear = most(slant, 0 - slant) + hair  # from the edge's line, so that no line ends across it
    cuts = crosses & (least(before, 0 - behind) * span > clear) & (least(right, 0 - left) > hair)
    shuts_left, shuts_right = as_bits(cuts & (left < -widest * span)), as_bits(cuts & (right > widest * span))
    return _CROSSES | _SHUTS_LEFT * (shuts_left != 0) | _SHUTS_RIGHT * (shuts_right != 0)


@kernel
def _through_circles(outlines: Outlines, viewer: Base, run_x: float, run_y: float, height: float) -> int:
    """As `_across`, by the pieces' circles. The core of one that is clear of both bases shuts all lines."""
    dx, dy = lanes(outlines.x, 0) - viewer[0], lanes(outlines.y, 0) - viewer[1]
    radius, high = lanes(outlines.radius, 0), lanes(outlines.height, 0) > height
    share = least(most((dx * run_x + dy * run_y) * (1 / (run_x * run_x + run_y * run_y + 1e-9)), 0), 1)
    from_line = _squared(dx - share * run_x, dy - share * run_y)
    from_bases = least(_squared(dx, dy), _squared(dx - run_x, dy - run_y))
    core, rim = most(lanes(outlines.core, 0) - viewer[2], 0), radius + (viewer[2] + 1 / PIXELS)
    shuts = as_bits(high & (from_line < core * core) & (from_bases > rim * rim))
    return _SHUTS_ALL if shuts else _CROSSES * (as_bits(high & (from_line < radius * radius)) != 0)


@kernel
def _squared(dx: Lanes, dy: Lanes) -> Lanes:
    return dx * dx + dy * dy


@kernel
def sees(ground: Ground, viewer: Base, target: Base, height: float) -> bool:
    """Whether any line between two bases is clear of terrain higher than `height`.

    Mostly the middle line is clear, or the edges that cross it mask them all, and none need be counted.
    """
    run_x, run_y = target[0] - viewer[0], target[1] - viewer[1]
    widest = viewer[0], viewer[1], max(viewer[2], target[2])
    if ground.outlines.complete:
        roughly = _through_circles(ground.outlines, widest, run_x, run_y, height)
        if roughly != _CROSSES:
            return roughly == 0
    found, footings = 0, _footings(ground, viewer, target)
    box = window(viewer[0], viewer[1], target[0], target[1], TOUCH)
    for word in range(ground.screens.words):
        blocks = edges_in(ground.screens, box, word)
        while blocks:
            block, blocks = first_block(ground.screens, word, blocks), blocks & (blocks - 1)
            found |= _across(block, widest, run_x, run_y, _hiding(block, height, footings))
            if found == _SHUTS_ALL:
                return False
    return not found or masked_by_terrain(ground, viewer, target, height) != ALL_LINES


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
            better = overlapped(block, target[0], target[1], reach) & (lanes(block.cover, 0) > grade)
            for lane in members((as_bits(better & _in_the_corridor(block, widest, east, south, span)), 0)):
                edge = ground.edges[block.edge[lane]]
                if (
                    block.cover[lane] > grade
                    and gap_to_edge(edge, target) <= within + TOUCH
                    and _masked_by_edge(edge, attacker, target, east, south, span)
                ):
                    best, grade = edge.piece, ground.pieces[edge.piece].cover
    return best if grade > 0 else NOBODY
