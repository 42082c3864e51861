"""Every sentence that the app says has its French, with the same holes."""

import ast
import json
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

import wargym.web
from wargym.envs.core.language import catalogue, plural, say, speaking
from wargym.web.solo.games import MODULES, host_of
from wargym.web.speech import PACKAGES, SECTIONS, SPOKEN, package_of

WEB = Path(wargym.web.__file__).parent
ENGINES = [f"wargym.envs.{name}" for name in ("core", "chariot", "cqb", "pairing", "passe_a_dix", "squad")]
STRING = r'"(?:[^"\\\n]|\\.)*"'


def said_in(path):
    text = path.read_text("utf-8")
    if path.suffix == ".js":
        found = re.findall(rf"\bt\(\s*({STRING})|\bplural\([^\"]*({STRING}),\s*({STRING})", text)
        return {json.loads(string) for strings in found for string in strings if string}
    calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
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
