"""`Ground`, the record of one map, and the questions that it answers without a search.

Every piece is held as edges: segments with a thickness, one for a wall and one for each side of an area.
Bit sets by row and column give the edges near any spot, so a question costs as much as its surroundings.
The commonest questions read the edges eight at a time, from blocks that are indexed in the same way.
"""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import (
    Array,
    Bool,
    Float32,
    Int8,
    Int16,
    Int32,
    Int64,
    Record,
    UInt8,
    UInt16,
    sized,
)
from wargym.envs.ground.geometry import SLACK, Base, cell, clamp, heading, length
from wargym.envs.ground.lanes import LANES, Lanes, as_bits, lanes, least, lowest_bit, most

SHORT_SIDE, LONG_SIDE = 48, 72
MAX_PIECES = 254
MAX_EDGES = 1024
MAX_SIZES = 6
MAX_CORNERS = 768
MAX_LISTED = 128  # corners for each post
MAX_POSTS = (SHORT_SIDE + 1) * (LONG_SIDE + 1)
TABLE_ENTRIES = 900_000

WORD = 63  # edges in each word of a bit set, which leaves its sign alone
WORDS = -(-MAX_EDGES // WORD)
MAX_BLOCKS = MAX_EDGES // LANES
BLOCK_WORDS = -(-MAX_BLOCKS // WORD)
PIXELS = 4  # to the inch, in the picture of which piece is where
MIXED = 255  # a square inch whose pixels are not all alike
SOLID = -2  # as an edge's `footing`: nobody stands on its piece
TICKS = 64  # to the inch, in the tables of distances

Window = tuple[int, int, int, int]  # the first and last column, then the first and last row


class Piece(Record):
    """A piece of terrain: the fields of its `Kind`, and its edges."""

    blocks_move: Bool
    cover: Int8
    roughness: Int8
    height: Float32
    cost: Float32
    toll: Float32
    colour: Int32
    first_edge: Int16
    edge_count: Int16


class Edge(Record):
    """An area's edges go round it so that (`south`, −`east`) points out of it."""

    x: Float32
    y: Float32
    east: Float32
    south: Float32
    span: Float32
    half: Float32  # of its thickness; 0 for the side of an area
    height: Float32
    piece: Int32


class EdgeBlock(Record):
    """Eight edges that lie close together, field by field. The last block repeats an edge to fill up."""

    x: Array[Float32] = sized(LANES)
    y: Array[Float32] = sized(LANES)
    east: Array[Float32] = sized(LANES)
    south: Array[Float32] = sized(LANES)
    span: Array[Float32] = sized(LANES)
    half: Array[Float32] = sized(LANES)
    height: Array[Float32] = sized(LANES)
    cover: Array[Float32] = sized(LANES)
    footing: Array[Float32] = sized(LANES)  # its piece, or SOLID
    edge: Array[Int32] = sized(LANES)


class EdgeIndex(Record):
    words: Int64
    bands: Array[Int64] = sized(BLOCK_WORDS, 4, LONG_SIDE + 1)  # as in `Ground`
    blocks: Array[EdgeBlock] = sized(MAX_BLOCKS)


class Outlines(Record):
    """A circle round each tall piece, on a table that has no more than eight."""

    complete: Bool
    x: Array[Float32] = sized(LANES)
    y: Array[Float32] = sized(LANES)
    radius: Array[Float32] = sized(LANES)
    core: Array[Float32] = sized(LANES)  # the radius of a circle with that middle that is wholly inside it
    height: Array[Float32] = sized(LANES)


class Corner(Record):
    """A spot where the shortest ways bend round terrain."""

    x: Float32
    y: Float32


class Post(Record):
    """The free spot nearest to a whole inch of the table, and the corners that ways from it make for."""

    x: Float32
    y: Float32
    first: Int32  # where its corners are listed in `Ground.tables`
    count: Int32


class Roadmap(Record):
    """The shortest ways for one size of base."""

    radius: Float32
    count: Int32
    distances: Int32  # where the corner-to-corner distances begin in `Ground.tables`
    hops: Int32  # and where the next corner on each of those ways does
    corners: Array[Corner] = sized(MAX_CORNERS)
    posts: Array[Post] = sized(MAX_POSTS)


class Ground(Record):
    width: Float32
    depth: Float32
    piece_count: Int32
    words: Int32  # in use in each bit set
    sizes: Int32  # roadmaps in use, from the smallest base up
    post_columns: UInt16
    pixel_columns: UInt16
    slows: Bool  # whether any piece has a cost or a toll
    has_footings: Bool  # whether a base can stand on any piece that hides
    outlines: Outlines
    solid: Array[Int64] = sized(WORDS)  # edges that block movement
    # Edges that begin by a column, end from a column, begin by a row and end from a row.
    bands: Array[Int64] = sized(WORDS, 4, LONG_SIDE + 1)
    barriers: EdgeIndex  # of the solid edges
    screens: EdgeIndex  # of those that may hide
    covers: EdgeIndex  # of those that give cover
    pieces: Array[Piece] = sized(MAX_PIECES)
    edges: Array[Edge] = sized(MAX_EDGES)
    squares: Array[UInt8] = sized(MAX_POSTS)  # `pixels` by the inch, small enough to stay in the cache
    alike: Array[UInt8] = sized(MAX_POSTS)  # how many pixels on every side of a square are like it
    pixels: Array[UInt8] = sized((PIXELS * SHORT_SIDE + 1) * (PIXELS * LONG_SIDE + 1))  # a piece, plus 1
    roadmaps: Array[Roadmap] = sized(MAX_SIZES)
    tables: Array[UInt16] = sized(TABLE_ENTRIES)


@kernel
def window(x: float, y: float, to_x: float, to_y: float, margin: float) -> Window:
    """The columns and rows within a margin of the box that two points span."""
    left, right = cell(min(x, to_x) - margin, LONG_SIDE), cell(max(x, to_x) + margin, LONG_SIDE)
    return left, right, cell(min(y, to_y) - margin, LONG_SIDE), cell(max(y, to_y) + margin, LONG_SIDE)


@kernel
def edges_in(index: Ground | EdgeIndex, box: Window, word: int) -> int:
    """One word of the set of edges, or of blocks, that may reach into a window."""
    columns = index.bands[word, 0, box[1]] & index.bands[word, 1, box[0]]
    return columns & index.bands[word, 2, box[3]] & index.bands[word, 3, box[2]]


@kernel
def first_block(index: EdgeIndex, word: int, bits: int) -> EdgeBlock:
    return index.blocks[WORD * word + lowest_bit(bits)]


@kernel
def first_edge(ground: Ground, word: int, bits: int) -> Edge:
    """The first edge in a word of a set. `bits & (bits - 1)` is the rest of the word."""
    return ground.edges[WORD * word + lowest_bit(bits)]


@kernel
def nearest_on(edge: Edge, x: float, y: float) -> tuple[float, float]:
    """The point of an edge's centre line that is nearest to another."""
    inches = clamp((x - edge.x) * edge.east + (y - edge.y) * edge.south, 0, edge.span)
    return edge.x + inches * edge.east, edge.y + inches * edge.south


@kernel
def gap_to_edge(edge: Edge, disc: Base) -> float:
    x, y = nearest_on(edge, disc[0], disc[1])
    return length(x - disc[0], y - disc[1]) - edge.half - disc[2]


@kernel
def _square_at(ground: Ground, x: float, y: float) -> int:
    """Or NOBODY, off the table."""
    if (x >= 0) & (x <= ground.width) & (y >= 0) & (y <= ground.depth):
        return (int(y) * ground.post_columns + int(x)) & 0xFFFF  # as in `cell`
    return NOBODY


@kernel
def piece_at(ground: Ground, x: float, y: float) -> int:
    """The piece under a point, to an eighth of an inch, or NOBODY."""
    square = _square_at(ground, x, y)
    if square < 0:
        return NOBODY
    if ground.squares[square] != MIXED:
        return int(ground.squares[square]) - 1
    return int(ground.pixels[int(y * PIXELS) * ground.pixel_columns + int(x * PIXELS)]) - 1


@kernel
def alike_within(ground: Ground, x: float, y: float) -> float:
    """The same piece, or none, is under every point that is less than so many inches from this one."""
    square = _square_at(ground, x, y)
    return 0.0 if square < 0 else ground.alike[square] / PIXELS


@kernel
def is_all_alike(ground: Ground, x: float, y: float, to_x: float, to_y: float) -> bool:
    """True if no edge is near a straight run, so that the same piece is underfoot all the way, or none."""
    box, bits = window(x, y, to_x, to_y, 1.5 / PIXELS), 0
    for word in range(ground.words):
        bits |= edges_in(ground, box, word)
    return bits == 0


@kernel
def on_the_table(ground: Ground, disc: Base) -> bool:
    x, y, margin = disc[0], disc[1], disc[2] - SLACK
    return margin <= x <= ground.width - margin and margin <= y <= ground.depth - margin


@kernel
def overlapped(block: EdgeBlock, x: float, y: float, radius: float) -> Lanes:
    """The edges that a base is on."""
    dx, dy = x - lanes(block.x, 0), y - lanes(block.y, 0)
    east, south = lanes(block.east, 0), lanes(block.south, 0)
    inches = least(most(dx * east + dy * south, 0), lanes(block.span, 0))
    dx, dy, reach = dx - inches * east, dy - inches * south, most(lanes(block.half, 0) + (radius - SLACK), 0)
    return dx * dx + dy * dy < reach * reach


@kernel
def fits(ground: Ground, disc: Base) -> bool:
    """Whether a base is wholly on the table and clear of all that blocks movement."""
    if not on_the_table(ground, disc):
        return False
    x, y, radius = disc
    box = window(x, y, x, y, radius)
    for word in range(ground.barriers.words):
        bits = edges_in(ground.barriers, box, word)
        while bits:
            block, bits = first_block(ground.barriers, word, bits), bits & (bits - 1)
            if as_bits(overlapped(block, x, y, radius)):
                return False
    piece = piece_at(ground, x, y)
    return piece == NOBODY or not ground.pieces[piece].blocks_move


@kernel
def in_frame(edge: Edge, x: float, y: float, east: float, south: float) -> tuple[float, float, float, float]:
    """How far ahead and how far aside each end of an edge is, for one who looks from a point."""
    ahead = (edge.x - x) * east + (edge.y - y) * south
    aside = (edge.y - y) * east - (edge.x - x) * south
    return (
        ahead,
        aside,
        ahead + edge.span * (edge.east * east + edge.south * south),
        aside + edge.span * (edge.south * east - edge.east * south),
    )


@kernel
def all_in_frame(
    block: EdgeBlock, x: float, y: float, east: float, south: float
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """`in_frame`, for a block."""
    dx, dy, span = lanes(block.x, 0) - x, lanes(block.y, 0) - y, lanes(block.span, 0)
    end_dx, end_dy = dx + span * lanes(block.east, 0), dy + span * lanes(block.south, 0)
    return (
        dx * east + dy * south,
        dy * east - dx * south,
        end_dx * east + end_dy * south,
        end_dy * east - end_dx * south,
    )


@kernel
def _swept(block: EdgeBlock, disc: Base, east: float, south: float, span: float) -> Lanes:
    """The edges that cross the line of a run, or that end under the base as it passes."""
    ahead, aside, end_ahead, end_aside = all_in_frame(block, disc[0], disc[1], east, south)
    reach, width = lanes(block.half, 0) + (disc[2] - SLACK), aside - end_aside
    crossing = (end_ahead * aside - ahead * end_aside) * width  # how far ahead, times the width squared
    crosses = (aside * end_aside < 0) & (crossing > 0) & (crossing < span * width * width)
    begins = (ahead > 0) & (ahead < span) & (aside < reach) & (aside + reach > 0)
    ends = (end_ahead > 0) & (end_ahead < span) & (end_aside < reach) & (end_aside + reach > 0)
    astride = (least(aside, end_aside) < reach) & (most(aside, end_aside) + reach > 0)
    return (crosses & astride) | begins | ends


@kernel
def clear_run(ground: Ground, disc: Base, to_x: float, to_y: float) -> bool:
    """Whether a base can slide straight to a point of the table without meeting what blocks movement."""
    x, y, radius = disc
    east, south, span = heading(to_x - x, to_y - y)
    box = window(x, y, to_x, to_y, radius)
    for word in range(ground.barriers.words):
        bits = edges_in(ground.barriers, box, word)
        while bits:
            block, bits = first_block(ground.barriers, word, bits), bits & (bits - 1)
            if as_bits(_swept(block, disc, east, south, span) | overlapped(block, to_x, to_y, radius)):
                return False
    return True


@kernel
def nudge(ground: Ground, disc: Base) -> tuple[float, float]:
    """Where a base ends when the table's rim and each solid edge that it overlaps have pushed it once."""
    radius = disc[2]
    x, y = clamp(disc[0], radius, ground.width - radius), clamp(disc[1], radius, ground.depth - radius)
    box = window(x, y, x, y, radius)
    for word in range(ground.words):
        bits = edges_in(ground, box, word) & ground.solid[word]
        while bits:
            edge, bits = first_edge(ground, word, bits), bits & (bits - 1)
            edge_x, edge_y = nearest_on(edge, x, y)
            east, south, span = heading(x - edge_x, y - edge_y)
            if span < radius + edge.half - SLACK:
                if span == 0 or (edge.half == 0 and piece_at(ground, x, y) == edge.piece):
                    east, south = edge.south, -edge.east
                x, y = edge_x + east * (radius + edge.half), edge_y + south * (radius + edge.half)
    return x, y
