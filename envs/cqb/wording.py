"""The small phrases that orders and narration share."""

from wargym.envs.core.language import plural, say
from wargym.envs.cqb.files.forces.catalogue import factions
from wargym.envs.cqb.names import model_name
from wargym.envs.cqb.state import HORDE, Setup


def the(setup: Setup, model: int) -> str:
    """A model's name in a sentence: "the Lieutenant", but "Thrall 3" and "Odo". Empty if there is none."""
    if not 0 <= model < setup.end[HORDE]:
        return ""
    name = model_name(setup, model)
    return say("the {name}", name=name) if any(name in faction.units for faction in factions()) else name


def inches(length: float) -> str:
    """To the nearest half."""
    halves = round(2 * float(length))
    if halves % 2:
        return say("{n}.5 inches", n=halves // 2)
    return plural(halves // 2, "{n} inch", "{n} inches")


def point(x: float, y: float) -> str:
    return f"({x:.1f}, {y:.1f})"


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    if 0 < chance <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
