"""The fields that every game's state begins with, and the ways that a game ends."""

from collections.abc import Iterable
from typing import Annotated, Any

from wargym.envs.core.dice import Dice
from wargym.envs.core.events import Log
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Int8, Int32, Record, UInt64, sized

MAX_SEATS = 8
GAME_OVER = -1
EMPTY_SEAT = -1

Seat = Annotated[Int8, range(-1, MAX_SEATS)]
Relations = Iterable[tuple[str, Any]]


class GameState(Record):
    """A game's `start` receives it blank but for the dice, and must seat the players and set `to_move`."""

    game_id: UInt64  # made from the seed and the game's number; dice and bots are seeded from it
    dice: Dice
    log: Log
    setup: Int32  # which of the config's setups this game is played on
    decisions: Int32  # commands played so far
    to_move: Seat  # the seat that decides next, or GAME_OVER
    team: Array[Seat] = sized(MAX_SEATS)  # each seat's team, or EMPTY_SEAT
    outcome: Array[Float32] = sized(MAX_SEATS)  # once over, the share of the win of each seat's team
    result: Array[Float32] = sized(MAX_SEATS)  # once over, the reward: the outcome unless the game says more

    @staticmethod
    def relations(states: Any, setups: Any) -> Relations:
        """What the kernels rely on between fields: its words, and whether it holds in each named state.

        It is asked of unfinished games from outside, once each field is within its own limits.
        """
        return ()


@kernel
def finish(state: GameState, winners: int) -> None:
    """End the game. `winners` has one bit for each team that shares the win, `1 << team`."""
    teams = 0
    for team in range(MAX_SEATS):
        teams += (winners >> team) & 1
    for seat in range(MAX_SEATS):
        won = state.team[seat] != EMPTY_SEAT and (winners >> int(state.team[seat])) & 1 == 1
        state.outcome[seat] = state.result[seat] = 1.0 / teams if won else 0.0
    state.to_move = GAME_OVER
