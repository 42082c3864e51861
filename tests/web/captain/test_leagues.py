"""Procedure files, maps, majority and robustness at the desk, and workbooks whose tabs differ."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.pairing.sheets.saving import as_xlsx
from tests.release.formats import STORED
from tests.web.captain.desk import LEAGUE, THEM, US, Desk, as_file, press, rows_of, scores, send, text_of
from tests.web.captain.test_offline import BY_MAP
from tests.web.captain.test_pages import choose, go, shows, tap
from tests.web.hands import finish
from wargym.agents.pairing import Draft, Sheet, robustness
from wargym.envs.pairing.codes import SCENARIOS
from wargym.web.captain.model import Estimates
from wargym.web.captain.positions import with_sparring_move

pytestmark = pytest.mark.slow

FOUR = scores(4)


def upload(page, button, name, data):
    with page.expect_file_chooser() as chooser:
        tap(page, button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def chance_of(cells):
    return Draft(Sheet.of(cells), procedure="wtc", objective="win").value


def test_three_players_aim_for_most_battles(api):
    desk = Desk(api, text_of([[12] * 3] * 3), procedure="warmachine", objective="majority")
    assert desk.view()["advice"]["chance"] == pytest.approx(0.6**3 + 3 * 0.6**2 * 0.4)

    def listed():
        return next((d["state"], d["over"]) for d in api.get("/documents").json() if d["id"] == desk.id)

    while (position := desk.view()["position"])["step"] != "over":
        desk.play(**{side: position["moves"][side][0] for side in position["movers"]})
    assert listed() == ("The draft is over", True)
    desk.change("live/undo", keep=1)
    assert listed() == ("At step 2", False)


def test_a_procedure_comes_as_a_file_and_never_as_a_path(api, tmp_path):
    desk, path = Desk(api, text_of(FOUR)), tmp_path / "league.toml"
    path.write_text(LEAGUE)
    assert desk.change("rules", rules={"procedure": str(path)}).status_code == 422
    assert "unknown procedure" in send(api, text_of(FOUR), procedure="../league.toml")["refusal"]
    refused = desk.change("rules", procedure_file=as_file('players = 5\nending = "crossed"'))
    assert "league.toml" in refused.text and "cannot finish" in refused.text
    desk.change("rules", procedure_file=as_file(LEAGUE)).raise_for_status()
    view = desk.view()
    assert (view["rules"]["procedure"], view["rules"]["objective"]) == ("Our league", "majority")
    assert view["advice"]["value"] == pytest.approx(Draft(Sheet.of(FOUR), procedure=path).value)


def test_a_stored_export_with_a_procedure_file_and_maps_opens(api):
    id = api.post("/documents", content=(STORED / "league.wargym.json").read_bytes()).json()["id"]
    view = api.get(f"/captain/events/{id}/0?mode=live").json()
    assert (view["rules"]["procedure"], view["sheet"]["scenarios"]) == ("Our league", ["Map 1", "Map 2"])
    assert (view["position"]["thrown"], view["can_restore"]) == ({"us": 1, "them": 2}, False)


def test_grids_that_may_be_maps_are_asked_about_and_drafted_in_order(open_page, look):
    page = open_page("phone", "captain")
    page.get_by_label("Or paste it").fill(BY_MAP)
    tap(page, "Read what I pasted")
    tap(page, "They are maps, played in this order")
    tap(page, "Most battles")
    expect(page.get_by_text("A score of 12 is then")).to_be_visible()
    look(page, "captain-maps")
    tap(page, "Go to the draft", "link")
    sheet = Sheet.of([scores(6, seed) for seed in range(3)])
    shows(page, Draft(sheet, procedure="maps", objective="majority").value)
    expect(page.locator(".captain-side.us")).to_contain_text("On Map 1")


def test_robustness_names_the_cells_that_matter(api, open_page, look):
    desk = Desk(api, text_of(FOUR), objective="points")
    expected = robustness(Draft(Sheet.of(FOUR, US[:4], THEM[:4]), procedure="wtc"), 2)
    page = open_page("phone", f"captain/{desk.id}/0/draft")
    tap(page, "What if our sheet is wrong?")
    expect(page.locator("dialog")).to_contain_text(f"worth {expected.low:.2f} to {expected.high:.2f}")
    names = [f"{cell.us} against {cell.them}" for cell in expected.cells]
    expect(page.locator(".captain-robustness th")).to_have_text(["", *names])
    look(page, "captain-robustness")


def test_each_tab_has_its_own_scale_words_and_rules(open_page, look):
    small, words = FOUR % 5 + 1, np.where(scores(5) > 9, "bon", "nul")
    tabs = {"Lyon": small, "Nice": small.T, "Metz": FOUR // 2, "Paris": words}
    page = open_page("phone", "captain")
    upload(page, "Upload a workbook", "Euros.xlsx", as_xlsx({n: rows_of(c) for n, c in tabs.items()}).data)
    page.get_by_label("The same answer for other tabs").check()
    tap(page, "1-5")
    page.get_by_role("heading", name="“Metz”").wait_for()
    tap(page, "0-10")
    page.get_by_label("bon", exact=True).fill("13,5")
    page.get_by_label("nul", exact=True).fill("6")
    look(page, "captain-own-words")
    tap(page, "Use this")
    meant = 4 * small - 2, 4 * small.T - 2, FOUR // 2 * 2, np.where(words == "bon", 13.5, 6)
    for name, cells in zip(tabs, meant, strict=True):
        expect(page.locator(".captain-team", has_text=name).locator("output")).to_have_text(
            f"{chance_of(cells):.1%}"
        )
    expect(page.get_by_role("heading", name="Rules against")).to_have_text(
        ["Rules against Lyon, Nice, Metz", "Rules against Paris"]
    )
    press(page, page.get_by_role("button", name="More · Total that wins").last)
    expect(page.locator(".captain-team", has_text="Paris")).to_contain_text("Win at 54 of 100")
    expect(page.locator(".captain-team", has_text="Lyon")).to_contain_text("Win at 43 of 80")
    look(page, "captain-two-sizes")


def test_the_overview_shows_the_current_chance_and_a_restart_can_be_undone(api, open_page, look):
    desk = Desk(api, as_xlsx({"Wales": rows_of(FOUR), "Spain": rows_of(FOUR.T)}).data, {"event": True})
    chance = desk.play(us=[0], them=[1])["advice"]["chance"]
    assert f"{chance:.1%}" != f"{chance_of(FOUR):.1%}"
    page = open_page("laptop", f"captain/{desk.id}")
    wales = page.locator(".captain-team", has_text="Wales")
    expect(wales.locator("output")).to_have_text(f"{chance:.1%}")
    expect(page.locator(".captain-team output")).to_have_count(2)
    upload(page, "Use a procedure file", "league.toml", LEAGUE.encode())
    expect(page.locator("dialog")).to_contain_text("start the draft again: Wales.")
    tap(page, "Start again")
    expect(wales).to_contain_text("Our league")
    expect(page.locator(".captain-team output")).to_have_count(2)
    look(page, "captain-restarted")
    assert desk.view()["history"] == []
    tap(page, "Undo the change")
    expect(wales.locator("output")).to_have_text(f"{chance:.1%}")
    assert [(step["us"], step["them"]) for step in desk.view()["history"]] == [([0], [1])]
    assert [match["rules"]["procedure"] for match in api.get(desk.path[:-2]).json()["matches"]] == ["wtc"] * 2


def test_a_cell_takes_a_comma_and_never_overwrites_another_phones_edit_unasked(api, open_page):
    desk = Desk(api, text_of(FOUR))
    page = open_page("phone", f"captain/{desk.id}/0/sheet")
    for theirs, stays in (({"us": 1}, 1.5), ({"us": 0}, 19)):
        press(page, page.get_by_role("button", name="Marines against Orks"))
        page.get_by_label("Our score out of 20").fill("1,5" if stays == 1.5 else "2")
        desk.change("cell", them=0, best=19, worst=19, **theirs).raise_for_status()
        page.locator(f'[data-key="cell {theirs["us"]} 0"]', has_text="19").wait_for()
        tap(page, "Save")
        if stays == 19:
            expect(page.get_by_text("Yours: 2. Theirs: 19.")).to_be_visible()
            tap(page, "Keep theirs")
        expect(page.locator("dialog")).to_have_count(0)
        assert [line[0] for line in desk.view()["sheet"]["best"][0][:2]] == [stays, 19]
    page.errors[:] = [error for error in page.errors if "409" not in error]


def test_a_double_tap_is_one_action_and_a_ban_shows_its_gain(api, open_page, look):
    grids = np.full((6, 6, 6), 10)
    grids[1, :, 0] = 4  # their first army is strong in the scenario they draw; a ban costs half a point
    text = "\n".join(text_of(grid, corner=name) for grid, name in zip(grids, SCENARIOS, strict=True))
    desk = Desk(api, text, objective="points", advantage=1)
    desk.change("live/pick", moves={"us": [4], "them": [1]})
    page = open_page("laptop", f"captain/{desk.id}/0/draft", shielded=True)

    def twice(control):
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=80)

    twice(page.locator(".captain-go button:enabled"))
    page.get_by_role("heading", name="Bar their armies").wait_for()
    expect(page.locator(".captain-option.advised")).to_contain_text(
        "Orks from Rout ThemGains 5.50 over no bans"
    )
    look(page, "captain-ban")
    assert len(desk.view()["history"]) == 1
    go(page)
    twice(page.get_by_role("button", name="Undo", exact=True))
    expect(page.get_by_role("heading", name="Bar their armies")).to_be_visible()
    assert len(desk.view()["history"]) == 1


def test_long_names_are_whole_and_the_offline_file_starts_where_the_draft_is(api, open_page, look, tmp_path):
    us, them = ([f"{name} Renegades of Khorne" for name in team] for team in (US, THEM))
    desk = Desk(api, text_of(scores(8), us=us, them=them), objective="points")
    desk.play(us=[0], them=[1])
    desk.play(us=[3, 2], them=[0, 4])
    page = open_page("phone", desk.save_offline(tmp_path / "draft.html"), offline=True)
    expect(page.get_by_role("heading", name=f"Choose who plays {us[0]}")).to_be_visible()
    spilling = """names => names.filter((name) => name.offsetWidth > name.parentNode.offsetWidth + 1
        || name.scrollWidth > name.clientWidth + 1 || name.scrollHeight > name.clientHeight + 1).length"""
    assert page.locator(".captain-map th > *").evaluate_all(spilling) == 0
    page.locator(".captain-map").scroll_into_view_if_needed()
    look(page, "captain-long-names")
    tap(page, "Undo")
    expect(page.get_by_role("heading", name="Click two against")).to_be_visible()
    page.pdf()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 740, "height": 1000})
    assert page.locator(".captain-crib .captain-map th > *").evaluate_all(spilling) == 0
    look(page, "captain-long-crib")


def test_practice_against_a_bot_of_ones_own(api, open_page, look):
    data = (Path(__file__).parents[3] / "configs/pairing/bots/policy.safetensors").read_bytes()
    sent = {"content": data, "headers": {"Content-Type": "application/octet-stream"}}
    bot = api.post("/library/bots?name=Sparrow", **sent).raise_for_status().json()["id"]
    desk = Desk(api, text_of(FOUR))
    page = open_page("phone", f"captain/{desk.id}/0/practice")
    page.get_by_label("Opponent").select_option(label="Sparrow")
    expect(page.get_by_text("You draft against your bot")).to_be_visible()
    look(page, "captain-bot")
    finish(api, api.get("/captain/ready?bots=true"))
    choose(page, "us", "Necrons")
    go(page)
    assert desk.view("practice")["bot"] == bot
    api.delete(f"/documents/{bot}").raise_for_status()
    assert len(desk.play("practice", us=[0, 2])["history"]) == 2  # the perfect captain takes over


def test_a_bot_and_not_the_equilibrium_makes_the_enemys_move():
    class Last:
        def act(self, batch, where=None):
            return batch.action_mask.sum(axis=1) - 1

    draft = Draft(Estimates.of(Sheet.of(FOUR)).numbered(), procedure="wtc")
    advice = {"options": {"them": [{"move": [0], "probability": 1.0}]}}
    assert with_sparring_move(draft, advice, [1]).them == [0]
    assert with_sparring_move(draft, advice, [1], Last()).them == [3]
