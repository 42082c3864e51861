"""The desk in Chromium, as a captain uses it."""

import pytest
from playwright.sync_api import expect

from tests.pairing.sheets.saving import as_xlsx
from tests.web.captain.desk import THEM, US, Desk, press, rows_of, scores, text_of
from tests.web.captain.test_offline import BY_SCENARIO
from tests.web.hands import finish
from wargym.agents.pairing import Draft, Sheet


@pytest.fixture(autouse=True)
def _compiled(api):
    finish(api, api.get("/captain/ready"))


def tap(page, name, role="button"):
    press(page, page.get_by_role(role, name=name, exact=True))


def choose(page, side, *names):
    for name in names:
        chip = page.locator(f".captain-side.{side} .captain-chip", has_text=name).first
        press(page, chip)
        expect(chip).to_have_attribute("aria-pressed", "true")


def go(page):
    steps = page.locator(".captain-story li")
    played = steps.count()
    press(page, page.locator(".captain-go button"))
    expect(steps).to_have_count(played + 1)


def shows(page, chance):
    expect(page.locator(".captain-gauge output")).to_have_text(f"{chance:.1%}")


def test_a_pasted_sheet_is_checked_and_drafted_to_its_end(page, look):
    cells = scores(6, 3)
    typed = cells.astype(object)
    typed[1, 2], cells[1, 2] = "", 9
    press(page, page.get_by_role("link", name="The captain's desk"))
    page.get_by_label("Or paste it").wait_for()
    look(page, "captain-lobby")
    page.get_by_label("Or paste it").fill(text_of(typed))
    tap(page, "Read what I pasted")
    page.get_by_label("Every blank, out of 20").fill("9")
    look(page, "captain-question")
    page.keyboard.press("Enter")

    tap(page, "Crossed")
    expect(page.get_by_text("each refused army plays")).to_be_visible()
    tap(page, "Less · Total that wins")
    expect(page.locator(".captain-stepper output").first).to_have_text("63")
    look(page, "captain-sheet")
    tap(page, "Go to the draft", "link")

    def solved():
        sheet = Sheet.of(cells, US[:6], THEM[:6])
        return Draft(sheet, procedure="crossed", objective="win", win_total=63)

    shows(page, solved().value)
    tap(page, "Draw from the mix")
    thrown = page.locator(".captain-option[aria-pressed=true] b").inner_text()
    assert solved().strategy[thrown] > 0
    choose(page, "them", "Guard")
    look(page, "captain-throw")
    go(page)

    press(page, page.get_by_role("button", name="Votann against Guard"))
    page.get_by_label("Our score out of 20").fill("19.5")
    look(page, "captain-cell")
    tap(page, "Save")
    cells = cells.astype(float)
    cells[4, 2] = 19.5
    draft = solved().play(thrown, "Guard")
    page.get_by_role("button", name="Votann against Guard: 19.5").wait_for()
    page.reload()

    while draft.step != "over":
        shows(page, draft.value)
        ours, theirs = min(draft.options(), key=lambda option: option.value), draft.options("them")[-1]
        if (show_all := page.get_by_role("button", name="Show all")).count():
            press(page, show_all)
        press(page, page.locator(".captain-option", has_text=ours.name))
        page.locator(".captain-option[aria-pressed=true]").wait_for()
        choose(page, "them", *theirs.name.split(" + "))
        look(page, f"captain-{draft.step}-{len(draft.battles)}")
        go(page)
        draft = draft.play(ours.move, theirs.move)
    shows(page, draft.value)
    expect(page.locator(".captain-battles li > b:last-of-type")).to_have_text(
        [battle.them for battle in draft.battles]
    )
    look(page, "captain-over")
    tap(page, "Undo")
    expect(page.get_by_role("heading", name="Choose who plays")).to_be_visible()


def test_two_phones_stay_in_step_through_a_draw_and_a_blacklist(api, open_page, look):
    desk = Desk(api, BY_SCENARIO, objective="points", advantage=2)
    page, other = (open_page("phone", f"captain/{desk.id}/0/draft", language) for language in ("en", "fr"))
    choose(page, "us", "Collapse")
    choose(page, "them", "Rout Them")
    look(page, "captain-draw")
    go(page)
    choose(other, "us", "Tau")
    expect(page.locator(".captain-side .captain-chip[aria-pressed=true]")).to_have_text("Tau")
    look(other, "captain-blacklist")
    go(other)
    expect(page.locator(".captain-story")).to_contain_text("Tau from Collapse")
    expect(other.locator(".captain-story")).to_contain_text("Tau sur Effondrement")


def test_practice_ends_with_what_the_choices_cost(open_page, look):
    page = open_page("phone", "captain")
    tap(page, "Try an example")
    tap(page, "Practice", "link")
    for count in (1, 2, 1) * 2:
        chips = page.locator(".captain-side.us .captain-chip")
        chips.first.wait_for()
        choose(page, "us", *chips.all_inner_texts()[1 : 1 + count])  # throwing the Dwarfs is a mistake
        go(page)
        expect(page.locator(".captain-verdict")).to_contain_text("That cost")
        if count == 2:
            look(page, "captain-practice")
    expect(page.get_by_text("Your choices cost")).to_be_visible()


def test_a_workbook_becomes_an_event_with_its_chances_in_order(page, look):
    teams = {"Wales": scores(5, 1), "Spain": scores(5, 2) + 1, "Poland": scores(5, 3) - 1}
    book = as_xlsx(
        {team: rows_of(cells, them=THEM[2 * at :]) for at, (team, cells) in enumerate(teams.items())}
    )
    press(page, page.get_by_role("link", name="The captain's desk"))
    with page.expect_file_chooser() as chooser:
        tap(page, "Upload a sheet")
    chooser.value.set_files(
        {"name": "Euros.xlsx", "mimeType": "application/octet-stream", "buffer": book.data}
    )
    tap(page, "Each tab is another team: make an event")
    chances = {
        team: Draft(Sheet.of(cells), procedure="wtc", objective="win").value for team, cells in teams.items()
    }
    order = sorted(chances, key=chances.get, reverse=True)
    expect(page.locator(".captain-team output")).to_have_text([f"{chances[team]:.1%}" for team in order])
    look(page, "captain-event")
    press(page, page.get_by_role("link", name="Poland"))
    shows(page, chances["Poland"])
    tap(page, "Take it to the venue")
    tap(page, "Print the crib", "link")
    expect(page.locator(".captain-crib")).to_contain_text(f"{chances['Poland']:.1%}")
    look(page, "captain-crib")
