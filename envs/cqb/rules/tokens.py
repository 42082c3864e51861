"""Encounter tokens: how they appear, creep in ambush and are revealed."""

import math

from wargym.envs.core.dice import d3, d6, roll
from wargym.envs.core.events import NOBODY, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.cqb.codes import EventKind, Refusal
from wargym.envs.cqb.rules.measure import (
    CRATE_RADIUS,
    ENGAGED,
    MARKER_RADIUS,
    TOUCHING,
    in_sight,
    marker_at,
    nearest_band_model,
    nearest_exit,
)
from wargym.envs.cqb.state import HORDE, TOKENS, Crawl, Fate, Setup
from wargym.envs.ground.bodies import base_of, nearest_free, place
from wargym.envs.ground.distances import course_to, settle, stride, stride_along, walking_distance
from wargym.envs.ground.geometry import Base, base, gap
from wargym.envs.ground.layout import clear_run, fits

REVEAL = 8.0  # inches
CREEP = 4  # inches
ELITE_FROM = 5  # on a D6
MOST_SPAWNED = 3  # on a crate at once
_FAN = 2 * math.asin(
    MARKER_RADIUS / (CRATE_RADIUS + MARKER_RADIUS)
)  # between tokens that touch each other and a crate


@kernel
def disturbs(state: Crawl, setup: Setup, model: int, token: Base) -> bool:
    """Whether a band's model reveals a token from where it stands."""
    if gap(base_of(state.bodies, model), token) <= REVEAL:
        return True
    return setup.sight_reveals and in_sight(state, setup, model, token)


@kernel
def reveal_near(state: Crawl, setup: Setup, model: int) -> None:
    """After any move of a model."""
    if state.models[model].seat != HORDE:
        for number in range(TOKENS):
            token = state.tokens[number]
            if token.on_table and disturbs(state, setup, model, marker_at(token.x, token.y)):
                reveal(state, setup, number)


@kernel
def reveal(state: Crawl, setup: Setup, number: int) -> None:
    token = state.tokens[number]
    token.on_table = False
    model = draw_model(state, setup, d6(state.dice) >= ELITE_FROM)
    if model != NOBODY:
        found, x, y = nearest_free(setup.ground, state.bodies, model, token.x, token.y, ENGAGED)
        if found:
            place(state.bodies, model, x, y)
            emit_at(state.log, EventKind.REVEALED, model, number, 0, x, y)
            return
    emit_at(state.log, EventKind.ECHO, NOBODY, number, 0, token.x, token.y)


@kernel
def is_waiting(state: Crawl, model: int) -> bool:
    """Whether a model has yet to be deployed or revealed."""
    return not state.bodies.on_table[model] and state.models[model].fate == Fate.NONE


@kernel
def draw_model(state: Crawl, setup: Setup, elite: bool) -> int:
    """The next standard model, or an elite drawn by a die with a side for each that is left; or NOBODY."""
    first, end = (setup.first_elite, setup.end[HORDE]) if elite else (setup.first[HORDE], setup.first_elite)
    left = 0
    for model in range(first, end):
        left += int(is_waiting(state, model))
    rank = roll(state.dice, left) if elite and left > 1 else 1
    for model in range(first, end):
        rank -= int(is_waiting(state, model))
        if rank == 0:
            return model
    return NOBODY


@kernel
def spare_tokens(state: Crawl) -> int:
    spare = 0
    for number in range(TOKENS):
        spare += int(not state.tokens[number].on_table)
    return spare


@kernel
def spawn(state: Crawl, setup: Setup) -> None:
    """D3 tokens on each crate, while they last. The crates' order is drawn only when it could matter."""
    served = 0  # a bit for each crate
    for left in range(setup.crate_count, 0, -1):
        spare = spare_tokens(state) - (TOKENS - setup.tokens)
        if spare <= 0:
            return
        rank = roll(state.dice, left) if left > 1 and spare < MOST_SPAWNED * left else 1
        crate = -1
        while rank > 0:
            crate += 1
            rank -= 1 - ((served >> crate) & 1)
        served |= 1 << crate
        for _ in range(d3(state.dice)):
            place_token(state, setup, crate)


@kernel
def place_token(state: Crawl, setup: Setup, crate: int) -> None:
    """Against a crate, if there is a token to spare. It is revealed at once if a band's model is near."""
    number = 0
    while number < setup.tokens and state.tokens[number].on_table:
        number += 1
    if number == setup.tokens:
        return
    token, (x, y) = state.tokens[number], behind_crate(setup, crate, number)
    token.on_table, token.x, token.y = True, x, y
    emit_at(state.log, EventKind.TOKEN_PLACED, number, crate, 0, x, y)
    for model in range(setup.first[HORDE]):
        if token.on_table and state.bodies.on_table[model] and disturbs(state, setup, model, marker_at(x, y)):
            reveal(state, setup, number)


@kernel
def behind_crate(setup: Setup, crate: int, number: int) -> tuple[float, float]:
    """Tokens lurk on the side that faces away from the way out, fanned out by their numbers."""
    box = marker_at(setup.crates[crate].x, setup.crates[crate].y)
    door = setup.entrances[nearest_exit(setup, box[0], box[1], NOBODY)[0]]
    front_x, front_y, _ = stride(setup.ground, box, door.x, door.y, 1.0)
    angle = math.atan2(box[1] - front_y, box[0] - front_x) + _FAN * (number % MOST_SPAWNED - 1)
    out = CRATE_RADIUS + MARKER_RADIUS
    x, y = box[0] + out * math.cos(angle), box[1] + out * math.sin(angle)
    x, y = settle(setup.ground, marker_at(x, y))
    return (x, y) if clear_run(setup.ground, base(box[0], box[1], 0.0), x, y) else (box[0], box[1])


@kernel
def is_watched(state: Crawl, setup: Setup, token: Base) -> bool:
    for model in range(setup.first[HORDE]):
        if state.bodies.on_table[model] and in_sight(state, setup, model, token):
            return True
    return False


@kernel
def keeps_ambush(state: Crawl, setup: Setup, spot: Base, watched: bool) -> bool:
    """A token must end beyond 8 inches, and out of sight unless it was `watched` already."""
    if nearest_band_model(state, setup, spot, False)[1] <= REVEAL:
        return False
    return (watched and not setup.sight_reveals) or not is_watched(state, setup, spot)


@kernel
def creep_toward(state: Crawl, setup: Setup, token: Base, x: float, y: float, watched: bool) -> Base:
    """Where a token ends that goes as many whole inches toward a point as its ambush allows."""
    course = course_to(setup.ground, token, x, y)
    for inches in range(CREEP, 0, -1):
        to_x, to_y, _ = stride_along(setup.ground, token, course, inches, 0.0)
        if keeps_ambush(state, setup, marker_at(to_x, to_y), watched):
            return marker_at(to_x, to_y)
    return token


@kernel
def creeping_token(state: Crawl) -> Base:
    return marker_at(state.tokens[state.creeping].x, state.tokens[state.creeping].y)


@kernel
def creep_refusal(state: Crawl, setup: Setup, x: float, y: float) -> int:
    token = creeping_token(state)
    if not fits(setup.ground, marker_at(x, y)):
        return Refusal.BLOCKED
    if walking_distance(setup.ground, token, x, y) > CREEP + TOUCHING:
        return Refusal.TOO_FAR
    hidden = keeps_ambush(state, setup, marker_at(x, y), is_watched(state, setup, token))
    return Refusal.NONE if hidden else Refusal.NO_AMBUSH


@kernel
def creep_end(state: Crawl, setup: Setup, command: Command) -> tuple[float, float]:
    """A creep by eye goes as far as it can toward its point."""
    token, spot = creeping_token(state), marker_at(command.points[0, 0], command.points[0, 1])
    if command.by_eye:
        spot = creep_toward(state, setup, token, spot[0], spot[1], is_watched(state, setup, token))
    return spot[0], spot[1]


@kernel
def creep(state: Crawl, setup: Setup, command: Command) -> None:
    token = state.tokens[state.creeping]
    token.x, token.y = creep_end(state, setup, command)
    emit_at(state.log, EventKind.CREPT, state.creeping, NOBODY, 0, token.x, token.y)
