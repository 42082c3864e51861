"""A seeded game is the same on a slow computer as on a quick one, and an undo gives no secret away."""

from contextlib import closing, contextmanager
from threading import Event, Lock, Thread
from types import SimpleNamespace

import pytest

from tests.web.solo.player import BOT, PERSON
from wargym.agents.loading import load_agent
from wargym.web.jobs import Jobs
from wargym.web.solo import bots, lobby
from wargym.web.solo.host import offered
from wargym.web.solo.plan import Plan
from wargym.web.solo.saved_game import PERSON as BY_PERSON
from wargym.web.solo.saved_game import SavedGame, take_step
from wargym.web.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    """With a bot that picks at random, so that its orders show its seed."""
    monkeypatch.setattr(
        bots, "_agent", lambda _store, _id, game, _level: (load_agent(game, "random"), Lock())
    )
    with closing(Store(tmp_path)) as opened:
        yield opened


def played_on(store, id):
    while not bots.is_persons_turn(saved := SavedGame.open(store, id), saved.table()):
        bots.play_on(store, saved)
    return saved


def test_the_bots_choose_alike_however_often_they_stop_to_save(store, monkeypatch):
    plan, games = Plan(game="squad", seats=[PERSON, BOT], deal=1, bot_seed=1), []
    plan.seats[0].standing |= {"deploy": "bot", "react": "never"}
    for seconds in (0, 600):
        monkeypatch.setattr(bots, "_SAVE_SECONDS", seconds)
        games.append(played_on(store, SavedGame.create(store, plan).id))
    slow, quick = games
    assert slow.document.revision > quick.document.revision
    assert [step.order for step in slow.steps] == [step.order for step in quick.steps]


def test_after_an_undo_a_bot_chooses_its_secret_afresh(store):
    plan = Plan(game="pairing", settings={"procedure": "wtc-8"}, seats=[BOT, PERSON], deal=1, bot_seed=1)
    id, thrown = SavedGame.create(store, plan).id, set()
    for _ in range(8):
        saved = played_on(store, id)
        thrown.add(saved.steps[-1].order.actor)
        table = saved.table()
        saved.save(store, take_step(table, offered(table)[0], BY_PERSON)).undo(store)
    assert len(thrown) > 1


@pytest.mark.slow
def test_the_games_are_compiled_before_they_are_asked_for(store, monkeypatch):
    monkeypatch.setattr(lobby, "MODULES", {"pairing": "draft"})
    monkeypatch.setattr(lobby, "_prepared", set())
    lobby.prepare_all(store, jobs := Jobs())
    assert lobby.preparing(jobs, "pairing").report().items() >= {"done": True, "error": None}.items()


def test_a_game_that_is_asked_for_waits_for_no_other(store, monkeypatch):
    """The worker's first game, the one last played, takes until the test lets it end."""
    begun, may_end, compiled = Event(), Event(), []

    @contextmanager
    def worker(_function, _game, **_streams):
        begun.set()
        yield SimpleNamespace(stdout=[] if may_end.wait(60) else None)

    monkeypatch.setattr(lobby, "worker", worker)
    monkeypatch.setattr(lobby, "_prepared", set())
    monkeypatch.setattr(lobby, "prepare", lambda host, _: compiled.append(host.name))
    store.create("solo", "", {"game": "squad"})
    (background := Thread(target=lobby.prepare_all, args=(store, jobs := Jobs()))).start()
    assert begun.wait(60)
    assert lobby.preparing(jobs, "cqb").finished.wait(60)
    may_end.set()
    background.join()
    assert compiled == ["cqb", "squad", "chariot", "passe-a-dix", "pairing"]
