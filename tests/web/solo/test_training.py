"""Training from the page, for a few seconds."""

import re
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.web.french import english_in
from tests.web.hands import app_on, client
from tests.web.solo.player import prepare
from tests.web.solo.screen import Screen
from tests.web.test_library import STORED
from wargym.agents.bot_file import write_bot
from wargym.agents.loading import RUN_BOT
from wargym.agents.named import network_of
from wargym.envs.registry import get_game
from wargym.web.process import serving
from wargym.web.solo import training
from wargym.web.solo.training import Comparison
from wargym.web.store import Store

PATIENCE_MS = 900_000  # since the worker may have kernels to compile


@pytest.mark.parametrize(("trained", "is_better"), [(0.2, False), (0.25, False), (0.27, False), (0.29, True)])
def test_a_bot_is_better_only_by_more_than_the_margin(trained, is_better):
    assert Comparison(games=1000, trained=trained, shipped=0.25, margin=0.03).is_better == is_better


@pytest.mark.slow
def test_a_bot_is_trained_on_an_imported_track_through_a_kill_and_raced_against(open_page, tmp_path, look):
    def curve():
        return api.get(path).json()["curve"]

    with serving(tmp_path) as first, client(first) as api:
        prepare(api, "chariot")
        page = open_page("phone", "library", base_url=first.url)
        with page.expect_response("**/shelves/track?*"):
            page.get_by_role("group", name="Tracks").locator("input").set_input_files(STORED / "track.toml")
        track, points = api.get("/library/entries").json()[0]["id"], page.locator(".solo-curve circle")
        page.goto(f"/#/solo/new/chariot/{track}")
        page.get_by_role("button", name="Train a bot for this table").click()
        page.get_by_label("Minutes").fill("0,15")
        look(page, "training-ask")
        with page.expect_response(
            lambda response: response.url.endswith("/trainings") and response.request.post_data
        ) as started:
            page.get_by_role("button", name="Start training").click()
        path, order = f"/solo/trainings/{started.value.json()['id']}", started.value.request.post_data_json
        assert "Another bot is being trained" in api.post("/solo/trainings", json=order).json()["error"]
        expect(stop := page.get_by_role("button", name="Stop, and compare now")).to_be_visible()
        points.first.wait_for(timeout=PATIENCE_MS)
        before = curve()
        first.process.kill()
        first.process.wait()
        with serving(tmp_path, "--port", first.url.rpartition(":")[2]):
            points.nth(len(before)).wait_for(timeout=PATIENCE_MS)
            assert curve()[: len(before)] == before
            look(page, "training")
            stop.evaluate_all("buttons => buttons[0]?.click()")  # on a busy machine its time may be up
            page.get_by_text("In the same 200 fresh games").wait_for(timeout=PATIENCE_MS)
            look(page, "training-over")
            if page.get_by_text("not clearly better").count():
                page.get_by_role("button", name="Keep it anyway").click()
            page.get_by_role("button", name="Play against it").click()
            screen = Screen(page)
            while not page.get_by_text("Set the pace").count():
                screen.press(".solo-option >> nth=-1")
            game = api.get(f"/solo/games/{page.url.rpartition('/')[2]}").json()
            page.close()
    assert game["plan"]["settings"]["track"] == track
    assert all(re.match("Trained for ", seat["level"]) for seat in game["seats"][1:])
    page.errors[:] = [error for error in page.errors if "Failed to load resource" not in error]


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Train with a stand-in for `wargym train`, and return what the page is then sent in each language."""

    def run(work, code):
        @contextmanager
        def worker(_function, *arguments, stdout, stderr):
            work(Path(arguments[-1]), stderr)
            yield SimpleNamespace(poll=lambda: code, returncode=code)

        monkeypatch.setattr(training, "worker", worker)
        order = {"plan": {"game": "pairing", "settings": {"procedure": "wtc-4"}}, "minutes": 0.1}
        path = f"/solo/trainings/{api.post('/solo/trainings', json=order).json()['id']}"
        while api.get(path).json()["state"] != "over":
            time.sleep(0.05)
        return [api.get(path, headers={"Accept-Language": language}).json() for language in ("en", "fr")]

    with closing(Store(tmp_path)) as store:
        api = app_on(store)
        yield run


@pytest.mark.slow
def test_a_bot_that_is_no_better_than_the_shipped_one_does_not_become_a_level(train):
    shipped = network_of(get_game("pairing"), "policy", None)
    over, _ = train(lambda folder, _: write_bot(folder / RUN_BOT, shipped), 0)
    assert (over["comparison"]["games"], over["is_better"], over["bot"], over["may_keep"]) == (
        200,
        False,
        None,
        True,
    )


@pytest.mark.slow
def test_a_failed_training_tells_its_cause_and_has_no_english_in_french(train, caplog):
    english, french = train(lambda _, log: log.write(b"error: the weights are not finite"), 2)
    assert english["error"] == "Training failed: the weights are not finite"
    assert french["error"] and english_in(f"{french['title']} {french['error']}") == []
    assert "the weights are not finite" in caplog.text


@pytest.mark.slow
def test_without_the_extra_the_page_says_how_to_get_it(open_page, api):
    prepare(api, "pairing")
    page = open_page("laptop", "solo/new/pairing")
    page.route("**/solo/trainings", lambda route: route.fulfill(json={"possible": False}))
    page.get_by_role("button", name="Train a bot for this table").click()
    expect(page.get_by_role("dialog")).to_contain_text('pip install -c constraints.txt ".[train]"')
