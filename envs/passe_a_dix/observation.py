"""What a seat sees. The table is turned so that it always deploys at the near edge."""

from wargym.envs.core.dice import pick
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.lanes import members
from wargym.envs.passe_a_dix.codes import DECISIONS, Phase
from wargym.envs.passe_a_dix.menu.features import AP, ATTRIBUTE, LIFE, POINTS
from wargym.envs.passe_a_dix.menu.prospects import banked, best_catcher
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.field import MIDLINE, PEBBLES, as_seen_by, from_centre
from wargym.envs.passe_a_dix.rules.melee import choosing, may_play
from wargym.envs.passe_a_dix.rules.models import (
    first_of,
    life_left,
    present,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.pebbles import pebble_base
from wargym.envs.passe_a_dix.rules.profile import CARDS, MAX_BAND
from wargym.envs.passe_a_dix.rules.shooting import is_armed
from wargym.envs.passe_a_dix.rules.throws import LONGEST_ESTIMATE, arm_of
from wargym.envs.passe_a_dix.state import ATTACKER, Setup, State

STONES = 10.0
MIGHT = 1000.0
LARGEST = 8.0  # greater scores and might look alike


class PebbleView(Record):
    across: Float32  # from −1 to 1
    forward: Float32  # from −1 at the seat's own edge to 1
    holder: Float32  # 1 for the seat's own model, −1 for an enemy, 0 on the ground
    best: Array[Float32] = sized(2)  # this turn's best throw with it, over 15; own first
    prospect: Float32  # expected points of its bearer's best throw, over 15; like the next two, × `holder`
    ap: Float32  # that its bearer has left, over 4
    fighting: Float32  # 1 if its bearer is in combat


class SideView(Record):
    score: Float32  # over `points_to_win`
    models: Float32  # on the table, over 10
    across_midline: Float32  # those in the other side's half, over 10
    fighting: Float32  # those in combat, over 10
    shooters: Float32  # those that could shoot, over 10
    life: Float32  # boxes left, over 100
    might: Float32  # the sum of Combat × AP × boxes left, over 1,000
    ap: Float32  # left, over 20
    waiting: Float32  # the AP of models not yet activated, over 20
    pebbles: Float32  # carried, over 3
    prospects: Float32  # the sum of its pebbles' `prospect`


class ModelView(Record):
    across: Float32  # from −1 to 1; the whole row is 0 for a model that is not on the table
    forward: Float32  # from −1 at the seat's own edge to 1
    life: Float32  # boxes left, over 10
    ap: Float32  # left, over 4; negative once it has been activated


class ActorView(Record):
    arm: Float32  # the most that it may estimate, over 15
    life: Float32  # boxes left, over 10
    fighting: Float32  # 1 in combat
    combat: Float32  # over 10
    ap: Float32  # left, over 4
    activated: Float32  # 1 once it has been activated this turn
    forward: Float32  # from −1 at its own edge to 1
    banked: Float32  # this turn's best throw with the pebble that it carries, over 15
    concentration: Float32  # over 4
    components: Float32  # over 10
    stones: Float32  # over 10


class View(Record):
    phase: Array[Float32] = sized(
        DECISIONS
    )  # one-hot, from Deploy to Upgrade in the manual's list of decisions
    time: Float32  # the turn, over the last turn
    own_go: Float32  # 1 during the seat's own go
    passed: Float32  # 1 if one more pass ends the turn
    lead: Float32  # the seat's score less the opponent's, over `points_to_win`
    sides: Array[SideView] = sized(2)  # own first
    actor: ActorView  # the model that the decision is about, if there is one
    pebbles: Array[PebbleView] = sized(PEBBLES)  # in the order in which they started, from −1 to 1 across
    models: Array[ModelView] = sized(2, MAX_BAND)  # own first, each side in the order of its list


@kernel
def observe(state: State, setup: Setup, seat: int, view: View) -> None:
    view.phase[shown_phase(state.phase)] = 1.0
    view.time, view.own_go, view.passed = state.turn / setup.turns, state.player == seat, state.passes
    for whose in range(2):
        view.sides[whose].score = min(state.scores[seat ^ whose] / setup.points_to_win, LARGEST)
        observe_side(state, seat ^ whose, view.sides[whose])
        for index in members(present(state, seat ^ whose)):
            observe_model(state, seat, index, view.models[whose, index - (seat ^ whose) * MAX_BAND])
    view.lead = view.sides[0].score - view.sides[1].score
    for number in range(PEBBLES):
        pebble = view.pebbles[number]
        observe_pebble(state, setup, seat, PEBBLES - 1 - number if seat else number, pebble)
        side = view.sides[int(pebble.holder < 0)]
        side.pebbles += abs(pebble.holder) / PEBBLES
        side.prospects += abs(pebble.prospect)
    if actor_of(state) != NOBODY:
        observe_actor(state, actor_of(state), view.actor)


@kernel
def shown_phase(phase: int) -> int:
    """Setting up shows as deployment, and a drop under attack as a reaction."""
    return phase if phase < DECISIONS else Phase.REACT if phase == Phase.DROP else Phase.DEPLOY


@kernel
def observe_model(state: State, seat: int, index: int, view: ModelView) -> None:
    model = state.models[index]
    view.across = from_centre(seat, state.bodies.x[index])
    view.forward = from_centre(seat, state.bodies.y[index])
    view.life, view.ap = life_left(model) / LIFE, (-model.ap if model.activated else model.ap) / AP


@kernel
def observe_side(state: State, seat: int, view: SideView) -> None:
    models = across = fighting = shooters = life = might = ap = waiting = 0
    for index in members(present(state, seat)):
        model = state.models[index]
        models, across = models + 1, across + (as_seen_by(seat, state.bodies.y[index]) > MIDLINE)
        fighting, shooters = fighting + (model.foes != 0), shooters + is_armed(model)
        life, might = (
            life + life_left(model),
            might + model.profile.combat * model.profile.ap * life_left(model),
        )
        ap, waiting = ap + model.ap, waiting + model.ap * (not model.activated)
    view.models, view.across_midline = models / MAX_BAND, across / MAX_BAND
    view.fighting, view.shooters = fighting / MAX_BAND, shooters / MAX_BAND
    view.life, view.might = life / (LIFE * MAX_BAND), min(might / MIGHT, LARGEST)
    view.ap, view.waiting = ap / (2 * MAX_BAND), waiting / (2 * MAX_BAND)


@kernel
def observe_pebble(state: State, setup: Setup, seat: int, number: int, view: PebbleView) -> None:
    pebble = state.pebbles[number]
    x, y, _ = pebble_base(pebble) if pebble.bearer == NOBODY else base_of(state.bodies, pebble.bearer)
    view.across, view.forward = from_centre(seat, x), from_centre(seat, y)
    if pebble.bearer != NOBODY:
        view.holder = 1.0 if seat_of(pebble.bearer) == seat else -1.0
        bearer = state.models[pebble.bearer]
        view.prospect = view.holder * best_catcher(state, setup, pebble.bearer, NOBODY)[1] / POINTS
        view.ap, view.fighting = view.holder * bearer.ap / AP, view.holder * (bearer.foes != 0)
    view.best[0], view.best[1] = pebble.best[seat] / POINTS, pebble.best[1 - seat] / POINTS


@kernel
def observe_actor(state: State, index: int, view: ActorView) -> None:
    model = state.models[index]
    view.arm, view.life, view.fighting = (
        arm_of(model) / LONGEST_ESTIMATE[0],
        life_left(model) / LIFE,
        model.foes != 0,
    )
    view.combat, view.concentration = model.profile.combat / ATTRIBUTE, model.concentration / AP
    view.ap, view.activated, view.banked = model.ap / AP, model.activated, banked(state, index) / POINTS
    view.forward = from_centre(seat_of(index), state.bodies.y[index])
    view.components, view.stones = model.components / STONES, model.stones / STONES


@kernel
def actor_of(state: State) -> int:
    if state.phase == Phase.DECLARE:
        return first_of(state.activation.undeclared)
    if state.phase in (Phase.ATTACK, Phase.DEFEND):
        return int(state.exchange.fighters[choosing(state)])
    if state.phase in (Phase.REACT, Phase.DROP):
        return int(current_order(state).target)
    if state.phase == Phase.UPGRADE:
        return int(current_order(state).actor)
    return int(state.stray.catcher) if state.phase == Phase.CATCH else NOBODY


@kernel
def redraw(state: State, setup: Setup, seat: int) -> None:
    """The only secret is the attacker's card, while the defender picks."""
    if state.phase == Phase.DEFEND and seat == state.to_move:
        card = pick(state.dice, CARDS)
        while not may_play(state, ATTACKER, card):
            card = pick(state.dice, CARDS)
        state.exchange.cards[ATTACKER] = card
