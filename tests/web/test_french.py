"""No English is left on a French screen: each word there is one that some French translation uses."""

import json
import re
from contextlib import closing
from itertools import chain

import numpy as np
import pytest
from playwright.sync_api import expect
from pydantic_core import to_jsonable_python

from tests.cqb.forces.files import ability, fighter, roster, stats, weapon
from tests.pairing.sheets.saving import as_xlsx
from tests.web.captain.desk import LEAGUE, US, Desk, as_file, rows_of, scores, send, text_of
from tests.web.french import english_in, english_on, french, words
from tests.web.hands import finish
from tests.web.solo.player import GAMES, create
from tests.web.solo.screen import Screen
from tests.web.solo.test_every_game import telling_positions
from tests.web.test_library import RACER, STORED
from wargym.envs.core.config import shipped_names
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_bytes, write_atomically
from wargym.envs.core.language import speaking
from wargym.envs.cqb.files.forces.catalogue import armoury, factions
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.files.forces.names import translated, translations
from wargym.web.history import play_step
from wargym.web.solo.games import host_of
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.speech import SPOKEN, speaking_of
from wargym.web.store import Store

pytestmark = pytest.mark.slow

FOUR = scores(4)
# The cells of a heat map are let off, since ten of them must fit a phone.
TOO_SMALL = """() => [...document.querySelectorAll("button, .button, select, summary")]
    .filter((element) => element.checkVisibility() && !element.closest(".captain-map"))
    .filter((element) => Math.min(element.offsetWidth, element.offsetHeight) < 44)
    .map((element) => element.outerHTML.slice(0, 100))"""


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


def test_the_check_finds_the_english_of_a_screen(open_page):
    page = open_page("phone", "captain")
    expect(page.locator("textarea")).to_be_visible()
    assert {"paste", "sheet"} < set(english_on(page))


def test_a_disks_error_is_told_in_french(tmp_path):
    (file := tmp_path / "a").touch()
    with closing(Store(tmp_path)) as store, speaking("fr", *SPOKEN):
        store.path = tmp_path
        for attempt, cause in (
            (lambda: read_bytes(tmp_path), "lecture impossible : c’est un dossier"),
            (lambda: write_atomically(file / "b" / "c", ""), "écriture impossible : ce n’est pas un dossier"),
            (lambda: store.all("solo"), "il est introuvable, ou son accès est refusé"),
        ):
            with pytest.raises(InputError, match=cause) as told:
                attempt()
            assert english_in(str(told.value).replace(str(tmp_path), "")) == []


def with_cell(text, row=1, column=1, cells=FOUR):
    rows = rows_of(cells)
    rows[row][column] = text
    return "".join("\t".join(row) + "\n" for row in rows)


QUESTIONS = [
    ("no-grid", "Bonjour"),
    ("blank-cell", with_cell("")),
    *(("bad-cell", with_cell(text)) for text in ("?x?", "31", "2024-09-11", "#REF!", "10±90")),
    ("ambiguous-scale", text_of(FOUR % 5 + 1)),
    ("ambiguous-scale", text_of([["-"] * 3] * 3)),
    ("ambiguous-pairs", with_cell("13-2")),
    ("missing-name", with_cell("", 2, 0)),
    ("repeated-name", with_cell(US[0], 2, 0)),
    ("unequal-teams", text_of(scores(5)[:4])),
    ("team-size", text_of(scores(2))),
    ("several-scenarios", "\n".join(text_of(scores(4, at), corner=f"Mission {at}") for at in (1, 2))),
]


@pytest.mark.parametrize(("problem", "sheet"), QUESTIONS, ids=[problem for problem, _ in QUESTIONS])
def test_the_sheet_reader_asks_in_french(api, problem, sheet):
    api.headers["Accept-Language"] = "fr"
    question = send(api, sheet)["question"]
    assert question["problem"] == problem
    assert english_in(question["message"].removeprefix("sheet").replace("#REF!", "")) == []


def test_every_screen_is_french_and_its_buttons_fit_a_finger(open_page, api, empty_store, look):
    """All is made in English first. The tests that play a game or an evening see its later screens."""

    def read(name, selector):
        expect(page.locator(selector).first).to_be_visible()
        look(page, f"fr-{name.replace('/', '-')}")
        small.extend(page.evaluate(TOO_SMALL))

    def visit(path, selector):
        page.evaluate(
            "path => { document.querySelector('.screen')?.remove(); location.hash = path; }", f"/{path}"
        )
        read(re.sub("[0-9a-f]{16}", "", path), selector)

    def press(name, selector="dialog"):
        page.get_by_role("button", name=name).first.click()
        read(name, selector)

    page, small = open_page("phone", language="fr"), []
    read("home-empty", ".hero")
    for game in GAMES:
        id = create(api, game)
        visit(f"solo/new/{game}", ".piece, .ground > *")
        page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
        page.get_by_role("button", name="Règles", exact=True).click()
        read(f"rules-{game}", "dialog")
        visit(f"solo/game/{id}", ".solo-question")
        Screen(page)
        page.get_by_role("button", name="Cette partie").click()
        read(f"menu-{game}", "dialog:has-text('contre Normal ·')")
    visit(f"solo/replay/{id}", ".solo-review h3")

    finish(api, api.post("/horde/ready"))
    visit(
        f"horde/evening/{api.post('/horde/evenings', json={'choices': {}}).json()['id']}",
        ".horde-side footer",
    )
    for sort, shipped in (("band", "antioch"), ("horde", "grail")):
        own = api.post(f"/horde/library/{sort}", json={"copy_of": shipped, "name": "Patrol"}).json()["id"]
        visit(f"horde/{sort}/{own}", "footer:has-text('ducats')")
    desk = Desk(api, with_cell("", cells=np.where(FOUR > 9, "++", "--")), {"options": {"blank": "9"}})
    for tab, selector in (("sheet", ".notice"), ("practice", ".captain-chip"), ("draft", ".captain-option")):
        visit(f"captain/{desk.id}/0/{tab}", selector)
    visit(f"captain/{desk.id}/0/crib", ".captain-crib")
    event = send(api, as_xlsx({name: rows_of(FOUR) for name in US[:2]}).data, event=True)["id"]
    visit(f"captain/{event}", ".captain-team output")
    visit("captain", "textarea")
    page.locator("textarea").fill(with_cell("31"))
    press("Lire")
    page.locator("dialog summary").click()
    read("question", "dialog details small")
    for path, selector in (
        ("", ".list"),
        ("solo", ".solo-card"),
        ("library/track", ".side h2"),
        ("horde", ".page .card"),
        ("library", ".library-shelf"),
    ):
        visit(path, selector)
    page.get_by_role("region", name="CQB").get_by_role("button", name="Dessiner").click()
    read("map-editor", ".board")
    assert not small, "\n".join(small)
