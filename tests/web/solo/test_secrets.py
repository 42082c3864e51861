"""No route tells what a bot chose in secret."""

import io
import zipfile
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from tests.web.solo.player import BOT, PERSON, Player
from wargym.envs.core.table import Table
from wargym.web.history import Order, edit_step
from wargym.web.server import create_app
from wargym.web.solo import lobby
from wargym.web.solo.plan import Plan
from wargym.web.solo.saved_game import take_step
from wargym.web.store import Store

pytestmark = pytest.mark.slow


def secret_steps(table, pick):
    """Seat 0's choices until another seat is asked; nothing if the rules show them before that."""
    table, steps = table.copy(), []
    while table.to_move[0] == 0:
        steps.append(take_step(table, Order.of(table.offers()[pick(table.offers())]), "bot"))
        if steps[-1].events:
            return []
    return steps


def two_histories(dealt):
    """From one position, two different secret choices of seat 0, which seat 1 has yet to answer."""
    for seed in range(100):
        table = Table(dealt.game, dealt.config, seed)
        while not table.over:
            if table.to_move[0] == 0 and table.choosing_in_secret()[0] and len(table.offers()) > 1:
                choices = [secret_steps(table, pick) for pick in (min, max)]
                if all(choices):
                    return [[edit_step(None, table), *steps] for steps in choices]
            table.step(table.bot_actions(1, seed))
    raise AssertionError("no secret choice came up")


def everything_sent(api, player):
    last = player.view["moment"]
    moments = [api.get(f"{player.path}/moments/{n}").json() for n in range(max(last - 1, 0), last + 3)]
    touches = [player.touch(piece=piece["actor"]) for piece in player.view["scene"]["pieces"][:2]]
    frames = api.get(f"{player.path}?since={max(last - 1, 0)}").json()
    return player.view, frames, moments, touches, player.export()


@pytest.mark.parametrize("game", ["chariot", "pairing", "passe-a-dix"])
def test_the_page_is_sent_the_same_whatever_a_bot_chose(tmp_path, game):
    with closing(Store(tmp_path)) as store, TestClient(create_app(store), "http://127.0.0.1/api") as api:
        plan = lobby.completed(Plan(game=game, seats=[BOT, PERSON], deal=1))
        histories = [[step.stored() for step in steps] for steps in two_histories(lobby.deal(plan))]
        ids = [store.create("solo", "A game", plan.model_dump(), steps).id for steps in histories]
        sent = [everything_sent(api, Player(api, id)) for id in ids]
    assert histories[0] != histories[1]
    assert sent[0] == sent[1]
    assert str(plan.bot_seed) not in str(sent[0])


def test_on_a_shared_screen_the_curtain_comes_first_and_no_export_holds_a_choice(api):
    player = Player.of(api, "chariot", seats=[PERSON, PERSON])
    before = player.export()
    assert player.view["curtain"]
    assert not player.play(player.prompt["options"][1]["order"])[
        "curtain"
    ]  # Red is still the one at the screen
    assert player.look()["curtain"]  # after a reload, anyone may be
    assert player.choose("Buy nothing more")["curtain"]
    assert player.export() == before
    assert before["body"]["seal"].encode() in zipfile.ZipFile(io.BytesIO(api.get("/backup").content)).read(
        f"{player.id}.wargym.json"
    )
    undone = player.send("undo").json()
    assert (undone["mover"], undone["curtain"]) == (0, True)
    assert api.get(f"{player.path}/moments/1").status_code == 404
