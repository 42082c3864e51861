"""SOAP (Vyas et al., 2024): Adam, run along the axes in which each matrix's gradients are uncorrelated.

A game's features overlap and differ widely in scale, so plain Adam learns the subtle ones slowly.
The networks here are small enough that finding those axes costs little.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _SQUARES_DECAY, _SPREAD_DECAY = 0.9, 0.99, 0.995
_STEPS_BETWEEN_TURNS = 20
_TINY = 1e-8


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], lr: float = 1e-3) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    change = _direction(self.state[parameter], torch.atleast_2d(parameter.grad))
                    parameter.sub_(change.view_as(parameter), alpha=group["lr"])


def _direction(state: dict[str, Tensor], gradient: Tensor) -> Tensor:
    if not state:
        state.update(
            step=torch.zeros(()), mean=torch.zeros_like(gradient), squares=torch.zeros_like(gradient)
        )
        for side, size in zip(("left", "right"), gradient.shape, strict=True):
            state[f"{side}_spread"] = gradient.new_zeros(size, size)
            state[side] = torch.eye(size, device=gradient.device)
    step = int(state["step"].add_(1))
    state["left_spread"].addmm_(gradient, gradient.T, beta=_SPREAD_DECAY)
    state["right_spread"].addmm_(gradient.T, gradient, beta=_SPREAD_DECAY)
    if step % _STEPS_BETWEEN_TURNS == 1:
        _turn_axes(state)
    left, right = state["left"], state["right"]
    mean = state["mean"].lerp_(gradient, 1 - _MOMENTUM)
    squares = state["squares"].lerp_((left.T @ gradient @ right).square_(), 1 - _SQUARES_DECAY)
    scale = (squares / (1 - _SQUARES_DECAY**step)).sqrt_().add_(_TINY).mul_(1 - _MOMENTUM**step)
    return left @ (left.T @ mean @ right).div_(scale) @ right.T


def _turn_axes(state: dict[str, Tensor]) -> None:
    """A new axis takes its mean square from the old ones, by how much of each it holds."""
    left, right = (
        torch.linalg.eigh(state[f"{side}_spread"].double())[1].float() for side in ("left", "right")
    )
    state["squares"] = (
        (left.T @ state["left"]).square() @ state["squares"] @ (state["right"].T @ right).square()
    )
    state["left"], state["right"] = left.contiguous(), right.contiguous()
