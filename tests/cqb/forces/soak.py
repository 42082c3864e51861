"""Play over a thousand generated bands to the end, with every index checked. It takes a few minutes.

    NUMBA_BOUNDSCHECK=1 python -W error::UserWarning -m tests.cqb.forces.soak

An illegal band gives a warning, which that command makes an error.
"""

import re

from wargym.envs.core.names import read_name
from wargym.envs.cqb.state import HORDE
from wargym.envs.registry import get_game
from wargym.evaluation.conformance import _check_invariants, positions

SETUPS, GAMES = 128, 512


def soak():
    game, bands, hordes = get_game("cqb"), set(), set()
    for first in (0, 1000, 2000):
        seeds = f"generated-{first}-{first + 999}"
        draw = {"setups": SETUPS, "bands": seeds, "band_counts": [4], "hordes": seeds}
        *_, batch = positions(game, GAMES, {"draw": draw})
        assert (batch.outcome.max(axis=1) > 0).all()
        _check_invariants(batch)
        for number in set(batch.state.setup):
            drawn = [re.search(r"\d+", read_name(name))[0] for name in batch.setups[number].names.forces]
            hordes.add(drawn.pop(HORDE))
            bands.update(drawn)
    print(f"{len(bands)} bands and {len(hordes)} Hordes played to the end, in {3 * GAMES} games")


if __name__ == "__main__":
    soak()
