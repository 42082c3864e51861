"""The attributes of a batch's games, for libraries that take a vector environment to be many single ones."""

from collections.abc import Iterable, Mapping
from typing import Any

from wargym.envs.adapters.rendering import render

_SHARED = ("render_mode", "metadata")


def for_each_game(
    env: Any,
    name: str,
    rows: Iterable[int],
    args: tuple[Any, ...] = (),
    named: Mapping[str, Any] | None = None,
) -> list[Any]:
    """Each game's attribute, or what it returns if it is a method."""
    if name == "action_masks":
        return list(env.arena.masks()[list(rows)])
    if name == "render":
        return [render(env.arena.batch, row, env.render_mode) for row in rows]
    if name in ("step", "reset"):
        raise AttributeError(
            f"the games of a batch have no {name} of their own: call the vector environment's"
        )
    values = (attribute_of(env, name, row) for row in rows)
    return [value(*args, **named or {}) if callable(value) else value for value in values]


def attribute_of(env: Any, name: str, row: int) -> Any:
    own = vars(env).get("_attributes", {})
    if (name, row) in own:
        return own[name, row]
    return getattr(env.arena if name in ("observation_space", "action_space") else env, name)


def set_for_games(env: Any, name: str, values: Mapping[int, Any]) -> None:
    if name in _SHARED and (len(values) < env.num_envs or any(each != values[0] for each in values.values())):
        raise ValueError(f"the games of a batch share their {name}")
    vars(env).setdefault("_attributes", {}).update({(name, row): value for row, value in values.items()})
    if len(values) == env.num_envs and all(each is values[0] for each in values.values()):
        setattr(env, name, values[0])
