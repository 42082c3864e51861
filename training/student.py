"""A network in training, with its optimiser: what self-play and expert iteration both improve."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wargym.agents.array_file import Arrays
from wargym.agents.bot_file import Bot
from wargym.agents.network import Weights
from wargym.agents.own_network import ILLEGAL, OwnNetwork
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.errors import InputError
from wargym.training.run import Run
from wargym.training.scorer import Decisions, make_network
from wargym.training.soap import Soap
from wargym.training.torch_state import load_state, load_weights, state_arrays

_OPTIMISERS: dict[str, Any] = {"adam": partial(torch.optim.Adam, eps=1e-5, fused=True), "soap": Soap}
_GRADIENT_LIMIT = 0.5

Sample = TypeVar("Sample")


class Student:
    def __init__(self, run: Run, weights: Weights | None) -> None:
        self._run, recipe = run, run.recipe
        if recipe.network.kind == "mlp":
            raise InputError(
                f"{recipe.algo} trains the scorer or your own network, on the game's observation"
            )
        self.network = make_network(recipe.network, run.game).to(recipe.device)
        if weights:
            load_weights(self.network, weights, recipe.init)
        self._parameters = list(self.network.parameters())
        self._optimiser = _OPTIMISERS[recipe.selfplay.optimiser](self._parameters)

    def bot(self, weights: Weights | None = None) -> Bot:
        card = self._run.card(self._run.game.row_size(self._run.recipe.network.view))
        return Bot(card, weights or self.network.playing_weights())

    def agent(self, weights: Weights | None = None) -> NetworkAgent:
        """A copy of the network as it is now, or as it was."""
        return NetworkAgent.of(self._run.game, self.bot(weights), self._run.seed)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._run.recipe.device)

    def rate(self, arrays: Iterable[NDArray[Any]]) -> tuple[Tensor, Tensor]:
        """Log-probabilities and values, with gradients, of the arrays of some `Decisions`."""
        decisions = Decisions(*map(self.tensor, arrays))
        if isinstance(self.network, OwnNetwork):
            rated, values = self.network(decisions.views)
            kept = decisions.rows, decisions.actions
            logits = torch.full_like(rated, ILLEGAL).index_put(kept, rated[kept])
        else:
            logits, values = self.network.rate(decisions)
        return logits.log_softmax(dim=1), values[:, 0]

    def descend(
        self,
        samples: Iterable[Sample],
        losses_of: Callable[[Sample], dict[str, Tensor]],
        weights: Mapping[str, float],
        pace: float = 1.0,
    ) -> None:
        """A gradient step for each sample, on the weighted sum of its losses. Their means are logged."""
        self._optimiser.param_groups[0]["lr"], totals = self._run.learning_rate * pace, defaultdict(list)
        for sample in samples:
            losses = losses_of(sample)
            for parameter in self._parameters:  # `zero_grad` takes as long as a layer does
                parameter.grad = None
            weighted = [weights[name] * loss for name, loss in losses.items() if weights.get(name)]
            torch.stack(weighted).sum().backward()
            torch.nn.utils.clip_grad_norm_(self._parameters, _GRADIENT_LIMIT, foreach=True)
            self._optimiser.step()
            for name, loss in losses.items():
                totals[name].append(loss.item())
        for name, values in totals.items():
            self._run.log(f"train/{name}", float(np.mean(values)))

    def state(self) -> Arrays:
        return state_arrays(self.network, self._optimiser)

    def load(self, arrays: Arrays) -> None:
        load_state(self.network, self._optimiser, arrays, self._run.folder.checkpoint_path)
