"""A whole rollout as one kernel, for when the learner and all that it meets run inside the driver."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from wargym.envs.core.driver import CALLER, Driver, Job
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.lineup import OPEN_SEAT
from wargym.envs.core.memory import copy_into, unset
from wargym.envs.core.network import Network, Scratch, as_int, best_logit, rate
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int16, Record, sized
from wargym.envs.core.state import GAME_OVER, MAX_SEATS

NEGLIGIBLE = 1e-3  # an action with less chance has almost no gradient, and most actions are such

rules: Any = None  # bound by `recorder_of`


class Turn(Record):
    """One decision of the learner's. The first four fields are drawn beforehand."""

    draw: Float32  # from 0 to 1: it picks the action
    obeys: Bool  # the teacher's action is played instead
    next_seat: Int8  # the learner's seat and opponent in the next game, if this one ends
    next_opponent: Int8
    team: Int8
    done: Bool
    opponent: Int8  # of the game that ended, and its share of the win
    lost: Float32
    action: Int16
    taught: Int16
    kept: Int16  # how many actions' rows were recorded
    log_chance: Float32
    value: Float32
    rewards: Array[Float32] = sized(MAX_SEATS)


@cache
def recorder_of(driver: Driver) -> Callable[..., int]:
    return specialise(_record, rules=driver.rules)


@kernel
def _record(
    arrays: Any, network: Network, seating: Any, players: Any, teacher: Any, least: float, tape: Any
) -> int:
    """Play a row of `turns` in each game. Returns how many actions were kept: those with `least` chance.

    `players` are the opponents' bots and seeds by seat, and then the two numbers of an `Opening`.
    `teacher` is the teacher's bots and seeds, or CALLER for none.
    Unless `positions` is empty, it gets the state after each turn, and then the next game's first.
    """
    (states, setups, outputs, slots), (turns, views, features, actions, positions) = arrays, tape
    scratch, kept, noted = unset(Scratch), 0, 0
    for row in range(len(states)):
        state, output, slot, menu = states[row], outputs[row], slots[row], outputs[row].menu
        _seat(slot, seating[row], players)
        for step in range(turns.shape[1]):
            turn, seat = turns[row, step], state.to_move
            turn.team, turn.taught = _first_seat(state, seat), -1
            if teacher[0][seat] != CALLER:
                turn.taught = rules.decide(
                    teacher[0][seat], teacher[1][seat], state, setups[state.setup], menu
                )
            _sample(network, menu, turn, least, scratch)
            copy_into(views[row, step], output.seen)
            for action in range(len(menu.legal)):
                if scratch.prospects[action] > 0:
                    copy_into(features[kept], menu.features[action])
                    actions[kept], kept = action, kept + 1
            slot.job, slot.action, first = Job.ACT, turn.action, True
            while first or state.to_move == GAME_OVER:
                rules.run(state, setups, output, slot, False, False, (state, output, slot))
                if len(positions) and (first or state.to_move != GAME_OVER):
                    copy_into(positions[noted], state)
                    noted += 1
                if first and state.to_move == GAME_OVER:
                    _end(state, seating[row], turn)
                    _seat(slot, seating[row], players)
                slot.job, first = Job.RESTART, False
            _take_over(state, slot, seating[row], players)
        slot.bot[:] = CALLER
    return kept


@kernel
def _sample(network: Network, menu: Any, turn: Turn, least: float, scratch: Any) -> None:
    """Leaves the kept actions' weights, and 0 for the others, in the scratch's `prospects`."""
    view = as_int(menu.features.ctypes.data) - 4 * int(network.trunk[0].inputs)
    turn.value = rate(network, view, 0, as_int(menu.legal.ctypes.data), True, scratch)
    best, weights, total = best_logit(network, menu.legal, scratch), scratch.prospects, 0.0
    for action in range(len(menu.legal)):
        weights[action] = max(math.exp(scratch.logits[action] - best), 1e-30) if menu.legal[action] else 0.0
        total += weights[action]
    left, kept_total = turn.draw * total, 0.0
    for action in range(len(menu.legal)):
        if menu.legal[action] and left >= 0:
            turn.action, left = action, left - weights[action]
    if turn.obeys:
        turn.action = turn.taught
    for action in range(len(menu.legal)):
        if weights[action] > least * total or action == turn.action or action == turn.taught:
            turn.kept, kept_total = turn.kept + 1, kept_total + weights[action]
        else:
            weights[action] = 0.0
    turn.log_chance = math.log(weights[turn.action] / kept_total)


@kernel
def _first_seat(state: Any, seat: int) -> int:
    first = 0
    while state.team[first] != state.team[seat]:
        first += 1
    return first


@kernel
def _end(state: Any, seating: Any, turn: Turn) -> None:
    """Note how the game ended, and deal the seats of the next."""
    turn.done, turn.opponent, turn.lost = True, OPEN_SEAT, 1.0
    for seat in range(len(seating)):
        turn.rewards[seat], turn.opponent = state.result[seat], max(turn.opponent, seating[seat])
        if seating[seat] == OPEN_SEAT:
            turn.lost = min(turn.lost, 1 - state.outcome[seat])
        seating[seat] = OPEN_SEAT if state.team[seat] == state.team[turn.next_seat] else turn.next_opponent


@kernel
def _take_over(state: Any, slot: Any, seating: Any, players: Any) -> None:
    _, _, openers, opening = players
    for seat in range(len(seating)):
        if seating[seat] < openers and state.decisions >= opening:
            seating[seat], slot.bot[seat] = OPEN_SEAT, CALLER


@kernel
def _seat(slot: Any, seating: Any, players: Any) -> None:
    for seat in range(len(seating)):
        slot.bot[seat], slot.bot_seed[seat] = players[0][seating[seat], seat], players[1][seating[seat], seat]
