"""A fair fight is measured, changes little, and holds on fresh games."""

from dataclasses import dataclass

import pytest

import wargym
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.files import read_toml
from wargym.envs.cqb.files.forces.force import read_force
from wargym.web.horde import fair
from wargym.web.horde.fair import DIALS, STAND_INS, fair_fight
from wargym.web.horde.scenario import Scenario


def scenario_of(*bands):
    files = [dict(read_force(band, "band").document) for band in bands]
    horde, castle = (read_toml(SHIPPED / f"cqb/{name}.toml") for name in ("hordes/grail", "maps/castle"))
    return Scenario(map=castle, bands=files, horde=horde, rules="v1")


def on_fresh_games(scenario, trial, group, games):
    config = scenario.config() | {dial: trial[dial] for dial in DIALS if dial != "level"}
    return wargym.evaluate(
        "cqb", STAND_INS[group], trial["level"], games, 10**6, side="warband", config=config
    ).score


@dataclass
class Match:
    score: float


def search(monkeypatch, chance_of, wanted, seconds=600):
    """With a known chance for each config, in place of games."""
    monkeypatch.setattr(fair, "evaluate", lambda *_, config, **__: Match(chance_of(config)))
    return fair_fight(scenario_of("antioch"), wanted, seconds, lambda share: None)


def known(config):
    odds = 4.0 ** (3 - config["relics_to_win"]) * 1.5 ** (config["steal_on"] - 4)
    return odds / (1 + odds)


@pytest.mark.parametrize(
    ("wanted", "changes"),
    [
        (0.5, []),
        (0.8, ["You need 2 relics."]),
        (0.4, ["The Horde steals on 3+."]),
        (0.86, ["The Horde steals on 5+.", "You need 2 relics."]),
    ],
)
def test_the_fewest_changes_that_fit_are_proposed(monkeypatch, wanted, changes):
    result = search(monkeypatch, known, wanted)
    assert result["found"] and result["trials"][result["best"]]["changes"] == changes


@pytest.mark.parametrize(("seconds", "finished"), [(600, True), (1e-9, False)])
def test_it_says_whether_no_setting_fits_or_time_ran_out(monkeypatch, seconds, finished):
    result = search(monkeypatch, lambda config: 0.1, 0.8, seconds)
    assert (result["found"], result["finished"]) == (False, finished)


@pytest.mark.slow
def test_a_proposal_holds_on_fresh_games():
    scenario = scenario_of("generated-0", "generated-1")
    result = fair_fight(scenario, 0.7, 600, lambda share: None)
    assert result["found"]
    assert on_fresh_games(scenario, result["trials"][0], "seasoned", 2000) == pytest.approx(0.7, abs=0.05)
