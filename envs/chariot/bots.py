"""The scripted drivers. They read the menu's features and what is on the table, and no secret."""

from wargym.envs.chariot.codes import Phase
from wargym.envs.chariot.menu.features import EDGE_SCALE, MOVE_SCALE, WOUND_SCALE, Features
from wargym.envs.chariot.rules.damage import wounds_to_wreck
from wargym.envs.chariot.rules.geometry import clamp
from wargym.envs.chariot.state import Race, Setup
from wargym.envs.core.dice import Dice
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, best_by

# What `scripted` would give, in inches of track.
_WOUND = 0.5
_LOST_MOVE = 4.0  # to wreck a close rival that has yet to move
_WRECK = 1.0  # to wreck one that has
_FRAIL_CRASH = 3.0  # on top of the usual cost, to avoid an accident that could wreck it
_PACK = 1.5  # with one wound and more rivals than this coming up behind, it stays to repair
_BLOCKED = 0.3  # the share of the road ahead that a chariot must bar before it is worth moving after it


@kernel
def _gain(state: Race, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """The progress and damage that the decision itself offers, with no thought for the next."""
    features = menu.features[action]
    return MOVE_SCALE * features.progress + WOUND_SCALE * features.dealt + abs(features.wrecks)


greedy = best_by(_gain)


@kernel
def _merit(state: Race, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Build for speed, take the pace and line that stand best for later moves, and fight close rivals."""
    chariot, features = state.chariots[state.to_move], menu.features[action]
    if state.phase == Phase.INITIATIVE:
        plus = menu.features[0]
        return 1.0 if action == int(plus.blocked > _BLOCKED and plus.finishes == 0) else 0.0
    if state.phase == Phase.REJOIN and wounds_to_wreck(chariot) == 1 and menu.features[1].chased > _PACK:
        return features.declines
    value = EDGE_SCALE * features.edge + _fighting_value(features)
    return value - _FRAIL_CRASH * (wounds_to_wreck(chariot) <= 2) * features.accident


scripted = best_by(_merit)


@kernel
def _fighting_value(features: Features) -> float:
    """A rival matters more the further ahead it is, and a wound the nearer it brings a wreck."""
    threat = clamp(1 + features.target_lead, 0.1, 1.5)
    harm = _WOUND * WOUND_SCALE * features.dealt * (0.75 + features.target_frailty)
    harm += max(features.wrecks, 0.0) * (_LOST_MOVE if features.target_waiting else _WRECK)
    return threat * harm - _WOUND * WOUND_SCALE * features.taken
