"""How a pose stands among the other chariots: who bars it, whom it bars, and who can get at it."""

from wargym.envs.chariot.codes import Part, Status
from wargym.envs.chariot.rules.damage import has_guard
from wargym.envs.chariot.rules.geometry import (
    HALF_LENGTH,
    HALF_WIDTH,
    clamp,
    in_frame,
    shadows,
    squared_apart,
)
from wargym.envs.chariot.rules.placing import in_the_race
from wargym.envs.chariot.state import Race
from wargym.envs.core.kernel import kernel
from wargym.envs.core.vectors import Numbers, Records, any_of, at, like, where

_A_MOVE = 12.0  # inches
_MOVED_ALREADY = 0.4  # a follower that has moved must win the next initiative to matter


@kernel
def _squarely_ahead(pose: Records, other: Records) -> Numbers:
    """1 if `other` stands just in front of `pose`, falling to 0 a move away or clear to one side."""
    ahead, right = in_frame(pose, other.x, other.y)
    along, across = shadows(pose, other)
    nearness = clamp(1 - (ahead - along) * (1 / _A_MOVE), 0.0, 1.0)
    return (ahead > HALF_LENGTH) * nearness * clamp(across + 0.5 - abs(right), 0.0, 1.0)


@kernel
def describe_position(state: Race, pose: Records, progress: Numbers, features: Records) -> None:
    """Fill in how the seat to move would stand there, once those yet to move this turn have had their go."""
    own = state.chariots[state.to_move]
    guards = chased = in_path = boxed_in = like(progress, 0.0)
    for other in range(state.players):
        rival = at(state.chariots, other)
        if other == state.to_move or not in_the_race(rival):
            continue
        behind, weight = progress - rival.progress, _MOVED_ALREADY if rival.has_moved else 1.0
        closeness = clamp((1.5 * _A_MOVE - behind) * (1 / 8), 0.0, 1.0)
        chased = chased + where(behind > -HALF_LENGTH, weight * closeness, 0.0)
        if rival.status == Status.RACING:
            reach, squared = rival.profile.reach + HALF_LENGTH + HALF_WIDTH, squared_apart(pose, rival.pose)
            guards = guards + where((squared < reach * reach) & has_guard(rival), 1.0, 0.0)
            is_near = squared < (_A_MOVE + 2 * HALF_LENGTH) ** 2
            if any_of(is_near):
                in_path = in_path + where(is_near, weight * _squarely_ahead(rival.pose, pose), 0.0)
                boxed_in = boxed_in + where(is_near & rival.has_moved, _squarely_ahead(pose, rival.pose), 0.0)
    counts = where(progress < state.goal, 1.0, 0.0)  # nothing does beyond the line
    features.exposure, features.chased = counts * guards / max(state.players - 1, 1), counts * chased
    features.in_path, features.boxed_in = counts * in_path, counts * boxed_in
    danger = (own.status == Status.RACING) * counts * (in_path + chased)
    features.peril = danger / max(own.wounds[Part.CHARIOT], 1) / 2


@kernel
def crowd_ahead(state: Race) -> float:
    """The chariots ahead of the seat to move: each counts 1 when close, and 0 a long move away."""
    own, crowd = state.chariots[state.to_move], 0.0
    for other in range(state.players):
        rival = state.chariots[other]
        ahead = rival.progress - own.progress
        if other != state.to_move and rival.status == Status.RACING and ahead > HALF_WIDTH:
            crowd += clamp((1.5 * _A_MOVE - ahead) * (1 / _A_MOVE), 0.0, 1.0)
    return crowd
