"""The scripted captains. Neither uses chance, so one answer gives its whole strategy at a position."""

from wargym.envs.core.dice import Dice
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu
from wargym.envs.pairing.actions import Features, scaled
from wargym.envs.pairing.state import Setup, State, Step


@kernel
def greedy(state: State, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Go for the highest scores in the battle at hand, and bar the enemy's best army and scenario."""
    best = 0
    for action in range(1, menu.count):
        if _gain(state, menu.features[action]) > _gain(state, menu.features[best]):
            best = action
    return best


@kernel
def _gain(state: State, features: Features) -> float:
    if features.passes:
        return scaled(state.match.reroll_worth)
    return -features.score_mean if state.draft.step == Step.BLACKLIST else features.score_mean


@kernel
def scripted(state: State, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Throw the army with the best worst case, click the pair whose worse half is best, and count edges."""
    best = 0
    for action in range(1, menu.count):
        if _merit(state, menu.features[action]) > _merit(state, menu.features[best]):
            best = action
    return best


@kernel
def _merit(state: State, features: Features) -> float:
    if features.passes:
        return scaled(state.match.reroll_worth)
    if features.throws:
        return (features.edge_likely + features.edge_mean) / 2
    if features.clicks:
        return (features.edge_likely + features.edge_mean) / 2 + features.later
    if features.chooses:
        return features.edge_mean
    return -features.edge_mean
