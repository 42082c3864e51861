"""Forged states are refused, or play on inside every array. It needs bounds checks, so a process of its own:

NUMBA_BOUNDSCHECK=1 python -m tests.conformance.forging GAME FORGERIES [SEED]
"""

import re
import sys
from collections import defaultdict
from itertools import cycle, islice

import numba
import numpy as np

import tests.conftest  # noqa: F401
from tests.process import capped
from wargym import InputError
from wargym.envs.core.driver import driver_of
from wargym.envs.core.limits import Below, ends_of, leaves
from wargym.envs.core.table import Table
from wargym.envs.registry import get_game
from wargym.evaluation.conformance import configs_of, positions

DECISIONS = 12  # played after each forgery
LENGTHS = [0.0, -1.0, 1e-30, 0.5, 7.0, 30.0, 99.0, 999.0, -999.0, 1e6, -1e6, 1e18, 3e38, -3e38]


def odd_value(kind, limits, random):
    """Mostly one that passes the check, since that is where a limit can be too wide."""
    if kind == np.bool_:
        return random.integers(2)
    if kind.kind == "f":
        return np.clip(random.choice(LENGTHS), *(ends_of(limits) if limits else (-np.inf, np.inf)))
    if limits is not None and not isinstance(limits, Below):
        low, high = ends_of(limits)
        return (low, high, random.integers(low, high + 1))[random.integers(3)]
    ends = np.iinfo(kind)
    values = [ends.min, ends.max, ends.max // 3, -1, 0, 1, 2, 3, 5, 8, 13, int(random.integers(-40, 128))]
    return max(ends.min, values[random.integers(len(values))])


def forge(state, fields, random):
    """Change a few fields in place: one item of an array, or all of them. Returns what was done."""
    done = []
    for name in random.choice(list(fields), random.choice([1, 1, 2, 4])):
        items, manner = fields[name], random.integers(3)
        value = odd_value(*items[0][2:], random)
        chosen = items if manner else [items[int(len(items) * random.random() ** 2)]]
        for _, offset, kind, limits in chosen:
            number = odd_value(kind, limits, random) if manner == 2 else value
            np.ndarray((), kind, state, offset)[...] = number
        done.append(
            f"{name}: {number}, ..." if manner == 2 else f"{name if manner else chosen[0][0]}: {value}"
        )
    return done


def play_on(table, state, thorough):
    """Make every choice that the state offers, and let the bots go on from each."""
    table.restore(state, hold=True)
    if table.over:
        return
    for command in table.offers().values():
        table.refusal(command)
    actions, bots = np.flatnonzero(table.action_mask[0]), len(driver_of(table.game).bots)
    if thorough:
        table.sample(table.to_move, 0)
        for seat in range(table.game.seats):
            table.observe(seat, view="entities")
    games = table.take(np.zeros_like(actions))
    games.step(actions)
    games = games.take(np.arange(len(actions))[:: len(actions) // 3 + 1])
    for decision in range(DECISIONS * (4 if thorough else 1)):
        games.step(games.bot_actions(1 + decision % bots, 0))


def moments_of(game, config, seed):
    """States of whole games, grouped by the commands on offer, so that rare decisions get their share."""
    groups = defaultdict(list)
    for batch in positions(game, 4, config, seed):
        for row in np.flatnonzero(batch.playing()):
            kinds = frozenset(batch.menu["commands"]["kind"][row][batch.action_mask[row]].tolist())
            groups[kinds].append(batch.state[row : row + 1].view(np.uint8).tobytes())
    return list(groups.values())


def faults(game, forgeries, seed=0, thorough=False):
    """What went wrong. `thorough` plays longer, and compiles the entity view and `redraw` too."""
    assert numba.config.BOUNDSCHECK
    fields, played = defaultdict(list), 0
    for leaf in leaves(game.state):
        fields[re.sub(r"\[.*?]", "", leaf[0])].append(leaf)
    pools = [(Table(game, config), moments_of(game, config, seed)) for config in configs_of(game)]
    for number, (table, groups) in enumerate(islice(cycle(pools), forgeries)):
        random = np.random.default_rng([seed, number])
        moments = groups[random.integers(len(groups))]
        state = np.frombuffer(bytearray(moments[random.integers(len(moments))]), game.state.dtype)
        table.restore(state, hold=True)  # what play leads to is never refused
        done = forge(state, fields, random)
        print(number, done, file=sys.stderr)  # the last line names the one that hung
        try:
            with capped(seconds=600 if played < 3 else 60):  # the first ones compile
                play_on(table, state, thorough)
            played += 1
        except InputError:
            pass
        except (IndexError, RuntimeError) as error:
            if "stalled" not in str(error):
                yield f"forgery {number}, {done}: {error!r}"
    assert played > forgeries // 4


if __name__ == "__main__":
    for fault in faults(get_game(sys.argv[1]), *map(int, sys.argv[2:]), thorough=True):
        print(fault, flush=True)
