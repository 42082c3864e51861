"""A season's standings from the finishing orders of its races."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from wargym.envs.core.config import Document, Section, validate
from wargym.envs.core.files import read_toml
from wargym.envs.core.names import checked_name

FEWEST_STARTERS = 3
RACES_COUNTED = 5


@dataclass(frozen=True)
class Standing:
    rank: int | None  # shared by equal points; None with fewer than five races
    driver: str
    points: int
    races: int
    best: tuple[int, ...]  # the scores that count


def standings(races: Iterable[Sequence[str]]) -> list[Standing]:
    """The table, ranked drivers first. Each race lists all its starters, the winner first."""
    names: dict[str, str] = {}
    scores: dict[str, list[int]] = {}
    for race in races:
        for beaten_by, name in enumerate(_checked_order(race)):
            own = scores.setdefault(names.setdefault(name.casefold(), name), [])
            if len(race) >= FEWEST_STARTERS:
                own.append(len(race) - beaten_by)
    best = {name: tuple(sorted(own, reverse=True)[:RACES_COUNTED]) for name, own in scores.items()}
    ranked = {name: sum(best[name]) for name in scores if len(scores[name]) >= RACES_COUNTED}
    totals = sorted(ranked.values(), reverse=True)
    ranks = {name: totals.index(points) + 1 for name, points in ranked.items()}
    table = [
        Standing(ranks.get(name), name, sum(best[name]), len(scores[name]), best[name]) for name in scores
    ]
    return sorted(table, key=lambda row: (row.rank is None, -row.points, row.driver.casefold()))


def _checked_order(order: Sequence[str]) -> list[str]:
    """A driver is the same whatever the capitals, the spacing or the encoding of the accents."""
    names = [checked_name(" ".join(name.split()), mend=False) for name in order]
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise ValueError(f"{name!r} is listed twice")
        seen.add(name.casefold())
    return names


class Result(Section):
    name: str = Field("", max_length=80, description="Any label, such as the date in quotes.")
    order: Annotated[list[str], AfterValidator(_checked_order)] = Field(
        min_length=1, max_length=64, description="Every starter, the winner first."
    )


class Season(Document):
    races: list[Result] = Field(max_length=1000, description="One entry for each race.")


def read_season(path: Path) -> Season:
    return validate(Season, read_toml(path), path)
