"""A network of your own: attention over the entities, with each action reading its actor and its target.

docs/training.md has the commands that train and play it.
"""

import torch
from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, shapes: dict[str, tuple[int, ...]], width: int = 32) -> None:
        super().__init__()
        self.view = nn.Linear(shapes["view"][0], width)
        self.entity = nn.Linear(shapes["entities"][1], width)
        self.action = nn.Linear(shapes["action_features"][1], width)
        self.mix = nn.TransformerEncoderLayer(width, 2, 2 * width, dropout=0.0, batch_first=True)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(width, 1)

    def forward(self, seen: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        # The view comes last, so a link of -1, to nobody, reads the whole position.
        rows = torch.cat([self.entity(seen["entities"]), self.view(seen["view"])[:, None]], dim=1)
        rows = self.mix(rows, src_key_padding_mask=nn.functional.pad(~seen["entity_mask"], (0, 1)))
        linked = rows[torch.arange(len(rows))[:, None, None], seen["action_entities"]].flatten(2)
        actions = self.action(seen["action_features"])
        whole = rows[:, -1:].expand_as(actions)
        return self.score(torch.cat([actions, linked, whole], dim=2))[:, :, 0], self.value(rows[:, -1])[:, 0]
