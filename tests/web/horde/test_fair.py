"""A fair fight is measured, changes little, and holds on fresh games."""

from concurrent.futures import Future
from itertools import count
from threading import Event

import pytest

import wargym
from tests.web.hands import finish
from tests.web.horde.group import keep
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_toml
from wargym.envs.cqb.files.forces.force import read_force
from wargym.web.horde import fair
from wargym.web.horde.fair import DIALS, STAND_INS, fair_fight
from wargym.web.horde.routes import Wish
from wargym.web.horde.scenario import Scenario

pytestmark = pytest.mark.slow


def scenario_of(*bands):
    files = [dict(read_force(band, "band").document) for band in bands]
    horde, castle = (read_toml(SHIPPED / f"cqb/{name}.toml") for name in ("hordes/grail", "maps/castle"))
    return Scenario(map=castle, bands=files, horde=horde, rules="v1")


def on_fresh_games(scenario, trial, group, games):
    config = scenario.config() | {dial: trial[dial] for dial in DIALS if dial != "level"}
    return wargym.evaluate(
        "cqb", STAND_INS[group], trial["level"], games, 10**6, side="warband", config=config
    ).score


def search(monkeypatch, chance_of, wanted, seconds=600):
    """With a known chance for each config, in place of games."""
    monkeypatch.setattr(fair, "Dealer", lambda _game, config, _seed: config)
    monkeypatch.setattr(fair, "_wins", lambda config, numbers, *_: round(chance_of(config) * len(numbers)))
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


def test_it_says_so_if_no_setting_fits(monkeypatch):
    result = search(monkeypatch, lambda config: 0.1, 0.8)
    assert (result["found"], result["finished"]) == (False, True)


@pytest.mark.parametrize("played", [0, 3])
def test_the_answer_comes_on_time_even_if_a_batch_of_games_never_ends(monkeypatch, played):
    """The time is made to run out just as a batch sticks, which only the end of the test frees."""
    batches, stuck, freed, waits = count(), Event(), Event(), []

    def chance_of(_config):
        if next(batches) == played:
            stuck.set()
            freed.wait()
            raise InterruptedError  # which ends the search's thread
        return 0.1

    def result(future, timeout, wait=Future.result):
        waits.append(timeout)
        assert stuck.wait(60)
        return wait(future, 0)

    monkeypatch.setattr(Future, "result", result)
    try:
        answer = search(monkeypatch, chance_of, 0.8, seconds=50)
        assert (answer["found"], answer["finished"], len(answer["trials"])) == (False, False, played)
    except InputError as error:
        assert (played, str(error)) == (0, "This took too long, and was stopped.")
    finally:
        freed.set()
    assert waits == [50]


@pytest.mark.parametrize(("group", "bot"), [("new", "easy"), ("seasoned", "scripted")])
def test_a_bot_of_the_groups_skill_stands_in_for_it(monkeypatch, group, bot):
    played = set()
    monkeypatch.setattr(fair, "load_agent", lambda _game, name: name)
    monkeypatch.setattr(
        fair, "_wins", lambda _dealer, games, bands, _horde: played.add(bands) or len(games) // 2
    )
    assert fair_fight(scenario_of("antioch"), 0.5, 600, lambda share: None, group=group)["found"]
    assert played == {bot}


def test_the_page_allows_it_less_than_a_minute():
    assert Wish(choices={}, chance=0.5).seconds < 60


def test_late_in_its_time_it_gives_up_the_fewest_changes_for_the_likeliest_fit(monkeypatch):
    """Two changes give 78%, which fits, and three give 80%."""

    def chance_of(config):
        odds = 1.89 ** ((config["tokens"] == 8) + config["leftovers_act"]) * (
            1.12 if config["steal_on"] == 5 else 1
        )
        return odds / (1 + odds)

    changes = []
    for late in (1.0, -1.0):
        monkeypatch.setattr(fair, "_LATE", late)
        changes.append(len(search(monkeypatch, chance_of, 0.8)["trials"][0]["changes"]))
    assert changes == [2, 3]


def test_a_proposal_holds_on_fresh_games(api):
    scenario = scenario_of("generated-0", "generated-1")
    choices = {"bands": [keep(api, "band", band) for band in scenario.bands]}
    result = finish(api, api.post("/horde/fair", json={"choices": choices, "chance": 0.7, "seconds": 180}))
    assert result["found"]
    assert on_fresh_games(scenario, result["trials"][0], "seasoned", 2000) == pytest.approx(0.7, abs=0.05)
