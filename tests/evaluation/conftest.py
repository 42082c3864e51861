import numpy as np
import pytest

from wargym.agents.bot_file import Bot, BotCard, write_bot
from wargym.agents.network import Architecture
from wargym.envs.registry import get_game


def write_untrained_bot(path, name):
    game, network, random = get_game(name), Architecture(), np.random.default_rng(0)
    card = BotCard(
        game=name, game_version=game.version, network=network, observation_size=game.observation_size
    )
    shapes = network.shapes(game, game.observation_size)
    write_bot(path, Bot(card, {key: random.normal(0, 0.2, size).astype("f") for key, size in shapes.items()}))
    return path


@pytest.fixture
def hill_bot(tmp_path):
    return write_untrained_bot(tmp_path / "bot.safetensors", "hill")
