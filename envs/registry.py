"""The games, by name. Nothing here imports one until it is asked for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wargym.envs.core.errors import check_known
from wargym.envs.core.registration import REGISTRY, Registration, register, registered

if TYPE_CHECKING:
    from wargym.envs.core.game import Game

__all__ = ["REGISTRY", "Registration", "find_env", "get_game", "register", "rules_of"]


def _both_versions(sides: Mapping[str, str | None]) -> dict[str, str | None]:
    return {f"wargym/{name}-{rules}": side for rules in ("v0", "v1") for name, side in sides.items()}


register("chariot", "wargym.envs.chariot.game:GAME", _both_versions({"Chariot": None}))
register("cqb", "wargym.envs.cqb.game:GAME", _both_versions({"CQBHorde": "horde", "CQBWarband": "warband"}))
register("pairing", "wargym.envs.pairing.game:GAME", _both_versions({"Pairing": None}))
register("passe-a-dix", "wargym.envs.passe_a_dix.game:GAME", _both_versions({"PasseADix": None}))
register("squad", "wargym.envs.squad.game:GAME", _both_versions({"Squad": None}))


def get_game(game: "str | Game") -> "Game":
    """The game of that name."""
    return registered(game) if isinstance(game, str) else game


def find_env(name: str) -> tuple[str, str | None]:
    """The game and side of a Gymnasium id. A game's own name stands for its default side."""
    ids = {
        env_id: (entry.name, side) for entry in REGISTRY.values() for env_id, side in entry.env_ids.items()
    }
    if name in REGISTRY:
        return name, None
    check_known("environment", name, ids)
    return ids[name]


def rules_of(name: str) -> str | None:
    """The version that a Gymnasium id ends in. A game's own name has none."""
    return None if name in REGISTRY else name.rpartition("-")[2]
