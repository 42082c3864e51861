"""Users' own tracks, maps, forces, house rules and bots, from the upload to the game."""

import cmath
import math
import pickle
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.hands import client, drag, finish
from tests.web.horde.group import Group
from tests.web.horde.players import Players
from tests.web.horde.test_pages import Hand
from tests.web.solo.player import BOT, PERSON, STOCK_PERSON, Player, prepare
from tests.web.solo.screen import Screen
from wargym.agents.bot_file import read_bot, write_bot
from wargym.agents.loading import load_agent
from wargym.cli.main import main
from wargym.envs.chariot.files.track import load_track, summary
from wargym.envs.core.config import SHIPPED
from wargym.envs.cqb.codes import Order
from wargym.envs.registry import get_game
from wargym.web.horde.session import Session
from wargym.web.horde.steps import Body
from wargym.web.library.tracks import report, traced
from wargym.web.process import serving
from wargym.web.solo import lobby
from wargym.web.solo.plan import Plan

STORED = Path(__file__).parents[1] / "release" / "stored"
RACER, HORDE = SHIPPED / "chariot/bots/policy.safetensors", SHIPPED / "cqb/bots/horde.safetensors"
OVAL = [(35 + 28 * math.cos(turn / 10), 23 + 17 * math.sin(turn / 10)) for turn in range(62)]


def upload(api, route, path, **query):
    return api.post(route, content=path.read_bytes(), params={"name": path.name, **query})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "file", "game", "slot"),
    [
        ("library/shelves/track", "track", "chariot", "track"),
        ("library/shelves/passe-map", "field", "passe-a-dix", "map"),
        ("library/shelves/passe-list", "list", "passe-a-dix", 1),
        ("library/shelves/squad-mission", "mission", "squad", "mission"),
        ("library/shelves/squad-army", "army", "squad", 1),
        ("horde/library/map/import", "dungeon", "cqb", "map"),
        ("horde/library/band/import", "band", "cqb", 1),
    ],
)
def test_a_file_is_offered_and_exported_and_its_game_outlives_it(api, tmp_path, route, file, game, slot):
    path = tmp_path / f"{file}.toml"  # the stored field is the shipped one, but for these lakes
    path.write_bytes((STORED / path.name).read_bytes().replace(b"marsh", b"lake"))
    written, id = tomllib.loads(path.read_text("utf-8")), upload(api, f"/{route}", path).json()["id"]
    offered = api.get(f"/solo/rules/{game}").json()
    choices = offered["seats"][1]["forces"] if slot == 1 else offered["settings"][0]["choices"]
    assert [id, written["name"]] in choices
    assert tomllib.loads(api.get(f"/library/entries/{id}/file").text)["name"] == written["name"]

    plan = {"seats": [BOT, {**PERSON, "force": id}]} if slot == 1 else {"settings": {slot: id}}
    player = Player.of(api, game, **plan)
    assert player.view["scene"] != Player.of(api, game, seats=[BOT, PERSON] * (slot == 1)).view["scene"]
    api.delete(f"/documents/{id}")
    copy = api.post("/documents", json=player.export()).raise_for_status().json()["id"]
    assert Player(api, copy).view["scene"] == player.view["scene"]


def test_a_bad_file_is_refused_by_name_and_none_has_the_server_read_another(api):
    assert (
        upload(api, "/library/shelves/track", STORED / "army.toml").json()["error"].startswith("army.toml: ")
    )
    file = {"name": "Ours", "faction": "../triad.toml", "models": {}}
    text = 'name = "Ours"\nfaction = "../triad.toml"\nmodels = {}'
    plan = {"game": "passe-a-dix", "files": {"a" * 16: file}, "seats": [{**PERSON, "force": "a" * 16}, BOT]}
    for response in (
        api.post("/library/shelves/passe-list", content=text),
        api.post("/solo/games", json=plan),
    ):
        assert response.json() == {"error": "faction: give a shipped name here, not a path."}


def test_house_rules_have_the_configs_limits_and_go_out_as_a_config(api, tmp_path):
    (turns,) = [
        each for each in api.get("/library/house-rules/cqb").json()["fields"] if each["key"] == "turns"
    ]
    assert (turns["usual"], turns["minimum"], turns["type"]) == (4, 1, "integer")
    rules = {"game": "cqb", "name": "Short night", "file": {"turns": 2}}
    id = api.post("/library/house-rules", json=rules).json()["id"]
    (path := tmp_path / "Again.toml").write_bytes(api.get(f"/library/entries/{id}/file").content)
    assert get_game("cqb").load_config(path).turns == 2
    upload(api, "/library/house-rules/cqb", path).raise_for_status()
    sets = api.get("/library/house-rules/cqb").json()["sets"]
    assert [(each["name"], each["file"]) for each in sets[:2]] == [
        ("Again", {"turns": 2}),
        ("Short night", {"turns": 2}),
    ]
    for file in ({"turns": turns["maximum"] + 1}, {"map": 3}):
        assert api.post("/library/house-rules", json={**rules, "file": file}).status_code == 422
    assert lobby.config_of(lobby.completed(Plan(game="cqb", house_rules={"turns": 2})))["turns"] == 2


def test_a_damaged_bot_or_one_for_another_game_or_one_with_code_is_refused_by_name(api, tmp_path):
    bot, whole = read_bot(RACER, get_game("chariot")), RACER.read_bytes()
    write_bot(tmp_path / "code", replace(bot, card=bot.card.model_copy(update={"observation": "os:abort"})))
    causes = {
        whole[:-9]: "damaged",
        whole[:-9] + bytes(9 * [1]): "checksum",
        pickle.dumps(bot.card): "not a bot file",
        HORDE.read_bytes(): "another game, cqb",
        (tmp_path / "code").read_bytes(): "code",
    }
    for data, cause in causes.items():
        query = {"name": "mine.safetensors", "game": "chariot"}
        error = api.post("/library/bots", content=data, params=query).json()["error"]
        assert error.startswith("mine.safetensors: ")
        assert cause in error


def test_a_bot_is_offered_only_for_the_side_that_it_learnt(api):
    id = upload(api, "/library/bots", HORDE).json()["id"]
    seats = api.get("/solo/rules/cqb").json()["seats"]
    assert [[id, "horde"] in seat["bots"] for seat in seats[:2]] == [True, False]
    assert api.get(f"/library/entries/{id}/file").content == HORDE.read_bytes()
    assert api.post("/solo/games", json={"game": "cqb", "seats": [PERSON, {"player": id}]}).status_code == 422


@pytest.mark.slow
def test_a_bot_named_on_the_command_line_is_a_level_and_a_stand_in_follows_it(tmp_path):
    (run := tmp_path / "run").mkdir()
    shutil.copy(RACER, run / "bot.safetensors")
    with serving(tmp_path, "--bot", f"My racer={run}") as served, client(served) as api:
        ((id, name),) = api.get("/solo/rules/chariot").json()["seats"][1]["bots"]
        player = Player.of(api, "chariot", seats=[{"player": id}, STOCK_PERSON])
        assert (name, player.view["seats"][0]["level"], player.view["mover"]) == ("My racer", "My racer", 1)
        api.delete(f"/documents/{id}")
        player.play(player.prompt["options"][0]["order"])
        assert player.view["seats"][0]["level"] == "Normal, for a bot that is not here"


@pytest.mark.parametrize(
    ("bot", "cause"), [("racer", "give a short name"), (f"x={__file__}", "not a bot file")]
)
def test_the_server_does_not_start_with_a_bad_bot(tmp_path, capsys, monkeypatch, bot, cause):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", "0", "--data", str(tmp_path), "--bot", bot])
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "loop",
    [
        OVAL,
        OVAL[::-1],
        [(6, 6), (35, 7), (66, 6), (65, 41), (35, 40), (5, 41), (6, 10)],
        [(35 + 30 * math.cos(turn / 10), 23 + 18 * math.sin(turn / 5)) for turn in range(62)],  # an eight
        [(z.real, z.imag) for turn in range(70) for z in [35 + 23j + cmath.rect(45, turn / 10)]],  # too large
    ],
)
def test_a_drawn_loop_becomes_a_possible_track_about_as_long(loop):
    sketch = traced(loop, "Ours")
    assert report(sketch).get("error") is None
    held = [(min(max(x, 4), 67), min(max(y, 4), 43)) for x, y in loop]
    drawn = sum(map(math.dist, held, held[1:] + held[:1]))
    assert 0.75 * drawn < summary(load_track(sketch.model_dump(exclude_none=True)))["length"] <= drawn


@pytest.mark.slow
def test_a_track_is_drawn_by_touch_mended_and_raced_on(page, api, look):
    prepare(api, "chariot")
    page.get_by_role("link", name="Your library").click()
    page.get_by_role("group", name="Tracks").get_by_role("button", name="Draw").click()
    expect(page.get_by_role("heading", name="Draw the track")).to_be_visible()
    drag(page, *OVAL)
    expect(page.get_by_text("A lap is")).to_be_visible()
    look(page, "library-track")
    page.wait_for_url("**/track/*")
    corner = api.get(f"/library/entries/{page.url.rpartition('/')[2]}").json()["file"]["corners"][0]
    drag(page, (corner["x"], corner["y"]), (35, 20), (35, 0.5))
    expect(page.get_by_role("button", name="Race on it")).to_be_disabled()
    look(page, "library-track-impossible")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Race on it").click()
    expect(page.get_by_label("Track").locator("option:checked")).to_have_text("Our track")
    page.get_by_role("button", name="Start").click()
    assert Screen(page).state == "asking"


@pytest.mark.slow
def test_a_map_is_imported_seen_exported_and_deleted_in_the_page(page, api, look):
    prepare(api, "passe-a-dix")
    page.goto("/#/library")
    shelf = page.get_by_role("region", name="Passe à Dix").get_by_role("group", name="Maps")
    before = len([each for each in api.get("/library/entries").json() if each["kind"] == "passe-map"])
    shelf.locator("input").set_input_files(STORED / "field.toml")
    expect(shelf.get_by_role("listitem")).to_have_count(before + 1)
    look(page, "library")
    shelf.get_by_role("button", name="Gué").first.click()
    expect(page.get_by_role("dialog").get_by_role("img", name="The table")).to_be_visible()
    look(page, "library-entry")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        shelf.get_by_role("link", name="Export").first.click()
    assert download.value.suggested_filename == "gue.toml"
    shelf.get_by_role("button", name="Delete").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(shelf.get_by_role("listitem")).to_have_count(before)


@pytest.mark.slow
def test_house_rules_are_changed_kept_and_played_and_a_bad_number_holds_the_start(page, api, look):
    prepare(api, "chariot")
    page.goto("/#/solo/new/chariot")
    page.locator("summary").click()
    page.get_by_label("Build points").fill("99")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_label("Build points")).to_have_attribute("aria-invalid", "true")
    assert page.url.endswith("/new/chariot")
    page.get_by_label("Build points").fill(points := {"phone": "5", "laptop": "6"}[page.size])
    page.get_by_label("Exact measures").check()
    page.get_by_role("button", name="Keep").click()
    page.get_by_role("dialog").get_by_role("button", name="Keep").click()
    expect(page.get_by_label("House rules").locator("option:checked")).to_have_text("Our house rules")
    look(page, "solo-house-rules")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text(f"{points} points left to spend.")).to_be_visible()
    page.get_by_role("button", name="This game").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "against Normal · v1 rules · House rules · Exact measures"
    )


@pytest.mark.slow
def test_a_double_click_buys_one_upgrade(open_page, api):
    player = Player.of(api, "chariot", seats=[PERSON])
    screen = Screen(page := open_page("laptop", f"solo/game/{player.id}", shielded=True))
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    box = page.locator(".solo-option:not(.pass)").first.bounding_box()
    for _ in range(2):  # the second comes once the list has been drawn again
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(page.locator(".solo-side")).to_have_attribute("data-revision", str(screen.revision + 1))
        expect(page.locator(".solo-side")).to_have_attribute("data-state", "asking")
    assert player.look()["revision"] == screen.revision + 1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Riflemen", "ignore:Patrol")
def test_a_bot_file_is_uploaded_and_plays_the_horde_at_a_real_table(open_page, api, look, tmp_path):
    """This one rates every action alike, so its orders are not those of any shipped level."""
    bot = read_bot(HORDE, get_game("cqb"))
    weights = {name: 0 * array for name, array in bot.weights.items()}
    write_bot(tmp_path / "Whimsy.safetensors", replace(bot, weights=weights))
    finish(api, api.post("/horde/ready"))
    usual = api.get("/horde/library").json()["choices"]
    page = open_page("phone", "horde")
    with page.expect_response("**/choices"):
        page.locator(".file", has_text="Import a bot").locator("input").set_input_files(
            tmp_path / "Whimsy.safetensors"
        )
    expect(page.get_by_role("button", name="Whimsy")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Whimsy").scroll_into_view_if_needed()
    look(page, "horde-own-bot")
    page.get_by_role("button", name="Start the evening").click()
    hand = Hand(page, api)
    assert hand.game["bots"][hand.game["level"]] == "Whimsy"
    api.put(
        "/horde/choices", json={"revision": api.get("/horde/library").json()["revision"], "choices": usual}
    )
    (players := Players(api, hand.game, hand.tap)).tap("begin")
    players.settle()
    players.activate()

    orders = []
    for level in ("normal", hand.game["level"]):
        (group := Group(api).begin(level=level)).face(4)
        orders.append(group.steal()["order"])
    file = api.get(f"/documents/{group.game['id']}/export").json()
    table = Session.open(Body(**file["body"]).scenario, file["steps"]).table
    agent = load_agent("cqb", tmp_path / "Whimsy.safetensors")
    table.play(table.offers()[agent.act(table)[0]])  # it activates a model
    chosen = Order.of(table.offers()[agent.act(table)[0]].kind)
    assert orders[0]["kind"] != orders[1]["kind"] == chosen.name
