"""The loops over a batch, written once and specialised for each game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from wargym.envs.core.dice import Dice, mix, pick
from wargym.envs.core.events import NOBODY
from wargym.envs.core.game import Game
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.memory import clear, copy_into, local, prefetch, size_of, unset
from wargym.envs.core.menu import Menu, nth_legal, withdraw_offers
from wargym.envs.core.network import network_action
from wargym.envs.core.records import Array, Bool, Codes, Float32, Int8, Int32, Record, UInt16, UInt64, sized
from wargym.envs.core.state import EMPTY_SEAT, GAME_OVER, MAX_SEATS, GameState

RANDOM_BOT = "random"
CALLER, NETWORK, ENTITY_NETWORK = 0, -1, -2  # in `Slot.bot`; scripted bots are numbered from 1

# Keep the streams that grow from one game's id apart.
_DICE, _NEXT_GAME = 1, 2

_MOST_FETCHED, _HEADER = 2048, 192  # bytes
_SORTED_AT_ONCE, _GROUPS = 4096, 256

rules: Any = None  # the game's kernels and this file's, bound by `driver_of`
first_bot: Any = None
other_bots: Any = None


class Job(Codes):
    IDLE = "leave the game alone"
    ACT = "play the slot's action, unless the game is over"
    START = "start the game whose id is in the state"
    RESTART = "start the game that follows this one"
    RESUME = "list the actions afresh"


class Slot(Record):
    """What Python asks of one game, and what the driver answers."""

    job: Int8
    done: Bool
    illegal: Bool
    action: Int32
    reward: Array[Float32] = sized(MAX_SEATS)
    outcome: Array[Float32] = sized(MAX_SEATS)
    bot: Array[Int8] = sized(MAX_SEATS)  # the compiled bot that plays each seat, or CALLER
    bot_seed: Array[UInt64] = sized(MAX_SEATS)  # or the address of a `Network`, which holds its own


class _Queue(Record):
    starts: Array[UInt16] = sized(_GROUPS + 1)
    rows: Array[UInt16] = sized(_SORTED_AT_ONCE)


@kernel
def _advance(states: Any, setups: Any, outputs: Any, slots: Any, autoreset: bool, hold: bool) -> None:
    """Do each slot's job, then play on until the caller has a real choice. `hold` stops at any decision."""
    queue = unset(_Queue)
    for first in range(0, len(states), _SORTED_AT_ONCE):
        count = _line_up(states, slots, first, len(setups) > 1, queue)
        for turn in range(count):
            row, following = first + queue.rows[turn], first + queue.rows[min(turn + 1, count - 1)]
            prefetch(slots[first + queue.rows[min(turn + 2, count - 1)]], _HEADER)
            upcoming = states[following], outputs[following], slots[following]
            rules.run(states[row], setups, outputs[row], slots[row], autoreset, hold, upcoming)


@kernel
def _line_up(states: Any, slots: Any, first: int, by_setup: bool, queue: _Queue) -> int:
    """List the rows that have a job. Games on one setup go together, so that its tables stay in the cache."""
    count, end = 0, min(len(states), first + _SORTED_AT_ONCE)
    for row in range(first, end):
        slot = slots[row]
        slot.done = slot.illegal = False
        slot.reward[:] = 0.0
        queue.rows[count] = row - first
        count += slot.job != Job.IDLE
    if by_setup and count > 2:
        queue.starts[:] = 0
        for row in range(first, end):
            if slots[row].job != Job.IDLE:
                queue.starts[(states[row].setup & _GROUPS - 1) + 1] += 1
        for group in range(_GROUPS):
            queue.starts[group + 1] += queue.starts[group]
        for row in range(first, end):
            if slots[row].job != Job.IDLE:
                group = states[row].setup & _GROUPS - 1
                queue.rows[queue.starts[group]] = row - first
                queue.starts[group] += 1
    return count


@kernel
def _fetch_mask(menu: Menu[Any]) -> None:
    prefetch(menu.commands[len(menu.commands) - 1], _HEADER)  # the mask follows it


@kernel
def _fetch_output(output: Any) -> None:
    """The view, and as many rows as the menu has offers: those are mostly its first."""
    menu = output.menu
    features = min(menu.count * menu.features.itemsize, _MOST_FETCHED)
    prefetch(output, size_of(output.seen) + features)
    prefetch(menu.commands[0], (menu.count + 1) * menu.commands.itemsize)


@kernel
def _run(
    state: GameState, setups: Any, output: Any, slot: Slot, autoreset: bool, hold: bool, upcoming: Any
) -> None:
    """`upcoming` are the state, output and slot of the game that will be played next.

    A large batch does not fit in the cache, and waiting for memory would cost as much as the rules. So they
    are fetched during this game, in three parts, since the processor stalls if it is asked for more at once.
    """
    menu, job, action = output.menu, int(slot.job), int(slot.action)
    (next_state, next_output, next_slot), fetches = upcoming, True
    if job == Job.ACT and state.to_move == GAME_OVER:
        return
    if job == Job.ACT and not menu.legal[action]:
        slot.illegal, action = True, nth_legal(menu, 0)
    prefetch(next_state, _HEADER)
    _fetch_mask(next_output.menu)
    while job != Job.IDLE:
        if job == Job.START or job == Job.RESTART:
            _blank(state, len(setups), job == Job.RESTART)
            rules.start(state, setups[state.setup])
        if job == Job.ACT:
            rules.apply(state, setups[state.setup], menu.commands[action])
            state.decisions += 1
        else:
            clear(menu.memo)
        setup = setups[state.setup]  # a command may have chosen another
        withdraw_offers(menu)
        prefetch(next_state, min(size_of(state), _MOST_FETCHED) * fetches)
        if state.to_move == GAME_OVER:
            clear(output.seen)
            if job == Job.ACT:
                _settle(state, slot)
            job = Job.RESTART if autoreset else Job.IDLE
            continue
        menu.brief = not hold and (rules.brief_bots >> max(int(slot.bot[state.to_move]), CALLER)) & 1
        rules.list_actions(state, setup, menu)
        if menu.count == 0 or state.decisions > rules.max_decisions:
            raise RuntimeError("the game has stalled: no action is legal, or it never ends")
        if fetches:
            prefetch(next_output.menu.commands[next_slot.action], _HEADER // 2)
            _fetch_output(next_output)
            rules.prefetch(next_state)
        seat, fetches = state.to_move, False
        if hold or (menu.count > 1 and slot.bot[seat] <= CALLER):
            clear(output.seen)
            rules.observe(state, setup, seat, output.seen)
        if hold or (menu.count > 1 and slot.bot[seat] == CALLER):
            job = Job.IDLE
        else:
            job, action = Job.ACT, rules.decide(slot.bot[seat], slot.bot_seed[seat], state, setup, menu)


@kernel
def _blank(state: GameState, setups: int, next_game: bool) -> None:
    game_id = mix(state.game_id, _NEXT_GAME) if next_game else state.game_id
    clear(state)
    state.game_id = game_id
    state.dice.stream = mix(game_id, _DICE)
    state.setup = pick(state.dice, setups)
    state.team[:] = EMPTY_SEAT


@kernel
def _settle(state: GameState, slot: Slot) -> None:
    slot.done = True
    for seat in range(MAX_SEATS):
        slot.reward[seat], slot.outcome[seat] = state.result[seat], state.outcome[seat]


@kernel
def _decide(bot: int, seed: Any, state: GameState, setup: Any, menu: Menu[Any]) -> int:
    if menu.count == 1:
        return nth_legal(menu, 0)
    if bot == NETWORK:
        return network_action(seed, state, menu, 0)
    if bot == ENTITY_NETWORK:
        return rules.entity_network(seed, state, setup, menu)
    dice = local(Dice)
    dice.stream = mix(mix(seed, state.game_id), state.decisions)
    action = rules.bots(bot, state, setup, menu, dice)
    if not (0 <= action < len(menu.legal) and menu.legal[action]):
        raise RuntimeError("a scripted bot chose an illegal action")
    return action


@kernel
def _bot_chain(bot: int, state: Any, setup: Any, menu: Any, dice: Dice) -> int:
    if bot == 1:
        return first_bot(state, setup, menu, dice)
    return other_bots(bot - 1, state, setup, menu, dice)


@kernel
def _no_bot(bot: int, state: Any, setup: Any, menu: Any, dice: Dice) -> int:
    return NOBODY


@kernel
def _no_network(address: Any, state: Any, setup: Any, menu: Any) -> int:
    return NOBODY


@kernel
def _random_bot(state: Any, setup: Any, menu: Menu[Any], dice: Dice) -> int:
    return nth_legal(menu, pick(dice, menu.count))


@kernel
def _choose(states: Any, setups: Any, outputs: Any, rows: Any, actions: Any, bot: int, seed: Any) -> None:
    for row in range(len(states)):
        if rows[row]:
            state = states[row]
            actions[row] = rules.decide(bot, seed, state, setups[state.setup], outputs[row].menu)


@kernel
def _observe(states: Any, setups: Any, outputs: Any, rows: Any, seats: Any, blanks: Any) -> None:
    """The mover's observation is ready, and mostly the zeros of illegal actions, which need no copying."""
    for index in range(len(rows)):
        row, blank = rows[index], blanks[index]
        state, output, seat = states[row], outputs[row], seats[row]
        prefetch(states[rows[min(index + 2, len(rows) - 1)]], _HEADER)
        _fetch_mask(outputs[rows[min(index + 2, len(rows) - 1)]].menu)
        _fetch_output(outputs[rows[min(index + 1, len(rows) - 1)]])
        clear(blank)
        if seat == state.to_move:
            copy_into(blank.seen, output.seen)
            for action in range(len(output.menu.legal)):
                if output.menu.legal[action]:
                    copy_into(blank.features[action], output.menu.features[action])
        elif state.team[seat] != EMPTY_SEAT:
            rules.observe(state, setups[state.setup], seat, blank.seen)


@kernel
def _redraw(states: Any, setups: Any, seats: Any, streams: Any) -> None:
    for row in range(len(states)):
        state = states[row]
        state.dice.stream = streams[row]
        if state.to_move != GAME_OVER:
            rules.redraw(state, setups[state.setup], seats[row])


@dataclass(frozen=True, eq=False)
class Driver:
    """One game's loops. Each is compiled when first called."""

    bots: tuple[str, ...]
    rules: ModuleType
    advance: Callable[..., None]
    choose: Callable[..., None]
    observe: Callable[..., None]
    redraw: Callable[..., None]


@cache
def driver_of(game: Game, entities: bool = False) -> Driver:
    """Only with `entities` does it play a network that reads them, so that nobody else compiles them."""
    bots = {RANDOM_BOT: _random_bot, **game.bots}
    chain = _no_bot
    for bot in reversed(bots.values()):
        chain = specialise(_bot_chain, first_bot=bot, other_bots=chain)
    bound = ModuleType(game.name)
    names = ("start", "list_actions", "apply", "observe", "redraw", "prefetch", "max_decisions")
    vars(bound).update({name: getattr(game, name) for name in names}, bots=chain)
    brief = [number for number, bot in enumerate(bots.values(), 1) if bot in (_random_bot, *game.brief_bots)]
    vars(bound).update(brief_bots=sum(1 << number for number in brief))
    vars(bound).update(
        entity_network=game.entities.player(game.actions) if entities and game.entities else _no_network
    )
    vars(bound).update(run=specialise(_run, rules=bound), decide=specialise(_decide, rules=bound))
    loops = (specialise(loop, rules=bound) for loop in (_advance, _choose, _observe, _redraw))
    return Driver(tuple(bots), bound, *loops)
