"""Where each game is found. It knows nothing of `Game`, which pickles itself by its name here."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from wargym.envs.core.errors import check_known


@dataclass(frozen=True)
class Registration:
    name: str
    target: str  # "module:name" of its `Game`
    env_ids: Mapping[str, str | None]  # each Gymnasium id, and the side that its learner plays


REGISTRY: dict[str, Registration] = {}


def register(name: str, target: str, env_ids: Mapping[str, str | None]) -> None:
    REGISTRY[name] = Registration(name, target, env_ids)


def registered(name: str) -> Any:
    check_known("game", name, REGISTRY)
    return resolve_name(REGISTRY[name].target)
