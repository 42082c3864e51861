"""Building batches and environments from names."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from gymnasium.vector import AutoresetMode

from wargym.agents.loading import AgentSource, load_agent
from wargym.envs.adapters.arena import Arena
from wargym.envs.adapters.rendering import METADATA
from wargym.envs.adapters.single import SingleEnv
from wargym.envs.adapters.vector import BatchVectorEnv
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.extras import require
from wargym.envs.core.game import ConfigSource
from wargym.envs.core.table import Table
from wargym.envs.registry import find_env, get_game, rules_of

if TYPE_CHECKING:
    from wargym.envs.adapters.aec import TurnEnv
    from wargym.envs.adapters.sb3 import BatchVecEnv

MAX_OPPONENTS = 100


def make_batch(
    game: str,
    num_envs: int = 1,
    seed: int | None = 0,
    config: ConfigSource = None,
    threads: int = 1,
    **options: Any,
) -> Batch:
    """Games with every seat open. `options`: `view`, `autoreset`, `illegal`, `first_game`."""
    return Batch(get_game(game), num_envs, seed, config, threads, **options)


def make_table(game: str, config: ConfigSource = None, seed: int | None = 0) -> Table:
    """One game, played by commands, with its events told and its dice open to being given."""
    return Table(get_game(game), config, seed)


def make_aec(game: str, config: ConfigSource = None, **options: Any) -> "TurnEnv":
    """A PettingZoo environment. `options`: `view`, `reward`, `observation`, `illegal`, `render_mode`."""
    from wargym.envs.adapters.aec import TurnEnv

    found = get_game(find_env(game)[0])
    return TurnEnv(found, config=found.config_under(rules_of(game), config), **options)


def make_sb3(
    env_id: str, num_envs: int = 1, seed: int | None = None, render_mode: str | None = None, **options: Any
) -> "BatchVecEnv":
    """A native Stable-Baselines3 `VecEnv`. `options` are those of `gymnasium.make`, and `threads`."""
    require("train", "make_sb3")
    from wargym.envs.adapters.sb3 import BatchVecEnv

    game, side = find_env(env_id)
    env = BatchVecEnv(
        _arena(game, num_envs, **{"side": side, "rules": rules_of(env_id), **options}), render_mode
    )
    if seed is not None:
        env.seed(seed)
    return env


def single_env(game: str, render_mode: str | None = None, **options: Any) -> SingleEnv:
    """What `gymnasium.make` calls."""
    return SingleEnv(_arena(game, 1, **options), render_mode)


single_env.metadata = METADATA  # type: ignore[attr-defined]  # `gymnasium.make` checks the render mode by it


def vector_env(
    game: str,
    num_envs: int = 1,
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> BatchVectorEnv:
    """What `gymnasium.make_vec` calls."""
    return BatchVectorEnv(_arena(game, num_envs, **options), render_mode, autoreset_mode)


def _arena(
    name: str,
    num_envs: int,
    opponent: AgentSource | Mapping[AgentSource, float] = "scripted",
    rules: str | None = None,
    config: ConfigSource = None,
    **options: Any,
) -> Arena:
    game = get_game(name)
    config = game.config_under(rules, config)
    weights = opponent if isinstance(opponent, Mapping) else {"": 1.0}
    is_weight = (isinstance(weight, Real) and 0 <= weight < math.inf for weight in weights.values())
    if not (all(is_weight) and any(weights.values()) and len(weights) <= MAX_OPPONENTS):
        raise InputError(f"opponent: give 1 to {MAX_OPPONENTS} agents, with weights of 0 or more, not all 0")
    sources = list(opponent) if isinstance(opponent, Mapping) else [opponent]
    agents = [load_agent(game, source) for source in sources]
    return Arena(game, num_envs, list(zip(agents, weights.values(), strict=True)), config=config, **options)
