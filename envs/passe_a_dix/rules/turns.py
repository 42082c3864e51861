"""A turn: initiative, alternate goes, and the check for victory when both players have passed."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.state import finish
from wargym.envs.passe_a_dix.codes import Ending, EventKind, Phase
from wargym.envs.passe_a_dix.rules.models import band_of, has, health, is_present, mind, seat_of, survivors
from wargym.envs.passe_a_dix.rules.profile import Skill
from wargym.envs.passe_a_dix.rules.rolls import WHITE, opposed_roll
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

WINNING_SCORE = 35  # unless the config says otherwise
MOST_POINTS = 60  # that count toward a goal average
TILT = 0.1  # the most by which goal average moves the reward of a draw
FEWEST_MODELS = 2
RED_WINS, BLUE_WINS, DRAW = 0b01, 0b10, 0b11


@kernel
def begin_turn(state: State) -> None:
    state.turn += 1
    state.passes = 0
    emit(state.log, EventKind.TURN, NOBODY, NOBODY, state.turn)
    for index in range(MODELS):
        refresh(state, index)
    for number in range(len(state.pebbles)):
        state.pebbles[number].best[:] = 0
    red, blue = initiative_model(state, 0), initiative_model(state, 1)
    winner = (
        red if opposed_roll(state.dice, initiative_roll(state, red), initiative_roll(state, blue)) else blue
    )
    emit(state.log, EventKind.INITIATIVE, winner, NOBODY, 0)
    state.phase, state.to_move = Phase.INITIATIVE, seat_of(winner)


@kernel
def refresh(state: State, index: int) -> None:
    model = state.models[index]
    model.ap = model.profile.ap if is_present(state, index) else 0
    model.activated = model.halted = model.stumbled = model.buffeted = False
    model.harvested = model.commanded = False
    model.cast[:] = False
    if model.thorns_fading:
        model.thorns, model.thorns_fading = 0, False


@kernel
def initiative_roll(state: State, index: int) -> tuple[int, int, int]:
    model = state.models[index]
    return WHITE if has(model, Skill.LEADER) else health(model), 0, mind(state, index)


@kernel
def initiative_model(state: State, seat: int) -> int:
    """The model with the best roll for the initiative: each step of health is worth about a point."""
    chosen, best = NOBODY, 0
    for index in band_of(seat):
        if is_present(state, index):
            colour, _, attribute = initiative_roll(state, index)
            if chosen == NOBODY or attribute - colour > best:
                chosen, best = index, attribute - colour
    return chosen


@kernel
def choose_first_player(state: State, goes_first: bool) -> None:
    state.must_activate = not goes_first
    give_go(state, state.to_move if goes_first else 1 - state.to_move)


@kernel
def give_go(state: State, seat: int) -> None:
    state.phase, state.player, state.to_move = Phase.ACTIVATE, seat, seat


@kernel
def pass_go(state: State, setup: Setup) -> None:
    state.passes += 1
    if state.passes < 2:
        give_go(state, 1 - state.player)
        return
    state.ending = ending(state, setup)
    if state.ending == Ending.NONE:
        begin_turn(state)
    else:
        finish(state, winners(state, setup))
        if setup.v1 and state.outcome[0] == state.outcome[1]:
            tilt_draw(state)


@kernel
def tilt_draw(state: State) -> None:
    """The reward leans toward the better goal average, as a tournament's ranking does. It is still a draw."""
    lead = min(state.scores[0], MOST_POINTS) - min(state.scores[1], MOST_POINTS)
    state.result[0] += TILT * lead / MOST_POINTS
    state.result[1] -= TILT * lead / MOST_POINTS


@kernel
def ending(state: State, setup: Setup) -> int:
    if max(state.scores[0], state.scores[1]) >= setup.points_to_win:
        return Ending.BOTH if min(state.scores[0], state.scores[1]) >= setup.points_to_win else Ending.TARGET
    if min(survivors(state, 0), survivors(state, 1)) < FEWEST_MODELS:
        return Ending.TOO_FEW
    return Ending.TIME if state.turn >= setup.turns else Ending.NONE


@kernel
def winners(state: State, setup: Setup) -> int:
    if state.ending != Ending.TARGET:
        if not setup.break_draws:
            return DRAW
        red_stands, blue_stands = survivors(state, 0) >= FEWEST_MODELS, survivors(state, 1) >= FEWEST_MODELS
        if red_stands != blue_stands:
            return RED_WINS if red_stands else BLUE_WINS
    lead = state.scores[0] - state.scores[1]
    return RED_WINS if lead > 0 else BLUE_WINS if lead < 0 else DRAW
