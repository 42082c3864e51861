import numpy as np
import pytest

import wargym
from tests.chariot.positions import LENGTH, chariot, drive, race, set_distance
from wargym.envs.chariot.codes import Phase
from wargym.envs.chariot.game import GAME
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import shipped_names

TRACKS = shipped_names("chariot/tracks")
SCRIPTED = CompiledBot(GAME, "scripted")


def time_trial(choose, races, **config):
    batch = Batch(GAME, races, 0, {"players": 1, **config}, autoreset=False)
    while batch.playing().any():
        batch.step(choose(batch))
    return {name: measure(batch.state)[:, 0] for name, measure in GAME.statistics.items()}


@pytest.mark.parametrize(
    "config", [*({"tracks": name} for name in TRACKS), {"generated": {"count": 3}}], ids=str
)
def test_scripted_alone_finishes(config):
    assert time_trial(SCRIPTED.act, 300, **config)["finished"].mean() >= 0.99


@pytest.mark.parametrize(("rival", "least"), [("random", 0.9), ("greedy", 0.3)])
def test_scripted_beats_three_lesser_bots(rival, least):
    assert wargym.evaluate("chariot", "scripted", rival, games=600).score >= least


@pytest.mark.parametrize("track", TRACKS)
@pytest.mark.parametrize("prize", [0.0, 3.0])
def test_crashing_on_purpose_is_never_the_fast_way_round(track, prize):
    """A driver who minds no wounds, and even values a restart's free pivot at `prize` inches, is slower."""

    def daredevil(batch):
        rows = batch.menu.features
        value = np.where(rows.legal, 10 * (rows.progress + rows.outlook) + prize * rows.accident, -np.inf)
        return np.where(batch.state.phase == Phase.ROUTE, value.argmax(axis=1), SCRIPTED.act(batch))

    careful, reckless = (time_trial(choose, 400, tracks=track) for choose in (SCRIPTED.act, daredevil))
    assert reckless["accidents"].mean() > careful["accidents"].mean()
    assert reckless["turns"].mean() > careful["turns"].mean() - 0.1  # two standard errors


def test_route_features_foretell_what_happens():
    batch, bot = Batch(GAME, 256, 0, {"error": 0, "players": 1}, autoreset=False), CompiledBot(GAME, "random")
    told, happened = [], []
    for _ in range(40):
        actions, before = bot.act(batch), batch.state.chariots[:, 0].copy()
        rows = batch.menu.features[np.arange(256), actions]
        batch.step(actions)
        after, routes = batch.state.chariots[:, 0], rows.is_route == 1
        crashed = after.tally.accidents > before.tally.accidents
        clean = routes & ~crashed & (rows.accident < 1) & (rows.finishes == 0)
        assert 10 * rows.progress[clean] == pytest.approx((after.progress - before.progress)[clean], abs=0.3)
        told += list(rows.accident[routes] == 1)
        happened += list(crashed[routes])
    assert sum(happened) > 100
    assert np.mean(np.equal(told, happened)) > 0.99


@pytest.mark.slow
def test_a_shots_features_are_its_odds():
    table = race((0, 0), (LENGTH + 18, 0))
    chariot(table, 1).wounds[0] = 1
    drive(table)
    shot = table.menu[0].features[1]
    assert 2 * shot.dealt == pytest.approx(3 * (1 / 3) * (1 / 6 * 2 / 3 + 5 / 6 * 1 / 2))
    assert shot.wrecks == pytest.approx(1 - (1 - 1 / 3 * 1 / 2 * 1 / 2) ** 3)


def test_scripted_goes_round_a_chariot_that_it_could_ram():
    table = race((0, 0), (11, 0))
    set_distance(table, 12)
    table.play(table.offers()[SCRIPTED.act(table)[0]])
    assert chariot(table).tally.rams == 0
    assert chariot(table).progress > 9
