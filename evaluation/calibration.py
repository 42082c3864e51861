"""Whether a network's critic can be believed: what it expects, beside what then happens."""

import numpy as np

from wargym.agents.bot_file import Bot
from wargym.agents.playouts import ToTheCritic
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import OPEN_SEAT, Lineup, seats_in_turn, teammates
from wargym.evaluation.intervals import mean_of
from wargym.evaluation.match import Dealer
from wargym.evaluation.reports.report import Row, Table

BANDS = 5


def calibration(
    game: Game, bot: Bot, against: Agent, games: int, seed: int, side: str | None, config: ConfigSource
) -> Table:
    """One decision is drawn from each game, so that the results are independent of each other."""
    if bot.card.network.kind == "mlp" or bot.card.observation:
        raise InputError("this bot's file holds no critic")
    network, random = NetworkAgent.of(game, bot, seed), np.random.default_rng(seed)
    batch, critic = Dealer(game, config, seed).deal(range(games)), ToTheCritic(bot, network, against, 0)
    seat, lineup = (
        seats_in_turn(batch, game.seats_of(side), np.arange(games, dtype=np.uint64)),
        Lineup(batch, [against]),
    )
    lineup.seating[:] = np.where(teammates(batch, seat), OPEN_SEAT, 0)
    lineup.play(batch.playing())
    expected, decisions = critic.estimate(batch, seat), 0
    while (rows := batch.playing()).any():
        decisions += 1
        drawn = rows & (random.random(games) * decisions < 1)
        expected[drawn] = critic.estimate(batch, seat)[drawn]
        lineup.play(rows, network.act(batch))
    got = critic.estimate(batch, seat)
    bands: list[Row] = [
        {
            "expected": round(float(expected[band].mean()), 3),
            "games": len(band),
            "reward": mean_of(got[band], ".3f"),
        }
        for band in np.array_split(expected.argsort(), BANDS)
    ]
    note = "The game's whole reward, with the bot's own shaping, by what its critic expected at one decision."
    return Table("calibration", "Calibration", bands, note)
