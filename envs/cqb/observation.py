"""What a seat sees of the whole game. CQB has no secrets: a token is rolled for only when it is revealed."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.menu.features import feet
from wargym.envs.cqb.rules.activation import acting_model, is_ready
from wargym.envs.cqb.rules.markers import wounds
from wargym.envs.cqb.rules.measure import headcount
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS
from wargym.envs.cqb.rules.relics import relics_held
from wargym.envs.cqb.rules.tasks import in_hand
from wargym.envs.cqb.rules.tokens import spare_tokens
from wargym.envs.cqb.state import (
    HORDE,
    MAX_MARKERS,
    RELICS_TO_WIN,
    TOKENS,
    TURNS,
    Crawl,
    Phase,
    Setup,
    Step,
    Stride,
    Task,
)
from wargym.envs.ground.bodies import standing
from wargym.envs.ground.lanes import LANES, as_bits, count_bits, lanes, members

RUNNERS = 6


class Headcount(Record):
    present: Float32  # models on the table, in tens
    ready: Float32  # those that have yet to activate this turn, in tens
    down: Float32  # those that are Down, in tens
    lost: Float32  # models Out of Action or fled, in tens
    shaken: Float32  # how many of its forces are Shaken


class Actor(Record):
    ours: Float32  # 1 if it is on the viewer's team, -1 if not, 0 between activations
    bearer: Float32  # 1 if it carries a relic
    wounds: Float32  # its blood and infection markers, in sixes
    hope: Float32  # roughly, the chance that it brings a relic out
    may_move: Float32  # 1 if its Move, Charge or Retreat is unused
    may_dash: Float32  # 1 if its Dash is unused
    earned_move: Float32  # 1 if it is about to move by a Dash or a Retreat
    attacked: Float32  # 1 if it has shot or fought
    tried_relic: Float32  # 1 if it has tried to take a relic
    slowed: Float32  # 1 if it had to stand up
    movement: Float32  # in feet
    ranged: Float32  # its DICE, in threes
    melee: Float32  # its DICE, in threes
    armour: Float32  # its injury modifier, in threes


class Runner(Record):
    ours: Float32  # 1 if it is on the viewer's team, -1 if not, 0 if there is no such model
    bearer: Float32  # 1 if it carries a relic
    hope: Float32  # roughly, the chance that it brings a relic out
    trip: Float32  # the feet that it must yet walk to do so
    enemy_distance: Float32  # feet to its nearest enemy, when it last acted or the caches were shared out
    ready: Float32  # 1 if it has yet to activate this turn
    hurt: Float32  # its markers in sixes, plus 1 if it is Down


class Roll(Record):
    dash: Float32  # 1 for a Dash
    relic: Float32  # 1 for a try at a relic
    hit: Float32  # 1 for a shot or a blow
    injury: Float32  # 1 for an injury roll


class View(Record):
    is_horde: Float32  # 1 for the Horde's seat
    opposed: Float32  # 1 if the bands are rivals
    phase: Array[Float32] = sized(len(Phase))  # one-hot: what is being asked
    turn: Array[Float32] = sized(TURNS)  # one-hot; all 0 while deploying; any later turn shows as the fourth
    relics_out: Float32  # carried off by all the bands, in threes
    relics_carried: Float32  # by models on the table, in threes
    relics_dropped: Float32  # lying on the floor, in threes
    relics_crated: Float32  # still in the crates, in tens
    hopes: Float32  # the relics that the models on the table might yet bring out, in threes
    lead: Float32  # against rivals, the viewer's relics less the best other band's, in threes
    tokens: Float32  # those on the table, in twenties
    horde: Headcount  # the Horde's models
    allies: Headcount  # the models of the viewer's team; of all the bands for the Horde
    actor: Actor  # the model that is acting
    roll: Roll  # the one that markers or a bodyguard are being asked about
    runners: Array[Runner] = sized(RUNNERS)  # the band models with a relic to fetch or carry, by their hopes


class _Hopes(Record):
    of: Array[Float32] = sized(MAX_BAND_MODELS)


@kernel
def observe(state: Crawl, setup: Setup, seat: int, view: View) -> None:
    view.is_horde, view.opposed, view.phase[state.phase] = seat == HORDE, setup.opposed, 1.0
    if state.turn > 0:
        view.turn[min(state.turn, TURNS) - 1] = 1.0
    view.tokens = 1 - spare_tokens(state) / TOKENS
    show_force(view.horde, state, setup, HORDE)
    for band in range(1, setup.bands + 1):
        view.relics_out += state.forces[band].relics_out / RELICS_TO_WIN
        if seat == HORDE or state.team[band] == state.team[seat]:
            show_force(view.allies, state, setup, band)
    if setup.opposed:
        view.lead = lead_of(state, setup, seat) / RELICS_TO_WIN
    if state.active != NOBODY:
        show_actor(view.actor, state, setup, seat)
    if state.phase >= Phase.GUARD:
        show_roll(view.roll, in_hand(state))
    show_runners(view, state, setup, seat)
    show_caches(view, state, setup)


@kernel
def show_force(tally: Headcount, state: Crawl, setup: Setup, seat: int) -> None:
    present, down, lost, ready = headcount(state, setup, seat)
    tally.present += present / 10
    tally.ready += ready / 10
    tally.down += down / 10
    tally.lost += lost / 10
    tally.shaken += state.forces[seat].shaken


@kernel
def lead_of(state: Crawl, setup: Setup, seat: int) -> int:
    best = 0
    for band in range(1, setup.bands + 1):
        best = best if band == seat else max(best, relics_held(state, setup, band))
    return relics_held(state, setup, seat) - best


@kernel
def allegiance(state: Crawl, seat: int, model: int) -> float:
    return 1.0 if state.bodies.side[model] == state.team[seat] else -1.0


@kernel
def show_actor(actor: Actor, state: Crawl, setup: Setup, seat: int) -> None:
    number = state.active if acting_model(state) == NOBODY else acting_model(state)
    model, profile = state.models[number], setup.profiles[number]
    deeds = model.deeds
    actor.ours, actor.bearer, actor.wounds = (
        allegiance(state, seat, number),
        model.relic,
        wounds(model) / MAX_MARKERS,
    )
    actor.may_move, actor.may_dash, actor.earned_move = (
        not deeds.moved,
        not deeds.dashed,
        deeds.stride != Stride.MOVE,
    )
    actor.attacked, actor.tried_relic = deeds.fought or deeds.shoot_actions > 0, deeds.tried_relic
    actor.slowed, actor.movement, actor.hope = deeds.slowed, feet(profile.movement), model.hope
    actor.ranged, actor.melee, actor.armour = profile.ranged / 3, profile.melee / 3, profile.armour / 3


@kernel
def show_roll(roll: Roll, task: Task) -> None:
    roll.dash, roll.relic = task.order == Order.DASH, task.order == Order.TAKE
    roll.injury = task.step == Step.INJURY_ROLL
    roll.hit = task.step == Step.SUCCESS_ROLL and task.order in (Order.SHOOT, Order.FIGHT)


@kernel
def show_runners(view: View, state: Crawl, setup: Setup, seat: int) -> None:
    hopes, present, runners = local(_Hopes), standing(state.bodies, 0, setup.first[HORDE])[0], 0
    for number in range(setup.first[HORDE]):
        model = state.models[number]
        hopes.of[number] = model.hope
        runners |= int(model.relic | (model.errand != NOBODY)) << number
    for number in members((runners & present, 0)):
        model, higher, as_high = state.models[number], 0, 0
        view.relics_carried += model.relic / RELICS_TO_WIN
        view.hopes += model.hope / RELICS_TO_WIN
        for first in range(0, setup.first[HORDE], LANES):
            higher |= as_bits(lanes(hopes.of, first) > model.hope) << first
            as_high |= as_bits(lanes(hopes.of, first) >= model.hope) << first
        rank = count_bits(present & (higher | as_high & ((1 << number) - 1)))
        if rank < RUNNERS and model.hope > 0:
            runner = view.runners[rank]
            runner.ours, runner.bearer = allegiance(state, seat, number), model.relic
            runner.hope, runner.trip, runner.ready = model.hope, feet(model.trip), is_ready(state, number)
            runner.enemy_distance = feet(model.leeway)
            runner.hurt = wounds(model) / MAX_MARKERS + model.down


@kernel
def show_caches(view: View, state: Crawl, setup: Setup) -> None:
    for cache in range(state.cache_count):
        if cache < setup.crate_count:
            view.relics_crated += state.caches[cache].relics / 10
        else:
            view.relics_dropped += state.caches[cache].relics / RELICS_TO_WIN
