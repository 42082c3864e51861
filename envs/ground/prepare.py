"""From `Terrain` to `Ground`: all that can be worked out before a game."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.errors import fault
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.geometry import TOUCH, base, length
from wargym.envs.ground.lanes import LANES
from wargym.envs.ground.layout import (
    BLOCK_WORDS,
    LONG_SIDE,
    MAX_CORNERS,
    MAX_EDGES,
    MAX_LISTED,
    MAX_PIECES,
    MAX_SIZES,
    MIXED,
    PIXELS,
    SHORT_SIDE,
    SOLID,
    TABLE_ENTRIES,
    TICKS,
    WORD,
    WORDS,
    Corner,
    Ground,
    Post,
    Roadmap,
    clear_run,
    fits,
    nudge,
)
from wargym.envs.ground.terrain import Area, Terrain, Wall
from wargym.envs.render.scene import Point

NO_WAY = 0xFFFF
SMALLEST_RADIUS = 0.25

# A way round a curve is a polygon. Bending by 45° it is at most 5.5% longer than the arc; by 90°, 27%.
_FINE_BEND, _COARSE_BEND = math.pi / 4, math.pi / 2
_BESIDE = 1.4  # those who consult a post stand anywhere in a circle this wide

# A corner's spot, then the directions of the two sides of the polygon that meet there.
_Bend = tuple[float, float, float, float, float, float]


class _NoRoomError(Exception):
    """The roadmaps do not fit in the record."""


def prepare_ground(ground: Ground, terrain: Terrain, radii: Iterable[float], lowest: float = 0.0) -> None:
    """Fill a blank `Ground`, for bases of the given radii. No piece up to the height `lowest` will hide.

    A map too intricate for the tables gets coarser bends, and then fewer sizes of base.
    """
    record: Any = ground
    sizes = sorted({float(np.float32(radius)) for radius in radii})
    _check_limits(terrain, sizes)
    record.width, record.depth = terrain.width, terrain.depth
    record.post_columns = math.ceil(terrain.width) + 1
    _record_pieces(record, terrain)
    _index_edges(record, lowest)
    _outline(record.outlines, [piece for piece in terrain.pieces if piece.kind.height > lowest])
    _paint(record, terrain)
    most = min(len(sizes), MAX_SIZES)
    attempts = [(_FINE_BEND, most), *((_COARSE_BEND, count) for count in range(most, min(most, 2) - 1, -1))]
    for bend, count in attempts:
        with suppress(_NoRoomError):
            used, record.sizes = 0, count
            for roadmap, radius in zip(record.roadmaps, _thinned(sizes, count), strict=False):
                used = _lay_roadmap(record, roadmap, terrain, radius, bend, used)
            return
    raise fault("the map has too many corners to walk round: draw it with fewer, longer walls")


def _thinned(sizes: Sequence[float], count: int) -> list[float]:
    """The smallest and the largest stay. Those nearest to a larger size go by its ways."""
    kept = list(sizes)
    while len(kept) > count:
        del kept[1 + int(np.argmin(np.diff(kept[1:])))]
    return kept


def _check_limits(terrain: Terrain, sizes: Sequence[float]) -> None:
    short, long = sorted((terrain.width, terrain.depth))
    if not (short > 0 and short <= SHORT_SIDE and long <= LONG_SIDE):
        size = f"{terrain.width:g} × {terrain.depth:g}"
        raise fault(
            "the table is {size} inches, and the largest is {short} × {long}",
            size=size,
            short=SHORT_SIDE,
            long=LONG_SIDE,
        )
    if len(terrain.pieces) > MAX_PIECES:
        raise fault(
            "the map has {n} pieces of terrain; the most is {most}", n=len(terrain.pieces), most=MAX_PIECES
        )
    if any(isinstance(piece, Area) and len(_sides(piece)) < 3 for piece in terrain.pieces):
        raise fault("an area of terrain needs at least three corners")
    if (edges := sum(len(_sides(piece)) for piece in terrain.pieces)) > MAX_EDGES:
        raise fault(
            "the map's terrain has {edges} sides in all; the most is {most}", edges=edges, most=MAX_EDGES
        )
    if not sizes or sizes[0] < SMALLEST_RADIUS:
        raise fault("a base must be at least {least:g} inches across", least=2 * SMALLEST_RADIUS)


def _sides(piece: Area | Wall) -> list[tuple[Point, Point]]:
    """An area's are put in the order that `Edge` asks for."""
    if isinstance(piece, Wall):
        return [(piece.start, piece.end)]
    points = [(x, y) for x, y in piece.points]
    sides = [(start, end) for start, end in zip(points, points[1:] + points[:1], strict=True) if start != end]
    if sum(start[0] * end[1] - end[0] * start[1] for start, end in sides) < 0:
        return [(end, start) for start, end in reversed(sides)]
    return sides


def _half_thickness(piece: Area | Wall) -> float:
    return piece.thickness / 2 if isinstance(piece, Wall) else 0.0


def _bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def _record_pieces(ground: Any, terrain: Terrain) -> None:
    pieces = []
    edges: list[tuple[float, ...]] = []
    for index, piece in enumerate(terrain.pieces):
        kind, sides = piece.kind, _sides(piece)
        effects = kind.blocks_move, kind.cover, kind.roughness, kind.height, kind.cost, kind.toll
        pieces.append((*effects, int(kind.colour[1:7], 16), len(edges), len(sides)))
        for start, end in sides:
            direction = math.cos(_bearing(start, end)), math.sin(_bearing(start, end))
            edges.append(
                (*start, *direction, math.dist(start, end), _half_thickness(piece), kind.height, index)
            )
    ground.pieces[: len(pieces)], ground.edges[: len(edges)] = pieces, edges
    ground.piece_count, ground.words = len(pieces), -(-len(edges) // WORD)
    ground.slows = any(piece.kind.cost != 1 or piece.kind.toll for piece in terrain.pieces)


def _index_edges(ground: Any, lowest: float) -> None:
    edges = ground.edges[: ground.pieces["edge_count"].sum()]
    pieces = ground.pieces[edges["piece"]]
    ground.solid[:] = _bit_set(pieces["blocks_move"])
    ground.bands[:] = _bit_set(_bands(edges)).transpose(2, 0, 1)
    hides = pieces["height"] > lowest
    ground.has_footings = (hides & ~pieces["blocks_move"]).any()
    _make_blocks(ground.barriers, edges, pieces, np.flatnonzero(pieces["blocks_move"]))
    _make_blocks(ground.screens, edges, pieces, np.flatnonzero(hides))
    _make_blocks(ground.covers, edges, pieces, np.flatnonzero(pieces["cover"] > 0))


def _outline(outlines: Any, pieces: Sequence[Area | Wall]) -> None:
    outlines.complete = len(pieces) <= LANES
    for lane, piece in enumerate(pieces[:LANES]):
        ends = np.reshape(_sides(piece), (-1, 2))
        middle = outlines.x[lane], outlines.y[lane] = (ends.min(axis=0) + ends.max(axis=0)) / 2
        outlines.radius[lane] = max(math.dist(middle, end) for end in ends) + _half_thickness(piece) + TOUCH
        outlines.height[lane] = piece.kind.height
        if isinstance(piece, Area) and _covers(piece, middle[:1], middle[1:, None]).all():
            outlines.core[lane] = min(_from_side(side, *middle) for side in _sides(piece)) - TOUCH


def _from_side(side: tuple[Point, Point], x: Any, y: Any) -> Any:
    """The distance to a segment, of a point or of many."""
    offset, run = x + 1j * y - complex(*side[0]), complex(*side[1]) - complex(*side[0])
    nearest = np.clip((offset / run).real, 0, 1) * run if run else 0
    return np.sqrt((offset - nearest).real ** 2 + (offset - nearest).imag ** 2)


def _bands(edges: NDArray[Any]) -> NDArray[Any]:
    """For each of `Ground.bands` and each inch, a flag for each edge."""
    inches, bands = np.arange(LONG_SIDE + 1)[:, None], []
    for start, step in (("x", "east"), ("y", "south")):
        ends = edges[start], edges[start] + edges[step] * edges["span"]
        bands += [np.minimum(*ends) - edges["half"] < inches + 1, np.maximum(*ends) + edges["half"] >= inches]
    return np.array(bands)


def _make_blocks(index: Any, edges: NDArray[Any], pieces: NDArray[Any], chosen: NDArray[Any]) -> None:
    if not len(chosen):
        return
    middles = (
        np.stack([edges["x"], edges["y"]], 1)
        + np.stack([edges["east"], edges["south"]], 1) * edges["span"][:, None] / 2
    )
    numbers = np.pad(_by_neighbourhood(chosen, middles), (0, -len(chosen) % LANES), "edge").reshape(-1, LANES)
    blocks = index.blocks[: len(numbers)]
    for field in set(blocks.dtype.names) & set(edges.dtype.names or ()):
        blocks[field] = edges[field][numbers]
    blocks["edge"], blocks["cover"] = numbers, pieces["cover"][numbers]
    blocks["footing"] = np.where(pieces["blocks_move"], SOLID, edges["piece"])[numbers]
    index.words = -(-len(numbers) // WORD)
    index.bands[:] = _bit_set(_bands(edges)[..., numbers].max(axis=-1)).transpose(2, 0, 1)[:BLOCK_WORDS]


def _by_neighbourhood(chosen: NDArray[Any], middles: NDArray[Any]) -> NDArray[Any]:
    """Edges in an order that keeps each eight close together, by halving them again and again."""
    if len(chosen) <= LANES:
        return chosen
    longer_way = np.ptp(middles[chosen], axis=0).argmax()
    chosen = chosen[np.argsort(middles[chosen, longer_way], kind="stable")]
    halves = np.split(chosen, [LANES * math.ceil(len(chosen) / (2 * LANES))])
    return np.concatenate([_by_neighbourhood(half, middles) for half in halves])


def _bit_set(members: NDArray[Any]) -> NDArray[Any]:
    """Packs the last axis, which has a flag for each edge."""
    bits = np.zeros((*members.shape[:-1], WORDS * WORD), np.int64)
    bits[..., : members.shape[-1]] = members
    return bits.reshape(*members.shape[:-1], WORDS, WORD) @ (1 << np.arange(WORD))


def _paint(ground: Any, terrain: Terrain) -> None:
    from scipy.ndimage import distance_transform_cdt, morphological_gradient

    rows, columns = int(ground.depth * PIXELS) + 1, int(ground.width * PIXELS) + 1
    ground.pixel_columns = columns
    picture = ground.pixels[: rows * columns].reshape(rows, columns)
    for index, piece in sorted(enumerate(terrain.pieces), key=lambda entry: entry[1].kind.blocks_move):
        ends, half = np.reshape(_sides(piece), (-1, 2)), _half_thickness(piece)
        left, top = np.clip((ends.min(axis=0) - half) * PIXELS, 0, (columns, rows)).astype(int)
        right, bottom = np.clip((ends.max(axis=0) + half) * PIXELS + 1, 0, (columns, rows)).astype(int)
        x, y = (np.arange(left, right) + 0.5) / PIXELS, (np.arange(top, bottom)[:, None] + 0.5) / PIXELS
        picture[top:bottom, left:right][_covers(piece, x, y)] = index + 1
    inner = np.pad(morphological_gradient(picture, 3)[1:-1, 1:-1] == 0, 1)[:rows, :columns]
    room = _by_square(np.minimum(distance_transform_cdt(inner), 255), ground.post_columns).min(axis=1)
    squares = _by_square(picture, ground.post_columns)
    ground.squares[: len(squares)] = np.where(np.ptp(squares, axis=1) == 0, squares[:, 0], MIXED)
    ground.alike[: len(squares)] = room


def _by_square(picture: NDArray[Any], across: int) -> NDArray[Any]:
    """A row of pixels for each square inch."""
    rows, columns = picture.shape
    padded = np.pad(picture, ((0, -rows % PIXELS), (0, PIXELS * int(across) - columns)), "edge")
    return padded.reshape(-1, PIXELS, across, PIXELS).swapaxes(1, 2).reshape(-1, PIXELS * PIXELS)


def _covers(piece: Area | Wall, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    if isinstance(piece, Wall):
        apart = _from_side((piece.start, piece.end), x, y)
        return apart <= max(piece.thickness / 2, 0.75 / PIXELS)  # so that none has holes
    inside = np.zeros((len(y), len(x)), bool)
    for (x0, y0), (x1, y1) in _sides(piece):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def _bends(piece: Area | Wall, radius: float, sharpest: float) -> Iterator[_Bend]:
    """The corners of the polygon that a base's centre follows when it goes round a piece."""
    sides, reach = _sides(piece), radius + _half_thickness(piece)
    bearings = [_bearing(*side) for side in sides]
    if isinstance(piece, Wall):
        turns = [(piece.end, bearings[0], math.pi), (piece.start, bearings[0] + math.pi, math.pi)]
    else:
        turns = [
            (end, before, math.remainder(after - before, math.tau))
            for (_, end), before, after in zip(sides, bearings, bearings[1:] + bearings[:1], strict=True)
        ]
    for (x, y), bearing, turn in turns:
        steps = math.ceil(turn / sharpest * max(1.0, math.sqrt(reach / 1.5)) - 1e-6)
        for step in range(steps):
            before, middle, after = (bearing + turn * (step + share) / steps for share in (0, 0.5, 1))
            out = reach / math.cos(turn / steps / 2)
            spot = x + out * math.sin(middle), y - out * math.cos(middle)
            yield (*spot, math.cos(before), math.sin(before), math.cos(after), math.sin(after))


def _lay_roadmap(
    ground: Any, roadmap: Any, terrain: Terrain, radius: float, sharpest: float, used: int
) -> int:
    """Fill one roadmap, whose tables begin at `used`. Returns where they end."""
    from scipy.sparse.csgraph import shortest_path  # slow to import, and only preparing a ground needs it

    solid = [piece for piece in terrain.pieces if piece.kind.blocks_move]
    bends = np.reshape([bend for piece in solid for bend in _bends(piece, radius, sharpest)], (-1, 6))
    bends = bends[np.sort(np.unique(bends[:, :2].round(3), axis=0, return_index=True)[1])]
    roadmap.radius = radius
    count = _keep_free_corners(ground, roadmap, bends)
    _check_room(count <= MAX_CORNERS and used + 2 * count**2 <= TABLE_ENTRIES)
    roadmap.count, roadmap.distances, roadmap.hops = count, used, used + count**2
    if count:
        runs = np.zeros((count, count))
        _measure_runs(ground, roadmap, runs)
        distances, previous = shortest_path(runs, method="D", directed=False, return_predecessors=True)
        tables = np.minimum(np.round(distances * TICKS), NO_WAY), np.maximum(previous.T, 0)
        ground.tables[used : used + 2 * count**2] = np.ravel(tables)
    placed = np.zeros((math.ceil(terrain.depth) + 1, int(ground.post_columns)), bool)
    used = _raise_posts(ground, roadmap, bends, placed, used + 2 * count**2)
    _check_room(used <= TABLE_ENTRIES)
    _borrow_posts(roadmap, placed)
    return used


def _check_room(enough: bool) -> None:
    if not enough:
        raise _NoRoomError


def _borrow_posts(roadmap: Any, placed: NDArray[Any]) -> None:
    """Deep in a wall, the nearest post that could be raised stands in."""
    from scipy.ndimage import distance_transform_edt

    if not placed.any():
        raise fault("a base {width:.2g} inches across fits nowhere on the map", width=2 * roadmap.radius)
    posts = roadmap.posts[: placed.size].reshape(placed.shape)
    posts[:] = posts[tuple(distance_transform_edt(~placed, return_distances=False, return_indices=True))]


@kernel
def _keep_free_corners(ground: Ground, roadmap: Roadmap, bends: NDArray[Any]) -> int:
    """Move the bends where a base fits to the front, make them the corners, and count them."""
    count = 0
    for index in range(len(bends)):
        if fits(ground, (bends[index, 0], bends[index, 1], roadmap.radius * 1.0)):
            for field in range(6):
                bends[count, field] = bends[index, field]
            if count < MAX_CORNERS:
                roadmap.corners[count].x, roadmap.corners[count].y = bends[index, 0], bends[index, 1]
            count += 1
    return count


@kernel
def _measure_runs(ground: Ground, roadmap: Roadmap, runs: NDArray[Any]) -> None:
    for first in range(roadmap.count):
        start = roadmap.corners[first]
        for second in range(first):
            end = roadmap.corners[second]
            if clear_run(ground, (start.x * 1.0, start.y * 1.0, roadmap.radius * 1.0), end.x, end.y):
                runs[first, second] = length(end.x - start.x, end.y - start.y)


@kernel
def _raise_posts(
    ground: Ground, roadmap: Roadmap, bends: NDArray[Any], placed: NDArray[Any], used: int
) -> int:
    radius = roadmap.radius * 1.0
    for row in range(placed.shape[0]):
        for column in range(placed.shape[1]):
            x, y = column * 1.0, row * 1.0
            for _ in range(3):
                x, y = nudge(ground, (x, y, radius))
            placed[row, column] = fits(ground, (x, y, radius))
            post = roadmap.posts[row * ground.post_columns + column]
            post.x, post.y, post.first, post.count = x, y, used, 0
            if placed[row, column]:
                _list_corners(ground, roadmap, bends, post)
            used += post.count
    return used


@kernel
def _list_corners(ground: Ground, roadmap: Roadmap, bends: NDArray[Any], post: Post) -> None:
    """Those that a way from the post can begin with, then those just round the bend from it."""
    disc = base(post.x, post.y, roadmap.radius)
    for corner in range(roadmap.count):
        if _grazes(post, bends, corner) and clear_run(ground, disc, bends[corner, 0], bends[corner, 1]):
            _list(ground, post, corner)
    in_sight = post.count
    for corner in range(roadmap.count):
        if _apart(post, roadmap.corners[corner]) < _BESIDE:
            for entry in range(post.first, min(post.first + in_sight, TABLE_ENTRIES)):
                first = int(ground.tables[entry])
                onward = ground.tables[roadmap.distances + first * roadmap.count + corner] / TICKS
                if _apart(post, roadmap.corners[first]) + onward < _BESIDE:
                    _list(ground, post, corner)


@kernel
def _apart(post: Post, corner: Corner) -> float:
    return length(corner.x - post.x, corner.y - post.y)


@kernel
def _list(ground: Ground, post: Post, corner: int) -> None:
    for entry in range(post.first, min(post.first + post.count, TABLE_ENTRIES)):
        if ground.tables[entry] == corner:
            return
    ground.tables[min(post.first + post.count, TABLE_ENTRIES - 1)] = corner
    post.count = min(post.count + 1, MAX_LISTED)


@kernel
def _grazes(post: Post, bends: NDArray[Any], corner: int) -> bool:
    """Whether a run from beside a post to a corner only brushes the terrain, as a shortest way must."""
    dx, dy = bends[corner, 0] - post.x, bends[corner, 1] - post.y
    before = dx * bends[corner, 3] - dy * bends[corner, 2]
    after = dx * bends[corner, 5] - dy * bends[corner, 4]
    return before * after <= 0 or min(abs(before), abs(after)) < _BESIDE / 2
