"""The names of forces, models and weapons."""

from collections import Counter
from collections.abc import Sequence

from wargym.envs.core.language import say
from wargym.envs.cqb.state import HORDE, NAME_BYTES, RELIC, Setup
from wargym.envs.ground.names import read_name

_ROOM_FOR_A_NUMBER = 4


def numbered(names: Sequence[str]) -> list[str]:
    """Shortened to fit, and with a number after each name that occurs more than once."""
    names = [name.encode()[: NAME_BYTES - _ROOM_FOR_A_NUMBER].decode(errors="ignore") for name in names]
    totals, seen = Counter(names), Counter[str]()
    result = []
    for name in names:
        seen[name] += 1
        result.append(f"{name} {seen[name]}" if totals[name] > 1 else name)
    return result


def force_name(setup: Setup, seat: int) -> str:
    return say("the Horde") if seat == HORDE else read_name(setup.names.forces[seat])


def model_name(setup: Setup, model: int) -> str:
    return read_name(setup.names.models[model])


def weapon_name(setup: Setup, model: int, slot: int) -> str:
    return say("relic") if slot == RELIC else read_name(setup.names.weapons[model, slot])


def crate_letter(crate: int) -> str:
    return chr(ord("A") + int(crate))
