"""`wargym passe-a-dix`: check a list or a map, and draw a new map."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import tomli_w
import typer

from wargym.cli.copies import Copy, write_copy
from wargym.cli.options import Json
from wargym.cli.output import out, plain_table, print_json

if TYPE_CHECKING:
    from wargym.envs.passe_a_dix.files.maps import Map

app = typer.Typer(help="Check the lists and maps of Passe à Dix.")

File = Annotated[str, typer.Argument(metavar="FILE", help="A .toml file, or a shipped one's name.")]


@app.command("list")
def check_list(source: File, as_json: Json = False) -> None:
    """Check a list: show its cards, or say why it is illegal."""
    from wargym.envs.passe_a_dix.files.lists import MAX_COST, load_list

    band = load_list(source)
    cards = [{"name": card.name, "models": count, "points": card.cost * count} for card, count in band.cards]
    if as_json:
        print_json({"name": band.name, "faction": band.faction.name, "points": band.points, "cards": cards})
        return
    out.print(f"{band.name} is a legal {band.faction.name} list: {band.points} of {MAX_COST} points")
    out.print(plain_table("<>>", ("Card", "Models", "Points"), [[*card.values()] for card in cards]))


@app.command("map")
def check_map(source: File, copy: Copy = None, as_json: Json = False) -> None:
    """Check a map: show its terrain, or say which rule of the set-up it breaks."""
    from wargym.envs.passe_a_dix.files.maps import load_map

    _show(load_map(source), copy, as_json)


@app.command()
def generate(
    seed: Annotated[int, typer.Option(min=0, help="As in the config's map_seed.")] = 0,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Draw a legal map from a seed."""
    from wargym.envs.passe_a_dix.files.maps import generate_map

    _show(generate_map(seed), copy, as_json)


def _show(layout: "Map", copy: Path | None, as_json: bool) -> None:
    from wargym.envs.passe_a_dix.scene import map_scene

    write_copy(copy, lambda: tomli_w.dumps(layout.model_dump()), lambda: map_scene(layout))
    if as_json:
        print_json(layout.model_dump())
        return
    out.print(f"{layout.name} is a legal map")
    rows = [
        (piece.kind, f"{piece.x:g}, {piece.y:g}", f"{piece.width:g} × {piece.depth:g}")
        for piece in layout.terrain
    ]
    out.print(plain_table("<<<", ("Terrain", "Centre", "Size"), rows))
