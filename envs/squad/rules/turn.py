"""The course of a battle: turns, their five phases, and each action with its reaction."""

from wargym.envs.core.dice import pick
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into
from wargym.envs.core.menu import Command
from wargym.envs.squad.codes import Act, EventKind, Phase, Pick, Refusal
from wargym.envs.squad.rules.attacks import judges_range, resolve_attack, target_refusal
from wargym.envs.squad.rules.deployment import deploy, line_up
from wargym.envs.squad.rules.missions import (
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
from wargym.envs.squad.rules.refusals import (
    ap_needed,
    ap_price,
    attack_refusal,
    has_a_choice,
    may_act,
    skips_deployment,
)
from wargym.envs.squad.rules.rolls import passes_test
from wargym.envs.squad.state import (
    SIDES,
    Battle,
    Setup,
    alive,
    army_of,
    deploying,
    is_undeployed,
    reacting,
    squad_of,
)


@kernel
def start(state: Battle, setup: Setup) -> None:
    for side in range(SIDES):
        state.team[side] = side
        for index in army_of(setup, side):
            model, profile = state.models[index], setup.profiles[index]
            model.wounds, model.power = full_wounds(profile), profile.power.attack
            state.bodies.radius[index], state.bodies.side[index] = profile.radius, side
        line_up(state, setup, side)
        refill(state, setup, side, False)  # so that the second side can react from the start
    state.first = pick(state.dice, SIDES)
    _begin_battle(state, setup)
    if setup.v1:  # the turn stands ready, for a command that passes over deployment
        state.undeployed = (1 << setup.armies[SIDES - 1].units.end) - 1
        _call_to_deploy(state, setup, state.first)


@kernel
def _begin_battle(state: Battle, setup: Setup) -> None:
    update_scores(state, setup)
    _begin_turn(state, setup, state.first)
    _call_next(state, setup)


@kernel
def apply(state: Battle, setup: Setup, command: Command) -> None:
    state.pick = Pick.OPEN
    if skips_deployment(state, setup, command):
        state.undeployed, state.to_move, state.actor = 0, state.active, NOBODY
    if command.kind == Act.DEFER:
        state.pick = Pick.ASKED
    elif command.kind == Act.SELECT:
        state.pick, state.actor = Pick.MADE, command.actor
    elif deploying(state):
        _deploy_unit(state, setup, command)
    else:
        changes_nothing = command.kind == Act.PASS and not reacting(state)
        _play(state, setup, command)
        if not changes_nothing:
            update_scores(state, setup)
        if state.to_move == state.active and is_wiped_out(state):
            end_battle(state, setup)
        elif state.to_move == state.active:
            _call_next(state, setup)


@kernel
def _deploy_unit(state: Battle, setup: Setup, command: Command) -> None:
    if command.kind == Act.DEPLOY:
        deploy(state, setup, command)
    state.undeployed &= ~(
        1 << setup.profiles[state.actor if command.kind == Act.PASS else command.actor].unit
    )
    if deploying(state):
        _call_to_deploy(state, setup, 1 - state.to_move)
    else:
        _begin_battle(state, setup)


@kernel
def _call_to_deploy(state: Battle, setup: Setup, side: int) -> None:
    """Turn the menu to a side's next unit or, if it has none left, to the other's."""
    for whose in (side, 1 - side):
        for model in army_of(setup, whose):
            if is_undeployed(state, setup, model):
                state.to_move, state.actor = whose, model
                return


@kernel
def _play(state: Battle, setup: Setup, command: Command) -> None:
    if command.kind == Act.ORDER:
        give_order(state, setup, command.actor, command.target)
    elif reacting(state):
        _react(state, setup, command)
    elif command.kind == Act.END_PHASE:
        _end_phase(state, setup)
    else:
        model, state.actor = state.models[command.actor], command.actor
        if command.kind == Act.PASS:
            model.done, model.may_move_again = True, False
        elif state.phase == Phase.REGROUP:
            _regroup_or_disperse(state, setup, command)
        else:
            _declare(state, setup, command)


@kernel
def _declare(state: Battle, setup: Setup, command: Command) -> None:
    """Pay for an action and make its estimate. It is carried out once the enemy has had its say."""
    kind, actor, model = command.kind, command.actor, state.models[command.actor]
    needed = ap_needed(state, setup, kind, actor, command.option)
    pay(state, setup, actor, needed)
    model.ap += needed - ap_price(setup, kind, actor, command.option)  # it keeps those that it could not use
    model.power -= kind in (Act.BOLT, Act.DREAD)
    if kind == Act.MOVE:
        model.done, model.may_move_again = True, setup.v1
    state.well_judged = judges_range(state, setup, command)
    copy_into(state.declared, command)
    state.declared.target = NOBODY if kind == Act.MOVE else command.target
    if anybody_may_react(state, setup):
        state.to_move = 1 - state.active
    else:
        _carry_out(state, setup)


@kernel
def _react(state: Battle, setup: Setup, command: Command) -> None:
    """The declared action waits until its actor is dead, or nobody else can or will react."""
    reacts = command.kind not in (Act.PASS, Act.DECLINE)
    if reacts and attempt_reaction(state, setup, command.actor):
        state.defends |= command.kind == Act.DEFEND
        if command.kind == Act.SHOOT:
            resolve_attack(state, setup, command, judges_range(state, setup, command), False)
        elif command.kind == Act.STEP:
            move(state, setup, command)
    if not (setup.v1 and reacts and alive(state, state.declared.actor) and anybody_may_react(state, setup)):
        _carry_out(state, setup)


@kernel
def _carry_out(state: Battle, setup: Setup) -> None:
    if alive(state, state.declared.actor):
        _resolve(state, setup, state.declared)
    state.to_move, state.actor, state.reacted, state.defends = state.active, state.declared.actor, 0, False
    clear(state.declared)


@kernel
def _resolve(state: Battle, setup: Setup, command: Command) -> None:
    kind, actor, target = command.kind, command.actor, command.target
    if _is_foiled(state, setup, command):
        emit(state.log, EventKind.FOILED, actor, NOBODY, 0)
    elif kind == Act.MOVE:
        move(state, setup, command)
    elif kind != Act.ASSAULT or close_with(state, setup, actor, setup.profiles[actor].move, target, 0.0):
        resolve_attack(state, setup, command, state.well_judged, state.defends)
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
        state.models[model].done = state.models[model].may_move_again = False
    state.phase, state.actor = state.phase + 1, NOBODY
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
    state.phase, state.actor = Phase.MOVE, NOBODY
    emit(state.log, EventKind.TURN, side, NOBODY, state.turn + 1)
    for index in army_of(setup, side):
        model = state.models[index]
        model.stunned = model.disoriented = model.must_rejoin = False
        model.ordered = model.forced_orders = model.rough_roll = model.jump_roll = model.morale_roll = 0
        model.moved = model.shift_x = model.shift_y = 0.0
        model.may_recover = model.wounded
    refill(state, setup, side, state.turn > 0)
    take_morale_tests(state, setup, side)
    for whose in range(SIDES):
        measure_nearness(state, setup, whose)


@kernel
def _call_next(state: Battle, setup: Setup) -> None:
    """Turn the menu to a model with something to decide: the last one, or its mate, or the army's first."""
    last = state.actor
    if setup.v1 and last != NOBODY and setup.profiles[last].side == state.active:
        is_found = _call_first(state, setup, range(last + 0, last + 1))
        if is_found or _call_first(state, setup, squad_of(setup, last)):
            return
    _call_first(state, setup, army_of(setup, state.active))


@kernel
def _call_first(state: Battle, setup: Setup, models: range) -> bool:
    for model in models:
        if alive(state, model) and not state.models[model].done:
            if has_a_choice(state, setup, model):
                state.actor = model
                return True
            # This spares the next search for its targets. It bars no attack that a person may order.
            state.models[model].done = state.phase in (Phase.SHOOT, Phase.ASSAULT)
    state.actor = NOBODY
    return False


@kernel
def redraw(state: Battle, setup: Setup, seat: int) -> None:
    """Until a bot's declared shot is measured, nobody knows whether it judged the range well."""
    if reacting(state) and state.declared.by_eye:
        state.well_judged = judges_range(state, setup, state.declared)
