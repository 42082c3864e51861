"""What every trainer shares: the budget, validation, checkpoints and the log."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from wargym.agents.array_file import Arrays
from wargym.agents.bot_file import Bot, BotCard
from wargym.agents.loading import load_agent, load_bot
from wargym.agents.network import Weights
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import GameConfig
from wargym.envs.core.driver import driver_of
from wargym.envs.core.lineup import rival_teams
from wargym.envs.core.own_code import import_own
from wargym.envs.core.seeds import mixed
from wargym.evaluation.match import MatchResult, evaluate
from wargym.evaluation.ratings import Meeting, fit_ratings
from wargym.training.folder import CurvePoint, RunFolder

_SECONDS_BETWEEN_SAVES = 20.0
VALIDATION_SEED = 1 << 32  # the seeds that a user can give `eval` all lie below

Listener = Callable[["Run"], None]


class Learner(Protocol):
    observation_size: int

    def learn(self) -> None:
        """Train, calling `Run.advance` between updates, until the run is finished."""

    def playing_weights(self) -> Weights: ...

    def state(self) -> Arrays: ...

    def load(self, arrays: Arrays) -> None: ...


class Run:
    """A run as it goes. It starts from the folder's checkpoint, if there is one."""

    def __init__(self, folder: RunFolder, *, trust: bool = False) -> None:
        self._trust, self._agents = trust, dict[str, Agent]()
        self.folder, self.game, self.recipe = folder, folder.game, folder.recipe
        self.config = self.game.validate_config(self.recipe.config, folder.path)
        self.reward, self.observation = (
            import_own(address) if address else None
            for address in (self.recipe.reward, self.recipe.observation)
        )
        self._checkpoint, self._stored = folder.read_checkpoint()
        self.steps, self.minutes = self._checkpoint.steps, self._checkpoint.minutes
        self.curve = list(self._checkpoint.curve)
        # Far above any seed of `eval` or of validation, and new after a resume, so that no game is replayed.
        self.seed = int(mixed(self.recipe.seed, self.steps)) >> 2 | 1 << 62

    @property
    def progress(self) -> float:
        return self.recipe.spent(self.steps, self.minutes)

    @property
    def finished(self) -> bool:
        return self.progress >= 1.0

    @property
    def learning_rate(self) -> float:
        return self.recipe.learning_rate * (1.0 - self.progress)

    def train(self, learner: Learner, listener: Listener) -> None:
        self._learner, self._listener = learner, listener
        if self._stored:
            learner.load(self._stored)
        if self.finished:
            return
        self._clock = time.process_time if self.recipe.clock == "processor" else time.monotonic
        self._began = self._saved = self._clock()
        self._stage = self._stage_now() if self._stored else -1
        try:
            self.advance(0)
            learner.learn()
        finally:
            self._log.close()

    def advance(self, steps: int) -> None:
        """Count an update's decisions, and validate and save if it is time to."""
        now, before = self._clock(), self.minutes
        self.steps += steps
        self.minutes = self._checkpoint.minutes + (now - self._began) / 60
        if steps:
            self.log("speed/steps_per_second", steps / max(1e-9, 60 * (self.minutes - before)))
        validating = self._stage_now() > self._stage
        if validating:
            self._stage = self._stage_now()
            self._validate()
        if validating or now - self._saved > _SECONDS_BETWEEN_SAVES:
            standing = {"steps": self.steps, "minutes": self.minutes, "curve": self.curve}
            self.folder.write_checkpoint(
                self._checkpoint.model_copy(update=standing), self._learner.state(), self.bot()
            )
            self._log.flush()
            self._saved = now
        self._listener(self)

    def log(self, name: str, value: float) -> None:
        self._log.add_scalar(name, value, self.steps)

    def load_agent(self, name: str) -> Agent:
        if name not in self._agents:
            self._agents[name] = load_agent(
                self.game, self.folder.source_of(name), self.seed, trust=self._trust
            )
        return self._agents[name]

    def first_weights(self) -> Weights | None:
        """Those of the recipe's `init`, unless there is a checkpoint to go on from."""
        if self.recipe.init is None or self._stored:
            return None
        source = self.folder.source_of(self.recipe.init)
        weights = dict(load_bot(self.game, source, self.recipe.side, trust=self._trust).weights)
        if self.recipe.soften != 1:
            weights |= {name: weights[name] / self.recipe.soften for name in ("score.weight", "score.bias")}
        return weights

    def bot(self) -> Bot:
        return Bot(self.card(self._learner.observation_size), self._learner.playing_weights())

    def card(self, observation_size: int) -> BotCard:
        recipe = self.recipe
        return BotCard(
            game=self.game.name,
            game_version=self.game.version,
            observation_size=observation_size,
            rewards=GameConfig(shaping=self.config.shaping, refund_shaping=self.config.refund_shaping),
            steps=self.steps,
            minutes=round(self.minutes, 2),
            **recipe.model_dump(include={"network", "observation", "temperature", "side", "algo", "seed"}),
        )

    def agent(self) -> NetworkAgent:
        return NetworkAgent.of(self.game, self.bot(), observation=self.observation)

    def match(self, against: str, games: int, seed: int) -> MatchResult:
        options: dict[str, Any] = {
            "side": self.recipe.side,
            "config": self.config,
            "threads": self.recipe.threads,
        }
        theirs = load_agent(self.game, self.folder.source_of(against), seed, trust=self._trust)
        return evaluate(self.game, self.agent(), theirs, games, seed, **options)

    def _validate(self) -> None:
        self.folder.keep(self.bot())
        for against in dict.fromkeys([*driver_of(self.game).bots, self.recipe.opponent]):
            match = self.match(against, self.recipe.validation_games, VALIDATION_SEED)
            self.curve.append(
                CurvePoint(steps=self.steps, minutes=self.minutes, against=against, **match.summary())
            )
            self.log(f"win_rate/{against}", match.score)
        self.log("rating/elo_over_opponent", self._rating())

    def _rating(self) -> float:
        """The bot's lead over the recipe's opponent, fitted to all the validations so far."""
        players: dict[int | str, int] = {self.recipe.opponent: 0}
        rivals, meetings = rival_teams(Batch(self.game, config=self.config)), []
        for point in self.curve:
            bot, against = (players.setdefault(name, len(players)) for name in (point.steps, point.against))
            meetings.append(Meeting(bot, against, np.full(point.games, point.score), max(1, rivals)))
        return fit_ratings(len(players), meetings).lead(players[self.steps], 0).mean

    def _stage_now(self) -> int:
        return int(self.progress * self.recipe.checkpoints)

    @cached_property
    def _log(self) -> SummaryWriter:
        # Points logged after the checkpoint by a run that was then killed are dropped.
        return SummaryWriter(
            self.folder.path / "tensorboard", purge_step=self.steps + 1 if self.steps else None
        )
