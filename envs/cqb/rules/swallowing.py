"""A model inside another, as the Sin Eater devours it."""

from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Injury
from wargym.envs.cqb.rules.markers import bleed
from wargym.envs.cqb.rules.measure import ENGAGED
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.tokens import reveal_near
from wargym.envs.cqb.state import MAX_MARKERS, Crawl, Fate, Setup
from wargym.envs.ground.bodies import base_of, nearest_free, place
from wargym.envs.ground.geometry import base, gap


@kernel
def swallow(state: Crawl, setup: Setup, eater: int, victim: int) -> None:
    if state.swallowed[eater] == 0 and state.swallowed[victim] == 0 and eater != victim:
        remove(state, setup, victim, Fate.SWALLOWED)
        state.swallowed[eater] = victim + 1


@kernel
def digest(state: Crawl, eater: int) -> None:
    """As the eater activates."""
    victim = state.swallowed[eater] - 1
    if victim != NOBODY:
        bleed(state.models[victim], 1)
        if state.models[victim].blood == MAX_MARKERS:
            _perish(state, eater, victim)


@kernel
def disgorge(state: Crawl, setup: Setup, eater: int) -> None:
    """The victim is put Down within 1 inch. With no room it stays inside, or is lost with a fallen eater."""
    victim, bodies = state.swallowed[eater] - 1, state.bodies
    if victim == NOBODY:
        return
    found, x, y = nearest_free(setup.ground, bodies, victim, bodies.x[eater], bodies.y[eater], 0.0)
    if found and gap(base(x, y, bodies.radius[victim]), base_of(bodies, eater)) <= ENGAGED:
        freed, state.swallowed[eater] = state.models[victim], 0
        freed.fate, freed.down, freed.deeds.over = Fate.NONE, True, freed.deeds.activated
        place(bodies, victim, x, y)
        emit_at(state.log, EventKind.DISGORGED, eater, victim, 0, x, y)
        reveal_near(state, setup, victim)
    elif not bodies.on_table[eater]:
        _perish(state, eater, victim)


@kernel
def _perish(state: Crawl, eater: int, victim: int) -> None:
    state.models[victim].fate, state.swallowed[eater] = Fate.OUT_OF_ACTION, 0
    emit(state.log, EventKind.INJURY, eater, victim, Injury.OUT_OF_ACTION)
