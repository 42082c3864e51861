"""The agents that `configs/agents.toml` and a game's `bots/agents.toml` describe."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from wargym.agents.bot_file import Bot, read_bot
from wargym.agents.playouts import ToTheCritic, ToTheEnd
from wargym.agents.policy import NetworkAgent
from wargym.agents.search import Budget, SearchAgent, habit_of
from wargym.envs.core.agent import Agent, Seated, in_driver
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import SHIPPED, Document, Section, validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_toml
from wargym.envs.core.game import Game
from wargym.envs.core.seeds import decision_uniforms, mixed

_LAPSE_STREAM = 1  # apart from the draws that the agents themselves make with the seed
_TAKE_A_BATCH = ("in_driver", "probabilities", "values", "rate", "prior")


class Search(Budget):
    habit: float = Field(1.5, ge=0, description="Without a network: the log-prior that `plays` has in hand.")
    depth: int | None = Field(None, ge=0, description="With one: own decisions before the critic judges.")
    luck: float = Field(
        0.0, ge=0, le=1, description="The share of each swing on the way that is put down to dice."
    )
    also: tuple[str, ...] = Field(
        (), description="With a `depth`: agents that stand in for `plays`, in equal shares of the rollouts."
    )


class Spec(Section):
    plays: str = Field(
        "scripted", description="The agent that it is, or that plays the other seats in its search."
    )
    network: str | None = Field(
        None, description="A bot file in the game's `bots`; `{side}` gives one a side."
    )
    side_network: dict[str, str] = Field({}, description="In place of that file, for a side.")
    temperature: float | None = Field(None, ge=0, description="In place of the network's own.")
    search: Search | None = None
    side_search: dict[str, Search] = Field({}, description="In place of `search`, for a side's own network.")
    lapses: float = Field(
        0.0, ge=0, le=1, description="The share of decisions that it leaves to `lapses_into`."
    )
    lapses_into: str = "greedy"
    under_v0: str | None = Field(None, description="The agent that plays in its place under the v0 rules.")

    def network_for(self, side: str) -> str:
        return self.side_network.get(side) or str(self.network).format(side=side)


class Specs(Document):
    agents: dict[str, Spec]
    guided: Search | None = None  # of "search:BOT"


@cache
def _files_of(game: Game) -> list[Specs]:
    paths = [SHIPPED / "agents.toml", SHIPPED / game.name / "bots" / "agents.toml"]
    return [validate(Specs, read_toml(path), path) for path in paths if path.is_file()]


@cache
def specs_of(game: Game) -> Mapping[str, Spec]:
    return {name: spec for file in _files_of(game) for name, spec in file.agents.items()}


def build(game: Game, spec: Spec, seed: int, seconds: float | None, load: Callable[[str], Agent]) -> Agent:
    """`load` gives another agent of the game by name."""
    agent: Agent
    if spec.under_v0:
        newest = spec.model_copy(update={"under_v0": None})
        return ByRules([load(spec.under_v0), build(game, newest, seed, seconds, load)])
    if spec.network and "{side}" in spec.network:
        own = (_for_side(spec, side) for side in game.sides)
        return BySide([build(game, each, seed, seconds, load) for each in own], list(game.sides.values()))
    if spec.network:
        others = map(load, (spec.plays, *(spec.search.also if spec.search else ())))
        agent = with_network(game, _shipped_bot(game, spec.network), spec, seed, seconds, *others)
    elif spec.search:
        habit = load(spec.plays)
        agent = SearchAgent(habit_of(habit, spec.search.habit), ToTheEnd(habit), spec.search, seed, seconds)
    else:
        agent = load(spec.plays)
    if spec.lapses:
        return Lapsing([agent, load(spec.lapses_into)], spec.lapses, seed)
    return agent


def _for_side(spec: Spec, side: str) -> Spec:
    search = spec.side_search.get(side, spec.search)
    return spec.model_copy(update={"network": spec.network_for(side), "search": search})


def with_network(
    game: Game, bot: Bot, spec: Spec, seed: int, seconds: float | None, others: Agent, *also: Agent
) -> Agent:
    network = NetworkAgent.of(game, bot, seed)
    if spec.temperature is not None:
        network = replace(network, temperature=spec.temperature)
    if spec.search is None:
        return network
    depth, luck = spec.search.depth, spec.search.luck
    playout = ToTheEnd(others) if depth is None else ToTheCritic(bot, network, others, depth, luck, also)
    return SearchAgent(network.prior, playout, spec.search, seed, seconds)


def search_with(game: Game, bots: Sequence[Bot], seed: int, seconds: float | None) -> Agent:
    """A search that a bot for each side guides. They play every seat of its rollouts."""
    if any(bot.card.observation for bot in bots):
        raise InputError("a search cannot be guided by a bot that has a custom observation")

    def by_side(agents: list[Agent]) -> Agent:
        return BySide(agents, list(game.sides.values())) if game.sides else agents[0]

    everybody, searches = by_side([NetworkAgent.of(game, bot, seed) for bot in bots]), []
    for bot, side in zip(bots, game.sides or [""], strict=True):
        search = next(file.guided for file in reversed(_files_of(game)) if file.guided)
        if bot.card.network.kind == "mlp" or bot.card.side not in (None, side):  # it has no critic there
            search = search.model_copy(update={"depth": None})
        searches.append(with_network(game, bot, Spec(search=search), seed, seconds, everybody))
    return by_side(searches)


def network_of(game: Game, name: str, side: str | None) -> Bot:
    """The network that a shipped agent plays that side with."""
    spec = specs_of(game).get(name)
    if spec and spec.network:
        return _shipped_bot(game, spec.network_for(side or next(iter(game.sides), "")))
    if spec and spec.plays in specs_of(game):
        return network_of(game, spec.plays, side)
    raise InputError(f"{game.name}'s {name} has no network")


@cache
def _shipped_bot(game: Game, name: str) -> Bot:
    return read_bot(SHIPPED / game.name / "bots" / f"{name}.safetensors", game)


@dataclass(frozen=True)
class _Shared:
    """Gives each decision to one of several agents."""

    agents: Sequence[Agent]

    def _deciders(self, batch: Batch) -> NDArray[np.integer]:
        raise NotImplementedError

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        return self._gather("act", np.zeros(len(batch), np.int64), batch, where)

    def _gather(
        self, method: str, answers: NDArray[Any], batch: Batch, where: ArrayLike | None
    ) -> NDArray[Any]:
        deciders = self._deciders(batch)
        for index, agent in enumerate(self.agents):
            if (rows := batch.playing(where) & (deciders == index)).any():
                answers[rows] = getattr(agent, method)(batch, rows)[rows]
        return answers


@dataclass(frozen=True)
class BySide(_Shared):
    seats: Sequence[tuple[int, ...]]

    def _deciders(self, batch: Batch) -> NDArray[np.integer]:
        return np.argmax([np.isin(batch.to_move, seats) for seats in self.seats], axis=0)

    def in_driver(self, batch: Batch) -> list[Seated | None]:
        sides = zip(self.seats, (in_driver(agent, batch) for agent in self.agents), strict=True)
        seated = {seat: own[seat] for seats, own in sides for seat in seats}
        return [seated.get(seat) for seat in range(batch.game.seats)]

    def values(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.float64]:
        return self._gather("values", np.full(batch.action_mask.shape, np.nan), batch, where)


@dataclass(frozen=True)
class ByRules:
    """The first agent under the v0 rules, and otherwise the second. It has the second's attributes."""

    agents: Sequence[Agent]

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.integer]:
        return self._under(batch).act(batch, where)

    def __getattr__(self, name: str) -> Any:
        if name == "agents" or name.startswith("__"):  # as while it is unpickled
            raise AttributeError(name)
        if name not in _TAKE_A_BATCH or not hasattr(self.agents[1], name):
            return getattr(self.agents[1], name)
        return lambda batch, *args, **named: getattr(self._under(batch), name)(batch, *args, **named)

    def _under(self, batch: Batch) -> Agent:
        return self.agents[getattr(batch.config, "v1", True)]


@dataclass(frozen=True)
class Lapsing(_Shared):
    lapses: float
    seed: int

    def _deciders(self, batch: Batch) -> NDArray[np.integer]:
        return (decision_uniforms(int(mixed(self.seed, _LAPSE_STREAM)), batch.state) < self.lapses).astype(
            int
        )
