"""The course of a race: who decides what, which commands are legal, and what each one sets off."""

from wargym.envs.chariot.codes import EventKind, Order, Pace, Phase, Refusal, Status
from wargym.envs.chariot.rules.builds import (
    CANNON,
    UPGRADES,
    fill_profile,
    may_buy,
    points_left,
    random_build,
)
from wargym.envs.chariot.rules.collisions import restart
from wargym.envs.chariot.rules.combat import (
    CANNON_MINIMUM,
    fight,
    fire_cannon,
    has_attack,
    may_split,
    shoot,
    shot_refusal,
    strike_refusal,
)
from wargym.envs.chariot.rules.damage import is_roadworthy, may_repair, repair
from wargym.envs.chariot.rules.geometry import clamp
from wargym.envs.chariot.rules.initiative import form_grid, roll_initiative
from wargym.envs.chariot.rules.movement import drive, judged, measure_route, roll_pace, route_refusal
from wargym.envs.chariot.rules.placing import end_race, in_the_race, remove_if_wrong_way
from wargym.envs.chariot.rules.sweeps import answer_attacks, sweep, sweep_attacks
from wargym.envs.chariot.state import CHOSEN_IN_PLAY, PARTS, Race, Setup
from wargym.envs.core.dice import pick
from wargym.envs.core.events import NOBODY, emit, listening
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.core.menu import Command


@kernel
def start(state: Race, setup: Setup) -> None:
    state.players = state.in_order = setup.players
    state.goal = setup.laps * setup.track.length
    for seat in range(state.players):
        state.team[seat] = state.order[seat] = seat
        state.chariots[seat].status = Status.RACING
    form_grid(state, setup.track)  # in seat order, until the first initiative
    _call_builder(state, setup, 0)


@kernel
def refusal(state: Race, setup: Setup, command: Command) -> int:
    seat, kind, option, target = int(state.to_move), command.kind, int(command.option), int(command.target)
    chariot = state.chariots[seat]
    stays_to_repair = setup.v1 and state.phase == Phase.REJOIN and kind == Order.REPAIR
    if not _fits_phase(state.phase, kind) and not stays_to_repair:
        return Refusal.WRONG_PHASE
    if not _is_option(kind, option):
        return Refusal.NO_SUCH_OPTION
    if kind == Order.BUY and not may_buy(chariot.build, option, setup.build_points):
        return Refusal.CANNOT_BUY
    if kind == Order.REPAIR and not may_repair(chariot, option):
        return Refusal.UNHURT
    if kind == Order.ROUTE:
        return route_refusal(state.move, command)
    if kind == Order.SWEEP or kind == Order.ANSWER:
        return exchange_refusal(state, target, option)
    if kind == Order.SHOOT:
        return shot_refusal(state, seat, target, command.amount)
    if kind == Order.STRIKE:
        return strike_refusal(state, seat, target, option)
    return Refusal.NONE


@kernel
def _fits_phase(phase: int, kind: int) -> bool:
    if kind == Order.PASS:
        return phase not in (Phase.INITIATIVE, Phase.PACE, Phase.ROUTE)
    return (phase, kind) in (
        (Phase.BUILD, Order.BUY),
        (Phase.INITIATIVE, Order.INITIATIVE),
        (Phase.REPAIR, Order.REPAIR),
        (Phase.REJOIN, Order.REJOIN),
        (Phase.PACE, Order.PACE),
        (Phase.ROUTE, Order.ROUTE),
        (Phase.SWEEP, Order.SWEEP),
        (Phase.ANSWER, Order.ANSWER),
        (Phase.ATTACK, Order.SHOOT),
        (Phase.ATTACK, Order.STRIKE),
    )


@kernel
def _is_option(kind: int, option: int) -> bool:
    if kind == Order.BUY:
        return 0 <= option < UPGRADES
    if kind == Order.REPAIR:
        return 0 <= option < PARTS
    if kind == Order.PACE:
        return Pace.STEADY <= option <= Pace.WHIP
    return kind != Order.INITIATIVE or abs(option) == 1


@kernel
def exchange(state: Race) -> tuple[int, int]:
    """In a sweep or its answer: whom the seat to move would attack, and with how many attacks."""
    chariot = state.chariots[state.to_move]
    if state.phase == Phase.SWEEP:
        return int(state.move.alongside), sweep_attacks(chariot)
    return int(state.move.seat), answer_attacks(chariot)


@kernel
def exchange_refusal(state: Race, target: int, at_driver: int) -> int:
    opponent, attacks = exchange(state)
    if target != opponent:
        return Refusal.BAD_TARGET
    return Refusal.NONE if may_split(state.chariots[target], attacks, at_driver) else Refusal.BAD_SPLIT


@kernel
def apply(state: Race, setup: Setup, command: Command) -> None:
    phase, seat = state.phase, int(state.to_move)
    error = setup.error if command.by_eye else 0.0
    if phase == Phase.BUILD:
        _buy(state, setup, command)
    elif phase == Phase.INITIATIVE:
        state.chariots[seat].sign = command.option
        _call_for_initiative(state, setup, seat + 1)
    elif phase == Phase.REPAIR or phase == Phase.REJOIN:
        _tend_wreck(state, setup, command)
    elif phase == Phase.PACE:
        roll_pace(state, command.option)
        state.phase = Phase.ROUTE
    elif phase == Phase.ATTACK:
        _attack(state, setup, command, error)
        _call_next_chariot(state, setup)
    elif command.kind == Order.SWEEP and sweep(state, setup.track, command.option):
        state.phase, state.to_move = Phase.ANSWER, state.move.alongside
    else:
        if command.kind == Order.ROUTE:
            measure_route(state.move, command, state.dice, error)
            for pivot in range(command.option):
                if command.points[pivot, 1] != 0:
                    _tell_error(state, setup, command.points[pivot, 0], state.move.route.straight[pivot + 1])
        elif command.kind == Order.ANSWER:
            fight(state, seat, command.target, answer_attacks(state.chariots[seat]), command.option)
        _drive_on(state, setup)


@kernel
def _buy(state: Race, setup: Setup, command: Command) -> None:
    chariot = state.chariots[state.to_move]
    if command.kind == Order.BUY:
        chariot.build |= 1 << int(command.option)
    if command.kind == Order.PASS or points_left(chariot.build, setup.build_points) == 0:
        _call_builder(state, setup, state.to_move + 1)


@kernel
def _call_builder(state: Race, setup: Setup, first: int) -> None:
    """Ask the next seat for its build. After the last, show them all and begin the race."""
    for seat in range(first, state.players):
        if setup.builds[seat] == CHOSEN_IN_PLAY:
            state.phase, state.to_move = Phase.BUILD, seat
            return
        state.chariots[seat].build = setup.builds[seat]
    for seat in range(state.players):
        chariot = state.chariots[seat]
        fill_profile(chariot.profile, chariot.build)
        for part in range(PARTS):
            chariot.wounds[part] = chariot.profile.wounds[part]
        emit(state.log, EventKind.BUILT, seat, NOBODY, 0)
    _begin_turn(state)


@kernel
def _next_in_race(state: Race, first: int) -> int:
    for seat in range(first, state.players):
        if in_the_race(state.chariots[seat]):
            return seat
    return NOBODY


@kernel
def _begin_turn(state: Race) -> None:
    state.turn += 1
    state.phase, state.to_move = Phase.INITIATIVE, _next_in_race(state, 0)
    for seat in range(state.players):
        state.chariots[seat].has_moved = False


@kernel
def _call_for_initiative(state: Race, setup: Setup, first: int) -> None:
    state.to_move = _next_in_race(state, first)
    if state.to_move == NOBODY:
        roll_initiative(state)
        if state.turn == 1:
            form_grid(state, setup.track)
        _call_next_chariot(state, setup)


@kernel
def _call_next_chariot(state: Race, setup: Setup) -> None:
    is_over = _next_in_race(state, 0) == NOBODY or (state.finishers > 0 and not setup.play_out)
    while not is_over and state.called < state.in_order:
        seat = state.order[state.called]
        chariot = state.chariots[seat]
        state.called += 1
        state.to_move, chariot.has_moved = seat, True
        if chariot.status == Status.RACING:
            _begin_move(state, setup)
            return
        if chariot.status == Status.WRECKED and chariot.wrecked_on < state.turn:
            state.phase = Phase.REJOIN if setup.v1 and is_roadworthy(chariot) else Phase.REPAIR
            return
    if is_over or state.turn >= setup.turn_limit:
        end_race(state)
    else:
        _begin_turn(state)


@kernel
def _tend_wreck(state: Race, setup: Setup, command: Command) -> None:
    """A turn beside the track is a restart or a repair. Under v0 it is a repair, and then maybe a restart."""
    if command.kind == Order.REPAIR:
        repair(state, state.to_move, command.option)
    if command.kind == Order.REJOIN:
        _begin_move(state, setup)
    elif setup.v1 and state.phase == Phase.REJOIN and command.kind == Order.PASS:
        state.phase = Phase.REPAIR
    elif not setup.v1 and state.phase == Phase.REPAIR and is_roadworthy(state.chariots[state.to_move]):
        state.phase = Phase.REJOIN
    else:
        _call_next_chariot(state, setup)


@kernel
def _begin_move(state: Race, setup: Setup) -> None:
    move, chariot = state.move, state.chariots[state.to_move]
    clear(move)
    move.seat, move.free_pivot = state.to_move, chariot.must_restart
    if chariot.must_restart:
        restart(state, setup.track, move.seat)
    move.began_at = chariot.progress
    state.phase = Phase.PACE


@kernel
def _drive_on(state: Race, setup: Setup) -> None:
    state.to_move = state.move.seat
    if drive(state, setup.track):
        state.phase = Phase.SWEEP
        return
    remove_if_wrong_way(state)
    if has_attack(state, state.move.seat):
        state.phase = Phase.ATTACK
    else:
        _call_next_chariot(state, setup)


@kernel
def _attack(state: Race, setup: Setup, command: Command, error: float) -> None:
    seat = state.to_move
    if command.kind == Order.STRIKE:
        fight(state, seat, command.target, 1, command.option)
    elif command.kind == Order.SHOOT and state.chariots[seat].profile.cannon:
        named = clamp(judged(state.dice, command.amount, error), CANNON_MINIMUM, CANNON)
        _tell_error(state, setup, command.amount, named)
        fire_cannon(state, seat, command.target, named)
    elif command.kind == Order.SHOOT:
        shoot(state, seat, command.target)


@kernel
def _tell_error(state: Race, setup: Setup, announced: float, measured: float) -> None:
    """The event's target and value are the two lengths, in tenths of an inch."""
    if listening(state.log) and setup.v1 and round(10 * announced) != round(10 * measured):
        emit(state.log, EventKind.MISJUDGED, state.to_move, round(10 * announced), round(10 * measured))


@kernel
def redraw(state: Race, setup: Setup, seat: int) -> None:
    """The secrets are the others' builds until all are shown, and their plus or minus until it is rolled."""
    for other in range(state.to_move + 1):
        chariot, has_chosen = state.chariots[other], other < state.to_move
        if other == seat:
            continue
        if state.phase == Phase.BUILD and setup.builds[other] == CHOSEN_IN_PLAY:
            chariot.build = random_build(state.dice, setup.build_points) if has_chosen else 0
        elif state.phase == Phase.INITIATIVE and has_chosen and in_the_race(chariot):
            chariot.sign = 2 * pick(state.dice, 2) - 1
