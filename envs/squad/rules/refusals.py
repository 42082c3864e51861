"""Which commands are legal."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, TOUCH, base, gap
from wargym.envs.ground.routes import Route
from wargym.envs.ground.walking import Obstacle
from wargym.envs.squad.codes import Act, Aim, Gait, Phase, Refusal
from wargym.envs.squad.rules.attacks import is_armed, target_refusal
from wargym.envs.squad.rules.morale import strays
from wargym.envs.squad.rules.movement import in_contact, obstacle_to, point_count
from wargym.envs.squad.rules.officers import can_pay, commands, order_price
from wargym.envs.squad.rules.reactions import reaction_refusal, readiness_refusal
from wargym.envs.squad.state import Battle, Setup, alive, enemies_of, reacting


@kernel
def refusal(state: Battle, setup: Setup, command: Command) -> int:
    kind = command.kind
    if kind == Act.PASS and reacting(state):
        return Refusal.NONE
    if not _is_its_moment(state, kind):
        return Refusal.NOT_NOW
    if kind == Act.END_PHASE:
        return Refusal.NONE
    if not _fights_for(state, setup, command.actor, state.to_move):
        return Refusal.NOT_YOURS
    if kind == Act.PASS:
        return Refusal.NONE
    if kind == Act.ORDER:
        return _order_refusal(state, setup, command.actor, command.target)
    if not _makes_sense(command):
        return Refusal.BAD_OPTION
    if is_attack(kind) and not _fights_for(state, setup, command.target, 1 - state.to_move):
        return Refusal.BAD_TARGET
    if reacting(state):
        reason = _reaction_refusal(state, setup, command)
    else:
        reason = _action_refusal(state, setup, command)
    if reason == Refusal.NONE and kind in (Act.MOVE, Act.DISPERSE, Act.STEP):
        return _destination_refusal(state, setup, command)
    return reason


@kernel
def is_attack(kind: int) -> bool:
    return kind in (Act.SHOOT, Act.BOLT, Act.DREAD, Act.ASSAULT)


@kernel
def _is_its_moment(state: Battle, kind: int) -> bool:
    if reacting(state):
        return kind in (Act.ORDER, Act.DEFEND, Act.SHOOT, Act.STEP)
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
    if not (_fights_for(state, setup, model, state.to_move) and commands(state, setup, officer, model)):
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
def ability_refusal(state: Battle, setup: Setup, kind: int, index: int, gait: int) -> int:
    """Why a model cannot take a kind of action in its own turn, whatever its target or destination."""
    model = state.models[index]
    if model.stunned:
        return Refusal.STUNNED
    if is_attack(kind):
        if not is_armed(state, setup, index, kind):
            return Refusal.UNARMED
    elif model.done:
        return Refusal.HAS_MOVED
    elif model.wounded:
        return Refusal.WOUNDED
    elif kind == Act.REGROUP and not model.cut_off:
        return Refusal.IN_COHESION
    if not can_pay(state, setup, index, ap_price(setup, kind, index, gait)):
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
    for enemy in enemies_of(setup, model) if is_attack(kind) else range(0):
        if alive(state, enemy) and attack_refusal(state, setup, kind, model, enemy) == Refusal.NONE:
            return True
    return not is_attack(kind)


@kernel
def has_a_choice(state: Battle, setup: Setup, model: int) -> bool:
    """Whether the phase holds anything for a model, other than to disperse."""
    if state.phase == Phase.SHOOT:
        return may_act(state, setup, Act.SHOOT, model) or may_act(state, setup, Act.BOLT, model)
    return may_act(state, setup, (Act.MOVE, Act.SHOOT, Act.ASSAULT, Act.REGROUP)[state.phase], model)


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
