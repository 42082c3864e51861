"""A team's armies, their monstrosity points, and the advantage points that the difference gives."""

from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from wargym.envs.core.config import Document, Section, load_document
from wargym.envs.core.errors import InputError, errors_at, unknown
from wargym.envs.pairing.files.cells import words_of

FOLDER, INTER_REGION = "pairing/tournament", "inter-region-2013"
CHOICE_COST = 1
_A_SLIP = 0.8  # how like a listed name a name must be, to be refused as a misspelling of it


class Character(Section):
    name: str
    aliases: tuple[str, ...] = ()
    cost: int

    def answers_to(self, name: str) -> bool:
        """A name may be cut short, as "Kemmler", or carry a title, as "Teclis, High Loremaster"."""
        given = set(words_of(name))
        known = [set(words_of(spelling)) for spelling in (self.name, *self.aliases)]
        return any(
            words <= given or (given <= words and max(map(len, given), default=0) > 3) for words in known
        )


class Army(Section):
    aliases: tuple[str, ...] = ()
    category: str
    choices: dict[str, str] = Field({}, description="What each listed choice is, by its short name.")
    characters: tuple[Character, ...] = ()


class PriceList(Document):
    team_size: int = Field(ge=1, description="How many armies a team has, all different.")
    limit: int = Field(description="The most monstrosity points that a team may have.")
    categories: dict[str, int] = Field(description="What an army of each category costs before any choice.")
    armies: dict[str, Army]

    @model_validator(mode="after")
    def _knows_every_category(self) -> Self:
        for name, army in self.armies.items():
            if army.category not in self.categories:
                raise ValueError(f"{name}: {unknown('category', army.category, self.categories)}")
        return self

    def army_called(self, name: str) -> str:
        for known, army in self.armies.items():
            if words_of(name) in map(words_of, (known, *army.aliases)):
                return known
        raise InputError(unknown("army", name, self.armies))


class Entry(Section):
    army: str = Field(description="The army's name, in English or French.")
    player: str = Field("", description="Who plays it.")
    choices: tuple[str, ...] = Field((), description="The listed choices, each as often as it is taken.")
    characters: tuple[str, ...] = Field((), description="The special characters.")


class Team(Document):
    name: str = ""
    armies: tuple[Entry, ...] = Field(max_length=100)


@dataclass(frozen=True)
class ArmyCost:
    army: str
    player: str
    items: tuple[tuple[str, int], ...]

    @property
    def points(self) -> int:
        return sum(cost for _, cost in self.items)


@dataclass(frozen=True)
class TeamCheck:
    team: str
    bills: tuple[ArmyCost, ...]
    faults: tuple[str, ...]  # none if the team is legal

    @property
    def points(self) -> int:
        return sum(bill.points for bill in self.bills)

    def advantage_over(self, other: Self) -> int:
        """The team with fewer monstrosity points gets the difference. Negative if that is the other."""
        return other.points - self.points


def load_prices(source: str | Path = INTER_REGION) -> PriceList:
    return load_document(PriceList, source, FOLDER, "price list")


def check_team(path: Path, prices: PriceList) -> TeamCheck:
    """Price a team file. A name that means nothing is an error; a team that breaks a rule has faults."""
    team, bills = load_document(Team, path, FOLDER, "team"), []
    for number, entry in enumerate(team.armies, 1):
        with errors_at(f"{path}: armies[{number}]"):
            bills.append(_bill(entry, prices))
    armies, points = Counter(bill.army for bill in bills), sum(bill.points for bill in bills)
    faults = [f"{army} is taken {count} times" for army, count in armies.items() if count > 1]
    if len(bills) != prices.team_size:
        faults.append(f"a team has {prices.team_size} armies, not {len(bills)}")
    if points > prices.limit:
        faults.append(f"{points} monstrosity points is more than the limit of {prices.limit}")
    return TeamCheck(team.name or path.stem, tuple(bills), tuple(faults))


def _bill(entry: Entry, prices: PriceList) -> ArmyCost:
    name = prices.army_called(entry.army)
    army = prices.armies[name]
    choices = [(_choice(choice, name, army), CHOICE_COST) for choice in entry.choices]
    characters = [_character(character, name, prices) for character in entry.characters]
    if repeated := [character for character in characters if characters.count(character) > 1]:
        raise InputError(f"{repeated[0][0]} is listed twice, and a special character is unique")
    return ArmyCost(
        name,
        entry.player,
        ((f"Category {army.category}", prices.categories[army.category]), *choices, *characters),
    )


def _choice(choice: str, name: str, army: Army) -> str:
    for key, meaning in army.choices.items():
        if words_of(choice) in (words_of(key), words_of(meaning)):
            return meaning
    raise InputError(
        unknown(f"choice of {name}", choice, army.choices)
        if army.choices
        else f"{name} has no listed choices"
    )


def _character(given: str, army: str, prices: PriceList) -> tuple[str, int]:
    """An unlisted character is free, so a slip in a listed one's name must not pass for one."""
    listed = prices.armies[army].characters
    matches = [character for character in listed if character.answers_to(given)]
    if len(matches) == 1:
        return matches[0].name, matches[0].cost
    if matches:
        raise InputError(
            f"{given!r} may be {' or '.join(character.name for character in matches)}; say which"
        )
    for other, theirs in prices.armies.items():
        if any(character.answers_to(given) for character in theirs.characters):
            raise InputError(f"{given!r} is a character of {other}, not of {army}")
    spellings = {" ".join(words_of(s)): known.name for known in listed for s in (known.name, *known.aliases)}
    if close := get_close_matches(" ".join(words_of(given)), spellings, n=1, cutoff=_A_SLIP):
        raise InputError(f"unknown character {given!r}; did you mean {spellings[close[0]]!r}?")
    return f"{given} (not listed)", 0
