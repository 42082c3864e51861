import json
from contextlib import closing

import pytest

from tests.pairing.sheets.saving import as_xlsx
from tests.web.captain.desk import THEM, Desk, rows_of, scores, send, text_of
from tests.web.hands import app_on, finish, left_by_a_kill
from wargym.agents.pairing import Draft, Sheet
from wargym.web.store import Store

FOUR = scores(4)


def solved(cells, **rules):
    return Draft(Sheet.of(cells), **{"procedure": "wtc", "objective": "win", **rules})


def test_a_sheet_is_drafted_for_the_win_at_the_captains_threshold(api):
    desk = Desk(api, text_of(FOUR))
    assert desk.view()["advice"]["chance"] == pytest.approx(solved(FOUR).value)
    desk.change("rules", rules={"procedure": "crossed", "win_total": 47})
    view, expected = (
        desk.play(us=[3], them=[1]),
        solved(FOUR, procedure="crossed", win_total=47).play("Us 4", "Them 2"),
    )
    assert view["position"]["thrown"] == {"us": 3, "them": 1}
    for key in ("value", "worst"):
        given = [option[key] for option in view["advice"]["options"]["us"]]
        assert given == pytest.approx([getattr(option, key) for option in expected.options()])


def test_a_cell_edited_in_mid_draft_keeps_the_steps_and_changes_the_advice(api):
    desk, edited = Desk(api, text_of(FOUR)), FOUR.copy()
    desk.play(us=[0], them=[0])
    edited[2, 0] = 20
    desk.change("cell", us=2, them=0, best=20, worst=20).raise_for_status()
    assert desk.view()["advice"]["value"] == pytest.approx(solved(edited).play("Us 1", "Them 1").value)


def test_a_stale_a_doubled_and_an_illegal_tap_are_refused(api):
    desk = Desk(api, text_of(FOUR))
    desk.change("live/pick", moves={"us": [0], "them": [0]})
    tap = {"revision": desk.view()["revision"]}
    assert [api.post(f"{desk.path}/live/play", json=tap).status_code for _ in range(2)] == [200, 409]
    for move in ([0, 1], [1], [1, 1], [1, 9], [[1, 2]]):
        assert desk.change("live/pick", moves={"us": move}).status_code == 422
    assert desk.change("live/play").status_code == 422
    assert desk.change("cell", us=4, them=0, best=1, worst=1).status_code == 422
    assert desk.change("name", side="us", army=0, name="NECRONS").status_code == 422
    for rules in (
        {"procedure": "crossed"},
        {"procedure": "warmachine"},
        {"win_total": 3},
        {"sheet": "a.csv"},
    ):
        assert desk.change("rules", rules=rules).status_code == 422
    assert len(desk.view()["history"]) == 1


def test_practice_keeps_back_the_advice_and_prices_each_choice(api):
    desk, options = Desk(api, text_of(FOUR)), solved(FOUR).options()
    worst = min(range(4), key=lambda army: options[army].value)
    assert desk.change("practice/pick", moves={"them": [0]}).status_code == 422
    desk.change("practice/pick", moves={"us": [worst]})
    view = desk.view("practice")
    assert view["advice"]["options"] is None and view["position"]["picked"]["them"] is None
    (step,) = desk.play("practice", us=[worst])["history"]
    assert step["review"]["cost"] == pytest.approx(solved(FOUR).value - options[worst].value) != 0
    assert solved(FOUR).options("them")[step["them"][0]].probability > 0
    assert desk.view("live")["history"] == []


def test_any_legal_blacklist_may_be_played(api):
    six = scores(6)
    desk = Desk(api, text_of(six), procedure="inter-region", objective="points", advantage=2)
    before = desk.play(us=[4], them=[1])["advice"]["value"]
    assert desk.change("live/pick", moves={"us": [[0, 2]]}).status_code == 422  # that scenario is not drawn
    view = desk.play(us=[[0, 1], [3, 4]])
    expected = Draft(Sheet.of(six), advantage=2).play("Collapse", "Rout Them")
    assert view["advice"]["value"] == pytest.approx(
        expected.play([("Them 1", "Rout Them"), ("Them 4", "Collapse")]).value
    )
    assert view["history"][1]["review"]["cost"] == pytest.approx(before - view["advice"]["value"])
    assert [0] not in view["position"]["moves"]["them"]


def test_a_question_shows_its_cell_and_an_answer_settles_it(api):
    text = text_of([[12, 8, 9], [7, "oops", 15], [10, 11, 13]])
    question = send(api, text)["question"]
    assert (question["problem"], question["place"], question["text"]) == ("bad-cell", "C3", "oops")
    assert question["rows"][2] == [3, "Necrons", "7", "oops", "15"]
    assert "id" in send(api, text, options={"cells": {"C3": "10"}})
    assert "empty" in send(api, "")["refusal"]


def test_the_reader_speaks_the_pages_language(api):
    api.headers["Accept-Language"] = "fr"
    id = send(api, text_of([[12, 8, 9], [7, "", 15], [10, 11, 13]]), options={"blank": "9"})["id"]
    view = api.get(f"/captain/events/{id}/0").json()
    assert (view["scale"], view["notes"]) == ("scores sur 20", ["Les cases vides (1) valent 9."])


def test_an_event_has_a_match_for_each_tab_and_keeps_its_chances_until_a_sheet_changes(api):
    holed = rows_of(scores(4, 2))
    holed[1][1] = "oops"
    book = as_xlsx({"Wales": rows_of(FOUR, them=THEM[4:]), "Notes": [["Bring dice"]], "Spain": holed}).data
    assert send(api, book, event=True)["question"]["tab"] == "Spain"
    id = send(api, book, event=True, by_tab={"Spain": {"cells": {"Spain!B2": "10"}}})["id"]
    path = f"/captain/events/{id}"
    for _ in range(2):
        finish(api, api.post(f"{path}/0/outlook"))
    wales, spain = api.get(path).json()["matches"]
    assert (wales["title"], spain["title"], spain["outlook"]) == ("Wales", "Spain", None)
    assert wales["outlook"]["chance"] == pytest.approx(solved(FOUR).value)
    api.post(
        f"{path}/0/cell", json={"revision": 2, "us": 0, "them": 0, "best": 1, "worst": 1}
    ).raise_for_status()
    assert api.get(path).json()["matches"][0]["outlook"] is None


def test_an_exported_draft_opens_even_if_a_step_is_no_longer_legal(api):
    desk = Desk(api, text_of(FOUR))
    desk.play(us=[0], them=[0])
    before = desk.play(us=[1, 2], them=[2, 3])
    saved = api.get(f"/documents/{desk.id}/export").json()

    def imported():
        desk.path = f"/captain/events/{api.post('/documents', content=json.dumps(saved)).json()['id']}/0"
        return desk.view()

    assert imported() | {"revision": 0} == before | {"revision": 0}
    (match,) = saved["body"]["matches"]
    match["live"]["steps"][1]["us"] = [0, 1]
    assert imported()["history"] == before["history"][:1]
    for damage in ({"score": [[[1]]]}, {"them": ["a"]}, {"us": []}):
        saved["body"]["matches"] = [match | {"sheet": match["sheet"] | damage}]
        assert api.post("/documents", content=json.dumps(saved)).status_code == 422


@pytest.mark.slow
def test_a_killed_server_has_lost_neither_a_step_nor_a_pick(tmp_path):
    with closing(Store(tmp_path / "old")) as store:
        desk = Desk(app_on(store), text_of(FOUR))
        desk.play(us=[0], them=[0])
        desk.change("live/pick", moves={"us": [1, 3]}).raise_for_status()
        before, left = desk.view(), left_by_a_kill(store, tmp_path / "new")
    with closing(left):
        desk.api = app_on(left)
        assert desk.view() == before


def test_only_eight_players_go_offline(api):
    assert api.post(f"{Desk(api, text_of(scores(9))).path}/book").status_code == 422
