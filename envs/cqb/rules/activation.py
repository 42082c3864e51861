"""Choosing a model, and what happens as it activates."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import Refusal
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.injury import stand_up
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.markers import bless, heal, infect
from wargym.envs.cqb.rules.measure import on_table
from wargym.envs.cqb.rules.modifiers import in_play, standing
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.swallowing import digest
from wargym.envs.cqb.rules.tasks import announce
from wargym.envs.cqb.state import HORDE, Crawl, Setup


@kernel
def is_ready(state: Crawl, model: int) -> bool:
    return on_table(state, model) and not state.models[model].deeds.activated


@kernel
def has_ready_model(state: Crawl, setup: Setup, seat: int) -> bool:
    for model in range(setup.first[seat], setup.end[seat]):
        if is_ready(state, model):
            return True
    return False


@kernel
def partner_of(state: Crawl, setup: Setup, model: int) -> int:
    """The other member of its FIRETEAM or a friend that may join it, if that is ready too; or NOBODY."""
    fireteam, seat = setup.profiles[model].fireteam, state.models[model].seat
    if fireteam > 0:
        for other in range(setup.first[seat], setup.end[seat]):
            if other != model and setup.profiles[other].fireteam == fireteam and is_ready(state, other):
                return other
    if in_play(setup, Effect.JOIN) and seat != HORDE:
        for other in range(setup.first[seat], setup.end[seat]):
            if (
                other != model
                and is_ready(state, other)
                and standing(state, setup, Effect.JOIN, other, model)
            ):
                return other
    return NOBODY


@kernel
def activation_refusal(state: Crawl, setup: Setup, model: int, partner: int) -> int:
    if not (is_ready(state, model) and state.models[model].seat == state.to_move):
        return Refusal.WRONG_MODEL
    named = state.forces[state.to_move].named
    if named != model and is_ready(state, named):
        return Refusal.MUST_BE_NAMED
    return (
        Refusal.NONE if partner == NOBODY or partner == partner_of(state, setup, model) else Refusal.NO_TARGET
    )


@kernel
def activate(state: Crawl, setup: Setup, model: int, partner: int) -> None:
    state.forces[state.to_move].named = NOBODY
    state.active, state.partner = model, partner
    rouse(state, setup, model)
    if partner != NOBODY:
        rouse(state, setup, partner)


@kernel
def rouse(state: Crawl, setup: Setup, model: int) -> None:
    actor = state.models[model]
    actor.deeds.activated = True
    if actor.down:
        stand_up(state, setup, model)
        actor.deeds.slowed = not has(setup, model, Ability.QUICK_TO_RISE)
        actor.deeds.moved = actor.deeds.dashed = actor.down  # if it is held down, it cannot move
    if in_play(setup, Effect.SWALLOW):
        digest(state, model)
    announce(state, setup, Trigger.ACTIVATES, model, NOBODY)
    infect(actor, int(actor.infection > 0))
    regenerated = heal(actor, setup.profiles[model].regenerate)
    if has(setup, model, Ability.STIGMATA):
        bless(actor, regenerated)


@kernel
def may_act(state: Crawl, model: int) -> bool:
    """Whether a model is in the middle of its activation. Safe for any number."""
    acting = model == state.active or model == state.partner
    return acting and on_table(state, model) and not state.models[model].deeds.over


@kernel
def acting_model(state: Crawl) -> int:
    """The active model until it has finished, then its partner, and then NOBODY."""
    if may_act(state, state.active):
        return state.active
    return state.partner if may_act(state, state.partner) else NOBODY


@kernel
def passing_model(state: Crawl, named: int) -> int:
    """Whose activation a PASS ends. It need name a model only to choose between the two of a fireteam."""
    return named if may_act(state, named) else acting_model(state)
