"""The draft as the engine plays it: one seat at a time, with seat 0's move hidden until seat 1 has moved."""

from wargym.envs.core.dice import pick, roll
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into, local
from wargym.envs.core.menu import Command
from wargym.envs.core.state import GAME_OVER
from wargym.envs.pairing.codes import (
    EVEN_SCORE,
    MAX_PLAYERS,
    EventKind,
    Objective,
    Order,
    Refusal,
    Step,
)
from wargym.envs.pairing.rules.armies import size
from wargym.envs.pairing.rules.blacklist import leaves_a_way_out, may_click, may_throw
from wargym.envs.pairing.rules.fresh import draw_advantage, draw_sheet
from wargym.envs.pairing.rules.noise import draw_estimates, redraw_truth
from wargym.envs.pairing.rules.objectives import final_chance, final_payoff
from wargym.envs.pairing.rules.procedure import (
    NO_MOVE,
    advance,
    ban,
    banned,
    has_a_say,
    is_last_round,
    list_moves,
    open_draft,
    places_in_play,
)
from wargym.envs.pairing.state import Moves, Position, Setup, State

POINTS_PER_REWARD = 10.0


@kernel
def start(state: State, setup: Setup) -> None:
    state.team[0], state.team[1] = 0, 1
    copy_into(state.match, setup.match)
    if setup.fresh_sheets:
        draw_sheet(state.match, state.dice)
    if setup.fresh_advantage:
        state.match.advantage = draw_advantage(state.dice)
    begin(state, setup)
    for _ in range(setup.random_steps):
        if state.draft.step != Step.CHOOSE or not is_last_round(state.draft, state.match):
            ours, theirs = _any_move(state, 0), _any_move(state, 1)
            advance(state.draft, state.match, ours, theirs, state.battles)
            _call_next_captain(state)


@kernel
def _any_move(state: State, side: int) -> int:
    moves = local(Moves).moves
    return int(moves[pick(state.dice, list_moves(state.draft, state.match, side, moves))])


@kernel
def begin(state: State, setup: Setup) -> None:
    """Begin a draft on the state's own match."""
    state.secret = NO_MOVE
    clear(state.battles)
    if setup.noise:
        for seat in range(2):
            draw_estimates(state, seat, setup.noise)
    open_draft(state.draft, state.match)
    _call_next_captain(state)


@kernel
def refusal(state: State, setup: Setup, command: Command) -> int:
    draft, side = state.draft, state.to_move
    if draft.step == Step.BLACKLIST and command.kind == Order.PASS:
        return Refusal.NONE
    if command.kind != order_at(draft.step):
        return Refusal.WRONG_STEP
    if command.kind == Order.BAR:
        return _ban_refusal(draft, command.actor, place_of(draft, command.option))
    if command.kind == Order.CHOOSE:
        return Refusal.NONE if _holds(draft.clicked[1 - side], command.actor) else Refusal.NOT_CLICKED
    hand = draft.hands[side] & ~draft.thrown[side]
    if not _holds(hand, command.actor):
        return Refusal.NOT_IN_HAND
    if command.kind == Order.THROW:
        return Refusal.NONE if may_throw(draft, side, 1 << command.actor) else Refusal.BARRED
    if not _holds(hand & ~(1 << command.actor), command.target):
        return Refusal.NOT_IN_HAND
    allowed = may_click(draft, side, draft.thrown[side], _move_of(draft, command))
    return Refusal.NONE if allowed else Refusal.BARRED


@kernel
def order_at(step: int) -> int:
    """The command that a step asks for: the two are numbered alike."""
    return step - Step.BLACKLIST + Order.BAR


@kernel
def _ban_refusal(draft: Position, army: int, place: int) -> int:
    if not _holds(draft.hands[1 - draft.holder], army):
        return Refusal.NOT_IN_HAND
    if place == NOBODY:
        return Refusal.NOT_DRAWN
    if _holds(draft.barred[place], army):
        return Refusal.ALREADY_BARRED
    return Refusal.NONE if leaves_a_way_out(draft, army, place) else Refusal.NO_WAY_OUT


@kernel
def _holds(armies: int, army: int) -> bool:
    return 0 <= army < MAX_PLAYERS and armies >> army & 1 == 1


@kernel
def place_of(draft: Position, scenario: int) -> int:
    for place in range(places_in_play(draft)):
        if draft.scenarios[place] == scenario:
            return place
    return NOBODY


@kernel
def _move_of(draft: Position, command: Command) -> int:
    if command.kind == Order.PASS:
        return NO_MOVE
    if command.kind == Order.BAR:
        return ban(command.actor, place_of(draft, command.option))
    return 1 << command.actor | (1 << command.target if command.kind == Order.CLICK else 0)


@kernel
def apply(state: State, setup: Setup, command: Command) -> None:
    move = _move_of(state.draft, command)
    if state.to_move == 0 and has_a_say(state.draft, state.match, 1):
        state.secret, state.to_move = move, 1
        return
    ours, theirs = (move, NO_MOVE) if state.to_move == 0 else (int(state.secret), move)
    state.secret, made = NO_MOVE, state.battles.count
    _announce(state, 0, ours)
    _announce(state, 1, theirs)
    advance(state.draft, state.match, ours, theirs, state.battles)
    for number in range(made, state.battles.count):
        emit(state.log, EventKind.PAIRED, NOBODY, NOBODY, number)
    if state.draft.step == Step.OVER:
        _finish(state)
        return
    _call_next_captain(state)


@kernel
def _announce(state: State, side: int, move: int) -> None:
    step = state.draft.step
    if move != NO_MOVE and step == Step.BLACKLIST:
        army, place = banned(move)
        emit(state.log, EventKind.BARRED, side, army, state.draft.scenarios[place])
    elif move != NO_MOVE and step != Step.CHOOSE:
        emit(state.log, EventKind.THREW if step == Step.THROW else EventKind.CLICKED, side, NOBODY, move)


@kernel
def _call_next_captain(state: State) -> None:
    if state.draft.step == Step.DRAW:
        _draw_scenarios(state)
    state.to_move = 0 if has_a_say(state.draft, state.match, 0) else 1


@kernel
def _draw_scenarios(state: State) -> None:
    draft, number, digit = state.draft, 0, 1
    for place in range(places_in_play(draft)):
        cards = size(draft.unplayed) - place
        if cards > 1:
            number += digit * (roll(state.dice, cards) - 1)
            digit *= cards
    advance(draft, state.match, number, NO_MOVE, state.battles)
    for place in range(places_in_play(draft)):
        emit(state.log, EventKind.DREW, place % 2, place, draft.scenarios[place])


@kernel
def _finish(state: State) -> None:
    """No battle is fought, so the outcome is each team's chance of winning, and the result the objective."""
    match, draft = state.match, state.draft
    chance, result = final_chance(match, draft), final_payoff(match, draft)
    state.outcome[0], state.outcome[1] = chance, 1.0 - chance
    if match.objective == Objective.POINTS:
        result = (result - EVEN_SCORE * match.players) / POINTS_PER_REWARD
    is_chance = match.objective == Objective.WIN or match.objective == Objective.MAJORITY
    state.result[0], state.result[1] = result, 1.0 - result if is_chance else -result
    state.to_move = GAME_OVER


@kernel
def redraw(state: State, setup: Setup, seat: int) -> None:
    if seat == 1 and state.to_move == 1:
        state.secret = _any_move(state, 0)
    if setup.noise:
        redraw_truth(state, seat, setup.noise)
