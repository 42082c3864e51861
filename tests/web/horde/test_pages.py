"""The evening in real Chromium, by touch and by mouse."""

import json
import math
import re
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.web.hands import drag, laid_out, pixels, tap
from tests.web.horde.group import BAND, CRATES, RIFLEMEN, SOLDIER, keep
from tests.web.horde.players import INJURIES, Players
from tests.web.horde.test_fair import known, search
from wargym.envs.core.language import catalogue
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.game import GAME
from wargym.web.horde.fair import DIALS
from wargym.web.horde.routes import Wish
from wargym.web.speech import PACKAGES, speaking_of

pytestmark = pytest.mark.slow

SHOWS = "revision => document.querySelector('.horde-stage')?.dataset.revision === revision"
# The half second for which a tapped spot is shielded ends when the test says so.
STILL_SHIELD = """() => {
    const [later, now] = [setTimeout, performance.now()];
    performance.now = () => now;
    window.setTimeout = (action, ms) => (ms === 500 ? void (window.liftShield = action) : later(action, ms));
}"""
SLANTED = [(200, 100), (600, 100), (760, 560), (40, 560)]  # the table's corners in an 800 × 600 photo


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).or_(
        scope.get_by_role("link", name=name, exact=True)
    ).click()


class Hand:
    """Plays on the page, and reads the position from the server as a player reads the real table."""

    def __init__(self, page, api, look=lambda page, name: None, doubles=False):
        self.look, self.doubles = once_each(look), doubles
        self.page, self.api, self.stage = page, api, page.locator(".horde-stage[data-revision]")
        expect(self.stage).to_be_visible()
        self.path = "/horde/evenings/" + page.url.rpartition("/")[2]
        self.game = self.get()
        self.names = [model["name"] for model in self.game["models"]]  # in this page's language

    def then(self):
        """Wait for the page to show the change that has just been made."""
        self.shows(self.game["revision"] + 1)
        self.game = self.get()

    def get(self):
        return self.api.get(self.path, headers={"Accept-Language": self.page.language}).json()

    def shows(self, revision):
        self.page.wait_for_function(SHOWS, arg=str(revision))

    def press(self, name, scope=None):
        press(scope or self.page, name)
        self.then()

    def spot(self, name):
        return next((model["x"], model["y"]) for model in self.game["models"] if model["name"] == name)

    def number(self, name):
        return next(model["number"] for model in self.game["models"] if model["name"] == name)

    def drawn(self, model):
        """Where its piece is on the board, which in a clump is not quite where it stands."""
        laid_out(self.page)
        transform = self.page.locator(f'.piece[data-actor="{model}"]').get_attribute("transform")
        return [float(at) for at in re.search(r"translate\((\S+) (\S+)\)", transform).groups()]

    def drag(self, name, to):
        self.move(self.number(name), to)
        self.then()

    def move(self, model, to):
        self.page.evaluate("() => document.querySelector('.zoom .button:last-child').click()")
        start = self.drawn(model)
        drag(self.page, start, (start[0] + (4 if start[0] < 18 else -4), start[1]), to)

    def tap(self, do, model=None, **details):
        """Make a request as a player would, for `Players`."""
        page, side = self.page, self.page.locator(".horde-side")
        self.shows(self.game["revision"])
        self.look(page, f"horde-{screen_of(self.game)}-{page.language}")
        name = None if model is None else self.names[model]
        last = side.locator("footer .button").last
        with page.expect_response(
            lambda response: response.url.endswith(self.path) and response.request.method == "POST"
        ) as sent:
            if do == "drag":
                self.move(model, details["to"])
            elif do == "activate":
                self.click(
                    side.locator(
                        ".horde-ready", has_text=re.compile(f"^{re.escape(name)}\\d*(Down|À terre)?$")
                    ).first
                )
            elif do == "injure":
                if not (row := side.get_by_role("listitem", name=name, exact=True)).count():
                    page.evaluate("() => document.querySelector('.zoom .button:last-child').click()")
                    tap(page, *self.drawn(model))
                self.click(row.locator(".horde-injury").nth(list(INJURIES.values()).index(details["injury"])))
            elif do == "carry":
                self.click(self.button("Takes a relic"))
            elif do == "leave" and not self.game["activation"]["at_exit"]:
                self.click(side.locator(".horde-actor .horde-name"))
                self.click(self.button("Leaves the table"))
            elif do == "answer":
                self.click(side.locator(".horde-answer").last)
            else:
                if do == "done" and self.game["activation"]["at_exit"]:
                    self.click(self.button("It stays"))
                self.click(
                    side.locator(".horde-answer").nth(details["result"]) if "result" in details else last
                )
        revision, self.game = self.game["revision"], sent.value.json()
        assert self.game["revision"] == revision + 1
        return self.game

    def button(self, english):
        return self.page.get_by_role(
            "button", name=catalogue(self.page.language, *PACKAGES).get(english, english)
        )

    def click(self, button):
        """A doubled tap comes at the worst moment: once the page has drawn what the first one led to."""
        if not self.doubles:
            return button.click()
        button.click()
        self.page.wait_for_function("() => !document.body.classList.contains('horde-busy')")
        self.page.mouse.down()
        self.page.mouse.up()
        return self.page.evaluate("() => liftShield()")


def screen_of(game):
    if len(game["pages"]) > 1 or (game["stage"] == "choose" and game["pages"][0]["title"]):
        return "walk-" + game["pages"][0]["topic"]
    if game["stage"] == "roll":
        return "roll-" + game["roll"]["purpose"].split()[0].lower()
    if game["stage"] == "order":
        kind = "question" if game["question"] else game["order"]["kind"].lower()
        return "order-" + kind + "-own" * game["own_dice"]
    if game["stage"] == "act":
        return (
            "leaving" if game["activation"]["at_exit"] else "act" + "-own" * bool(game["activation"]["steal"])
        )
    return game["stage"]


def once_each(look):
    seen = set()

    def check(page, name):
        if name not in seen:
            seen.add(name)
            look(page, name)

    return check


def begin(api, seed, **choices):
    return (
        "horde/evening/" + api.post("/horde/evenings", json={"choices": choices, "seed": seed}).json()["id"]
    )


def count_taps(page):
    page.evaluate("() => { window.gestures = 0; addEventListener('pointerdown', () => gestures++, true); }")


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


def test_an_evening_begins_from_a_blank_table(empty_store, page, api, look):
    page.get_by_role("link", name="The Horde at a real table").click()
    expect(page.get_by_role("heading", name="The bands")).to_be_visible()
    look(page, "horde-setup")
    page.get_by_text("We roll our own").click()
    page.get_by_label("We roll for new tokens too").evaluate("box => box.scrollIntoView({ block: 'center' })")
    look(page, "horde-setup-own")
    page.get_by_text("The app rolls", exact=True).click()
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
    while len(hand.game["pages"]) > 1:
        hand.press("Done, next")
    count_taps(page)
    hand.drag("<b>Odo", (18, 24))
    expect(page.get_by_role("heading", name="<b>Odo")).to_be_visible()
    enemies = [model for model in hand.game["models"] if model["seat"] == 0 and model["on_table"]]
    victim = min(enemies, key=lambda model: math.dist((model["x"], model["y"]), (18, 24)))
    tap(page, *hand.drawn(victim["number"]))
    hand.press("+1 blood", page.locator(".horde-enemies .picked"))
    assert hand.game["models"][victim["number"]]["blood"] == 1
    hand.tap("done")
    assert hand.game["models"][0]["activated"] and 0 not in hand.game["active"]
    assert page.evaluate("gestures") == 4


def test_a_default_evening_with_the_groups_own_dice_takes_at_most_160_touches(open_page, api, look):
    hand = Hand(page := open_page("phone", begin(api, 1, own_dice=True)), api, look)
    count_taps(page)
    game = (players := Players(api, hand.game, hand.tap)).play()
    print("taps:", taps := page.evaluate("gestures"))
    assert players.taps <= taps <= min(1.1 * players.taps, 160)
    expect(page.locator(".horde-end h2")).to_have_text(
        "The relics are saved" if game["won"] else "The Horde wins"
    )
    look(page, "horde-summary")
    french = open_page("phone", page.url.partition("#/")[2], "fr")
    expect(french.locator(".horde-end")).to_be_visible()
    look(french, "horde-summary-fr")
    page.get_by_role("button", name="Easier").click()
    expect(page.get_by_role("heading", name="Deploy the bands")).to_be_visible()
    assert Hand(page, api).game["limits"]["steal"] == 5


def test_two_phones_take_turns_through_an_evening_of_fifteen_sultanate_models(open_page, api, look):
    band = dict(read_force("sultanate", "band").document)
    *others, last = band["models"]
    band["models"] = [*others, {**last, "count": 15 - sum(entry.get("count", 1) for entry in others)}]
    path = begin(api, 2, bands=[keep(api, "band", band)])
    hands = [Hand(open_page("phone", path, language), api, look) for language in ("en", "fr")]
    for hand in hands:
        count_taps(hand.page)

    def tap_on_either(do, **details):
        if do == "drag":
            hands.reverse()
            hands[0].game = hands[1].game
        return hands[0].tap(do, **details)

    game = (players := Players(api, hands[0].game, tap_on_either)).play()
    assert sum(model["seat"] for model in game["models"]) == 15
    for hand in hands:
        expect(hand.page.locator(".horde-end")).to_be_visible()
    # A drag and an end for each of 60 activations at most, and the orders in between.
    print("taps:", taps := sum(hand.page.evaluate("gestures") for hand in hands))
    assert players.taps <= taps < 3.5 * 15 * 4


def test_doubling_every_tap_ends_in_the_same_position(open_page, api):
    ends = []
    for doubles in (False, True):
        path = begin(api, 4, bands=["antioch"], house_rules={"turns": 2, "steal_on": 3})
        hand = Hand(open_page("phone", path, shielded=doubles), api, doubles=doubles)
        if doubles:
            hand.page.evaluate(STILL_SHIELD)
        Players(api, hand.game, hand.tap).play()
        ends.append([hand.get()[key] for key in ("steps", "models", "tokens", "caches", "forces")])
    assert ends[0] == ends[1]


def test_a_charge_and_the_question_about_its_blow_take_a_tap_each(open_page, api, group, look):
    group.begin().face(3)
    group.do("mark", model="Ghoul 1", blood=6)
    group.steal()
    path = f"horde/evening/{group.game['id']}"
    hand, french = Hand(page := open_page("phone", path), api), open_page("phone", path, "fr")
    press(page, "Menu")
    page.get_by_label("We roll for new tokens too").click()
    hand.then()
    assert not hand.game["own_spawns"]
    look(page, "horde-menu-own")
    page.get_by_text("The app rolls", exact=True).click()
    hand.then()
    press(page, "Close")
    expect(french.get_by_role("button", name="Lancer charge et combat")).to_be_visible()
    look(french, "horde-charge-fr")
    look(page, "horde-charge")
    hand.press("Roll charge and fight")
    expect(french.locator(".horde-pad .horde-answer")).to_have_count(7)
    look(french, "horde-order-markers-fr")
    look(page, "horde-order-markers")
    assert hand.tap("answer")["models"][hand.number("Ghoul 1")]["blood"] == 0
    assert hand.game["stage"] == "choose"


def test_each_piece_of_a_melee_of_eight_is_apart_and_a_fallen_enemy_keeps_its_row(
    open_page, api, group, look
):
    group.begin(
        horde={**RIFLEMEN, "elites": [{**RIFLEMEN["elites"][0], "keywords": ["TOUGH"], "armour": -1}]}
    )
    names = ["Ann", "Ogre 1", "Bea", "Ghoul 1", "Cy", "Ghoul 2", "Dov", "Ghoul 3"]
    for name in names:
        group.do("stand", model=name, to=(11, 20))
    hand = Hand(page := open_page("phone", f"horde/evening/{group.game['id']}"), api)
    look(page, "horde-clump")
    spots = pixels(page, [hand.drawn(hand.number(name)) for name in names])
    assert min(math.dist(*pair) for pair in combinations(spots, 2)) >= 23
    for name in names:
        tap(page, *hand.drawn(hand.number(name)))
        expect(page.locator("dialog h2")).to_have_text(name)
        press(page, "Close")
    hand.press("Ann")
    rows = page.locator(".horde-enemies li")
    expect(rows.filter(has_text="Ogre 1")).to_contain_text("TOUGH")
    look(page, "horde-melee")
    ghoul = rows.filter(has_text="Ghoul").first
    before = [(row.get_attribute("aria-label"), row.bounding_box()) for row in rows.all()]
    hand.press("Out", ghoul)
    assert [(row.get_attribute("aria-label"), row.bounding_box()) for row in rows.all()] == before
    expect(ghoul.get_by_role("button", name="Out", exact=True)).to_be_disabled()
    press(page, "Hint")
    expect(page.locator(".horde-hint")).to_contain_text("Ann")
    look(page, "horde-hint")
    rows.filter(has_text="Ogre 1").locator(".horde-name").click()
    expect(page.locator(".horde-odds")).to_contain_text("Strikes Ogre 1 (Trench Club)")
    look(page, "horde-odds")
    press(page, "Close")
    hand.drag("Bea", (11, 30))
    expect(page.locator(".horde-assumed")).to_contain_text("Ann had ended its activation")
    look(page, "horde-assumed")
    hand.press("No, undo")
    assert hand.game["active"] == [0]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_ability_is_reported_and_each_sheet_fits_a_phone(open_page, api, group, look, language):
    prophet = {"unit": "War Prophet", "kit": ["Pistol", "Sword/Axe"]}
    group.begin(band={"name": "Pilgrims", "models": [prophet, {"unit": "Trench Pilgrim", "count": 2}]}).face(
        2, model="Ghoul 1", of=0
    )
    group.do("mark", model=0, blood=2)
    group.do("activate", model=0)
    hand = Hand(page := open_page("phone", f"horde/evening/{group.game['id']}", language), api)
    look(page, f"horde-acting-{language}")
    sheets = {
        "profile": ".horde-actor .horde-name",
        "chances": ".horde-enemies .horde-name",
        "pencil": ".horde-side footer .button >> nth=1",
        "evening": "header [aria-label=Menu]",
    }
    for name, opener in sheets.items():
        page.locator(opener).click()
        expect(page.locator("dialog[open]")).to_be_visible()
        if name == "chances":
            expect(page.locator(".horde-odds li").first).to_be_visible()
        look(page, f"horde-{name}-{language}")
        page.keyboard.press("Escape")
    page.locator(".horde-actor .button").first.click()
    healing = page.locator("dialog section").first
    healing.locator("select").select_option(index=0)
    look(page, f"horde-specials-{language}")
    healing.locator(".button").last.click()
    hand.then()
    assert hand.game["models"][0]["blood"] == 0  # a critical heals three


def test_the_row_of_a_guarded_enemy_names_its_bodyguard_who_takes_the_hit(open_page, api, group, look):
    ogre = {**SOLDIER, "name": "Ogre", "keywords": ["Bodyguard"], "armour": -3}
    group.begin(horde={**RIFLEMEN, "elites": [ogre]}, level="normal").face(0.5)
    group.do("stand", model="Ogre", to=(12.2, group["Ghoul 1"]["y"]))
    group.do("activate", model="Ann")
    hand = Hand(page := open_page("phone", f"horde/evening/{group.game['id']}"), api)
    expect(row := page.get_by_role("listitem", name="Ghoul 1")).to_contain_text("Ogre takes the hit")
    look(page, "horde-bodyguard")
    hand.press("+1 blood", row)
    assert [hand.game["models"][hand.number(name)]["blood"] for name in ("Ghoul 1", "Ogre")] == [0, 1]


def test_a_relic_is_taken_once_and_its_bearer_is_asked_at_the_entrance(open_page, api, group, look):
    group.begin().do("token", token=0)
    group.do("stand", model="Ann", to=(18.5, 20))
    group.do("activate", model="Ann")
    hand = Hand(page := open_page("phone", f"horde/evening/{group.game['id']}"), api)
    place = (take := hand.button("Takes a relic")).bounding_box()
    hand.press("Takes a relic")
    assert take.bounding_box() == place and take.is_disabled()
    hand.drag("Ann", (18.5, 35.5))
    expect(page.get_by_role("heading", name="Does Ann leave the table with its relic?")).to_be_visible()
    hand.press("It leaves")
    assert hand.game["forces"][1]["relics_out"] == 1


def test_a_bad_number_in_a_band_is_marked_and_loses_no_later_edit(open_page, api, look):
    page = open_page("phone", f"horde/band/{keep(api, 'band', BAND)}")
    page.get_by_text("Change its profile").click()
    page.get_by_label("Movement").fill("-4")
    page.get_by_label("What you call it").fill("Scout")
    expect(page.get_by_label("Movement")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".horde-saved")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("What you call it")).to_have_value("Scout")
    expect(page.get_by_label("Movement")).to_have_attribute("aria-invalid", "true")
    look(page, "horde-bad-number")
    page.get_by_label("Movement").fill("4,5")
    expect(page.locator("footer")).to_contain_text("4 models")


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
    expect(french.locator(".horde-order .horde-needs")).to_contain_text("4D6 (les deux pires)")
    look(page, "horde-own-dice")
    look(french, "horde-own-dice-fr")
    hand.tap("go", result=1)
    page.reload()
    expect(page.locator(".horde-pad")).to_contain_text("Injury roll against Ann")
    look(page, "horde-injury")
    hand.tap("go", result=2)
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
    hand.game = group.open(hand.game["id"]).do("mark", model="Bea", blood=1)  # on the other phone
    hand.press("Play on this map")
    page.errors[:] = [error for error in page.errors if "409" not in error]  # its first try is stale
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


def test_an_imported_band_gets_its_own_unit_and_a_fair_fight(empty_store, open_page, api, look, monkeypatch):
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
    with speaking_of(GAME, "fr"):
        result = search(monkeypatch, known, 0.86)  # test_fair.py has the route play real games
    job, proposals = {"id": "1", "done": True, "share": 1, "result": result, "error": None}, result["trials"]
    page.route("**/fair", lambda route: route.fulfill(json=job))
    with page.expect_request("**/fair") as asked:
        press(page, "Simuler")
    assert Wish(**asked.value.post_data_json).chance == 0.5
    expect(page.locator("dialog")).to_contain_text("de victoires sur")
    look(page, "horde-proposal-fr")
    with page.expect_response("**/choices"):
        press(page, "Jouer ainsi")
    chosen = api.get("/horde/library").json()["choices"]
    assert {**chosen, **chosen["house_rules"]}.items() >= {dial: proposals[0][dial] for dial in DIALS}.items()
    page.get_by_text("Règles maison").click()
    with page.expect_response("**/choices"):
        page.get_by_label("Tours").fill("5")
        page.keyboard.press("Enter")
    assert api.get("/horde/library").json()["choices"]["house_rules"]["turns"] == 5
    look(page, "horde-setup-fr")
