"""The order of play: deployment, activations and steals, the end of a turn, and who wins."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.core.state import finish
from wargym.envs.cqb.codes import EventKind
from wargym.envs.cqb.rules.activation import acting_model, has_ready_model, is_ready
from wargym.envs.cqb.rules.clauses import Trigger
from wargym.envs.cqb.rules.deployment import next_to_deploy
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.measure import CRATE_RADIUS, headcount
from wargym.envs.cqb.rules.morale import check_morale
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.relics import relics_held, relics_out
from wargym.envs.cqb.rules.resolution import resolve_tasks
from wargym.envs.cqb.rules.tasks import announce
from wargym.envs.cqb.rules.tokens import spawn
from wargym.envs.cqb.state import HORDE, RELICS_PER_CRATE, TOKENS, Crawl, Phase, Setup


@kernel
def start(state: Crawl, setup: Setup) -> None:
    state.active = state.partner = NOBODY
    for seat in range(setup.bands + 1):
        state.team[seat] = seat if setup.opposed else min(seat, 1)
        state.forces[seat].named = NOBODY
        for number in range(setup.first[seat], setup.end[seat]):
            model = state.models[number]
            model.seat, model.dug_in = seat, has(setup, number, Ability.SHOVEL)
            model.hit_by = model.errand = NOBODY
            state.bodies.side[number] = state.team[seat]
            state.bodies.radius[number] = setup.profiles[number].radius
            announce(state, setup, Trigger.STARTS, number, NOBODY)
    resolve_tasks(state, setup)
    state.cache_count = setup.crate_count
    for crate in range(setup.crate_count):
        cache = state.caches[crate]
        cache.relics, cache.radius = RELICS_PER_CRATE, CRATE_RADIUS
        cache.x, cache.y = setup.crates[crate].x, setup.crates[crate].y
    state.band = largest_band(setup) - 1
    next_deployment(state, setup)


@kernel
def largest_band(setup: Setup) -> int:
    largest = 1
    for band in range(2, setup.bands + 1):
        if setup.end[band] - setup.first[band] > setup.end[largest] - setup.first[largest]:
            largest = band
    return largest


@kernel
def ask(state: Crawl, seat: int, phase: int) -> None:
    state.to_move, state.phase = seat, phase


@kernel
def ask_band(state: Crawl, setup: Setup, band: int) -> None:
    """To choose a model."""
    state.band = band
    ask(state, band, Phase.CHOOSE)


@kernel
def next_deployment(state: Crawl, setup: Setup) -> None:
    for _ in range(setup.bands):
        state.band = state.band % setup.bands + 1
        if next_to_deploy(state, setup, state.band) != NOBODY:
            ask(state, state.band, Phase.DEPLOY)
            return
    spawn(state, setup)
    begin_turn(state, setup)


@kernel
def begin_turn(state: Crawl, setup: Setup) -> None:
    if is_settled(state, setup):
        end_game(state, setup)
        return
    state.turn += 1
    emit(state.log, EventKind.TURN, NOBODY, NOBODY, state.turn)
    for model in range(setup.end[HORDE]):
        clear(state.models[model].deeds)
        if setup.clauses.turn_marks:
            state.marks[model] &= ~setup.clauses.turn_marks
    ask_band(state, setup, initiative(state, setup))


@kernel
def initiative(state: Crawl, setup: Setup) -> int:
    """The band with the fewest models standing begins. Rivals roll off a tie; allies go by their seats."""
    holder, fewest = NOBODY, 0
    tied = 0  # a bit for each band
    for band in range(1, setup.bands + 1):
        present, down, _, _ = headcount(state, setup, band)
        if present > 0 and (holder == NOBODY or present - down < fewest):
            holder, fewest, tied = band, present - down, 1 << band
        elif present > 0 and present - down == fewest:
            tied |= 1 << band
    return roll_off(state, setup, tied) if setup.opposed and tied != 1 << holder else holder


@kernel
def roll_off(state: Crawl, setup: Setup, bands: int) -> int:
    """One D6 each for the bands whose bits are set, again and again for those who tie highest."""
    winner = NOBODY
    while winner == NOBODY or bands != 1 << winner:
        rolling, highest = bands, 0
        for band in range(1, setup.bands + 1):
            if (rolling >> band) & 1:
                face = d6(state.dice)
                if face > highest:
                    winner, highest, bands = band, face, 1 << band
                elif face == highest:
                    bands |= 1 << band
    return winner


@kernel
def carry_on(state: Crawl, setup: Setup) -> None:
    """From the middle of an activation to the next decision."""
    resolved = resolve_tasks(state, setup)
    while resolved and (finishes(state, setup, state.active) or finishes(state, setup, state.partner)):
        resolved = resolve_tasks(state, setup)
    if not resolved:
        return
    if is_settled(state, setup):
        end_activation(state, setup)
        end_game(state, setup)
    elif acting_model(state) != NOBODY:
        ask(state, state.models[state.active].seat, Phase.ACT)
    else:
        stolen = state.models[state.active].seat == HORDE
        end_activation(state, setup)
        next_activation(state, setup, stolen)


@kernel
def finishes(state: Crawl, setup: Setup, model: int) -> bool:
    """Let abilities answer the end of a model's activation, once. True if any may."""
    if model == NOBODY or not state.models[model].deeds.over or state.models[model].deeds.finished:
        return False
    state.models[model].deeds.finished = True
    if state.bodies.on_table[model]:
        announce(state, setup, Trigger.FINISHES, model, NOBODY)
    return state.task_count > 0


@kernel
def end_activation(state: Crawl, setup: Setup) -> None:
    for model in (state.active, state.partner):
        if model != NOBODY and setup.clauses.activation_marks:
            state.marks[model] &= ~setup.clauses.activation_marks
    if state.partner != NOBODY:
        for model in range(state.bodies.count):
            state.models[model].hit_by = NOBODY
    state.active = state.partner = NOBODY


@kernel
def next_activation(state: Crawl, setup: Setup, stolen: bool) -> None:
    band, horde_is_ready = next_band(state, setup), has_ready_model(state, setup, HORDE)
    if state.called > 0 and answers_summons(state, setup):
        return
    if band == NOBODY:
        if horde_is_ready and setup.leftovers_act:
            ask(state, HORDE, Phase.CHOOSE)
        else:
            end_turn(state, setup)
    elif horde_is_ready and not stolen and steals(state, setup):
        ask(state, HORDE, Phase.CHOOSE)
    else:
        ask_band(state, setup, band)


@kernel
def answers_summons(state: Crawl, setup: Setup) -> bool:
    """A model that an ability has called on activates at once, with no steal before it."""
    model, state.called = state.called - 1, 0
    seat = state.models[model].seat
    if not is_ready(state, model):
        return False
    state.forces[seat].named = model
    if seat != HORDE:
        state.band = seat
    ask(state, seat, Phase.CHOOSE)
    return True


@kernel
def next_band(state: Crawl, setup: Setup) -> int:
    """The next round the table that has a model to activate, or NOBODY."""
    band = int(state.band)
    for _ in range(setup.bands):
        band = band % setup.bands + 1
        if has_ready_model(state, setup, band):
            return band
    return NOBODY


@kernel
def steals(state: Crawl, setup: Setup) -> bool:
    face = d6(state.dice)
    emit(state.log, EventKind.STEAL, NOBODY, NOBODY, face)
    return face >= setup.steal_on


@kernel
def end_turn(state: Crawl, setup: Setup) -> None:
    if state.turn < setup.turns:
        next_creep(state, setup, 0)
        return
    if setup.opposed:  # a band that flees now drops its relics; nothing else can change the result
        for band in range(1, setup.bands + 1):
            check_morale(state, setup, band)
    end_game(state, setup)


@kernel
def next_creep(state: Crawl, setup: Setup, first: int) -> None:
    """Ask where the next token creeps. After the last come new tokens, morale and a new turn."""
    for number in range(first, TOKENS):
        if state.tokens[number].on_table:
            state.creeping = number
            ask(state, HORDE, Phase.CREEP)
            return
    spawn(state, setup)
    for band in range(1, setup.bands + 1):
        check_morale(state, setup, band)
    check_morale(state, setup, HORDE)
    begin_turn(state, setup)


@kernel
def is_settled(state: Crawl, setup: Setup) -> bool:
    """Whether nothing can change the result: allies have their relics out, or no band is left."""
    if not setup.opposed and relics_out(state) >= setup.relics_to_win:
        return True
    for model in range(setup.first[HORDE]):
        if state.bodies.on_table[model]:
            return False
    return True


@kernel
def end_game(state: Crawl, setup: Setup) -> None:
    winners, most = 1 << HORDE, 0
    if setup.opposed:
        for band in range(1, setup.bands + 1):
            held = relics_held(state, setup, band)
            if held > most:
                winners, most = 1 << band, held
            elif held == most and held > 0:
                winners |= 1 << band
    elif relics_out(state) >= setup.relics_to_win:
        winners = 1 << state.team[1]
    finish(state, winners)
