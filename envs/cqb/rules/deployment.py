"""Placing the bands at their entrances."""

from wargym.envs.core.events import NOBODY, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.cqb.codes import EventKind, Refusal
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.measure import ENGAGED, are_enemies, cache_base, in_sight, is_on_floor
from wargym.envs.cqb.rules.modifiers import standing
from wargym.envs.cqb.rules.profile import ENTRANCES_PER_BAND, Ability
from wargym.envs.cqb.rules.tokens import REVEAL, is_waiting
from wargym.envs.cqb.state import HORDE, Crawl, Fate, Setup
from wargym.envs.ground.bodies import base_of, is_free, nearest_free, place
from wargym.envs.ground.distances import signed_distance
from wargym.envs.ground.geometry import base, gap


@kernel
def may_deploy(state: Crawl, setup: Setup, model: int) -> bool:
    """An INFILTRATOR waits for all the others."""
    if not is_waiting(state, model):
        return False
    if has(setup, model, Ability.INFILTRATOR):
        for other in range(setup.first[HORDE]):
            if is_waiting(state, other) and not has(setup, other, Ability.INFILTRATOR):
                return False
    return True


@kernel
def next_to_deploy(state: Crawl, setup: Setup, band: int) -> int:
    for model in range(setup.first[band], setup.end[band]):
        if may_deploy(state, setup, model):
            return model
    return NOBODY


@kernel
def entrances_of(band: int) -> tuple[int, int]:
    """Its first, and one past its last."""
    return (band - 1) * ENTRANCES_PER_BAND, band * ENTRANCES_PER_BAND


@kernel
def entrances_for(state: Crawl, setup: Setup, model: int) -> tuple[int, int]:
    anywhere = standing(state, setup, Effect.ANY_ENTRANCE, model, NOBODY)
    return (0, int(setup.entrance_count)) if anywhere else entrances_of(state.models[model].seat)


@kernel
def may_start_ahead(state: Crawl, setup: Setup, model: int) -> bool:
    return has(setup, model, Ability.INFILTRATOR) or standing(state, setup, Effect.FORWARD, model, NOBODY) > 0


@kernel
def is_near_entrance(state: Crawl, setup: Setup, model: int, x: float, y: float) -> bool:
    """As near as a forward position must be."""
    inches = standing(state, setup, Effect.FORWARD, model, NOBODY) + state.bodies.radius[model]
    first, end = entrances_for(state, setup, model)
    for entrance in range(first, end):
        if signed_distance(setup.entrances[entrance].signs, x, y) <= inches:
            return True
    return False


@kernel
def deploy_refusal(state: Crawl, setup: Setup, command: Command) -> int:
    model, band = command.actor, state.to_move
    if not (setup.first[band] <= model < setup.end[band] and may_deploy(state, setup, model)):
        return Refusal.WRONG_MODEL
    if command.target == NOBODY and may_start_ahead(state, setup, model):
        return infiltration_refusal(state, setup, model, command.points[0, 0], command.points[0, 1])
    first, end = entrances_for(state, setup, model)
    return Refusal.NONE if first <= command.target < end else Refusal.NO_TARGET


@kernel
def infiltration_refusal(state: Crawl, setup: Setup, model: int, x: float, y: float) -> int:
    """The crates stand for the Horde, whose tokens are about to appear at them."""
    if not is_on_floor(setup, x, y):
        return Refusal.OFF_TABLE
    if not (has(setup, model, Ability.INFILTRATOR) or is_near_entrance(state, setup, model, x, y)):
        return Refusal.TOO_FAR
    spot = base(x, y, state.bodies.radius[model])
    for crate in range(setup.crate_count):
        if gap(spot, cache_base(state, crate)) <= REVEAL:
            return Refusal.EXPOSED
    for enemy in range(state.bodies.count):
        if are_enemies(state, model, enemy) and (
            gap(spot, base_of(state.bodies, enemy))
            <= max(REVEAL, standing(state, setup, Effect.LOOKOUT, enemy, NOBODY))
            or in_sight(state, setup, enemy, spot)
        ):
            return Refusal.EXPOSED
    return Refusal.NONE if is_free(setup.ground, state.bodies, model, x, y, ENGAGED) else Refusal.BLOCKED


@kernel
def deploy(state: Crawl, setup: Setup, command: Command) -> None:
    model = command.actor
    found, x, y = True, float(command.points[0, 0]), float(command.points[0, 1])
    if command.target != NOBODY:
        door = setup.entrances[command.target]
        found, x, y = nearest_free(setup.ground, state.bodies, model, door.x, door.y, ENGAGED)
    if found:
        place(state.bodies, model, x, y)
        emit_at(state.log, EventKind.DEPLOYED, model, command.target, 0, x, y)
    else:
        state.models[model].fate = Fate.LEFT
