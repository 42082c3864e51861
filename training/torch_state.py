"""A network and its optimiser as named arrays, for a checkpoint that holds no pickle."""

from typing import Any

import torch
from torch import nn

from wargym.agents.array_file import Arrays, check_shapes

_WEIGHTS, _OPTIMISER = "weights/", "optimiser/"


def state_arrays(network: nn.Module, optimiser: torch.optim.Optimizer) -> Arrays:
    tensors = {_WEIGHTS + name: tensor for name, tensor in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{_OPTIMISER}{index}/{name}": tensor for name, tensor in moments.items()}
    return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def load_state(network: nn.Module, optimiser: torch.optim.Optimizer, arrays: Arrays, source: object) -> None:
    load_weights(network, under(_WEIGHTS, arrays), source)
    moments: dict[int, dict[str, Any]] = {}
    for key, array in under(_OPTIMISER, arrays).items():
        index, name = key.split("/")
        moments.setdefault(int(index), {})[name] = torch.tensor(array)
    optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})


def load_weights(network: nn.Module, weights: Arrays, source: object) -> None:
    check_shapes(weights, {name: tuple(array.shape) for name, array in network.state_dict().items()}, source)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
