"""Who is where and in what state: sets of models, health, and attributes as they stand."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import around, gap_between, standing
from wargym.envs.ground.geometry import TOUCH, Base
from wargym.envs.ground.lanes import Set, count_bits, lowest_bit
from wargym.envs.passe_a_dix.rules.profile import COLUMNS, MAX_BAND, Circle, Skill, total_life
from wargym.envs.passe_a_dix.rules.rolls import RED, WHITE, YELLOW
from wargym.envs.passe_a_dix.state import MODELS, Model, State

REACH = 1.0
DEFENCE_WHEN_DOWN = 8


@kernel
def seat_of(index: int) -> int:
    return int(index >= MAX_BAND)


@kernel
def band_of(seat: int) -> range:
    return range(seat * MAX_BAND, (seat + 1) * MAX_BAND)


@kernel
def friends_of(index: int) -> range:
    """The numbers of its side, its own among them, whether or not they are on the table."""
    return band_of(seat_of(index))


@kernel
def enemies_of(index: int) -> range:
    return band_of(1 - seat_of(index))


@kernel
def only(index: int) -> int:
    """The set of one model."""
    return 1 << int(index)


@kernel
def among(models: int, index: int) -> bool:
    return 0 <= index < MODELS and (int(models) >> int(index)) & 1 == 1


@kernel
def first_of(models: int) -> int:
    models &= only(MODELS) - 1
    return lowest_bit(models) if models else NOBODY


@kernel
def is_present(state: State, index: int) -> bool:
    return 0 <= index < MODELS and state.bodies.on_table[index]


@kernel
def is_friend(state: State, index: int, other: int) -> bool:
    return is_present(state, other) and seat_of(other) == seat_of(index)


@kernel
def is_enemy(state: State, index: int, other: int) -> bool:
    return is_present(state, other) and seat_of(other) != seat_of(index)


@kernel
def present(state: State, seat: int) -> Set:
    return standing(state.bodies, seat * MAX_BAND, (seat + 1) * MAX_BAND)


@kernel
def models_near(state: State, spot: Base, inches: float, but_seat: int) -> Set:
    """Those of any other seat that may be within so many inches, which the caller then measures."""
    return around(state.bodies, spot, inches, but_seat)[0] & (only(MODELS) - 1), 0


@kernel
def survivors(state: State, seat: int) -> int:
    return count_bits(present(state, seat)[0])


@kernel
def touching(state: State, index: int, other: int) -> bool:
    return gap_between(state.bodies, index, other) <= TOUCH


@kernel
def has(model: Model, skill: int) -> bool:
    return model.profile.skills[skill]


@kernel
def reach_of(model: Model) -> float:
    return REACH if has(model, Skill.REACH) else 0.0


@kernel
def can_reach(state: State, index: int, other: int) -> bool:
    return gap_between(state.bodies, index, other) <= reach_of(state.models[index]) + TOUCH


@kernel
def is_alchemist(model: Model) -> bool:
    return model.profile.circle != Circle.NONE


@kernel
def is_bearer(model: Model) -> bool:
    return model.pebble != NOBODY


@kernel
def is_alert(model: Model) -> bool:
    """Whether it can pay for a reaction."""
    return model.ap > 0 and not model.down


@kernel
def life_left(model: Model) -> int:
    return max(0, total_life(model.profile) - model.damage)


@kernel
def health(model: Model) -> int:
    """The colour of its first unticked box, and so of its dice."""
    if model.damage < model.profile.life[WHITE]:
        return WHITE
    return YELLOW if model.damage < model.profile.life[WHITE] + model.profile.life[YELLOW] else RED


@kernel
def burden(model: Model) -> int:
    """What a hot pebble takes off Mind, Defence, Combat and Reflexes."""
    return int(is_bearer(model) and not is_alchemist(model))


@kernel
def combat(model: Model) -> int:
    return model.profile.combat - burden(model)


@kernel
def defence(model: Model) -> int:
    return (DEFENCE_WHEN_DOWN if model.down else model.profile.defence) - burden(model)


@kernel
def reflex_roll(model: Model, bonus: int) -> tuple[int, int, int]:
    """Its side of an opposed Reflexes roll."""
    return health(model), bonus - int(model.buffeted), model.profile.reflexes - burden(model)


@kernel
def own_mind(model: Model) -> int:
    return model.profile.mind - burden(model)


@kernel
def mind(state: State, index: int) -> int:
    """Its own Mind, or that of a Leader within as many inches."""
    best = own_mind(state.models[index])
    for friend in friends_of(index):
        if is_present(state, friend) and has(state.models[friend], Skill.LEADER):
            leader = own_mind(state.models[friend])
            if gap_between(state.bodies, index, friend) <= leader:
                best = max(best, leader)
    return best


@kernel
def toughness(state: State, index: int) -> int:
    """Its own Tough, and 1 more inside a friend's Stone Prayer."""
    for friend in friends_of(index):
        aura = state.models[friend].aura
        if aura > 0 and gap_between(state.bodies, index, friend) <= aura:
            return state.models[index].profile.tough + 1
    return int(state.models[index].profile.tough)


@kernel
def shifted(column: int, shift: int) -> int:
    return max(0, min(column + shift, COLUMNS - 1))


@kernel
def blunted(damage: int, tough: int) -> int:
    return max(1, damage - tough)
