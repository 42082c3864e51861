"""The styles of route that the menu offers.

A style gives each pivot a share and a lane. The share is how much of the move's spare length, beyond the 3"
before each pivot, is driven before this one. The lane is where it aims, from −1 at the left edge to 1.
These few, with their mirror images, come on average within 0.3" of the best of 600 in positions from races.
"""

import inspect

import numpy as np
from numpy.typing import NDArray

from wargym.envs.chariot.rules.movement import STRAIGHT, pivots_allowed
from wargym.envs.chariot.state import LONGEST_MOVE, MAX_PIVOTS

SHARE, LANE = 0, 1

_DOWN_THE_MIDDLE = (0.4, 0.0)
_BY_PIVOTS = {
    1: [[(0.0, 0.6)], [(0.0, 0.8)], [(0.2, 0.8)], [(0.6, 0.8)], [(0.8, 0.4)], [(1.0, 0.6)]],
    2: [
        [(0.0, 0.8), (0.0, -0.2)],
        [(0.0, 0.8), (0.6, 0.4)],
        [(0.0, 0.6), (0.8, 0.6)],
        [(0.2, 0.4), (1.0, 0.6)],
        [(0.2, 0.8), (1.0, 0.6)],
        [(0.8, 0.4), (1.0, -0.4)],
    ],
    3: [  # only a move of 9" has three, and it has nothing to spare
        [(0.0, 0.0), (0.0, 0.2), (0.0, 0.6)],
        [(0.0, 0.4), (0.0, 0.0), (0.0, -0.6)],
        [(0.0, 0.6), (0.0, 0.8), (0.0, 0.6)],
        [(0.0, 0.8), (0.0, 0.2), (0.0, -0.2)],
        [(0.0, 0.8), (0.0, 0.6), (0.0, 0.6)],
        [(0.0, 1.0), (0.0, 0.8), (0.0, 0.4)],
    ],
}
STYLE_COUNT = 1 + 2 * len(_BY_PIVOTS[1])


def _styles() -> NDArray[np.float64]:
    """Indexed by the number of pivots, the style, the leg that the pivot ends, and SHARE or LANE."""
    table = np.empty((MAX_PIVOTS + 1, STYLE_COUNT, MAX_PIVOTS + 1, 2))
    table[:] = _DOWN_THE_MIDDLE
    for pivots, styles in _BY_PIVOTS.items():
        table[pivots, 1::2, 1 : pivots + 1] = np.multiply(styles, (1, -1))
        table[pivots, 2::2, 1 : pivots + 1] = styles
    table[:, :, 0] = table[:, :, 1]  # a restart's free pivot aims where the next one will
    return table


def _straights() -> NDArray[np.float64]:
    """The length of each leg, by the move's distance, the leg and the style."""
    table = np.zeros((LONGEST_MOVE + 1, MAX_PIVOTS + 2, STYLE_COUNT))
    for distance, legs in enumerate(table):
        pivots = inspect.unwrap(pivots_allowed)(distance)
        spare = distance - STRAIGHT * pivots
        for leg in range(1, pivots + 1):
            extra = spare * STYLES[pivots, :, leg, SHARE]
            legs[leg], spare = STRAIGHT + extra, spare - extra
        legs[pivots + 1] = spare
    return table


STYLES = _styles()
STRAIGHTS = _straights()
AIMS = STYLES[..., LANE].transpose(0, 2, 1).copy()
"""The lane that each pivot aims at, by the number of pivots, the leg and the style."""
SAME_FIRST_LEG = (STYLES[:, :, None, 1, SHARE] == STYLES[:, None, :, 1, SHARE]).argmax(axis=2)
"""By the number of pivots and the style, the first style whose first pivot falls at the same place."""
OPENINGS = np.array([len(set(firsts)) for firsts in SAME_FIRST_LEG])
OPENERS = np.array([np.resize(np.unique(firsts), STYLE_COUNT) for firsts in SAME_FIRST_LEG])
"""By the number of pivots, how many such first styles there are, and which, over and over."""
