"""The evening in real Chromium, by touch and by mouse."""

import json
import math
import re
from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.web.hands import drag, laid_out, tap
from tests.web.horde.group import BAND, CRATES, RIFLEMEN, keep

SLANTED = [(200, 100), (600, 100), (760, 560), (40, 560)]  # the table's corners in an 800 × 600 photo


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).or_(
        scope.get_by_role("link", name=name, exact=True)
    ).click()


class Hand:
    """Plays on the page, and reads the position from the server as a player reads the real table."""

    def __init__(self, page, api):
        self.page, self.api, self.stage = page, api, page.locator(".horde-stage[data-revision]")
        expect(self.stage).to_be_visible()
        self.path = "/horde/evenings/" + page.url.rpartition("/")[2]
        self.game = api.get(self.path).json()

    def then(self):
        """Wait for the page to show the change that has just been made."""
        expect(self.stage).to_have_attribute("data-revision", str(self.game["revision"] + 1))
        self.game = self.api.get(self.path).json()

    def press(self, name, scope=None):
        press(scope or self.page, name)
        self.then()

    def spot(self, name):
        return next((model["x"], model["y"]) for model in self.game["models"] if model["name"] == name)

    def drag(self, name, to):
        start = self.spot(name)
        drag(self.page, start, [(here + there) / 2 for here, there in zip(start, to, strict=True)], to)
        self.then()


def photo():
    """A table whose north-west quarter is red, seen from its southern edge."""
    image = Image.new("RGB", (800, 600), "#302820")
    pen = ImageDraw.Draw(image)
    pen.polygon(SLANTED, "#b0a890")
    middle = 100 + 460 * 400 / (400 + 720)  # where the diagonals cross
    pen.polygon(
        [SLANTED[0], (400, 100), (400, middle), (200 - 160 * (middle - 100) / 460, middle)], "#c03020"
    )
    image.save(png := BytesIO(), "PNG")
    return {"name": "table.png", "mimeType": "image/png", "buffer": png.getvalue()}


def lay_photo(page, api, look):
    page.locator("input[type=file]").set_input_files(photo())
    box = page.locator(".horde-corners canvas").bounding_box()
    for x, y in SLANTED:
        page.mouse.click(box["x"] + x * box["width"] / 800, box["y"] + y * box["height"] / 600)
    look(page, "horde-corners")
    press(page, "Use this photo")
    href = page.locator(".board image").get_attribute("href")
    flat = Image.open(BytesIO(api.get(href.removeprefix("/api")).content)).resize(
        (10, 10), Image.Resampling.BOX
    )
    red = {(x, y) for x in range(10) for y in range(10) if flat.getpixel((x, y))[1] < 110}
    assert red == {(x, y) for x in range(5) for y in range(5)}


def draw_table(page, api, look):
    press(page, "Draw")
    press(page, "Start drawing")
    expect(page.get_by_text("0 crates")).to_be_visible()
    lay_photo(page, api, look)
    drag(page, (3, 10), (6, 10.2), (10, 10.1), (10.2, 7), (10, 4))
    drag(page, (25, 24), (28, 24), (33, 24))
    drag(page, (14, 2), (14, 5), (14, 8))
    press(page, "Erase")
    tap(page, 14, 5)
    press(page, "Cover")
    drag(page, (21, 26), (22, 27), (23, 28))
    press(page, "Crate")
    for spot in CRATES.values():
        tap(page, *spot)
    press(page, "Entrance")
    for x in (11, 18, 25):
        tap(page, x + 0.5, 35)
    expect(page.get_by_text("Playable.")).to_be_visible()
    expect(page.locator(".horde-saved")).to_have_text("Saved")
    look(page, "horde-map")
    file = api.get("/horde/library/map/" + page.url.rpartition("/")[2]).json()["file"]
    drawn = [
        ([[3, 10], [10, 10], [10, 4]], False),
        ([[25, 24], [33, 24]], False),
        ([[21, 26], [23, 28]], True),
    ]
    assert [(wall["points"], wall["low"]) for wall in file["walls"]] == drawn
    press(page, "Ready")


def muster_forces(page, look):
    bands, horde = (
        page.locator("section", has=page.get_by_role("heading", name=name))
        for name in ("The bands", "The Horde")
    )
    press(bands.locator(".horde-force").last, "Remove")
    press(bands, "New")
    page.get_by_label("What you call it").fill("<b>Odo")
    page.get_by_label("Add kit…").select_option("Pistol · 6")
    press(page, "Add a model")
    troops = page.locator(".horde-entry").last
    troops.get_by_label("Unit", exact=True).select_option("Yeoman")
    press(troops, "One more")
    troops.get_by_label("A label for each").fill("Red hood, Bell")
    expect(page.locator("footer")).to_contain_text(f"3 models · {70 + 6 + 2 * 30} ducats")
    look(page, "horde-band")
    press(page, "Ready")
    press(horde, "Edit")
    press(page.locator(".horde-entry").first, "One fewer")
    expect(page.locator("footer")).to_contain_text("29 models")
    look(page, "horde-horde")
    press(page, "Ready")


def finish_the_evening(hand, look):
    """Each model runs for the central crate, takes a relic if one is left, and leaves. The Horde answers."""
    page, seen = hand.page, set()
    while (stage := hand.game["stage"]) != "over":
        name = hand.game["order"]["kind"].lower() if stage == "order" else f"{stage}-{hand.game['turn']}"
        if name not in seen:
            seen.add(name)
            look(page, f"horde-{name}")
        if stage == "order":
            expect(page.locator(".horde-order h2")).to_have_text(hand.game["order"]["title"])
            hand.press("Roll" if hand.game["order"]["rolls"] else "It has moved")
        elif stage == "question":
            page.locator(".horde-answer").last.click()
            hand.then()
        elif stage == "choose":
            model = next(model for model in hand.game["models"] if model["may_activate"])
            crate = next(cache for cache in hand.game["caches"] if cache["relics"])
            hand.drag(model["name"], (18, 34) if model["relic"] else (crate["x"], crate["y"] + 1.5))
        elif (offer := page.get_by_role("button", name="Takes a relic")).count():
            offer.click()
            hand.then()
            hand.press("End its activation")
        else:
            bears = hand.game["models"][hand.game["active"][0]]["relic"]
            hand.press("Leaves the table" if bears else "End its activation")


def test_an_evening_from_a_blank_table_to_its_end(page, api, look):
    api.put("/horde/choices", json={"revision": api.get("/horde/library").json()["revision"], "choices": {}})
    page.get_by_role("link", name="The Horde at a real table").click()
    expect(page.get_by_role("heading", name="The bands")).to_be_visible()
    look(page, "horde-setup")
    draw_table(page, api, look)
    muster_forces(page, look)
    page.reload()
    expect(page.locator(".horde-map[aria-pressed=true]")).to_contain_text("Our table")
    page.route(
        "**/evenings",
        lambda route: route.continue_(post_data=json.dumps(route.request.post_data_json | {"seed": 3})),
    )
    press(page, "Start the evening")

    hand = Hand(page, api)
    look(page, "horde-deploy")
    hand.drag("<b>Odo", (18, 31))
    hand.press("Begin")
    look(page, "horde-begun")
    page.evaluate("() => { window.gestures = 0; addEventListener('pointerdown', () => gestures++, true); }")
    hand.drag("<b>Odo", (18, 24))
    expect(page.get_by_role("heading", name="<b>Odo")).to_be_visible()
    enemies = [model for model in hand.game["models"] if model["seat"] == 0 and model["on_table"]]
    victim = min(enemies, key=lambda model: math.dist((model["x"], model["y"]), (18, 24)))
    tap(page, victim["x"], victim["y"])
    hand.press("+1 blood", page.locator(".horde-enemies .picked"))
    look(page, "horde-act")
    assert hand.game["models"][victim["number"]]["blood"] == 1
    hand.press("End its activation")
    assert hand.game["models"][0]["activated"] and 0 not in hand.game["active"]
    assert page.evaluate("gestures") == 4

    finish_the_evening(hand, look)
    expect(page.locator(".horde-end h2")).to_have_text(
        "The relics are saved" if hand.game["won"] else "The Horde wins"
    )
    look(page, "horde-over")


def test_two_phones_overrule_roll_and_correct_one_evening(open_page, api, group, look):
    rifles = {**RIFLEMEN["standard"], "movement": 0.4, "keywords": ["Howl"]}
    group.begin(horde={**RIFLEMEN, "standard": rifles}).face(7.9)
    group.steal()
    path = f"horde/evening/{group.game['id']}"
    page, french = open_page("phone", path), open_page("phone", path, "fr")
    hand = Hand(page, api)
    expect(page.locator(".horde-arrow")).to_be_attached()
    expect(page.locator(".horde-reminder")).to_contain_text("Ghoul 1 (Howl)")
    hand.press("In cover")
    expect(french.locator(".horde-needs")).to_contain_text("4D6 (les deux pires)")
    look(page, "horde-own-dice")
    look(french, "horde-own-dice-fr")
    for face in "665":
        press(page, face)
    hand.press("4")
    page.reload()
    expect(page.locator(".horde-pad")).to_contain_text("Injury roll against Ann")
    look(page, "horde-injury")
    press(page, "6")
    hand.press("6")
    expect(french.locator(".horde-told")).to_contain_text("Ann est hors combat")
    hand.press("Undo")

    tap(page, *hand.spot("Ann"))
    hand.press("One more", page.get_by_role("group", name="Blessings"))
    assert hand.game["models"][0]["blessings"] == 1
    look(page, "horde-model")
    press(page, "Close")
    press(page, "Correct the table")
    look(page, "horde-correct")
    press(page, "Token")
    tap(page, 12, 16)
    hand.then()
    assert hand.game["tokens"][5] == pytest.approx([12, 16], abs=0.1)
    press(page, "Whole table")
    drag(page, (12, 16), (14, 14), (20, 10))
    hand.then()
    assert hand.game["tokens"][5] == pytest.approx([20, 10], abs=0.2)

    tap(page, *hand.spot("Ghoul 1"))
    look(page, "horde-enemy")
    press(page, "Sight, cover and range")
    look(page, "horde-overrule")
    hand.press("No sight", page.locator("dialog"))
    press(page, "Correct the table")
    press(page, "Correct the map")
    expect(page.get_by_text("5 crates")).to_be_visible()
    drag(page, (24, 12), (26, 12), (30, 12))
    hand.press("Play on this map")
    assert len(api.get(f"{hand.path}/map").json()["file"]["walls"]) == 1
    press(page, "Menu")
    hand.press("The app rolls")
    look(page, "horde-menu")
    press(page, "The story so far")
    expect(page.locator("dialog[open]")).to_contain_text("You rule that Ghoul 1 cannot see Ann")


def test_a_late_check_of_a_band_does_not_replace_a_newer_one(open_page, api):
    page, held = open_page("laptop", f"horde/band/{keep(api, 'band', BAND)}"), []
    expect(page.locator("footer")).to_contain_text("4 models")
    page.route("**/check", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/check"):
        press(page, "One more")
    press(page, "One more")
    expect(page.locator("footer")).to_contain_text("6 models")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    laid_out(page)
    assert "6 models" in page.locator("footer").inner_text()


def test_an_imported_band_gets_its_own_unit_and_a_fair_fight(open_page, api, look):
    api.put("/horde/choices", json={"revision": api.get("/horde/library").json()["revision"], "choices": {}})
    page = open_page("phone", "horde", "fr")
    band = {
        "name": "garde.toml",
        "mimeType": "text/plain",
        "buffer": b'[[models]]\nunit = "Yeoman"\ncount = 5',
    }
    page.locator("section", has_text="Les bandes").locator("input[type=file]").set_input_files(band)
    expect(page.locator(".horde-warnings")).to_contain_text("La bande doit avoir un Lieutenant")
    page.get_by_label("Unité", exact=True).select_option("Autre chose…")
    page.locator("dialog input").fill("Garde")
    press(page, "Ajouter")
    page.locator(".horde-own").get_by_label("Ducats").fill("40")
    expect(page.locator("footer")).to_contain_text("5 figurines · 200 ducats")
    look(page, "horde-own-unit-fr")
    press(page, "Prêt")

    press(page, "Équilibrer le combat")
    look(page, "horde-fair-fr")
    page.route(
        "**/fair",
        lambda route: route.continue_(post_data=json.dumps(route.request.post_data_json | {"seconds": 3})),
    )
    press(page, "Simuler")
    expect(page.locator(".horde-trials button")).to_have_count(10)
    look(page, "horde-trials-fr")
    proposed = page.locator(".horde-trials [aria-pressed=true] > span").first.inner_text()
    page.get_by_role("button", name=re.compile("^Choisir")).click()
    chosen = page.locator(".segmented [aria-pressed=true]").first
    expect(chosen).to_have_text(re.match(r"\w+", proposed)[0])
    assert page.get_by_role("checkbox").is_checked() == ("implacable" in proposed)
    look(page, "horde-setup-fr")
