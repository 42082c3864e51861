"""Putting a command on the menu, and choosing the few that are worth it."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.records import Array, Float32, Int8, Record, sized
from wargym.envs.ground.geometry import clamp
from wargym.envs.squad.menu.features import MOST, Features
from wargym.envs.squad.rules.officers import shortfall_price
from wargym.envs.squad.rules.reactions import reaction_chance, reaction_price
from wargym.envs.squad.rules.refusals import ap_needed, ap_price
from wargym.envs.squad.state import MAX_ARMY, Battle, Setup, reacting

ACTIONS = 16
SHORTLIST = 4  # targets that are offered before the rest


class Shortlist(Record):
    """The models, or objectives, in the order of their keys, lowest first."""

    count: Int8
    entries: Array[Int8] = sized(MAX_ARMY)
    keys: Array[Float32] = sized(MAX_ARMY)


@kernel
def consider(shortlist: Shortlist, entry: int, key: float) -> None:
    place = shortlist.count + 0
    while place > 0 and shortlist.keys[place - 1] > key:
        shortlist.entries[place] = shortlist.entries[place - 1]
        shortlist.keys[place] = shortlist.keys[place - 1]
        place -= 1
    shortlist.entries[place], shortlist.keys[place] = entry, key
    shortlist.count += 1


@kernel
def room_on(menu: Menu[Features], setup: Setup) -> int:
    """The rows that are left. v1 keeps one for choosing another model."""
    return ACTIONS - setup.v1 - menu.count


@kernel
def add(
    state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, target: int, option: int
) -> Features:
    """Offer a command as the next action. Returns its row, with what it costs filled in."""
    action = menu.count + 0
    offer(menu, action, kind, model, target).option = option
    row = menu.features[action]
    if reacting(state):
        left, price = state.models[model].ap - 1, reaction_price(state, setup, model)
        row.risk = 1 - reaction_chance(state, setup, model)
    else:
        needed = ap_needed(state, setup, kind, model, option)
        left = max(state.models[model].ap, needed) - ap_price(setup, kind, model, option)
        price = shortfall_price(state, setup, model, needed)
    row.ap_left, row.command_cost = clamp(left / 3, 0, MOST), min(price / 3, MOST)
    return row
