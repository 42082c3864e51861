"""A user's own torch module as a bot's network. docs/training.md gives its interface."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from wargym.agents.array_file import check_shapes
from wargym.agents.network import Architecture, Weights
from wargym.envs.core.errors import InputError, errors_at
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import import_own

ILLEGAL = -1e8


class OwnNetwork(nn.Module):
    """Gives the module the parts of an observation, which trainers keep as one row of numbers."""

    def __init__(self, architecture: Architecture, game: Game) -> None:
        super().__init__()
        self.name, self.shapes = architecture.kind, game.parts(game.checked_view(architecture.view))
        with errors_at(f"{self.name}: cannot be made from shapes and network.options", TypeError):
            self.module = import_own(self.name)(self.shapes, **architecture.options)
        if not isinstance(self.module, nn.Module):
            raise InputError(f"{self.name}: not a torch module")

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, (n, actions), with ILLEGAL where the action is, and values, (n, 1)."""
        columns = observation.split([int(np.prod(shape)) for shape in self.shapes.values()], dim=1)
        parts = zip(self.shapes.items(), columns, strict=True)
        seen = {name: column.unflatten(1, shape) for (name, shape), column in parts}
        if "entities" in seen:
            seen |= {
                "entity_mask": seen["entity_mask"] > 0,
                "action_entities": seen["action_entities"].long(),
            }
        legal, answer = seen["action_features"][:, :, 0] > 0, self.module(seen)
        shapes = [tuple(getattr(part, "shape", ())) for part in answer] if isinstance(answer, tuple) else None
        if shapes != (expected := [tuple(legal.shape), (len(legal),)]):
            raise InputError(f"{self.name}: must return logits and values of shapes {expected}, not {shapes}")
        return answer[0].where(legal, ILLEGAL), answer[1][:, None]

    def playing_weights(self) -> Weights:
        return {name: array.cpu().numpy().copy() for name, array in self.state_dict().items()}


class PlayingNetwork:
    """The module with a bot's weights, as an agent asks it."""

    def __init__(self, architecture: Architecture, game: Game, weights: Weights) -> None:
        with torch.random.fork_rng(devices=[]):  # making a copy must not disturb a run's seed
            self._network = OwnNetwork(architecture, game).eval()
        shapes = {name: tuple(array.shape) for name, array in self._network.state_dict().items()}
        check_shapes(weights, shapes, architecture.kind)
        self._network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})

    @torch.no_grad()
    def rate(
        self, observation: NDArray[Any], mask: NDArray[np.bool_], rows: Any = None, threads: int = 1
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        observation, mask = (observation, mask) if rows is None else (observation[rows], mask[rows])
        if not len(mask):
            return np.zeros(mask.shape, np.float32), np.zeros(0, np.float32)
        logits, values = self._network(torch.tensor(observation))
        return np.where(mask, logits.numpy(), -np.inf), values[:, 0].numpy()
