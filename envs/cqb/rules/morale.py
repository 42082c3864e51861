"""Morale, for the bands and for the Horde."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Nerve
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.measure import headcount
from wargym.envs.cqb.rules.modifiers import standing
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS, roll_and_keep
from wargym.envs.cqb.state import HORDE, Crawl, Fate, Setup

LEAST_HORDE_LOSSES = 3


@kernel
def must_test(state: Crawl, setup: Setup, seat: int) -> bool:
    present, down, lost, _ = headcount(state, setup, seat)
    for model in range(setup.first[seat], setup.end[seat]):
        if state.bodies.on_table[model] and standing(state, setup, Effect.NO_MORALE, model, NOBODY):
            return False
        if state.models[model].fate == Fate.OUT_OF_ACTION and standing(
            state, setup, Effect.NO_LOSS, model, NOBODY
        ):
            lost -= 1
    if seat == HORDE:
        return state.forces[HORDE].shaken or lost >= max(LEAST_HORDE_LOSSES, present)
    return present > 0 and (
        state.forces[seat].shaken or 2 * (down + lost) >= setup.end[seat] - setup.first[seat]
    )


@kernel
def any_in_force(setup: Setup, seat: int, ability: int) -> bool:
    for model in range(setup.first[seat], setup.end[seat]):
        if has(setup, model, ability):
            return True
    return False


@kernel
def morale_dice(state: Crawl, setup: Setup, seat: int) -> int:
    led = dreads = False
    net = int(state.forces[seat].zeal)
    for model in range(setup.first[seat], setup.end[seat]):
        net += standing(state, setup, Effect.MORALE_DICE, model, NOBODY) * state.bodies.on_table[model]
        led |= (
            state.bodies.on_table[model]
            and not state.models[model].down
            and has(setup, model, Ability.LEADER)
        )
    if not (any_in_force(setup, seat, Ability.BLACK_GRAIL) or any_in_force(setup, seat, Ability.COURT)):
        for other in range(setup.bands + 1):
            dreads |= state.team[other] != state.team[seat] and any_in_force(
                setup, other, Ability.BLACK_GRAIL
            )
    return net + int(led) - int(dreads)


@kernel
def check_morale(state: Crawl, setup: Setup, seat: int) -> None:
    if not must_test(state, setup, seat):
        return
    force, nerve = state.forces[seat], Nerve.STEADY
    if roll_and_keep(state.dice, KEPT, morale_dice(state, setup, seat)) < SUCCESS:
        nerve = Nerve.FLEEING if force.shaken else Nerve.SHAKEN
    emit(state.log, EventKind.MORALE, seat, NOBODY, nerve)
    force.shaken, force.zeal = nerve == Nerve.SHAKEN, 0
    if nerve == Nerve.FLEEING:
        for model in range(setup.first[seat], setup.end[seat]):
            if state.bodies.on_table[model]:
                remove(state, setup, model, Fate.FLED)
