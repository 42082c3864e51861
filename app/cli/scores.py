"""`wargym tournament score`: one command for each scenario."""

import re
from fractions import Fraction
from typing import Annotated, Any

import typer

from wargym.cli.options import Json
from wargym.cli.output import out, print_json
from wargym.envs.core.errors import InputError, check_known
from wargym.envs.pairing.tournament import battles
from wargym.envs.pairing.tournament.battles import Side

app = typer.Typer(help="Score one battle out of 20. Each command takes our tally and then theirs.")

_NUMBER = r"\d{1,6}(?:[.,]\d{1,6})?"
_KILL = re.compile(rf"({_NUMBER})(?:[*x]({_NUMBER}))?(?:/([1-9]\d{{0,2}}))?", re.ASCII)
_NOTHING = ("", "0", "none")


def _tally(meaning: str) -> Any:
    return typer.Argument(help=meaning, show_default=False)


@app.command()
def every_life_counts(
    ours: Annotated[str, _tally("Victory points: 485, or a sum such as 55+3x2+250x4/5 (4 wounds of 5).")],
    theirs: str,
    json: Json = False,
) -> None:
    """One point for each full 175 victory points of difference."""
    _show(battles.every_life_counts(_victory_points(ours), _victory_points(theirs)), json)


@app.command()
def rout_them(
    ours: Annotated[
        int, typer.Argument(min=0, max=99, help="Generals, battle standards and standards taken.")
    ],
    theirs: Annotated[int, typer.Argument(min=0, max=99)],
    routed: Annotated[Side | None, typer.Option(help="The first army to fall to 3 bravery.")] = None,
    json: Json = False,
) -> None:
    """One point for each general or standard, and five for a rout."""
    _show(battles.rout_them(ours, theirs, routed), json)


@app.command()
def protect_the_weak(
    ours: Annotated[str, _tally("Key units left: 5 for five standing, or 2+1 if one more is fleeing.")],
    theirs: str,
    json: Json = False,
) -> None:
    """Five key units a side."""
    _show(battles.protect_the_weak(_key_units(ours), _key_units(theirs)), json)


@app.command()
def powers_of_chaos(
    ours: Annotated[str, _tally("The turns in which the side held more objectives: 1,3,6, or none.")],
    theirs: str,
    json: Json = False,
) -> None:
    """Three objectives, worth more as the turns go by."""
    _show(battles.powers_of_chaos(_digits(ours), _digits(theirs)), json)


@app.command()
def collapse(
    ours: Annotated[
        str, _tally("Points, or the pillars (1-5) wounded in each turn, a digit a wound: 12/3//44/.")
    ],
    theirs: str,
    first: Annotated[Side, typer.Option(help="Who plays first in each turn.")] = "us",
    json: Json = False,
) -> None:
    """A felled pillar gives the wounds that it had."""
    if points := _points(ours, theirs, most=battles.PILLARS * sum(battles.PILLAR_WOUNDS)):
        _show(battles.by_difference(*points), json)
    else:
        _show(battles.collapse(_turns(ours), _turns(theirs), first), json)


@app.command()
def treasure_hunt(
    ours: Annotated[str, _tally("Points, or the markers (1-9) held in each turn: 45/349//27/1/58.")],
    theirs: str,
    json: Json = False,
) -> None:
    """Nine markers, of which three count each turn."""
    if points := _points(ours, theirs, most=sum(map(len, battles.TREASURES)), between_them=True):
        _show(battles.by_difference(*points), json)
    else:
        _show(battles.treasure_hunt(_turns(ours), _turns(theirs)), json)


@app.command()
def annihilation(
    destroyed: Annotated[Side, _tally("The army with no model left.")], json: Json = False
) -> None:
    """A whole army destroyed is 20-0 in any scenario."""
    _show(battles.annihilation(destroyed), json)


@app.command()
def objective(
    ours: Annotated[
        str, _tally(f"What is unbroken within 6 inches, of {', '.join(battles.BRAVERY)}; or none.")
    ],
    theirs: str,
    json: Json = False,
) -> None:
    """Who controls an objective."""
    side = battles.controller(_bravery(ours), _bravery(theirs))
    if json:
        print_json({"controller": side})
    else:
        out.print({"us": "We control it.", "them": "They control it.", None: "Nobody controls it."}[side])


def _show(ours: int, json: bool) -> None:
    if json:
        print_json({"us": ours, "them": battles.BATTLE - ours})
    else:
        out.print(f"{ours}-{battles.BATTLE - ours}")


def _victory_points(text: str) -> Fraction:
    total = Fraction()
    for kill in text.replace(" ", "").split("+"):
        if not (match := _KILL.fullmatch(kill)):
            raise InputError(f"{kill!r} is not a cost such as 55, 3x2 or 250x4/5")
        if re.search(r",\d{3}(?!\d)", kill):
            raise InputError(f"{kill!r} may hold thousands or decimals; write it without the comma")
        cost, count, wounds = (Fraction((number or "1").replace(",", ".")) for number in match.groups())
        total += cost * count / wounds
    return total


def _key_units(text: str) -> battles.KeyUnits:
    if not (match := re.fullmatch(r"([0-9])(?: ?\+ ?([0-9]))?", text.strip())):
        raise InputError(
            f"{text!r} is not a count of key units: write 5, or 2+1 for two standing and one fleeing"
        )
    return battles.KeyUnits(int(match[1]), int(match[2] or 0))


def _digits(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9, ]*|none", text):
        raise InputError(f"{text!r} is not a list of numbers such as 1,3,6")
    return [] if text.strip() in _NOTHING else [int(sign) for sign in text if sign.isdigit()]


def _turns(text: str) -> list[list[int]]:
    if "/" not in text and text not in _NOTHING:
        raise InputError(f"give both sides' points, or both turn by turn with slashes, as in {text}/")
    return [_digits(turn) for turn in text.rstrip("/").split("/")]


def _points(ours: str, theirs: str, most: int, between_them: bool = False) -> tuple[int, int] | None:
    if not all(re.fullmatch(r"[0-9]{1,9}", text) for text in (ours, theirs)):
        return None
    points = int(ours), int(theirs)
    if (sum(points) if between_them else max(points)) > most:
        raise InputError(f"{ours} and {theirs} points cannot be: there are only {most} to win")
    return points


def _bravery(text: str) -> list[str]:
    names = [] if text in _NOTHING else [name.strip().lower() for name in text.split(",")]
    for name in names:
        check_known("kind of unit", name, battles.BRAVERY)
    return names
