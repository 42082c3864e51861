"""Who may react to a declared action, what it costs, and the four rules for whether it comes off."""

from wargym.envs.core.dice import roll
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.sight import sees
from wargym.envs.squad.codes import Act, EventKind, ReactionRule, Refusal
from wargym.envs.squad.rules.attacks import is_armed, target_refusal
from wargym.envs.squad.rules.movement import in_contact
from wargym.envs.squad.rules.officers import can_pay, give_order, pay, paying_officer, shortfall_price
from wargym.envs.squad.rules.rolls import pass_chance, passes_test
from wargym.envs.squad.state import MODEL_HEIGHT, Battle, Setup, alive, enemies_of


@kernel
def slowness(setup: Setup, model: int, enemy: int) -> int:
    """The command points that a model needs to react to an enemy: none if its Activation is higher."""
    behind = setup.profiles[enemy].activation.attack - setup.profiles[model].activation.defence
    return 0 if behind < 0 else max(behind, 1)


@kernel
def reaction_price(state: Battle, setup: Setup, model: int) -> int:
    return slowness(setup, model, state.declared.actor) + shortfall_price(state, setup, model, 1)


@kernel
def _urging_officer(state: Battle, setup: Setup, model: int) -> int:
    """The officer that can pay for a slow model's reaction, and for its AP if it has none."""
    initiative = max(setup.profiles[model].initiative, setup.profiles[state.declared.actor].initiative)
    return paying_officer(state, setup, model, reaction_price(state, setup, model), initiative)


@kernel
def readiness_refusal(state: Battle, setup: Setup, model: int) -> int:
    if state.models[model].stunned:
        return Refusal.STUNNED
    if (state.reacted >> model) & 1:
        return Refusal.HAS_REACTED
    if not can_pay(state, setup, model, 1):
        return Refusal.NO_POINTS
    if slowness(setup, model, state.declared.actor) > 0 and _urging_officer(state, setup, model) == NOBODY:
        return Refusal.TOO_SLOW
    return Refusal.NONE


@kernel
def is_attacked(state: Battle, model: int) -> bool:
    return state.declared.kind != Act.MOVE and state.declared.target == model


@kernel
def _is_alarmed(state: Battle, setup: Setup, model: int, enemy: int) -> bool:
    if not setup.v1:
        return gap_between(state.bodies, model, enemy) <= setup.profiles[enemy].move
    return sees(setup.ground, base_of(state.bodies, model), base_of(state.bodies, enemy), MODEL_HEIGHT)


@kernel
def reaction_refusal(state: Battle, setup: Setup, kind: int, model: int) -> int:
    """Why a model that is ready cannot make that kind of reaction."""
    enemy = state.declared.actor
    if kind == Act.DEFEND:
        return Refusal.NONE if is_attacked(state, model) else Refusal.NOT_THREATENED
    if kind == Act.STEP:
        if not (is_attacked(state, model) or _is_alarmed(state, setup, model, enemy)):
            return Refusal.UNSEEN if setup.v1 else Refusal.NOT_THREATENED
        if state.models[model].wounded:
            return Refusal.WOUNDED
    elif not is_armed(state, setup, model, Act.SHOOT):
        return Refusal.UNARMED
    else:
        reason = target_refusal(state, setup, Act.SHOOT, model, enemy)
        if reason != Refusal.NONE:
            return reason
    return Refusal.IN_CONTACT if in_contact(state, setup, model) else Refusal.NONE


@kernel
def is_ready(state: Battle, setup: Setup, model: int) -> bool:
    return alive(state, model) and readiness_refusal(state, setup, model) == Refusal.NONE


@kernel
def may_react(state: Battle, setup: Setup, model: int) -> bool:
    if not is_ready(state, setup, model):
        return False
    if reaction_refusal(state, setup, Act.DEFEND, model) == Refusal.NONE:
        return True
    step = reaction_refusal(state, setup, Act.STEP, model)
    if step == Refusal.UNSEEN or step == Refusal.IN_CONTACT:  # which bar a shot too
        return False
    return step == Refusal.NONE or reaction_refusal(state, setup, Act.SHOOT, model) == Refusal.NONE


@kernel
def anybody_may_react(state: Battle, setup: Setup) -> bool:
    for model in enemies_of(setup, state.declared.actor):
        if may_react(state, setup, model):
            return True
    return False


@kernel
def _tested_value(setup: Setup, model: int) -> int:
    profile = setup.profiles[model]
    return profile.command if setup.reaction_rule == ReactionRule.COMMAND else profile.activation.defence


@kernel
def _is_certain(state: Battle, setup: Setup, model: int) -> bool:
    """A reaction that an officer pays for needs no roll."""
    return setup.reaction_rule == ReactionRule.AUTOMATIC or slowness(setup, model, state.declared.actor) > 0


@kernel
def reaction_chance(state: Battle, setup: Setup, model: int) -> float:
    if _is_certain(state, setup, model):
        return 1.0
    if setup.reaction_rule == ReactionRule.PERCENT:
        return min((_tested_value(setup, model) - state.models[model].disoriented) / 10, 1.0)
    return pass_chance(state, model, _tested_value(setup, model))


@kernel
def _is_quick_enough(state: Battle, setup: Setup, model: int) -> bool:
    if _is_certain(state, setup, model):
        return True
    if setup.reaction_rule == ReactionRule.PERCENT:
        return roll(state.dice, 10) + state.models[model].disoriented <= _tested_value(setup, model)
    return passes_test(state, model, _tested_value(setup, model))


@kernel
def attempt_reaction(state: Battle, setup: Setup, model: int) -> bool:
    """Roll for a reaction and, if it comes off, pay for it."""
    state.reacted |= 1 << model
    if not _is_quick_enough(state, setup, model):
        emit(state.log, EventKind.HESITATED, model, NOBODY, 0)
        return False
    price = slowness(setup, model, state.declared.actor)
    if price > 0:
        officer = _urging_officer(state, setup, model)
        state.models[officer].command_points -= price
        emit(state.log, EventKind.URGED, officer, model, price)
        if state.models[model].ap == 0:
            give_order(state, setup, officer, model)
    pay(state, setup, model, 1)
    state.sides[setup.profiles[model].side].reactions += 1
    return True
