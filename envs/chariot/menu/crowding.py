"""How a pose stands among the other chariots: who bars it, whom it bars, and who can get at it."""

from wargym.envs.chariot.codes import Part, Status
from wargym.envs.chariot.menu.features import Features
from wargym.envs.chariot.rules.damage import has_guard
from wargym.envs.chariot.rules.geometry import HALF_LENGTH, HALF_WIDTH, clamp, in_frame, shadows
from wargym.envs.chariot.rules.placing import in_the_race
from wargym.envs.chariot.state import Pose, Race
from wargym.envs.core.kernel import kernel

_A_MOVE = 12.0  # inches
_MOVED_ALREADY = 0.4  # a follower that has moved must win the next initiative to matter


@kernel
def _squarely_ahead(pose: Pose, other: Pose) -> float:
    """1 if `other` stands just in front of `pose`, falling to 0 a move away or clear to one side."""
    ahead, right = in_frame(pose, other.x, other.y)
    along, across = shadows(pose, other)
    nearness = clamp(1 - (ahead - along) * (1 / _A_MOVE), 0.0, 1.0)
    return (ahead > HALF_LENGTH) * nearness * clamp(across + 0.5 - abs(right), 0.0, 1.0)


@kernel
def describe_position(state: Race, pose: Pose, progress: float, features: Features) -> None:
    """Fill in how the seat to move would stand there, once those yet to move this turn have had their go."""
    own = state.chariots[state.to_move]
    guards, chased, in_path, boxed_in = 0, 0.0, 0.0, 0.0
    for other in range(state.players):
        rival = state.chariots[other]
        if other == state.to_move or not in_the_race(rival):
            continue
        behind, weight = progress - rival.progress, _MOVED_ALREADY if rival.has_moved else 1.0
        chased += weight * (behind > -HALF_LENGTH) * clamp((1.5 * _A_MOVE - behind) * (1 / 8), 0.0, 1.0)
        if rival.status == Status.RACING:
            reach = rival.profile.reach + HALF_LENGTH + HALF_WIDTH
            squared = (rival.pose.x - pose.x) ** 2 + (rival.pose.y - pose.y) ** 2
            guards += (squared < reach * reach) & has_guard(rival)
            if squared < (_A_MOVE + 2 * HALF_LENGTH) ** 2:
                in_path += weight * _squarely_ahead(rival.pose, pose)
                boxed_in += _squarely_ahead(pose, rival.pose) if rival.has_moved else 0.0
    features.exposure, features.chased = guards / max(state.players - 1, 1), chased
    features.in_path, features.boxed_in = in_path, boxed_in
    features.peril = (own.status == Status.RACING) * (in_path + chased) / max(own.wounds[Part.CHARIOT], 1) / 2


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
