"""The networks that a bot file can hold, run in NumPy so that playing needs no torch."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from wargym.envs.core.agent import tempered
from wargym.envs.core.config import Section
from wargym.envs.core.game import Game

Weights = Mapping[str, NDArray[np.float32]]


class Architecture(Section):
    kind: Literal["scorer", "mlp"] = Field(
        "scorer",
        description="`scorer` rates each legal action with one network; `mlp` is SB3's stock `MlpPolicy`.",
    )
    trunk: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field(
        (128, 128), min_length=1, max_length=8, description="The widths of the layers over the observation."
    )
    head: int = Field(32, ge=1, le=1024, description="The width of the scorer's two layers.")
    activation: Literal["relu", "tanh"] = Field("relu", description="Of the trunk.")

    def shapes(self, game: Game, observed: int) -> dict[str, tuple[int, ...]]:
        """The arrays that playing needs, for an observation of that size."""
        widths = (game.view_size if self.kind == "scorer" else observed, *self.trunk)
        layers = {f"trunk.{depth}": (widths[depth + 1], widths[depth]) for depth in range(len(self.trunk))}
        if self.kind == "scorer":
            head = self.head
            layers |= {"context": (head, widths[-1]), "features": (head, game.feature_size)}
            layers |= {"hidden": (head, head), "score": (1, head), "prospect": (1, head)}
            layers["value"] = (1, widths[-1])
        else:
            layers["score"] = (game.actions, widths[-1])
        shapes: dict[str, tuple[int, ...]] = {f"{name}.weight": shape for name, shape in layers.items()}
        shapes |= {f"{name}.bias": shape[:1] for name, shape in layers.items()}
        return shapes | ({"slots": (game.actions, self.head)} if self.kind == "scorer" else {})

    def logits(self, weights: Weights, observation: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        """A score for each action, and minus infinity for the illegal ones."""
        hidden = self._trunk(weights, observation)
        if self.kind == "mlp":
            return np.where(mask, _layer(weights, "score", hidden), -np.inf)
        return _spread(
            _layer(weights, "score", _candidates(weights, hidden, observation, mask)), mask, -np.inf
        )

    def value(self, weights: Weights, observation: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        """The reward that a scorer expects from here on, for the mover's team."""
        hidden = self._trunk(weights, observation)
        candidates = _candidates(weights, hidden, observation, mask)
        chances = tempered(
            _spread(_layer(weights, "score", candidates), mask, -np.inf), np.ones(len(mask), np.float32)
        )
        prospects = _spread(_layer(weights, "prospect", candidates), mask, 0.0)
        return _layer(weights, "value", hidden)[:, 0] + (chances * prospects).sum(axis=1)

    def _trunk(self, weights: Weights, observation: NDArray[Any]) -> NDArray[Any]:
        hidden = observation[:, : weights["trunk.0.weight"].shape[1]]
        for depth in range(len(self.trunk)):
            hidden = _layer(weights, f"trunk.{depth}", hidden)
            hidden = np.maximum(hidden, 0, out=hidden) if self.activation == "relu" else np.tanh(hidden)
        return hidden


def _candidates(
    weights: Weights, hidden: NDArray[Any], observation: NDArray[Any], mask: NDArray[np.bool_]
) -> NDArray[Any]:
    """The head's last layer, with a row for each legal action."""
    rows, actions = np.nonzero(mask)
    view_size, feature_size = weights["trunk.0.weight"].shape[1], weights["features.weight"].shape[1]
    features = observation[:, view_size:].reshape(*mask.shape, feature_size)[rows, actions]
    candidates = _layer(weights, "features", features)
    candidates += _layer(weights, "context", hidden).take(rows, axis=0)
    candidates += weights["slots"].take(actions, axis=0)
    candidates = _layer(weights, "hidden", np.maximum(candidates, 0, out=candidates))
    return np.maximum(candidates, 0, out=candidates)


def _spread(column: NDArray[Any], mask: NDArray[np.bool_], elsewhere: float) -> NDArray[Any]:
    grid = np.full(mask.shape, elsewhere, np.float32)
    grid[mask] = column[:, 0]
    return grid


def _layer(weights: Weights, name: str, inputs: NDArray[Any]) -> NDArray[Any]:
    outputs = inputs @ weights[f"{name}.weight"].T
    outputs += weights[f"{name}.bias"]
    return outputs
