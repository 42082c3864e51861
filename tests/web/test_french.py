"""No English is left on a French screen: each word there is one that some French translation uses."""

import re
from functools import cache
from itertools import chain

import pytest
from playwright.sync_api import expect
from pydantic_core import to_jsonable_python

from tests.web.hands import client
from tests.web.solo.player import GAMES, create, prepare
from tests.web.solo.screen import Screen
from tests.web.solo.test_every_game import telling_positions
from wargym.envs.core.config import shipped_names
from wargym.envs.core.language import catalogue, speaking
from wargym.envs.cqb.files.forces.catalogue import armoury, factions
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.files.forces.names import translated, translations
from wargym.web.history import play_step
from wargym.web.process import serving
from wargym.web.solo.games import host_of
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.speech import SPOKEN, package_of, speaking_of

pytestmark = pytest.mark.slow

MONTHS = "janv févr mars avr mai juin juil août sept oct nov déc"
NAMES = "wargym"
SHOWN = """() => [
    document.body.innerText,
    ...[...document.querySelectorAll("option, svg text")].map((element) => element.textContent),
    ...["aria-label", "title", "placeholder"].flatMap((name) =>
        [...document.querySelectorAll(`[${name}]`)].map((element) => element.getAttribute(name))),
].join(" ").replace("Switch to English", "")"""

TOO_SMALL = """() => [...document.querySelectorAll("button, .button, select, summary")]
    .filter((element) => element.checkVisibility())
    .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
    .map((element) => element.outerHTML.slice(0, 100))"""


def words(text):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{[^}]*\}|#[0-9a-f]{6,8}", " ", text).lower()))


@cache
def french():
    packages = (
        *SPOKEN,
        "wargym.envs.cqb.files.forces",
        *(package_of(host_of(game).game) for game in GAMES),
    )
    translations = [text for package in packages for text in catalogue("fr", package).values()]
    return words(" ".join([*translations, MONTHS, NAMES]))


def texts(data, key=""):
    """Every sentence in a reply, without the keywords that are not shown."""
    if isinstance(data, dict):
        return [text for key, value in data.items() for text in texts(value, key)]
    if isinstance(data, list):
        return [text for value in data for text in texts(value, key)]
    return [data] if isinstance(data, str) and key not in ("anchor", "en") else []


@pytest.mark.parametrize("game", GAMES)
def test_all_that_a_game_asks_and_tells_is_french(game):
    host, said = host_of(game), []
    for table in telling_positions(game):
        with speaking_of(host.game, "fr"):
            scene, commands = host.scene(table), {int(each.kind): each for each in table.offers().values()}
            steps = [play_step(table.copy(), command) for command in commands.values()]
            touches = [Touch(), *(Touch(order=host.adopt(step.order)) for step in steps)]
            said += [scene, host.status(table, int(table.to_move[0])), [step.lines for step in steps]]
            said += [prompt(host, table, scene, touch) for touch in touches]
            said += [host.card(table, piece.actor) for piece in scene.pieces if piece.actor >= 0]
    shown = texts(to_jsonable_python(said, fallback=lambda _: None, inf_nan_mode="null"))
    assert " ".join(sorted(words(" ".join(shown)) - french())) == ""
    assert [
        text for text in shown if re.search(r"\(\d+[.,]?\d*[,;] \d+[.,]?\d*\)", text)
    ] == []  # no coordinates


def test_every_name_that_cqb_ships_has_its_french():
    names = {*armoury(), *(name for faction in factions() for name in (faction.name, *faction.units))}
    for kind in ("band", "horde"):
        for force in (read_force(name, kind) for name in shipped_names(f"cqb/{kind}s")):
            names |= {name.rstrip(" 123456789") for name in chain(force.names, *force.weapon_names)}
    with speaking("fr"):
        assert sorted(names - translations().keys()) == []
        assert [translated(name) for name in ("Thrall 12", "Odo 2")] == ["Serf 12", "Odo 2"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\0\1\2 and more than eight bytes", "ce n’est pas un fichier texte ; enregistrez-le en UTF-8"),
        (b'name = "A"\nwidth = =', "ce n’est pas du TOML valide, à la ligne 2"),
        (b"widht = 6", "nom inconnu : « widht » ; vouliez-vous dire « width » ?"),
        (b"width = 6", "il manque « corners »"),
        (b'width = "wide"', "il faut un nombre, et non 'wide'"),
    ],
)
def test_a_bad_file_is_refused_in_french(api, data, cause):
    response = api.post("/library/shelves/track", content=data, headers={"Accept-Language": "fr"})
    assert cause in response.json()["error"]


def test_every_screen_is_french_and_its_buttons_fit_a_finger(open_page, tmp_path, look):
    english = {}

    def read(name, selector):
        expect(page.locator(selector).first).to_be_visible()
        look(page, f"fr-{name.replace('/', '-')}")
        assert page.evaluate(TOO_SMALL) == [], name
        if strange := words(page.evaluate(SHOWN)) - french():
            english[name] = sorted(strange)

    def visit(path, selector):
        page.goto("about:blank")
        page.goto(f"/#/{path}")
        read(re.sub("[0-9a-f]{16}", "", path), selector)

    with serving(tmp_path) as served, client(served) as api:
        page = open_page("phone", language="fr", base_url=served.url)
        for game in GAMES:
            prepare(api, game)
            visit(f"solo/new/{game}", ".piece, .ground > *")
            page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
            page.get_by_role("button", name="Règles", exact=True).click()
            read(f"rules-{game}", "dialog")
            page.goto(f"/#/solo/game/{(id := create(api, game))}")
            Screen(page)
            read(f"game-{game}", ".solo-question")
            page.get_by_role("button", name="Cette partie").click()
            read(f"menu-{game}", "dialog:has-text('contre Normal ·')")
        visit(f"solo/replay/{id}", ".solo-review h3")
        for path, selector in (
            ("", ".list"),
            ("solo", ".solo-card"),
            ("library/track", ".side h2"),
            ("horde", ".page .card"),
            ("captain", ".page"),
        ):
            visit(path, selector)
        visit("library", ".library-shelf")
        page.get_by_role("region", name="CQB").get_by_role("button", name="Dessiner").click()
        read("map-editor", ".board")
        page.goto("about:blank")
    assert not english, "\n".join(f"{name}: {found}" for name, found in english.items())
