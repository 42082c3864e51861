"""The offline file, opened from disk with no network, gives the server's answers on any line of play."""

import random
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.captain.desk import LEAGUE, US, Desk, as_file, press, scores, text_of
from wargym.envs.pairing.codes import SCENARIOS

FOLLOW = """async (steps) => {
    const { openBook } = await import("wargym/captain/book.js");
    let place = (window.start ??= openBook(JSON.parse(document.getElementById("draft").textContent)));
    const seen = () => ({ position: place.position(), advice: place.advice() });
    return [seen(), ...steps.map((step) => ((place = place.after(step)), seen()))];
}"""
CLOSE = {"abs": 2e-6}

TABLES = [[f"{score + 1.5}/{score - 2}±{2 + score % 4}" for score in line] for line in scores(6)]
BY_SCENARIO = "\n".join(text_of(scores(6, seed), corner=name) for seed, name in enumerate(SCENARIOS))
BY_MAP = "\n".join(text_of(scores(6, seed), corner=f"Map {seed + 1}") for seed in range(3))
OPEN = 'players = 4\nrounds = "open"\nscenarios = "in-order"\nmaps = [1, 2, 2, 1]\ntables.rounds = "team-a"'
STAY_OUT = 'players = 5\nrefused = "stay-out"'


def with_tables(players, maps=1):
    return "\n".join(
        text_of(
            [[f"{s + 3}/{s - s % 4}" for s in line] for line in scores(players, at)], corner=f"Map {at + 1}"
        )
        for at in range(maps)
    )


DRAFTS = {
    "three": (text_of(scores(3)), {}),
    "eight": (text_of(scores(8)), {}),
    "ties": (text_of(10 + 4 * (scores(7) % 3 - 1)), {"objective": "points"}),
    "tables": (text_of(TABLES), {"procedure": "crossed", "objective": "standing"}),
    "warmachine": (with_tables(5), {"procedure": "warmachine", "team_b": "them"}),
    "three-battles": (with_tables(3), {"procedure": "warmachine", "objective": "majority"}),
    "maps": (BY_MAP, {"objective": "majority"}, "maps"),
    "league": (with_tables(4, 2), {}, as_file(LEAGUE)),
    "open": (with_tables(4, 2), {}, as_file(OPEN)),
    "stay-out": (with_tables(5), {}, as_file(STAY_OUT)),
    "our-bans": (BY_SCENARIO, {"objective": "points", "advantage": 3}),
    "their-bans": (BY_SCENARIO, {"objective": "points", "advantage": -2}),
}


def any_step(desk, position, luck):
    if position["step"] == "draw":
        cards = luck.sample(position["deck"], position["places"])
        return {"us": cards[::2], "them": cards[1::2]}
    moves = {side: luck.choice(position["moves"][side]) for side in position["movers"]}
    if position["step"] == "blacklist" and position["battles"]:
        (side,) = moves
        desk.change("live/pick", moves=moves)
        moves[side] = sorted(moves[side] + luck.choice(desk.view()["position"]["moves"][side] or [[]]))
    return moves


@pytest.mark.parametrize("name", DRAFTS)
def test_the_file_agrees_with_the_solver_and_prints_on_one_page(api, open_page, look, tmp_path, name):
    text, rules, procedure = (*DRAFTS[name], None)[:3]
    desk, luck = Desk(api, text, {"procedure": procedure}, **rules), random.Random(name)
    page = open_page("laptop", desk.save_offline(tmp_path / "draft.html"), offline=True)
    for _ in range(2):
        desk.change("live/undo", keep=0)
        steps, views = [], [desk.view()]
        while views[-1]["position"]["step"] != "over":
            steps.append(any_step(desk, views[-1]["position"], luck))
            views.append(desk.play(**steps[-1]))
        for offline, served in zip(page.evaluate(FOLLOW, steps), views, strict=True):
            check_alike(offline, served)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    page.emulate_media(media="print")
    expect(page.locator(".captain-crib .plan").last).to_contain_text(re.compile("|".join(US)))
    page.set_viewport_size({"width": 740, "height": 1000})
    look(page, f"captain-crib-{name}")


def check_alike(offline, served):
    position, advice = served["position"], served["advice"]
    for key in ("step", "movers", "drawn", "thrown", "battles", "advantage"):
        assert offline["position"][key] == position[key]
    for key in ("value", "chance"):
        assert offline["advice"][key] == pytest.approx(advice[key], **CLOSE)
    for side, sign in (("us", 1), ("them", -1)):
        assert sorted(offline["position"]["moves"][side]) == sorted(position["moves"][side])
        options = offline["advice"]["options"][side]
        if position["step"] != "blacklist":
            worst = [option["worst"] for option in advice["options"][side]]
            assert [option["worst"] for option in options] == pytest.approx(worst, **CLOSE)
        if options:  # mixes are not unique, but each must hold all of the enemy's options to the value
            assert sum(option["probability"] for option in options) == pytest.approx(1)
            assert np.max([sign * option["value"] for option in options]) == pytest.approx(
                sign * advice["value"], **CLOSE
            )


def test_a_downloaded_file_keeps_names_as_text_and_its_draft_through_a_reload(api, open_page, look, tmp_path):
    name = "</script><b>Zoé"
    desk = Desk(api, text_of(scores(4), us=[name, *US]))
    page = open_page("phone", f"captain/{desk.id}/0/sheet", "fr")
    press(page, page.get_by_role("button", name="Emporter au tournoi"))
    look(page, "captain-venue")
    with page.expect_download() as download:
        press(page, page.get_by_role("button", name="Télécharger le fichier hors ligne"))
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    page = open_page("phone", path.as_uri(), offline=True)
    press(page, page.locator(".captain-option", has_text=name))
    press(page, page.locator(".them .captain-chip", has_text="Tau"))
    press(page, page.get_by_role("button", name="Valider"))
    page.reload()
    expect(page.get_by_role("heading", name=f"Qui ont-ils cliqué contre {name}")).to_be_visible()
    look(page, "captain-offline")
    press(page, page.get_by_role("button", name="Annuler"))
    expect(page.get_by_role("heading", name="Jetez une armée")).to_be_visible()
