"""The network that rates each legal action, in torch. `agents/network.py` plays the same one without."""

import math
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wargym.agents.network import Architecture, Weights
from wargym.agents.own_network import ILLEGAL, OwnNetwork
from wargym.envs.core.game import Game


class Decisions(NamedTuple):
    """Observations without the rows of illegal actions, which are most of them."""

    views: Tensor
    features: Tensor  # a row for each legal action
    rows: Tensor  # its decision
    actions: Tensor  # and its number there

    def only(self, kept: Tensor) -> "Decisions":
        """With no actions but those of an (n, actions) mask."""
        chosen = kept[self.rows, self.actions].nonzero()[:, 0]
        return Decisions(self.views, *(column.index_select(0, chosen) for column in self[1:]))


class Scorer(nn.Module):
    """A trunk reads the view once; one small head reads each legal action's features in turn."""

    def __init__(self, architecture: Architecture, view_size: int, actions: int, feature_size: int) -> None:
        super().__init__()
        self.view_size, self.actions = view_size, actions
        widths, head = (view_size, *architecture.trunk), architecture.head
        self.activation = torch.relu if architecture.activation == "relu" else torch.tanh
        self.trunk = nn.ModuleList(nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths))
        self.context, self.features = nn.Linear(widths[-1], head), nn.Linear(feature_size, head)
        self.slots = nn.Parameter(torch.zeros(actions, head))  # what an action's place in the menu means
        self.hidden, self.score = nn.Linear(head, head), nn.Linear(head, 1)
        self.value, self.prospect = nn.Linear(widths[-1], 1), nn.Linear(head, 1)
        gains: dict[nn.Module, float] = {
            self.context: 0.5,
            self.score: 0.01,
            self.value: 0.1,
            self.prospect: 0.05,
        }
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.orthogonal_(layer.weight, gains.get(layer, 2**0.5))
                nn.init.zeros_(layer.bias)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, (n, actions), with ILLEGAL where the action is, and values, (n, 1)."""
        features = observation[:, self.view_size :].unflatten(1, (self.actions, -1))
        rows, actions = (features[:, :, 0] > 0).nonzero(as_tuple=True)  # `legal`, even once normalised
        return self.rate(Decisions(observation[:, : self.view_size], features[rows, actions], rows, actions))

    def rate(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        hidden, candidates = self._first_layers(decisions)
        hidden, rows, actions = self.activation(hidden), decisions.rows, decisions.actions
        for layer in self.trunk[1:]:
            hidden = self.activation(layer(hidden))
        candidates += self.context(hidden).index_select(0, rows)
        candidates += self.slots.index_select(0, actions)
        candidates = self.hidden(candidates.relu_()).relu_()
        logits = hidden.new_full((len(hidden), self.actions), ILLEGAL)
        logits.index_put_((rows, actions), self.score(candidates)[:, 0])
        # A position is also worth what its actions promise, as often as each is taken.
        chances = logits.detach().softmax(dim=1)[rows, actions, None]
        return logits, self.value(hidden).index_add(0, rows, chances * self.prospect(candidates))

    def _first_layers(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        return self.trunk[0](decisions.views), self.features(decisions.features)

    def playing_weights(self) -> Weights:
        return {name: array.cpu().numpy().copy() for name, array in self.state_dict().items()}


class EntityScorer(Scorer):
    """A layer reads each entity. The trunk gets its largest outputs, an action its actor's and target's.

    In its `Decisions` the entities follow the view, and an action's two links follow its features.
    """

    def __init__(self, architecture: Architecture, game: Game) -> None:
        super().__init__(architecture, game.view_size, game.actions, game.feature_size)
        self.shapes, width = game.parts(game.checked_view("entities")), architecture.embedding
        self.entity, self.pooled = (
            nn.Linear(self.shapes["entities"][1], width),
            nn.Linear(width, architecture.trunk[0]),
        )
        self.actor, self.target = nn.Linear(width, architecture.head), nn.Linear(width, architecture.head)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        view, features, entities, _, links = observation.split(list(map(math.prod, self.shapes.values())), 1)
        features = torch.cat([part.unflatten(1, (self.actions, -1)) for part in (features, links)], dim=2)
        rows, actions = (features[:, :, 0] > 0).nonzero(as_tuple=True)
        return self.rate(
            Decisions(torch.cat([view, entities], dim=1), features[rows, actions], rows, actions)
        )

    def _first_layers(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        views, features, rows, _ = decisions
        entities = views[:, self.view_size :].unflatten(1, self.shapes["entities"])
        embedded = self.entity(entities).relu() * (entities[:, :, :1] > 0)
        candidates = self.features(features[:, :-2])
        for layer, links in zip((self.actor, self.target), features[:, -2:].long().T, strict=True):
            candidates = candidates + layer(embedded[rows, links]) * (links >= 0)[:, None]
        return self.trunk[0](views[:, : self.view_size]) + self.pooled(embedded.amax(dim=1)), candidates


def make_network(architecture: Architecture, game: Game) -> Scorer | OwnNetwork:
    if architecture.is_own:
        return OwnNetwork(architecture, game)
    if architecture.view == "entities":
        return EntityScorer(architecture, game)
    return Scorer(architecture, game.view_size, game.actions, game.feature_size)
