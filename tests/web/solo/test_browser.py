"""Each game, played to its end in Chromium by touching the board."""

import re
from collections import Counter
from math import dist

import pytest
from playwright.sync_api import expect

from tests.web.solo.player import BOT, GAMES, PERSON, STOCK_PERSON, Player, after_a_crash, create, prepare
from tests.web.solo.screen import Screen

SHORT = {
    "chariot": {"settings": {"length": "sprint"}, "seats": [{**PERSON, "force": "armoured"}, BOT, BOT]},
    "cqb": {
        "house_rules": {"turns": 2},
        "seats": [BOT, {**PERSON, "standing": {"blood": "bot", "blessings": "bot"}}],
    },
    "passe-a-dix": {"settings": {"turns": "2"}},
    "squad": {"seats": [BOT, {**PERSON, "standing": {"react": "bot", "step": "never", "regroup": "never"}}]},
    "pairing": {"settings": {"advantage": "2"}},
}
MIDDLE = {"cqb": (18, 18), "passe-a-dix": (12, 12), "squad": (18, 18)}
ENOUGH = {"move": 5, "attack": 3}  # after that many it declines, to keep the games short
IN_VIEW = """() => [...document.querySelectorAll(".solo-title, .solo-status .chip")].filter((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((element) => element.textContent).join(" ")"""


def decide(screen, game, done, look):
    """Make one decision, on the board if there is anything to touch. Returns what it did."""

    def commit(deed):
        if not done[deed]:
            look(screen.page, f"solo-{game}-{deed}")
        if deed == "attack" and (estimate := screen.page.locator(".solo-estimate input")).count():
            estimate.fill("4,5")
            with screen.page.expect_request("**/moves") as sent:
                screen.press()
            assert {"amount": 4.5, "by_eye": False}.items() <= sent.value.post_data_json["order"].items()
        else:
            screen.press()
        return deed

    seen = screen.survey()
    done["dice seen"] += seen["dice"]
    goes_on = not seen["declines"] or done["move"] < ENOUGH["move"]
    if game == "pairing":
        for point in seen["ready"][:2]:
            if screen.touch(point)["options"]:
                return commit("pick")
    elif game == "chariot" and seen["routes"]:
        screen.touch(*seen["routes"][0])
        return commit("move")
    elif seen["doors"] and not seen["held"]:
        screen.touch(seen["doors"][0])
        return commit("deploy")
    elif seen["targets"] and done["attack"] < ENOUGH["attack"] and screen.touch(seen["targets"][0])["aimed"]:
        return commit("attack")
    elif seen["spots"] and goes_on:
        start = [seen["held"]] if seen["held"] and done["move"] % 2 else []
        for spot in sorted(seen["spots"], key=lambda spot: dist(spot, MIDDLE[game])):
            if screen.touch(*start, spot)["aimed"]:  # one beside a piece means that piece
                return commit("move" if seen["held"] else "deploy")
            if seen["declines"]:
                break
    elif seen["ready"] and not seen["held"] and goes_on and screen.touch(seen["ready"][0])["options"] == 1:
        screen.tap_again(seen["ready"][0])
        return "pick"
    screen.press(".solo-option.pass >> nth=-1" if seen["declines"] else ".solo-option")
    return "button"


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_with_a_mouse(open_page, api, look, game):
    seats = SHORT[game].get("seats", [PERSON, BOT])
    seats = [
        seat | {"standing": {"deploy": "bot"}} if game in MIDDLE and seat != BOT else seat for seat in seats
    ]
    screen, done = (
        Screen(open_page("laptop", f"solo/game/{create(api, game, **SHORT[game] | {'seats': seats})}")),
        Counter(),
    )
    look(screen.page, f"solo-{game}-start")
    while done["pick" if game == "pairing" else "move"] < 2:
        assert screen.state != "over"
        done[decide(screen, game, done, look)] += 1


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_to_its_end_on_a_french_phone(open_page, api, look, game):
    page = open_page("phone", f"solo/game/{create(api, game, **SHORT[game])}", "fr")
    screen, done = Screen(page), Counter()
    look(page, f"solo-{game}-start")
    while screen.state != "over":
        if game in ("passe-a-dix", "squad"):
            in_view = page.evaluate(IN_VIEW)
            assert re.search(r"Tour \d|Déploiement|Mise en place", in_view) and re.search(
                r"[Vv]ous \d+, eux \d", in_view
            ), in_view
            assert re.search(r"pour gagner|pour un succès", in_view), in_view
        done[decide(screen, game, done, look)] += 1
    look(page, f"solo-{game}-over")
    expect(page.locator(".solo-verdict h2")).to_have_text(re.compile(r"\w"))
    assert done["pick" if game == "pairing" else "move"] >= (
        1 if game == "chariot" else 3
    )  # it may be wrecked
    assert done["dice seen"] or game == "pairing"


def test_late_news_of_an_older_revision_leaves_a_touch_alone(open_page, api):
    player, page, held = Player.of(api, "chariot", seats=[STOCK_PERSON]), open_page(), []
    player.choose("Steady")
    page.route("**/revision?*", lambda route: held.append(route))
    with page.expect_request("**/revision?*"):
        page.goto(f"/#/solo/game/{player.id}")
    screen = Screen(page)
    older = screen.revision + 1
    screen.press("button:has-text('Undo')")
    screen.press(".solo-option:has-text('Steady')")
    assert screen.touch(*screen.survey()["routes"][0])["aimed"]
    with page.expect_request("**/revision?*"):
        held[0].fulfill(json={"revision": older})
    assert screen.survey()["aimed"]


def test_one_tap_starts_a_game_whose_rules_are_in_the_page(page, api, look):
    prepare(api, "pairing")
    page.get_by_role("link", name="Play solo").click()
    expect(page.locator(".solo-card")).to_have_count(len(GAMES))
    look(page, "solo-games")
    page.get_by_role("article", name="Team pairing").get_by_role("button", name="Play").click()
    assert Screen(page).state == "asking"
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("secretly throws one army")
    look(page, "solo-rules")


def test_two_people_set_up_a_race_and_choose_in_secret_on_one_screen(page, api, look):
    prepare(api, "chariot")
    page.goto("/#/solo/new/chariot")
    page.get_by_label("Track").select_option(label="Oval")
    page.get_by_role("button", name="Remove a seat").click()
    page.get_by_role("group", name="Green").get_by_role("button", name="Person").click()
    page.get_by_role("group", name="Green").get_by_label("Forces").select_option(label="Cannon")
    page.get_by_role("button", name="Easy").click()
    expect(page.locator(".piece")).to_have_count(3)
    look(page, "solo-setup")
    with page.expect_request("**/solo/games") as sent:
        page.get_by_role("button", name="Start").click()
    plan = sent.value.post_data_json
    assert [seat["player"] for seat in plan["seats"]] == ["person", "easy", "person"]
    assert (plan["settings"]["track"], plan["seats"][2]["force"]) == ("oval", "cannon")

    screen = Screen(page)
    look(page, "solo-curtain")
    page.get_by_role("button", name="Only Red is looking").click()
    look(page, "solo-build")
    for choice in ("Buy nothing more", "Minus"):
        screen.press(f".solo-option:has-text('{choice}')")
        page.get_by_role("button", name=re.compile("Only .* is looking")).click()
    expect(page.locator(".solo-tag")).to_have_text("Green")
    expect(page.locator(".solo-log")).not_to_contain_text("minus")


def test_after_a_hint_a_route_is_tuned_driven_undone_and_replayed(open_page, api, look):
    player = Player.of(api, "chariot", seats=[STOCK_PERSON])
    player.choose("Steady")
    page = open_page("laptop", f"solo/game/{player.id}", reduced_motion="no-preference")
    screen, chariot = Screen(page), page.locator('.piece[data-actor="0"]')
    start = chariot.get_attribute("transform")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".solo-option.primary")).to_contain_text("gains")
    look(page, "solo-hint")
    x, y = player.spot_of(0)
    screen.touch((x + 5, y))  # a hint may have no pivot to tune
    with page.expect_request("**/touch") as turned:
        page.locator(".solo-tuner input").last.fill("-44")
    assert turned.value.post_data_json["order"]["points"][-1][1] == -44
    expect(page.locator("[aria-busy]")).to_have_count(0)
    chariot.evaluate("""piece => {
        window.poses = 0;
        new MutationObserver(() => window.poses++).observe(piece, { attributes: true });
    }""")
    screen.press(".solo-option.primary")
    assert page.evaluate("window.poses") > 0  # it was driven, and not only drawn again at the end
    assert chariot.get_attribute("transform") != start
    screen.press("button:has-text('Undo')")
    expect(chariot).to_have_attribute("transform", start)

    page.get_by_role("button", name="This game").click()
    page.get_by_role("dialog").get_by_role("button", name="Never").first.click()
    screen.settle()
    look(page, "solo-menu")
    assert player.look()["seats"][0]["standing"] == {"sweep": "never"}
    page.get_by_role("link", name="Replay").click()
    page.get_by_role("button", name="To the end").click()
    expect(page.locator(".solo-log")).to_contain_text('Red must cover 8"')
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".solo-log")).not_to_contain_text('Red must cover 8"')
    expect(page.get_by_role("heading", name="The costliest decisions")).to_be_visible()


def test_the_replay_leads_to_a_costly_decision(open_page, api, look):
    player, moment = after_a_crash(api)
    page = open_page("phone", f"solo/replay/{player.id}")
    page.locator(".solo-review .solo-option", has_text="45°").first.click()
    expect(page.get_by_role("slider")).to_have_value(str(moment))
    expect(page.locator(".over polygon").first).to_be_visible()
    look(page, "solo-replay")


def test_compiling_shows_its_progress(open_page, look):
    page = open_page("phone", "solo")
    job = {"id": "1", "done": False, "share": 0.4, "result": None, "error": None}
    page.route(re.compile("/api/(solo/rules|jobs)/"), lambda route: route.fulfill(json=job))
    page.get_by_role("button", name="Play").first.click()
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "40")
    look(page, "solo-compiling")
    page.goto("about:blank")


def test_two_phones_stay_in_step_and_a_doubled_tap_counts_once(open_page, api):
    player = Player.of(api, "chariot", seats=[STOCK_PERSON])
    first, second = (Screen(open_page("phone", f"solo/game/{player.id}")) for _ in range(2))
    first.page.locator(".solo-option").first.evaluate("button => { button.click(); button.click(); }")
    for screen in (first, second):
        screen.settle()
        expect(screen.page.locator(".solo-question h2")).to_contain_text("Drive 8″")
    second.press()
    first.settle()
    first.page.reload()
    expect(first.page.locator(".solo-title")).to_have_text("Turn 2 of 40")
    assert [line["text"] for line in player.look()["log"]].count("Red holds a steady pace") == 1
