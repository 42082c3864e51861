"""The course of a battle: turns, their five phases, and each action with its reaction."""

from wargym.envs.core.dice import pick
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into
from wargym.envs.core.menu import Command
from wargym.envs.squad.codes import Act, EventKind, Phase, Refusal
from wargym.envs.squad.rules.attacks import judges_range, resolve_attack, target_refusal
from wargym.envs.squad.rules.missions import (
    deploy,
    end_battle,
    full_wounds,
    is_wiped_out,
    measure_nearness,
    score_objectives,
    update_scores,
)
from wargym.envs.squad.rules.morale import mark_all_cut_off, mark_cut_off, regroup, take_morale_tests
from wargym.envs.squad.rules.movement import close_with, move
from wargym.envs.squad.rules.officers import give_order, pay, refill
from wargym.envs.squad.rules.reactions import anybody_may_react, attempt_reaction
from wargym.envs.squad.rules.refusals import ap_price, attack_refusal, has_a_choice, may_act
from wargym.envs.squad.rules.rolls import passes_test
from wargym.envs.squad.state import SIDES, Battle, Setup, alive, army_of, reacting


@kernel
def start(state: Battle, setup: Setup) -> None:
    for side in range(SIDES):
        state.team[side] = side
        for index in army_of(setup, side):
            model, profile = state.models[index], setup.profiles[index]
            model.wounds, model.power = full_wounds(profile), profile.power.attack
            state.bodies.radius[index], state.bodies.side[index] = profile.radius, side
        deploy(state, setup, side)
        refill(state, setup, side, False)  # so that the second side can react from the start
    state.first = pick(state.dice, SIDES)
    update_scores(state, setup)
    _begin_turn(state, setup, state.first)
    _call_next(state, setup)


@kernel
def apply(state: Battle, setup: Setup, command: Command) -> None:
    if command.kind == Act.ORDER:
        give_order(state, setup, command.actor, command.target)
    elif reacting(state):
        _carry_out(state, setup, _react(state, setup, command))
    elif command.kind == Act.PASS:
        state.models[command.actor].done = True
    elif command.kind == Act.END_PHASE:
        _end_phase(state, setup)
    elif state.phase == Phase.REGROUP:
        _regroup_or_disperse(state, setup, command)
    else:
        _declare(state, setup, command)
    if state.to_move == state.active:
        if command.kind != Act.PASS or state.declared.kind != Act.PASS:
            update_scores(state, setup)
        clear(state.declared)
        if is_wiped_out(state):
            end_battle(state, setup)
        else:
            _call_next(state, setup)


@kernel
def _declare(state: Battle, setup: Setup, command: Command) -> None:
    """Pay for an action and make its estimate. It is carried out once the enemy has had its say."""
    model = state.models[command.actor]
    pay(state, setup, command.actor, ap_price(setup, command.kind, command.actor, command.option))
    model.power -= command.kind in (Act.BOLT, Act.DREAD)
    model.done |= command.kind == Act.MOVE
    state.well_judged = judges_range(state, setup, command)
    copy_into(state.declared, command)
    if anybody_may_react(state, setup):
        state.to_move = 1 - state.active
    else:
        _carry_out(state, setup, False)


@kernel
def _react(state: Battle, setup: Setup, command: Command) -> bool:
    """Returns whether the target of the declared action defends."""
    state.to_move = state.active
    if command.kind == Act.PASS or not attempt_reaction(state, setup, command.actor):
        return False
    if command.kind == Act.SHOOT:
        resolve_attack(state, setup, command, judges_range(state, setup, command), False)
    elif command.kind == Act.STEP:
        move(state, setup, command)
    return command.kind == Act.DEFEND


@kernel
def _carry_out(state: Battle, setup: Setup, defends: bool) -> None:
    command = state.declared
    kind, actor, target = command.kind, command.actor, command.target
    if not alive(state, actor):
        return
    if _is_foiled(state, setup, command):
        emit(state.log, EventKind.FOILED, actor, NOBODY, 0)
    elif kind == Act.MOVE:
        move(state, setup, command)
    elif kind != Act.ASSAULT or close_with(state, setup, actor, setup.profiles[actor].move, target, 0.0):
        resolve_attack(state, setup, command, state.well_judged, defends)
    else:
        emit(state.log, EventKind.FELL_SHORT, actor, target, 0)


@kernel
def _is_foiled(state: Battle, setup: Setup, command: Command) -> bool:
    """By a wound, or by a step out of range or sight. An assault still follows a target that steps away."""
    if command.kind == Act.MOVE:
        return state.models[command.actor].wounded
    if command.kind == Act.ASSAULT:
        reason = attack_refusal(state, setup, Act.ASSAULT, command.actor, command.target)
        return state.models[command.actor].wounded and reason != Refusal.NONE
    return target_refusal(state, setup, command.kind, command.actor, command.target) != Refusal.NONE


@kernel
def _regroup_or_disperse(state: Battle, setup: Setup, command: Command) -> None:
    state.models[command.actor].done = True
    if command.kind == Act.REGROUP:
        regroup(state, setup, command.actor)
    else:
        move(state, setup, command)
        mark_cut_off(state, setup, setup.profiles[command.actor].unit)


@kernel
def _end_phase(state: Battle, setup: Setup) -> None:
    for model in army_of(setup, state.active):
        state.models[model].done = False
    state.phase += 1
    if state.phase == Phase.REGROUP:
        _recall(state, setup)
    elif state.phase == Phase.HOLD:
        _hold_position(state, setup)
        _end_turn(state, setup)


@kernel
def _recall(state: Battle, setup: Setup) -> None:
    """Those that must rejoin their squad, and have not, regroup before anybody has a choice."""
    mark_all_cut_off(state, setup, state.active)
    for model in army_of(setup, state.active):
        if state.models[model].must_rejoin and may_act(state, setup, Act.REGROUP, model):
            state.models[model].done = True
            regroup(state, setup, model)


@kernel
def _hold_position(state: Battle, setup: Setup) -> None:
    """It costs nothing, so every model that may does."""
    for index in army_of(setup, state.active):
        model = state.models[index]
        model.holding |= model.moved == 0 and not model.stunned


@kernel
def _end_turn(state: Battle, setup: Setup) -> None:
    for index in army_of(setup, state.active):
        model, endurance = state.models[index], setup.profiles[index].endurance.attack
        if alive(state, index) and model.may_recover and passes_test(state, index, endurance):
            model.wounded = model.may_recover = False
            emit(state.log, EventKind.RECOVERED, index, NOBODY, 0)
    if state.turn + 1 >= setup.mission.scores_from:
        score_objectives(state, setup, state.active)
    state.turn += state.active != state.first
    if state.turn == setup.mission.turns:
        update_scores(state, setup)
        end_battle(state, setup)
    else:
        _begin_turn(state, setup, 1 - state.active)


@kernel
def _begin_turn(state: Battle, setup: Setup, side: int) -> None:
    state.active = state.to_move = side
    state.phase = Phase.MOVE
    emit(state.log, EventKind.TURN, side, NOBODY, state.turn + 1)
    for index in army_of(setup, side):
        model = state.models[index]
        model.stunned = model.disoriented = model.must_rejoin = False
        model.forced_orders = model.rough_roll = model.jump_roll = model.morale_roll = 0
        model.moved = model.shift_x = model.shift_y = 0.0
        model.may_recover = model.wounded
    refill(state, setup, side, state.turn > 0)
    take_morale_tests(state, setup, side)
    for whose in range(SIDES):
        measure_nearness(state, setup, whose)


@kernel
def _call_next(state: Battle, setup: Setup) -> None:
    """Turn the menu to the first model with something to decide in this phase."""
    for model in army_of(setup, state.active):
        if alive(state, model) and not state.models[model].done:
            if has_a_choice(state, setup, model):
                state.actor = model
                return
            # This spares the next search for its targets. It bars no attack that a person may order.
            state.models[model].done = state.phase in (Phase.SHOOT, Phase.ASSAULT)
    state.actor = NOBODY


@kernel
def redraw(state: Battle, setup: Setup, seat: int) -> None:
    """Until a bot's declared shot is measured, nobody knows whether it judged the range well."""
    if reacting(state) and state.declared.by_eye:
        state.well_judged = judges_range(state, setup, state.declared)
