"""No English is left on a French screen: each word there is one that some French translation uses."""

import json
import re
from functools import cache
from itertools import chain

import pytest
from playwright.sync_api import expect
from pydantic_core import to_jsonable_python

from tests.cqb.forces.files import ability, fighter, roster, stats, weapon
from tests.web.captain.desk import LEAGUE, as_file, scores, send, text_of
from tests.web.hands import client
from tests.web.solo.player import GAMES, create, prepare
from tests.web.solo.screen import Screen
from tests.web.solo.test_every_game import telling_positions
from tests.web.test_library import RACER, STORED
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


def edited(file, old, new):
    return (STORED / f"{file}.toml").read_text("utf-8").replace(old, new).encode()


BAND, MAP, SHELF = "horde/library/band/import", "horde/library/map/import", "library/shelves"
BAD_UPLOADS = {
    "la liste coûte": (f"{SHELF}/passe-list", edited("list", '" = 3', '" = 9')),
    "un héros, et celle-ci en a 0": (f"{SHELF}/passe-list", edited("list", '"Captain Lee Ping" = 1, ', "")),
    "terrain[1] dépasse de la table": (
        f"{SHELF}/passe-map",
        edited("field", "x = 8.0, y = 7", "x = 0.5, y = 7"),
    ),
    "il faut un commandant": (f"{SHELF}/squad-army", edited("army", "Chef = 1, ", "")),
    "un succès partiel": (f"{SHELF}/squad-mission", edited("mission", "partial = 2", "partial = 4")),
    "' ou '": (f"{SHELF}/squad-mission", edited("mission", '"hold"', '"tenir"')),
    "le format 2 est trop récent": (f"{SHELF}/track", edited("track", "version = 1", "version = 2")),
    "ligne 1, colonne 2 : caractère inconnu": (MAP, b'grid = ".?."'),
    "décrit une Horde, et non une bande": (BAND, (STORED / "horde.toml").read_bytes()),
    "donnez à la figurine ses caractéristiques": (BAND, b'[[models]]\nunit = "Zzz"'),
    "faite pour « Bateaux »": (BAND, json.dumps(roster(gameSystemName="Bateaux")).encode()),
    "l’archive est abîmée": (BAND, b"PK\3\4 and no more"),
    "chaque rival a sa bande": ("library/house-rules/cqb", b'mode = "opposed"\ndraw.band_counts = [1, 2]'),
    "au format « wargym zzz »": ("library/bots", RACER.read_bytes().replace(b"wargym bot", b"wargym zzz")),
}


@pytest.mark.parametrize("cause", BAD_UPLOADS)
def test_each_kind_of_upload_is_refused_in_french(api, cause):
    route, data = BAD_UPLOADS[cause]
    assert cause in api.post(f"/{route}", content=data, headers={"Accept-Language": "fr"}).json()["error"]


def test_a_rosters_warnings_are_french(api):
    profiles = stats("Sanglier", base="30x60mm"), ability("Grogne", "It grunts.")
    data = json.dumps(roster(fighter("Sanglier", 40, *profiles, kit=[weapon("Groin", 5, "", "")])))
    api.headers["Accept-Language"] = "fr"
    told = "\n".join(api.post(f"/{BAND}", content=data).json()["warnings"])
    assert "on suppose que Groin est une arme de mêlée" in told
    assert "Grogne, son socle ovale" in told


def test_a_bad_sheet_or_procedure_is_refused_in_french(api):
    api.headers["Accept-Language"] = "fr"
    assert "ce classeur est illisible" in send(api, b"PK\3\4 and no more")["refusal"]
    assert "équipes de 4, et non de 5" in send(api, text_of(scores(5)), procedure=as_file(LEAGUE))["refusal"]
    change = {"revision": 1, "procedure_file": as_file(LEAGUE.replace("[2, 1]", "[2, 1, 3]"))}
    refusal = api.post(f"/captain/events/{send(api, text_of(scores(4)))['id']}/0/rules", json=change).json()
    assert "4 joueurs s’apparient en 1 phase ; il faut donc 2 cartes" in refusal["error"]


def test_a_value_past_a_forms_limit_is_refused_in_french(api):
    rules = {"game": "cqb", "name": "a" * 999, "file": {}}
    response = api.post("/library/house-rules", json=rules, headers={"Accept-Language": "fr"})
    assert "name: il faut au plus" in response.json()["error"]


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
