"""Whatever is touched, the prompts offer only what the rules take, and all that the bots may do."""

import random

import pytest

from tests.web.solo.player import GAMES
from wargym.envs.core.table import Table
from wargym.web.history import Order
from wargym.web.section import reply
from wargym.web.solo import lobby
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import Plan, Seat
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.speech import speaking_of

pytestmark = pytest.mark.slow

POSITIONS_OF_A_KIND = 2
SETTINGS = {"pairing": {"advantage": "2"}}
FORCES = {"passe-a-dix": ["avalon-alchemy", "triad-alchemy"], "chariot": ["cannon", "choose", "scythed"]}


def telling_positions(game):
    """From a few games between bots: the first positions in which each kind of command is on the menu."""
    seats = [Seat(force=force) for force in FORCES.get(game, [])]
    plan = Plan(game=game, deal=1, seats=seats, settings=SETTINGS.get(game, {}))
    first, seen = lobby.deal(lobby.completed(plan)), []
    for seed in range(2):
        table = Table(first.game, first.config, seed)
        while not table.over:
            kinds = [int(command.kind) for command in table.offers().values()]
            if any(seen.count(kind) < POSITIONS_OF_A_KIND for kind in kinds):
                seen += set(kinds)
                yield table.copy()
            table.step(table.bot_actions(3, seed))


@pytest.mark.parametrize("game", GAMES)
def test_touches_lead_only_to_legal_orders_and_reach_all_that_bots_may_do(game):
    host, chance = host_of(game), random.Random(0)
    for table in telling_positions(game):
        with speaking_of(host.game, "fr"):
            scene = host.scene(table)

            def ask(table=table, scene=scene, **touch):
                return prompt(host, table, scene, Touch(**touch))

            offers = [host.adopt(Order.of(command)) for command in table.offers().values()]
            prompts, pieces = [ask()], [piece.actor for piece in scene.pieces]
            for order in {order.kind: order for order in offers}.values():
                assert [option.order for option in ask(order=order).options] == [order]  # as a hint is shown
                prompts.append(held := ask(actor=host.actor_of(table, order)))
                prompts += [
                    ask(actor=held.actor, piece=piece) for piece in held.targets if piece == order.target
                ]
                prompts += [ask(actor=held.actor, piece=piece) for piece in held.targets[:1]]
                spots = [((left + right) / 2, y) for area in held.areas for left, right, y in area.runs[:1]]
                prompts += [ask(actor=held.actor, path=[spot]) for spot in spots + order.points[:1]]
            wild = [(chance.uniform(-5, 80), chance.uniform(-5, 80)) for _ in range(6)]
            actor = chance.choice(prompts[0].actors or [None])
            prompts += [ask(actor=actor, path=wild), ask(actor=actor, piece=chance.choice(pieces or [0]))]
            prompts += [
                ask(actor=-7, piece=9999),
                ask(order=Order(kind=99, actor=300, target=-300, option=77)),
            ]
            reply(prompts)

        orders = [option.order for each in prompts for option in each.options]
        assert [order for order in orders if table.refusal(order.command())] == []
        assert {order.kind for order in offers} - set(host.declining) <= {order.kind for order in orders}


@pytest.mark.parametrize("game", GAMES)
def test_every_choice_of_the_form_makes_a_config_of_its_own(game):
    host = host_of(game)
    offered = lobby.choices(host)
    plans = [{"settings": {each["key"]: key}} for each in offered["settings"] for key, _ in each["choices"]]
    plans += [{"seats": [{}] * count} for count in host.seats]
    for seat in (0, 1):
        for force, _ in offered["seats"][seat]["forces"]:
            plans.append({"seats": [{"force": force} if each == seat else {} for each in (0, 1)]})
    whole = [lobby.completed(Plan(game=game, deal=0, bot_seed=0, **plan)) for plan in plans]
    configs = {host.game.load_config(lobby.config_of(plan)).model_dump_json() for plan in whole}
    assert len(configs) == len({repr((plan.settings, [seat.force for seat in plan.seats])) for plan in whole})
