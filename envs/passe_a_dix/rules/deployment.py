"""Deploying, card by card."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import is_free, place
from wargym.envs.ground.geometry import base
from wargym.envs.passe_a_dix.codes import Phase, Refusal
from wargym.envs.passe_a_dix.rules.field import is_on_table, is_within_zone
from wargym.envs.passe_a_dix.rules.models import among, band_of, only, seat_of
from wargym.envs.passe_a_dix.rules.profile import Band
from wargym.envs.passe_a_dix.rules.rolls import WHITE, opposed_roll
from wargym.envs.passe_a_dix.rules.sight import height_at
from wargym.envs.passe_a_dix.rules.turns import begin_turn
from wargym.envs.passe_a_dix.state import Setup, State


@kernel
def begin_deployment(state: State, setup: Setup) -> None:
    red, blue = setup.lists[0, state.lists[0]], setup.lists[1, state.lists[1]]
    state.phase, state.to_move = Phase.DEPLOY, first_to_deploy(state, red, blue)


@kernel
def first_to_deploy(state: State, red: Band, blue: Band) -> int:
    """The side with more cards, or else the loser of an opposed Mind roll."""
    if red.cards != blue.cards:
        return int(blue.cards > red.cards)
    return int(opposed_roll(state.dice, (WHITE, 0, best_mind(red)), (WHITE, 0, best_mind(blue))))


@kernel
def best_mind(band: Band) -> int:
    best = 0
    for rank in range(band.count):
        best = max(best, band.profiles[rank].mind)
    return best


@kernel
def waiting(state: State, seat: int, card: int) -> int:
    """The set of the seat's models that are not yet deployed: those of one card, or with NOBODY all."""
    models = 0
    for index in band_of(seat):
        if among(state.undeployed, index) and (card == NOBODY or state.models[index].profile.card == card):
            models |= only(index)
    return models


@kernel
def spot_refusal(state: State, setup: Setup, index: int, x: float, y: float) -> int:
    if not is_within_zone(seat_of(index), base(x, y, state.bodies.radius[index])):
        return Refusal.OUTSIDE_ZONE
    free = is_on_table(x, y) and is_free(setup.ground, state.bodies, index, x, y, 0.0)
    return Refusal.NONE if free else Refusal.NO_ROOM


@kernel
def deploy(state: State, setup: Setup, index: int, x: float, y: float) -> None:
    model, seat = state.models[index], seat_of(index)
    place(state.bodies, index, x, y)
    model.height = height_at(state, setup, model, base(x, y, model.profile.radius))
    state.undeployed &= ~only(index)
    state.deploying = model.profile.card if waiting(state, seat, model.profile.card) else NOBODY
    if not state.undeployed:
        begin_turn(state)
    elif state.deploying == NOBODY and waiting(state, 1 - seat, NOBODY):
        state.to_move = 1 - seat
