"""The TOML of bands and Hordes, and of the units and kit that they are made of."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from wargym.envs.core.config import Document, Section
from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.names import Name
from wargym.envs.cqb.files.forces.parts import Parts
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS, MAX_DICE, MAX_HORDE_MODELS

SMALLEST_BASE, LARGEST_BASE = 20, 100  # millimetres
MOST_ITEMS = 64  # of a model's kit, and of any list of keywords
CANNOT = "-"  # printed for the Ranged or Melee of a model that makes no such attack

ItemType = Literal[
    "ranged", "melee", "grenade", "armour", "shield", "headgear", "equipment", "upgrade", "power"
]


WEAPON_TYPES = ("ranged", "melee", "grenade")


def _read_dice(printed: object) -> int | None:
    text = str(printed).strip().casefold()
    if text in (CANNOT, "–", "—", "n/a", "none"):
        return None
    dice = re.fullmatch(r"([+-]?\d{1,3})\s*(dice|d)?", text.replace("−", "-").replace("–", "-"))
    if not dice or abs(int(dice[1])) > MAX_DICE:
        raise fault(
            'expected DICE from -{most} to {most}, or "{cannot}", not {printed!r:.40}',
            most=MAX_DICE,
            cannot=CANNOT,
            printed=printed,
        )
    return int(dice[1])


def _read_base(printed: object) -> tuple[float, ...]:
    text = str(printed).casefold().replace("mm", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?(\s*[x×]\s*\d+(\.\d+)?)?", text):
        sides = tuple(float(side) for side in re.split("[x×]", text))
        if min(sides) >= SMALLEST_BASE and max(sides) <= LARGEST_BASE:
            return sides
    limits = say("{least} to {most}", least=SMALLEST_BASE, most=LARGEST_BASE)
    raise fault(
        'expected {limits} millimetres, as in 32 or "30x60", not {printed!r:.40}',
        limits=limits,
        printed=printed,
    )


Dice = Annotated[int | None, PlainValidator(_read_dice)]
Base = Annotated[tuple[float, ...], PlainValidator(_read_base)]
Movement = Annotated[float, Field(gt=0, le=24)]
Armour = Annotated[int, Field(ge=-MAX_DICE, le=0)]
Cost = Annotated[int, Field(ge=-10_000, le=10_000)]
Names = Annotated[list[Name], Field(max_length=MOST_ITEMS)]


class Item(Section):
    """A piece of kit. Keys left out come from the armoury's item of the same name."""

    type: ItemType = Field(default="equipment", description="What it is.")
    hands: int = Field(
        default=0, ge=0, le=2, description="Hands that a weapon takes; 0 for an unarmed attack."
    )
    range: float = Field(default=0, ge=0, le=120, description="Inches, as printed; the game cuts it to 8.")
    keywords: Names = Field(default=[], description='As printed: "+1 DICE", "BLAST 2", "-1 INJURY MODIFIER".')
    rules: Names = Field(default=[], description="The names of its special rules, added to the armoury's.")
    base: int = Field(default=0, ge=0, le=LARGEST_BASE, description="The smallest base of its bearer, in mm.")
    cost: Cost = Field(default=0, description="Ducats.")
    glory: Cost = Field(default=0, description="Glory Points.")
    aka: Names = Field(default=[], description="Its other names.")
    stand_in: bool = Field(default=False, description="Its profile was missing from an export.")
    sin: Name | None = Field(default=None, description="The sin that a Court band must serve to have it.")


class Kit(Item):
    """An item on a model."""

    name: Name


def _name_alone(kit: object) -> object:
    return {"name": kit} if isinstance(kit, str) else kit


KitList = Annotated[list[Annotated[Kit, BeforeValidator(_name_alone)]], Field(max_length=MOST_ITEMS)]


class Unit(Section):
    """A unit's entry in its faction's book."""

    movement: Movement = Field(description="Inches.")
    ranged: Dice = Field(description='DICE, or "-" if it cannot shoot.')
    melee: Dice = Field(description='DICE, or "-" if it cannot fight.')
    armour: Armour = Field(
        default=0, description="As printed: with the kit that it comes with, not what is bought."
    )
    base: Base = Field(description='Millimetres: 32, or "30x60".')
    cost: Cost = Field(default=0, description="Ducats, with the kit that it comes with.")
    glory: Cost = Field(default=0, description="Glory Points.")
    keywords: Names = Field(default=[], description="Its keywords and abilities.")
    kit: KitList = Field(default=[], description="The kit that it comes with.")
    aka: Names = Field(default=[], description="Its other names.")
    stand_in: bool = Field(default=False, description="Its profile was missing from an export.")

    # The rest only decides whether a band is legal.
    required: bool = Field(default=False, description="Every band of its faction has one.")
    limit: int | None = Field(default=None, ge=0, description="The most in one band.")
    no_more_than: Name | None = Field(default=None, description="A unit that it may not outnumber.")
    deputy_of: Name | None = Field(
        default=None, description="Without that unit it is required, and one more may come."
    )
    hands: int = Field(default=2, ge=0, description="Hands for ranged weapons, and again for melee weapons.")
    options: dict[Name, Cost] = Field(
        default={}, description="Kit that it may buy at its own price, past any limit."
    )
    buys: Names | None = Field(default=None, description="The only items, or types of item, that it may buy.")
    must_buy: list[ItemType] = Field(default=[], description="It must have an item of one of these types.")
    powers: int = Field(default=0, ge=0, description="How many items of type power it may have.")
    dearest_kit: int | None = Field(default=None, description="The most that one of its items may cost.")


class Entry(Section):
    """A model, or several alike. Characteristics given here replace its unit's."""

    unit: Name = Field(description="A shipped unit, one of the file's own, or any name with a full profile.")
    name: Name | None = Field(default=None, description="What to call it; the unit's name by default.")
    count: int = Field(default=1, ge=1, le=10_000, description="How many there are.")
    labels: Names = Field(default=[], description="A name for each of them; any others keep `name`.")
    kit: KitList = Field(
        default=[], description="What it buys: names, or tables with a name and an item's keys."
    )
    keywords: Names = Field(default=[], description="Keywords and abilities beyond its unit's.")
    without: Names = Field(default=[], description="Those of its unit's that it does not have.")
    fireteam: int = Field(
        default=0, ge=0, le=MAX_BAND_MODELS, description="Two models with one number pair up."
    )
    movement: Movement | None = None
    ranged: Dice = None
    melee: Dice = None
    base: Base = Field(default=(), validate_default=False)
    armour: Armour | None = Field(
        default=None, description="The total, with its armour and shield counted in."
    )
    cost: Cost | None = Field(default=None, description="Ducats, without what it buys.")
    glory: Cost | None = None


class ForceFile(Document):
    name: Name | None = Field(default=None, description="Its name; the file's by default.")
    faction: Name | None = Field(default=None, description="By default, that of its first model.")
    rules: list[Name] = Field(
        default=[], max_length=4 * MOST_ITEMS, description="Rules that the whole force has."
    )
    units: dict[Name, Unit] = Field(
        default={}, max_length=MOST_ITEMS, description="Units that are not shipped."
    )
    kit: dict[Name, Item] = Field(
        default={}, max_length=4 * MOST_ITEMS, description="Kit that is not shipped."
    )
    abilities: dict[Name, Parts] = Field(
        default={}, max_length=MOST_ITEMS, description="Abilities that are not shipped."
    )


class BandFile(ForceFile):
    models: list[Entry] = Field(min_length=1, max_length=MAX_BAND_MODELS, description="Its models.")


class HordeFile(ForceFile):
    standard: Entry = Field(description="The standard models, all alike.")
    elites: list[Entry] = Field(default=[], max_length=MAX_HORDE_MODELS, description="The elite models.")
