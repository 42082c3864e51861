"""`wargym passe-a-dix`: check a list or a map, and draw a new map."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from wargym.cli.options import Json
from wargym.cli.output import err, out, print_json
from wargym.envs.core.errors import InputError

if TYPE_CHECKING:
    from wargym.envs.passe_a_dix.maps import Map

app = typer.Typer(help="Check the lists and maps of Passe à Dix.")

File = Annotated[str, typer.Argument(metavar="FILE", help="A .toml file, or a shipped one's name.")]
Output = Annotated[Path | None, typer.Option("--out", help="Write a .png picture, or a .toml to edit.")]


@app.command("list")
def check_list(source: File, as_json: Json = False) -> None:
    """Check a list: show its cards, or say why it is illegal."""
    from wargym.envs.passe_a_dix.lists import MAX_POINTS, load_list

    band = load_list(source)
    cards = [{"name": card.name, "models": count, "points": card.cost * count} for card, count in band.cards]
    if as_json:
        print_json({"name": band.name, "faction": band.faction.name, "points": band.points, "cards": cards})
        return
    out.print(f"{band.name} is a legal {band.faction.name} list: {band.points} of {MAX_POINTS} points")
    table = Table("Card", "Models", "Points", box=None)
    for card in cards:
        table.add_row(*map(str, card.values()))
    out.print(table)


@app.command("map")
def check_map(source: File, output: Output = None, as_json: Json = False) -> None:
    """Check a map: show its terrain, or say which rule of the set-up it breaks."""
    from wargym.envs.passe_a_dix.maps import load_map

    _show(load_map(source), output, as_json)


@app.command()
def generate(
    seed: Annotated[int, typer.Option(min=0, help="As in the config's map_seed.")] = 0,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Draw a legal map from a seed."""
    from wargym.envs.passe_a_dix.maps import generate_map

    _show(generate_map(seed), output, as_json)


def _show(layout: "Map", output: Path | None, as_json: bool) -> None:
    from wargym.envs.core.files import write_atomically

    if output:
        write_atomically(output, _contents(layout, output))
        err.print(f"wrote {output}", soft_wrap=True)
    if as_json:
        print_json(layout.model_dump())
        return
    out.print(f"{layout.name} is a legal map")
    table = Table("Terrain", "Centre", "Size", box=None)
    for piece in layout.terrain:
        table.add_row(piece.kind, f"{piece.x:g}, {piece.y:g}", f"{piece.width:g} × {piece.depth:g}")
    out.print(table)


def _contents(layout: "Map", output: Path) -> bytes | str:
    import tomli_w

    from wargym.envs.passe_a_dix.scene import map_scene
    from wargym.envs.render.picture import paint

    match output.suffix.lower():
        case ".png":
            paint(map_scene(layout)).save(picture := BytesIO(), "PNG")
            return picture.getvalue()
        case ".toml" if output.exists():
            raise InputError(f"--out {output}: it exists, and may hold your edits; choose another name")
        case ".toml":
            return tomli_w.dumps(layout.model_dump())
    raise InputError(f"--out {output}: the name must end in .png or .toml")
