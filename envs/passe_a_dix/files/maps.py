"""Terrain and component tokens: the scenario's rules for placing them, a file format and a generator."""

import math
import random
from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from wargym.envs.core.config import Document, Readable, Section, load_document
from wargym.envs.core.language import say
from wargym.envs.ground.terrain import Terrain, box
from wargym.envs.passe_a_dix.files.lists import Title, known_name
from wargym.envs.passe_a_dix.rules.field import (
    KINDS,
    MIDLINE,
    PEBBLE_RADIUS,
    PEBBLE_SPACING,
    PEBBLE_STARTS,
    PIECE_SPACING,
    PIECES,
    SIDE_NAMES,
    TABLE,
    TOKEN_SLACK,
    TOKEN_SPACING,
    TOKENS,
    TOKENS_EACH,
    ZONE,
)

MAPS = "passe-a-dix/maps"
CARD = (3.5, 2.5)


class Spot(Section):
    x: float = Field(ge=0, le=TABLE)
    y: float = Field(ge=0, le=TABLE)


class Piece(Spot):
    """A rectangle, given by its centre."""

    kind: Annotated[str, AfterValidator(lambda word: known_name("terrain", KINDS, word))]
    width: float = Field(CARD[0], ge=1, le=4)
    depth: float = Field(CARD[1], ge=1, le=4)

    @property
    def edges(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return (
            self.x - self.width / 2,
            self.y - self.depth / 2,
            self.x + self.width / 2,
            self.y + self.depth / 2,
        )

    def gap_to(self, x: float, y: float, width: float = 0.0, depth: float = 0.0) -> float:
        """To a point, or to the rectangle about it. Negative inside."""
        across = abs(x - self.x) - (self.width + width) / 2
        along = abs(y - self.y) - (self.depth + depth) / 2
        return math.hypot(across, along) if across > 0 and along > 0 else max(across, along)


class Token(Spot):
    side: Annotated[str, AfterValidator(lambda word: known_name("side", SIDE_NAMES, word))]


class Map(Document):
    name: Title
    terrain: list[Piece] = Field(min_length=PIECES, max_length=PIECES)
    tokens: list[Token] = Field(min_length=TOKENS, max_length=TOKENS)

    @model_validator(mode="after")
    def _follows_the_scenario(self) -> Self:
        faults = [
            *_crowding(self.terrain),
            *_lopsidedness(self.terrain),
            *_stray_tokens(self.terrain, self.tokens),
            *_unshared_tokens(self.tokens),
        ]
        if faults:
            raise ValueError("; ".join(faults))
        return self

    def as_terrain(self) -> Terrain:
        return Terrain(TABLE, TABLE, [box(*piece.edges, KINDS[piece.kind]) for piece in self.terrain])


def load_map(source: Readable) -> Map:
    return load_document(Map, source, MAPS, "map")


def _crowding(terrain: list[Piece]) -> Iterator[str]:
    for number, piece in enumerate(terrain, 1):
        if min(piece.edges) < 0 or max(piece.edges) > TABLE:
            yield say("terrain[{number}] is partly off the table", number=number)
        if min(piece.gap_to(x, MIDLINE) for x in PEBBLE_STARTS) - PEBBLE_RADIUS <= PEBBLE_SPACING:
            yield say(
                'terrain[{number}] must be more than {gap:g}" from each pebble',
                number=number,
                gap=PEBBLE_SPACING,
            )
    for (first, piece), (second, other) in combinations(enumerate(terrain, 1), 2):
        if piece.gap_to(other.x, other.y, other.width, other.depth) <= PIECE_SPACING:
            yield say(
                'terrain[{first}] and terrain[{second}] must be more than {gap:g}" apart',
                first=first,
                second=second,
                gap=PIECE_SPACING,
            )


def _lopsidedness(terrain: list[Piece]) -> Iterator[str]:
    from_edges = [piece.edges[1] for piece in terrain], [TABLE - piece.edges[3] for piece in terrain]
    for side, distances in zip(SIDE_NAMES, from_edges, strict=True):
        if sum(distance < MIDLINE for distance in distances) < PIECES // 2:
            yield say(
                "{side}'s half needs {n} pieces of terrain, at least in part", side=say(side), n=PIECES // 2
            )
        if sum(distance < ZONE for distance in distances) > PIECES // 2:
            yield say(
                "only the {n} pieces that {side} places may be in its deployment zone",
                n=PIECES // 2,
                side=say(side),
            )


def _stray_tokens(terrain: list[Piece], tokens: list[Token]) -> Iterator[str]:
    for number, token in enumerate(tokens, 1):
        if all(abs(piece.gap_to(token.x, token.y)) > TOKEN_SLACK for piece in terrain):
            yield say(
                'tokens[{number}] must be within {gap:g}" of the edge of a piece of terrain',
                number=number,
                gap=TOKEN_SLACK,
            )
    for (first, token), (second, other) in combinations(enumerate(tokens, 1), 2):
        if math.hypot(token.x - other.x, token.y - other.y) < TOKEN_SPACING:
            yield say(
                'tokens[{first}] and tokens[{second}] must be at least {gap:g}" apart',
                first=first,
                second=second,
                gap=TOKEN_SPACING,
            )


def _unshared_tokens(tokens: list[Token]) -> Iterator[str]:
    for side in SIDE_NAMES:
        halves = [token.y < MIDLINE for token in tokens if token.side == side]
        if len(halves) != TOKENS_EACH or len(set(halves)) != 2:
            yield say(
                "{side} needs {n} tokens, with at least one in each half", side=say(side), n=TOKENS_EACH
            )


def generate_map(seed: int) -> Map:
    """A legal map. Each odd seed gives the one before it turned half round, so that a run of them is fair."""
    if seed % 2:
        return turned(generate_map(seed - 1), f"Generated {seed}")
    chance = random.Random(seed)
    while True:
        terrain = _draw_terrain(chance)
        tokens = [
            _draw_token(chance, piece, SIDE_NAMES[place // TOKENS_EACH])
            for place, piece in enumerate(terrain)
        ]
        if not [*_lopsidedness(terrain), *_stray_tokens(terrain, tokens), *_unshared_tokens(tokens)]:
            return Map(name=f"Generated {seed}", terrain=terrain, tokens=tokens)


def _draw_terrain(chance: random.Random) -> list[Piece]:
    """The sides take turns, each placing in its own half. Only `random()` is stable across Pythons."""
    terrain: list[Piece] = []
    while len(terrain) < PIECES:
        width, depth = CARD if chance.random() < 0.5 else CARD[::-1]
        kind = list(KINDS)[int(chance.random() * len(KINDS))]
        x, y = round(TABLE * chance.random(), 1), round(2 + (MIDLINE - 2) * chance.random(), 1)
        piece = Piece(kind=kind, x=x, y=TABLE - y if len(terrain) % 2 else y, width=width, depth=depth)
        if not any(_crowding([*terrain, piece])):
            terrain.append(piece)
        elif chance.random() < 0.01:
            terrain.clear()  # there may be no room left
    return terrain


def _draw_token(chance: random.Random, piece: Piece, side: str) -> Token:
    """On the piece's edge that faces the middle of the table."""
    left, top, right, bottom = piece.edges
    return Token(side=side, x=right if piece.x < MIDLINE else left, y=top + (bottom - top) * chance.random())


def turned(original: Map, name: str) -> Map:
    """Half round, as if the players had changed places."""

    def turn(spot: Spot) -> dict[str, float]:
        return {"x": TABLE - spot.x, "y": TABLE - spot.y}

    other_side = dict(zip(SIDE_NAMES, SIDE_NAMES[::-1], strict=True))
    terrain = [piece.model_copy(update=turn(piece)) for piece in original.terrain]
    tokens = [Token(side=other_side[token.side], **turn(token)) for token in original.tokens]
    return original.model_copy(update={"name": name, "terrain": terrain, "tokens": tokens})
