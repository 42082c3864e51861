"""Making the registry's games known to Gymnasium."""

from collections.abc import Mapping
from importlib.metadata import entry_points

import gymnasium

from wargym.envs.registry import REGISTRY, register, rules_of

PLUGIN_GROUP = "wargym.games"


def register_game(name: str, target: str, env_ids: Mapping[str, str | None] | None = None) -> None:
    """Add a game whose `Game` is at `target`, "module:name".

    `env_ids` maps each Gymnasium id to the side that its learner plays. By default "my-game" gets
    `wargym/MyGame-v0`.
    """
    env_ids = env_ids or {f"wargym/{''.join(filter(str.isalnum, name.title()))}-v0": None}
    register(name, target, env_ids)
    for env_id, side in env_ids.items():
        if env_id not in gymnasium.registry:
            gymnasium.register(
                env_id,
                entry_point="wargym.make:single_env",
                vector_entry_point="wargym.make:vector_env",
                kwargs={"game": name, "side": side, "rules": rules_of(env_id)},
            )


def register_installed_games() -> None:
    for entry in list(REGISTRY.values()):
        register_game(entry.name, entry.target, entry.env_ids)
    for plugin in entry_points(group=PLUGIN_GROUP):
        if plugin.name not in REGISTRY:
            register_game(plugin.name, plugin.value)
