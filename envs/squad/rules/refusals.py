"""Which commands are legal."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, TOUCH, base, gap
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route
from wargym.envs.ground.walking import Obstacle
from wargym.envs.squad.codes import Act, Aim, Gait, Phase, Refusal
from wargym.envs.squad.rules.attacks import in_reach, is_armed, target_refusal
from wargym.envs.squad.rules.deployment import deployment_refusal
from wargym.envs.squad.rules.morale import strays
from wargym.envs.squad.rules.movement import in_contact, obstacle_to, point_count
from wargym.envs.squad.rules.officers import can_pay, commands, order_price
from wargym.envs.squad.rules.reactions import may_react, reaction_refusal, readiness_refusal
from wargym.envs.squad.state import Battle, Setup, alive, deploying, is_undeployed, reacting


@kernel
def refusal(state: Battle, setup: Setup, command: Command) -> int:
    kind, side = command.kind, state.active if skips_deployment(state, setup, command) else state.to_move
    if kind == Act.PASS and side != state.active:
        return Refusal.NONE
    if not _is_its_moment(state, setup, kind, side):
        return Refusal.NOT_NOW
    if kind in (Act.END_PHASE, Act.DECLINE, Act.DEFER):
        return Refusal.NONE
    if not _fights_for(state, setup, command.actor, side):
        return Refusal.NOT_YOURS
    if kind > Act.STEP and deploying(state):
        return deployment_refusal(state, setup, command)
    if kind in (Act.PASS, Act.SELECT):
        return Refusal.NONE
    if kind == Act.ORDER:
        return _order_refusal(state, setup, command.actor, command.target)
    if not _makes_sense(command):
        return Refusal.BAD_OPTION
    if is_attack(kind) and not _fights_for(state, setup, command.target, 1 - side):
        return Refusal.BAD_TARGET
    if side == state.active:
        reason = _action_refusal(state, setup, command)
    else:
        reason = _reaction_refusal(state, setup, command)
    if reason == Refusal.NONE and kind in (Act.MOVE, Act.DISPERSE, Act.STEP):
        return _destination_refusal(state, setup, command)
    return reason


@kernel
def skips_deployment(state: Battle, setup: Setup, command: Command) -> bool:
    """A command for the first turn leaves all units where they stand, so programs written for v0 run."""
    if command.kind > Act.STEP or not deploying(state):
        return False
    return command.kind == Act.END_PHASE or _fights_for(state, setup, command.actor, state.active)


@kernel
def is_attack(kind: int) -> bool:
    return kind in (Act.SHOOT, Act.BOLT, Act.DREAD, Act.ASSAULT)


@kernel
def _is_its_moment(state: Battle, setup: Setup, kind: int, side: int) -> bool:
    if kind in (Act.DEFER, Act.SELECT):
        return setup.v1
    if kind in (Act.DEPLOY, Act.STAY):
        return deploying(state)
    if kind == Act.DECLINE:
        return state.reacted != 0
    if side != state.active:
        return reacting(state) and kind in (Act.ORDER, Act.DEFEND, Act.SHOOT, Act.STEP)
    if kind in (Act.PASS, Act.END_PHASE, Act.ORDER):
        return True
    if state.phase == Phase.SHOOT:
        return kind in (Act.SHOOT, Act.BOLT, Act.DREAD)
    if state.phase == Phase.REGROUP:
        return kind in (Act.REGROUP, Act.DISPERSE)
    return kind == (Act.MOVE if state.phase == Phase.MOVE else Act.ASSAULT)


@kernel
def _fights_for(state: Battle, setup: Setup, model: int, side: int) -> bool:
    return 0 <= model < state.bodies.count and setup.profiles[model].side == side and alive(state, model)


@kernel
def _makes_sense(command: Command) -> bool:
    if command.kind == Act.MOVE:
        return Gait.WALK <= command.option <= Gait.RUN and 0 <= command.amount <= MAX_POINTS
    return command.option in (Aim.WOUND, Aim.KILL) and 0 <= command.amount < FAR


@kernel
def _order_refusal(state: Battle, setup: Setup, officer: int, model: int) -> int:
    side = setup.profiles[officer].side
    if not (_fights_for(state, setup, model, side) and commands(state, setup, officer, model)):
        return Refusal.BAD_TARGET
    if state.models[model].stunned:
        return Refusal.STUNNED
    has_price = state.models[officer].command_points >= order_price(state, setup, model, 1)
    return Refusal.NONE if has_price else Refusal.NO_POINTS


@kernel
def _reaction_refusal(state: Battle, setup: Setup, command: Command) -> int:
    if command.kind == Act.SHOOT and command.target != state.declared.actor:
        return Refusal.BAD_TARGET
    return readiness_refusal(state, setup, command.actor) or reaction_refusal(
        state, setup, command.kind, command.actor
    )


@kernel
def _action_refusal(state: Battle, setup: Setup, command: Command) -> int:
    reason = ability_refusal(state, setup, command.kind, command.actor, command.option)
    if reason == Refusal.NONE and is_attack(command.kind):
        return attack_refusal(state, setup, command.kind, command.actor, command.target)
    return reason


@kernel
def ap_price(setup: Setup, kind: int, model: int, gait: int) -> int:
    """Of an action in a model's own turn."""
    if kind == Act.MOVE:
        return gait
    if kind == Act.SHOOT:
        return setup.profiles[model].weapon.ap
    return 1 if is_attack(kind) else 0


@kernel
def ap_needed(state: Battle, setup: Setup, kind: int, index: int, gait: int) -> int:
    """The AP that a model must hold for an action. Its own do not count toward a second move."""
    model = state.models[index]
    unusable = model.ap - model.ordered if kind == Act.MOVE and model.may_move_again else 0
    return ap_price(setup, kind, index, gait) + unusable


@kernel
def can_afford(state: Battle, setup: Setup, kind: int, model: int, gait: int) -> bool:
    return can_pay(state, setup, model, ap_needed(state, setup, kind, model, gait))


@kernel
def ability_refusal(state: Battle, setup: Setup, kind: int, index: int, gait: int) -> int:
    """Why a model cannot take a kind of action in its own turn, whatever its target or destination."""
    model = state.models[index]
    if model.stunned:
        return Refusal.STUNNED
    if is_attack(kind):
        if not is_armed(state, setup, index, kind):
            return Refusal.UNARMED
    elif model.done and not (model.may_move_again and can_afford(state, setup, kind, index, Gait.WALK)):
        return Refusal.HAS_MOVED
    elif model.wounded:
        return Refusal.WOUNDED
    elif kind == Act.REGROUP and not model.cut_off:
        return Refusal.IN_COHESION
    if not can_afford(state, setup, kind, index, gait):
        return Refusal.NO_POINTS
    if kind not in (Act.MOVE, Act.ASSAULT) and in_contact(state, setup, index):
        return Refusal.IN_CONTACT
    return Refusal.NONE


@kernel
def attack_refusal(state: Battle, setup: Setup, kind: int, attacker: int, target: int) -> int:
    reason = target_refusal(state, setup, kind, attacker, target)
    if reason == Refusal.NONE and kind == Act.ASSAULT and gap_between(state.bodies, attacker, target) > TOUCH:
        if state.models[attacker].wounded:
            return Refusal.WOUNDED
        if in_contact(state, setup, attacker):
            return Refusal.IN_CONTACT
    return reason


@kernel
def may_act(state: Battle, setup: Setup, kind: int, model: int) -> bool:
    """Whether a model can take a kind of action in its own turn, on some target or at some gait."""
    if not alive(state, model) or ability_refusal(state, setup, kind, model, Gait.WALK) != Refusal.NONE:
        return False
    for enemy in members(in_reach(state, setup, kind, model) if is_attack(kind) else (0, 0)):
        if attack_refusal(state, setup, kind, model, enemy) == Refusal.NONE:
            return True
    return not is_attack(kind)


@kernel
def has_a_choice(state: Battle, setup: Setup, model: int) -> bool:
    """Whether the phase holds anything for a model, other than to disperse."""
    if state.phase == Phase.SHOOT:
        return may_act(state, setup, Act.SHOOT, model) or may_act(state, setup, Act.BOLT, model)
    return may_act(state, setup, (Act.MOVE, Act.SHOOT, Act.ASSAULT, Act.REGROUP)[state.phase], model)


@kernel
def is_able(state: Battle, setup: Setup, model: int) -> bool:
    """Whether one of the mover's models has anything at all to do now."""
    if deploying(state):
        return is_undeployed(state, setup, model)
    if reacting(state):
        return may_react(state, setup, model)
    if state.phase == Phase.REGROUP:
        return may_act(state, setup, Act.DISPERSE, model)
    return has_a_choice(state, setup, model)


@kernel
def direction_refusal(state: Battle, setup: Setup, kind: int, model: int, x: float, y: float) -> int:
    if kind != Act.STEP:
        return Refusal.MUST_REJOIN if strays(state, setup, model, x, y) else Refusal.NONE
    enemy = state.declared.actor
    then = gap(base(x, y, state.bodies.radius[model]), base_of(state.bodies, enemy))
    return Refusal.NONE if then > gap_between(state.bodies, model, enemy) else Refusal.NOT_AWAY


@kernel
def _destination_refusal(state: Battle, setup: Setup, command: Command) -> int:
    last = point_count(command) - 1
    x, y = command.points[last, 0], command.points[last, 1]
    if not (0 <= x <= setup.ground.width and 0 <= y <= setup.ground.depth):
        return Refusal.OFF_TABLE
    obstacle = Obstacle.NONE if command.by_eye else obstacle_to(local(Route), state, setup, command)
    if obstacle != Obstacle.NONE:
        return Refusal.OFF_TABLE + obstacle - Obstacle.OFF_TABLE
    return direction_refusal(state, setup, command.kind, command.actor, x, y)
