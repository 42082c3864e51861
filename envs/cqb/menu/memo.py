"""The ways that were found for the last menu. They hold until some base moves."""

from wargym.envs.core.dice import mix
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Bool, Float64, Int8, Int32, Record, UInt64, sized
from wargym.envs.cqb.codes import Goal, Refusal
from wargym.envs.cqb.menu.features import NEAREST_FOES, Outlook
from wargym.envs.cqb.rules.charge import inches_needed, trace_run
from wargym.envs.cqb.rules.measure import BEYOND, MODEL_HEIGHT
from wargym.envs.cqb.state import Crawl, Setup
from wargym.envs.ground.bodies import NO_SIDE, all_but, base_of
from wargym.envs.ground.destinations import cover_spot, hiding_spot
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route, route_end

_FINEST = 2**24  # parts of an inch: no Float32 tells two places on the table apart more finely


class Run(Record):
    inches: Float64  # that a charge needs
    x: Float64  # where it ends
    y: Float64


class Shelter(Record):
    allowance: Float64
    x: Float64
    y: Float64
    foe: Int8
    goal: Int8
    found: Bool


class Memo(Record):
    layout: UInt64  # a digest of the model that is listed, and of where every base stands
    traced: Int32  # a bit for each of `runs`
    has_shelter: Bool
    shelter: Shelter
    runs: Array[Run] = sized(NEAREST_FOES)  # by the foe's rank


@kernel
def forget_if_moved(memo: Memo, state: Crawl, model: int) -> None:
    layout = mix(state.setup, model)
    for body in members(all_but(state.bodies, NO_SIDE)):
        x, y, _ = base_of(state.bodies, body)
        layout ^= mix(int(x * _FINEST) << 8 | body, int(y * _FINEST))
    if layout != memo.layout:
        memo.layout, memo.traced, memo.has_shelter = layout, 0, False


@kernel
def run_at(memo: Memo, state: Crawl, setup: Setup, outlook: Outlook, rank: int) -> Run:
    run = memo.runs[rank]
    if not (memo.traced >> rank) & 1:
        route = local(Route)
        is_open = trace_run(route, state, setup, outlook.model, outlook.foes[rank]) == Refusal.NONE
        run.inches, (run.x, run.y) = inches_needed(route) if is_open else BEYOND, route_end(route)
        memo.traced |= 1 << rank
    return run


@kernel
def shelter_from(memo: Memo, state: Crawl, setup: Setup, model: int, foe: int, allowance: float) -> Shelter:
    """Cover from an enemy, or failing that a hiding place."""
    spot = memo.shelter
    if not (memo.has_shelter and spot.foe == foe and spot.allowance == allowance):
        here, threat = base_of(state.bodies, model), base_of(state.bodies, foe)
        memo.has_shelter, spot.foe, spot.allowance, spot.goal = True, foe, allowance, Goal.COVER
        spot.found, spot.x, spot.y = cover_spot(setup.ground, here, threat, allowance, MODEL_HEIGHT)
        if not spot.found:
            spot.goal = Goal.HIDING
            spot.found, spot.x, spot.y = hiding_spot(setup.ground, here, threat, allowance, MODEL_HEIGHT)
    return spot
