"""The scripted captains. Neither uses chance, so one answer gives its whole strategy at a position."""

import math

from wargym.envs.core.dice import Dice
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, best_by
from wargym.envs.pairing.codes import Step
from wargym.envs.pairing.menu.actions import Features, scaled
from wargym.envs.pairing.rules.procedure import is_last_round
from wargym.envs.pairing.state import Setup, State

LAST_BLACKLIST = 3  # this many bans dictate the enemy's whole last round, so they are saved for it
_TIE = 1e-5  # features are rounded, and the first of equal moves is played


@kernel
def _gain(state: State, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Go for the highest scores in the battle at hand, and bar the enemy's best army and scenario."""
    features = menu.features[action]
    if features.passes:
        return scaled(state.match.reroll_worth)
    return -features.score_mean if state.draft.step == Step.BLACKLIST else features.score_mean


@kernel
def _merit(state: State, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Throw the army with the best worst case, click the pair whose worse half is best, and count edges."""
    features = menu.features[action]
    if features.passes:
        saving = not is_last_round(state.draft, state.match) and state.draft.advantage <= LAST_BLACKLIST
        return math.inf if saving else scaled(state.match.reroll_worth)
    if features.throws:
        return (features.edge_likely + features.edge_mean) / 2
    if features.clicks:
        return (features.edge_likely + features.edge_mean) / 2 + features.later
    if features.chooses:
        return features.round_mean if is_last_round(state.draft, state.match) else features.edge_mean
    return -features.edge_likely * (1.0 if features.bars_click else 0.5)  # bans on clicks cost the enemy most


greedy, scripted = best_by(_gain, _TIE), best_by(_merit, _TIE)
