"""Action points, orders and the command reserve."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.squad.codes import EventKind
from wargym.envs.squad.state import Battle, Profile, Setup, alive, army_of

FIRST_FORCED_PRICE = 3


@kernel
def action_points(profile: Profile) -> int:
    return max(profile.initiative // 2, 1)


@kernel
def highest_rank(state: Battle, setup: Setup, side: int, at_most: int) -> int:
    """The first officer on the table of the highest rank up to `at_most`, or NOBODY."""
    army, best, rank = setup.armies[side], NOBODY, 0
    for place in range(army.officer_count):
        officer = army.officers[place]
        if alive(state, officer) and rank < setup.profiles[officer].rank <= at_most:
            best, rank = officer, setup.profiles[officer].rank
    return best


@kernel
def refill(state: Battle, setup: Setup, side: int, keeps_reserve: bool) -> None:
    """Give a side its points for a turn. Officers keep unused AP, and the chief all unused command points."""
    unused = 0
    for index in army_of(setup, side):
        model, profile = state.models[index], setup.profiles[index]
        if alive(state, index):
            kept = min(model.ap, profile.reserve) if keeps_reserve and profile.rank > 0 else 0
            unused += model.command_points
            model.ap, model.command_points = action_points(profile) + kept, profile.command_points
    chief = highest_rank(state, setup, side, setup.profiles[setup.armies[side].commander].rank)
    if keeps_reserve and chief != NOBODY:
        state.models[chief].command_points += min(unused, setup.profiles[chief].reserve)


@kernel
def pass_on_points(state: Battle, setup: Setup, fallen: int) -> None:
    """A fallen officer's command points pass to the next in rank, up to that one's limit."""
    heir = highest_rank(state, setup, setup.profiles[fallen].side, setup.profiles[fallen].rank)
    if heir != NOBODY:
        room = max(setup.profiles[heir].reserve - state.models[heir].command_points, 0)
        state.models[heir].command_points += min(state.models[fallen].command_points, room)
    state.models[fallen].command_points = 0


@kernel
def order_price(state: Battle, setup: Setup, model: int, points: int) -> int:
    """The command points that so many more ordered AP cost: 1 each, but 3, 4... past Maximum Move."""
    if not _is_spent(state, setup, model):
        return points
    return points * (FIRST_FORCED_PRICE + state.models[model].forced_orders) + points * (points - 1) // 2


@kernel
def _is_spent(state: Battle, setup: Setup, model: int) -> bool:
    return state.models[model].moved >= setup.profiles[model].maximum_move - 0.01


@kernel
def commands(state: Battle, setup: Setup, officer: int, model: int) -> bool:
    is_able = alive(state, officer) and not state.models[officer].stunned
    return is_able and setup.profiles[officer].rank > setup.profiles[model].rank


@kernel
def paying_officer(state: Battle, setup: Setup, model: int, price: int, initiative: int) -> int:
    """The most junior of a model's superiors that has the price and an Initiative above the one given."""
    army = setup.armies[setup.profiles[model].side]
    for place in range(army.officer_count):
        officer = army.officers[place]
        has_price = state.models[officer].command_points >= price
        if (
            has_price
            and setup.profiles[officer].initiative > initiative
            and commands(state, setup, officer, model)
        ):
            return officer
    return NOBODY


@kernel
def shortfall_price(state: Battle, setup: Setup, model: int, ap: int) -> int:
    """The command points that it takes for a model to have so many AP."""
    return order_price(state, setup, model, max(ap - state.models[model].ap, 0))


@kernel
def can_pay(state: Battle, setup: Setup, model: int, ap: int) -> bool:
    if state.models[model].ap >= ap:
        return True
    return paying_officer(state, setup, model, shortfall_price(state, setup, model, ap), 0) != NOBODY


@kernel
def give_order(state: Battle, setup: Setup, officer: int, model: int) -> None:
    price = order_price(state, setup, model, 1)
    state.models[officer].command_points -= price
    state.models[model].ap += 1
    state.models[model].ordered += 1
    state.models[model].forced_orders += _is_spent(state, setup, model)
    emit(state.log, EventKind.ORDERED, officer, model, price)


@kernel
def pay(state: Battle, setup: Setup, model: int, ap: int) -> None:
    """Spend AP, its own first. One officer orders those that the model lacks."""
    if state.models[model].ap < ap:
        officer = paying_officer(state, setup, model, shortfall_price(state, setup, model, ap), 0)
        while state.models[model].ap < ap:
            give_order(state, setup, officer, model)
    state.models[model].ap -= ap
    state.models[model].ordered = min(state.models[model].ordered, state.models[model].ap)
