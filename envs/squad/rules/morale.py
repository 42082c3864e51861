"""Cohesion, threat and morale."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import NO_SIDE, around, base_of, gap_between
from wargym.envs.ground.destinations import away_from
from wargym.envs.ground.geometry import FAR, TOUCH, Base, base, gap
from wargym.envs.ground.lanes import count_bits, lowest_bit, members
from wargym.envs.squad.codes import Act, ColdBlood, EventKind, Fright
from wargym.envs.squad.rules.movement import allowance_of, close_with, head_for
from wargym.envs.squad.rules.rolls import passes, passes_test, two_dice
from wargym.envs.squad.state import (
    Battle,
    Setup,
    alive,
    army_of,
    as_set,
    enemies_of,
    members_of,
    numbers,
    peers_of,
    squad_of,
)

COHESION = 0.8  # 2 cm


@kernel
def _chain_from(state: Battle, setup: Setup, start: int) -> tuple[int, int]:
    """The models linked to one by steps of 2 cm, as bits, and their number."""
    chain, newest, squad = 1 << start, 1 << start, as_set(setup.units[setup.profiles[start].unit])
    while newest:
        model, newest = lowest_bit(newest), newest & (newest - 1)
        near = around(state.bodies, base_of(state.bodies, model), COHESION + TOUCH, NO_SIDE)[0]
        for mate in members((near & squad & ~chain, 0)):
            link = int(gap_between(state.bodies, model, mate) <= COHESION + TOUCH) << mate
            chain, newest = chain | link, newest | link
    return chain, count_bits(chain)


@kernel
def mark_cut_off(state: Battle, setup: Setup, unit: int) -> None:
    """A squad is its longest chain, or the first of those as long. The rest are cut off."""
    squad, longest, seen = 0, 0, 0
    for model in members_of(setup, unit):
        if alive(state, model) and not (seen >> model) & 1:
            chain, count = _chain_from(state, setup, model)
            seen |= chain
            if count > longest:
                squad, longest = chain, count
    for model in members_of(setup, unit):
        state.models[model].cut_off = alive(state, model) and not (squad >> model) & 1


@kernel
def mark_all_cut_off(state: Battle, setup: Setup, side: int) -> None:
    for unit in numbers(setup.armies[side].units):
        mark_cut_off(state, setup, unit)


@kernel
def nearest_in_squad(state: Battle, setup: Setup, model: int, spot: Base) -> tuple[int, float]:
    """The nearest of a model's mates that is not cut off, or NOBODY, and its distance from a spot."""
    nearest, least = NOBODY, FAR
    for mate in squad_of(setup, model):
        if mate != model and alive(state, mate) and not state.models[mate].cut_off:
            inches = gap(spot, base_of(state.bodies, mate))
            if inches < least:
                nearest, least = mate, inches
    return nearest, least


@kernel
def strays(state: Battle, setup: Setup, model: int, x: float, y: float) -> bool:
    """Whether a model that must rejoin its squad would get no nearer to it at a point."""
    if not state.models[model].must_rejoin:
        return False
    now = nearest_in_squad(state, setup, model, base_of(state.bodies, model))[1]
    then = nearest_in_squad(state, setup, model, base(x, y, state.bodies.radius[model]))[1]
    return then > COHESION and then >= now and now < FAR  # FAR: its squad has just been wiped out


@kernel
def regroup(state: Battle, setup: Setup, model: int) -> None:
    mate = nearest_in_squad(state, setup, model, base_of(state.bodies, model))[0]
    if mate != NOBODY:
        close_with(state, setup, model, allowance_of(setup, Act.REGROUP, model, 0), mate, COHESION / 2)
    mark_cut_off(state, setup, setup.profiles[model].unit)


@kernel
def is_last_of_squad(state: Battle, setup: Setup, model: int) -> bool:
    """A model that was fielded alone is not."""
    fallen = 0
    for mate in squad_of(setup, model):
        if mate != model and alive(state, mate):
            return False
        fallen += mate != model
    return fallen > 0


@kernel
def has_cold_blood(state: Battle, setup: Setup, model: int) -> bool:
    profile = setup.profiles[model]
    is_strong = state.sides[profile.side].left >= 0.5
    return profile.cold_blood == ColdBlood.ALWAYS or (
        profile.cold_blood == ColdBlood.WHILE_STRONG and is_strong
    )


@kernel
def _keeps_nerve(state: Battle, setup: Setup, model: int) -> bool:
    return has_cold_blood(state, setup, model) or passes_test(state, model, setup.profiles[model].morale)


@kernel
def suffer_dread(state: Battle, setup: Setup, model: int, is_close: bool) -> None:
    if _keeps_nerve(state, setup, model):
        emit(state.log, EventKind.STOOD_FIRM, model, NOBODY, 0)
    else:
        fright = Fright.PARALYSIS if is_close else Fright.FLIGHT
        state.models[model].dread = max(state.models[model].dread, fright)
        emit(state.log, EventKind.DAUNTED, model, NOBODY, 0)


@kernel
def threat_at(state: Battle, setup: Setup, model: int, spot: Base) -> tuple[int, int]:
    """The worst fright that a failed test would bring at a spot, and the enemy that causes it."""
    worst, cause = Fright.NONE, NOBODY
    for enemy in enemies_of(setup, model):
        if setup.profiles[enemy].threat > setup.profiles[model].threat and alive(state, enemy):
            inches, reach = gap(spot, base_of(state.bodies, enemy)), setup.profiles[enemy].move
            if inches <= reach / 2:
                return Fright.PARALYSIS, enemy
            if inches <= reach:
                worst, cause = Fright.FLIGHT, enemy
    return worst, cause


@kernel
def ignores_threat(state: Battle, setup: Setup, model: int) -> bool:
    if has_cold_blood(state, setup, model):
        return True
    if not setup.profiles[model].all_for_one or state.models[model].cut_off:
        return False
    return nearest_in_squad(state, setup, model, base_of(state.bodies, model))[1] <= COHESION + TOUCH


@kernel
def nearest_enemy(state: Battle, setup: Setup, model: int, spot: Base) -> int:
    nearest, least = NOBODY, FAR * FAR
    for enemy in enemies_of(setup, model):
        apart = (state.bodies.x[enemy] - spot[0]) ** 2 + (state.bodies.y[enemy] - spot[1]) ** 2
        if apart < least and alive(state, enemy):
            nearest, least = enemy, apart
    return nearest


@kernel
def take_morale_tests(state: Battle, setup: Setup, side: int) -> None:
    """The tests at the start of a side's turn. All are made before anybody flees."""
    mark_all_cut_off(state, setup, side)
    for model in army_of(setup, side):
        if alive(state, model):
            _test_cohesion(state, setup, model)
            _test_threat(state, setup, model)
    for model in army_of(setup, side):
        if alive(state, model) and state.models[model].dread != Fright.NONE:
            _take_fright(state, setup, model)


@kernel
def _test_cohesion(state: Battle, setup: Setup, index: int) -> None:
    model = state.models[index]
    if model.cut_off:
        model.must_rejoin = _keeps_nerve(state, setup, index)
        model.disoriented = not model.must_rejoin
        emit(state.log, EventKind.RECALLED if model.must_rejoin else EventKind.DISORIENTED, index, NOBODY, 0)
    elif is_last_of_squad(state, setup, index) and not passes_test(
        state, index, setup.profiles[index].command
    ):
        model.stunned, model.ap = True, 0
        emit(state.log, EventKind.LEADERLESS, index, NOBODY, 0)


@kernel
def _test_threat(state: Battle, setup: Setup, index: int) -> None:
    model, profile = state.models[index], setup.profiles[index]
    fright = threat_at(state, setup, index, base_of(state.bodies, index))[0]
    if fright == Fright.NONE or ignores_threat(state, setup, index):
        return
    if model.morale_roll == 0:
        total = two_dice(state)
        for peer in peers_of(setup, index):
            state.models[peer].morale_roll = total
    if passes(state, index, model.morale_roll, profile.morale):
        emit(state.log, EventKind.STOOD_FIRM, index, NOBODY, 0)
    else:
        model.dread = max(model.dread, fright)


@kernel
def _take_fright(state: Battle, setup: Setup, index: int) -> None:
    """It flees from the threat or, after a dread, from the nearest enemy. A wounded model freezes."""
    model, here = state.models[index], base_of(state.bodies, index)
    fright = Fright.PARALYSIS if model.wounded else model.dread
    model.dread, model.stunned, model.ap = Fright.NONE, True, 0
    emit(state.log, EventKind.FRIGHTENED, index, NOBODY, fright)
    if fright == Fright.FLIGHT:
        cause, inches = threat_at(state, setup, index, here)[1], setup.profiles[index].move
        cause = nearest_enemy(state, setup, index, here) if cause == NOBODY else cause
        x, y = away_from(setup.ground, here, state.bodies.x[cause], state.bodies.y[cause], inches)
        head_for(state, setup, index, inches, x, y)
