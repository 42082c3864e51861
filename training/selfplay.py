"""Self-play PPO for any game: imitate a script, then improve against itself, old selves and scripts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from wargym.agents.array_file import Arrays
from wargym.agents.network import Weights
from wargym.agents.own_network import ILLEGAL
from wargym.agents.policy import NetworkAgent
from wargym.evaluation.match import evaluate
from wargym.training.population import STAGES, Population
from wargym.training.rollouts import Games, Imitation, Step, Teacher
from wargym.training.run import VALIDATION_SEED, Run
from wargym.training.student import Student


class SelfPlayLearner:
    def __init__(self, run: Run) -> None:
        self._run, self._settings = run, run.recipe.selfplay
        torch.manual_seed(run.seed)
        self._random = np.random.default_rng(run.seed)
        self.observation_size = run.game.row_size(run.recipe.network.view)
        self._student = Student(run, run.first_weights())
        self._population = Population(run, self._student, self._random)
        self._magnet: tuple[int, NetworkAgent] | None = None
        self._pending: Callable[[], None] = lambda: None  # with `overlap`, the last rollout's update

    def learn(self) -> None:
        run, population = self._run, self._population
        while not run.finished:
            if run.progress < self._settings.cloning.share:
                self._imitate()
                continue
            if population.is_due() and self._settings.opponents.old_selves:
                population.add(self.playing_weights())
                self._train_exploiter()
            population.reweigh()
            if not run.finished:
                self._improve()

    def _imitate(self) -> None:
        student, games = self._student, self._population.games
        teachers: dict[str, Teacher] = {"imitation": Imitation(self._population.teacher)}
        smoothing = self._settings.cloning.smoothing
        weights = {"imitation": 1.0 - smoothing, "spread": smoothing, "value": self._settings.value_weight}
        self._play_and_fit(student, games, teachers, weights, cloning=True)

    def _improve(self) -> None:
        teachers, weights = self._anchors()
        self._play_and_fit(self._student, self._population.games, teachers, self._ppo_weights() | weights)

    def _anchors(self) -> tuple[dict[str, Teacher], dict[str, float]]:
        """Whom the policy is held near, and how firmly."""
        run, cloning, teachers = self._run, self._settings.cloning, dict[str, Teacher]()
        anchor = cloning.anchor * max(0.0, 1.0 - run.progress / cloning.anchor_until) * (cloning.share > 0)
        if anchor:
            teachers["imitation"] = Imitation(self._population.teacher)
        if self._settings.magnet.weight:
            teachers["magnet"] = self._attraction()
        return teachers, {"imitation": anchor, "magnet": self._settings.magnet.weight}

    def _attraction(self) -> Teacher:
        """The logits of a copy that is renewed now and then. Staying near it ends self-play's cycling."""
        period = int(self._run.progress * self._settings.magnet.renewals)
        if self._magnet is None or self._magnet[0] != period:
            self._magnet = period, self._student.agent()
        magnet = self._magnet[1]
        return lambda batch, rows, _: magnet.rate(batch, rows)[0]

    def _train_exploiter(self) -> None:
        """A copy learns to beat the learner as it now stands, and joins the population if it does."""
        run, game = self._run, self._run.game
        if not (share := self._settings.opponents.exploiters) or run.steps == 0:
            return
        side = next((side for side in game.sides if side != run.recipe.side), None)
        target, exploiter = self._student.agent(), Student(run, self.playing_weights())
        games = Games(run, game.seats_of(side), [target], [1.0, 0.0], self._random)
        until = min(1.0, run.progress + share / STAGES)
        while run.progress < until:
            self._play_and_fit(exploiter, games, {}, self._ppo_weights())
        match = partial(
            evaluate, game, against=target, games=run.recipe.validation_games, seed=VALIDATION_SEED
        )
        theirs, own = (match(agent, side=side, config=run.config) for agent in (exploiter.agent(), target))
        run.log("league/exploiters_gain", theirs.score - own.score)
        if theirs.interval[0] > own.score:
            self._population.add(exploiter.network.playing_weights())

    def _ppo_weights(self) -> dict[str, float]:
        settings = self._settings
        entropy = settings.entropy + (settings.final_entropy - settings.entropy) * self._run.progress
        return {"policy": 1.0, "entropy": -entropy, "value": settings.value_weight}

    def _play_and_fit(
        self,
        student: Student,
        games: Games,
        teachers: dict[str, Teacher],
        weights: dict[str, float],
        cloning: bool = False,
    ) -> None:
        settings, agent = self._settings, student.agent()

        def play() -> Callable[[], None]:
            """Play a rollout, and return the update that learns from it."""
            steps = games.rollout(agent, teachers, cloning)
            order, pace = games.shuffled(steps, settings.epochs), settings.cloning.pace if cloning else 1.0

            def update() -> None:
                student.descend(order, partial(self._losses, student, weights), weights, pace)
                self._run.advance(sum(len(step.actions) for step in steps))

            return update

        if not settings.overlap:
            play()()
            return
        with ThreadPoolExecutor(1) as pool:
            rollout = pool.submit(play)
            self._pending()
            self._pending = rollout.result()

    def _losses(self, student: Student, weights: dict[str, float], step: Step) -> dict[str, Tensor]:
        tensor, clip, gains = student.tensor, self._settings.clip, step.advantages[step.usable]
        (log_chances, values), rows = student.rate(step.decisions), tensor(step.usable)
        width, (*_, deciders, actions) = log_chances.shape[1], step.decisions
        places = tensor(deciders * width + actions)  # most actions were not kept, and have no chance
        kept = log_chances.flatten().index_select(0, places)
        taken = log_chances.flatten().index_select(0, tensor(step.usable * width + step.actions[step.usable]))
        log_ratio = taken - tensor(step.log_chances[step.usable])
        ratio, scaled = log_ratio.exp(), tensor((gains - gains.mean()) / (gains.std() + 1e-8))
        losses = {
            "policy": -torch.min(ratio * scaled, ratio.clamp(1 - clip, 1 + clip) * scaled).mean(),
            "entropy": kept.exp() @ kept / -len(values),
            "value": mse_loss(values.index_select(0, rows), tensor(step.values[step.usable] + gains)),
            "divergence": (ratio - 1 - log_ratio).detach().mean(),
        }
        if weights.get("spread"):  # as if the teacher had played at random
            losses["spread"] = (
                kept @ tensor(1 / np.bincount(deciders).astype(np.float32)[deciders]) / -len(values)
            )
        for name, answers in step.taught.items():
            if name == "magnet":
                magnet = tensor(answers).clamp(min=ILLEGAL).log_softmax(dim=1)
                losses[name] = kept.exp() @ (kept - magnet.flatten()[places]) / len(values)
            else:  # a decision that the teacher passed over has a row of zeros
                losses[name] = -(tensor(answers) * log_chances).sum() / max(1.0, float(answers.sum()))
        return losses

    def playing_weights(self) -> Weights:
        return self._student.network.playing_weights()

    def state(self) -> Arrays:
        return {**self._student.state(), **self._population.state()}

    def load(self, arrays: Arrays) -> None:
        self._student.load(arrays)
        self._population.load(arrays)
