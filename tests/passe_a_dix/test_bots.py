"""`scripted` plays the scenario, and the menu tells it the truth."""

import pytest

import wargym
from tests.passe_a_dix.positions import (
    ARCHER,
    GARLAN,
    GUARD,
    GUARD_2,
    KNIGHT,
    LEE,
    PRIEST,
    RECRUIT,
    RECRUIT_2,
    activate,
    exchange,
    hand_pebble,
    melee,
    model,
    order,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import Order
from wargym.envs.passe_a_dix.game import GAME
from wargym.envs.passe_a_dix.rules.profile import Card


def choice(table, bot="scripted"):
    return table.offers()[int(wargym.load_agent(GAME, bot).act(table)[0])]


def features_of(table, kind, target):
    offers = table.offers().items()
    return table.menu[0].features[
        next(slot for slot, offer in offers if (offer.kind, offer.target) == (kind, target))
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("against", "share"), [("random", 0.9), ("greedy", 0.6)])
def test_scripted_beats_the_baselines_and_scores_by_throwing(against, share):
    match = wargym.evaluate(GAME, "scripted", against, games=200)
    assert match.interval[0] > share
    assert match.statistics["goal_average"].mean() > 12


@pytest.mark.slow
def test_a_decisive_mirror_match_is_even_and_seldom_drawn():
    match = wargym.evaluate(GAME, "scripted", "scripted", games=600, config="decisive")
    reds_share = (match.scores * (match.seats == 0) + (1 - match.scores) * (match.seats == 1)).mean()
    assert 0.4 < reds_share < 0.6
    assert match.statistics["drawn"].mean() < 0.1


def test_it_throws_to_the_friend_that_should_score_most():
    table = stage({KNIGHT: (8, 6), GARLAN: (8, 14), RECRUIT: (8, 21.5), PRIEST: (16, 6)})
    hand_pebble(table, KNIGHT)
    activate(table, KNIGHT)
    assert (choice(table).kind, choice(table).target) == (Order.THROW, RECRUIT)


def test_it_charges_the_bearer_of_two_like_enemies():
    table = stage({KNIGHT: (8, 6), GUARD: (12, 6), GUARD_2: (4, 6)})
    hand_pebble(table, GUARD_2)
    activate(table, KNIGHT)
    assert (choice(table).kind, choice(table).target) == (Order.CHARGE, GUARD_2)


@pytest.mark.parametrize(
    ("attacker", "kind", "answer"), [(LEE, Order.CHARGE, Order.DROP), (ARCHER, Order.SHOOT, Order.KEEP)]
)
def test_it_drops_toward_a_friend_when_charged_and_keeps_the_pebble_when_shot_at(attacker, kind, answer):
    table = stage({KNIGHT: (8, 6), GARLAN: (4, 6), attacker: (8, 10)})
    hand_pebble(table, KNIGHT)
    activate(table, attacker)
    order(table, kind, attacker, KNIGHT)
    assert choice(table).kind == answer
    assert answer == Order.KEEP or choice(table).points[0].tolist() == pytest.approx([7.5, 6])


def test_it_puts_a_stray_where_its_own_model_intercepts_it():
    table = stage({KNIGHT: (8, 6), GARLAN: (8, 17), GUARD: (11.5, 17)})
    hand_pebble(table, KNIGHT)
    activate(table, KNIGHT)
    order(table, Order.THROW, KNIGHT, GARLAN, amount=9.5)
    for _ in range(2):
        table.play(choice(table), [])
    assert model(table, GUARD).pebble == 0


@pytest.mark.parametrize(
    ("passes", "done", "bears", "ends_the_turn"),
    [(1, False, False, True), (0, False, False, False), (1, True, False, False), (1, False, True, False)],
)
def test_impatient_ends_the_turn_on_an_early_pass_unless_it_can_throw(passes, done, bears, ends_the_turn):
    enemies = {LEE: (2, 22), GUARD: (18, 22), GUARD_2: (20, 22), ARCHER: (22, 22)}
    table = stage({KNIGHT: (8, 6), RECRUIT: (8, 14), **enemies})
    table.position.passes = passes
    for enemy in enemies:
        model(table, enemy).activated = done
    if bears:
        hand_pebble(table, KNIGHT)
    table.refresh()
    assert choice(table, "impatient").kind == (Order.PASS if ends_the_turn else Order.ACTIVATE)
    assert choice(table, "scripted").kind == Order.ACTIVATE


def test_two_models_of_a_card_are_not_offered_the_same_pebble():
    table = stage({RECRUIT: (11, 9), RECRUIT_2: (13, 9)})
    activate(table, RECRUIT)
    table.play(make_command(Order.WALK, RECRUIT, points=[(12, 11.1)]), [])
    for slot, offer in table.offers().items():
        assert (
            not table.menu[0].features[slot].takes_pebble or offer.points[0, 0] > 16 or offer.points[0, 0] < 8
        )


def test_a_fights_expected_damage_is_the_mean_over_all_rolls():
    faces, row = ["axe", "sword", "sword", "axe", "sword", "mace"], {"sword": 0, "axe": 1, "mace": 2}
    knights = [[2, 3, 3], [3, 4, 4], [3, 4, 5]]
    hits = [knights[row[faces[a]]][row[faces[b]]] for a in range(6) for b in range(6) if a + b + 2 + 4 >= 10]
    assert 4 * features_of(melee(KNIGHT, GUARD), Order.FIGHT, GUARD).damage == pytest.approx(
        sum(hits) / 36, abs=1e-4
    )


def test_the_shaping_terms_count_points_wounds_and_removals():
    table = melee(GARLAN, ARCHER, alert=False)
    table.position.scores = (12, 5)
    hand_pebble(table, GARLAN)
    exchange(table, GARLAN, ARCHER, Card.NORMAL, dice=[6, 6])
    terms = {name: term(table.state)[0].tolist() for name, term in GAME.terms.items()}
    assert terms == {
        "points": [12, 5],
        "lead": [7, -7],
        "pebbles": [1, -1],
        "wounds": [6, -6],
        "removals": [1, -1],
    }
