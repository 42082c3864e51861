"""Nothing is lost, and nothing is applied twice."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.hands import client, finish
from tests.web.solo.player import BOT, GAMES, PERSON, STOCK_BOT, STOCK_PERSON, Player, prepare
from tests.web.solo.screen import Screen
from wargym.web.history import Step, seal
from wargym.web.process import serving

OLD_FILE = Path(__file__).with_name("race-version-1.wargym.json")


def race(api, *seats):
    return Player.of(api, "chariot", seats=list(seats) or [STOCK_PERSON, STOCK_BOT])


def imported(api, file):
    return api.post("/documents", content=file if isinstance(file, bytes) else json.dumps(file))


def test_of_a_doubled_tap_one_is_played_and_the_other_refused(api):
    player = race(api, STOCK_PERSON)
    whip = player.prompt["options"][2]["order"]
    with ThreadPoolExecutor(2) as pool:
        codes = sorted(pool.map(lambda _: player.send("moves", order=whip).status_code, range(2)))
    assert codes == [200, 409]
    assert {player.send(route).status_code for route in ("undo", "hint", "touch")} == {409}
    assert [line["text"] for line in player.look()["log"]].count("Red whips the team") == 1


def test_a_page_survives_kill_9_of_the_server(tmp_path, open_page):
    with serving(tmp_path) as first, client(first) as api:
        player = race(api, STOCK_PERSON, {"player": "champion"})
        player.choose("Plus")
        page = open_page("phone", f"solo/game/{player.id}", base_url=first.url)
        screen = Screen(page)
        heard = player.send("moves", order=player.prompt["options"][0]["order"]).raise_for_status().json()
        os.kill(first.process.pid, signal.SIGKILL)
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        with serving(tmp_path, "--port", first.url.rpartition(":")[2]):
            assert player.look()["log"][-len(heard["log"]) :] == heard["log"]
            screen.settle()
            expect(page.get_by_text("Reconnecting…")).to_be_hidden()
            screen.press()
            page.close()
    page.errors[:] = [error for error in page.errors if "Failed to load resource" not in error]


@pytest.mark.parametrize("game", GAMES)
def test_an_exported_game_opens_as_it_was_and_plays_on(api, game):
    player = Player.of(api, game)
    for _ in range(3):
        order = finish(api, player.send("hint")) if not player.prompt["options"] else None
        player.play(order or player.prompt["options"][0]["order"])
    copy = Player(api, imported(api, player.export()).raise_for_status().json()["id"])
    assert copy.id != player.id
    for part in ("scene", "log", "prompt", "seats", "moment"):
        assert copy.view[part] == player.view[part]
    assert copy.send("undo").status_code == 200


def test_a_file_from_the_first_version_still_opens_and_plays_on(api):
    """Never export this file again: it stands for those that players have kept."""
    prepare(api, "chariot")
    player = Player(api, imported(api, OLD_FILE.read_bytes()).raise_for_status().json()["id"])
    assert player.view["log"][0]["text"] == 'Red must cover 8"'
    x, y = player.spot_of(0)
    player.choose("Drive straight on")
    assert player.spot_of(0) == pytest.approx((x + 8, y))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.update(version=2), "newer wargym"),
        (lambda file: file.update(kind="chess"), "newer wargym"),
        (lambda file: file.update(format="other"), "not a file that wargym exported"),
        (lambda file: file.update(steps=[]), "edited or damaged"),
        (lambda file: file.update(steps=[{"cells": {}}] * 30_000), "too long"),
        (lambda file: file["steps"][0]["cells"].update(players=100), "edited or damaged"),
        (lambda file: file["steps"][1].update(seat=5), "damaged at steps.1"),
        (lambda file: file["steps"][1].update(cells=[]), "damaged at cells"),
        (lambda file: file["body"]["settings"].update(track="my/track.toml"), "damaged at settings.track"),
        (lambda file: file["body"].update(game="hill"), "no such game"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(api, spoil, message):
    file, before = json.loads(OLD_FILE.read_text("utf-8")), api.get("/documents").json()
    spoil(file)
    response = imported(api, file)
    assert response.status_code == 422
    assert message in response.json()["error"]
    assert len(api.get("/documents").json()) == len(before)


@pytest.mark.parametrize(
    "cells", [{"setup": 1000}, {"players": 100}, {"to_move": 7}, {"phase": 99}, {"move.alongside": 100}]
)
@pytest.mark.parametrize("step", [0, -1])
def test_an_impossible_position_is_refused_even_with_a_fresh_checksum(api, cells, step):
    file = json.loads(OLD_FILE.read_text("utf-8"))
    file["steps"][step]["cells"].update(cells)
    file["body"]["seal"] = seal(Step(**each) for each in file["steps"])
    assert f"damaged at steps.{step % len(file['steps'])}" in imported(api, file).json()["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens_and_one_cut_short_does_not(api, encoding):
    text = json.dumps(json.loads(OLD_FILE.read_text("utf-8")), indent=2, sort_keys=True, ensure_ascii=False)
    assert imported(api, text.replace("\n", "\r\n").encode(encoding)).status_code == 200
    assert "cut short" in imported(api, text[:-9].encode(encoding)).json()["error"]


def test_a_title_stays_text_from_import_to_export(page, api, tmp_path, look):
    prepare(api, "chariot")
    title = '<img src=x onerror="alert(1)"> & "Ben-Hur"'
    (path := tmp_path / "race.json").write_text(
        json.dumps({**json.loads(OLD_FILE.read_bytes()), "title": title})
    )
    page.locator("input[accept='.json']").set_input_files(path)
    Screen(page)
    page.goto("/#/")
    row = page.get_by_role("listitem").filter(has_text=title).first
    with page.expect_download() as download:
        row.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename == "img-src-x-onerror-alert-1-ben-hur.wargym.json"
    look(page, "home-saved")


@pytest.mark.parametrize(
    "plan",
    [
        {"game": "examples.hill:GAME"},
        {"game": "chariot", "settings": {"track": "configs/chariot/tracks/oval.toml"}},
        {"game": "chariot", "settings": {"track": "nowhere"}},
        {"game": "chariot", "settings": {"tracks": "oval"}},
        {"game": "chariot", "config": {"tracks": "oval"}},
        {"game": "chariot", "seats": [PERSON, {"player": "wargym.agents.policy:NetworkAgent"}]},
        {"game": "chariot", "seats": [{**PERSON, "force": "speed"}]},
        {"game": "chariot", "seats": [BOT]},
        {"game": "pairing", "seats": [PERSON]},
    ],
)
def test_a_plan_names_only_what_is_on_offer(api, plan):
    assert api.post("/solo/games", json=plan).status_code == 422
