import ast
from pathlib import Path
from string import Formatter

from tests.chariot.positions import race, set_distance
from wargym.envs import chariot
from wargym.envs.chariot import narration
from wargym.envs.chariot.codes import Part, Phase, Refusal
from wargym.envs.chariot.referee import route
from wargym.envs.chariot.rules.builds import Upgrade
from wargym.envs.core.language import catalogue


def holes(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_a_route_is_announced_as_at_the_table():
    table = race((0, 0))
    set_distance(table, 12)
    announced = 'Red announces 3" straight, 45° right, 6" straight, 20° left, 3" straight'
    assert table.describe(route([(3, 45), (6, -20)])) == announced


def test_every_sentence_has_its_french_with_the_same_holes():
    french = catalogue("fr", chariot.__name__)
    sources = [
        Path(chariot.__file__).with_name(name).read_text("utf-8") for name in ("narration.py", "scene.py")
    ]
    constants = [
        node.value
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant)
    ]
    sentences = {text for text in constants if isinstance(text, str) and "{" in text}
    words = {code.text for codes in (Phase, Part, Refusal, Upgrade) for code in codes if code.text}
    assert {*sentences, *words, *narration.NAMES, *narration.PLACES} - set(french) == set()
    assert all(holes(english) == holes(text) for english, text in french.items())
