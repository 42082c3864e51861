"""Training from the page, for a few seconds."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.web.hands import client
from tests.web.solo.player import BOT, PERSON, prepare
from tests.web.solo.screen import Screen
from tests.web.test_library import STORED
from wargym.web.process import serving
from wargym.web.solo.training import Comparison

PATIENCE = 900  # seconds, since the worker may have kernels to compile


@pytest.mark.parametrize(("trained", "is_better"), [(0.2, False), (0.25, False), (0.27, False), (0.29, True)])
def test_a_bot_is_better_only_by_more_than_the_margin(trained, is_better):
    assert Comparison(games=1000, trained=trained, shipped=0.25, margin=0.03).is_better == is_better


@pytest.mark.slow
def test_a_bot_is_trained_on_an_imported_track_and_raced_against(open_page, api, look):
    prepare(api, "chariot")
    page = open_page("phone", "library")
    with page.expect_response("**/shelves/track?*"):
        page.get_by_role("group", name="Tracks").locator("input").set_input_files(STORED / "track.toml")
    track = api.get("/library/entries").json()[0]["id"]
    page.goto(f"/#/solo/new/chariot/{track}")
    page.get_by_role("button", name="Train a bot for this table").click()
    page.get_by_label("Minutes").fill("0,05")
    look(page, "training-ask")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Stop, and compare now")).to_be_visible()
    expect(page.get_by_text("In the same 200 fresh games")).to_be_visible(timeout=1000 * PATIENCE)
    assert page.locator(".solo-curve circle").count() >= 2
    look(page, "training-over")
    if page.get_by_text("not clearly better").count():
        page.get_by_role("button", name="Keep it anyway").click()
    page.get_by_role("button", name="Play against it").click()
    screen = Screen(page)
    while not page.get_by_text("Set the pace").count():
        screen.press(".solo-option >> nth=-1")
    game = api.get(f"/solo/games/{page.url.rpartition('/')[2]}").json()
    assert game["plan"]["settings"]["track"] == track
    assert all(re.match("Trained for ", seat["level"]) for seat in game["seats"][1:])


@pytest.mark.slow
def test_training_goes_on_after_the_server_is_killed_and_can_be_stopped(tmp_path):
    def once(api, is_so):
        deadline = time.monotonic() + PATIENCE
        while not is_so(shown := api.get(f"/solo/trainings/{id}").json()):
            assert not shown["error"]
            assert time.monotonic() < deadline
            time.sleep(0.3)
        return shown

    order = {
        "plan": {"game": "pairing", "settings": {"procedure": "wtc-4"}, "seats": [PERSON, BOT]},
        "minutes": 0.2,
    }
    with serving(tmp_path) as served, client(served) as api:
        id = api.post("/solo/trainings", json=order).json()["id"]
        assert "Another bot is being trained" in api.post("/solo/trainings", json=order).json()["error"]
        first = once(api, lambda shown: shown["curve"])["curve"]
    with serving(tmp_path) as served, client(served) as api:
        assert once(api, lambda shown: len(shown["curve"]) > len(first))["curve"][: len(first)] == first
        api.post(f"/solo/trainings/{id}/stop")
        over = once(api, lambda shown: shown["state"] == "over")
        assert (over["comparison"]["games"], over["bot"] is not None) == (200, over["is_better"])


@pytest.mark.slow
def test_without_the_extra_the_page_says_how_to_get_it(open_page, api):
    prepare(api, "pairing")
    page = open_page("laptop", "solo/new/pairing")
    page.route("**/solo/trainings", lambda route: route.fulfill(json={"possible": False}))
    page.get_by_role("button", name="Train a bot for this table").click()
    expect(page.get_by_role("dialog")).to_contain_text('pip install -c constraints.txt ".[train]"')
