"""Turning a name, a path or a class's address into an agent."""

import math
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from wargym.agents.bot_file import Bot, read_bot
from wargym.agents.named import build, network_of, search_with, specs_of
from wargym.agents.policy import NetworkAgent
from wargym.envs.adapters.custom import ObservationFunction
from wargym.envs.core.agent import Agent, CompiledBot
from wargym.envs.core.config import expanded, is_path
from wargym.envs.core.driver import driver_of
from wargym.envs.core.errors import InputError, unknown
from wargym.envs.core.extras import require
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import import_own, is_address
from wargym.envs.core.seeds import checked_seed
from wargym.envs.registry import get_game

AgentSource = str | Path | Agent

RUN_BOT = "bot.safetensors"
SEARCH = "search:"


def agent_names(game: Game) -> list[str]:
    return [*driver_of(game).bots, *game.agents, *specs_of(game)]


def load_agent(
    game: str | Game,
    agent: AgentSource,
    seed: int = 0,
    *,
    seconds: float | None = None,
    observation: ObservationFunction | None = None,
    trust: bool = False,
) -> Agent:
    """An agent from its name, the path of a run or a bot file, or "module:Class"; or the agent given.

    "search:BOT" is a search that the network of any such bot guides.
    `seconds` gives an agent that searches that long for each decision, in place of its count of rollouts.
    A bot trained on a custom observation needs that function: pass it, or let the file name it with `trust`.
    `trust` also admits Stable-Baselines3's own zip files, which can run code as they load.
    """
    game, seed = get_game(game), checked_seed(seed)
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"seconds must be a positive number, not {seconds}")
    if isinstance(agent, Agent):
        return agent
    if not isinstance(agent, str | Path):
        raise TypeError(f"an agent is a name, a path or an object with `act`, not {type(agent).__name__}")
    if isinstance(agent, str):
        if agent in driver_of(game).bots:
            return CompiledBot(game, agent, seed)
        if agent in game.agents:
            return resolve_name(game.agents[agent])(seed)
        if spec := specs_of(game).get(agent):
            return build(game, spec, seed, seconds, partial(load_agent, game, seed=seed, seconds=seconds))
        if agent.startswith(SEARCH) and not is_address_of_code(agent, game):
            bots = [
                load_bot(game, agent.removeprefix(SEARCH), side, trust=trust) for side in game.sides or [None]
            ]
            return search_with(game, bots, seed, seconds)
        if is_address(agent):
            return _own_agent(agent)
        if not is_path(agent) and not Path(agent).exists():
            names = agent_names(game)
            raise InputError(
                f"{unknown(f'{game.name} agent', agent, names)} Or give a run's folder or a bot file."
            )
    path = expanded(agent)
    if path.suffix == ".zip":
        return _sb3_agent(game, path, seed, observation, trust)
    return _trained_agent(game, bot_path(path), seed, observation, trust)


def load_bot(game: Game, source: str | Path, side: str | None = None, *, trust: bool = False) -> Bot:
    """The network of a shipped agent, a run or a bot file."""
    if source in agent_names(game):
        return network_of(game, str(source), side)
    if isinstance(source, str) and not is_path(source) and not Path(source).exists():
        raise InputError(
            f"{unknown(f'{game.name} bot', source, specs_of(game))} Or give a run or a bot file."
        )
    return read_bot(bot_path(source), game, trust=trust)


def bot_path(source: str | Path) -> Path:
    path = expanded(source)
    return path / RUN_BOT if path.is_dir() else path


def is_address_of_code(source: str, game: Game) -> bool:
    """Whether `source` is "module:name", and not "search:BOT". A module may be called search too."""
    bot = source.removeprefix(SEARCH)
    return is_address(source) and (bot == source or not (bot in agent_names(game) or Path(bot).exists()))


def _own_agent(address: str) -> Agent:
    found = import_own(address)
    agent = found() if isinstance(found, type) else found
    if not isinstance(agent, Agent):
        raise InputError(f"{address}: not an agent: it has no method act(batch, where=None)")
    return agent


def _trained_agent(
    game: Game, path: Path, seed: int, observation: ObservationFunction | None, trust: bool
) -> Agent:
    bot = read_bot(path, game, trust=trust)
    if bot.card.observation and observation is None:
        if not trust:
            raise InputError(
                f"{path}: it was trained on the observation function {bot.card.observation}. "
                "Pass that as observation=, or allow it to be imported with --trust (trust=True)"
            )
        observation = import_own(bot.card.observation)
    return NetworkAgent.of(game, bot, seed, observation)


def _sb3_agent(
    game: Game, path: Path, seed: int, observation: ObservationFunction | None, trust: bool
) -> Agent:
    if not trust:
        raise InputError(
            f"{path}: a Stable-Baselines3 zip can run code as it loads. If it is yours, add --trust"
        )
    require("train", "a Stable-Baselines3 zip")
    from wargym.agents.sb3_zip import read_zip

    return read_zip(path, game, seed, observation)
