"""Alkemy's coloured dice. Two count: their numbers make the total, and their symbols the damage column."""

import numpy as np

from wargym.envs.core.dice import Dice, d6
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.passe_a_dix.rules.profile import COLUMNS

WHITE, YELLOW, RED = range(3)
COLOURS = 3
SWORD, AXE, MACE = range(3)
MAX_BONUS = 2
BEST_TOTAL = 12
HIGHEST = BEST_TOTAL + 1  # as the total needed: none will do, so the highest dice are kept

# The faces are ordered so that a real die is given as the number that it shows.
NUMBERS = np.array([[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 4], [1, 2, 3, 4, 3, 4]])
SYMBOLS = np.array(
    [
        [AXE, SWORD, SWORD, AXE, SWORD, MACE],
        [AXE, SWORD, SWORD, AXE, SWORD, AXE],
        [SWORD, SWORD, SWORD, AXE, SWORD, AXE],
    ]
)
COLUMN_OF_SYMBOLS = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])


class Odds(Record):
    """Every roll counted out, for bots and features."""

    totals: Array[Float32] = sized(COLOURS, 2 * MAX_BONUS + 1, HIGHEST)  # [colour, bonus + MAX_BONUS, total]
    hits: Array[Float32] = sized(
        COLOURS, MAX_BONUS + 1, HIGHEST + 1, COLUMNS
    )  # [colour, bonus, needed, column]


@kernel
def capped(bonus: int) -> int:
    """Bonus dice less malus dice, as far as they count."""
    return max(-MAX_BONUS, min(bonus, MAX_BONUS))


@kernel
def roll_two(dice: Dice, colour: int, bonus: int, needed: int) -> tuple[int, int]:
    """The total and the damage column of the two dice kept, by a player who wants a total of `needed`."""
    faces = 0
    for _ in range(2 + abs(capped(bonus))):
        faces = faces << 3 | d6(dice) - 1
    return keep_two(faces, colour, capped(bonus), needed)


@kernel
def keep_two(faces: int, colour: int, bonus: int, needed: int) -> tuple[int, int]:
    """`faces` has three bits a die. A malus keeps the lowest; a bonus, the best symbols that succeed."""
    best, kept = (-BEST_TOTAL - 1, 0), (0, 0)
    for first in range(2 + abs(bonus)):
        for second in range(first):
            one, other = faces >> 3 * first & 7, faces >> 3 * second & 7
            total = NUMBERS[colour, one] + NUMBERS[colour, other]
            column = COLUMN_OF_SYMBOLS[SYMBOLS[colour, one], SYMBOLS[colour, other]]
            merit = (-total if bonus < 0 else min(total, max(needed, 0)), column)
            if merit > best:
                best, kept = merit, (total, column)
    return kept


@kernel
def opposed_roll(dice: Dice, one: tuple[int, int, int], other: tuple[int, int, int]) -> bool:
    """Whether the first wins. Each is a colour, a number of bonus dice and an attribute."""
    while True:
        lead = roll_two(dice, one[0], one[1], HIGHEST)[0] + one[2]
        lead -= roll_two(dice, other[0], other[1], HIGHEST)[0] + other[2]
        if is_decided(lead, one[2] - other[2]):
            return wins(lead, one[2] - other[2])


@kernel
def is_decided(lead: int, attribute_lead: int) -> bool:
    return lead != 0 or attribute_lead != 0


@kernel
def wins(lead: int, attribute_lead: int) -> bool:
    """On equal totals the higher attribute wins."""
    return lead > 0 or (lead == 0 and attribute_lead > 0)


@kernel
def count_odds(odds: Odds) -> None:
    for colour in range(COLOURS):
        for bonus in range(-MAX_BONUS, MAX_BONUS + 1):
            ways = 6 ** (2 + abs(bonus))
            for way in range(ways):
                faces = way % 6 | way // 6 % 6 << 3 | way // 36 % 6 << 6 | way // 216 << 9
                odds.totals[colour, bonus + MAX_BONUS, keep_two(faces, colour, bonus, HIGHEST)[0]] += 1 / ways
                for needed in range(HIGHEST if bonus >= 0 else 0):
                    total, column = keep_two(faces, colour, bonus, needed)
                    odds.hits[colour, bonus, needed, column] += (total >= needed) / ways
