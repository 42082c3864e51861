"""Passe à Dix in the page: the fair eye, dropping under attack, and laying the table."""

import math

import pytest

from tests.passe_a_dix.positions import GARLAN, GUARD, KNIGHT, activate, give_go, hand_pebble, order, stage
from tests.web.solo.player import BOT, PERSON, Player, create
from tests.web.solo.screen import Screen
from wargym.envs.passe_a_dix.codes import Order as Kind
from wargym.web.history import Order
from wargym.web.solo.games import host_of
from wargym.web.solo.prompt import Touch, prompt

GAME = "passe-a-dix"


def ask(table, exact=False, **touch):
    host = host_of(GAME, exact=exact)
    return prompt(host, table, host.scene(table), Touch(**touch))


def with_a_bearer():
    table = stage({KNIGHT: (8, 6), GARLAN: (8, 17), GUARD: (15, 6)})
    hand_pebble(table, KNIGHT)
    return table


@pytest.mark.parametrize(("exact", "chance", "amount"), [(False, "57%", 0), (True, "100%", 10.5)])
def test_a_person_throws_by_eye_unless_practising(exact, chance, amount):
    table = with_a_bearer()
    activate(table, KNIGHT)
    (throw,) = ask(table, exact, actor=KNIGHT, piece=GARLAN).options
    assert (throw.order.by_eye, throw.order.amount) == (not exact, amount)
    assert throw.preview.odds[:2] == ["10″", f"{chance} to judge it right"]


@pytest.mark.parametrize("kind", [Kind.THROW, Kind.SHOOT, Kind.CHARGE])
@pytest.mark.parametrize("exact", [False, True])
def test_a_typed_measure_is_misjudged_too_unless_practising(kind, exact):
    typed = Order(kind=kind, actor=KNIGHT, target=GARLAN, amount=10.5)
    assert host_of(GAME, exact=exact).as_played(with_a_bearer(), typed).by_eye != exact


@pytest.mark.parametrize("typed", [0, 10.5])
def test_a_person_who_knows_the_distance_is_right_as_often_as_a_bot_and_sees_both_measures(typed):
    """A bot errs by 6% of 10.5″, and the base leaves half an inch either way."""
    table, throws = with_a_bearer(), 400
    activate(table, KNIGHT)
    sent = Order(kind=Kind.THROW, actor=KNIGHT, target=GARLAN, amount=typed)
    command = host_of(GAME).as_played(table, sent).command()
    told = [table.narrate(table.sample(0, seed).play(command)) for seed in range(throws)]
    assert all("the base lay between 10.0″ and 11.0″" in " ".join(lines) for lines in told)
    right = sum("is wrong" not in " ".join(lines) for lines in told) / throws
    assert right == pytest.approx(math.erf(0.5 / (0.06 * 10.5) / math.sqrt(2)), abs=0.075)  # 3 deviations
    assert ("aiming for 10.5″" in table.describe(command)) == bool(typed)


def test_the_movers_band_heads_the_panel():
    table = with_a_bearer()
    for seat, name in enumerate(("Avalon", "Triad")):
        give_go(table, seat)
        assert host_of(GAME).scene(table).panel[0].title.startswith(name)


def test_a_bearer_under_attack_is_asked_and_may_tap_where_to_drop():
    table = with_a_bearer()
    activate(table, GUARD)
    order(table, Kind.CHARGE, GUARD, KNIGHT)
    assert [option.label for option in ask(table).options] == ["Drop the pebble", "Keep the pebble"]
    assert [option.order.points for option in ask(table, path=[(8, 9)]).options] == [[(8, 9)]]
    assert host_of(GAME).topic(table) == "drop"


def test_standing_orders_set_up_and_deploy(api):
    seats = [BOT, {**PERSON, "standing": {"set-up": "bot", "deploy": "bot"}}]
    player = Player.of(api, GAME, seats=seats, settings={"map": "laid"}, house_rules={"choose_sides": True})
    assert player.view["scene"]["title"].startswith("Turn 1 of 6")


@pytest.mark.slow
def test_terrain_and_tokens_are_laid_by_touch(open_page, api, look):
    seats = [BOT, {**PERSON, "force": "avalon-alchemy"}]
    page = open_page("phone", f"solo/game/{create(api, GAME, seats=seats, settings={'map': 'laid'})}", "fr")
    screen = Screen(page)
    for question, options in [("Posez un décor", 4)] * 3 + [("Posez un pion de composants", 1)] * 3:
        assert page.locator(".solo-question h2").inner_text() == question
        spots = screen.survey()["spots"]
        assert screen.touch(spots[len(spots) // 2])["options"] == options
        look(page, f"solo-passe-lay-{options}")
        screen.press()
    assert "Déploy" in page.locator(".solo-question h2").inner_text()
