"""Putting a command on the menu, and choosing the few that are worth it."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.records import Array, Float32, Int8, Record, sized
from wargym.envs.ground.geometry import clamp
from wargym.envs.squad.menu.features import MOST, Features
from wargym.envs.squad.rules.officers import shortfall_price
from wargym.envs.squad.rules.reactions import reaction_chance, reaction_price
from wargym.envs.squad.rules.refusals import ap_price
from wargym.envs.squad.state import Battle, Setup, reacting

ACTIONS = 16
SHORTLIST = 4


class Shortlist(Record):
    """The models, or objectives, with the lowest keys so far, lowest first."""

    count: Int8
    entries: Array[Int8] = sized(SHORTLIST + 1)
    keys: Array[Float32] = sized(SHORTLIST + 1)


@kernel
def consider(shortlist: Shortlist, entry: int, key: float) -> None:
    place = shortlist.count + 0
    while place > 0 and shortlist.keys[place - 1] > key:
        shortlist.entries[place] = shortlist.entries[place - 1]
        shortlist.keys[place] = shortlist.keys[place - 1]
        place -= 1
    shortlist.entries[place], shortlist.keys[place] = entry, key
    shortlist.count = min(shortlist.count + 1, SHORTLIST)


@kernel
def add(
    state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, target: int, option: int
) -> Features:
    """Offer a command as the next action. Returns its row, with what it costs filled in."""
    action = menu.count + 0
    offer(menu, action, kind, model, target).option = option
    row = menu.features[action]
    if reacting(state):
        ap, price = 1, reaction_price(state, setup, model)
        row.risk = 1 - reaction_chance(state, setup, model)
    else:
        ap = ap_price(setup, kind, model, option)
        price = shortfall_price(state, setup, model, ap)
    row.ap_left, row.command_cost = clamp((state.models[model].ap - ap) / 3, 0, MOST), min(price / 3, MOST)
    return row
