"""Shots, blows and powers: the estimate, then the rolls to hit, to save and to wound or kill."""

from wargym.envs.core.dice import d6, normal
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Int8, Record
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import TOUCH, Base, clamp, gap
from wargym.envs.ground.lanes import Set
from wargym.envs.ground.sight import cover_from, sees
from wargym.envs.squad.codes import Act, Aim, Cover, EventKind, Refusal
from wargym.envs.squad.rules.morale import suffer_dread
from wargym.envs.squad.rules.movement import pile_up
from wargym.envs.squad.rules.officers import pass_on_points
from wargym.envs.squad.rules.rolls import NEVER, chance_of, ladder
from wargym.envs.squad.state import (
    LONGEST_RANGE,
    MODEL_HEIGHT,
    Battle,
    Pair,
    Profile,
    Setup,
    enemies_near,
)

ESTIMATE_MARGIN = 2.0
POWER_RANGE = 12.0
COVER_REACH = 1.0
TO_WOUND, TO_KILL = 3, 5

_ARMOUR_STEPS = (1, 3, 7, 11, 15, 20)  # where each better save begins, on the 20-point scale


class Attack(Record):
    """Its dice, and the roll that each needs at each step."""

    dice: Int8
    hit: Int8
    cover: Int8
    armour: Int8
    wound: Int8
    kill: Int8


@kernel
def range_of(profile: Profile, kind: int) -> float:
    if kind == Act.ASSAULT:
        return profile.move
    return profile.weapon.range if kind == Act.SHOOT else POWER_RANGE


@kernel
def skill_of(profile: Profile, kind: int) -> Pair:
    if kind == Act.ASSAULT:
        return profile.melee
    return profile.shoot if kind == Act.SHOOT else profile.power


@kernel
def is_armed(state: Battle, setup: Setup, model: int, kind: int) -> bool:
    profile = setup.profiles[model]
    if kind in (Act.BOLT, Act.DREAD):
        return state.models[model].power > 0
    return skill_of(profile, kind).attack > 0 and range_of(profile, kind) > 0


@kernel
def in_reach(state: Battle, setup: Setup, kind: int, attacker: int) -> Set:
    """The enemies that are worth asking `target_refusal` about."""
    return enemies_near(state, attacker, range_of(setup.profiles[attacker], kind) + TOUCH)


@kernel
def target_refusal(state: Battle, setup: Setup, kind: int, attacker: int, target: int) -> int:
    here, there = base_of(state.bodies, attacker), base_of(state.bodies, target)
    if gap(here, there) > range_of(setup.profiles[attacker], kind) + TOUCH:
        return Refusal.OUT_OF_RANGE
    return Refusal.NONE if sees(setup.ground, here, there, MODEL_HEIGHT) else Refusal.OUT_OF_SIGHT


@kernel
def needs_estimate(profile: Profile, kind: int) -> bool:
    return kind in (Act.SHOOT, Act.BOLT) and not profile.weapon.rangefinder


@kernel
def judges_range(state: Battle, setup: Setup, command: Command) -> bool:
    if not needs_estimate(setup.profiles[command.actor], command.kind):
        return True
    inches = gap_between(state.bodies, command.actor, command.target)
    error = inches * setup.estimate_error * normal(state.dice) if command.by_eye else command.amount - inches
    return abs(error) <= ESTIMATE_MARGIN + TOUCH


@kernel
def estimate_chance(setup: Setup, model: int, kind: int, inches: float) -> float:
    """How often a bot judges a range well enough."""
    if not needs_estimate(setup.profiles[model], kind):
        return 1.0
    return setup.estimate_odds[int(clamp(inches + 0.5, 0, LONGEST_RANGE))]


@kernel
def cover_at(setup: Setup, attacker: Base, target: Base, holding: bool) -> int:
    piece = cover_from(setup.ground, attacker, target, COVER_REACH)
    return min((Cover.NONE if piece == NOBODY else setup.ground.pieces[piece].cover) + holding, Cover.TOTAL)


@kernel
def cover_against(state: Battle, setup: Setup, attacker: int, target: int) -> int:
    holding = state.models[target].holding
    return cover_at(setup, base_of(state.bodies, attacker), base_of(state.bodies, target), holding)


@kernel
def cover_save(cover: int) -> int:
    """A 6 in slight cover, and so on to 3+ in total cover."""
    return NEVER - cover


@kernel
def armour_save(setup: Setup, armour: int, penetration: int) -> int:
    if penetration >= armour:
        return NEVER
    if not setup.armour_out_of_20:
        return ladder(armour)
    needed = NEVER
    for step in _ARMOUR_STEPS:
        needed -= armour >= step
    return needed


@kernel
def _force_of(profile: Profile, kind: int) -> tuple[int, int, int]:
    """An attack's dice, Strength and penetration."""
    if kind == Act.SHOOT:
        return profile.weapon.dice + 0, profile.weapon.strength + 0, profile.weapon.penetration + 0
    if kind == Act.ASSAULT:
        return profile.blade_dice + 0, profile.strength.attack + 0, profile.blade_penetration + 0
    return 1, 2 * profile.power.attack, 0


@kernel
def _toughness(profile: Profile, kind: int, defends: bool) -> int:
    """What Strength is compared with. A model that defends brings its defence values to bear."""
    if not defends:
        return profile.endurance.attack
    braced = profile.strength.defence if kind == Act.ASSAULT else 0
    return max(profile.endurance.attack, profile.endurance.defence, braced)


@kernel
def plan_attack(
    attack: Attack,
    state: Battle,
    setup: Setup,
    kind: int,
    attacker: int,
    target: int,
    cover: int,
    defends: bool,
) -> None:
    ours, theirs = setup.profiles[attacker], setup.profiles[target]
    skill, disoriented = skill_of(ours, kind).attack, state.models[attacker].disoriented
    penalty = max(skill_of(theirs, kind).defence - skill, 1) if defends else 0
    if kind in (Act.BOLT, Act.DREAD):
        penalty += max(theirs.power.attack - skill, 0)
    attack.dice, strength, penetration = _force_of(ours, kind)
    attack.hit = min(ladder(skill) + penalty + disoriented, 6)  # a natural 6 always hits
    attack.cover = cover_save(cover) if kind == Act.SHOOT else NEVER
    attack.armour = armour_save(setup, theirs.armour, penetration)
    toughness = _toughness(theirs, kind, defends)
    harder = int(strength < toughness) - int(strength > toughness) + disoriented
    attack.wound, attack.kill = TO_WOUND + harder, min(TO_KILL + harder, 6)


@kernel
def harm_chance(attack: Attack, aim: int) -> float:
    """That one die hits, gets past both saves, and does what was announced."""
    unsaved = (1 - chance_of(attack.cover)) * (1 - chance_of(attack.armour))
    return chance_of(attack.hit) * unsaved * chance_of(attack.kill if aim == Aim.KILL else attack.wound)


@kernel
def resolve_attack(state: Battle, setup: Setup, command: Command, well_judged: bool, defends: bool) -> None:
    kind, attacker, target, attack = command.kind, command.actor, command.target, local(Attack)
    emit(state.log, EventKind.ATTACKED, attacker, target, kind)
    if not well_judged:
        emit(state.log, EventKind.MISJUDGED, attacker, target, 0)
        return
    cover = cover_against(state, setup, attacker, target) if kind == Act.SHOOT else Cover.NONE
    plan_attack(attack, state, setup, kind, attacker, target, cover, defends)
    for _ in range(attack.dice):
        if d6(state.dice) < attack.hit:
            emit(state.log, EventKind.MISSED, attacker, target, 0)
        elif kind == Act.DREAD:
            suffer_dread(state, setup, target, gap_between(state.bodies, attacker, target) <= POWER_RANGE / 2)
        else:
            _take_hit(state, setup, attack, attacker, target, command.option)
        if state.models[target].wounds == 0:
            return


@kernel
def _take_hit(state: Battle, setup: Setup, attack: Attack, attacker: int, target: int, aim: int) -> None:
    model = state.models[target]
    if attack.cover < NEVER and d6(state.dice) >= attack.cover:
        result = EventKind.COVER_SAVED
    elif attack.armour < NEVER and d6(state.dice) >= attack.armour:
        result = EventKind.ARMOUR_SAVED
    elif d6(state.dice) < (attack.kill if aim == Aim.KILL else attack.wound):
        result = EventKind.UNHARMED
    elif aim == Aim.WOUND:
        result, model.wounded, model.may_recover = EventKind.WOUNDED, True, False
    else:
        model.wounds -= 1
        result = EventKind.MAIMED if model.wounds else EventKind.KILLED
    emit(state.log, result, attacker, target, model.wounds)
    if result == EventKind.KILLED:
        _fall(state, setup, target)


@kernel
def _fall(state: Battle, setup: Setup, model: int) -> None:
    state.bodies.on_table[model], state.models[model].ap = False, 0
    pass_on_points(state, setup, model)
    pile_up(state)
