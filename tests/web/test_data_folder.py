"""The data folder: whole after a stop, saved from damage, and moved in one file."""

import io
import shutil
import signal
import sqlite3
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.web.hands import app_on, client, finish
from tests.web.solo.player import STOCK_PERSON, Player
from tests.web.test_library import RACER, STORED, upload
from wargym.web.guards import UPLOAD_LIMIT
from wargym.web.process import serving
from wargym.web.store import DAMAGE, FILE_NAME, Store

PAGE = 4096


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_after_a_clean_stop_the_one_file_holds_everything(tmp_path, stop):
    with serving(tmp_path / "old") as served, client(served) as api:
        id = upload(api, "/library/shelves/track", STORED / "track.toml").json()["id"]
        served.process.send_signal(stop)
        assert served.process.wait(60) == 0
    shutil.copy(tmp_path / "old" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as copy:
        assert [row["id"] for row in copy.index("track")] == [id]


def test_whichever_page_is_damaged_the_rest_opens_and_every_loss_is_told(tmp_path):
    steps = [{"n": n, "text": "x" * 900} for n in range(6)]
    with closing(Store(tmp_path)) as store:
        titles = {
            store.create("note", f"Game {n}", {"text": "y" * 700}, steps).id: f"Game {n}" for n in range(12)
        }
    whole, worst = (tmp_path / FILE_NAME).read_bytes(), []
    for start in range(PAGE, len(whole), PAGE):
        (folder := tmp_path / str(start)).mkdir()
        (folder / FILE_NAME).write_bytes(damaged := whole[:start] + b"\xff" * PAGE + whole[start + PAGE :])
        with closing(Store(folder)) as store:
            (note,) = store.all(DAMAGE)
            read = {row["id"]: store.read(row["id"])[1] for row in store.index("note")}
            assert all(kept == steps[: len(kept)] for kept in read.values())
            assert {titles[id] for id, kept in read.items() if kept != steps} == set(note.body["shortened"])
            assert len(note.body["lost"]) == len(titles) - len(read)
        assert next(folder.glob(f"damaged-*-{FILE_NAME}")).read_bytes() == damaged
        worst.append(len(read))
    assert sorted(worst)[2] >= 7  # a page holds five documents; only a table's root takes them all


@pytest.mark.slow
def test_the_front_page_tells_of_damage(tmp_path, open_page, empty_store, look):
    with closing(Store(tmp_path)) as store:
        store.create("track", "Club track", {"file": {}})
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        (root,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'documents'").fetchone()
    with (tmp_path / FILE_NAME).open("r+b") as file:
        file.seek((root - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    with closing(Store(tmp_path)) as store:
        empty_store.create(DAMAGE, "", store.all(DAMAGE)[0].body)
    page = open_page("phone")
    expect(page.get_by_role("alert")).to_contain_text("1 entry was lost")
    look(page, "home-damage")
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.slow
def test_everything_moves_in_one_file_which_replaces_nothing(tmp_path):
    with closing(Store(tmp_path / "old")) as old, closing(Store(tmp_path / "new")) as new:
        here, there = app_on(old), app_on(new)
        track = upload(here, "/library/shelves/track", STORED / "track.toml").json()["id"]
        bot = upload(here, "/library/bots", RACER).json()["id"]
        player = Player.of(here, "chariot", settings={"track": track}, seats=[STOCK_PERSON, {"player": bot}])
        backup = here.get("/backup").content
        assert finish(there, there.post("/backup", content=backup)) == {"added": 3, "known": 0, "refused": []}
        moved = Player(there, player.id)
        assert (moved.view["scene"], moved.view["seats"]) == (player.view["scene"], player.view["seats"])
        for _ in range(2):
            moved.play(moved.prompt["options"][0]["order"])
        assert [finish(there, there.post("/backup", content=backup))["added"] for _ in range(2)] == [1, 0]
        assert Player(there, player.id).view["log"] == moved.view["log"]


def test_a_backup_with_a_bad_file_brings_in_the_rest_and_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr("wargym.web.backup.LARGEST_FILE", 1 << 20)
    data = io.BytesIO((STORED / "backup.zip").read_bytes())
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("cut.wargym.json", "{")
        archive.writestr("huge.wargym.json", " " * (2 << 20))
    with closing(Store(tmp_path)) as store:
        api = app_on(store)
        cut, huge = finish(api, api.post("/backup", content=data.getvalue()))["refused"]
        assert cut.startswith("cut.wargym.json: ")
        assert huge == "huge.wargym.json: That file is larger than the limit of 1 MB."
        kinds = {entry["kind"] for entry in api.get("/library/entries").json()}
        assert kinds == {
            "track",
            "passe-map",
            "passe-list",
            "squad-mission",
            "squad-army",
            "house-rules",
            "bot",
        }
        assert api.get("/solo/record").json()[0]["next"] == "hard"
        (training,) = api.get("/documents").json()
        assert api.get(f"/solo/trainings/{training['id']}").json()["comparison"]["games"] == 500
        assert "cut short" in api.post("/backup", content=data.getvalue()[:-30]).json()["error"]


@pytest.mark.slow
def test_the_page_refuses_what_the_server_would_and_nothing_less(open_page, tmp_path):
    page = open_page()
    for size, message in (
        (UPLOAD_LIMIT + 1, "limit of 8 MB"),
        (UPLOAD_LIMIT, "not a file that wargym exported"),
    ):
        (file := tmp_path / f"{size}.json").write_bytes(b" " * size)
        page.locator("input[accept='.json']").set_input_files(file)
        expect(page.locator(".toast")).to_contain_text(message)
    assert ["422" in error for error in page.errors] == [True]  # the first was never sent
    page.errors.clear()
