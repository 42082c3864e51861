"""Tabletop wargames as fast Gymnasium environments. Importing this registers their ids.

The public names are imported when first used, so that this loads neither Numba nor torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wargym.aliases import install_aliases
from wargym.envs.core.errors import InputError
from wargym.gym_ids import register_game, register_installed_games

if TYPE_CHECKING:
    from wargym.agents.loading import load_agent
    from wargym.agents.matrix_game import solve_matrix_game
    from wargym.envs.core.menu import make_command
    from wargym.evaluation.match import evaluate
    from wargym.make import make_aec, make_batch, make_sb3, make_table

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "evaluate",
    "load_agent",
    "make_aec",
    "make_batch",
    "make_command",
    "make_sb3",
    "make_table",
    "register_game",
    "solve_matrix_game",
]

_HOMES = {
    "evaluate": "wargym.evaluation.match",
    "load_agent": "wargym.agents.loading",
    "make_aec": "wargym.make",
    "make_batch": "wargym.make",
    "make_command": "wargym.envs.core.menu",
    "make_sb3": "wargym.make",
    "make_table": "wargym.make",
    "solve_matrix_game": "wargym.agents.matrix_game",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wargym' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__


install_aliases()
register_installed_games()
