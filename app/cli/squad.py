"""`wargym squad`: check an army or a mission."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from wargym.cli.options import Json
from wargym.cli.output import err, out, print_json
from wargym.envs.core.errors import InputError

app = typer.Typer(help="Check the squad game's armies and missions.")

File = Annotated[str, typer.Argument(metavar="FILE", help="A .toml file, or a shipped name.")]

_SCORES = {
    "hold": "objectives held, summed over the turns",
    "break-through": "% of the army's points in the enemy's zone at the end",
    "kill-commander": "% of the enemy commander's wounds taken",
}


@app.command()
def army(
    source: File,
    points: Annotated[int | None, typer.Option(min=1, help="Refuse it if it costs more.")] = None,
    copy: Annotated[Path | None, typer.Option("--out", help="Write a .toml copy to edit.")] = None,
    as_json: Json = False,
) -> None:
    """Price an army, or say why it cannot be fielded."""
    from wargym.envs.squad.army import load_army

    force = load_army(source, points)
    if copy:
        _copy_text(source, "squad/armies", "army", copy)
    if as_json:
        prices = {name: profile.points for name, profile in force.profiles.items()}
        print_json({**force.model_dump(mode="json"), "points": force.points, "prices": prices})
        return
    out.print(f"{force.name}: {force.points} points, {len(list(force.muster()))} models", soft_wrap=True)
    table = Table("Unit", "Model", "Count", "Points each", box=None)
    for unit in force.units:
        for name, count in unit.models.items():
            table.add_row(unit.name, name, str(count), str(force.profiles[name].points))
    out.print(table)


@app.command()
def mission(
    source: File,
    seed: Annotated[int, typer.Option(min=0, help="Of the scattered terrain: the config's map_seed.")] = 0,
    copy: Annotated[
        Path | None, typer.Option("--out", help="Write a .png of the table, or a .toml copy to edit.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Lay out a mission's table for the shipped armies, or say why it cannot be played."""
    from wargym.envs.core.files import write_atomically
    from wargym.envs.render.picture import paint
    from wargym.envs.squad.config import Config, build_setups
    from wargym.envs.squad.mission import load_mission
    from wargym.envs.squad.scene import mission_scene

    orders = load_mission(source)
    setup = build_setups(Config(mission=(source,), maps=1, map_seed=seed))[0]
    if copy and copy.suffix.lower() == ".png":
        paint(mission_scene(setup)).save(picture := BytesIO(), "PNG")
        write_atomically(copy, picture.getvalue())
        err.print(f"wrote {copy}", soft_wrap=True)
    elif copy:
        _copy_text(source, "squad/missions", "mission", copy)
    pieces = int(setup.ground.piece_count)
    if as_json:
        print_json({**orders.model_dump(mode="json"), "pieces": pieces})
        return
    size = f"{orders.width:g} × {orders.depth:g} inches"
    out.print(
        f"{orders.name}: {orders.turns} turns on {size}, with {pieces} pieces of terrain", soft_wrap=True
    )
    out.print(f"Score: {_SCORES[orders.goal]}.")
    out.print(f"Failure below {orders.partial}, partial success from there, success from {orders.success}.")


def _copy_text(source: str, folder: str, kind: str, copy: Path) -> None:
    """The file as it was written, with its comments."""
    from wargym.envs.core.config import find_file
    from wargym.envs.core.files import read_text, write_atomically

    if copy.suffix.lower() != ".toml":
        raise InputError(f"--out {copy}: the name of a copy must end in .toml")
    if copy.exists():
        raise InputError(f"--out {copy}: it exists, and may hold your edits; choose another name")
    write_atomically(copy, read_text(find_file(source, folder, kind)))
    err.print(f"wrote {copy}", soft_wrap=True)
