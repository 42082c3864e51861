"""An army's file, and the price list."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from wargym.envs.core.config import Document, Readable, Section, load_document
from wargym.envs.core.errors import fault, unknown
from wargym.envs.core.names import StrictName
from wargym.envs.squad.state import LONGEST_RANGE, MAX_ARMY, MAX_UNITS, NAME_LETTERS


def _keyword(written: object) -> object:
    """So that "Low wall" reads as "low-wall"."""
    return "-".join(written.lower().replace("_", " ").split()) if isinstance(written, str) else written


Name = Annotated[StrictName, Field(max_length=NAME_LETTERS)]
AS_TYPED = BeforeValidator(_keyword)


class Values(NamedTuple):
    attack: int
    defence: int


def _values(written: Any) -> Values:
    """From "3/4" or [3, 4]; a single number is both."""
    parts = written if isinstance(written, list | tuple) else str(written).split("/")
    texts = [str(part).strip() for part in parts]
    if len(texts) not in (1, 2) or not all(
        text.isdecimal() and len(text) < 3 and int(text) <= 20 for text in texts
    ):
        raise fault(
            'give attack/defence as whole numbers from 0 to 20, such as "3/4", not {written!r:.40}',
            written=written,
        )
    return Values(int(texts[0]), int(texts[-1]))


def listed(value: object) -> object:
    """One name reads as a list of one."""
    return [value] if isinstance(value, str | Path | dict) else value


Paired = Annotated[Values, BeforeValidator(_values)]
Special = Annotated[Literal["cold-blood", "cold-blood-while-strong", "all-for-one"], AS_TYPED]


class Weapon(Section):
    range: float = Field(gt=0, le=LONGEST_RANGE, description="Inches.")
    dice: int = Field(1, ge=1, le=10, description="Dice to hit, for each shot.")
    ap: int = Field(1, ge=1, le=6, description="AP for each shot.")
    strength: int = Field(6, ge=0, le=20, description="Compared with the target's Endurance.")
    penetration: int = Field(0, ge=0, le=20, description="Armour no higher than this gets no roll.")
    rangefinder: bool = Field(False, description="Its bearer never estimates.")


class Blade(Section):
    dice: int = Field(1, ge=1, le=10, description="Dice to hit, for each assault.")
    penetration: int = Field(0, ge=0, le=20, description="Armour no higher than this gets no roll.")


class Profile(Section):
    initiative: int = Field(4, ge=1, le=20, description="Half of it is the model's AP.")
    move: int = Field(6, ge=1, le=18, description="Inches in a walk.")
    maximum_move: int | None = Field(None, ge=1, le=54, description="Twice `move` unless given.")
    shoot: Paired = Field(Values(3, 3), description="Skill with its weapon, and against shots.")
    melee: Paired = Field(Values(3, 3), description="Skill in an assault, and against one.")
    power: Paired = Field(Values(0, 0), description="Its pool of points and its skill, and against powers.")
    strength: Paired = Field(Values(6, 6), description="Of its blows, and against those that it defends.")
    endurance: Paired = Field(Values(6, 6), description="Against any attack, and one that it defends.")
    activation: Paired = Field(Values(6, 6), description="When it acts, and when it reacts.")
    armour: int = Field(0, ge=0, le=20, description="0 for none.")
    threat: int = Field(0, ge=0, le=20, description="It frightens those with less.")
    morale: int = Field(7, ge=0, le=12, description="Tested on two dice.")
    command: int = Field(7, ge=0, le=12, description="Tested on two dice.")
    rank: int = Field(0, ge=0, le=9, description="Above 0, it is an officer.")
    command_points: int = Field(0, ge=0, le=12, description="An officer's, each turn.")
    reserve: int = Field(
        0, ge=0, le=12, description="The most AP, and command points, that an officer keeps."
    )
    special: Annotated[tuple[Special, ...], BeforeValidator(listed)] = Field(
        (), description="Its special rules."
    )
    base: float = Field(25, ge=20, le=60, description="The diameter of its base, in millimetres.")
    weapon: Weapon | None = Field(None, description="What it shoots with, if anything.")
    blade: Blade = Field(Blade(), description="What it strikes with.")
    cost: int | None = Field(None, ge=1, le=2000, description="By the price list unless given.")

    @model_validator(mode="after")
    def _only_officers_command(self) -> Self:
        if self.rank == 0 and (self.command_points or self.reserve):
            raise fault("command points and a reserve need a rank of 1 or more")
        return self

    @property
    def points(self) -> int:
        return self.cost or list_price(self)


def list_price(profile: Profile) -> int:
    """A point for each step of a characteristic that counts once, and more for what counts with each AP."""
    ap, weapon = max(profile.initiative // 2, 1), profile.weapon
    fire = 0.0
    if weapon:
        punch = weapon.strength + 2 * weapon.penetration
        fire = weapon.dice * min(profile.shoot.attack, 5) * punch * (weapon.range + 24) / weapon.ap / 240
    blows = (
        profile.blade.dice
        * min(profile.melee.attack, 5)
        * (profile.strength.attack + 2 * profile.blade.penetration)
        / 20
    )
    body = (sum(profile.strength) + sum(profile.endurance)) ** 2 / 100 * (1 + min(profile.armour, 5) / 3)
    wits = (profile.move + sum(profile.activation) + profile.shoot.defence + profile.melee.defence) / 6
    nerve = (profile.morale + profile.command) / 7 + profile.threat + len(set(profile.special))
    extras = 2 * profile.power.attack + 3 * profile.command_points + profile.reserve
    return max(
        round(ap * (fire + blows) + body + wits + nerve + extras + 2 * bool(weapon and weapon.rangefinder)), 1
    )


class Unit(Section):
    name: Name = Field(description="Shown when the army is checked.")
    models: dict[Name, Annotated[StrictInt, Field(ge=1, le=MAX_ARMY)]] = Field(
        min_length=1, description="How many of each profile. The first leads the squad's moves."
    )


class Army(Document):
    name: Name = Field(description="Shown beside the table.")
    profiles: dict[Name, Profile] = Field(max_length=64, description="Each kind of model, by its name.")
    units: tuple[Unit, ...] = Field(
        min_length=1, max_length=MAX_UNITS, description="Squads, and models fielded alone."
    )

    @model_validator(mode="after")
    def _can_take_the_field(self) -> Self:
        for number, unit in enumerate(self.units, 1):
            for name in unit.models:
                if name not in self.profiles:
                    raise ValueError(f"units[{number}].models: {unknown('profile', name, self.profiles)}")
        if (count := len(list(self.roster()))) > MAX_ARMY:
            raise fault("the army has {count} models; the most is {most}", count=count, most=MAX_ARMY)
        if not any(self.profiles[name].rank for _, name in self.roster()):
            raise fault("the army needs a commander: field a model with a rank of 1 or more")
        return self

    def roster(self) -> Iterator[tuple[int, str]]:
        """Each model's unit and the name of its profile."""
        for index, unit in enumerate(self.units):
            for name, count in unit.models.items():
                yield from [(index, name)] * count

    muster = roster  # type: ignore[pydantic-field]  # its released name

    @property
    def points(self) -> int:
        return sum(self.profiles[name].points for _, name in self.roster())


def load_army(source: Readable, points: int | None = None) -> Army:
    """With `points`, an army that costs more is refused."""
    army = load_document(Army, source, "squad/armies", "army")
    if points is not None and army.points > points:
        name = army.name if isinstance(source, dict) else source
        raise fault(
            "{name}: the army costs {cost} points, and the battle is of {points}",
            name=name,
            cost=army.points,
            points=points,
        )
    return army
