"""Taking, dropping and carrying off relics."""

from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Refusal
from wargym.envs.cqb.rules.measure import MARKER_RADIUS, TOUCHING, cache_base
from wargym.envs.cqb.state import HORDE, MAX_CACHES, SEATS, Crawl, Fate, Setup
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, gap


@kernel
def touches_cache(state: Crawl, spot: Base, cache: int) -> bool:
    return gap(spot, cache_base(state, cache)) <= TOUCHING


@kernel
def take_refusal(state: Crawl, model: int, cache: int) -> int:
    taker = state.models[model]
    if taker.relic or taker.seat == HORDE:
        return Refusal.HANDS_FULL
    if taker.deeds.tried_relic or taker.deeds.reloading:
        return Refusal.ALREADY_DONE
    if not 0 <= cache < state.cache_count or state.caches[cache].relics == 0:
        return Refusal.NO_TARGET
    return Refusal.NONE if touches_cache(state, base_of(state.bodies, model), cache) else Refusal.OUT_OF_RANGE


@kernel
def take_relic(state: Crawl, model: int, cache: int) -> None:
    state.caches[cache].relics -= 1
    state.models[model].relic = True
    emit(state.log, EventKind.TOOK_RELIC, model, NOBODY, 0)


@kernel
def drop_relic(state: Crawl, setup: Setup, model: int) -> None:
    spot = int(setup.crate_count)
    while spot < min(state.cache_count, MAX_CACHES - 1) and state.caches[spot].relics > 0:
        spot += 1
    state.cache_count = max(state.cache_count, spot + 1)
    cache = state.caches[spot]
    cache.relics, cache.radius = 1, MARKER_RADIUS
    cache.x, cache.y = state.bodies.x[model], state.bodies.y[model]
    emit_at(state.log, EventKind.DROPPED_RELIC, model, NOBODY, 0, cache.x, cache.y)


@kernel
def remove(state: Crawl, setup: Setup, model: int, fate: int) -> None:
    """Take a model off the table. Its relic counts if it walked out, and is dropped otherwise."""
    gone, bodies = state.models[model], state.bodies
    if fate == Fate.LEFT:
        state.forces[gone.seat].relics_out += int(gone.relic)
        emit_at(state.log, EventKind.LEFT, model, NOBODY, int(gone.relic), bodies.x[model], bodies.y[model])
    elif gone.relic:
        drop_relic(state, setup, model)
    bodies.on_table[model] = gone.relic = gone.down = False
    gone.fate, gone.deeds.over = fate, True


@kernel
def relics_out(state: Crawl) -> int:
    total = 0
    for seat in range(SEATS):
        total += state.forces[seat].relics_out
    return total


@kernel
def relics_held(state: Crawl, setup: Setup, band: int) -> int:
    """Carried, or already off the table."""
    total = int(state.forces[band].relics_out)
    for model in range(setup.first[band], setup.end[band]):
        total += int(state.models[model].relic)
    return total
