"""Every sentence that the app says has its French, with the same holes."""

import ast
import errno
import json
import re
import sqlite3
from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import get_args

import pytest
from pydantic_core.core_schema import ErrorType

import wargym.web
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.files import read_toml
from wargym.envs.core.language import catalogue, plural, say, speaking
from wargym.web.solo.games import MODULES, host_of
from wargym.web.speech import PACKAGES, SECTIONS, SPOKEN, package_of

WEB = Path(wargym.web.__file__).parent
ENGINES = [f"wargym.envs.{name}" for name in ("core", "chariot", "cqb", "pairing", "passe_a_dix", "squad")]
FORCES = "wargym.envs.cqb.files.forces"
# These speak to a terminal or a program, or hold patterns for a user's file.
NOT_FOR_A_PAGE = (
    r"web/(bench|process|server)|files/(writing|sheet|vocabulary|championship)"
    r"|maps/picture|forces/(report|parts)|exports/roster"
)
NEVER_SHOWN_IN_FRENCH = {
    *(
        "a job failed",
        "wargym train ended with ",
        ": cannot be used to keep games",
        ": written by a newer wargym (format ",
    ),  # for the terminal
    *(
        "to give them, ",
        "fill in each table that has `stand_in = true` and delete that line",
    ),  # the page has a form
    *("it is damaged", "kind of terrain"),  # for a hole that the French leaves out
    *("# In the grid: ", "a renseigner", "Needs a Bayonet Lug"),  # in files
    *("Switch to English", "one that is not listed"),
}
ALSO_SAID_BY = {
    "wargym.envs.core": ["wargym.agents", "wargym.envs.ground"],
    "wargym.envs.pairing": ["wargym.agents"],
    FORCES: ["wargym.envs.cqb"],
}
STEMS = {
    "by the ": "by the ",
    "Map ": "Map ",
    "Lay a {terrain} {place}": "Lay a ",
    " (best two)": "{least}+ on {n}D6 (",
}
STRING = r'"(?:[^"\\\n]|\\.)*"'


@cache
def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_text("utf-8"))))


def said_in(path):
    text = path.read_text("utf-8")
    if path.suffix == ".js":
        found = re.findall(rf"\bt\(\s*({STRING})|\bplural\([^\"]*({STRING}),\s*({STRING})", text)
        return {json.loads(string) for strings in found for string in strings if string}
    calls = (node for node in nodes_of(path) if isinstance(node, ast.Call))
    arguments = (
        arg
        for call in calls
        if getattr(call.func, "id", "") in ("say", "plural", "fault")
        for arg in call.args
    )
    return {arg.value for arg in arguments if isinstance(arg, ast.Constant) and isinstance(arg.value, str)}


def holes(text):
    return set(re.findall(r"\{(\w+)", text))


@pytest.mark.parametrize("section", ["", *SECTIONS])
def test_every_sentence_has_its_french(section):
    paths = (WEB / section).rglob("*") if section else [*WEB.glob("*"), *(WEB / "static").glob("*")]
    said = {text for path in paths if path.suffix in (".py", ".js") for text in said_in(path)}
    games = [package_of(host_of(game).game) for game in MODULES] if section == "solo" else []
    assert sorted(said - set(catalogue("fr", *PACKAGES, *games))) == []


@pytest.mark.parametrize("package", ENGINES)
def test_all_that_a_reader_of_files_says_has_its_french(package):
    folder = Path(str(files(package)))
    readers = [*folder.glob("config.py"), *folder.glob("files.py"), *folder.glob("files/**/*.py")]
    said = {text for path in readers for text in said_in(path)}
    assert said
    assert sorted(said - set(catalogue("fr", *SPOKEN, package))) == []


def literals_in(path):
    """The strings of a source file, but for those that only document it."""
    if path.suffix == ".js":
        code = re.sub(r"(?m)^\s*(//|/\*|\*).*$| // .*$", "", path.read_text("utf-8"))
        return {text[1:-1] for text in re.findall(STRING, code) if "\\" not in text} | said_in(path)
    notes = [
        node.value
        for node in nodes_of(path)
        if (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.keyword) and node.arg == "description")
    ]
    skipped = {node for note in notes for node in ast.walk(note)}
    constants = (node for node in nodes_of(path) if isinstance(node, ast.Constant) and node not in skipped)
    return {node.value for node in constants if isinstance(node.value, str)}


def sources_of(*packages):
    paths = (path for package in packages for path in Path(str(files(package))).rglob("*"))
    return [path for path in paths if path.suffix in (".py", ".js")]


@pytest.mark.slow
def test_no_english_goes_round_the_catalogues():
    """A string with one of the commonest words is translated, or is listed as one that no page shows."""
    readers = [f"{package}.files" for package in ENGINES[1:]]
    known = catalogue("fr", *ENGINES, *PACKAGES, FORCES).keys() | NEVER_SHOWN_IN_FRENCH
    common = re.compile(r"(^|\s)(the|is|a|an|of|and|or|has|not|to|in|with|are|for)\s")
    found = {
        text
        for path in sources_of("wargym.web", *readers)
        if not re.search(NOT_FOR_A_PAGE, path.as_posix())
        for text in literals_in(path)
    }
    assert sorted(text for text in found - known if common.search(text)) == []


@pytest.mark.slow
@pytest.mark.parametrize("package", [*PACKAGES, *ENGINES, FORCES])
def test_no_french_is_left_that_nothing_says(package):
    """Its English stands in the code or in a shipped file, or is put together from a stem in the code."""
    users = ["wargym.web", *([] if package in PACKAGES else [package, *ALSO_SAID_BY.get(package, [])])]
    written = {text for path in sources_of(*users) for text in literals_in(path)} | shipped_strings()
    written = {
        text.lower() for text in (*written, *get_args(ErrorType), *errno.errorcode.values(), *dir(sqlite3))
    }
    stems = tuple(stem for start, stem in STEMS.items() if start.lower() in written)
    unused = (english for english in catalogue("fr", package) if english.lower() not in written)
    assert [english for english in unused if not english.startswith(stems)] == []


@cache
def shipped_strings():
    def strings(data):
        if isinstance(data, dict | list):
            return {
                text
                for item in (chain(*data.items()) if isinstance(data, dict) else data)
                for text in strings(item)
            }
        return {data} if isinstance(data, str) else set()

    return strings([read_toml(path) for path in SHIPPED.rglob("*.toml")])


@pytest.mark.parametrize("package", [*PACKAGES, *ENGINES[1:]])  # core has pydantic's errors by type
def test_a_translation_has_the_holes_of_its_english(package):
    assert [
        english for english, french in catalogue("fr", package).items() if holes(french) - holes(english)
    ] == []


def test_no_sentence_is_translated_twice():
    counts = Counter(english for package in PACKAGES for english in catalogue("fr", package))
    assert [english for english, count in counts.items() if count > 1] == []


def test_french_is_spoken_only_when_asked_for():
    with speaking("fr", "wargym.web"):
        assert say("Back") == "Retour"
        assert say("no such {thing}", thing="{text}") == "no such {text}"
        assert plural(0, "{n} die", "{n} dice") == "0 die"
    assert say("Back") == "Back"
    assert plural(0, "{n} die", "{n} dice") == "0 dice"
