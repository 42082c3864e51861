"""What a seat sees. The table is turned so that it always deploys at the near edge."""

from wargym.envs.core.dice import pick
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.passe_a_dix.activation import current_order
from wargym.envs.passe_a_dix.codes import DECISIONS, Phase
from wargym.envs.passe_a_dix.features import AP, POINTS
from wargym.envs.passe_a_dix.field import MIDLINE, PEBBLES, as_seen_by
from wargym.envs.passe_a_dix.melee import choosing, may_play
from wargym.envs.passe_a_dix.models import first_of, is_present, life_left, seat_of
from wargym.envs.passe_a_dix.pebbles import pebble_base
from wargym.envs.passe_a_dix.profile import CARDS, MAX_BAND
from wargym.envs.passe_a_dix.state import ATTACKER, Match, Setup
from wargym.envs.passe_a_dix.throws import LONGEST_ESTIMATE, arm_of
from wargym.envs.passe_a_dix.turns import WINNING_SCORE

LIFE = 10.0
STONES = 10.0
LARGEST = 8.0  # scores beyond this many times 35 look alike


class PebbleView(Record):
    across: Float32  # from −1 to 1
    forward: Float32  # from −1 at the seat's own edge to 1
    holder: Float32  # 1 for the seat's own model, −1 for an enemy, 0 on the ground
    best: Array[Float32] = sized(2)  # this turn's best throw with it, over 15; own first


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
    concentration: Float32  # over 4
    components: Float32  # over 10
    stones: Float32  # over 10


class View(Record):
    phase: Array[Float32] = sized(DECISIONS)  # one-hot, in the order of the manual's list of decisions
    time: Float32  # the turn, over the last turn
    own_go: Float32  # 1 during the seat's own go
    passed: Float32  # 1 if one more pass ends the turn
    scores: Array[Float32] = sized(2)  # over 35; own first
    ap: Array[Float32] = sized(2)  # left to each side, over 20; own first
    actor: ActorView  # the model that the decision is about, if there is one
    pebbles: Array[PebbleView] = sized(PEBBLES)  # in the order in which they started, from −1 to 1 across
    models: Array[ModelView] = sized(2, MAX_BAND)  # own first, each side in the order of its list


@kernel
def observe(state: Match, setup: Setup, seat: int, view: View) -> None:
    view.phase[state.phase] = 1.0
    view.time, view.own_go, view.passed = state.turn / setup.turns, state.player == seat, state.passes
    for whose in range(2):
        view.scores[whose] = min(state.scores[seat ^ whose] / WINNING_SCORE, LARGEST)
        for rank in range(MAX_BAND):
            index = (seat ^ whose) * MAX_BAND + rank
            if is_present(state, index):
                observe_model(state, seat, index, view.models[whose, rank])
                view.ap[whose] += state.models[index].ap / (2 * MAX_BAND)
    for number in range(PEBBLES):
        observe_pebble(state, seat, PEBBLES - 1 - number if seat else number, view.pebbles[number])
    if actor_of(state) != NOBODY:
        observe_actor(state, actor_of(state), view.actor)


@kernel
def observe_model(state: Match, seat: int, index: int, view: ModelView) -> None:
    model = state.models[index]
    view.across = as_seen_by(seat, state.bodies.x[index]) / MIDLINE - 1
    view.forward = as_seen_by(seat, state.bodies.y[index]) / MIDLINE - 1
    view.life, view.ap = life_left(model) / LIFE, (-model.ap if model.activated else model.ap) / AP


@kernel
def observe_pebble(state: Match, seat: int, number: int, view: PebbleView) -> None:
    pebble = state.pebbles[number]
    x, y, _ = pebble_base(pebble) if pebble.bearer == NOBODY else base_of(state.bodies, pebble.bearer)
    view.across, view.forward = as_seen_by(seat, x) / MIDLINE - 1, as_seen_by(seat, y) / MIDLINE - 1
    if pebble.bearer != NOBODY:
        view.holder = 1.0 if seat_of(pebble.bearer) == seat else -1.0
    view.best[0], view.best[1] = pebble.best[seat] / POINTS, pebble.best[1 - seat] / POINTS


@kernel
def observe_actor(state: Match, index: int, view: ActorView) -> None:
    model = state.models[index]
    view.arm, view.life, view.fighting = (
        arm_of(model) / LONGEST_ESTIMATE[0],
        life_left(model) / LIFE,
        model.foes != 0,
    )
    view.combat, view.concentration = model.profile.combat / LIFE, model.concentration / AP
    view.components, view.stones = model.components / STONES, model.stones / STONES


@kernel
def actor_of(state: Match) -> int:
    if state.phase == Phase.DECLARE:
        return first_of(state.activation.undeclared)
    if state.phase in (Phase.ATTACK, Phase.DEFEND):
        return int(state.exchange.fighters[choosing(state)])
    if state.phase == Phase.REACT:
        return int(current_order(state).target)
    if state.phase == Phase.UPGRADE:
        return int(current_order(state).actor)
    return int(state.stray.catcher) if state.phase == Phase.CATCH else NOBODY


@kernel
def redraw(state: Match, setup: Setup, seat: int) -> None:
    """The only secret is the attacker's card, while the defender picks."""
    if state.phase == Phase.DEFEND and seat == state.to_move:
        card = pick(state.dice, CARDS)
        while not may_play(state, ATTACKER, card):
            card = pick(state.dice, CARDS)
        state.exchange.cards[ATTACKER] = card
