from string import Formatter

import pytest

from tests.passe_a_dix.positions import GARLAN, KNIGHT, activate, hand_pebble, order, stage
from wargym.envs import passe_a_dix
from wargym.envs.core.language import catalogue, speaking
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix import narration, scene
from wargym.envs.passe_a_dix.codes import Ending, EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.config import SHIPPED_LISTS
from wargym.envs.passe_a_dix.files.lists import load_list
from wargym.envs.passe_a_dix.rules.field import KINDS, LAID_KINDS
from wargym.envs.passe_a_dix.rules.profile import Card, Formula, Skill


def fields(sentence):
    return {field[1:3] for field in Formatter().parse(sentence) if field[1]}


def test_every_sentence_and_shipped_name_has_its_french_with_the_same_holes():
    french, bands = catalogue("fr", passe_a_dix.__name__), [load_list(name) for name in SHIPPED_LISTS]
    english = {
        code.text for codes in (Phase, Refusal, EventKind, Ending, Card, Formula, Skill) for code in codes
    }
    english |= {*narration.PASSES.values(), *narration.ORDERS.values(), *scene.VERDICTS, *KINDS}
    english -= {lay := narration.ORDERS[Order.LAY_TERRAIN]}
    english |= {lay.replace("{terrain}", kind.name) for kind in LAID_KINDS}
    english |= {*narration.HALVES, *(f"by the {name}" for name in KINDS)}
    english |= {named.name for band in bands for named in (band, *band.faction.profiles)}
    assert english - set(french) == {""}
    assert [text for text in french if fields(text) != fields(french[text])] == []


def test_a_throw_is_told_in_both_languages():
    table = stage({KNIGHT: (8, 6), GARLAN: (8, 17)})
    hand_pebble(table, KNIGHT)
    activate(table, KNIGHT)
    events = order(table, Order.THROW, KNIGHT, GARLAN, amount=10.5)
    assert table.narrate(events) == [
        "Knight Errant (red 2) throws to Garlan de Brall (red 1), estimating 10.5″",
        "Garlan de Brall (red 1) catches the pebble",
        "The throw is worth 10, which adds 10 to the score",
    ]
    with speaking("fr", passe_a_dix.__name__):
        assert (
            table.narrate(events)[0]
            == "Chevalier errant (rouge 2) lance à Garlan de Brall (rouge 1) en estimant 10,5″"
        )
        walk = make_command(Order.WALK, KNIGHT, points=[(8, 7.5)])
        place = "à 4,5″ dans la moitié rouge, à 8″ de la gauche"
        assert table.describe(walk) == f"Chevalier errant (rouge 2) : marcher de 1,5″, pour finir {place}"
        assert table.scene().title == "Tour 1 sur 6 : 10–0"


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ((12, 11), "5″, to end by a pebble"),
        ((18, 7), "2.2″, to end by the house"),
        ((16, 14), "6″, to end by Garlan de Brall (red 1)"),
        ((16, 4), "4″, to end 8″ into red's half, 16″ from the left"),
    ],
)
def test_a_move_is_told_in_inches_and_landmarks(point, words):
    table = stage({KNIGHT: (16, 8), GARLAN: (16, 16)})
    assert (
        table.describe(make_command(Order.RUN, KNIGHT, points=[point]))
        == f"Knight Errant (red 2): run {words}"
    )
