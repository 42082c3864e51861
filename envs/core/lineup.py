"""Agents seated at a batch's games, and played together."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.agent import Agent, Seated, in_driver
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.driver import CALLER
from wargym.envs.core.errors import InputError, errors_at
from wargym.envs.core.state import EMPTY_SEAT

OPEN_SEAT = -1


class Lineup:
    """`seating`, (n, seats), holds the index of each seat's agent, or OPEN_SEAT where the caller plays.

    Scripts and networks play in the driver. Any other agent is asked once for all the games that wait on it.
    """

    def __init__(self, batch: Batch, agents: Sequence[Agent]) -> None:
        self.batch, self.seating = batch, np.full(batch.team.shape, OPEN_SEAT, np.int8)
        self.field(agents)

    def field(self, agents: Sequence[Agent]) -> None:
        """Put other agents in the same places."""
        caller, seats = Seated(CALLER, 0), self.batch.game.seats
        seated = [[each or caller for each in in_driver(agent, self.batch)] for agent in agents]
        self.agents, self._seated, self._seats = agents, [*seated, [caller] * seats], np.arange(seats)
        self.bots = np.array([[each.bot for each in row] for row in self._seated], np.int8)
        self.seeds = np.array([[each.seed for each in row] for row in self._seated], np.uint64)
        self.all_compiled = bool((self.bots[:-1] != CALLER).all())

    def __getstate__(self) -> dict[str, Any]:
        """A network's address is of no use in a copy."""
        return {"batch": self.batch, "seating": self.seating, "agents": self.agents}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self.batch, self.seating = stored["batch"], stored["seating"]
        self.field(stored["agents"])

    def play(self, rows: Rows, actions: NDArray[np.int64] | None = None) -> None:
        """Play the caller's checked actions, if any, and then on to an open seat or the end."""
        self.play_compiled(rows, actions)
        while not self.all_compiled and (rows := self.waiting(rows)).any():
            self.play_compiled(rows, self.answers(rows))

    def play_compiled(self, rows: Rows, actions: NDArray[np.int64] | None = None) -> None:
        """Like `play`, but a game also stops at an agent that is not compiled."""
        self.batch.play_bots(*self._compiled(), rows, actions)

    def player(self) -> Callable[[int], bool]:
        """`play_compiled` for a batch of one game and a legal action, as the seats now stand."""
        return self.batch.player(*self._compiled())

    def _compiled(self) -> tuple[NDArray[np.int8], NDArray[np.uint64]]:
        places = self.seating * np.intp(len(self._seats)) + self._seats
        return self.bots.take(places), self.seeds.take(places)

    def waiting(self, rows: Rows | None = None) -> Rows:
        """The games of `rows` in which one of the agents is to move."""
        return self.batch.playing(rows) & (self._movers() != OPEN_SEAT)

    def answers(self, rows: Rows) -> NDArray[np.int64]:
        """The agents' actions in games that wait on them, and 0 elsewhere."""
        movers, actions = self._movers(), np.zeros(len(self.batch), np.int64)
        for index in np.unique(movers[rows]):
            actions += legal_actions(self.agents[index], self.batch, rows & (movers == index))
        return actions

    def _movers(self) -> NDArray[np.int8]:
        return self.seating[np.arange(len(self.batch)), self.batch.to_move]


def play_out(batch: Batch, agent: Agent, actions: NDArray[np.int64] | None = None) -> None:
    """Play the checked actions, if any, and then let one agent play every seat to the end."""
    lineup = Lineup(batch, [agent])
    lineup.seating[:] = 0
    lineup.play(batch.playing(), actions)


def legal_actions(agent: Agent, batch: Batch, rows: Rows) -> NDArray[np.int64]:
    """The agent's actions in `rows`, and 0 elsewhere. An illegal one is an error that names the agent."""
    actions = agent.act(batch, where=rows)
    with errors_at(type(agent).__name__, TypeError, ValueError):
        checked = batch.checked_actions(actions, rows)
        batch.refuse_illegal(checked, rows)
    return checked


def seats_in_turn(batch: Batch, seats: Sequence[int], turns: NDArray[np.uint64]) -> NDArray[np.int64]:
    """For each game, the seat that comes up at that turn of a rotation through those of `seats` in use."""
    in_use = np.array([seat for seat in seats if batch.team[0, seat] != EMPTY_SEAT])
    if not len(in_use):
        raise InputError(f"this config of {batch.game.name} leaves seat {seats[0]} empty")
    return in_use[turns % np.uint64(len(in_use))]


def teammates(batch: Batch, seat: NDArray[np.int64]) -> NDArray[np.bool_]:
    """(n, seats): which seats are on the team of each game's `seat`."""
    return batch.team == batch.team[np.arange(len(batch)), seat][:, None]


def rival_teams(batch: Batch) -> int:
    """How many other teams each one faces."""
    return len(set(batch.team[0]) - {EMPTY_SEAT}) - 1
