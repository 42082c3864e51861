"""A trained bot on disk."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from wargym.agents.array_file import Card, check_shapes, read_arrays, write_arrays
from wargym.agents.network import Architecture, Weights
from wargym.envs.core.config import GameConfig
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import refuse_untrusted


class BotCard(Card):
    format: str = "wargym bot"
    network: Architecture
    observation_size: int
    observation: str | None = None  # "module:name" of a custom observation function
    temperature: float = Field(1.0, ge=0)  # 0 plays the best-rated action; 1 samples as in training
    rewards: GameConfig = GameConfig()  # the shaping that its critic was trained on
    side: str | None = None
    algo: str = ""
    seed: int = 0
    steps: int = 0
    minutes: float = 0.0


@dataclass(frozen=True)
class Bot:
    card: BotCard
    weights: Weights


def write_bot(path: Path, bot: Bot) -> None:
    write_arrays(path, bot.card, bot.weights)


def read_bot(path: Path, game: Game, *, trust: bool = False) -> Bot:
    """A bot whose network is a user's own code needs `trust`. Its shapes are checked when that is made."""
    card, weights = read_arrays(path, BotCard, game)
    if card.network.is_own:
        refuse_untrusted([card.network.kind], path, trust)
    else:
        observed = card.observation_size if card.observation else game.observation_size
        check_shapes(weights, card.network.shapes(game, observed), path)
    return Bot(card, weights)
