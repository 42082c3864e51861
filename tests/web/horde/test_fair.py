"""A fair fight is measured, and assumes nothing of the levels."""

from dataclasses import dataclass

import pytest

import wargym
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.files import read_toml
from wargym.web.horde import fair
from wargym.web.horde.fair import Trial, fair_fight
from wargym.web.horde.scenario import Scenario


@dataclass
class Idle:
    """A Horde that takes the first thing on the menu, which is to do nothing."""

    def act(self, batch, where=None):
        return batch.action_mask.argmax(axis=1)


@pytest.fixture
def scenario():
    band, other, horde, castle = (
        read_toml(SHIPPED / f"cqb/{name}.toml")
        for name in ("bands/antioch", "bands/pilgrims", "hordes/grail", "maps/castle")
    )
    return Scenario(map=castle, bands=[band, other], horde=horde)


@pytest.mark.parametrize(("wanted", "is_idle"), [(1.0, True), (0.0, False)])
def test_the_proposal_follows_the_games_and_not_the_names(monkeypatch, scenario, wanted, is_idle):
    monkeypatch.setattr(fair, "ENOUGH_GAMES", 31)
    monkeypatch.setattr(fair, "LEVELS", ("easy", "champion"))
    agents = {"easy": wargym.load_agent("cqb", "scripted"), "champion": Idle()}
    result = fair_fight(scenario, wanted, 600, lambda share: None, lambda level, games: agents[level])
    assert all(trial["games"] >= 31 for trial in result["trials"])
    assert (result["trials"][result["best"]]["level"] == "champion") == is_idle


def test_it_stops_at_its_time_limit_with_what_it_has(scenario):
    trials = fair_fight(scenario, 0.5, 1e-9, lambda share: None)["trials"]
    assert sum(trial["games"] for trial in trials) == 1


def test_a_near_and_sure_setting_beats_one_that_only_looks_right():
    assert Trial("easy", False, 400, 220).likely_miss(0.5) < Trial("hard", False, 2, 1).likely_miss(0.5)
    assert Trial("easy", False, 400, 380).likely_miss(0.5) > Trial("hard", False, 2, 1).likely_miss(0.5)
