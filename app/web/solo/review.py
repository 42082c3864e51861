"""The decisions that cost the most, found by playing on from each and from a bot's choice in its place.

A person's order need not be on the bots' menu, so both are tried by rollouts, on the same dice. Among many
decisions some look bad by luck alone: the worst are therefore measured again on other dice, and
marked only if the loss is then clear of its margin. The bot is the one that plays the rollouts, since
another's choice may belong to a plan that they would not follow.
"""

import bisect
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import load_agent
from wargym.envs.core.lineup import Lineup
from wargym.envs.core.seeds import mixed
from wargym.envs.core.table import Table
from wargym.web.history import Order
from wargym.web.jobs import Progress
from wargym.web.solo.bots import choose
from wargym.web.solo.legality import legal
from wargym.web.solo.saved_game import SavedGame
from wargym.web.speech import speaking_of
from wargym.web.store import Json

SECONDS = 6.0  # of processor time for each of the two passes, so that a busy computer finds the same
SHORTLIST, MOST_MARKS = 6, 3
LEAST_COST = 0.01  # in chance of winning

_DRAWS_AT_ONCE, _FIRST_DRAWS, _SECOND_DRAWS = 8, 48, 400
_Z_95 = 1.96
_BOT = "scripted"


def costliest(saved: SavedGame, progress: Progress) -> list[Json]:
    """The costliest first. Each has the moment before it, and its cost in chance of winning."""
    decisions = [number for number in saved.decisions if number <= saved.moments[-1]]
    suspicion: dict[int, float] = {}
    for done, number in enumerate(decisions):
        progress(done / len(decisions) / 2)
        _, losses = _losses(saved, number, range(_FIRST_DRAWS), SECONDS / len(decisions))
        suspicion[number] = losses.mean()
    marks = []
    for done, number in enumerate(sorted(decisions, key=lambda number: -suspicion[number])[:SHORTLIST]):
        progress(0.5 + done / SHORTLIST / 2)
        draws = range(_FIRST_DRAWS, _FIRST_DRAWS + _SECOND_DRAWS)
        better, losses = _losses(saved, number, draws, SECONDS / SHORTLIST)
        if losses.mean() > max(_margin(losses), LEAST_COST):
            marks.append(_mark(saved, number, better, losses))
    return sorted(marks, key=lambda mark: -mark["cost"])[:MOST_MARKS]


def _margin(losses: NDArray[np.float64]) -> float:
    return _Z_95 * float(losses.std(ddof=1)) / len(losses) ** 0.5


def _losses(saved: SavedGame, number: int, draws: range, seconds: float) -> tuple[Order, NDArray[np.float64]]:
    """The bot's order in place of a step's, and what it gains on each draw that there is time for."""
    table, played = saved.table(number - 1), saved.steps[number].order
    better = saved.host.adopt(Order.of(table.offers()[choose(saved, table, _BOT)]))
    if played is None or played == better or not legal(table, [played]):  # the rules may have changed
        return better, np.zeros(2)
    losses, deadline = [], time.thread_time() + seconds
    for first in draws[::_DRAWS_AT_ONCE]:
        seeds = mixed(number, np.arange(first, first + _DRAWS_AT_ONCE))
        losses.append(_outcomes(table, better, seeds) - _outcomes(table, played, seeds))
        if time.thread_time() > deadline:
            break
    return better, np.concatenate(losses)


def _outcomes(table: Table, order: Order, seeds: Sequence[int] | NDArray[np.uint64]) -> NDArray[np.float64]:
    seat, command = int(table.to_move[0]), order.command()
    games = table.take(np.zeros(len(seeds), int))
    states = games.copy_states()
    for row, seed in enumerate(seeds):
        trial = table.sample(seat, int(seed))
        trial.play(command)
        states[row] = trial.position
    games.restore(states, hold=True)
    games.renumber(np.asarray(seeds, np.uint64))
    lineup = Lineup(games, [load_agent(table.game, _BOT)])
    lineup.seating[:] = 0
    lineup.play(games.playing())
    return games.state["outcome"][:, seat].astype(np.float64)


def _mark(saved: SavedGame, number: int, better: Order, losses: NDArray[np.float64]) -> Json:
    table, played = saved.table(number - 1), saved.steps[number].order
    assert played is not None
    with speaking_of(table.game):
        return {
            "moment": bisect.bisect_left(saved.moments, number) - 1,
            "cost": float(losses.mean()),
            "margin": _margin(losses),
            "games": len(losses),
            "played": table.describe(played.command()),
            "better": table.describe(better.command()),
            "sketch": saved.host.preview(table, better).sketch,
        }
