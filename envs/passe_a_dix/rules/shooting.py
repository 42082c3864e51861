"""Shots, with their estimates and cover rolls."""

import math

import numpy as np

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.passe_a_dix.codes import EventKind, Refusal
from wargym.envs.passe_a_dix.rules.estimates import HAIR, announce, tell_measure, wrong_by
from wargym.envs.passe_a_dix.rules.models import (
    among,
    blunted,
    burden,
    defence,
    health,
    is_enemy,
    is_friend,
    shifted,
    toughness,
)
from wargym.envs.passe_a_dix.rules.rolls import HIGHEST, WHITE, roll_two
from wargym.envs.passe_a_dix.rules.sight import TERRAIN, cover_at, in_sight
from wargym.envs.passe_a_dix.state import Model, Setup, State

COVER_NEEDS = np.array([0, 6, 8, 10])  # by the target's size


@kernel
def is_armed(model: Model) -> bool:
    return model.profile.weapon_range > 0 and burden(model) == 0


@kernel
def shot_refusal(state: State, setup: Setup, index: int, target: int) -> int:
    if not is_armed(state.models[index]):
        return Refusal.CANNOT_SHOOT
    if state.models[index].foes:
        return Refusal.IN_COMBAT
    if not is_enemy(state, index, target):
        return Refusal.WRONG_TARGET
    return Refusal.NONE if in_sight(state, setup, index, target) else Refusal.UNSEEN


@kernel
def in_range(state: State, index: int, target: int) -> bool:
    return gap_between(state.bodies, index, target) <= state.models[index].profile.weapon_range + HAIR


@kernel
def point_blank(state: State, index: int, target: int) -> int:
    """The column shift of a shot from within the shooter's charge."""
    return int(gap_between(state.bodies, index, target) <= state.models[index].profile.charge + HAIR)


@kernel
def needed_to_shoot(state: State, index: int, target: int) -> int:
    return defence(state.models[target]) - state.models[index].profile.weapon_skill


@kernel
def shot_damage(model: Model, column: int, tough: int) -> int:
    return blunted(model.profile.weapon_damage[shifted(column, 0)], tough)


@kernel
def shoot(state: State, setup: Setup, order: Command) -> tuple[int, int]:
    """Roll a declared shot. Returns who is hit, or NOBODY, and the damage, which is not yet dealt."""
    index, target = order.actor, order.target
    estimate = announce(state, setup, order, math.inf)
    tell_measure(state, setup, order, estimate)
    aimed = wrong_by(state, order, estimate) == 0 and not among(state.activation.wary, target)
    in_reach, shift = in_range(state, index, target), point_blank(state, index, target)
    return fire(state, setup, index, target, in_reach, aimed, shift)


@kernel
def fire(
    state: State, setup: Setup, index: int, target: int, reaches: bool, aimed: bool, shift: int
) -> tuple[int, int]:
    emit(state.log, EventKind.AIMED if aimed else EventKind.SHOT, index, target, 0)
    if reaches:
        needed = needed_to_shoot(state, index, target)
        total, column = roll_two(state.dice, health(state.models[index]), int(aimed), needed)
        if total >= needed:
            victim = after_cover(state, setup, index, target)
            if victim == TERRAIN:
                return NOBODY, 0
            return victim, shot_damage(state.models[index], column + shift, toughness(state, victim))
    emit(state.log, EventKind.MISSED, index, target, 0)
    return NOBODY, 0


@kernel
def useful_cover(state: State, setup: Setup, index: int, target: int) -> int:
    """The cover that the target rolls for. The roll is optional, and nobody passes a hit on to a friend."""
    cover = cover_at(state, setup, index, target, base_of(state.bodies, target))
    return NOBODY if is_friend(state, target, cover) else cover


@kernel
def after_cover(state: State, setup: Setup, index: int, target: int) -> int:
    """What takes a hit: the target, another model or TERRAIN."""
    cover, needed = (
        useful_cover(state, setup, index, target),
        COVER_NEEDS[state.models[target].profile.stature],
    )
    if cover == NOBODY or roll_two(state.dice, WHITE, 0, HIGHEST)[0] < needed:
        return target
    emit(state.log, EventKind.COVERED, target, NOBODY, 0)
    return cover
