"""`wargym squad`: check an army or a mission."""

from typing import Annotated

import typer

from wargym.cli.copies import Copy, TomlCopy, write_copy
from wargym.cli.options import Json
from wargym.cli.output import out, plain_table, print_json
from wargym.envs.core.files import read_text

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
    copy: TomlCopy = None,
    as_json: Json = False,
) -> None:
    """Price an army, or say why it cannot be fielded."""
    from wargym.envs.squad.files.army import load_army

    force = load_army(source, points)
    write_copy(copy, lambda: _as_written(source, "squad/armies", "army"))
    if as_json:
        prices = {name: profile.points for name, profile in force.profiles.items()}
        print_json({**force.model_dump(mode="json"), "points": force.points, "prices": prices})
        return
    out.print(f"{force.name}: {force.points} points, {len(list(force.roster()))} models", soft_wrap=True)
    rows = [
        (unit.name, name, count, force.profiles[name].points)
        for unit in force.units
        for name, count in unit.models.items()
    ]
    out.print(plain_table("<<>>", ("Unit", "Model", "Count", "Points each"), rows))


@app.command()
def mission(
    source: File,
    seed: Annotated[int, typer.Option(min=0, help="Of the scattered terrain: the config's map_seed.")] = 0,
    copy: Copy = None,
    as_json: Json = False,
) -> None:
    """Lay out a mission's table for the shipped armies, or say why it cannot be played."""
    from wargym.envs.squad.config import Config, build_setups
    from wargym.envs.squad.files.mission import load_mission
    from wargym.envs.squad.scene import mission_scene

    orders = load_mission(source)
    setup = build_setups(Config(mission=(source,), maps=1, map_seed=seed))[0]
    write_copy(copy, lambda: _as_written(source, "squad/missions", "mission"), lambda: mission_scene(setup))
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


def _as_written(source: str, folder: str, kind: str) -> str:
    """With its comments."""
    from wargym.envs.core.config import find_file

    return read_text(find_file(source, folder, kind))
