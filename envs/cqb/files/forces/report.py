"""A force written out: as an itemised account, or as a TOML file to edit."""

from typing import Any

import tomli_w

from wargym.envs.core.config import FORMAT_VERSION
from wargym.envs.cqb.files.forces.force import Force
from wargym.envs.cqb.files.forces.keywords import Simulated, diameter_of
from wargym.envs.cqb.files.forces.model import Model

_HOW_TO_FILL_IN = """\
# The export gave no profile for the tables that have `stand_in = true`. Copy each from your faction's
# book, as in these examples, and delete that line.
#
#   [units.Crossbowman]            [kit.Crossbow]
#   movement = 6                   type = "ranged"  # or melee, grenade, armour, shield, equipment
#   ranged = 1                     hands = 2
#   melee = -1                     range = 18
#   armour = 0                     keywords = ["+1 DICE", "ARMOUR PIERCING"]
#   base = 25
#   keywords = ["SKIRMISHER"]

"""


def describe(force: Force) -> dict[str, Any]:
    models = [_describe_model(*pair) for pair in zip(force.models, force.simulated, strict=True)]
    return {"name": force.name, "faction": force.faction, "cost": sum(force.costs), "models": models}


def _describe_model(model: Model, played: Simulated) -> dict[str, Any]:
    unit = model.unit
    return {
        "name": model.name,
        "cost": model.cost,
        "movement": unit.movement,
        "ranged": unit.ranged,
        "melee": unit.melee,
        "armour": int(played.profile.armour),
        "base": round(diameter_of(model)),
        "keywords": unit.keywords,
        "items": [
            {"name": model.unit_name, "cost": unit.cost, "glory": unit.glory},
            *({"name": item.name, "cost": 0, "glory": 0} for item in model.issued),
            *({"name": item.name, "cost": item.cost, "glory": item.glory} for item in model.bought),
        ],
        "not_simulated": list(played.left_out),
    }


def as_toml(force: Force) -> str:
    incomplete = any(
        model.unit.stand_in or any(item.stand_in for item in model.kit) for model in force.models
    )
    return (_HOW_TO_FILL_IN if incomplete else "") + tomli_w.dumps(
        {"version": FORMAT_VERSION, **force.document}
    )
