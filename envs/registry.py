"""The games, by name. Nothing here imports one until it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from wargym.envs.core.errors import InputError, unknown

if TYPE_CHECKING:
    from wargym.envs.core.game import Game


@dataclass(frozen=True)
class Registration:
    name: str
    target: str  # "module:name" of its `Game`
    env_ids: Mapping[str, str | None]  # each Gymnasium id, and the side that its learner plays


REGISTRY: dict[str, Registration] = {}


def register(name: str, target: str, env_ids: Mapping[str, str | None]) -> None:
    REGISTRY[name] = Registration(name, target, env_ids)


register("chariot", "wargym.envs.chariot.game:GAME", {"wargym/Chariot-v0": None})
register(
    "cqb", "wargym.envs.cqb.game:GAME", {"wargym/CQBHorde-v0": "horde", "wargym/CQBWarband-v0": "warband"}
)
register("pairing", "wargym.envs.pairing.game:GAME", {"wargym/Pairing-v0": None})
register("passe-a-dix", "wargym.envs.passe_a_dix.game:GAME", {"wargym/PasseADix-v0": None})
register("squad", "wargym.envs.squad.game:GAME", {"wargym/Squad-v0": None})


def get_game(game: "str | Game") -> "Game":
    """The game of that name."""
    if not isinstance(game, str):
        return game
    if game not in REGISTRY:
        raise InputError(unknown("game", game, REGISTRY))
    return resolve_name(REGISTRY[game].target)


def find_env(name: str) -> tuple[str, str | None]:
    """The game and side of a Gymnasium id. A game's own name stands for its default side."""
    ids = {
        env_id: (entry.name, side) for entry in REGISTRY.values() for env_id, side in entry.env_ids.items()
    }
    if name in REGISTRY:
        return name, None
    if name not in ids:
        raise InputError(unknown("environment", name, ids))
    return ids[name]
